//! Pruning for sparse storage: a knapsack over individual weights, solved by Lagrangian relaxation.
//!
//! A weight's saliency is its magnitude times its feature's sensitivity.

use super::{FoldedModel, SelectedFeature};
use crate::models::hashed_linear::StorageFormat;
use crate::quantize::MAX_FEATURES;
use crate::targets::Targets;

const MAX_WEIGHTS_PER_FEATURE: usize = 48;

/// A feature that may be kept, with the magnitudes of its weights.
pub(super) struct Candidate {
    feature: u32,
    /// The magnitude of the feature itself, without any weight.
    base_magnitude: f32,
    /// Each weight's magnitude and stored class, in descending order of magnitude.
    weights: Vec<(f32, u8)>,
}

/// The best selection of one candidate's weights for some Lagrange multiplier.
struct Allocation {
    weight_count: usize,
    /// The saliency minus the multiplier times the size in bytes.
    net_gain: f32,
}

/// Returns a candidate for each feature of `model`.
///
/// A weight affects only the rows where its class is plausible: the rows of that class, and a small
/// fraction of the others. Its magnitude is its square, scaled accordingly.
pub(super) fn build_candidates(model: &FoldedModel<'_>) -> Vec<Candidate> {
    let problem = model.problem;
    let class_counts = problem.count_features_by_class();
    let targets = problem.targets;
    let task_count = targets.output_ranges.len() as f32;
    let outputs: Vec<usize> = targets.list_stored_outputs().collect();
    let other_row_fraction =
        if targets.is_multi_label { 1.0 } else { task_count } / outputs.len() as f32;

    let mut weights = vec![0.0; model.unpruned_weights.coefficients.stride()];
    let rank_weights = |(index, &feature): (usize, &u32)| {
        model.fold_feature(&model.unpruned_weights.coefficients, feature, &mut weights);
        let row_count = class_counts[index].iter().sum::<f32>().max(1.0) / task_count;
        let compute_magnitude = |output: usize| {
            let class_fraction = class_counts[index][output] / row_count;
            weights[output] * weights[output] * (class_fraction.sqrt() + other_row_fraction)
        };
        let mut ranking: Vec<(f32, u8)> = (outputs.iter())
            .map(|&output| (compute_magnitude(output), targets.get_stored_class(output) as u8))
            .collect();
        ranking.sort_by(|(left, _), (right, _)| right.total_cmp(left));
        ranking[..outputs.len().min(MAX_WEIGHTS_PER_FEATURE)].to_vec()
    };

    let rankings: Vec<_> = problem.features.iter().enumerate().map(rank_weights).collect();
    let total_magnitudes: Vec<f32> = rankings
        .iter()
        .map(|ranking| ranking.iter().map(|&(magnitude, _)| magnitude).sum())
        .collect();
    let base_magnitudes = model.compute_base_magnitudes(&total_magnitudes);
    (problem.features.iter().zip(base_magnitudes).zip(rankings))
        .map(|((&feature, base_magnitude), weights)| Candidate { feature, base_magnitude, weights })
        .collect()
}

impl Candidate {
    /// Keeps each weight whose saliency per byte exceeds `lambda`. Returns `None` if the feature's
    /// net gain is not positive.
    fn allocate_weights(&self, sensitivities: &[f32], lambda: f32) -> Option<Allocation> {
        let sensitivity = sensitivities[self.feature as usize];
        let gains = (self.weights.iter())
            .map(|&(magnitude, _)| magnitude * sensitivity - StorageFormat::POSTING_BYTES * lambda);
        let mut weight_count = 0;
        let mut net_gain =
            self.base_magnitude * sensitivity - StorageFormat::SPARSE_SLOT_BYTES * lambda;
        for gain in gains.take_while(|&gain| gain > 0.0) {
            weight_count += 1;
            net_gain += gain;
        }
        (net_gain > 0.0).then_some(Allocation { weight_count, net_gain })
    }
}

/// Returns the `candidates` and weights that fit in `byte_budget`, in descending order of net gain.
/// Finds the Lagrange multiplier `lambda` by bisection on a log scale.
pub(super) fn select_within_budget(
    candidates: &[Candidate],
    sensitivities: &[f32],
    byte_budget: usize,
    targets: &Targets,
) -> Vec<SelectedFeature> {
    let fits_budget = |feature_count: usize, weight_count: usize| {
        StorageFormat::Sparse.compute_size(feature_count, weight_count, targets) <= byte_budget
    };
    let mut min_lambda = 1e-12f32;
    let mut max_lambda = 1e6f32;
    for _ in 0..24 {
        let lambda = (min_lambda * max_lambda).sqrt();
        let (feature_count, weight_count) = candidates
            .iter()
            .filter_map(|candidate| candidate.allocate_weights(sensitivities, lambda))
            .fold((0, 0), |(feature_count, weight_count), allocation| {
                (feature_count + 1, weight_count + allocation.weight_count)
            });
        if fits_budget(feature_count, weight_count) {
            max_lambda = lambda;
        } else {
            min_lambda = lambda;
        }
    }
    // Rare features tie, so use the multiplier that just exceeds the budget and drop the lowest
    // gains.
    let mut allocations: Vec<_> = candidates
        .iter()
        .filter_map(|candidate| {
            Some((candidate, candidate.allocate_weights(sensitivities, min_lambda)?))
        })
        .collect();
    allocations.sort_by(|(_, left), (_, right)| right.net_gain.total_cmp(&left.net_gain));
    let mut weight_count = 0;
    let kept_count = (allocations.iter().zip(1..=MAX_FEATURES))
        .take_while(|&((_, allocation), feature_count)| {
            weight_count += allocation.weight_count;
            fits_budget(feature_count, weight_count)
        })
        .count();
    allocations.truncate(kept_count);
    let to_selected_feature = |(candidate, allocation): &(&Candidate, Allocation)| {
        let kept_weights = &candidate.weights[..allocation.weight_count];
        SelectedFeature {
            feature: candidate.feature,
            sensitivity: sensitivities[candidate.feature as usize],
            outputs: kept_weights.iter().map(|&(_, output)| output).collect(),
        }
    };
    allocations.iter().map(to_selected_feature).collect()
}
