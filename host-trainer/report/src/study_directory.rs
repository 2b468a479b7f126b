//! Writes the results of a grid search as CSV and HTML files.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use lexmote_train::data::Dataset;
use lexmote_train::escape::escape_spreadsheet_cell;
use lexmote_train::files::{AtomicFile, OutputKind, Outputs, read_prefix};
use lexmote_train::model_selection::{GridSearchResults, Run};
use lexmote_train::{Error, Result};

use crate::study_page::render_study_html;

/// The last columns of `results.csv`. They follow `run` and a column for each axis.
const RESULT_COLUMNS: [&str; 7] =
    ["task", "accuracy", "low", "high", "macro_f1", "seconds", "bytes"];
const FOLD_COLUMNS: [&str; 2] = ["fold", "tested_row"];
const FEATURE_COLUMNS: [&str; 6] = ["fold", "task", "member", "feature", "favours", "weight"];

const RESULTS_FILE: &str = "results.csv";
const REPORT_FILE: &str = "study.html";
const FOLDS_FILE: &str = "folds.csv";
const FEATURES_FILE: &str = "features.csv";
const PREDICTIONS_FILE: &str = "predictions.csv";

const RESULTS: OutputKind = OutputKind {
    description: "a study's table of results",
    extensions: &["csv"],
    matches: |file| has_last_columns(file, &RESULT_COLUMNS),
};
const FOLDS: OutputKind = OutputKind {
    description: "a study's table of folds",
    extensions: &["csv"],
    matches: |file| has_last_columns(file, &FOLD_COLUMNS),
};
const FEATURES: OutputKind = OutputKind {
    description: "a study's table of features",
    extensions: &["csv"],
    matches: |file| has_last_columns(file, &FEATURE_COLUMNS),
};

/// The output directory of a grid search, whose file paths have been checked.
pub struct StudyDirectory {
    path: PathBuf,
    /// The directory of each run's files: `path` itself if there is one run.
    run_directories: Vec<PathBuf>,
}

impl StudyDirectory {
    /// Returns the subdirectory of the study at `path` that keeps the finished folds.
    pub fn get_checkpoint_directory(path: &Path) -> PathBuf {
        path.join("checkpoints")
    }

    /// Reserves in `outputs` every file that a study of `run_count` runs writes under `path`.
    ///
    /// # Errors
    /// One of them would replace an input, another output or a file of another kind.
    pub fn reserve(path: &Path, run_count: usize, outputs: &mut Outputs) -> Result<Self> {
        let run_directories: Vec<PathBuf> = match run_count {
            1 => vec![path.into()],
            _ => (1..=run_count).map(|number| path.join(format!("run-{number}"))).collect(),
        };
        outputs.check_directory(path)?;
        outputs.reserve(&path.join(RESULTS_FILE), &RESULTS)?;
        outputs.reserve(&path.join(REPORT_FILE), &OutputKind::REPORT)?;
        for directory in &run_directories {
            outputs.check_directory(directory)?;
            outputs.reserve(&directory.join(FOLDS_FILE), &FOLDS)?;
            outputs.reserve(&directory.join(FEATURES_FILE), &FEATURES)?;
            outputs.reserve(&directory.join(PREDICTIONS_FILE), &OutputKind::PREDICTIONS)?;
        }
        Ok(Self { path: path.into(), run_directories })
    }

    /// Writes the table and the report, and each run's folds, features and out-of-fold predictions.
    ///
    /// # Errors
    /// A directory or a file cannot be written.
    pub fn write(&self, results: &GridSearchResults, data: &Dataset) -> crate::error::Result<()> {
        for (run, directory) in results.runs.iter().zip(&self.run_directories) {
            fs::create_dir_all(directory).map_err(|error| Error::in_file(directory, error))?;
            write_folds(&directory.join(FOLDS_FILE), run, data)?;
            write_features(&directory.join(FEATURES_FILE), run)?;
            let mut file = AtomicFile::create(&directory.join(PREDICTIONS_FILE), &[])?;
            run.cross_validation.predictions.write_csv(data, &mut file)?;
            file.commit()?;
        }
        write_results(&self.path.join(RESULTS_FILE), &results.runs)?;
        Ok(AtomicFile::create(&self.path.join(REPORT_FILE), &[])?
            .save(render_study_html(results, data)?.as_bytes())?)
    }
}

fn has_last_columns(file: &File, columns: &[&str]) -> io::Result<bool> {
    let prefix = read_prefix(file, 4096)?;
    let header = prefix.split(|&byte| byte == b'\n').next().unwrap_or_default();
    Ok(header.ends_with(columns.join(",").as_bytes()))
}

fn write_results(path: &Path, runs: &[Run]) -> Result<()> {
    let axis_names = runs[0].settings.keys().map(String::as_str);
    let header: Vec<_> = ["run"].into_iter().chain(axis_names).chain(RESULT_COLUMNS).collect();
    let rows = runs.iter().zip(1u32..).flat_map(|(run, number)| {
        run.evaluation.tasks.iter().map(move |task| {
            let interval = task.accuracy_interval;
            let metrics = [task.accuracy, interval.low, interval.high, task.macro_f1, run.seconds];
            let mut row = vec![number.to_string()];
            row.extend(run.setting_values().chain([task.name.as_str()]).map(String::from));
            row.extend(metrics.map(|metric| format!("{metric:.4}")));
            row.push(run.bytes.to_string());
            row
        })
    });
    write_table(path, &header, rows)
}

fn write_folds(path: &Path, run: &Run, data: &Dataset) -> Result<()> {
    let rows = run.cross_validation.folds.iter().zip(1u32..).flat_map(|(fold, number)| {
        let row_numbers = fold.test_rows.iter().map(|&row| data.row_number(row as usize));
        row_numbers.map(move |row_number| vec![number.to_string(), row_number.to_string()])
    });
    write_table(path, &FOLD_COLUMNS, rows)
}

fn write_features(path: &Path, run: &Run) -> Result<()> {
    let rows = run.cross_validation.folds.iter().zip(1u32..).flat_map(|(fold, number)| {
        fold.features.iter().map(move |feature| {
            let favours = feature.top_label.as_ref();
            vec![
                number.to_string(),
                feature.task.clone(),
                (feature.member + 1).to_string(),
                feature.name.clone(),
                favours.map(|(label, _)| label.clone()).unwrap_or_default(),
                favours.map(|(_, weight)| weight.to_string()).unwrap_or_default(),
            ]
        })
    });
    write_table(path, &FEATURE_COLUMNS, rows)
}

fn write_table(
    path: &Path,
    header: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
) -> Result<()> {
    let mut file = AtomicFile::create(path, &[])?;
    let write_rows = || {
        let mut writer = csv::Writer::from_writer(&mut file);
        writer.write_record(header)?;
        for row in rows {
            writer
                .write_record(row.iter().map(|cell| escape_spreadsheet_cell(cell).into_owned()))?;
        }
        writer.flush()
    };
    write_rows().map_err(Error::Output)?;
    Ok(file.commit()?)
}
