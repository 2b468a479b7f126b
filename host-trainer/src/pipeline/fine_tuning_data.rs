//! The training and validation rows for fine-tuning a teacher.

use sha2::{Digest, Sha256};

use super::options::Options;
use super::prepare::{Preparation, build_training_set};
use crate::calibration::Logits;
use crate::cross_fit::fit_calibration;
use crate::data::Dataset;
use crate::error::{DatasetError, OptionsError, Result};
use crate::escape::encode_hex;
use crate::export::Card;
use crate::note::Note;
use crate::preprocessing::Stage;
use crate::provenance::TrainingTexts;
use crate::quantize::encode;
use crate::recipe::TeacherKeys;
use crate::split::{compute_text_key, group_rows, sample_holdout};
use crate::teacher::{Preprocessor, TeacherMetadata};
use crate::training_set::TrainingSet;

/// The input of fine-tuning. Rows are validated, ordered and split as for any other model.
pub struct FineTuningData<'a> {
    /// The recipe's settings.
    pub config: TeacherKeys,
    /// The seed of the row order, the initial weights and the dropout.
    pub seed: u64,
    /// The raw texts. `metadata` holds their preprocessor.
    pub texts: Vec<&'a str>,
    /// The indices in `texts` of the training rows.
    pub training_rows: Vec<u32>,
    /// The indices in `texts` of the rows for early stopping, head selection and calibration.
    pub validation_rows: Vec<u32>,
    /// The teacher's metadata, before calibration and scoring.
    pub metadata: TeacherMetadata,
    /// The diagnostics from preparing the rows.
    pub notes: Vec<Note>,
    /// A digest of the rows and the options.
    pub fingerprint: String,
    training_set: TrainingSet<'a>,
    /// The class weight of each output.
    class_weights: Vec<f32>,
}

impl<'a> FineTuningData<'a> {
    /// Prepares `data` for fine-tuning. Without `valid`, the recipe's `validation` fraction is held
    /// out.
    ///
    /// # Errors
    /// An option or a recipe key does not apply to a transformer, or no row can be held out.
    pub fn new(data: &'a Dataset, valid: Option<&'a Dataset>, options: &Options) -> Result<Self> {
        if options.distillation.is_some() {
            return Err(OptionsError::NotForTransformer("distillation").into());
        } else if options.assume_unseen {
            return Err(OptionsError::NotForTransformer("assume_unseen").into());
        } else if options.threshold.is_some() {
            return Err(OptionsError::NotForTransformer("threshold").into());
        } else if data.is_multi_label() {
            return Err(OptionsError::MultiLabelUnsupported.into());
        }
        let (keys, text_recipe) =
            options.recipe.split_teacher(&options.lexicons, valid.is_some())?;
        let training_set = build_training_set(data, valid, options)?;
        let unbounded_options = Options { budget: usize::MAX, ..options.clone() };
        let Preparation { metadata: model_metadata, notes, .. } =
            Preparation::new(&training_set, &unbounded_options, &text_recipe)?;
        if model_metadata.card.cleaning.contains(&Stage::Stem) {
            return Err(OptionsError::StemmedTransformerInput.into());
        }
        let (training, validation) = split_rows(&training_set, keys.validation, options.seed)?;
        let compute_sorted_keys = |rows: &[u32]| {
            let mut keys: Vec<_> = rows
                .iter()
                .map(|&row| compute_text_key(training_set.texts[row as usize]))
                .collect();
            keys.sort_unstable();
            keys.dedup();
            keys
        };
        let training_texts: Vec<&str> =
            training.iter().map(|&row| training_set.texts[row as usize]).collect();
        let cleaner = (*model_metadata.features.cleaner).clone();
        let metadata = TeacherMetadata {
            tasks: training_set.tasks.clone(),
            card: Card { rows: training.len() as u64, ..model_metadata.card },
            preprocessor: Preprocessor { exclusions: training_set.exclusions.clone(), cleaner },
            min_letters: u32::from(model_metadata.min_length) * 16,
            calibration: model_metadata.calibration,
            min_vocabulary_coverage: 0,
            training_keys: compute_sorted_keys(&training),
            validation_keys: compute_sorted_keys(&validation),
            training_texts: TrainingTexts::new(&training_texts, usize::MAX),
        };
        let TrainingSet { texts, targets, .. } = &training_set;
        let class_weights = match keys.balanced || targets.class_weights.is_some() {
            true => targets.compute_class_weights(&training),
            false => vec![1.0; targets.output_count()],
        };
        let settings = (TeacherKeys { save_every: 0, ..keys.clone() }, options.seed, &metadata);
        let rows = (texts, &targets.classes, &training);
        let mut hasher = Sha256::new_with_prefix(encode(&(settings, rows)));
        for weight in targets.row_weights.iter().chain(targets.class_weights.iter().flatten()) {
            hasher.update(weight.to_le_bytes());
        }
        Ok(Self {
            config: keys,
            seed: options.seed,
            texts: texts.clone(),
            training_rows: training,
            validation_rows: validation,
            metadata,
            notes,
            fingerprint: encode_hex(&hasher.finalize()),
            training_set,
            class_weights,
        })
    }

    /// Returns, for each task that `row` is labelled for, the true class's output index and weight.
    pub fn get_weighted_targets(&self, row: u32) -> impl Iterator<Item = (usize, f32)> {
        let row_weight = self.training_set.targets.get_row_weight(row as usize);
        self.training_set
            .targets
            .get_true_outputs(row as usize)
            .map(move |(_, output)| (output, self.class_weights[output] * row_weight))
    }

    /// Returns each task's loss for the `logits` of the validation rows.
    pub fn compute_losses(&self, logits: &[f32]) -> Vec<f32> {
        Logits::compute_task_losses(
            &[self.to_validation_logits(logits)],
            &self.training_set.targets,
        )
    }

    /// Returns the metadata, calibrated and scored on the `logits` of the validation rows.
    pub fn calibrate(&self, logits: &[f32]) -> TeacherMetadata {
        let mut metadata = self.metadata.clone();
        let mut logits = [self.to_validation_logits(logits)];
        metadata.calibration = fit_calibration(&self.training_set, &self.training_rows, &logits);
        metadata.calibration.apply(&self.training_set.targets, &mut logits[0]);
        metadata.card.record_scores(&logits, &self.training_set.targets);
        metadata
    }

    fn to_validation_logits(&self, logits: &[f32]) -> Logits {
        Logits::from_row_major(
            self.validation_rows.clone(),
            logits,
            self.training_set.targets.output_count(),
        )
    }
}

/// Returns the training and the validation rows. Without a validation set, `fraction` of the rows
/// are held out.
fn split_rows(
    training_set: &TrainingSet<'_>,
    fraction: f32,
    seed: u64,
) -> Result<(Vec<u32>, Vec<u32>)> {
    let row_count = training_set.source_indices.len() as u32;
    let all_rows = 0..training_set.texts.len() as u32;
    if all_rows.end > row_count {
        return Ok(all_rows.partition(|&row| row < row_count));
    }
    let groups = group_rows(&training_set.texts, &training_set.groups);
    // A small fraction of a few rows must still hold out a row of the majority class.
    let class_counts =
        training_set.targets.count_rows_by_class(&all_rows.clone().collect::<Vec<_>>());
    let min_fraction = class_counts.into_iter().fold(2.0, f32::max).recip();
    let is_held_out =
        sample_holdout(&groups, &training_set.targets, fraction.max(min_fraction), seed);
    let split: (Vec<u32>, Vec<u32>) = all_rows.partition(|&row| !is_held_out[row as usize]);
    if split.0.is_empty() || split.1.is_empty() {
        return Err(DatasetError::SingleGroup.in_file(training_set.data.path()));
    }
    Ok(split)
}
