//! Options for training.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use clap::Args;
use lexmote_train::data::{
    ClassWeights, ColumnNames, Dataset, Finding, Format, Join, ReadOptions, find_leaks, read_texts,
};
use lexmote_train::embeddings::{EmbeddingOptions, StaticEmbeddings, select_default_model};
use lexmote_train::files::OutputKind;
use lexmote_train::teacher::{DistillationOptions, SmallTeacher, TableTeacher, Teacher};
use lexmote_train::{Options, PretrainedModel, Threshold};

use super::{BudgetArgs, DataArgs, RecipeArgs, TransformerArgs, get_home_directory, read_model};
use crate::console;

/// The training and validation sets.
#[derive(Args)]
pub struct TrainingDataArgs {
    /// Labelled texts: CSV, TSV, XLSX, ODS, JSON, ARFF, fastText lines, Rasa NLU data, or one directory per class
    data: PathBuf,
    /// Validation set for tuning hyperparameters; never trained on [default: held out from DATA]
    #[arg(long, value_name = "DATA")]
    valid: Option<PathBuf>,
    /// The column of row weights, by name or number; rows of weight 0 are left out
    #[arg(long, value_name = "COL")]
    weight: Option<String>,
    /// A word, #hashtag or phrase to exclude from the features; repeatable, or comma-separated
    #[arg(long, value_name = "TOKEN", value_delimiter = ',')]
    exclude: Vec<String>,
    /// Exclude the tokens that leak the label
    #[arg(long)]
    exclude_leaks: bool,
    /// Random seed of the splits; the same data, options and seed give the same model bytes
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    input: DataArgs,
}

/// The options that `train` and `cv` have in common.
#[derive(Args)]
#[command(group = clap::ArgGroup::new("pretrained").args(["embeddings", "teacher"]))]
pub struct TrainArgs {
    #[command(flatten)]
    pub budget: BudgetArgs,
    /// Also learn from pretrained word vectors, best with few labels: auto, a model2vec model on the Hugging Face hub, or a directory
    #[arg(long, value_name = "auto|NAME|DIR")]
    embeddings: Option<PathBuf>,
    /// Distill from this teacher: a built-in model such as en, an .lxm file, a directory, a classifier on the Hugging Face hub, or a table of texts with a probability for each class
    #[arg(long, value_name = "MODEL")]
    teacher: Option<PathBuf>,
    /// Unlabelled texts, for the teacher to label or to choose the embeddings' words: lines, or a table; repeatable
    #[arg(long, value_name = "DATA", requires = "pretrained")]
    unlabelled: Vec<PathBuf>,
    /// Assert that the teacher was not trained on these rows, where its provenance record cannot tell
    #[arg(long, requires = "teacher")]
    assume_unseen: bool,
    /// Multiply a class's odds, to trade its precision against its recall: negative=2; repeatable
    #[arg(long, value_name = "LABEL=FACTOR", value_parser = parse_label_factor)]
    favour: Vec<(String, f32)>,
    /// Weight the classes in the loss: balanced, or LABEL=WEIGHT, repeatable, where other classes have weight 1
    #[arg(long, value_name = "balanced|LABEL=WEIGHT")]
    class_weight: Vec<String>,
    /// Answer unknown if the best label's probability is below P; for multi-label data, every label's threshold
    #[arg(long, value_name = "P")]
    min_probability: Option<f64>,
    /// Choose the minimum probability at which held-out answers have this precision, such as 0.95
    #[arg(long, value_name = "P", conflicts_with = "min_probability")]
    target_precision: Option<f64>,
    #[command(flatten)]
    pub dataset: TrainingDataArgs,
    #[command(flatten)]
    pub recipe: RecipeArgs,
    #[command(flatten)]
    transformer: TransformerArgs,
}

fn parse_label_factor(text: &str) -> Result<(String, f32), &'static str> {
    text.rsplit_once('=')
        .and_then(|(label, factor)| Some((label.into(), factor.parse().ok()?)))
        .ok_or("expected a label and a factor, as in negative=2")
}

fn parse_class_weights(arguments: &[String]) -> Result<Option<ClassWeights>> {
    let parse_pair = |argument: &String| {
        parse_label_factor(argument).map_err(|_| {
            anyhow!("--class-weight takes `balanced` alone, or labels and weights as in spam=3; not {argument:?}")
        })
    };
    Ok(match arguments {
        [] => None,
        [argument] if argument == "balanced" => Some(ClassWeights::Balanced),
        _ => Some(ClassWeights::ByLabel(arguments.iter().map(parse_pair).collect::<Result<_>>()?)),
    })
}

impl TrainArgs {
    /// Builds the training options, without the teacher and the recipe overrides.
    pub fn build_options(&self) -> Result<Options> {
        let mut options = Options {
            budget: self.budget.resolve_byte_budget()?,
            favour: self.favour.clone(),
            class_weights: parse_class_weights(&self.class_weight)?,
            threshold: (self.min_probability.map(Threshold::MinProbability))
                .or(self.target_precision.map(Threshold::TargetPrecision)),
            ..self.recipe.preprocessing.build_options()?
        };
        if self.teacher.is_some() {
            options.recipe = options.recipe.to_student()?;
        }
        Ok(self.dataset.apply(options))
    }

    /// Returns `options` with any `--teacher` or `--embeddings`, and the unlabelled texts. Their files
    /// are read with the column names of `data` preferred.
    pub fn add_pretrained(&self, mut options: Options, data: &Dataset) -> Result<Options> {
        let Some(name) = &self.teacher else {
            self.transformer.ensure_unused()?;
            if let Some(name) = &self.embeddings {
                options.embeddings = Some(self.load_embeddings(name, &options, data)?.into());
            }
            return Ok(options);
        };
        let unlabelled_texts = read_unlabelled_files(&self.unlabelled, data)?;
        let (teacher, cache_directory): (Arc<dyn Teacher>, _) = if is_model_path(name) {
            (Arc::new(SmallTeacher::new(read_model(name)?, Vec::new())?), None)
        } else if is_table_path(name) {
            (Arc::new(read_table_teacher(name, data)?), None)
        } else {
            (self.transformer.load(name)?, Some(get_home_directory()?.join("teachers")))
        };
        if teacher.model().is_some() || teacher.table().is_some() {
            self.transformer.ensure_unused()?;
        }
        options.assume_unseen = self.assume_unseen;
        options.distillation =
            Some(DistillationOptions { teacher, unlabelled_texts, cache_directory }.into());
        Ok(options)
    }

    fn load_embeddings(
        &self,
        name: &Path,
        options: &Options,
        data: &Dataset,
    ) -> Result<EmbeddingOptions> {
        let unlabelled_texts = read_unlabelled_files(&self.unlabelled, data)?;
        let name = if name == "auto" {
            select_default_model(data, &options.languages).as_ref()
        } else {
            name
        };
        let model = console::with_progress(|progress| StaticEmbeddings::load(name, progress))?;
        console::print_notice(
            model.name(),
            &format!("embeddings of {} dimensions", model.dimension()),
        );
        Ok(EmbeddingOptions { unlabelled_texts, ..EmbeddingOptions::new(model) })
    }

    /// Returns the input paths, which no output may replace.
    pub fn list_input_paths(&self) -> Vec<&Path> {
        (self.dataset.list_input_paths())
            .chain(&self.unlabelled)
            .chain(&self.embeddings)
            .chain(&self.teacher)
            .map(PathBuf::as_path)
            .chain(self.recipe.preprocessing.list_input_paths())
            .collect()
    }
}

impl TrainingDataArgs {
    /// Iterates over the paths of the training and validation sets.
    pub fn list_input_paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.data].into_iter().chain(&self.valid)
    }

    /// Returns `options` with the seed and the excluded tokens set.
    pub fn apply(&self, options: Options) -> Options {
        Options {
            seed: self.seed,
            exclude: self.exclude.clone(),
            exclude_leaks: self.exclude_leaks,
            ..options
        }
    }

    /// Reads the training set and the optional validation set, each with the precomputed columns of
    /// `join`, and reports label leaks.
    pub fn read(&self, join: Option<&Join>) -> Result<(Dataset, Option<Dataset>)> {
        let weight = self.weight.as_deref();
        let data = self.input.read_joined(&self.data, ColumnNames::default(), join, weight)?;
        let mut leaks = find_leaks(&data);
        leaks.retain(|leak| !self.exclude.iter().any(|token| leak.is_removed_by(token)));
        console::print_leaks(&leaks, self.exclude_leaks);
        let validation = self
            .valid
            .as_ref()
            .map(|path| self.input.read_joined(path, data.column_names(), join, weight))
            .transpose()?;
        Ok((data, validation))
    }
}

/// Returns the texts of the files at `paths`, which are read with the column names of `data` preferred.
pub fn read_unlabelled_files(paths: &[PathBuf], data: &Dataset) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for path in paths {
        let options = ReadOptions { preferred: data.column_names(), ..ReadOptions::default() };
        let mut rows = read_texts(path, &options)?;
        rows.retain(|(_, text)| !text.trim().is_empty());
        let summary = format!("{} unlabelled texts", rows.len());
        console::print_notice(&path.display().to_string(), &summary);
        texts.extend(rows.into_iter().map(|(_, text)| text));
    }
    Ok(texts)
}

/// Reads the table of probabilities at `path`, and prints its size and its skipped rows.
fn read_table_teacher(path: &Path, data: &Dataset) -> Result<TableTeacher> {
    let table = TableTeacher::read(path, data)?;
    let summary = format!("{} texts with probabilities", table.text_count());
    console::print_notice(&path.display().to_string(), &summary);
    if !table.skipped_rows().is_empty() {
        let description = "without a text or probabilities, left out";
        console::print_detail(&Finding { description, rows: table.skipped_rows() }.describe(10));
    }
    Ok(table)
}

/// Returns whether `path` names a built-in model, or has the extension or the header of an `.lxm` file.
fn is_model_path(path: &Path) -> bool {
    let has_header = |file| (OutputKind::MODEL.matches)(&file).unwrap_or(false);
    PretrainedModel::from_path(path).is_some()
        || path.extension() == Some("lxm".as_ref())
        || path.is_file() && File::open(path).is_ok_and(has_header)
}

/// Returns whether `path` is meant as a table: it exists and is not a directory, or its extension is
/// a table's. The name of a model on the hub may contain a dot too.
fn is_table_path(path: &Path) -> bool {
    let has_table_extension = || {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        extension == "gz" || extension.parse::<Format>().is_ok()
    };
    path.metadata().map_or_else(|_| has_table_extension(), |metadata| !metadata.is_dir())
}
