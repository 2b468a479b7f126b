//! Prunes the default model's weights to a byte budget.

mod dense;
mod folded;
mod sparse;

pub(super) use folded::{FoldedModel, compute_row_sensitivities};

use super::StorageFormat;

/// A feature that pruning keeps.
pub(super) struct SelectedFeature {
    pub(super) feature: u32,
    /// The increase in squared logit error per squared unit of change in one of its weights.
    pub(super) sensitivity: f32,
    /// The stored classes whose weights are kept. Empty unless the storage is sparse.
    pub(super) outputs: Vec<u8>,
}

/// Returns the most salient features of `model`, in descending order, whose index and weights fit
/// in `byte_budget` bytes of `storage`.
pub(super) fn prune_features(
    model: &FoldedModel<'_>,
    storage: StorageFormat,
    byte_budget: usize,
) -> Vec<SelectedFeature> {
    let targets = model.problem.targets;
    // A character n-gram's sensitivity depends on which words are kept, so pruning runs twice.
    let prune_twice = |prune: &dyn Fn(&[f32]) -> Vec<SelectedFeature>| {
        let first_pass =
            prune(&model.compute_sensitivities(model.problem.features.iter().copied()));
        prune(&model.compute_sensitivities(first_pass.iter().map(|selected| selected.feature)))
    };
    if storage == StorageFormat::Sparse {
        let candidates = sparse::build_candidates(model);
        prune_twice(&|sensitivities| {
            sparse::select_within_budget(&candidates, sensitivities, byte_budget, targets)
        })
    } else {
        let magnitudes = dense::compute_magnitudes(model);
        let max_feature_count = storage.compute_capacity(byte_budget, targets);
        prune_twice(&|sensitivities| {
            dense::select_most_salient(&magnitudes, sensitivities, max_feature_count)
        })
    }
}
