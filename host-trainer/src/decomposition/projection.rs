//! Fits a reduction, and standardizes its outputs.

use super::params::{Reduction, ReductionParams};
use super::pca::compute_principal_components;
use super::rlpi;
use crate::linalg::AffineMap;
use crate::training_data::TrainingData;

/// Fits the reduction of `params` to `data`, or returns `None` if it needs no fitting.
/// The outputs are centred, and their mean variance is 1.
pub(crate) fn fit_projection(
    data: &TrainingData,
    params: &ReductionParams,
    seed: u64,
) -> Option<AffineMap> {
    let x = &data.x;
    let components = match params.method {
        Reduction::None | Reduction::Embedding => return None,
        Reduction::Pca => compute_principal_components(
            x,
            &vec![1.0; x.column_count()],
            params.component_count,
            seed,
        )
        .into_iter()
        .map(|(_, component)| component)
        .collect(),
        Reduction::Rlpi => rlpi::compute_components(data, params, seed),
    };
    let output_count = components.len().max(1);
    let outputs = (0..).zip(components).map(|(index, weights)| (index, weights, 0.0));
    let mut projection = AffineMap::from_outputs(x.column_count(), output_count, outputs);
    let moments = projection.transform(x).compute_mean_variance();
    let mean_variance =
        moments.iter().map(|&(_, variance)| variance).sum::<f32>() / output_count as f32;
    let scale = mean_variance.max(1e-20).sqrt().recip();
    projection.coefficients.scale(scale);
    projection.biases = moments.iter().map(|&(mean, _)| -mean * scale).collect();
    Some(projection)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linalg::SparseMatrix;
    use crate::params::Params;

    #[test]
    fn reductions_preserve_class_separability() {
        let mut rng = fastrand::Rng::with_seed(1);
        let y: Vec<u8> = (0..900).map(|row| (row % 3) as u8).collect();
        let rows = y.iter().map(|&topic| {
            let topic_terms: Vec<_> =
                (0..4).map(|group| u32::from(topic) * 100 + group * 25 + rng.u32(..25)).collect();
            let noise_term = 300 + rng.u32(..100);
            topic_terms.into_iter().chain([noise_term]).map(|term| (term, 1.0))
        });
        let data = TrainingData::new(SparseMatrix::new(400, rows), y, 3);
        for (name, extra_keys) in [("pca", ""), ("rlpi", "supervised = false")] {
            let table = format!("reduce = '{name}'\ndimensions = 2\n{extra_keys}").parse().unwrap();
            let params = ReductionParams::from_table(&table).unwrap();
            let x = fit_projection(&data, &params, 0).unwrap().transform(&data.x);
            assert_eq!(x.column_count(), 2, "{name}");
            // Rows 0 to 2 have one class each, and every row is nearest to that of its class.
            for (row, &class) in x.rows().zip(&data.y) {
                let compute_distance = |reference: usize| -> f32 {
                    row.iter()
                        .zip(x.row(reference))
                        .map(|(left, right)| (left.1 - right.1).powi(2))
                        .sum()
                };
                let nearest =
                    crate::linalg::argmax((0..3).map(|reference| -compute_distance(reference)));
                assert_eq!(nearest, usize::from(class), "{name}");
            }
        }
    }
}
