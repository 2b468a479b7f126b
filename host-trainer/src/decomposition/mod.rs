//! Linear dimensionality reduction: PCA and RLPI.

mod graph;
mod lanczos;
mod params;
mod pca;
mod projection;
mod rlpi;

pub(crate) use params::{Reduction, ReductionParams};
pub(crate) use pca::compute_principal_components;
pub(crate) use projection::fit_projection;
