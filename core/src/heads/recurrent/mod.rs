//! The recurrent head: a GRU over every token, whose states are pooled over the text. Requires the
//! cargo feature `recurrent`.

mod keys;
#[cfg(any(
    test,
    not(all(any(target_feature = "sse2", target_feature = "neon"), not(target_os = "none")))
))]
mod scalar;
mod scorer;
#[cfg(all(any(target_feature = "sse2", target_feature = "neon"), not(target_os = "none")))]
mod simd;
mod state;

use core::ops::Range;

use serde::Serialize;

pub use keys::TokenKeys;
#[cfg(not(all(
    any(target_feature = "sse2", target_feature = "neon"),
    not(target_os = "none")
)))]
use scalar as kernel;
pub(crate) use scorer::RecurrentScorer;
#[cfg(all(any(target_feature = "sse2", target_feature = "neon"), not(target_os = "none")))]
use simd as kernel;

use super::network::{Cell, Layer};
use crate::wire::FieldDecoder;

/// The parameters of the recurrent head. The model's index maps a token's [`TokenKeys`] to a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Recurrent<'a> {
    /// The number of GRU units: a multiple of [`Self::EMBEDDING_DIM`], up to [`Self::MAX_UNITS`].
    pub unit_count: u8,
    /// The code of a token that has no key in the index.
    pub default_code: u8,
    /// One index into `codebook` per slot.
    pub codes: &'a [u8],
    /// Up to 256 embeddings, of [`Self::EMBEDDING_DIM`] `i8` each.
    pub codebook: &'a [u8],
    /// A record for each gate of each group of [`Self::GROUP_LEN`] units, ordered by group. It has
    /// a bias per unit; then, for each pair of [the gate's inputs](Self::get_gate_inputs),
    /// two weights per unit. Each is a `u8`, in excess of [`Self::WEIGHT_OFFSET`].
    pub gates: &'a [u8],
    /// The layer from the [pooled features](Self::count_features) to the base-2 logit of each stored
    /// class.
    pub output_layer: Layer<'a>,
}

impl<'a> Recurrent<'a> {
    /// The number of components in an embedding.
    pub const EMBEDDING_DIM: usize = 8;
    /// The maximum number of units.
    pub const MAX_UNITS: usize = 32;
    /// The maximum number of embeddings in the codebook.
    pub const MAX_CODEBOOK_LEN: usize = 256;
    /// The number of units whose weights are interleaved.
    pub const GROUP_LEN: usize = 4;
    /// The stored value of a gate weight or a bias of zero.
    pub const WEIGHT_OFFSET: u8 = 128;
    /// The number of fractional bits in a gate weight and in a codebook entry.
    pub const WEIGHT_BITS: u32 = 5;
    /// The number of fractional bits in a gate's bias.
    pub const BIAS_BITS: u32 = 4;
    /// The number of fractional bits in a state and a pooled feature.
    pub const FRACTION_BITS: u32 = 10;
    /// A pooled sum is multiplied by this, and divided by the text's norm.
    pub const NORM_NUMERATOR: u32 = 32;

    /// The [GRU's gates](Cell::Gru) that read the embedding, and those that read the hidden values.
    /// The reset gate reads only the embedding, which saves a fifth of the products.
    pub const GATE_RANGES: [Range<usize>; 2] = [0..3, 2..4];

    /// The left shift that gives a bias the scale of a weighted sum.
    const BIAS_SHIFT: u32 = Self::FRACTION_BITS + Self::WEIGHT_BITS - Self::BIAS_BITS;

    /// Decodes the head from a section's fields.
    #[inline(never)]
    pub(crate) fn read(decoder: &mut FieldDecoder<'a>) -> Self {
        Self {
            unit_count: decoder.read_u8(),
            default_code: decoder.read_u8(),
            codes: decoder.read_bytes(),
            codebook: decoder.read_bytes(),
            gates: decoder.read_bytes(),
            output_layer: Layer(decoder.read_bytes()),
        }
    }

    /// Returns whether the section `body` is a head for `slot_count` slots and `class_count` classes.
    #[inline(never)]
    pub(crate) fn is_valid_section(body: &'a [u8], slot_count: usize, class_count: usize) -> bool {
        let decoder = &mut FieldDecoder(Some(body));
        let head = Self::read(decoder);
        let unit_count = usize::from(head.unit_count);
        let (embeddings, excess) = head.codebook.as_chunks::<{ Recurrent::EMBEDDING_DIM }>();
        let is_code_valid = |code: &u8| usize::from(*code) < embeddings.len();
        decoder.is_fully_consumed()
            && (1..=Self::MAX_UNITS).contains(&unit_count)
            && unit_count.is_multiple_of(Self::EMBEDDING_DIM)
            && embeddings.len() <= Self::MAX_CODEBOOK_LEN
            && excess.is_empty()
            && is_code_valid(&head.default_code)
            && head.codes.len() == slot_count
            && head.codes.iter().all(is_code_valid)
            && head.gates.len() == Self::count_gate_bytes(unit_count)
            && head.output_layer.is_valid(Self::count_features(unit_count), class_count)
    }

    /// Returns the inputs of `gate` of a [GRU](Cell::Gru), as a range of the embedding's components
    /// followed by the `unit_count` hidden values.
    #[inline(always)]
    pub fn get_gate_inputs(gate: usize, unit_count: usize) -> Range<usize> {
        let [reads_embedding, reads_hidden] = Self::get_gate_sources(gate);
        let start = if reads_embedding { 0 } else { Self::EMBEDDING_DIM };
        start..Self::EMBEDDING_DIM + if reads_hidden { unit_count } else { 0 }
    }

    /// Returns whether `gate` reads the embedding, and whether it reads the hidden values.
    #[inline(always)]
    const fn get_gate_sources(gate: usize) -> [bool; 2] {
        [gate < Self::GATE_RANGES[0].end, gate >= Self::GATE_RANGES[1].start]
    }

    /// Returns the length of [`Self::gates`] for `unit_count` units.
    pub fn count_gate_bytes(unit_count: usize) -> usize {
        let count_unit_bytes = |gate| 1 + Self::get_gate_inputs(gate, unit_count).len();
        (0..Cell::MAX_GATES).map(count_unit_bytes).sum::<usize>() * unit_count
    }

    /// Returns the number of pooled features for `unit_count` units. Each unit has its last value;
    /// its maximum, at least zero; its sum; and the sum of its previous value times one component of
    /// the embedding, which it thereby gates. The sum of the embeddings follows.
    pub const fn count_features(unit_count: usize) -> usize {
        4 * unit_count + Self::EMBEDDING_DIM
    }

    /// Returns the embedding of `code`, with [`Self::WEIGHT_BITS`] fractional bits.
    #[inline(always)]
    fn get_embedding(&self, code: u8) -> &'a [u8; Recurrent::EMBEDDING_DIM] {
        self.codebook.as_chunks().0.get(usize::from(code)).unwrap_or(&[0; _])
    }
}

#[cfg(all(test, any(target_feature = "sse2", target_feature = "neon")))]
mod tests {
    use super::state::State;
    use super::*;
    use crate::hash::mix;

    #[test]
    fn scalar_and_simd_kernels_give_equal_states() {
        // Shifting the bytes toward the offset gives weights from saturating to small.
        for (unit_count, shift) in
            [8, 16, 24, 32].into_iter().flat_map(|count| [(count, 0), (count, 3)])
        {
            let generate_bytes = |seed: u32, len: usize| {
                (0..len as u32).map(move |index| mix(mix(index + (seed << 20))) as u8)
            };
            let gates: Vec<u8> = generate_bytes(1, Recurrent::count_gate_bytes(unit_count))
                .map(|byte| (byte as i8 >> shift) as u8 ^ Recurrent::WEIGHT_OFFSET)
                .collect();
            let head = Recurrent {
                unit_count: unit_count as u8,
                default_code: 0,
                codes: &[],
                codebook: &generate_bytes(2, 256 * Recurrent::EMBEDDING_DIM).collect::<Vec<_>>(),
                gates: &gates,
                output_layer: Layer(&[]),
            };
            let mut expected = vec![0; State::count_entries(unit_count)];
            let mut actual = expected.clone();
            for codes in generate_bytes(3, 500).collect::<Vec<_>>().chunks(7) {
                scalar::run_steps(&head, codes, &mut expected);
                simd::run_steps(&head, codes, &mut actual);
                let features = State::get_feature_range(unit_count);
                assert_eq!(actual[features.clone()], expected[features], "{unit_count} units");
            }
            assert!(actual.iter().filter(|&&entry| entry != 0).count() > 2 * unit_count);
        }
    }
}
