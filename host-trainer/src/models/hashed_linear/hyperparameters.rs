//! Selects the feature settings and the regularisation strength, using unpruned models.

use lexmote_core::features::{FeatureKind, Settings};
use rayon::prelude::*;

use super::{Problem, Supervision};
use crate::calibration::Logits;
use crate::cross_fit::Split;
use crate::feature_extraction::{Corpus, FeatureConfig};
use crate::preprocessing::NegatorSet;
use crate::progress::{Progress, Step};
use crate::targets::Targets;

// The geometric grid of inverse regularisation strengths (`C`).
const GRID_START: f32 = 2.0;
const GRID_RATIO: f32 = 3.0;
const GRID_BOUNDS: std::ops::RangeInclusive<f32> = 0.05..=600.0;
/// The relative reduction in loss that other feature settings need to replace the current ones.
const MIN_RELATIVE_IMPROVEMENT: f32 = 0.004;
/// Rows are subsampled to this much text, since more does not change the best hyperparameters.
const MAX_SAMPLE_BYTES: usize = 1 << 20;
/// Subsampling keeps at least this many rows, however long they are.
const MIN_SAMPLE_ROWS: usize = 2000;
/// Further splits are skipped once the earlier ones have this much training text in total.
const MAX_TOTAL_BYTES: usize = 8 << 20;
/// The table lookups per byte of text that keep a Cortex-M0 within its instruction limit.
const MAX_LOOKUPS_PER_BYTE: f32 = 0.65;

/// An evaluated inverse regularisation strength.
#[derive(Clone, Copy)]
struct GridPoint {
    inverse_regularization: f32,
    loss: f32,
}

pub(crate) struct Hyperparameters {
    pub(crate) features: FeatureConfig,
    /// Interpolated between grid points.
    pub(crate) inverse_regularization: f32,
    /// The best grid point, at which feature settings are compared.
    grid_point: GridPoint,
}

impl Hyperparameters {
    /// Returns the validation loss at the best grid point.
    pub(super) fn get_loss(&self) -> f32 {
        self.grid_point.loss
    }
}

pub(crate) struct HyperparameterSearch<'a> {
    /// Empty for the rows that `splits` does not use.
    texts: Vec<&'a str>,
    pub(super) targets: &'a Targets,
    pub(super) splits: Vec<Split>,
    /// The approximate capacity of the exported model.
    max_feature_count: usize,
    pub(super) seed: u64,
}

impl<'a> HyperparameterSearch<'a> {
    /// Prepares a search on a subsample of `splits`, whose rows index `all_texts`.
    pub(crate) fn new(
        all_texts: &[&'a str],
        targets: &'a Targets,
        splits: &[Split],
        max_feature_count: usize,
        seed: u64,
    ) -> Self {
        let get_length = |&row: &u32| all_texts[row as usize].len();
        // Rows are sorted by hash, so a prefix is a uniform sample.
        let subsample = |rows: &[u32]| -> Vec<u32> {
            let mut sample_bytes = 0;
            let is_within_limit = |&(index, row): &(usize, &u32)| {
                sample_bytes += get_length(row);
                sample_bytes < MAX_SAMPLE_BYTES
                    || index < MIN_SAMPLE_ROWS.max(40 * targets.output_count())
            };
            rows.iter().enumerate().take_while(is_within_limit).map(|(_, &row)| row).collect()
        };
        let splits: Vec<Split> = splits
            .iter()
            .map(|split| Split {
                training_rows: subsample(&split.training_rows),
                validation_rows: subsample(&split.validation_rows),
            })
            .scan(0, |total_bytes, split| {
                let is_within_limit = *total_bytes < MAX_TOTAL_BYTES;
                *total_bytes += split.training_rows.iter().map(get_length).sum::<usize>();
                is_within_limit.then_some(split)
            })
            .collect();
        let mut texts = vec![""; all_texts.len()];
        for split in &splits {
            for &row in split.training_rows.iter().chain(&split.validation_rows) {
                texts[row as usize] = all_texts[row as usize];
            }
        }
        Self { texts, targets, splits, max_feature_count, seed }
    }

    /// Tunes the regularisation with `defaults`, and then changes one feature setting at a time.
    pub(crate) fn tune_all(
        &self,
        defaults: FeatureConfig,
        progress: Progress<'_>,
    ) -> Hyperparameters {
        progress(Step::SelectingRegularization, 0.05);
        let corpus = self.build_corpus(&defaults);
        let mut best = self.search_regularization(&corpus, &defaults);
        let lookup_cost = LookupCost::estimate(&corpus, self);
        drop(corpus);

        progress(Step::SelectingCharNgrams, 0.35);
        let with_length_count =
            |length_count| FeatureConfig { sub_word_lengths: length_count, ..defaults.clone() };
        let improvement_count = (2..=Settings::MAX_NGRAM_LENGTH_COUNT)
            .take_while(|&count| {
                lookup_cost.compute_lookups_per_byte(count) <= MAX_LOOKUPS_PER_BYTE
            })
            .take_while(|&count| self.try_features(&mut best, with_length_count(count)))
            .count();
        if improvement_count == 0 {
            self.try_features(&mut best, with_length_count(0));
        }
        if !defaults.negators.is_empty() {
            progress(Step::SelectingNegation, 0.6);
            let without_negation =
                FeatureConfig { negators: NegatorSet::default(), ..best.features.clone() };
            self.try_features(&mut best, without_negation);
        }
        best
    }

    /// Tunes the regularisation for fixed `features`.
    pub(crate) fn tune_regularization_only(&self, features: FeatureConfig) -> Hyperparameters {
        self.search_regularization(&self.build_corpus(&features), &features)
    }

    /// Returns the factor on the inverse regularisation: more classes need larger logits.
    pub(crate) fn compute_class_count_factor(targets: &Targets) -> f32 {
        (targets.output_count() as f32 / targets.output_ranges.len() as f32 / 4.0).max(1.0).sqrt()
    }

    pub(super) fn build_corpus(&self, features: &FeatureConfig) -> Corpus {
        Corpus::new(&self.texts, &features.settings())
    }

    pub(super) fn build_problems<'p>(&'p self, corpus: &'p Corpus) -> Vec<Problem<'p>> {
        let build_problem = |split: &'p Split| {
            Problem::new(corpus, self.targets, &split.training_rows, self.max_feature_count)
        };
        self.splits.par_iter().map(build_problem).collect()
    }

    /// Fits `problems`, one per split, and returns their validation loss.
    fn compute_loss(&self, problems: &[Problem<'_>], inverse_regularization: f32) -> f32 {
        let predict = |(problem, split): (&Problem<'_>, &Split)| {
            let weights = problem.fit(Supervision::HardTargets, inverse_regularization, self.seed);
            problem.design.compute_logits(&weights, &split.validation_rows)
        };
        let logits: Vec<_> = problems.par_iter().zip(&self.splits).map(predict).collect();
        Logits::compute_loss(&logits, self.targets)
    }

    /// Runs a log-scale line search: follows the grid while the loss decreases, and then interpolates.
    fn search_regularization(&self, corpus: &Corpus, features: &FeatureConfig) -> Hyperparameters {
        let problems = self.build_problems(corpus);
        let evaluate = |inverse_regularization: f32| GridPoint {
            inverse_regularization,
            loss: self.compute_loss(&problems, inverse_regularization),
        };
        let start = GRID_START * Self::compute_class_count_factor(self.targets);
        let (low, high) = rayon::join(|| evaluate(start), || evaluate(start * GRID_RATIO));
        let (mut best, mut previous, ratio) = match high.loss < low.loss {
            true => (high, low, GRID_RATIO),
            false => (low, high, GRID_RATIO.recip()),
        };
        let mut inverse_regularization = best.inverse_regularization;
        while GRID_BOUNDS.contains(&(best.inverse_regularization * ratio)) {
            let next = evaluate(best.inverse_regularization * ratio);
            if next.loss >= best.loss {
                // The vertex of the parabola through the three points, in grid steps from `best`.
                let offset = (previous.loss - next.loss)
                    / (2.0 * (previous.loss + next.loss - 2.0 * best.loss)).max(1e-9);
                inverse_regularization = best.inverse_regularization * libm::powf(ratio, offset);
                break;
            }
            previous = best;
            best = next;
            inverse_regularization = next.inverse_regularization;
        }
        Hyperparameters { features: features.clone(), inverse_regularization, grid_point: best }
    }

    /// Stores `features` in `best` if they reduce the loss enough, and returns whether they did.
    fn try_features(&self, best: &mut Hyperparameters, features: FeatureConfig) -> bool {
        let loss = self.compute_loss(
            &self.build_problems(&self.build_corpus(&features)),
            best.grid_point.inverse_regularization,
        );
        let is_better = loss < best.grid_point.loss * (1.0 - MIN_RELATIVE_IMPROVEMENT);
        if is_better {
            best.features = features;
            best.grid_point.loss = loss;
        }
        is_better
    }
}

/// A device's estimated table lookups, if its vocabulary has the most frequent words.
struct LookupCost {
    /// Lookups of tokens and bigrams.
    tokens_per_byte: f32,
    /// Lookups of the character n-grams of one length in out-of-vocabulary words.
    char_ngrams_per_byte: f32,
}

impl LookupCost {
    fn estimate(corpus: &Corpus, search: &HyperparameterSearch<'_>) -> Self {
        let rows = &search.splits[0].training_rows;
        let mut counts = vec![0u32; corpus.feature_count()];
        rows.iter()
            .flat_map(|&row| &corpus.rows[row as usize])
            .for_each(|&feature| counts[feature as usize] += 1);
        let is_word =
            |feature: &usize| corpus.kinds[*feature] != FeatureKind::Bigram && counts[*feature] > 0;
        // Each word's frequency and character n-gram count.
        let mut words: Vec<(u32, usize)> = (0..corpus.feature_count())
            .filter(is_word)
            .map(|word| (counts[word], corpus.char_ngrams[word].len()))
            .collect();
        words.sort_unstable_by(|a, b| b.cmp(a));
        let vocabulary_size = (words.iter().take(search.max_feature_count / 5))
            .take_while(|&&(frequency, _)| frequency > 1)
            .count();
        let text_bytes =
            rows.iter().map(|&row| search.texts[row as usize].len()).sum::<usize>().max(1) as f32;
        let token_lookups: usize = counts.iter().map(|&count| count as usize).sum();
        let ngram_lookups: usize = words[vocabulary_size..]
            .iter()
            .map(|&(frequency, ngram_count)| frequency as usize * ngram_count)
            .sum();
        Self {
            tokens_per_byte: token_lookups as f32 / text_bytes,
            char_ngrams_per_byte: ngram_lookups as f32 / text_bytes,
        }
    }

    /// Returns the total for character n-grams of `length_count` different lengths.
    fn compute_lookups_per_byte(&self, length_count: u8) -> f32 {
        // Each shorter length has one more n-gram per word.
        self.tokens_per_byte + self.char_ngrams_per_byte * f32::from(length_count) * 1.15
    }
}
