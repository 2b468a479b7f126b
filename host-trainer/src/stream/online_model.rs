//! The models that learn one row at a time.

use serde::{Deserialize, Serialize};

use super::example::OnlineExample;
use super::hoeffding::HoeffdingTree;
use crate::models::linear::{SgdClassifier, SgdParams};
use crate::models::naive_bayes::{NaiveBayes, NaiveBayesParams};
use crate::models::trees::HoeffdingParams;
use crate::recipe::Recipe;

/// At this total row count, naive Bayes halves its counts. That keeps `f32` increments accurate,
/// and lets the model follow drift.
const HALVING_ROW_COUNT: f32 = 200_000.0;

/// A model that learns incrementally. It is stored with postcard, so the order of variants is
/// fixed.
#[derive(Serialize, Deserialize)]
pub(super) enum OnlineModel {
    /// One one-vs-rest classifier for each class.
    Sgd {
        classifiers: Vec<SgdClassifier>,
        row_count: u64,
    },
    NaiveBayes(NaiveBayes),
    Hoeffding(HoeffdingTree),
}

impl OnlineModel {
    /// Creates the untrained model of `recipe`. Any but naive Bayes and the Hoeffding tree gives SGD.
    pub(super) fn new(recipe: &Recipe) -> Self {
        if recipe.find_params::<NaiveBayesParams>().is_some() {
            Self::NaiveBayes(NaiveBayes::default())
        } else if recipe.find_params::<HoeffdingParams>().is_some() {
            Self::Hoeffding(HoeffdingTree::default())
        } else {
            Self::Sgd { classifiers: Vec::new(), row_count: 0 }
        }
    }

    /// Learns `example`, and returns the output for each class from before the update.
    pub(super) fn test_then_train(&mut self, example: &OnlineExample<'_>) -> Vec<f32> {
        let &OnlineExample { row, class, .. } = example;
        let slots = &example.vocabulary.slots;
        match self {
            Self::Sgd { classifiers, row_count } => {
                classifiers.resize_with(example.class_count, || SgdClassifier::new(slots.len()));
                *row_count += 1;
                let SgdParams { learning_rate: rate, lambda, .. } = example.get_params();
                let update = |(positive_class, classifier): (usize, &mut SgdClassifier)| {
                    classifier.weights.resize(slots.len(), 0.0);
                    classifier.partial_fit(
                        row,
                        if positive_class == class { rate } else { -rate },
                        rate * lambda / *row_count as f32,
                    )
                };
                classifiers.iter_mut().enumerate().map(update).collect()
            }
            Self::NaiveBayes(model) => {
                model.resize(example.class_count, slots.len());
                let is_full = model.row_count() >= HALVING_ROW_COUNT;
                // A term that first occurs in this text carries no evidence.
                let known_terms = (row.iter().copied())
                    .filter(|&(slot, _)| slots[slot as usize].document_frequency > 1);
                let outputs = model.compute_log_joints(
                    known_terms,
                    example.get_params::<NaiveBayesParams>().alpha,
                );
                model.partial_fit(row, class, 1.0);
                if is_full {
                    model.halve_counts();
                }
                outputs
            }
            Self::Hoeffding(tree) => tree.test_then_train(example),
        }
    }

    /// Zeroes the parameters of the evicted `slots`, which will be reused for other terms.
    pub(super) fn clear_slots(&mut self, slots: &[u32]) {
        match self {
            Self::Sgd { classifiers, .. } => {
                classifiers.iter_mut().for_each(|classifier| classifier.clear_features(slots))
            }
            Self::NaiveBayes(model) => model.clear_features(slots),
            // The tree identifies terms by hash, not by slot.
            Self::Hoeffding(_) => {}
        }
    }
}
