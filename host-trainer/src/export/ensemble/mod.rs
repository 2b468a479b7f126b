//! Encodes an ensemble's section, and computes its size before the members are fitted.

mod head;
mod inputs;
mod section;
pub(crate) mod size;
mod spec;
mod tables;

pub use head::EncodedHead;
pub(crate) use section::QuantizedEnsemble;
pub(crate) use size::compute_linear_capacity;
pub(crate) use spec::{FeatureSources, MemberSpec, VoteSpec};
