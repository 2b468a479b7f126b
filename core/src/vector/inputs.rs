//! Computation of a head's inputs from the sums.

use super::{SumScale, Vector};
use crate::branch::PREFER_BRANCHLESS;
use crate::cache::Cache;
use crate::float::{Float, nth_root};

/// The way that one sum is normalized by another. The divisor is clamped to at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Normalization {
    /// `dividend / divisor`.
    Plain,
    /// `dividend / sqrt(divisor)`.
    ByRoot,
    /// `cbrt(dividend / divisor)`.
    CubeRoot,
}

impl Normalization {
    /// Returns `dividend` normalized by `divisor`.
    pub fn apply(self, dividend: f32, divisor: f32) -> f32 {
        self.divide(Float(dividend), self.prepare_divisor(Float(divisor))).0
    }

    /// Returns the number to divide by, which depends only on the value of the `divisor` sum.
    #[inline(always)]
    fn prepare_divisor(self, divisor: Float) -> Float {
        let divisor = if divisor < Float::ONE { Float::ONE } else { divisor };
        if self == Self::ByRoot { nth_root(divisor, 2.0) } else { divisor }
    }

    /// Completes [`Self::apply`], given the result of [`Self::prepare_divisor`].
    #[inline(always)]
    fn divide(self, dividend: Float, divisor: Float) -> Float {
        match self {
            Self::Plain | Self::ByRoot => dividend / divisor,
            Self::CubeRoot => {
                Float(nth_root(Float(dividend.0.abs()) / divisor, 3.0).0.copysign(dividend.0))
            }
        }
    }
}

/// One addend of an [`Input`]: a normalized sum, multiplied by a gain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputTerm {
    /// The normalization to apply.
    pub normalization: Normalization,
    /// The index of the sum to normalize.
    pub dividend: u16,
    /// The index of the sum to divide by.
    pub divisor: u16,
    /// The factor on the normalized value.
    pub gain: f32,
}

impl InputTerm {
    /// The encoded length in bytes.
    pub const LEN: usize = 9;

    /// Returns the encoded term.
    pub fn to_bytes(self) -> [u8; Self::LEN] {
        let [a, b] = self.dividend.to_le_bytes();
        let [c, d] = self.divisor.to_le_bytes();
        let [e, f, g, h] = self.gain.to_le_bytes();
        [self.normalization as u8, a, b, c, d, e, f, g, h]
    }

    #[inline(always)]
    fn read(&[discriminant, a, b, c, d, e, f, g, h]: &[u8; Self::LEN]) -> Option<Self> {
        Some(Self {
            normalization: match discriminant {
                0 => Normalization::Plain,
                1 => Normalization::ByRoot,
                2 => Normalization::CubeRoot,
                _ => return None,
            },
            dividend: u16::from_le_bytes([a, b]),
            divisor: u16::from_le_bytes([c, d]),
            gain: f32::from_le_bytes([e, f, g, h]),
        })
    }
}

/// One input of a head: `offset` plus a range of [`InputTerm`]s, which starts at the previous
/// input's `term_end`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input {
    /// The exclusive end index of the input's terms.
    pub term_end: u16,
    /// The input's value when every term is zero.
    pub offset: f32,
}

impl Input {
    /// The encoded length in bytes.
    pub const LEN: usize = 6;

    /// Returns the encoded input.
    pub fn to_bytes(self) -> [u8; Self::LEN] {
        let [a, b] = self.term_end.to_le_bytes();
        let [c, d, e, f] = self.offset.to_le_bytes();
        [a, b, c, d, e, f]
    }

    #[inline(always)]
    fn read(&[a, b, c, d, e, f]: &[u8; Self::LEN]) -> Self {
        Self { term_end: u16::from_le_bytes([a, b]), offset: f32::from_le_bytes([c, d, e, f]) }
    }
}

/// The number of normalized sums that [`Inputs`] caches.
const QUOTIENT_CACHE_LEN: usize = if PREFER_BRANCHLESS { 64 } else { 16 };

/// The bit patterns of normalized sums, which many inputs share, direct-mapped by the dividend's
/// index.
pub(crate) type QuotientCache = Cache<QUOTIENT_CACHE_LEN>;

/// A lazy view of a text's inputs. Each is computed on demand, so their number does not affect the
/// memory used.
pub(crate) struct Inputs<'a> {
    /// The index in the vector of the input that `get(0)` returns.
    pub(crate) first_input: usize,
    vector: &'a Vector<'a>,
    sums: &'a [i32],
    scale: SumScale,
    /// The last divisor of each [`Normalization`]: the index of its sum, and its prepared value.
    divisors: [(u16, Float); 3],
    quotients: &'a mut QuotientCache,
}

impl<'a> Inputs<'a> {
    #[inline(always)]
    pub(crate) fn new(
        vector: &'a Vector<'a>,
        sums: &'a [i32],
        scale: SumScale,
        quotients: &'a mut QuotientCache,
    ) -> Self {
        let divisors = [(u16::MAX, Float::ZERO); _];
        Self { first_input: 0, vector, sums, scale, divisors, quotients }
    }

    #[inline(never)]
    pub(crate) fn get(&mut self, input_index: usize) -> Float {
        let Some((offset, mut terms)) =
            get_input_terms(self.vector, self.first_input.wrapping_add(input_index))
        else {
            return Float::ZERO;
        };
        let mut total = Float(offset);
        while let Some((term, rest)) = terms.split_first_chunk::<{ InputTerm::LEN }>() {
            terms = rest;
            let [_, low, high, ..] = *term;
            if self.get_sum(u16::from_le_bytes([low, high])) != 0 {
                total = total + self.compute_term(term);
            }
        }
        total
    }

    #[inline(always)]
    fn get_sum(&self, index: u16) -> i32 {
        self.sums.get(usize::from(index)).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn get_value(&self, index: u16) -> Float {
        self.scale.apply(index, self.get_sum(index))
    }

    /// Returns the value of the `encoded` [`InputTerm`].
    #[cfg_attr(target_os = "none", inline(never))]
    fn compute_term(&mut self, encoded: &[u8; InputTerm::LEN]) -> Float {
        let Some(term) = InputTerm::read(encoded) else { return Float::ZERO };
        // The slot determines the low bits of the dividend, so the normalization takes their place.
        let slot = usize::from(term.dividend) % QUOTIENT_CACHE_LEN;
        let key = u32::from(term.divisor) << 16
            | u32::from(term.dividend & !3)
            | term.normalization as u32;
        let quotient = self.quotients.get(slot, key).unwrap_or_else(|| {
            let quotient = self.compute_quotient(term.normalization, term.dividend, term.divisor);
            self.quotients.insert(slot, key, quotient.to_entry())
        });
        Float(term.gain) * Float::from_entry(quotient)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn compute_quotient(
        &mut self,
        normalization: Normalization,
        dividend: u16,
        divisor: u16,
    ) -> Float {
        if self.divisors[normalization as usize].0 != divisor {
            let prepared = normalization.prepare_divisor(self.get_value(divisor));
            self.divisors[normalization as usize] = (divisor, prepared);
        }
        normalization.divide(self.get_value(dividend), self.divisors[normalization as usize].1)
    }
}

impl<'a> Vector<'a> {
    /// Returns the terms of the input at `input_index`, or nothing if it is out of bounds.
    pub fn list_input_terms(
        &self,
        input_index: usize,
    ) -> impl Iterator<Item = InputTerm> + use<'a> {
        let (_, terms) = get_input_terms(self, input_index).unwrap_or_default();
        terms.as_chunks().0.iter().filter_map(InputTerm::read)
    }
}

/// Returns the offset and the encoded terms of the input at `input_index`, or `None` if it is out
/// of bounds.
#[inline(always)]
fn get_input_terms<'a>(vector: &Vector<'a>, input_index: usize) -> Option<(f32, &'a [u8])> {
    let input = Input::read(get_record(vector.inputs, input_index)?);
    // For the first input, the wrapped offset is out of bounds.
    let start = get_record(vector.inputs, input_index.wrapping_sub(1))
        .map_or(0, |previous| Input::read(previous).term_end);
    let get_offset = |term_index: u16| usize::from(term_index) * InputTerm::LEN;
    let terms = vector.input_terms.get(get_offset(start)..get_offset(input.term_end))?;
    Some((input.offset, terms))
}

/// Returns the record at `index` of `bytes`. Unlike `as_chunks`, it needs no division.
#[inline(always)]
fn get_record<const LEN: usize>(bytes: &[u8], index: usize) -> Option<&[u8; LEN]> {
    bytes.get(index.wrapping_mul(LEN)..)?.first_chunk()
}

pub(super) fn are_valid(vector: &Vector<'_>) -> bool {
    let is_term_valid = |term| {
        InputTerm::read(term)
            .is_some_and(|term| u32::from(term.dividend.max(term.divisor)) < vector.sum_count)
    };
    vector.input_count() * Input::LEN == vector.inputs.len()
        && matches!(vector.input_terms.as_chunks(), (terms, []) if terms.iter().all(is_term_valid))
        && (0..vector.input_count())
            .all(|input_index| get_input_terms(vector, input_index).is_some())
}
