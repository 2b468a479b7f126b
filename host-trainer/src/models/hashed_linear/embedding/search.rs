//! Selects how much to use the embeddings, by the validation loss of unpruned models.

use rayon::prelude::*;

use super::super::Problem;
use super::super::hyperparameters::{HyperparameterSearch, Hyperparameters};
use super::WordVectors;
use super::block::EmbeddingPrior;
use crate::calibration::Logits;
use crate::cross_fit::Split;
use crate::feature_extraction::FeatureConfig;
use crate::linalg::Matrix;
use crate::preprocessing::NegatorSet;

/// The ratio between adjacent grid points, in both dimensions.
const GRID_RATIO: f32 = 2.5;
/// The bounds of the starting inverse regularisation. The baseline's is erratic on few rows.
const START_BOUNDS: std::ops::RangeInclusive<f32> = 1.0..=30.0;
/// The maximum number of grid steps from the starting point.
const MAX_GRID_STEPS: i32 = 3;
/// The relative reduction in loss that justifies another grid step.
const MIN_RELATIVE_IMPROVEMENT: f32 = 0.001;

/// The hyperparameters of a model with embeddings.
pub(in super::super) struct EmbeddingHyperparameters {
    pub(in super::super) features: FeatureConfig,
    pub(in super::super) inverse_regularization: f32,
    /// The prior variance of the text vectors' logits, relative to the sparse features'.
    pub(in super::super) variance: f32,
    loss: f32,
}

/// Tunes the embeddings' variance, the regularisation and negation marking, starting from
/// `baseline`, the best model without embeddings. `negators` are the candidates for marking.
/// Returns `None` if no model has a lower validation loss than `baseline`.
pub(in super::super) fn tune_embeddings(
    search: &HyperparameterSearch<'_>,
    words: &WordVectors<'_>,
    baseline: &Hyperparameters,
    negators: &NegatorSet,
) -> Option<EmbeddingHyperparameters> {
    let mut best = with_objective(search, words, &baseline.features, |objective| {
        objective.search_grid(baseline.inverse_regularization)
    });
    // A negated word has no vector, so embeddings change whether marking helps.
    if !negators.is_empty() {
        let is_marked = !best.features.negators.is_empty();
        let negators = if is_marked { NegatorSet::default() } else { negators.clone() };
        let features = FeatureConfig { negators, ..best.features.clone() };
        let other = with_objective(search, words, &features, |objective| {
            objective.evaluate(best.inverse_regularization, best.variance)
        });
        if other.loss < best.loss {
            best = other;
        }
    }
    (best.loss < baseline.get_loss()).then_some(best)
}

/// The validation loss for fixed feature settings.
struct Objective<'a> {
    search: &'a HyperparameterSearch<'a>,
    features: &'a FeatureConfig,
    text_vectors: Matrix,
    /// One per split.
    problems: Vec<(Problem<'a>, EmbeddingPrior)>,
}

/// Builds the objective of `features`, which borrows a temporary corpus, and passes it to `run`.
fn with_objective<T>(
    search: &HyperparameterSearch<'_>,
    words: &WordVectors<'_>,
    features: &FeatureConfig,
    run: impl FnOnce(&Objective<'_>) -> T,
) -> T {
    let corpus = search.build_corpus(features);
    let text_vectors = words.embed_rows(&corpus, corpus.rows.len());
    let add_prior = |problem| {
        let prior = EmbeddingPrior::new(&problem, &text_vectors, words);
        (problem, prior)
    };
    let problems = search.build_problems(&corpus).into_par_iter().map(add_prior).collect();
    run(&Objective { search, features, text_vectors, problems })
}

impl Objective<'_> {
    fn evaluate(&self, inverse_regularization: f32, variance: f32) -> EmbeddingHyperparameters {
        let predict = |((problem, prior), split): (&(Problem<'_>, EmbeddingPrior), &Split)| {
            let (weights, coefficients) =
                prior.fit(problem, variance, inverse_regularization, self.search.seed);
            let mut logits = problem.design.compute_logits(&weights, &split.validation_rows);
            for (index, &row) in split.validation_rows.iter().enumerate() {
                let vector = &self.text_vectors[row as usize];
                coefficients.add_dot_products(vector, &mut logits.values[index]);
            }
            logits
        };
        let logits: Vec<_> =
            self.problems.par_iter().zip(&self.search.splits).map(predict).collect();
        let loss = Logits::compute_loss(&logits, self.search.targets);
        let features = self.features.clone();
        EmbeddingHyperparameters { features, inverse_regularization, variance, loss }
    }

    /// Runs one line search over the embeddings' share of the prior variance, and one over the total.
    /// They start from equal shares and the total of the baseline's `inverse_regularization`.
    fn search_grid(&self, inverse_regularization: f32) -> EmbeddingHyperparameters {
        let evaluate_total =
            |total: f32, variance: f32| self.evaluate(total / (1.0 + variance), variance);
        let total = inverse_regularization.clamp(*START_BOUNDS.start(), *START_BOUNDS.end());
        let best = follow_grid(evaluate_total(total, 1.0), |factor| evaluate_total(total, factor));
        let variance = best.variance;
        follow_grid(best, |factor| evaluate_total(total * factor, variance))
    }
}

/// Follows a geometric grid of factors from `start`, upward and otherwise downward, while the loss
/// that `evaluate` returns decreases.
fn follow_grid(
    start: EmbeddingHyperparameters,
    evaluate: impl Fn(f32) -> EmbeddingHyperparameters,
) -> EmbeddingHyperparameters {
    let mut best = start;
    for ratio in [GRID_RATIO, GRID_RATIO.recip()] {
        let start_loss = best.loss;
        let mut factor = 1.0;
        for _ in 0..MAX_GRID_STEPS {
            factor *= ratio;
            let next = evaluate(factor);
            if next.loss >= best.loss * (1.0 - MIN_RELATIVE_IMPROVEMENT) {
                break;
            }
            best = next;
        }
        if best.loss < start_loss {
            break;
        }
    }
    best
}
