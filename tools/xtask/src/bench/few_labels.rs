//! Training with pretrained embeddings, compared with scikit-learn and model2vec.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use lexmote_train::data::{Dataset, ReadOptions};
use lexmote_train::embeddings::{EmbeddingOptions, StaticEmbeddings, select_default_model};
use lexmote_train::{Options, train};
use xshell::{Shell, cmd};

use super::{format_cells, measure_seconds, print_table_header};
use crate::release_build::build_lexmote;
use crate::setup;
use crate::suite::{DATASETS, Row, Suite, evaluate_model, read_rows, write_rows};

const PEERS_SCRIPT: &str = "tools/xtask/src/bench/few_labels.py";
const DRAW_COUNT: u64 = 3;
const FEW_LABEL_SETS: [&str; 4] = ["restaurants", "sst2", "emotion", "tweets"];
const INTENTS_DIRECTORY: &str = "intents/clinc150";
const TIMED_ROW_COUNT: usize = 1000;

/// Which rows of a training file a model learns from.
#[derive(Clone, Copy)]
enum Sampling {
    /// This many random rows, and no validation file.
    Rows(usize),
    /// This many random rows of each class, and no validation file.
    RowsPerClass(usize),
    /// Every row, with the validation file.
    All,
}

impl Sampling {
    fn draw_rows(self, mut rows: Vec<Row>, seed: u64) -> Vec<Row> {
        fastrand::Rng::with_seed(seed).shuffle(&mut rows);
        match self {
            Self::Rows(count) => rows.truncate(count),
            Self::RowsPerClass(max_count) => {
                let mut count_by_label = BTreeMap::new();
                rows.retain(|[_, label]| {
                    let count = count_by_label.entry(label.clone()).or_insert(0);
                    *count += 1;
                    *count <= max_count
                });
            }
            Self::All => {}
        }
        rows
    }
}

/// Prints the macro-F1 on the test files, with few and with all training rows.
pub fn run(sh: &Shell, suite: &Suite) -> Result<()> {
    let python = setup::install_python_packages(sh, &["scikit-learn", "model2vec"])?;
    let root = suite.get_data_directory()?;
    let list_directories = |names: &[&str]| -> Vec<PathBuf> {
        names.iter().map(|name| root.join("bench").join(name)).collect()
    };
    let intents = vec![root.join(INTENTS_DIRECTORY)];
    for (title, directories, sampling) in [
        ("200 rows", list_directories(&FEW_LABEL_SETS), Sampling::Rows(200)),
        ("10 rows a class", intents.clone(), Sampling::RowsPerClass(10)),
        ("all rows", list_directories(&DATASETS), Sampling::All),
        ("all rows", intents, Sampling::All),
    ] {
        print_table_header(&[title, "default", "--embeddings auto", "scikit-learn", "model2vec"]);
        let mut means = [0.0; 4];
        for directory in &directories {
            let scores = score_dataset(sh, &python, directory, sampling)?;
            let name = directory.file_name().unwrap_or_default().display();
            println!("| {name} | {} |", format_cells(scores));
            for (mean, score) in means.iter_mut().zip(scores) {
                *mean += score / directories.len() as f64;
            }
        }
        if directories.len() > 1 {
            println!("| **mean** | {} |", format_cells(means));
        }
    }
    Ok(())
}

/// Returns the mean macro-F1 over the draws from the data set in `directory`: without embeddings,
/// with them, and of both peers.
fn score_dataset(
    sh: &Shell,
    python: &Path,
    directory: &Path,
    sampling: Sampling,
) -> Result<[f64; 4]> {
    let read_file = |path: &Path| Dataset::read(path, &ReadOptions::default());
    let temporary = sh.create_temp_dir()?;
    let test_path = temporary.path().join("test.csv");
    write_rows(&test_path, read_rows(&directory.join("test.csv.gz"))?)?;
    let test = read_file(&test_path)?;
    let (draw_count, validation) = match sampling {
        Sampling::All => (1, Some(read_file(&directory.join("valid.csv.gz"))?)),
        _ => (DRAW_COUNT, None),
    };
    let rows = read_rows(&directory.join("train.csv.gz"))?;
    let mut paths = Vec::new();
    for seed in 0..draw_count {
        let path = temporary.path().join(format!("{seed}.csv"));
        write_rows(&path, sampling.draw_rows(rows.clone(), seed))?;
        paths.push(path);
    }

    let model_name = select_default_model(&read_file(&paths[0])?, &[]);
    let embeddings =
        Arc::new(EmbeddingOptions::new(StaticEmbeddings::load(model_name, &|_, _| {})?));
    let mut means = [0.0; 2];
    for path in &paths {
        let data = read_file(path)?;
        for (mean, embeddings) in means.iter_mut().zip([None, Some(embeddings.clone())]) {
            let model =
                train(&data, validation.as_ref(), &Options { embeddings, ..Options::default() })?;
            *mean += 100.0 * evaluate_model(&model.bytes, &test)?.macro_f1 / draw_count as f64;
        }
    }
    let output = cmd!(sh, "{python} {PEERS_SCRIPT} score {model_name} {test_path} {paths...}")
        .quiet()
        .read()?;
    let [scikit_learn, model2vec]: [f64; 2] = serde_json::from_str(&output)?;
    Ok([means[0], means[1], scikit_learn, model2vec])
}

/// Prints the time of `train --embeddings auto`, and of model2vec's classifier, with a cached model.
pub fn measure_training_time(sh: &Shell, suite: &Suite) -> Result<()> {
    let python = setup::install_python_packages(sh, &["scikit-learn", "model2vec[train]"])?;
    let lexmote = build_lexmote(sh)?;
    let script = sh.current_dir().join(PEERS_SCRIPT);
    let root = suite.get_data_directory()?;
    let temporary = sh.create_temp_dir()?;
    let _directory = sh.push_dir(temporary.path());
    let path = temporary.path().join("rows.csv");
    print_table_header(&["1,000 rows", "lexmote, s", "model2vec, s"]);
    for name in ["bench/emotion", "bench/restaurants", "bench/smsa", INTENTS_DIRECTORY] {
        let rows = read_rows(&root.join(name).join("train.csv.gz"))?;
        write_rows(&path, Sampling::Rows(TIMED_ROW_COUNT).draw_rows(rows, 0))?;
        let model_name = select_default_model(&Dataset::read(&path, &ReadOptions::default())?, &[]);
        // This fills the cache.
        StaticEmbeddings::load(model_name, &|_, _| {})?;
        let seconds =
            measure_seconds(sh, cmd!(sh, "{lexmote} train {path} -o model.lxm --embeddings auto"))?;
        let peer_command =
            cmd!(sh, "{python} {script} time {model_name} {path}").quiet().ignore_stderr();
        println!("| {name} | {} |", format_cells([seconds, peer_command.read()?.parse()?]));
    }
    Ok(())
}
