//! Mini-batch training of a student on soft targets.

use std::ops::Range;

use fastrand::Rng;
use rayon::prelude::*;

use super::corpus::TokenCorpus;
use super::embeddings::{EmbeddingTable, FisherMetric, TokenGradient, Vector};
use super::gru::{EMBEDDING_DIM, Gru, MAX_WEIGHT, Tape, Weights, reset_buffer};
use super::lanes::{LANE_COUNT, Lanes};
use crate::linalg::{Matrix, add_multiple, run_vectorized, softmax};
use crate::models::network::adamw::AdamW;

/// A batch is divided into this many shards at any thread count, so that its sums have one order.
const SHARD_COUNT: usize = 8;
const GROUPS_PER_SHARD: usize = 4;
/// The number of texts in a batch.
pub(super) const BATCH_SIZE: usize = SHARD_COUNT * GROUPS_PER_SHARD * LANE_COUNT;

/// The texts that a student is fitted to, and what it should predict for them.
pub(crate) struct StudentTargets<'a> {
    /// The indices of the texts.
    pub(crate) rows: &'a [u32],
    /// For each row, the weight of each output in the cross-entropy. A task's entries are its target
    /// probabilities, times the row's and the classes' weights.
    pub(crate) weighted_probabilities: Matrix,
    /// The range of each task's outputs.
    pub(crate) output_ranges: &'a [Range<usize>],
    /// The temperature of the probabilities, by which the student's logits are finally multiplied.
    pub(crate) temperature: f32,
}

/// The settings of one optimization step.
#[derive(Clone, Copy)]
pub(super) struct StepOptions {
    pub(super) dense_learning_rate: f32,
    pub(super) embedding_learning_rate: f32,
    /// The probability that a token does not read its word's first row.
    pub(super) dropout: f32,
    /// Whether the forward pass reads rounded gate weights.
    pub(super) rounds_weights: bool,
}

/// A network in training.
pub(super) struct Trainer<'a> {
    pub(super) network: Gru,
    pub(super) parameters: Vec<f32>,
    pub(super) rng: Rng,
    corpus: &'a TokenCorpus,
    targets: &'a StudentTargets<'a>,
    optimizer: AdamW,
    /// The groups that remain in this epoch.
    groups: Vec<Vec<u32>>,
    shards: Vec<Shard>,
}

/// The buffers and the results of one part of a batch.
#[derive(Default)]
struct Shard {
    tape: Tape,
    gradient: Vec<f32>,
    tokens: Vec<TokenGradient>,
}

impl<'a> Trainer<'a> {
    pub(super) fn new(
        corpus: &'a TokenCorpus,
        targets: &'a StudentTargets<'a>,
        unit_count: usize,
        seed: u64,
    ) -> Self {
        let mut rng = Rng::with_seed(seed);
        let output_count = targets.output_ranges.last().map_or(0, |outputs| outputs.end);
        let (network, parameters) = Gru::initialize(unit_count, output_count, &mut rng);
        Self {
            optimizer: AdamW::new(&parameters, 0.0),
            network,
            parameters,
            rng,
            corpus,
            targets,
            groups: Vec::new(),
            shards: std::iter::repeat_with(Shard::default).take(SHARD_COUNT).collect(),
        }
    }

    /// Updates the network and `table` on the next batch.
    pub(super) fn run_step(&mut self, table: &mut EmbeddingTable, options: StepOptions) {
        let batch: Vec<Vec<u32>> =
            (0..SHARD_COUNT * GROUPS_PER_SHARD).map(|_| self.take_group()).collect();
        let seeds = [(); SHARD_COUNT].map(|()| self.rng.u64(..));
        let mut parameters = self.parameters.clone();
        if options.rounds_weights {
            self.network
                .map_gate_parameters(&mut parameters, |value, step| (value / step).round() * step);
        }
        let Self { network, corpus, targets, .. } = *self;
        let weights = &network.prepare_weights(&parameters);
        let inputs = (batch.par_chunks(GROUPS_PER_SHARD), &mut self.shards, seeds);
        inputs.into_par_iter().for_each(|(groups, shard, seed)| {
            let rng = &mut Rng::with_seed(seed);
            shard.gradient.clear();
            shard.gradient.resize(parameters.len(), 0.0);
            shard.tokens.clear();
            run_vectorized(
                #[inline(always)]
                || {
                    for rows in groups {
                        let first_token = shard.tokens.len();
                        shard.load_texts(corpus, table, rows, options.dropout, rng);
                        shard.run_passes(&network, weights, targets, rows);
                        shard.store_gradients(corpus, rows, first_token);
                    }
                },
            );
        });
        run_vectorized(
            #[inline(always)]
            || {
                for shard in &self.shards {
                    add_multiple(&mut self.optimizer.gradient, 1.0, &shard.gradient);
                    table.add_token_gradients(&shard.tokens);
                }
                table.step(options.embedding_learning_rate);
            },
        );
        self.optimizer.learning_rate = options.dense_learning_rate;
        self.optimizer.step(&mut self.parameters);
        network.map_gate_parameters(&mut self.parameters, |value, _| {
            value.clamp(-MAX_WEIGHT, MAX_WEIGHT)
        });
    }

    /// Adds the embedding gradients of the last batch to `metric`.
    pub(super) fn update_metric(&self, metric: &mut FisherMetric) {
        let tokens = self.shards.iter().flat_map(|shard| &shard.tokens);
        tokens.for_each(|token| metric.add_gradient(&token.gradient));
    }

    /// Returns the rows of the next group. They have about the same length, to avoid padding.
    fn take_group(&mut self) -> Vec<u32> {
        if self.groups.is_empty() {
            let mut rows = self.targets.rows.to_vec();
            self.rng.shuffle(&mut rows);
            rows.sort_by_cached_key(|&row| self.corpus.sequences[row as usize].len() as u32);
            self.groups = rows.chunks(LANE_COUNT).map(Vec::from).collect();
            self.rng.shuffle(&mut self.groups);
        }
        self.groups.pop().unwrap_or_default()
    }
}

impl Shard {
    /// Writes the embeddings of `rows` to the tape, and appends their tokens to the shard's.
    #[inline(always)]
    fn load_texts(
        &mut self,
        corpus: &TokenCorpus,
        table: &EmbeddingTable,
        rows: &[u32],
        dropout: f32,
        rng: &mut Rng,
    ) {
        let tape = &mut self.tape;
        let step_count =
            rows.iter().map(|&row| corpus.sequences[row as usize].len()).max().unwrap_or(0);
        reset_buffer(&mut tape.embeddings, step_count * EMBEDDING_DIM);
        reset_buffer(&mut tape.masks, step_count);
        for (lane, &row) in rows.iter().enumerate() {
            let words = &corpus.sequences[row as usize];
            tape.norm_factors.0[lane] = corpus.norm_factors[row as usize];
            for (step, &word) in (step_count - words.len()..).zip(words) {
                let word_rows = &table.rows_by_word[word as usize];
                let dropped_count = u8::from((rng.f32() < dropout) & (word_rows.len() > 1));
                let embedding = table.sum_rows(&word_rows[dropped_count.into()..]);
                Lanes::write_lane(
                    &mut tape.embeddings.as_chunks_mut::<EMBEDDING_DIM>().0[step],
                    lane,
                    &embedding,
                );
                tape.masks[step].0[lane] = 1.0;
                self.tokens.push(TokenGradient {
                    word,
                    dropped_count,
                    gradient: Vector::default(),
                });
            }
        }
    }

    /// Runs the forward and the backward pass of the cross-entropy of the loaded `rows`.
    #[inline(always)]
    fn run_passes(
        &mut self,
        network: &Gru,
        weights: &Weights<'_>,
        targets: &StudentTargets<'_>,
        rows: &[u32],
    ) {
        network.forward(weights, &mut self.tape);
        let outputs = &mut self.tape.outputs;
        let mut logits = vec![0.0; outputs.len()];
        let mut gradient = vec![Lanes::ZERO; outputs.len()];
        for (lane, &row) in rows.iter().enumerate() {
            Lanes::read_lane(outputs, lane, &mut logits);
            for task_outputs in targets.output_ranges {
                let expected = &targets.weighted_probabilities[row as usize][task_outputs.clone()];
                let weight: f32 = expected.iter().sum();
                let values = &mut logits[task_outputs.clone()];
                softmax(values);
                for (value, expected) in values.iter_mut().zip(expected) {
                    *value = (*value * weight - expected) / BATCH_SIZE as f32;
                }
                Lanes::write_lane(&mut gradient[task_outputs.clone()], lane, values);
            }
        }
        *outputs = gradient;
        network.backward(weights, &mut self.tape, &mut self.gradient);
    }

    /// Copies the embedding gradients of `rows` from the tape to their tokens, which start at
    /// `first_token`.
    #[inline(always)]
    fn store_gradients(&mut self, corpus: &TokenCorpus, rows: &[u32], first_token: usize) {
        let steps = self.tape.embeddings.as_chunks::<EMBEDDING_DIM>().0;
        let mut tokens = self.tokens[first_token..].iter_mut();
        for (lane, &row) in rows.iter().enumerate() {
            let token_count = corpus.sequences[row as usize].len();
            for (step, token) in steps[steps.len() - token_count..].iter().zip(&mut tokens) {
                Lanes::read_lane(step, lane, &mut token.gradient);
            }
        }
    }
}
