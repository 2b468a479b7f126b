//! A single decision tree, bagged trees and random forests.

use rayon::prelude::*;

use super::binning;
use super::builder::{TreeBuilder, TreeParams};
use super::params::BaggingParams;
use super::tree::{Node, Tree, TreeEnsemble};
use crate::error::{RecipeError, Result};
use crate::models::estimator::Estimator;
use crate::models::fitted_model::FittedModel;
use crate::params::Params;
use crate::training_data::TrainingData;

/// A byte budget reduces the tree count before it limits a tree to fewer leaves than this.
const MIN_LEAVES_PER_TREE: usize = 96;

/// How the trees' rows and features are sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BaggingKind {
    /// One tree, with every row and feature.
    SingleTree,
    /// Each tree has a bootstrap sample of the rows.
    Bagging,
    /// Each tree has a bootstrap sample, and each split a random subset of the features.
    Forest,
}

/// Independently fitted trees whose class probabilities are averaged.
#[derive(Debug)]
pub(super) struct BaggingClassifier {
    kind: BaggingKind,
    params: BaggingParams,
}

impl BaggingClassifier {
    /// Reads the hyperparameters of a model of this `kind` from a recipe's `table`.
    pub(super) fn from_table(kind: BaggingKind, table: &toml::Table) -> Result<Self, RecipeError> {
        Ok(Self { kind, params: BaggingParams::from_table(table)? })
    }
}

impl Estimator for BaggingClassifier {
    fn fit(
        &self,
        data: &TrainingData,
        byte_budget: Option<usize>,
        seed: u64,
    ) -> Result<Box<dyn FittedModel>> {
        Ok(Box::new(fit_trees(
            data,
            self.kind,
            self.params,
            byte_budget.unwrap_or(usize::MAX),
            seed,
        )))
    }
}

/// Fits trees of this `kind` to `data`, within `byte_budget`.
fn fit_trees(
    data: &TrainingData,
    kind: BaggingKind,
    params: BaggingParams,
    byte_budget: usize,
    seed: u64,
) -> TreeEnsemble {
    let columns = binning::bin_columns(&data.x);
    let class_count = data.class_count;
    let sample_weights = data.compute_sample_weights(params.is_balanced);
    let row_count = sample_weights.len();
    let requested_tree_count = match kind {
        BaggingKind::SingleTree => 1,
        BaggingKind::Bagging => params.tree_count.unwrap_or(10),
        BaggingKind::Forest => params.tree_count.unwrap_or(100),
    };
    let tree_count = requested_tree_count
        .min(byte_budget / (MIN_LEAVES_PER_TREE * (7 + class_count)))
        .max(requested_tree_count.min(3));
    let tree_budget =
        if byte_budget == usize::MAX { byte_budget } else { byte_budget / tree_count };
    let min_sample_weight = sample_weights.iter().copied().fold(f32::MAX, f32::min);
    let tree_params = TreeParams {
        max_leaf_count: Tree::compute_max_leaf_count(tree_budget, class_count),
        max_depth: params.max_depth.unwrap_or(usize::MAX),
        min_leaf_weight: if params.min_leaf_row_count == 1 {
            min_sample_weight / 2.0
        } else {
            params.min_leaf_row_count as f32 - 0.5
        },
        max_features: if kind == BaggingKind::Forest {
            columns.len().isqrt().max(1)
        } else {
            usize::MAX
        },
        uses_random_splits: params.uses_random_splits,
    };
    let stride = (class_count + 1).next_multiple_of(4);
    let fit_tree = |tree_index: usize| {
        let mut rng = fastrand::Rng::with_seed(seed ^ (tree_index as u64) << 32);
        let mut row_stats = vec![0.0; row_count * stride];
        for draw in 0..row_count {
            // An ensemble draws a bootstrap sample; a single tree takes every row once.
            let row = if kind == BaggingKind::SingleTree { draw } else { rng.usize(..row_count) };
            row_stats[row * stride] += sample_weights[row];
            row_stats[row * stride + 1 + usize::from(data.y[row])] += sample_weights[row];
        }
        let (mut nodes, _) =
            TreeBuilder::build(&columns, &row_stats, stride, tree_params, rng.u64(..));
        for node in &mut nodes {
            if let Node::Leaf(probabilities) = node {
                probabilities.truncate(class_count);
                probabilities.iter_mut().for_each(|probability| *probability /= tree_count as f32);
            }
        }
        Tree { first_class: 0, nodes }
    };
    let trees = (0..tree_count).into_par_iter().map(fit_tree).collect();
    TreeEnsemble { trees, biases: vec![0.0; class_count] }
}
