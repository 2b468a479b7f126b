//! Conversion of features to scores. Each head is one section of the model file.

#[cfg(feature = "ensembles")]
pub mod ensemble;
mod linear;
#[cfg(any(feature = "networks", feature = "recurrent"))]
pub mod network;
#[cfg(feature = "low-rank")]
mod projection;
#[cfg(feature = "recurrent")]
mod recurrent;
#[cfg_attr(
    all(any(target_feature = "sse2", target_feature = "neon"), not(target_os = "none")),
    path = "batch.rs"
)]
mod scorer;
mod vocabulary;

#[cfg(feature = "ensembles")]
pub use ensemble::Ensemble;
#[cfg(feature = "ensembles")]
pub(crate) use ensemble::EnsembleScorer;
pub use linear::Linear;
pub(crate) use linear::scale_sum;
#[cfg(feature = "low-rank")]
pub use projection::Projection;
#[cfg(feature = "recurrent")]
pub(crate) use recurrent::RecurrentScorer;
#[cfg(feature = "recurrent")]
pub use recurrent::{Recurrent, TokenKeys};
pub(crate) use scorer::{LookupQueue, Scorer};
pub(crate) use vocabulary::Vocabulary;

pub use crate::weight_table::WeightTable;
