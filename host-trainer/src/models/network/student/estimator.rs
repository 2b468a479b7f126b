//! Runs the phases of a student's training.

use std::ops::RangeInclusive;

use lexmote_core::features::Settings;

use super::codebook::Codebook;
use super::corpus::TokenCorpus;
use super::embeddings::{EmbeddingTable, FisherMetric};
use super::encode::StudentNetwork;
use super::pruning::{PrunedVocabulary, Vocabulary};
use super::size::StudentSize;
use super::training::{StepOptions, StudentTargets, Trainer};
use crate::models::student_params::StudentParams;

const FULL_PHASE: Phase =
    Phase { fractions: 0.0..=0.65, dense_rate_factor: 1.0, embedding_rate_factor: 50.0 };
const PRUNED_PHASE: Phase =
    Phase { fractions: 0.65..=0.9, dense_rate_factor: 0.3, embedding_rate_factor: 5.0 };
const CODEBOOK_PHASE: Phase =
    Phase { fractions: 0.9..=1.0, dense_rate_factor: 0.1, embedding_rate_factor: 3.0 };
/// The number of the first phase's last batches whose gradients estimate the Fisher metric.
const METRIC_STEP_COUNT: usize = 20;
/// The number of steps between updates of the codebook in the second phase.
const CODEBOOK_INTERVAL_STEPS: usize = 32;
const PROGRESS_INTERVAL_STEPS: usize = 100;

/// Fits students to subsets of one set of texts.
pub(crate) struct StudentEstimator {
    corpus: TokenCorpus,
    params: StudentParams,
    size: StudentSize,
    seed: u64,
}

/// A phase's part of the training, and its learning rates at its start.
struct Phase {
    fractions: RangeInclusive<f32>,
    dense_rate_factor: f32,
    embedding_rate_factor: f32,
}

/// The steps of one fit.
struct Schedule<'a> {
    step_count: usize,
    learning_rate: f32,
    on_progress: &'a dyn Fn(f32),
}

impl Schedule<'_> {
    /// Iterates over the steps of `phase`, and reports the progress. Yields the number of later steps,
    /// and options whose learning rates fall linearly to zero.
    fn list_steps(&self, phase: Phase) -> impl Iterator<Item = (usize, StepOptions)> {
        let (start, end) = phase.fractions.into_inner();
        let step_count = ((end - start) * self.step_count as f32).ceil() as usize;
        (0..step_count).rev().map(move |remaining_count| {
            let remaining_fraction = (remaining_count + 1) as f32 / step_count as f32;
            if remaining_count.is_multiple_of(PROGRESS_INTERVAL_STEPS) {
                (self.on_progress)(end - (end - start) * remaining_fraction);
            }
            let learning_rate = self.learning_rate * remaining_fraction;
            let options = StepOptions {
                dense_learning_rate: phase.dense_rate_factor * learning_rate,
                embedding_learning_rate: phase.embedding_rate_factor * learning_rate,
                dropout: 0.0,
                rounds_weights: false,
            };
            (remaining_count, options)
        })
    }
}

impl StudentEstimator {
    /// Returns the fewest bytes of arrays that a student needs, with `unit_count` units and
    /// `class_count` stored classes.
    pub(crate) fn count_min_bytes([unit_count, class_count]: [usize; 2]) -> usize {
        StudentSize::count_min_bytes(unit_count, class_count)
    }

    /// Tokenizes `texts`. A student's arrays take at most `byte_count` bytes, which must be at least
    /// [`Self::count_min_bytes`].
    pub(crate) fn new(
        texts: &[&str],
        settings: &Settings<'_>,
        params: StudentParams,
        [unit_count, class_count]: [usize; 2],
        byte_count: usize,
        seed: u64,
    ) -> Self {
        let size = StudentSize::new(unit_count, class_count, byte_count);
        Self { corpus: TokenCorpus::new(texts, settings), params, size, seed }
    }

    /// Fits a student to `targets`. `sample_weights` is each row's weight in the choice of keys; a row
    /// beyond its end has weight 1. `on_progress` receives the completed fraction.
    pub(crate) fn fit(
        &self,
        targets: &StudentTargets<'_>,
        sample_weights: &[f32],
        on_progress: &dyn Fn(f32),
    ) -> StudentNetwork {
        let corpus = &self.corpus;
        let token_count =
            targets.rows.iter().map(|&row| corpus.sequences[row as usize].len()).sum();
        let schedule = Schedule {
            step_count: self.params.count_steps(targets.rows.len(), token_count),
            learning_rate: self.params.get_learning_rate(),
            on_progress,
        };
        let mut trainer = Trainer::new(corpus, targets, self.size.unit_count, self.seed);

        let mut table = EmbeddingTable::from_keys(&corpus.keys);
        let mut metric = FisherMetric::default();
        for (remaining_count, options) in schedule.list_steps(FULL_PHASE) {
            trainer.run_step(
                &mut table,
                StepOptions { dropout: self.params.get_dropout(), ..options },
            );
            if remaining_count < METRIC_STEP_COUNT {
                trainer.update_metric(&mut metric);
            }
        }
        metric.normalize();
        let vocabulary = Vocabulary {
            keys: &corpus.keys,
            vectors: table.rows_by_word.iter().map(|rows| table.sum_rows(rows)).collect(),
            frequencies: corpus.count_words(targets.rows, sample_weights),
        };
        let PrunedVocabulary { index, rows, row_by_word } =
            vocabulary.prune(self.size.max_key_count, &metric);

        let mut table = EmbeddingTable::new(
            row_by_word.iter().map(|&row| [row]).collect(),
            rows.iter().map(|row| row.get_mean()).collect(),
        );
        let weights = rows.iter().map(|row| row.weight).collect();
        let mut codebook = Codebook::fit(
            &table.vectors,
            weights,
            metric,
            self.size.codebook_len,
            &mut trainer.rng,
        );
        table.quantized_vectors = codebook.decode_rows();
        for (remaining_count, options) in schedule.list_steps(PRUNED_PHASE) {
            trainer.run_step(&mut table, options);
            if remaining_count.is_multiple_of(CODEBOOK_INTERVAL_STEPS) {
                codebook.update(&table.vectors);
                table.quantized_vectors = codebook.decode_rows();
            }
        }

        let Codebook { centroids, codes, .. } = codebook;
        let code_by_word = row_by_word.iter().map(|&row| [codes[row as usize].into()]).collect();
        let mut table = EmbeddingTable::new(code_by_word, centroids);
        for (_, options) in schedule.list_steps(CODEBOOK_PHASE) {
            trainer.run_step(&mut table, StepOptions { rounds_weights: true, ..options });
        }
        StudentNetwork::new(
            &trainer.network,
            &trainer.parameters,
            targets.temperature,
            index,
            codes,
            &table.vectors,
        )
    }
}
