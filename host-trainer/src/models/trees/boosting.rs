//! Gradient boosting on the log loss. Each round fits one shallow regression tree per class.

use lexmote_core::heads::ensemble::Trees;
use rayon::prelude::*;

use super::binning;
use super::builder::{TreeBuilder, TreeParams};
use super::params::BoostingParams;
use super::tree::{Node, Tree, TreeEnsemble};
use crate::error::Result;
use crate::linalg::softmax;
use crate::models::estimator::Estimator;
use crate::models::fitted_model::FittedModel;
use crate::training_data::TrainingData;

/// The bound on a leaf's Newton step. Outliers would coarsen the 8-bit quantization of all leaves.
const MAX_DELTA_STEP: f32 = 8.0;

impl Estimator for BoostingParams {
    fn fit(
        &self,
        data: &TrainingData,
        byte_budget: Option<usize>,
        _: u64,
    ) -> Result<Box<dyn FittedModel>> {
        Ok(Box::new(fit_boosting(data, self, byte_budget.unwrap_or(usize::MAX))))
    }
}

/// Fits a gradient-boosted ensemble to `data`, within `byte_budget`.
fn fit_boosting(data: &TrainingData, params: &BoostingParams, byte_budget: usize) -> TreeEnsemble {
    let columns = binning::bin_columns(&data.x);
    let class_count = data.class_count;
    let sample_weights = data.compute_sample_weights(params.is_balanced);
    let scored_classes = data.get_scored_classes();
    let max_depth = params.max_depth;
    let requested_round_count = params.round_count;
    let max_leaf_count = Tree::compute_max_leaf_count(byte_budget / scored_classes.len(), 1)
        .min(1 << max_depth.min(20));
    let bytes_per_round = (Trees::HEADER_LEN + max_leaf_count * (Trees::SPLIT_LEN + 2)
        - Trees::SPLIT_LEN)
        * scored_classes.len();
    let round_count = requested_round_count.min(byte_budget / bytes_per_round).max(1);
    // A higher learning rate compensates for the rounds that the budget removes.
    let requested_rate = params.learning_rate;
    let learning_rate = (requested_rate * requested_round_count as f32 / round_count as f32)
        .min(requested_rate.max(0.6));
    let min_sample_weight = sample_weights.iter().copied().fold(f32::MAX, f32::min);
    let tree_params = TreeParams {
        max_leaf_count,
        max_depth,
        min_leaf_weight: params.min_leaf_row_count as f32 * min_sample_weight * 0.99,
        max_features: usize::MAX,
        uses_random_splits: false,
    };

    let mut class_weights = vec![1e-3; class_count];
    for (&class, weight) in data.y.iter().zip(&sample_weights) {
        class_weights[usize::from(class)] += weight;
    }
    let biases: Vec<f32> =
        class_weights.iter().map(|weight| libm::logf(weight / class_weights[0])).collect();
    let mut scores = biases.repeat(sample_weights.len());
    let mut trees = Vec::new();
    let shrinkage = if class_count == 2 {
        learning_rate
    } else {
        learning_rate * (1.0 - 1.0 / class_count as f32)
    };
    for _ in 0..round_count {
        let mut probabilities = scores.clone();
        probabilities.chunks_mut(class_count).for_each(softmax);
        let fit_tree = |class: usize| {
            let weighted_probabilities =
                probabilities.iter().skip(class).step_by(class_count).zip(&sample_weights);
            let row_stats: Vec<[f32; 2]> = (weighted_probabilities.clone().zip(&data.y))
                .map(|((probability, &weight), &label)| {
                    [weight, weight * (f32::from(usize::from(label) == class) - probability)]
                })
                .collect();
            let (mut nodes, leaf_by_row) =
                TreeBuilder::build(&columns, row_stats.as_flattened(), 2, tree_params, 0);
            let mut leaf_sums = vec![[0.0f32; 2]; nodes.len()];
            for ((&leaf, [_, residual]), (probability, weight)) in
                leaf_by_row.iter().zip(&row_stats).zip(weighted_probabilities)
            {
                let [negative_gradient, hessian] = &mut leaf_sums[leaf as usize];
                *negative_gradient += residual;
                *hessian += weight * probability * (1.0 - probability);
            }
            let compute_newton_step = |[negative_gradient, hessian]: &[f32; 2]| {
                let step = negative_gradient / hessian.max(1e-9);
                shrinkage * step.clamp(-MAX_DELTA_STEP, MAX_DELTA_STEP)
            };
            let leaf_values: Vec<f32> = leaf_sums.iter().map(compute_newton_step).collect();
            for (node, &leaf_value) in nodes.iter_mut().zip(&leaf_values) {
                if let Node::Leaf(values) = node {
                    values[0] = leaf_value;
                }
            }
            (Tree { first_class: class, nodes }, leaf_by_row, leaf_values)
        };
        let round_trees: Vec<_> = scored_classes.clone().into_par_iter().map(fit_tree).collect();
        for (tree, leaf_by_row, leaf_values) in round_trees {
            for (row_scores, leaf) in scores.chunks_mut(class_count).zip(leaf_by_row) {
                row_scores[tree.first_class] += leaf_values[leaf as usize];
            }
            trees.push(tree);
        }
    }
    TreeEnsemble { trees, biases }
}
