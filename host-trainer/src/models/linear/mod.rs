//! Linear models: logistic regression, the linear SVM, and SGD on the hinge loss.

mod encode;
mod lbfgs;
mod params;
mod pruning;
mod regularized;
mod sgd;

use std::sync::Arc;

pub(crate) use params::{LinearParams, SgdParams};
pub(crate) use pruning::UnprunedModel;
pub(crate) use regularized::LinearClassifier;
pub(crate) use sgd::SgdClassifier;

use super::estimator::{Registration, parse_estimator};
use crate::params::Params;

pub(super) const MODELS: &[Registration] = &[
    Registration {
        name: "logistic",
        keys: &["c"],
        parse: |table| Ok(Arc::new(LinearClassifier::logistic(Params::from_table(table)?))),
    },
    Registration {
        name: "svm",
        keys: &["c"],
        parse: |table| Ok(Arc::new(LinearClassifier::svm(Params::from_table(table)?))),
    },
    Registration {
        name: "sgd",
        keys: &["rate", "epochs", "lambda"],
        parse: parse_estimator::<SgdParams>,
    },
];
