//! Heads that compute distances to stored points: RBF models and k-nearest neighbors.

use serde::Serialize;

use super::add_to_entry;
use crate::branch::{PREFER_BRANCHLESS, unroll};
use crate::float::{Float, exp2};
use crate::vector::Inputs;
use crate::wire::FieldDecoder;

/// A set of stored points, each with one coefficient per class.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Kernel<'a> {
    /// The number of nearest points that contribute, with equal weights, or zero for an RBF kernel.
    pub neighbor_count: u8,
    /// The RBF kernel's decay rate: each point has the weight `2^(-decay × squared distance)`.
    pub decay: f32,
    /// The points' coordinates: one `i8` per input of each point.
    pub points: &'a [u8],
    /// The points' coefficients: one `i16` per class of each point.
    pub values: &'a [u8],
}

impl<'a> Kernel<'a> {
    /// The maximum value of [`Self::neighbor_count`].
    pub const MAX_NEIGHBORS: usize = 32;
    /// The maximum number of inputs, so that a squared distance fits in 32 bits.
    pub const MAX_INPUTS: usize = 3000;

    /// Decodes a kernel from a member's `body`. Returns `None` if it is malformed.
    pub fn read(body: &'a [u8]) -> Option<Self> {
        let read_fields = |decoder: &mut FieldDecoder<'a>| Self {
            neighbor_count: decoder.read_u8(),
            decay: decoder.read_f32(),
            points: decoder.read_bytes(),
            values: decoder.read_bytes(),
        };
        FieldDecoder::read_list(body, read_fields).next()?
    }

    pub(super) fn is_valid(&self, input_count: usize, class_count: usize) -> bool {
        usize::from(self.neighbor_count) <= Self::MAX_NEIGHBORS
            && (1..=Self::MAX_INPUTS).contains(&input_count)
            && self.points.len() as u64 * 2 * class_count as u64
                == self.values.len() as u64 * input_count as u64
    }

    /// Adds each class's output to `outputs`, as `f32` bits. `query` is a buffer for the rounded
    /// `inputs`.
    #[inline(never)]
    pub(super) fn compute_outputs(
        &self,
        inputs: &mut Inputs<'_>,
        query: &mut [i32],
        outputs: &mut [i32],
    ) {
        for (entry, input_index) in query.iter_mut().zip(0..) {
            *entry = (inputs.get(input_index) + Float(1024.5)).to_int().clamp(0, 2048) - 1024;
        }
        match self.neighbor_count {
            0 => self.add_weighted_points(query, outputs),
            // The usual counts need less stack.
            1..=8 => self.add_nearest_points::<8>(query, outputs),
            _ => self.add_nearest_points::<{ Kernel::MAX_NEIGHBORS }>(query, outputs),
        }
    }

    /// Returns the coordinates of each point, given the number of inputs.
    #[inline(always)]
    fn iter_points(&self, input_count: usize) -> impl Iterator<Item = &'a [u8]> {
        let mut points = self.points;
        core::iter::from_fn(move || {
            let (point, rest) = points.split_at_checked(input_count.max(1))?;
            points = rest;
            Some(point)
        })
    }

    /// Returns the coefficients of the point at `point_index`, followed by those of later points.
    #[inline(always)]
    fn iter_values(&self, point_index: usize, class_count: usize) -> impl Iterator<Item = i32> {
        let values = self.values.as_chunks().0.get(point_index.wrapping_mul(class_count)..);
        values.unwrap_or_default().iter().map(|&bytes| i16::from_le_bytes(bytes).into())
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn add_weighted_points(&self, query: &[i32], outputs: &mut [i32]) {
        for (point_index, point) in self.iter_points(query.len()).enumerate() {
            let squared_distance = compute_squared_distance(point, query, u32::MAX);
            let squared_distance = i32::try_from(squared_distance)
                .map_or_else(|_| Float(squared_distance as f32), Float::from_int);
            let weight = exp2(Float(-self.decay) * squared_distance);
            let values = self.iter_values(point_index, outputs.len());
            for (output, value) in outputs.iter_mut().zip(values) {
                if PREFER_BRANCHLESS || value != 0 {
                    add_to_entry(output, weight * Float::from_int(value));
                }
            }
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn add_nearest_points<const CAPACITY: usize>(&self, query: &[i32], outputs: &mut [i32]) {
        // Squared distances and point indices, farthest first. Of equal distances, the last point
        // counts as the farthest.
        let mut nearest = [(u32::MAX, usize::MAX); CAPACITY];
        let nearest = nearest.get_mut(..self.neighbor_count.into()).unwrap_or_default();
        for (point_index, point) in self.iter_points(query.len()).enumerate() {
            let Some(&(limit, _)) = nearest.first() else { return };
            let squared_distance = compute_squared_distance(point, query, limit);
            if squared_distance < limit {
                replace_farthest(nearest, (squared_distance, point_index));
            }
        }
        // The integer sums are small enough to equal the sums of `f32` values.
        for &(_, point_index) in nearest.iter().filter(|neighbor| neighbor.1 != usize::MAX) {
            let values = self.iter_values(point_index, outputs.len());
            outputs.iter_mut().zip(values).for_each(|(output, value)| *output += value);
        }
        outputs.iter_mut().for_each(|output| *output = Float::from_int(*output).to_entry());
    }
}

/// Removes the first of `nearest`, and inserts `neighbor` before the first entry that is not farther.
#[cfg_attr(target_os = "none", inline(never))]
fn replace_farthest(mut nearest: &mut [(u32, usize)], neighbor: (u32, usize)) {
    while let [vacant, rest @ ..] = nearest {
        match rest.first() {
            Some(&next) if next.0 > neighbor.0 => *vacant = next,
            _ => return *vacant = neighbor,
        }
        nearest = rest;
    }
}

/// Returns the squared distance between `point` and `query`, or any number of at least `limit` if
/// the distance reaches it.
#[cfg_attr(target_os = "none", inline(never))]
fn compute_squared_distance(point: &[u8], mut query: &[i32], limit: u32) -> u32 {
    let Some(mut point) = point.get(..query.len()) else { return u32::MAX };
    let compute_square = |coordinate: u8, input: i32| {
        let difference = input - i32::from(coordinate as i8);
        (difference * difference) as u32
    };
    let mut sum = 0u32;
    // A host vectorizes the plain loop instead.
    if !PREFER_BRANCHLESS && query.len() >= 8 {
        let (point_blocks, point_rest) = point.as_chunks::<8>();
        let (query_blocks, query_rest) = query.as_chunks::<8>();
        for (coordinates, inputs) in point_blocks.iter().zip(query_blocks) {
            unroll!(INDEX in [0 1 2 3 4 5 6 7] {
                sum = sum.wrapping_add(compute_square(coordinates[INDEX], inputs[INDEX]));
            });
            if sum >= limit {
                return sum;
            }
        }
        (point, query) = (point_rest, query_rest);
    }
    point
        .iter()
        .zip(query)
        .fold(sum, |sum, (&coordinate, &input)| sum.wrapping_add(compute_square(coordinate, input)))
}
