//! Obtains the added texts of a transfer set and the teacher's logits, from a model or from a table.

use rustc_hash::FxHashMap;

use super::augmentation::{AddedTexts, GeneratedTexts, TextFilter};
use super::cache::get_or_compute_logits;
use crate::error::Result;
use crate::progress::Progress;
use crate::split::compute_text_key;
use crate::teacher::{DistillationOptions, TableTeacher, Teacher, TransferText};
use crate::training_set::TrainingSet;

// Sample weights, which estimate similarity to inference inputs and so decide what pruning keeps.
const UNLABELLED_WEIGHT: f32 = 0.2;
const GENERATED_WEIGHT: f32 = 0.05;
/// A vocabulary word has the sample weight `ZIPF_OFFSET / (ZIPF_OFFSET + rank)`, after Zipf's law.
const ZIPF_OFFSET: f32 = 1000.0;

#[derive(Default)]
pub(super) struct LabelledTexts {
    pub(super) added_texts: Vec<TransferText<u32>>,
    /// One for each added text.
    pub(super) sample_weights: Vec<f32>,
    /// The raw logits of the training set's rows and then of the added texts, in row-major order.
    pub(super) logits: Vec<f32>,
    /// The ascending training rows that the teacher has not labelled. Their logits are zero.
    pub(super) missing_rows: Vec<u32>,
    /// The number of a table's texts that were made from a row that is not a training row.
    pub(super) omitted_count: usize,
}

impl LabelledTexts {
    /// Generates texts, and scores them and the rows with the teacher.
    ///
    /// # Errors
    /// If the teacher or its cache fails.
    pub(super) fn query_teacher(
        training_set: &TrainingSet<'_>,
        distillation: &DistillationOptions,
        generated_texts: GeneratedTexts,
        seed: u64,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let AddedTexts { unlabelled, vocabulary, generated } =
            AddedTexts::new(training_set, distillation, generated_texts, seed, progress)?;
        let sample_weights = std::iter::repeat_n(UNLABELLED_WEIGHT, unlabelled.len())
            .chain((0..vocabulary.len()).map(|rank| ZIPF_OFFSET / (ZIPF_OFFSET + rank as f32)))
            .chain(std::iter::repeat_n(GENERATED_WEIGHT, generated.len()))
            .collect();
        let added_texts: Vec<_> =
            [unlabelled, vocabulary, generated].into_iter().flatten().collect();
        let mut texts = training_set.list_filtered_texts();
        texts.extend(added_texts.iter().map(|added| added.text.as_str()));
        let logits = get_or_compute_logits(distillation, &texts, progress)?;
        Ok(Self { added_texts, sample_weights, logits, ..Self::default() })
    }

    /// Takes the texts of `table` that were made from training rows or from no row.
    pub(super) fn from_table(training_set: &TrainingSet<'_>, table: &TableTeacher) -> Self {
        let mut labelled = Self::default();
        let training_row_count = training_set.training_row_count();
        let zeros = vec![0.0; table.metadata().output_count()];
        for (row, text) in training_set.texts.iter().enumerate() {
            let logits = table
                .find_logits(training_set.get_filtered_text(row))
                .or_else(|| table.find_logits(text));
            labelled.logits.extend(logits.unwrap_or(&zeros));
            if logits.is_none() && row < training_row_count {
                labelled.missing_rows.push(row as u32);
            }
        }
        let training_texts = training_set.texts[..training_row_count].iter();
        let row_by_key: FxHashMap<u64, u32> =
            training_texts.map(|text| compute_text_key(text)).zip(0..).collect();
        let mut filter = TextFilter::new(training_set);
        for entry in table.entries() {
            let sources = entry.source_keys.iter().map(|key| row_by_key.get(key).copied());
            let Some(sources) = sources.collect() else {
                labelled.omitted_count += 1;
                continue;
            };
            if let Some(text) = filter.accept_supplied_text(&entry.text, sources) {
                let is_generated = !entry.source_keys.is_empty();
                labelled.added_texts.push(text);
                labelled.sample_weights.push(if is_generated {
                    GENERATED_WEIGHT
                } else {
                    UNLABELLED_WEIGHT
                });
                labelled.logits.extend(&entry.logits);
            }
        }
        labelled
    }
}
