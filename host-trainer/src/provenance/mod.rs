//! Which texts a model was fitted to, so that no score is reported as held out on those.

mod filter;

use lexmote_core::model::format::tag;
use serde::{Deserialize, Serialize};

use crate::export::{append_section, find_section};
use crate::pretrained::PretrainedModel;
use crate::quantize::encode;
use filter::TextFilter;

/// The optional section of an `.lxm` file that holds its [`TrainingTexts`].
const SECTION_TAG: u8 = tag::CARD + 1;
/// A model's record takes at most its budget divided by this.
const BUDGET_DIVISOR: usize = 32;
/// The maximum size of a section's tag and length.
const SECTION_HEADER_BYTES: usize = 5;
/// The maximum size of a built-in model's filter.
const MAX_BUILT_IN_BYTES: usize = 399_000;
/// The fraction of its keys that an unrelated text may share with a built-in model's texts, which
/// include most common phrases.
const BUILT_IN_BACKGROUND_RATE: f32 = 0.3;

/// A record of the labelled texts that a model and its teachers were fitted to. It holds no text.
/// The default value means that they are unknown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrainingTexts {
    /// Whether `filters` and `built_in_checksum` cover every such text.
    is_complete: bool,
    /// Whether the model learnt from a teacher, and so knows more than its rows.
    has_teacher: bool,
    /// The checksum of a built-in model that it is, or descends from.
    built_in_checksum: Option<u32>,
    /// One for each generation, the model's first.
    filters: Vec<TextFilter>,
}

impl TrainingTexts {
    /// Records `texts` for a model of at most `budget` bytes.
    pub(crate) fn new(texts: &[&str], budget: usize) -> Self {
        let filters = vec![TextFilter::new(texts, budget / BUDGET_DIVISOR)];
        Self { is_complete: true, filters, ..Self::default() }
    }

    /// Reads the record of an `.lxm` file.
    pub(crate) fn from_model(bytes: &[u8]) -> Self {
        match PretrainedModel::from_model(bytes) {
            Some(pretrained) => Self {
                is_complete: true,
                built_in_checksum: Some(pretrained.get_checksum()),
                ..Self::default()
            },
            None => find_section(bytes, SECTION_TAG).unwrap_or_default(),
        }
    }

    /// Adds the record of a teacher. Its filters that `texts`, which this record must cover, make
    /// redundant are omitted.
    pub(crate) fn with_teacher(mut self, teacher: &Self, texts: &[&str]) -> Self {
        let filters = teacher.filters.iter().filter(|filter| !filter.is_subset_of(texts));
        self.filters.extend(filters.cloned());
        Self {
            is_complete: self.is_complete && teacher.is_complete,
            has_teacher: true,
            built_in_checksum: teacher.built_in_checksum,
            filters: self.filters,
        }
    }

    /// Returns whether the model may have been fitted to texts that the record lacks.
    pub(crate) fn is_unknown(&self) -> bool {
        !self.is_complete
            || self.built_in_checksum.is_some() && self.find_pretrained_model().is_none()
    }

    pub(crate) fn has_teacher(&self) -> bool {
        self.has_teacher
    }

    /// Returns whether the model is itself a built-in one.
    pub(crate) fn is_built_in(&self) -> bool {
        self.built_in_checksum.is_some() && !self.has_teacher
    }

    /// Returns, for each text, whether the model may have been fitted to it or to a near copy. With
    /// `assume_unseen`, only positive evidence counts.
    pub(crate) fn find_seen(&self, texts: &[&str], assume_unseen: bool) -> Vec<bool> {
        if self.is_unknown() && !assume_unseen {
            return vec![true; texts.len()];
        }
        let mut is_seen = vec![false; texts.len()];
        for filter in self.load_filters() {
            let matches = filter.find_matches(texts, assume_unseen);
            is_seen.iter_mut().zip(matches).for_each(|(is_seen, is_match)| *is_seen |= is_match);
        }
        is_seen
    }

    /// Estimates the fraction of `texts` that are recorded, or are near copies of recorded texts.
    pub(crate) fn estimate_overlap(&self, texts: &[&str]) -> f64 {
        self.load_filters().map(|filter| filter.estimate_overlap(texts)).fold(0.0, f64::max)
    }

    /// Returns the bytes to reserve for the record in a model of at most `budget` bytes.
    pub(crate) fn get_reserved_bytes(&self, budget: usize) -> usize {
        self.get_section_len().min(budget / BUDGET_DIVISOR)
    }

    /// Appends the record to a model, truncated to keep the file within `budget`. If there is no
    /// space, it appends nothing, and the model's training texts are then unknown.
    pub(crate) fn append_to(mut self, model: &mut Vec<u8>, budget: usize) {
        let max_len = self.get_reserved_bytes(budget).min(budget.saturating_sub(model.len()));
        let filter_bytes: usize = self.filters.iter().map(TextFilter::byte_count).sum();
        let Some(mut available) = max_len.checked_sub(self.get_section_len() - filter_bytes) else {
            return;
        };
        // The bytes are divided equally; a filter that needs fewer leaves the rest to the larger
        // ones.
        let mut filters: Vec<&mut TextFilter> = self.filters.iter_mut().collect();
        filters.sort_by_key(|filter| std::cmp::Reverse(filter.byte_count()));
        while let Some(filter) = filters.pop() {
            filter.truncate(available / (filters.len() + 1));
            available -= filter.byte_count();
        }
        append_section(model, SECTION_TAG, &self);
    }

    fn get_section_len(&self) -> usize {
        SECTION_HEADER_BYTES + encode(self).len()
    }

    fn find_pretrained_model(&self) -> Option<PretrainedModel> {
        PretrainedModel::list_models()
            .find(|pretrained| Some(pretrained.get_checksum()) == self.built_in_checksum)
    }

    /// Returns every filter, the built-in model's included.
    fn load_filters(&self) -> impl Iterator<Item = TextFilter> {
        let decode = |pretrained: PretrainedModel| {
            postcard::from_bytes(pretrained.training_texts).expect("a .seen file is valid")
        };
        self.filters.iter().cloned().chain(self.find_pretrained_model().map(decode))
    }
}

impl PretrainedModel {
    /// Encodes the `.seen` file of a built-in model: a filter, of at most 400 KB, of the labelled
    /// `texts` that it or its teacher was fitted to. It holds no text.
    pub fn encode_training_texts(texts: &[&str]) -> Vec<u8> {
        let filter = TextFilter::new(texts, MAX_BUILT_IN_BYTES);
        encode(&filter.with_background_rate(BUILT_IN_BACKGROUND_RATE))
    }
}
