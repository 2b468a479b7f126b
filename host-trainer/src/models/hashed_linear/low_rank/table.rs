//! Selects the words of a low-rank table, and packs its trained factors.

use lexmote_core::features::FeatureKind;

use super::super::pruning::FoldedModel;
use super::super::quantized_weights::QuantizedWeights;
use super::binarization::{SCALE_LEVELS, fit_binary_factors};
use super::transfer_set::TransferSet;
use crate::calibration::Logits;
use crate::linalg::center;
use crate::quantize::{OwnedPerfectHash, OwnedWeightTable};

/// The training samples per word of the table. More reduce the loss only slowly.
const SAMPLES_PER_WORD: usize = 100;
/// Bounds the training time at large budgets.
const MAX_SAMPLE_COUNT: usize = 1_000_000;
/// The number of leading bits of a row that hold its scale code.
const SCALE_BITS: usize = 4;

pub(in super::super) struct LowRankTable {
    pub(in super::super) index: OwnedPerfectHash,
    pub(in super::super) quantized: QuantizedWeights,
    pub(in super::super) biases: Vec<f32>,
}

impl LowRankTable {
    /// Distils `model` into at most `max_word_count` rows of `rank` signs, where `rank` is 4 modulo
    /// 8. `logits` are those of `model` on training rows.
    pub(in super::super) fn fit(
        model: &FoldedModel<'_>,
        logits: &Logits,
        rank: u8,
        max_word_count: usize,
        seed: u64,
    ) -> Self {
        let get_hash = |&feature: &u32| model.problem.design.corpus.hashes[feature as usize];
        let mut words = rank_words(model);
        words.truncate(max_word_count);
        let index = OwnedPerfectHash::build_or_truncate(&mut words, get_hash);
        let transfer_set = TransferSet::new(model, &words, logits);
        let sample_count = (SAMPLES_PER_WORD * words.len()).min(MAX_SAMPLE_COUNT);
        let factors = fit_binary_factors(&transfer_set, rank.into(), sample_count, seed);

        let row_bytes = (SCALE_BITS + usize::from(rank)) / 8;
        let mut codes = vec![0; index.borrow().fingerprints.len() * row_bytes];
        for (feature, (scale_code, signs)) in words.iter().zip(&factors.words) {
            let (slot, _) = index.borrow().probe(get_hash(feature));
            let row = &mut codes[slot * row_bytes..][..row_bytes];
            row[0] = *scale_code;
            for (bit, &is_positive) in (SCALE_BITS..).zip(signs) {
                row[bit / 8] |= u8::from(is_positive) << (bit % 8);
            }
        }
        let pairs = factors.projection_codes.as_chunks().0.iter();
        let projection = pairs.map(|[low, high]| low | high << 4).collect();
        let quantized = QuantizedWeights {
            scales: vec![factors.unit; model.problem.targets.output_ranges.len()],
            table: OwnedWeightTable::Signs { scales: SCALE_LEVELS, codes },
            projection: Some((rank, projection)),
        };
        Self { index, quantized, biases: factors.biases }
    }
}

/// Returns the word features of `model` by descending saliency. With many classes a word matters
/// mostly through its largest weight, and does so more than quadratically.
fn rank_words(model: &FoldedModel<'_>) -> Vec<u32> {
    let problem = model.problem;
    let mut weights = vec![0.0; model.unpruned_weights.coefficients.stride()];
    let is_word = |&feature: &u32| {
        matches!(
            problem.design.corpus.kinds[feature as usize],
            FeatureKind::Token | FeatureKind::Negated
        )
    };
    let compute_saliency = |feature: u32| {
        model.fold_feature(&model.unpruned_weights.coefficients, feature, &mut weights);
        problem
            .targets
            .output_ranges
            .iter()
            .for_each(|outputs| center(&mut weights[outputs.clone()]));
        let max_weight = weights.iter().copied().fold(0.0, f32::max);
        (model.sensitivities[feature as usize] * max_weight * max_weight * max_weight, feature)
    };
    let words = problem.features.iter().copied().filter(is_word);
    let mut ranking: Vec<(f32, u32)> = words.map(compute_saliency).collect();
    ranking.sort_by(|(left, _), (right, _)| right.total_cmp(left));
    ranking.into_iter().map(|(_, feature)| feature).collect()
}
