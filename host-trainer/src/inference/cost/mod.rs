//! Estimates a model's speed on a Cortex-M0, from counts of its operations.
//!
//! The constants are instructions per operation, from profiles of the core on an emulated
//! Cortex-M0. `cargo xtask test` and `cargo xtask guard` compare the estimates with measurements.

mod ensemble;
mod workload;

use lexmote_core::Model;
use lexmote_core::clean::{Cleaning, Stemmer, step};
use lexmote_core::heads::{Ensemble, Recurrent, WeightTable};
use serde::Serialize;
use workload::{Workload, count_columns};

/// The maximum number of texts whose operations are counted.
const MAX_SAMPLE_TEXTS: usize = 200;
/// The number of tables that the core keeps decoded. It decodes the others for each token.
const DECODED_TABLE_COUNT: usize = 5;

/// An estimate of the instructions that a Cortex-M0 takes from a text's first byte to its answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CostEstimate {
    /// The instructions per byte of text.
    pub instructions_per_byte: f64,
    /// The mean length of the texts. The work at the end of a text weighs more on shorter ones.
    pub text_bytes: f64,
    /// Whether the estimate is for given texts. Otherwise it is for typical ASCII text.
    pub is_sampled: bool,
}

impl CostEstimate {
    /// Estimates the cost of `model` on an evenly spaced sample of `texts`, or on typical ASCII text
    /// if there are none or the sample is empty.
    pub fn new<'t>(model: &Model<'_>, texts: impl ExactSizeIterator<Item = &'t str>) -> Self {
        let stride = texts.len().div_ceil(MAX_SAMPLE_TEXTS).max(1);
        let sample: Vec<&str> = texts.step_by(stride).collect();
        let is_sampled = sample.iter().any(|text| !text.is_empty());
        let workload =
            if is_sampled { Workload::measure(model, &sample) } else { Workload::assume(model) };
        let head = match (model.ensemble(), model.recurrent()) {
            (Some(ensemble), _) => {
                estimate_sums(ensemble, &workload) + ensemble::estimate_votes(ensemble, &workload)
            }
            (_, Some(head)) => estimate_recurrent_head(&head, model.class_count(), &workload),
            _ => estimate_linear_head(model, &workload),
        };
        let answers = 350.0 * model.tasks().len() as f64 + 55.0 * model.class_count() as f64;
        let instructions = estimate_tokenizer(&workload)
            + estimate_cleaning(&model.settings().cleaning, &workload)
            + head
            + answers;
        Self {
            instructions_per_byte: (instructions / workload.byte_count).round(),
            text_bytes: workload.byte_count.round().max(1.0),
            is_sampled,
        }
    }
}

fn estimate_tokenizer(workload: &Workload) -> f64 {
    350.0
        + 75.0 * workload.token_count
        + 10.0 * workload.letter_count
        + 200.0 * workload.multibyte_word_count
        + 100.0 * workload.indexed_character_count
        + 650.0 * workload.searched_character_count
}

fn estimate_cleaning(cleaning: &Cleaning<'_>, workload: &Workload) -> f64 {
    if !cleaning.is_enabled() {
        return 0.0;
    }
    let respelling = if cleaning.steps & (step::DIGITS | step::REPEATS) == 0 { 0.0 } else { 20.0 };
    let rewriting = if cleaning.rewrites.end_offsets.is_empty() { 0.0 } else { 110.0 };
    let stemming = match cleaning.stemmer {
        Some(Stemmer::English) => 280.0,
        Some(Stemmer::Indonesian) => 25.0,
        None => 0.0,
    };
    (100.0 + rewriting) * workload.token_count + (respelling + stemming) * workload.letter_count
}

fn estimate_linear_head(model: &Model<'_>, workload: &Workload) -> f64 {
    let class_count = model.class_count() as f64;
    let (row, weight, projection) = match model.head().weights {
        WeightTable::Bytes(_) => (13.0, 7.0, 0.0),
        WeightTable::Nibbles { .. } => (40.0, 9.0, 0.0),
        WeightTable::Sparse { .. } => (110.0, 10.0, 0.0),
        WeightTable::Signs { .. } => {
            (70.0, 7.0, class_count * (50.0 + 8.0 * count_columns(model) as f64))
        }
    };
    450.0
        + 95.0 * workload.token_count
        + 38.0 * workload.lookup_count
        + 28.0 * workload.ngram_count
        + row * workload.hit_count
        + weight * workload.weight_count
        + 30.0 * class_count
        + projection
}

fn estimate_recurrent_head(head: &Recurrent<'_>, class_count: usize, workload: &Workload) -> f64 {
    let feature_count = Recurrent::count_features(head.unit_count.into()) as f64;
    let step = 350.0 + 100.0 * f64::from(head.unit_count) + 5.0 * head.gates.len() as f64;
    step * workload.step_count + feature_count * (20.0 + 6.0 * class_count as f64)
}

/// Returns the instructions per text that accumulate an ensemble's sums.
fn estimate_sums(ensemble: &Ensemble<'_>, workload: &Workload) -> f64 {
    let encoded_table_count = ensemble.vector.tables().skip(DECODED_TABLE_COUNT).count() as f64;
    1200.0
        + 700.0 * encoded_table_count * workload.cleaned_token_count
        + 230.0 * workload.token_count
        + 340.0 * workload.cleaned_token_count
        + 85.0 * workload.lookup_count
        + 60.0 * workload.hit_count
        + 8.0 * workload.weight_count
        + 2.0 * workload.nonzero_fractions.len() as f64
}
