//! The default model's pruned weight table, refitted with the lookups that a device performs.

use lexmote_core::heads::{Linear, Projection};
use lexmote_core::model::format::tag;

use super::low_rank::LowRankTable;
use super::pruning::{FoldedModel, prune_features};
use super::quantized_weights::{QuantizedWeights, SlotInfo};
use super::{DesignMatrix, Problem, Solver, StorageFormat, Supervision};
use crate::calibration::{Calibration, Logits};
use crate::export::{EncodeSections, ModelMetadata, SCORE_PER_LOGIT, encode_section};
use crate::feature_extraction::Corpus;
use crate::linalg::{AffineMap, Matrix};
use crate::quantize::OwnedPerfectHash;
use crate::targets::Targets;

const REFIT_EPOCH_COUNT: usize = 3;
const PARTIAL_FIT_EPOCH_COUNT: usize = 2;

/// A default model's perfect hash and quantised weights, before calibration.
pub(crate) struct PrunedTable {
    index: OwnedPerfectHash,
    quantized: QuantizedWeights,
    // The inputs to quantisation, which `partial_fit` needs.
    weights: AffineMap,
    variances: Matrix,
    slots: Vec<SlotInfo>,
    storage: StorageFormat,
    training_row_count: usize,
}

/// A table whose weights are not yet quantised. Each field but `index` has one row per slot.
pub(super) struct UnquantizedTable {
    pub(super) index: OwnedPerfectHash,
    pub(super) weights: AffineMap,
    pub(super) variances: Matrix,
    pub(super) slots: Vec<SlotInfo>,
}

impl UnquantizedTable {
    /// Fits the weights to `logits`, with the slots that a device would match in each row.
    pub(super) fn refit(
        &mut self,
        problem: &Problem<'_>,
        logits: &Logits,
        inverse_regularization: f32,
        seed: u64,
    ) {
        let corpus = problem.design.corpus;
        let index = self.index.borrow();
        let find_slot = |feature: u32| {
            let (slot, is_known) = index.probe(corpus.hashes[feature as usize]);
            is_known.then_some(slot as u32)
        };
        let find_slots = |feature: usize| {
            let slot = find_slot(feature as u32);
            let char_ngrams = if slot.is_some() { &[] } else { &corpus.char_ngrams[feature] };
            slot.into_iter().chain(char_ngrams.iter().filter_map(|&ngram| find_slot(ngram)))
        };
        let design =
            DesignMatrix::new(corpus, (0..corpus.feature_count()).map(find_slots).collect());
        let rows = &logits.rows;
        let squared_norms = Solver::compute_row_squared_norms(&design, rows, &self.variances);
        let solver = Solver::new(&design, problem.targets, rows, &self.variances, &squared_norms);
        solver.run_epochs(
            &mut self.weights,
            Supervision::SoftTargets(logits),
            inverse_regularization,
            REFIT_EPOCH_COUNT,
            seed,
        );
    }

    pub(super) fn quantize(self, storage: StorageFormat, problem: &Problem<'_>) -> PrunedTable {
        let Self { index, weights, variances, slots } = self;
        let quantized =
            QuantizedWeights::new(&weights.coefficients, &slots, storage, problem.targets);
        let training_row_count = problem.rows.len();
        PrunedTable { index, quantized, weights, variances, slots, storage, training_row_count }
    }
}

impl PrunedTable {
    /// Prunes `model` to `byte_budget`, and refits the remaining weights to `unpruned_logits`, its
    /// logits on training rows. That compensates for the pruned weights and for false positives.
    pub(super) fn new(
        model: &FoldedModel<'_>,
        unpruned_logits: &Logits,
        storage: StorageFormat,
        byte_budget: usize,
        inverse_regularization: f32,
        seed: u64,
    ) -> Self {
        let problem = model.problem;
        if let StorageFormat::LowRank { rank } = storage {
            let max_word_count = storage.compute_capacity(byte_budget, problem.targets);
            let table = LowRankTable::fit(model, unpruned_logits, rank, max_word_count, seed);
            return Self::from_low_rank(table, storage, problem);
        }
        let hashes = &problem.design.corpus.hashes;
        let output_count = problem.targets.output_count();
        let mut selection = prune_features(model, storage, byte_budget);
        let index = OwnedPerfectHash::build_or_truncate(&mut selection, |selected| {
            hashes[selected.feature as usize]
        });

        let mut slots = vec![SlotInfo::default(); index.borrow().fingerprints.len()];
        let mut coefficients = Matrix::zeros(slots.len(), output_count);
        let mut variances = coefficients.clone();
        for selected in selection {
            let feature = selected.feature;
            let (slot, _) = index.borrow().probe(hashes[feature as usize]);
            model.fold_feature(
                &model.unpruned_weights.coefficients,
                feature,
                &mut coefficients[slot],
            );
            model.fold_feature(&problem.variances, feature, &mut variances[slot]);
            if storage == StorageFormat::Sparse {
                let is_pruned = |&output: &usize| {
                    !selected.outputs.contains(&(problem.targets.get_stored_class(output) as u8))
                };
                for output in (0..output_count).filter(is_pruned) {
                    coefficients[slot][output] = 0.0;
                    variances[slot][output] = 0.0;
                }
            }
            slots[slot] = SlotInfo { sensitivity: selected.sensitivity, outputs: selected.outputs };
        }

        let weights = AffineMap { coefficients, biases: model.unpruned_weights.biases.clone() };
        let mut table = UnquantizedTable { index, weights, variances, slots };
        table.refit(problem, unpruned_logits, inverse_regularization, seed);
        table.quantize(storage, problem)
    }

    /// Wraps `table`. It has no unquantised weights, so [`Self::partial_fit`] does not apply to it.
    fn from_low_rank(table: LowRankTable, storage: StorageFormat, problem: &Problem<'_>) -> Self {
        let LowRankTable { index, quantized, biases } = table;
        let variances = Matrix::zeros(0, biases.len());
        let weights = AffineMap { coefficients: variances.clone(), biases };
        let training_row_count = problem.rows.len();
        Self {
            index,
            quantized,
            weights,
            variances,
            slots: Vec::new(),
            storage,
            training_row_count,
        }
    }

    pub(super) fn index(&self) -> &OwnedPerfectHash {
        &self.index
    }

    /// Fits the existing features to `corpus`, whose features must be this table's slot indices. The
    /// weights become the running mean of all fits, weighted by row count.
    pub(super) fn partial_fit(
        &mut self,
        corpus: &Corpus,
        targets: &Targets,
        inverse_regularization: f32,
        seed: u64,
    ) {
        let design = DesignMatrix::with_identity_mapping(corpus);
        let rows: Vec<u32> = (0..corpus.rows.len() as u32).collect();
        let mut new_weights = self.weights.clone();
        let squared_norms = Solver::compute_row_squared_norms(&design, &rows, &self.variances);
        let solver = Solver::new(&design, targets, &rows, &self.variances, &squared_norms);
        solver.run_epochs(
            &mut new_weights,
            Supervision::HardTargets,
            inverse_regularization,
            PARTIAL_FIT_EPOCH_COUNT,
            seed,
        );
        self.training_row_count += rows.len();
        self.weights.lerp(&new_weights, rows.len() as f32 / self.training_row_count as f32);
        self.quantized =
            QuantizedWeights::new(&self.weights.coefficients, &self.slots, self.storage, targets);
    }
}

impl EncodeSections for PrunedTable {
    fn supports_char_ngrams(&self) -> bool {
        self.quantized.projection.is_none()
    }

    fn encode_sections(&self, metadata: &ModelMetadata<'_>) -> Vec<u8> {
        let Calibration { scales, shifts, .. } = &metadata.calibration;
        let compute_gain = |(quantization_scale, calibration_scale): (&f32, &f32)| {
            (quantization_scale * calibration_scale * SCORE_PER_LOGIT * (1 << 20) as f32) as u32
        };
        let gains: Vec<u8> = (self.quantized.scales.iter().zip(scales))
            .map(compute_gain)
            .flat_map(u32::to_le_bytes)
            .collect();
        let biases = (self.weights.biases.iter().zip(metadata.list_output_scales()).zip(shifts))
            .map(|((bias, scale), shift)| bias * scale + shift)
            .collect();
        let biases: Vec<u8> = (metadata.to_stored_classes(biases).iter())
            .flat_map(|bias| ((bias * SCORE_PER_LOGIT).round() as i16).to_le_bytes())
            .collect();

        let linear =
            Linear { gains: &gains, biases: &biases, weights: self.quantized.table.borrow() };
        let projection = self.quantized.projection.as_ref().map_or_default(|(rank, codes)| {
            encode_section(tag::PROJECTION, &Projection { rank: *rank, codes })
        });
        [
            encode_section(tag::INDEX, &self.index.borrow()),
            encode_section(tag::LINEAR, &linear),
            projection,
        ]
        .concat()
    }
}
