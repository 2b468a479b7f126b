//! Vector quantization of the embeddings, by weighted k-means under the Fisher metric.

use fastrand::Rng;

use super::embeddings::{FisherMetric, Vector, WeightedMean};
use super::gru::EMBEDDING_DIM;
use super::lanes::{LANE_COUNT, Lanes, add_matrix_product};
use crate::linalg::{dot, run_vectorized};

const INITIAL_ITERATIONS: usize = 10;

/// The centroids, and the one that replaces each row.
pub(super) struct Codebook {
    pub(super) centroids: Vec<Vector>,
    pub(super) codes: Vec<u8>,
    /// The weight of each row's distortion.
    weights: Vec<f32>,
    metric: FisherMetric,
}

impl Codebook {
    /// Clusters `vectors`, which have `weights`. `len` is the number of centroids: a multiple of
    /// [`LANE_COUNT`], up to 256.
    pub(super) fn fit(
        vectors: &[Vector],
        weights: Vec<f32>,
        metric: FisherMetric,
        len: usize,
        rng: &mut Rng,
    ) -> Self {
        // k-means++ samples each centroid in proportion to the distortion that remains.
        let mut centroids = vec![Vector::default()];
        let mut distortions = vec![f32::MAX; vectors.len()];
        while centroids.len() < len {
            let centroid = centroids[centroids.len() - 1];
            for ((distortion, vector), weight) in distortions.iter_mut().zip(vectors).zip(&weights)
            {
                *distortion =
                    distortion.min(weight * metric.compute_squared_distance(vector, &centroid));
            }
            let mut remaining = rng.f32() * distortions.iter().sum::<f32>();
            let row = distortions.iter().position(|distortion| {
                remaining -= distortion;
                remaining < 0.0
            });
            centroids.push(vectors[row.unwrap_or(0)]);
        }
        let mut codebook = Self { centroids, codes: Vec::new(), weights, metric };
        (0..INITIAL_ITERATIONS).for_each(|_| codebook.update(vectors));
        codebook
    }

    /// Runs one iteration of Lloyd's algorithm on the rows' current `vectors`.
    pub(super) fn update(&mut self, vectors: &[Vector]) {
        self.assign_codes(vectors);
        let mut means = vec![WeightedMean::default(); self.centroids.len()];
        for ((vector, &code), &weight) in vectors.iter().zip(&self.codes).zip(&self.weights) {
            means[usize::from(code)].add(vector, weight);
        }
        for (centroid, mean) in
            self.centroids.iter_mut().zip(means).filter(|pair| pair.1.weight > 0.0)
        {
            *centroid = mean.get_mean();
        }
    }

    /// Returns the centroid of each row.
    pub(super) fn decode_rows(&self) -> Vec<Vector> {
        self.codes.iter().map(|&code| self.centroids[usize::from(code)]).collect()
    }

    /// Assigns to each of `vectors` the centroid `c` that maximizes `v·Mc − c·Mc / 2`, which is the
    /// nearest under the metric `M`.
    fn assign_codes(&mut self, vectors: &[Vector]) {
        let products: Vec<Vector> =
            self.centroids.iter().map(|centroid| self.metric.multiply(centroid)).collect();
        let matrix: Vec<f32> = (0..EMBEDDING_DIM)
            .flat_map(|component| products.iter().map(move |product| product[component]))
            .collect();
        let offsets: Vec<Lanes> = (self.centroids.iter().zip(&products))
            .map(|(centroid, product)| Lanes::splat(-0.5 * dot(centroid, product)))
            .collect();
        let mut scores = offsets.clone();
        self.codes.clear();
        run_vectorized(
            #[inline(always)]
            || {
                for group in vectors.chunks(LANE_COUNT) {
                    let mut components = [Lanes::ZERO; EMBEDDING_DIM];
                    for (lane, vector) in group.iter().enumerate() {
                        Lanes::write_lane(&mut components, lane, vector);
                    }
                    scores.copy_from_slice(&offsets);
                    add_matrix_product(&matrix, &components, &mut scores);
                    let mut best_scores = Lanes::splat(f32::MIN);
                    let mut best_codes = Lanes::ZERO;
                    for (code, &score) in scores.iter().enumerate() {
                        let is_better =
                            score.combine(
                                best_scores,
                                |score, best| if score > best { 1.0 } else { 0.0 },
                            );
                        best_codes = best_codes.max(is_better * Lanes::splat(code as f32));
                        best_scores = best_scores.max(score);
                    }
                    self.codes.extend(best_codes.0[..group.len()].iter().map(|&code| code as u8));
                }
            },
        );
    }
}
