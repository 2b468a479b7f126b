//! The reviews that retraining learns from, and whether there are enough of them.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Serialize;

use crate::error::Result;
use crate::kiosk::ActiveConfig;
use crate::locale::{Message, message};
use crate::review::{Label, ReviewId};
use crate::store::Store;

const MAX_EXAMPLE_COUNT: usize = 50_000;
/// The rows that the Model page reads first. It reads the others only if these are not enough.
const READINESS_SAMPLE_COUNT: usize = 2000;
const MIN_COMPLAINT_COUNT: usize = 5;
const MIN_OTHER_COUNT: usize = 25;

/// A distinct text with the owner's label, or with the label that its stars imply.
pub(super) struct Example {
    pub(super) text: String,
    pub(super) label: Label,
    /// The time of the earliest review with this text.
    pub(super) first_seen: Timestamp,
}

/// Returns the examples that the model of `language` learns from.
pub(super) fn load_examples(
    store: &Store,
    config: &ActiveConfig,
    language: &str,
) -> Result<Vec<Example>> {
    Ok(deduplicate(load_rows(store, config, language, MAX_EXAMPLE_COUNT)?))
}

/// The default model also learns from texts that no model knows, so that it can learn jargon.
fn load_rows(
    store: &Store,
    config: &ActiveConfig,
    language: &str,
    max_count: usize,
) -> Result<Vec<(String, Label, Timestamp)>> {
    store.get_training_examples(
        language,
        config.models.get_default().language == language,
        max_count,
    )
}

/// Returns one example for each distinct text, ignoring case, spaces and punctuation. They are
/// sorted by label and then by hash, so taking every n-th example gives a stratified sample.
fn deduplicate(rows: Vec<(String, Label, Timestamp)>) -> Vec<Example> {
    let is_ignored =
        |character: char| character.is_whitespace() || character.is_ascii_punctuation();
    let mut examples_by_hash = BTreeMap::new();
    for (text, label, time) in rows {
        let hash = ReviewId::from_parts(&[&text.to_lowercase().replace(is_ignored, "")]).0;
        let example =
            examples_by_hash.entry(hash).or_insert(Example { text, label, first_seen: time });
        example.first_seen = example.first_seen.min(time);
    }
    let mut examples: Vec<Example> = examples_by_hash.into_values().collect();
    examples.sort_by_key(|example| example.label.as_str());
    examples
}

/// What the Model page shows before a run.
#[derive(Serialize)]
pub(crate) struct Readiness {
    complaint_count: usize,
    other_count: usize,
    /// Whether the counts are those of a sample, and so are lower bounds.
    is_sample: bool,
    /// What must be added before retraining can run.
    pub(super) shortfall: Option<Message>,
}

impl Readiness {
    pub(crate) fn load(store: &Store, config: &ActiveConfig, language: &str) -> Result<Self> {
        let rows = load_rows(store, config, language, READINESS_SAMPLE_COUNT)?;
        let is_sample = rows.len() == READINESS_SAMPLE_COUNT;
        let readiness = Self { is_sample, ..Self::from_examples(&deduplicate(rows)) };
        if is_sample && readiness.shortfall.is_some() {
            return Ok(Self::from_examples(&load_examples(store, config, language)?));
        }
        Ok(readiness)
    }

    pub(super) fn from_examples(examples: &[Example]) -> Self {
        let complaint_count =
            examples.iter().filter(|example| example.label == Label::Negative).count();
        let other_count = examples.len() - complaint_count;
        let describe_missing =
            |id: &str, count: usize| (count > 0).then(|| message!(id, count = count));
        let complaints = describe_missing(
            "retrain-missing-complaints",
            MIN_COMPLAINT_COUNT.saturating_sub(complaint_count),
        );
        let others =
            describe_missing("retrain-missing-others", MIN_OTHER_COUNT.saturating_sub(other_count));
        let shortfall = match (complaints, others) {
            (Some(complaints), Some(others)) => {
                Some(message!("retrain-needs-both", complaints = complaints, others = others))
            }
            (complaints, others) => {
                complaints.or(others).map(|missing| message!("retrain-needs", missing = missing))
            }
        };
        Self { complaint_count, other_count, is_sample: false, shortfall }
    }
}
