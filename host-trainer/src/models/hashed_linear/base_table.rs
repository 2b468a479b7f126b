//! Updates a teacher's table in place.
//!
//! An index stores no keys, so it cannot be rebuilt without losing every feature that the new rows
//! lack. Its pilots are therefore kept, and a new feature replaces the one in the slot that it hashes
//! to, if its saliency is higher.

use lexmote_core::features::{FeatureKind, PerfectHash};
use lexmote_core::heads::WeightTable;

use super::pruned_table::UnquantizedTable;
use super::quantized_weights::SlotInfo;
use super::{Problem, PrunedTable, StorageFormat};
use crate::calibration::Logits;
use crate::linalg::{AffineMap, Matrix, center};
use crate::quantize::OwnedPerfectHash;
use crate::targets::Targets;

/// Subtracted from a new feature's count: one that was seen once is unlikely to recur.
const COUNT_DISCOUNT: f32 = 0.9;
/// The maximum pseudo-count of a feature that does not occur in the rows.
const MAX_PRIOR_COUNT: f32 = 0.5;
/// The fraction of a sparse table's postings that must fit the budget.
const MIN_POSTING_FRACTION: f32 = 0.9;

/// A teacher's index and weights.
pub(crate) struct BaseTable {
    index: OwnedPerfectHash,
    /// One row for each slot.
    weights: Matrix,
    pub(crate) storage: StorageFormat,
    targets: Targets,
    /// The bytes that the index and the rows may take.
    byte_budget: usize,
}

/// A student's unpruned model, and how it differs from the teacher's.
pub(crate) struct TableUpdate<'a> {
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) labelled_rows: &'a [u32],
    pub(crate) weights: &'a AffineMap,
    pub(crate) teacher_weights: &'a AffineMap,
    pub(crate) variances: &'a Matrix,
}

impl BaseTable {
    pub(crate) fn new(
        index: PerfectHash<'_>,
        weights: Matrix,
        storage: StorageFormat,
        targets: &Targets,
    ) -> Self {
        let targets = targets.select_rows(&[]);
        Self { index: index.into(), weights, storage, targets, byte_budget: usize::MAX }
    }

    /// Limits the index and the rows to `byte_budget`; `None` if they do not fit.
    pub(crate) fn with_byte_budget(self, byte_budget: usize) -> Option<Self> {
        let posting_count = (self.count_postings() as f32 * MIN_POSTING_FRACTION) as usize;
        let is_possible = self.storage != StorageFormat::Sparse
            || self.targets.output_count() <= WeightTable::MAX_SPARSE_COLUMNS;
        (is_possible && self.compute_size(1, posting_count) <= byte_budget)
            .then_some(Self { byte_budget, ..self })
    }

    /// Leaves up to `reserved_bytes` of the budget unused, if the table does not need them. Then
    /// repeats each slot as the budget allows, up to `slot_count` slots in all: a feature uses one
    /// copy of its slot, so the others can take new features.
    pub(crate) fn expand(mut self, reserved_bytes: usize, slot_count: usize) -> Self {
        let posting_count = self.count_postings();
        let size = self.compute_size(1, posting_count);
        self.byte_budget =
            self.byte_budget.saturating_sub(reserved_bytes).max(size).min(self.byte_budget);
        let old_slot_count = self.weights.row_count();
        let max_factor =
            slot_count.div_ceil(old_slot_count).min(PerfectHash::MAX_SLOTS / old_slot_count);
        let fits = |&factor: &usize| self.compute_size(factor, posting_count) <= self.byte_budget;
        let factor = (2..=max_factor).take_while(fits).last().unwrap_or(1);
        let mut weights = Matrix::zeros(old_slot_count * factor, self.targets.output_count());
        (0..weights.row_count())
            .for_each(|slot| weights[slot].copy_from_slice(&self.weights[slot / factor]));
        Self { index: self.index.repeat_slots(factor), weights, ..self }
    }

    /// Returns the student's table: the teacher's, with the changes to its weights and with the new
    /// features whose saliency exceeds that of the features that they evict.
    pub(crate) fn apply(
        &self,
        update: &TableUpdate<'_>,
        inverse_regularization: f32,
        seed: u64,
    ) -> PrunedTable {
        let mut editor = TableEditor::new(self, update);
        editor.add_deltas();
        editor.insert_features(false);
        editor.insert_features(true);
        let TableEditor { mut table, slot_counts, prior_count, .. } = editor;

        // Only the inserted slots have a variance. They compensate for the rejected features.
        let problem = update.problem;
        let logits: Logits = problem.design.compute_logits(update.weights, update.labelled_rows);
        table.refit(problem, &logits, inverse_regularization, seed);
        table.weights.biases.clone_from(&update.weights.biases);
        let create_slot =
            |count: &f32| SlotInfo { sensitivity: count + prior_count, outputs: Vec::new() };
        table.slots = slot_counts.iter().map(create_slot).collect();
        if self.storage == StorageFormat::Sparse {
            self.select_postings(&mut table, &slot_counts);
        }
        table.quantize(self.storage, problem)
    }

    /// Selects the postings of `table` with the highest saliency that fit the budget.
    fn select_postings(&self, table: &mut UnquantizedTable, slot_counts: &[f32]) {
        let weights = &table.weights.coefficients;
        let outputs = 0..self.targets.output_count();
        let max_weight = (0..weights.row_count())
            .flat_map(|slot| &weights[slot])
            .fold(0.0f32, |max, weight| max.max(weight.abs()));
        let mut postings = Vec::new();
        for (slot, count) in slot_counts.iter().enumerate() {
            for output in
                outputs.clone().filter(|&output| weights[slot][output].abs() > max_weight / 254.0)
            {
                let sensitivity = match self.weights[slot][output] == 0.0 {
                    true => count - COUNT_DISCOUNT,
                    false => table.slots[slot].sensitivity,
                };
                postings.push((sensitivity * weights[slot][output].powi(2), slot, output as u8));
            }
        }
        postings.retain(|posting| posting.0 > 0.0);
        postings.sort_by(|a, b| b.0.total_cmp(&a.0));
        postings.truncate(
            (self.byte_budget - self.compute_size(1, 0)) / StorageFormat::POSTING_BYTES as usize,
        );
        postings.into_iter().for_each(|(_, slot, output)| table.slots[slot].outputs.push(output));
    }

    fn count_postings(&self) -> usize {
        let weights = (0..self.weights.row_count()).flat_map(|slot| &self.weights[slot]);
        weights.filter(|&&weight| weight != 0.0).count()
    }

    /// Returns the bytes of the index and the rows, with each slot repeated `factor` times.
    fn compute_size(&self, factor: usize, posting_count: usize) -> usize {
        let slot_count = self.weights.row_count() * factor;
        let row_bytes =
            self.storage.compute_row_bytes(slot_count, posting_count * factor, &self.targets);
        self.index.borrow().pilots.len() + slot_count + row_bytes
    }
}

/// A copy of a base table that an update is being applied to.
struct TableEditor<'a> {
    update: &'a TableUpdate<'a>,
    table: UnquantizedTable,
    /// For each corpus feature, its occurrences in the labelled and unlabelled rows; zero for a
    /// character n-gram.
    token_counts: Vec<f32>,
    /// For each slot, its matches in those rows.
    slot_counts: Vec<f32>,
    /// Added to each slot's count, to account for the teacher's training rows.
    prior_count: f32,
    is_inserted: Vec<bool>,
}

impl<'a> TableEditor<'a> {
    fn new(base: &BaseTable, update: &'a TableUpdate<'a>) -> Self {
        let corpus = update.problem.design.corpus;
        let slot_count = base.weights.row_count();
        let mut token_counts = vec![0.0; corpus.feature_count()];
        for &feature in update.problem.rows.iter().flat_map(|&row| &corpus.rows[row as usize]) {
            token_counts[feature as usize] += 1.0;
        }
        let table = UnquantizedTable {
            index: base.index.clone(),
            weights: AffineMap {
                coefficients: base.weights.clone(),
                biases: update.weights.biases.clone(),
            },
            variances: Matrix::zeros(slot_count, base.targets.output_count()),
            slots: Vec::new(),
        };
        let mut editor = Self {
            update,
            table,
            prior_count: (token_counts.iter().sum::<f32>() / slot_count as f32)
                .min(MAX_PRIOR_COUNT),
            token_counts,
            slot_counts: vec![0.0; slot_count],
            is_inserted: vec![false; slot_count],
        };
        for (feature, count) in editor.count_lookups().into_iter().enumerate() {
            if let (slot, true) = editor.probe(feature as u32) {
                editor.slot_counts[slot] += count;
            }
        }
        editor
    }

    fn probe(&self, feature: u32) -> (usize, bool) {
        self.table.index.borrow().probe(self.update.problem.design.corpus.hashes[feature as usize])
    }

    /// Returns how often a device would look up each feature. It looks up character n-grams only
    /// for out-of-vocabulary words.
    fn count_lookups(&self) -> Vec<f32> {
        let corpus = self.update.problem.design.corpus;
        let mut counts = self.token_counts.clone();
        for (feature, char_ngrams) in corpus.char_ngrams.iter().enumerate() {
            if !self.probe(feature as u32).1 {
                char_ngrams.iter().for_each(|&char_ngram| {
                    counts[char_ngram as usize] += self.token_counts[feature]
                });
            }
        }
        counts
    }

    /// Returns the sum of the rows of `matrix` for a feature and its character n-grams.
    fn fold_feature(&self, matrix: &Matrix, feature: u32) -> Vec<f32> {
        let mut row = vec![0.0; matrix.stride()];
        matrix.sum_rows(&self.update.problem.design.indices_by_feature[feature as usize], &mut row);
        row
    }

    fn compute_delta(&self, feature: u32) -> Vec<f32> {
        let before = self.fold_feature(&self.update.teacher_weights.coefficients, feature);
        let after = self.fold_feature(&self.update.weights.coefficients, feature);
        after.iter().zip(before).map(|(after, before)| after - before).collect()
    }

    /// Returns the squared norm of a row, ignoring any offset that all of a task's classes share.
    fn compute_saliency(&self, row: &[f32]) -> f32 {
        let mut row = row.to_vec();
        self.update
            .problem
            .targets
            .output_ranges
            .iter()
            .for_each(|outputs| center(&mut row[outputs.clone()]));
        row.iter().map(|weight| weight * weight).sum()
    }

    /// Adds the student's changes to the slots of the features that the teacher knows.
    fn add_deltas(&mut self) {
        for &feature in &self.update.problem.features {
            if let (slot, true) = self.probe(feature) {
                let delta = self.compute_delta(feature);
                self.table.weights.coefficients[slot]
                    .iter_mut()
                    .zip(delta)
                    .for_each(|(weight, delta)| *weight += delta);
            }
        }
    }

    /// Returns the unknown features with their gains, in descending order: the character n-grams
    /// if `selects_char_ngrams`, otherwise all other features.
    fn rank_candidates(&self, counts: &[f32], selects_char_ngrams: bool) -> Vec<(f32, u32)> {
        let corpus = self.update.problem.design.corpus;
        let is_candidate = |&&feature: &&u32| {
            (corpus.kinds[feature as usize] == FeatureKind::CharNgram) == selects_char_ngrams
                && !self.probe(feature).1
        };
        let compute_gain = |&feature: &u32| {
            let count = counts[feature as usize] - COUNT_DISCOUNT;
            (count * self.compute_saliency(&self.compute_delta(feature)), feature)
        };
        let mut candidates: Vec<(f32, u32)> =
            self.update.problem.features.iter().filter(is_candidate).map(compute_gain).collect();
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        candidates
    }

    /// Returns the saliency lost if `feature` evicts the feature in its slot.
    fn compute_eviction_cost(&self, feature: u32) -> f32 {
        let (slot, _) = self.probe(feature);
        if self.is_inserted[slot] {
            return f32::INFINITY;
        }
        let count = self.slot_counts[slot] + self.prior_count;
        count * self.compute_saliency(&self.table.weights.coefficients[slot])
    }

    /// Stores `key` in its slot, with `weights` and with the variances and the `count` of `feature`.
    fn insert_feature(&mut self, key: u32, feature: u32, weights: &[f32], count: f32) {
        let (slot, _) = self.probe(key);
        let variances = self.fold_feature(self.update.variances, feature);
        self.table.index.replace_key(self.update.problem.design.corpus.hashes[key as usize]);
        self.table.weights.coefficients[slot].copy_from_slice(weights);
        self.table.variances[slot].copy_from_slice(&variances);
        self.slot_counts[slot] = count;
        self.is_inserted[slot] = true;
    }

    /// Inserts each unknown feature whose gain exceeds its eviction cost: the character n-grams if
    /// `inserts_char_ngrams`, otherwise all other features.
    fn insert_features(&mut self, inserts_char_ngrams: bool) {
        let counts = self.count_lookups();
        for (gain, feature) in self.rank_candidates(&counts, inserts_char_ngrams) {
            let count = counts[feature as usize];
            if gain > self.compute_eviction_cost(feature) {
                self.insert_feature(
                    feature,
                    feature,
                    &self.fold_feature(&self.update.weights.coefficients, feature),
                    count,
                );
            } else if let Some(char_ngram) = self.find_substitute(feature, gain) {
                self.insert_feature(char_ngram, feature, &self.compute_delta(feature), count);
            }
        }
    }

    /// Returns the unknown character n-gram of `word` with the lowest eviction cost, if that
    /// is below `gain`. A device looks it up when the word is out of vocabulary.
    fn find_substitute(&self, word: u32, gain: f32) -> Option<u32> {
        let corpus = self.update.problem.design.corpus;
        let char_ngrams = corpus.expand_feature(word as usize).filter(|&feature| feature != word);
        char_ngrams
            .filter(|&char_ngram| !self.probe(char_ngram).1)
            .map(|char_ngram| (self.compute_eviction_cost(char_ngram), char_ngram))
            .filter(|&(cost, _)| cost < gain)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, char_ngram)| char_ngram)
    }
}
