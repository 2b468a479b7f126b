//! The GRU's steps on a microcontroller, which reads the weights in place.

use core::cell::Cell as SharedCell;
use core::ops::{Add, Mul, Sub};

use super::Recurrent;
use super::state::State;
use crate::branch::{keep_branch, unroll};
use crate::heads::network::{Cell, Number};

/// The number of tokens that wait for their steps. More would only delay the work.
#[cfg_attr(test, allow(dead_code))]
pub(super) const QUEUE_CAPACITY: usize = 1;

const GROUP_LEN: usize = Recurrent::GROUP_LEN;
const BLOCK_LEN: usize = Recurrent::EMBEDDING_DIM;
const ONE: i32 = 1 << Recurrent::FRACTION_BITS;

type Block = [i32; BLOCK_LEN];
/// The weighted sums of a group of units, indexed by gate and then by unit.
type GroupSums = [[SharedCell<i32>; GROUP_LEN]; Cell::MAX_GATES];

/// The inputs that all units read in one step. Since they are cells that may alias the sums, the
/// compiler loads each when it is used. That is faster than spilling copies from a Cortex-M0's registers.
struct StepInputs<'a> {
    embedding: &'a [SharedCell<i32>; BLOCK_LEN],
    hidden_values: &'a [SharedCell<i32>],
    /// For each of the two, the part of a weighted sum that is due to [`Recurrent::WEIGHT_OFFSET`].
    offsets: [i32; 2],
}

/// A fixed-point number. Its sums need no saturation, because `tanh` clamps the only one that can
/// exceed 16 bits.
#[derive(Clone, Copy)]
struct Scalar(i32);

impl Scalar {
    #[inline(always)]
    fn saturate(value: i32) -> Self {
        if i16::try_from(value).is_ok() {
            return Self(value);
        }
        keep_branch();
        Self((value >> 31) ^ i32::from(i16::MAX))
    }
}

impl Number for Scalar {
    #[inline(always)]
    fn tanh(self) -> Self {
        let magnitude = self.0.wrapping_abs();
        if magnitude >= 2 * ONE {
            keep_branch();
            return Self(if self.0 < 0 { -ONE } else { ONE });
        }
        Self(self.0.wrapping_sub(self.0.wrapping_mul(magnitude) >> (Recurrent::FRACTION_BITS + 2)))
    }

    #[inline(always)]
    fn sigmoid(self) -> Self {
        Self((Self(self.0 >> 1).tanh().0 >> 1).wrapping_add(ONE / 2))
    }
}

impl Add for Scalar {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Scalar {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Mul for Scalar {
    type Output = Self;

    #[inline(always)]
    #[expect(clippy::suspicious_arithmetic_impl, reason = "the shift rescales the product")]
    fn mul(self, other: Self) -> Self {
        Self(self.0.wrapping_mul(other.0) >> Recurrent::FRACTION_BITS)
    }
}

/// Advances the state in `scratch` by one step for each of `codes`.
pub(super) fn run_steps(head: &Recurrent<'_>, codes: &[u8], scratch: &mut [i32]) {
    codes.iter().for_each(|&code| _ = run_step(head, code, scratch));
}

/// Returns `None` if an index is out of bounds.
#[inline(never)]
fn run_step(head: &Recurrent<'_>, code: u8, scratch: &mut [i32]) -> Option<()> {
    let state = State::new(scratch, head.unit_count.into())?;
    let (embedding, hidden_values) = state.inputs.split_first_chunk_mut()?;
    let hidden_blocks = hidden_values.as_chunks_mut().0;
    let embedding_total = load_embedding(
        head.get_embedding(code),
        embedding,
        state.embedding_sums.first_chunk_mut()?,
    );
    let mut hidden_total = 0i32;
    for (hidden, sums) in hidden_blocks.iter().zip(state.gated_sums.as_chunks_mut().0) {
        hidden_total = hidden_total.wrapping_add(add_gated_embedding(hidden, embedding, sums));
    }
    let inputs = StepInputs {
        embedding: SharedCell::from_mut(embedding).as_array_of_cells(),
        hidden_values: SharedCell::from_mut(hidden_values).as_slice_of_cells(),
        offsets: [embedding_total, hidden_total]
            .map(|total| total.wrapping_mul(Recurrent::WEIGHT_OFFSET.into())),
    };
    let mut records = head.gates;
    let sums = GroupSums::default();
    for (previous, next) in
        inputs.hidden_values.as_chunks().0.iter().zip(state.next_hidden.as_chunks_mut().0)
    {
        records = compute_group_sums(records, &inputs, &sums)?;
        step_group(&sums, previous, next);
    }
    let pooled = state.hidden_sums.as_chunks_mut().0.iter_mut().zip(state.maxima.as_chunks_mut().0);
    let blocks = state.next_hidden.as_chunks().0.iter().zip(inputs.hidden_values.as_chunks().0);
    for ((next, hidden), (sums, maxima)) in blocks.zip(pooled) {
        pool_block(next, hidden, sums, maxima);
    }
    Some(())
}

/// Converts `stored` to `embedding`, adds that to `sums`, and returns the sum of its components.
#[inline(never)]
fn load_embedding(stored: &[u8; BLOCK_LEN], embedding: &mut Block, sums: &mut Block) -> i32 {
    let mut total = 0i32;
    unroll!(INDEX in [0 1 2 3 4 5 6 7] {
        let value = i32::from(stored[INDEX] as i8) << (Recurrent::FRACTION_BITS - Recurrent::WEIGHT_BITS);
        embedding[INDEX] = value;
        sums[INDEX] = sums[INDEX].wrapping_add(value);
        total = total.wrapping_add(value);
    });
    total
}

/// Adds the products of `hidden` and `embedding` to `sums`, and returns the sum of `hidden`.
#[inline(never)]
fn add_gated_embedding(hidden: &Block, embedding: &Block, sums: &mut Block) -> i32 {
    let mut total = 0i32;
    unroll!(INDEX in [0 1 2 3 4 5 6 7] {
        sums[INDEX] = sums[INDEX].wrapping_add((Scalar(hidden[INDEX]) * Scalar(embedding[INDEX])).0);
        total = total.wrapping_add(hidden[INDEX]);
    });
    total
}

/// Writes the `sums` of the group whose records start `records`, and returns the later records.
#[inline(never)]
fn compute_group_sums<'a>(
    mut records: &'a [u8],
    inputs: &StepInputs<'_>,
    sums: &GroupSums,
) -> Option<&'a [u8]> {
    unroll!(GATE in [0 1 2 3] {
        let [reads_embedding, reads_hidden] = Recurrent::get_gate_sources(GATE);
        let [embedding_offset, hidden_offset] = inputs.offsets;
        let offset = (embedding_offset * i32::from(reads_embedding))
            .wrapping_add(hidden_offset * i32::from(reads_hidden));
        let biases;
        (biases, records) = records.split_first_chunk()?;
        load_biases(biases, offset, &sums[GATE]);
        let mut weights;
        if reads_embedding {
            (weights, records) = records.split_first_chunk()?;
            add_block_products(weights, inputs.embedding, &sums[GATE]);
        }
        if reads_hidden {
            for block in inputs.hidden_values.as_chunks().0 {
                (weights, records) = records.split_first_chunk()?;
                add_block_products(weights, block, &sums[GATE]);
            }
        }
    });
    Some(records)
}

#[inline(always)]
fn load_biases(biases: &[u8; GROUP_LEN], offset: i32, sums: &[SharedCell<i32>; GROUP_LEN]) {
    let offset = offset.wrapping_add(i32::from(Recurrent::WEIGHT_OFFSET) << Recurrent::BIAS_SHIFT);
    unroll!(UNIT in [0 1 2 3] {
        sums[UNIT].set((i32::from(biases[UNIT]) << Recurrent::BIAS_SHIFT).wrapping_sub(offset));
    });
}

/// Adds the dot product of `inputs` and each unit's unsigned `weights` to its entry of `sums`.
#[inline(never)]
fn add_block_products(
    weights: &[u8; GROUP_LEN * BLOCK_LEN],
    inputs: &[SharedCell<i32>; BLOCK_LEN],
    sums: &[SharedCell<i32>; GROUP_LEN],
) {
    unroll!(UNIT in [0 1 2 3] {
        let mut sum = sums[UNIT].get();
        unroll!(INPUT in [0 1 2 3 4 5 6 7] {
            let weight = weights[INPUT / 2 * 2 * GROUP_LEN + 2 * UNIT + INPUT % 2];
            sum = sum.wrapping_add(inputs[INPUT].get().wrapping_mul(weight.into()));
        });
        sums[UNIT].set(sum);
    });
}

#[inline(never)]
fn step_group(
    sums: &GroupSums,
    previous: &[SharedCell<i32>; GROUP_LEN],
    next: &mut [i32; GROUP_LEN],
) {
    unroll!(UNIT in [0 1 2 3] {
        let get_gate = |gate: usize| sums[gate][UNIT].get() >> Recurrent::WEIGHT_BITS;
        // The sigmoids clamp their inputs, so only the candidate's terms need saturation.
        let gates = [Scalar::saturate(get_gate(0)), Scalar(get_gate(1)), Scalar(get_gate(2)), Scalar::saturate(get_gate(3))];
        [Scalar(next[UNIT]), _] = Cell::Gru.step(gates, Scalar(previous[UNIT].get()));
    });
}

/// Copies `next` to `hidden`, and adds it to the pooled `sums` and `maxima`.
#[inline(never)]
fn pool_block(
    next: &Block,
    hidden: &[SharedCell<i32>; BLOCK_LEN],
    sums: &mut Block,
    maxima: &mut Block,
) {
    unroll!(INDEX in [0 1 2 3 4 5 6 7] {
        let value = next[INDEX];
        hidden[INDEX].set(value);
        sums[INDEX] = sums[INDEX].wrapping_add(value);
        if value > maxima[INDEX] {
            maxima[INDEX] = value;
        }
    });
}
