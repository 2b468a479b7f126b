//! The linear head: a class's score is its bias plus its summed weights divided by the text's norm.

use core::cell::Cell;

use serde::Serialize;

use super::WeightTable;
use crate::arithmetic::{IS_ARMV6M, divide};
use crate::tasks::{Task, Tasks};
use crate::wire::{FieldDecoder, le};

/// The parameters of a linear classifier. A score difference of 256 doubles the odds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Linear<'a> {
    /// One `u32` per task: the score of one quantized weight unit at a squared norm of one, times
    /// 2^20.
    pub gains: &'a [u8],
    /// One `i16` per class of each task.
    pub biases: &'a [u8],
    /// The quantized weights, with one row per slot.
    pub weights: WeightTable<'a>,
}

impl<'a> Linear<'a> {
    #[inline(always)]
    pub(crate) fn read(decoder: &mut FieldDecoder<'a>) -> Self {
        Self {
            gains: decoder.read_bytes(),
            biases: decoder.read_bytes(),
            weights: WeightTable::read(decoder),
        }
    }

    #[inline(always)]
    pub(crate) fn column_count(&self, tasks: &Tasks<'_>) -> usize {
        tasks.class_count().saturating_sub(tasks.task_count() * self.weights.implicit_class_count())
    }

    /// Returns the column index of `class`, or `None` if its weights are implicitly zero.
    pub(crate) fn get_column(&self, task: &Task<'_>, class: usize) -> Option<usize> {
        let implicit_count = self.weights.implicit_class_count();
        Some(task.first_class - task.index * implicit_count + class.checked_sub(implicit_count)?)
    }

    /// Returns whether the dimensions match `tasks`, `slot_count` and the `rank` of the model's
    /// projection, if it has one.
    pub(crate) fn is_valid(
        &self,
        tasks: &Tasks<'_>,
        slot_count: usize,
        rank: Option<usize>,
    ) -> bool {
        self.gains.len() == tasks.task_count() * 4
            && self.biases.len() == tasks.class_count() * 2
            && self.weights.is_low_rank() == rank.is_some()
            && self.weights.is_valid(slot_count, rank.unwrap_or_else(|| self.column_count(tasks)))
    }

    /// Returns the `factor` to pass to [`scale_sum`] for a task, given the text's `norm`.
    pub(crate) fn compute_scale_factor(&self, task_index: usize, norm: u32) -> u32 {
        divide(self.get_gain(task_index), norm)
    }

    /// Returns the entry of [`Self::gains`] for `task_index`, or zero if there is none.
    pub fn get_gain(&self, task_index: usize) -> u32 {
        le::read_u32(self.gains, task_index).unwrap_or(0)
    }

    /// Returns the bias of the stored `class`, counted over all tasks, or zero if there is none.
    pub fn get_bias(&self, class: usize) -> i32 {
        (le::read_u16(self.biases, class).unwrap_or(0) as i16).into()
    }

    /// Replaces the column sums in `scratch` with class scores. Iterates in reverse, because there
    /// may be fewer columns than classes.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn compute_scores(&self, tasks: &Tasks<'_>, norm: u32, scratch: &mut [i32]) {
        let mut class_end = tasks.class_count();
        for (task_index, &class_count) in tasks.class_counts.iter().enumerate().rev() {
            let first_class = class_end.wrapping_sub(class_count.into());
            let Some(sums) = scratch.get_mut(..class_end) else { return };
            if self.weights.implicit_class_count() != 0 {
                insert_implicit_sum(sums, first_class, task_index);
            }
            let Some(sums) = sums.get_mut(first_class..) else { return };
            let Some(biases) = self.biases.as_chunks().0.get(first_class..) else { return };
            convert_sums(sums, self.compute_scale_factor(task_index, norm), biases);
            class_end = first_class;
        }
    }
}

/// Moves the sums of the last task in `sums` from their columns to their classes, and sets the sum
/// of its `first_class` to zero. Each of the `task_index` tasks before it has one column less than
/// it has classes.
#[cfg_attr(target_os = "none", inline(never))]
fn insert_implicit_sum(sums: &mut [i32], first_class: usize, task_index: usize) {
    let sums = Cell::from_mut(sums).as_slice_of_cells();
    let mut class = sums.len();
    while let Some(entry) = sums.get(class.wrapping_sub(1)) {
        class -= 1;
        if class == first_class {
            return entry.set(0);
        }
        let Some(column) = sums.get(class.wrapping_sub(task_index + 1)) else { return };
        entry.set(column.get());
    }
}

/// Replaces each of one task's `sums` with its score.
#[cfg_attr(target_os = "none", inline(never))]
fn convert_sums(sums: &mut [i32], factor: u32, biases: &[[u8; 2]]) {
    for (sum, bias) in sums.iter_mut().zip(biases) {
        let score = scale_sum(*sum, factor);
        *sum = score + i32::from(i16::from_le_bytes(*bias));
    }
}

/// Converts a `sum` of weights to a score, clamped so that adding or subtracting scores cannot
/// overflow.
#[inline(always)]
pub(crate) fn scale_sum(sum: i32, factor: u32) -> i32 {
    // A 16-bit sum and a 22-bit factor, which are typical, need no clamp and no 64-bit product.
    if IS_ARMV6M && factor >> 22 == 0 && i16::try_from(sum).is_ok() {
        return sum * (factor >> 16) as i32 + ((sum * i32::from(factor as u16)) >> 16);
    }
    scale_wide_sum(sum, factor)
}

#[cfg_attr(target_os = "none", inline(never))]
fn scale_wide_sum(sum: i32, factor: u32) -> i32 {
    const MAX_SCORE: i64 = 1 << 22;
    ((i64::from(sum) * i64::from(factor)) >> 16).clamp(-MAX_SCORE, MAX_SCORE) as i32
}
