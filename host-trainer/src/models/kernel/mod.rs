//! Instance-based models: the RBF SVM and k-nearest neighbours.

mod encode;
mod model;
mod neighbors;
mod params;
mod points;
mod prototypes;
mod smo;
mod svm;

pub(super) use model::{KernelKind, KernelModel};
use params::{KnnParams, RbfSvmParams};
pub(super) use points::PointSet;
pub(super) use prototypes::find_prototypes;

use super::estimator::{Registration, parse_estimator};

pub(super) const MODELS: &[Registration] = &[
    Registration { name: "rbf-svm", keys: &["c", "gamma"], parse: parse_estimator::<RbfSvmParams> },
    Registration { name: "knn", keys: &["neighbours"], parse: parse_estimator::<KnnParams> },
];
