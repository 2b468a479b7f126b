//! Exports a stream learner's current state as a model file.

use lexmote_core::vector::Counter;

use super::StreamLearner;
use super::online_model::OnlineModel;
use crate::calibration::Logits;
use crate::data::{Rule, TaskSpec, compare_label_keys};
use crate::error::{Result, StreamError};
use crate::export::ensemble::{
    FeatureSources, MemberSpec, QuantizedEnsemble, VoteSpec, compute_linear_capacity,
};
use crate::export::{ByteBudget, Card, ModelMetadata, TaskCard, ValidationMetrics};
use crate::feature_extraction::LinearExpression;
use crate::feature_selection::argsort_descending;
use crate::linalg::{AffineMap, SparseEntry};
use crate::models::FittedModel;
use crate::models::trees::TreeEnsemble;
use crate::pipeline::prepare::is_personality_model;
use crate::quantize::compute_tie_breaker;
use crate::targets::Targets;

/// The minimum vocabulary coverage, in 256ths. There are no held-out rows to tune it on, so it only
/// just exceeds the false positive rate.
const MIN_VOCABULARY_COVERAGE: u8 = 12;

impl StreamLearner {
    /// Records the source columns for the card, and the `rule` that derives labels from `label_column`.
    pub fn set_columns(&mut self, text_columns: Vec<String>, label_column: String, rule: Rule) {
        let column = label_column.chars().take(200).collect();
        self.card.text_columns = text_columns;
        self.card.tasks = vec![TaskCard { column, rule, held_out: ValidationMetrics::default() }];
    }

    /// Packs the current model within the budget. Its card holds the recent prequential metrics.
    ///
    /// # Errors
    /// Fewer than two labels have occurred, or the budget is too small.
    pub fn export_model(&self) -> Result<Vec<u8>> {
        let state = &self.state;
        let class_count = state.labels.len();
        if !self.is_ready() {
            return Err(StreamError::TooFewClasses(class_count).into());
        }
        let mut class_order: Vec<usize> = (0..class_count).collect();
        class_order.sort_by(|&a, &b| compare_label_keys(&state.labels[a].0, &state.labels[b].0));
        let (column, rule) =
            self.card.tasks.first().map_or(("label".into(), Rule::Same), |task| {
                (task.column.clone(), task.rule.clone())
            });
        let labels = class_order.iter().map(|&class| state.labels[class].1.clone()).collect();
        let tasks = [TaskSpec { name: column.clone(), column, rule, labels }];
        let card = Card { rows: self.metrics().rows, ..self.card.clone() };
        let mut metadata = ModelMetadata::new(&tasks, self.features.clone(), card);
        metadata.card.tasks[0].held_out =
            ValidationMetrics::from_confusion(&state.tracker.compute_window_confusion());
        metadata.min_vocabulary_coverage = MIN_VOCABULARY_COVERAGE;
        if is_personality_model(&self.recipe, &tasks) {
            metadata.min_length = state.lengths.compute_min_length();
        }

        let section_budget = self.budget.saturating_sub(metadata.compute_overhead());
        let (model, hashes) = self
            .to_fitted_model(&class_order, compute_linear_capacity(section_budget, class_count));
        let get_hash =
            |column: u32| hashes.as_ref().map_or(column, |hashes| hashes[column as usize]);
        let build_expression = |weights: &[SparseEntry]| LinearExpression {
            terms: weights.iter().map(|&(column, weight)| (get_hash(column), weight)).collect(),
            ..LinearExpression::default()
        };
        let member = MemberSpec {
            encode_head: Box::new(|state_offset| model.encode(state_offset)),
            build_expression: Box::new(build_expression),
            weight: 1.0,
            scale: self.fit_logit_scale(),
        };
        let sources = FeatureSources {
            terms: self.terms,
            term_divisor: Counter::One,
            dense_features: &[],
            lexicons: Vec::new(),
        };
        let mut packed = QuantizedEnsemble::new(
            &sources,
            vec![VoteSpec { members: vec![member], is_majority: false, gate: None }],
        )?;
        let slots = state.vocabulary.slots.iter();
        let mut words: Vec<_> =
            slots.filter(|slot| slot.is_word && slot.document_frequency > 0).collect();
        words.sort_unstable_by_key(|slot| {
            (!slot.document_frequency, compute_tie_breaker(slot.hash))
        });
        let word_hashes = words.iter().map(|slot| slot.hash).collect();
        packed.add_coverage_tokens(
            &metadata,
            ByteBudget { total: self.budget, reserved: 0 },
            word_hashes,
        )?;
        Ok(metadata.encode_model(&packed))
    }

    /// Converts the online model, with its classes in `class_order`. A linear model is pruned to
    /// `max_terms`, and comes with each column's term hash. A tree's columns are themselves hashes.
    fn to_fitted_model(
        &self,
        class_order: &[usize],
        max_terms: usize,
    ) -> (Box<dyn FittedModel>, Option<Vec<u32>>) {
        let slots = &self.state.vocabulary.slots;
        let class_count = class_order.len();
        let unpruned = match &self.state.model {
            OnlineModel::Hoeffding(tree) => {
                let trees = vec![tree.to_tree(class_order)];
                return (Box::new(TreeEnsemble { trees, biases: vec![0.0; class_count] }), None);
            }
            OnlineModel::Sgd { classifiers, .. } => {
                let outputs = class_order.iter().enumerate().map(|(index, &class)| {
                    (index, classifiers[class].compute_effective_weights(), classifiers[class].bias)
                });
                AffineMap::from_outputs(slots.len(), class_count, outputs)
            }
            OnlineModel::NaiveBayes(model) => model.to_affine_map(
                self.recipe.find_params().unwrap_or_default(),
                class_order.iter().copied(),
            ),
        };
        let mut kept_slots = argsort_descending(
            unpruned
                .compute_feature_importances()
                .zip(slots)
                .map(|(importance, slot)| importance * slot.document_frequency as f32),
        );
        kept_slots.truncate(max_terms.max(8));
        kept_slots.retain(|&slot| slots[slot as usize].document_frequency > 0);
        let rows = kept_slots.iter().map(|&slot| &unpruned.coefficients[slot as usize]);
        let hashes = kept_slots.iter().map(|&slot| slots[slot as usize].hash).collect();
        (Box::new(AffineMap::from_rows(rows, unpruned.biases.clone())), Some(hashes))
    }

    /// Returns the multiplier that calibrates the current model's recent outputs as logits.
    fn fit_logit_scale(&self) -> f32 {
        let class_count = self.state.labels.len();
        let recent_rows = self.state.tracker.list_rows_since_drift();
        let rows: Vec<_> =
            recent_rows.filter(|(outputs, _)| outputs.len() == class_count).collect();
        let mut logits = Logits::zeros((0..rows.len() as u32).collect(), class_count);
        for (index, (outputs, _)) in rows.iter().enumerate() {
            logits.values[index][..class_count].copy_from_slice(outputs);
        }
        let classes = rows.iter().map(|(_, class)| Some(*class as u8)).collect();
        Logits::fit_inverse_temperature(&[logits], &Targets::new([class_count], vec![classes]), 0)
            .max(1e-3)
    }
}
