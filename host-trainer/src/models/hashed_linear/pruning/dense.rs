//! Pruning for dense storage, where a kept feature has a weight for every class.

use super::{FoldedModel, SelectedFeature};

/// Returns `(feature, magnitude)` for each feature of `model`. The magnitude is the squared norm of
/// the feature's weights plus its base magnitude.
pub(super) fn compute_magnitudes(model: &FoldedModel<'_>) -> Vec<(u32, f32)> {
    let mut weights = vec![0.0; model.unpruned_weights.coefficients.stride()];
    let compute_squared_norm = |&feature: &u32| {
        model.fold_feature(&model.unpruned_weights.coefficients, feature, &mut weights);
        weights.iter().map(|weight| weight * weight).sum()
    };
    let squared_norms: Vec<f32> = model.problem.features.iter().map(compute_squared_norm).collect();
    let magnitudes = (squared_norms.iter().zip(model.compute_base_magnitudes(&squared_norms)))
        .map(|(squared_norm, base_magnitude)| squared_norm + base_magnitude);
    model.problem.features.iter().copied().zip(magnitudes).collect()
}

/// Returns at most `max_feature_count` features, in descending order of saliency: magnitude times
/// sensitivity.
pub(super) fn select_most_salient(
    magnitudes: &[(u32, f32)],
    sensitivities: &[f32],
    max_feature_count: usize,
) -> Vec<SelectedFeature> {
    let compute_saliency =
        |&(feature, magnitude): &(u32, f32)| (magnitude * sensitivities[feature as usize], feature);
    let mut ranking: Vec<(f32, u32)> = magnitudes.iter().map(compute_saliency).collect();
    ranking.sort_by(|(left, _), (right, _)| right.total_cmp(left));
    let to_selected_feature = |&(_, feature): &(f32, u32)| SelectedFeature {
        feature,
        sensitivity: sensitivities[feature as usize],
        outputs: Vec::new(),
    };
    ranking.iter().take(max_feature_count).map(to_selected_feature).collect()
}
