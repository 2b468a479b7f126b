//! Filters the texts that are added to a training set's rows.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use crate::split::compute_text_key;
use crate::teacher::{NearCopyIndex, TextKind, TransferText};
use crate::training_set::TrainingSet;

/// Rejects a text that is empty, repeats a row or an earlier text, or copies a validation row.
pub(in crate::distillation) struct TextFilter<'a> {
    training_set: &'a TrainingSet<'a>,
    seen_keys: FxHashSet<u64>,
    /// Is built for the first supplied text.
    near_copies: OnceLock<NearCopyIndex>,
}

impl<'a> TextFilter<'a> {
    pub(in crate::distillation) fn new(training_set: &'a TrainingSet<'a>) -> Self {
        let texts = training_set.list_filtered_texts();
        let seen_keys = texts.iter().chain([&""]).map(|text| compute_text_key(text)).collect();
        Self { training_set, seen_keys, near_copies: OnceLock::new() }
    }

    /// Returns whether `text` is new, and records it.
    pub(super) fn insert_text(&mut self, text: &str) -> bool {
        self.seen_keys.insert(compute_text_key(text))
    }

    /// Returns a `text` from the user without the excluded phrases, or `None` if it is rejected. A
    /// training row that it nearly copies is added to its `sources`.
    pub(in crate::distillation) fn accept_supplied_text(
        &mut self,
        text: &str,
        mut sources: Vec<u32>,
    ) -> Option<TransferText<u32>> {
        let training_set = self.training_set;
        let near_copies = self
            .near_copies
            .get_or_init(|| NearCopyIndex::new(&training_set.list_filtered_texts()));
        let text = training_set.exclusions.apply(text);
        sources.extend(near_copies.find_original(&text).filter(|row| !sources.contains(row)));
        let is_held_out =
            sources.iter().any(|&row| row as usize >= training_set.training_row_count());
        (!is_held_out && self.insert_text(&text)).then(|| TransferText {
            text: text.into(),
            kind: TextKind::Unlabelled,
            sources,
        })
    }
}
