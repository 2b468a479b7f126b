//! The weights of an `.lxm` teacher, from which a student starts.

use std::sync::Arc;

use lexmote_core::Model;
use lexmote_core::features::FeatureKind;

use super::align::find_teacher_outputs;
use crate::calibration::Calibration;
use crate::cross_fit::CalibrationSource;
use crate::error::{OptionsError, Result};
use crate::export::ModelMetadata;
use crate::feature_extraction::{Corpus, FeatureConfig};
use crate::linalg::{AffineMap, Matrix, center};
use crate::models::hashed_linear::{BaseTable, Problem, StorageFormat, decode_weights};
use crate::preprocessing::Cleaner;
use crate::teacher::{Teacher, TeacherMetadata};
use crate::training_set::TrainingSet;

/// The minimum prior variance of a weight that the teacher has fitted, relative to a new weight's.
const MIN_VARIANCE_RATIO: f32 = 0.25;

/// A teacher's decoded weights, aligned with the student's classes.
pub(super) struct WarmStart<'a> {
    model: Model<'a>,
    teacher_metadata: &'a TeacherMetadata,
    /// For each of the student's outputs, the teacher's; `None` for a class that the teacher lacks.
    teacher_outputs: Vec<Option<usize>>,
    /// One row for each slot of the teacher's index, with the student's outputs.
    slot_weights: AffineMap,
    /// Whether the rows are too few to relearn what the teacher knows, so that they only adjust it.
    pub(super) is_fine_tuning: bool,
}

impl<'a> WarmStart<'a> {
    /// Returns `None` unless `teacher` is a default model whose labels match the student's, and the
    /// student either asks for no cleaning or for the teacher's stages.
    pub(super) fn new(
        teacher: &'a dyn Teacher,
        training_set: &TrainingSet<'_>,
        features: &FeatureConfig,
    ) -> Option<Self> {
        let model = teacher.model().filter(|model| model.is_linear())?;
        let metadata = teacher.metadata();
        if features.settings().cleaning.is_enabled()
            && features.cleaner.stages != metadata.card.cleaning
        {
            return None;
        }
        let find_outputs = |task| find_teacher_outputs(metadata, task, training_set.tasks.len());
        let teacher_outputs =
            training_set.tasks.iter().map(find_outputs).collect::<Option<Vec<_>>>()?.concat();
        let slot_weights = select_outputs(&decode_weights(&model), &teacher_outputs);
        let row_count = training_set.training_row_count();
        let is_fine_tuning = !metadata.training_texts.is_built_in()
            && (row_count < metadata.card.rows as usize
                || row_count < slot_weights.coefficients.row_count() / 2);
        Some(Self {
            model,
            teacher_metadata: metadata,
            teacher_outputs,
            slot_weights,
            is_fine_tuning,
        })
    }

    /// Copies the teacher's feature extraction settings to `model_metadata`.
    ///
    /// # Errors
    /// `has_explicit_languages`, and `model_metadata` has other negation words than the teacher.
    pub(super) fn copy_feature_settings(
        &self,
        model_metadata: &mut ModelMetadata<'_>,
        has_explicit_languages: bool,
    ) -> Result<()> {
        let settings = self.model.settings();
        let stages = self.teacher_metadata.card.cleaning.clone();
        let features = FeatureConfig {
            sub_word_lengths: settings.ngram_length_count,
            negators: settings.negators.into(),
            cleaner: Arc::new(Cleaner::from_cleaning(settings.cleaning, stages.clone())),
        };
        if has_explicit_languages
            && !features.negators.is_empty()
            && features.negators != model_metadata.features.negators
        {
            return Err(OptionsError::TeacherLanguageMismatch.into());
        }
        model_metadata.features = features;
        model_metadata.card.cleaning = stages;
        Ok(())
    }

    /// Returns whether the teacher has a feature for `phrase`: its word, or else its bigrams.
    fn contains_phrase(&self, phrase: &str) -> bool {
        let corpus = Corpus::new(&[phrase], self.model.settings());
        let is_bigram = |feature: &&u32| corpus.kinds[**feature as usize] == FeatureKind::Bigram;
        let (bigrams, words): (Vec<u32>, Vec<u32>) = corpus.rows[0].iter().partition(is_bigram);
        // The first and the last bigram are with the edges of the text.
        let features = if bigrams.len() > 2 { &bigrams[1..bigrams.len() - 1] } else { &words };
        features.iter().all(|&feature| self.model.index().probe(corpus.hashes[feature as usize]).1)
    }

    /// When fine-tuning, returns the teacher's table, for the student to update in place, if it fits
    /// `budget`. Removes the column names from the card if that makes the table fit.
    pub(super) fn build_base_table(
        &self,
        model_metadata: &mut ModelMetadata<'_>,
        training_set: &TrainingSet<'_>,
        budget: usize,
    ) -> Option<BaseTable> {
        // The bigrams of an excluded word cannot be found in the teacher's index.
        if !self.is_fine_tuning
            || training_set.excluded_phrases.iter().any(|phrase| self.contains_phrase(phrase))
        {
            return None;
        }
        let targets = &training_set.targets;
        let preferred = StorageFormat::from_weight_table(&self.model.head().weights);
        let build = |model_metadata: &ModelMetadata<'_>, storage: StorageFormat| {
            let index = self.model.index();
            let table =
                BaseTable::new(*index, self.slot_weights.coefficients.clone(), storage, targets);
            let byte_budget = budget.checked_sub(
                model_metadata.compute_exact_overhead(storage.count_arrays(), budget),
            )?;
            table.with_byte_budget(byte_budget)
        };
        if let Some(table) = build(model_metadata, preferred) {
            return Some(table);
        }
        let mut trimmed = model_metadata.clone();
        if trimmed.min_length == 0
            && trimmed.card.remove_columns()
            && let Some(table) = build(&trimmed, preferred)
        {
            *model_metadata = trimmed;
            return Some(table);
        }
        let is_dense = |storage: &StorageFormat| *storage != StorageFormat::Sparse;
        StorageFormat::list_candidates(targets)
            .into_iter()
            .filter(is_dense)
            .find_map(|storage| build(model_metadata, storage))
    }

    /// Returns the teacher's calibration and abstention threshold, for the classes of `training_set`.
    pub(super) fn copy_calibration(&self, training_set: &TrainingSet<'_>) -> CalibrationSource {
        let inverse_temperatures = &self.teacher_metadata.calibration.inverse_temperatures;
        let get_inverse_temperature =
            |output: &Option<usize>| output.map_or(1.0, |output| inverse_temperatures[output]);
        let calibration = Calibration {
            shifts: training_set.logit_offsets.clone(),
            inverse_temperatures: self
                .teacher_outputs
                .iter()
                .map(get_inverse_temperature)
                .collect(),
            ..Calibration::identity(&training_set.targets)
        };
        let min_vocabulary_coverage = self.teacher_metadata.min_vocabulary_coverage;
        CalibrationSource::Fixed { calibration, min_vocabulary_coverage }
    }

    /// Returns the weights of `problem`'s features that give the teacher's logits.
    pub(super) fn compute_weights(&self, problem: &Problem<'_>) -> AffineMap {
        let mut weights = AffineMap::zeros(problem.features.len(), self.teacher_outputs.len());
        weights.biases.clone_from(&self.slot_weights.biases);
        let known_features = self.find_known_features(problem);
        for &(index, slot) in &known_features {
            weights.coefficients[index].copy_from_slice(&self.slot_weights.coefficients[slot]);
        }
        // A known word's slot has the weights of its character n-grams folded in.
        let mut char_ngram_sums = vec![0.0; weights.coefficients.stride()];
        for (index, _) in known_features {
            let char_ngram_indices =
                &problem.design.indices_by_feature[problem.features[index] as usize][1..];
            weights.coefficients.sum_rows(char_ngram_indices, &mut char_ngram_sums);
            weights.coefficients[index]
                .iter_mut()
                .zip(&char_ngram_sums)
                .for_each(|(weight, sum)| *weight -= sum);
        }
        for outputs in &problem.targets.output_ranges {
            (0..problem.features.len())
                .for_each(|index| center(&mut weights.coefficients[index][outputs.clone()]));
        }
        weights
    }

    /// When fine-tuning, lowers the prior variance of the weights that the teacher has fitted: the
    /// more rows it had, the more certain they are.
    pub(super) fn scale_variances(
        &self,
        problem: &Problem<'_>,
        row_count: usize,
        variances: &mut Matrix,
    ) {
        if !self.is_fine_tuning {
            return;
        }
        // A student's card does not count its teacher's rows.
        let ratio = match self.teacher_metadata.training_texts.has_teacher() {
            true => MIN_VARIANCE_RATIO,
            false => (row_count as f32 / self.teacher_metadata.card.rows as f32)
                .clamp(MIN_VARIANCE_RATIO, 1.0),
        };
        let mut is_fitted = vec![false; problem.features.len()];
        for (index, _) in self.find_known_features(problem) {
            let word_and_ngram_indices =
                &problem.design.indices_by_feature[problem.features[index] as usize];
            word_and_ngram_indices.iter().for_each(|&index| is_fitted[index as usize] = true);
        }
        for index in (0..is_fitted.len()).filter(|&index| is_fitted[index]) {
            for (variance, output) in variances[index].iter_mut().zip(&self.teacher_outputs) {
                *variance *= if output.is_some() { ratio } else { 1.0 };
            }
        }
    }

    /// Returns the index in `problem.features`, and the slot, of each feature that the teacher has.
    fn find_known_features(&self, problem: &Problem<'_>) -> Vec<(usize, usize)> {
        let find_slot = |(index, &feature): (usize, &u32)| {
            let hash = problem.design.corpus.hashes[feature as usize];
            let (slot, is_known) = self.model.index().probe(hash);
            is_known.then_some((index, slot))
        };
        problem.features.iter().enumerate().filter_map(find_slot).collect()
    }
}

/// Rearranges the columns of `weights`. A new output gets zeros, and the mean of the biases.
fn select_outputs(weights: &AffineMap, outputs: &[Option<usize>]) -> AffineMap {
    let mean_bias = weights.biases.iter().sum::<f32>() / weights.biases.len() as f32;
    let mut selected = AffineMap::zeros(weights.coefficients.row_count(), outputs.len());
    for (index, output) in outputs.iter().enumerate() {
        selected.biases[index] = output.map_or(mean_bias, |output| weights.biases[output]);
        for slot in 0..weights.coefficients.row_count() {
            selected.coefficients[slot][index] =
                output.map_or(0.0, |output| weights.coefficients[slot][output]);
        }
    }
    selected
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::{Dataset, TaskSpec};
    use crate::pretrained::PretrainedModel;

    #[test]
    fn new_output_gets_zero_weights_and_the_mean_bias() {
        let weights =
            AffineMap::from_rows([&[1.0, 2.0][..], &[3.0, 4.0]].into_iter(), vec![0.5, 1.5]);
        let selected = select_outputs(&weights, &[Some(1), None, Some(0)]);
        assert_eq!(selected.biases, [1.5, 1.0, 0.5]);
        assert_eq!(selected.weight_rows().collect::<Vec<_>>(), [[2.0, 0.0, 1.0], [4.0, 0.0, 3.0]]);
    }

    #[test]
    fn initial_weights_reproduce_the_teachers_margins() {
        let dishes = ["soup", "coffee", "cake", "salad", "pizza", "zorblatty"];
        let data = Dataset::from_examples(dishes.iter().flat_map(|dish| {
            [
                (format!("Lovely {dish}!"), "positive"),
                (format!("The {dish} was not good"), "negative"),
            ]
        }));
        let training_set =
            TrainingSet::new(&data, None, TaskSpec::derive(&data).unwrap(), Vec::new()).unwrap();
        let teacher = PretrainedModel::from_code("en").unwrap().to_teacher();
        let warm_start =
            WarmStart::new(&teacher, &training_set, &FeatureConfig::default()).unwrap();
        let corpus = Corpus::new(&training_set.texts, warm_start.model.settings());
        let rows = training_set.list_training_rows();
        let problem = Problem::new(&corpus, &training_set.targets, &rows, usize::MAX);
        let actual = problem.design.compute_logits(&warm_start.compute_weights(&problem), &rows);

        let expected = teacher.compute_logits(&training_set.texts, &|_, _| {}).unwrap();
        for (row, [negative, _, positive]) in expected.as_chunks().0.iter().enumerate() {
            let margin = actual.values[row][1] - actual.values[row][0];
            // The core rounds each score to 1/369 of a logit.
            assert!(
                (margin - (positive - negative)).abs() < 0.02,
                "{}: {margin}",
                training_set.texts[row]
            );
        }
    }
}
