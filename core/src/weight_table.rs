//! The storage formats for quantized weights.

use serde::Serialize;

use crate::arithmetic::divide;
use crate::wire::{FieldDecoder, le};

/// A matrix of quantized weights, with one row per slot.
///
/// The dense formats have no column for a task's first class: only differences between classes
/// affect a prediction, so its weights are implicitly zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum WeightTable<'a> {
    /// Dense: one `i8` per column.
    Bytes(&'a [u8]),
    /// Dense: one 4-bit code per column, low nibble first. Each row is padded to a byte boundary.
    Nibbles {
        /// The codebook: one `i8` weight for each of the 16 codes.
        levels: &'a [u8],
        /// The packed codes.
        codes: &'a [u8],
    },
    /// Sparse: only each feature's largest weights, for models with many classes.
    Sparse {
        /// One `u32` per block of [`WeightTable::SPARSE_BLOCK_LEN`] slots: the index of its first
        /// posting.
        starts: &'a [u8],
        /// One `u16` per slot: the exclusive end of its postings, relative to its block's start.
        ends: &'a [u8],
        /// Two bytes per posting: a column index and an `i8` weight.
        postings: &'a [u8],
    },
    /// Low-rank: one bit per column, and one magnitude per row. The columns are the inputs of a
    /// [`Projection`](crate::heads::Projection), not classes.
    #[cfg(feature = "low-rank")]
    Signs {
        /// The codebook: one `u8` magnitude for each of the 16 codes.
        scales: &'a [u8],
        /// The rows, least significant bit first: a 4-bit code, then one bit per column, which is
        /// set if the weight is positive.
        codes: &'a [u8],
    },
}

impl<'a> WeightTable<'a> {
    /// The number of slots in a block of sparse rows. A block's posting count fits in a `u16`.
    pub const SPARSE_BLOCK_LEN: usize = 128;

    /// The maximum number of columns in the sparse format.
    pub const MAX_SPARSE_COLUMNS: usize = 256;

    #[inline(always)]
    pub(crate) fn read(decoder: &mut FieldDecoder<'a>) -> Self {
        match (decoder.read_u8(), decoder.read_bytes()) {
            (0, weights) => Self::Bytes(weights),
            (1, levels) => Self::Nibbles { levels, codes: decoder.read_bytes() },
            (2, starts) => {
                Self::Sparse { starts, ends: decoder.read_bytes(), postings: decoder.read_bytes() }
            }
            #[cfg(feature = "low-rank")]
            (3, scales) => Self::Signs { scales, codes: decoder.read_bytes() },
            _ => {
                decoder.invalidate();
                Self::Bytes(&[])
            }
        }
    }

    /// Returns the number of leading classes of each task that have no column.
    pub fn implicit_class_count(&self) -> usize {
        usize::from(matches!(self, Self::Bytes(_) | Self::Nibbles { .. }))
    }

    /// Returns whether the columns need a projection to the classes.
    pub(crate) fn is_low_rank(&self) -> bool {
        !matches!(self, Self::Bytes(_) | Self::Nibbles { .. } | Self::Sparse { .. })
    }

    pub(crate) fn is_valid(&self, slot_count: usize, column_count: usize) -> bool {
        match *self {
            Self::Bytes(weights) => has_dimensions(weights, slot_count, column_count),
            Self::Nibbles { levels, codes } => {
                levels.len() == 16 && has_dimensions(codes, slot_count, column_count.div_ceil(2))
            }
            #[cfg(feature = "low-rank")]
            Self::Signs { scales, codes } => {
                scales.len() == 16
                    && crate::sign_rows::get_row_len(column_count)
                        .is_some_and(|row_len| has_dimensions(codes, slot_count, row_len))
            }
            Self::Sparse { starts, ends, postings } => {
                let (mut remaining, excess) = postings.as_chunks::<2>();
                for slot in 0..slot_count {
                    // The rows must be contiguous, in slot order.
                    let Some(row) =
                        self.get_postings(slot).filter(|row| row.as_ptr() == remaining.as_ptr())
                    else {
                        return false;
                    };
                    if row.iter().any(|&[column, _]| usize::from(column) >= column_count) {
                        return false;
                    }
                    remaining = remaining.get(row.len()..).unwrap_or_default();
                }
                starts.len() == slot_count.div_ceil(Self::SPARSE_BLOCK_LEN) * 4
                    && ends.len() == slot_count * 2
                    && remaining.is_empty()
                    && excess.is_empty()
            }
        }
    }

    /// Returns the number of weights that the row at `slot` stores, of `column_count` columns.
    pub fn count_row_weights(&self, slot: usize, column_count: usize) -> usize {
        self.get_postings(slot).map_or(column_count, <[_]>::len)
    }

    /// Adds the row at `slot` to `sums`, which has one entry per column.
    #[inline(always)]
    pub fn add_row(&self, slot: usize, sums: &mut [i32]) {
        match *self {
            Self::Bytes(weights) => {
                // Three classes are the commonest case, and need no loop.
                if let [first_sum, second_sum] = sums {
                    let Some(&[first, second]) = weights.as_chunks().0.get(slot) else { return };
                    add_weight(first_sum, first);
                    add_weight(second_sum, second);
                } else if let Some(rest) = weights.get(slot.wrapping_mul(sums.len())..)
                    && let Some(row) = rest.get(..sums.len())
                {
                    sums.iter_mut().zip(row).for_each(|(sum, &weight)| add_weight(sum, weight));
                }
            }
            Self::Nibbles { .. } => self.add_nibbles(slot, sums),
            Self::Sparse { .. } => self.add_postings(slot, sums),
            #[cfg(feature = "low-rank")]
            Self::Signs { scales, codes } => crate::sign_rows::add_row(scales, codes, slot, sums),
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn add_nibbles(&self, slot: usize, sums: &mut [i32]) {
        let Self::Nibbles { levels, codes } = *self else { return };
        let Some(levels) = levels.first_chunk::<16>() else { return };
        let Some(row) = codes.get(slot.wrapping_mul(sums.len().div_ceil(2))..) else { return };
        let mut sums = sums.iter_mut();
        for &codes in row {
            let Some(sum) = sums.next() else { return };
            add_weight(sum, levels[usize::from(codes & 15)]);
            let Some(sum) = sums.next() else { return };
            add_weight(sum, levels[usize::from(codes >> 4)]);
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn add_postings(&self, slot: usize, sums: &mut [i32]) {
        let Some(mut row) = self.get_postings(slot) else { return };
        let mut add_posting = |&[column, weight]: &[u8; 2]| {
            if let Some(sum) = sums.get_mut(usize::from(column)) {
                add_weight(sum, weight);
            }
        };
        // Unrolled, because a rolled loop's control is a quarter of its instructions.
        while let [first, second, third, rest @ ..] = row {
            add_posting(first);
            add_posting(second);
            add_posting(third);
            row = rest;
        }
        row.iter().for_each(add_posting);
    }

    /// Returns the postings of `slot`, or `None` if they are out of bounds or the table is dense.
    #[cfg_attr(target_os = "none", inline(never))]
    fn get_postings(&self, slot: usize) -> Option<&'a [[u8; 2]]> {
        let Self::Sparse { starts, ends, postings } = self else { return None };
        let block_start = le::read_u32(starts, slot / Self::SPARSE_BLOCK_LEN)?;
        let block = postings.as_chunks().0.get(block_start as usize..)?;
        let mut row = block.get(..le::read_u16(ends, slot)?.into())?;
        if !slot.is_multiple_of(Self::SPARSE_BLOCK_LEN) {
            row = row.get(le::read_u16(ends, slot - 1)?.into()..)?;
        }
        Some(row)
    }
}

/// Returns whether `bytes` has exactly `row_count` rows of `row_len` bytes. The division detects
/// overflow with less stack than a 64-bit product needs on a Cortex-M0.
fn has_dimensions(bytes: &[u8], row_count: usize, row_len: usize) -> bool {
    row_count.wrapping_mul(row_len) == bytes.len()
        && divide(bytes.len() as u32, row_count as u32) as usize == row_len
}

#[inline(always)]
fn add_weight(sum: &mut i32, weight: u8) {
    *sum = sum.wrapping_add((weight as i8).into());
}
