//! Describes a model file's contents and device requirements.

use lexmote_core::Model;
use lexmote_core::heads::WeightTable;
use lexmote_core::heads::ensemble::Member;
use lexmote_core::heads::ensemble::network::{Network, Recurrence};
use lexmote_core::heads::network::Cell;
use lexmote_core::model::format::{Header, tag};
use serde::Serialize;

use super::cost::CostEstimate;
use crate::data::Rule;
use crate::error::Result;
use crate::export::{Card, ValidationMetrics};
use crate::lexicon::{LexiconKind, LexiconMetadata};
use crate::preprocessing::Stage;

/// A description of a model.
#[derive(Clone, Debug, Serialize)]
pub struct Inspection {
    /// The file's format version.
    pub format_version: u16,
    /// The file's length.
    pub bytes: u32,
    /// The file's CRC-32 in hexadecimal, which serves as the model's id.
    pub checksum: String,
    /// An upper bound on the RAM used on a Cortex-M0: state, scratch and stack.
    pub ram_bytes: usize,
    /// The estimated speed on a Cortex-M0.
    pub cost: CostEstimate,
    /// The length of the scratch buffer that the caller supplies.
    pub scratch_len: usize,
    /// The number of feature slots.
    pub features: usize,
    /// The weight storage: `8-bit`, `4-bit`, `sparse`, `low-rank` or `codebook`.
    pub weights: &'static str,
    /// The lengths of the character n-grams of out-of-vocabulary words.
    pub sub_word_lengths: Vec<u8>,
    /// Whether the model marks words in the scope of a negator.
    pub negation: bool,
    /// The recipe's name; empty for the default.
    pub recipe: String,
    /// The cleaning stages.
    pub cleaning: Vec<Stage>,
    /// The lexicons used in training.
    pub lexicons: Vec<LexiconMetadata>,
    /// The kinds of lexicon that the recipe expects and that were not supplied.
    #[serde(rename = "lacking")]
    pub missing_lexicons: Vec<LexiconKind>,
    /// For an ensemble, the kinds of the first task's members: `linear`, `trees`, `kernel`,
    /// `feed-forward`, `rnn`, `gru` or `lstm`. For a recurrent head, only `gru`.
    pub members: Vec<&'static str>,
    /// The cargo features of `lexmote-core` that the model needs.
    pub cargo_features: Vec<&'static str>,
    /// For a personality model, a warning that must be displayed with it.
    #[serde(rename = "caution")]
    pub personality_warning: Option<String>,
    /// The number of training rows.
    pub training_rows: u64,
    /// The description of each task.
    pub tasks: Vec<TaskInspection>,
}

/// A description of one task.
#[derive(Clone, Debug, Serialize)]
pub struct TaskInspection {
    /// The task's name.
    pub name: String,
    /// The labels, in class order.
    pub labels: Vec<String>,
    /// The bin edges between labels, if the labels were derived from numeric scores.
    pub cut_points: Option<Vec<f64>>,
    /// The probability below which the task answers `uncertain`, if there is one.
    pub min_probability: Option<f64>,
    /// For a multi-label task, the probability from which each label is selected.
    pub label_thresholds: Option<Vec<f64>>,
    /// The validation scores, if any rows were held out.
    pub held_out: Option<ValidationMetrics>,
}

impl Inspection {
    /// Validates and describes the packed model in `bytes`.
    ///
    /// # Errors
    /// `bytes` is not a valid model.
    pub fn from_model(bytes: &[u8]) -> Result<Self> {
        Self::from_model_and_texts(bytes, std::iter::empty())
    }

    /// Describes the model in `bytes` as [`Self::from_model`] does, with its cost on `texts`.
    ///
    /// # Errors
    /// `bytes` is not a valid model.
    pub fn from_model_and_texts<'t>(
        bytes: &[u8],
        texts: impl ExactSizeIterator<Item = &'t str>,
    ) -> Result<Self> {
        let header = Header::read(bytes)?;
        let model = Model::load(bytes)?;
        let card = Card::from_model_bytes(bytes)?;
        let tasks = model.tasks().zip(&card.tasks).map(|(task, card)| TaskInspection {
            name: task.name().into(),
            labels: task.labels().map(String::from).collect(),
            cut_points: if let Rule::Cuts(cuts) = &card.rule { Some(cuts.clone()) } else { None },
            min_probability: Some(task.rules().min_probability.to_f64())
                .filter(|&value| value > 0.0),
            label_thresholds: (0..task.class_count())
                .map(|class| Some(task.label_threshold(class)?.to_f64()))
                .collect(),
            held_out: Some(card.held_out).filter(|held_out| held_out.rows > 0),
        });
        let ensemble = model.ensemble();
        let list_members = || {
            ensemble.into_iter().flat_map(|ensemble| ensemble.votes()).map(|vote| vote.members())
        };
        let ensemble_slot_count = ensemble.map(|ensemble| {
            let step_keys =
                list_members().flatten().filter_map(|member| Some(read_recurrence(&member)?.keys));
            let key_sets = ensemble.vector.tables().map(|table| table.keys).chain(step_keys);
            key_sets.map(|keys| keys.check_bytes.len()).sum()
        });
        Ok(Self {
            recipe: card.recipe.clone(),
            cleaning: card.cleaning.clone(),
            lexicons: card.lexicons.clone(),
            missing_lexicons: card.missing_lexicons.clone(),
            members: (list_members().take(1).flatten().map(get_member_kind))
                .chain(model.recurrent().map(|_| "gru"))
                .collect(),
            cargo_features: model.list_cargo_features().collect(),
            personality_warning: card.format_personality_warning(model.min_letters()),
            format_version: header.version,
            bytes: header.length,
            checksum: format!("{:08x}", header.checksum),
            ram_bytes: model.device_ram(),
            cost: CostEstimate::new(&model, texts),
            scratch_len: model.scratch_len(),
            features: ensemble_slot_count.unwrap_or(model.index().fingerprints.len()),
            weights: match model.head().weights {
                _ if model.recurrent().is_some() => "codebook",
                WeightTable::Bytes(_) => "8-bit",
                WeightTable::Nibbles { .. } => "4-bit",
                WeightTable::Sparse { .. } => "sparse",
                WeightTable::Signs { .. } => "low-rank",
            },
            sub_word_lengths: (5 - model.settings().ngram_length_count..5).collect(),
            negation: !model.settings().negators.tags.is_empty(),
            training_rows: card.rows,
            tasks: tasks.collect(),
        })
    }
}

fn read_recurrence<'a>(member: &Member<'a>) -> Option<Recurrence<'a>> {
    Network::read(member.body).filter(|_| member.tag == tag::NETWORK)?.recurrence
}

fn get_member_kind(member: Member<'_>) -> &'static str {
    match (member.tag, read_recurrence(&member).map(|recurrence| recurrence.cell)) {
        (_, Some(Cell::Plain)) => "rnn",
        (_, Some(Cell::Gru)) => "gru",
        (_, Some(Cell::Lstm)) => "lstm",
        (tag::NETWORK, _) => "feed-forward",
        (tag::TREES, _) => "trees",
        (tag::KERNEL, _) => "kernel",
        _ => "linear",
    }
}
