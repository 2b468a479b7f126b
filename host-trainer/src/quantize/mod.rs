//! Compact storage: the symmetric quantizer, weight tables, perfect hashes and serialization.

mod checked_perfect_hash;
pub(crate) mod perfect_hash;
mod serialize;
mod symmetric;
mod weight_table;

pub(crate) use checked_perfect_hash::OwnedCheckedPerfectHash;
pub(crate) use perfect_hash::{MAX_FEATURES, OwnedPerfectHash, compute_tie_breaker};
pub(crate) use serialize::encode;
pub(crate) use symmetric::{MAX_INT8, MAX_INT16, compute_scale, round_to_byte};
pub(crate) use weight_table::OwnedWeightTable;
