//! The GRU's steps on a host CPU, in 16-bit lanes. The results equal those of the scalar kernel.

use core::array::from_fn;
use core::ops::{Add, Mul, Sub};

use wide::bytemuck::cast;
use wide::{i16x8, i32x4, i32x8, u8x16};

use super::Recurrent;
use super::state::State;
use crate::branch::unroll;
use crate::heads::network::{Cell, Number};

/// The number of tokens that wait for their steps. The weights are widened once for all of them.
pub(super) const QUEUE_CAPACITY: usize = 64;

const LANE_COUNT: usize = Recurrent::EMBEDDING_DIM;
const PAIR_COUNT: usize = LANE_COUNT / 2;
const ONE: i16 = 1 << Recurrent::FRACTION_BITS;

/// For each pair of 8 inputs, either their weights for a group of units, or the pair repeated.
type Block = [i16x8; PAIR_COUNT];

/// The fixed-point values of 8 units.
#[derive(Clone, Copy)]
struct Lanes(i16x8);

impl Number for Lanes {
    #[inline(always)]
    fn tanh(self) -> Self {
        let clamped = self.0.min(i16x8::splat(2 * ONE)).max(i16x8::splat(-2 * ONE));
        // The high half of the product is shifted by 16 bits, and the result needs 12.
        let scaled: i16x8 = clamped << 2;
        Self(clamped - scaled.mul_keep_high(scaled.abs()))
    }

    #[inline(always)]
    fn sigmoid(self) -> Self {
        Self((Self(self.0 >> 1).tanh().0 >> 1) + i16x8::splat(ONE / 2))
    }
}

impl Add for Lanes {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Lanes {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul for Lanes {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let low_bits = (self.0 * other.0).cast_unsigned() >> Recurrent::FRACTION_BITS;
        let high_bits = self.0.mul_keep_high(other.0) << (i16::BITS - Recurrent::FRACTION_BITS);
        Self(high_bits | low_bits.cast_signed())
    }
}

/// One gate's parameters for a group of units, in a network of `VECTORS` vectors of units.
struct Gate<const VECTORS: usize> {
    biases: i32x4,
    embedding_weights: Block,
    hidden_weights: [Block; VECTORS],
}

impl<const VECTORS: usize> Gate<VECTORS> {
    const ZERO: Self = Self {
        biases: i32x4::ZERO,
        embedding_weights: [i16x8::ZERO; _],
        hidden_weights: [[i16x8::ZERO; _]; _],
    };

    /// Widens the record of `gate` at the start of `records`, and advances past it.
    #[inline(always)]
    fn read(&mut self, gate: usize, records: &mut &[u8]) -> Option<()> {
        let (biases, rest) = records.split_first_chunk::<{ Recurrent::GROUP_LEN }>()?;
        *records = rest;
        let biases = biases.map(|bias| i32::from(bias) - i32::from(Recurrent::WEIGHT_OFFSET));
        self.biases = i32x4::from_array(biases) << Recurrent::BIAS_SHIFT;
        let [reads_embedding, reads_hidden] = Recurrent::get_gate_sources(gate);
        if reads_embedding {
            read_block(&mut self.embedding_weights, records)?;
        }
        if reads_hidden {
            for block in &mut self.hidden_weights {
                read_block(block, records)?;
            }
        }
        Some(())
    }

    /// Returns the pre-activations of `gate`.
    #[inline(always)]
    fn evaluate(&self, gate: usize, embedding: &Block, hidden: &[Block; VECTORS]) -> i32x4 {
        let compute_dot = |weights: &Block, inputs: &Block| {
            let products: [i32x4; PAIR_COUNT] = from_fn(|pair| weights[pair].dot(inputs[pair]));
            (products[0] + products[1]) + (products[2] + products[3])
        };
        let [reads_embedding, reads_hidden] = Recurrent::get_gate_sources(gate);
        let mut sums = self.biases;
        if reads_embedding {
            sums += compute_dot(&self.embedding_weights, embedding);
        }
        if reads_hidden {
            for (weights, inputs) in self.hidden_weights.iter().zip(hidden) {
                sums += compute_dot(weights, inputs);
            }
        }
        sums >> Recurrent::WEIGHT_BITS
    }
}

#[inline(always)]
fn read_block(block: &mut Block, records: &mut &[u8]) -> Option<()> {
    let offset = i16x8::splat(Recurrent::WEIGHT_OFFSET.into());
    for vectors in block.as_chunks_mut().0 {
        let (&bytes, rest) = records.split_first_chunk()?;
        let bytes = u8x16::from_array(bytes);
        *vectors = [i16x8::from_u8x16_low(bytes) - offset, i16x8::from_u8x16_high(bytes) - offset];
        *records = rest;
    }
    Some(())
}

/// Returns each pair of `values`, repeated for the units of a group.
#[inline(always)]
fn broadcast_pairs(values: i16x8) -> Block {
    let pairs: [i32; PAIR_COUNT] = cast(values);
    from_fn(|pair| cast(i32x4::splat(pairs[pair])))
}

/// Advances the state in `scratch` by one step for each of `codes`.
pub(super) fn run_steps(head: &Recurrent<'_>, codes: &[u8], scratch: &mut [i32]) {
    _ = match usize::from(head.unit_count) / LANE_COUNT {
        1 => run_fixed_size_steps::<1>(head, codes, scratch),
        2 => run_fixed_size_steps::<2>(head, codes, scratch),
        3 => run_fixed_size_steps::<3>(head, codes, scratch),
        _ => run_fixed_size_steps::<4>(head, codes, scratch),
    };
}

/// Returns `None` if an index is out of bounds.
#[inline(never)]
fn run_fixed_size_steps<const VECTORS: usize>(
    head: &Recurrent<'_>,
    codes: &[u8],
    scratch: &mut [i32],
) -> Option<()> {
    // Indexed by vector, by group within it, and by gate.
    let mut weights = [const { [const { [Gate::<VECTORS>::ZERO; Cell::MAX_GATES] }; 2] }; VECTORS];
    let mut records = head.gates;
    for group in weights.as_flattened_mut() {
        unroll!(GATE in [0 1 2 3] {
            group[GATE].read(GATE, &mut records)?;
        });
    }
    let state = State::new(scratch, VECTORS * LANE_COUNT)?;
    let stored_hidden = get_vectors::<VECTORS>(state.inputs.get_mut(LANE_COUNT..)?)?;
    let stored_maxima = get_vectors::<VECTORS>(state.maxima)?;
    let hidden_sums = get_vectors::<VECTORS>(state.hidden_sums)?;
    let gated_sums = get_vectors::<VECTORS>(state.gated_sums)?;
    let [embedding_sums] = get_vectors(state.embedding_sums)?;
    let narrow = |values| i16x8::from_i32x8_saturate(i32x8::from_array(values));
    let accumulate = |sums: &mut [i32; LANE_COUNT], values| {
        *sums = (i32x8::from_array(*sums) + i32x8::from_i16x8(values)).to_array();
    };
    let mut hidden = stored_hidden.map(narrow);
    let mut maxima = stored_maxima.map(narrow);
    for &code in codes {
        let embedding = i16x8::from_array(head.get_embedding(code).map(|byte| (byte as i8).into()))
            << (Recurrent::FRACTION_BITS - Recurrent::WEIGHT_BITS);
        accumulate(embedding_sums, embedding);
        let embedding_pairs = broadcast_pairs(embedding);
        let hidden_pairs = hidden.map(broadcast_pairs);
        for (vector, [low_group, high_group]) in weights.iter().enumerate() {
            let previous = Lanes(hidden[vector]);
            let mut gates = [previous; Cell::MAX_GATES];
            unroll!(GATE in [0 1 2 3] {
                let low = low_group[GATE].evaluate(GATE, &embedding_pairs, &hidden_pairs);
                let high = high_group[GATE].evaluate(GATE, &embedding_pairs, &hidden_pairs);
                gates[GATE] = Lanes(i16x8::from_i32x8_saturate(cast([low, high])));
            });
            let [Lanes(next), _] = Cell::Gru.step(gates, previous);
            accumulate(&mut gated_sums[vector], (previous * Lanes(embedding)).0);
            accumulate(&mut hidden_sums[vector], next);
            maxima[vector] = maxima[vector].max(next);
            hidden[vector] = next;
        }
    }
    let widen = |values| i32x8::from_i16x8(values).to_array();
    *stored_hidden = hidden.map(widen);
    *stored_maxima = maxima.map(widen);
    Some(())
}

#[inline(always)]
fn get_vectors<const VECTORS: usize>(
    entries: &mut [i32],
) -> Option<&mut [[i32; LANE_COUNT]; VECTORS]> {
    entries.as_chunks_mut().0.first_chunk_mut()
}
