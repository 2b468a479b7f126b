//! Decision trees, bagging, random forests and gradient boosting.

mod bagging;
mod binning;
mod boosting;
mod builder;
mod encode;
mod params;
mod tree;

use std::sync::Arc;

use bagging::{BaggingClassifier, BaggingKind};
use params::BoostingParams;
pub(crate) use params::HoeffdingParams;
pub(crate) use tree::{Node, Tree, TreeEnsemble};

use super::estimator::{Registration, parse_estimator};

pub(super) const MODELS: &[Registration] = &[
    Registration {
        name: "tree",
        keys: &["depth", "min-leaf", "random-splits"],
        parse: |table| Ok(Arc::new(BaggingClassifier::from_table(BaggingKind::SingleTree, table)?)),
    },
    Registration {
        name: "bagging",
        keys: &["trees", "depth", "min-leaf", "random-splits"],
        parse: |table| Ok(Arc::new(BaggingClassifier::from_table(BaggingKind::Bagging, table)?)),
    },
    Registration {
        name: "forest",
        keys: &["trees", "depth", "min-leaf", "random-splits"],
        parse: |table| Ok(Arc::new(BaggingClassifier::from_table(BaggingKind::Forest, table)?)),
    },
    Registration {
        name: "boosting",
        keys: &["rate", "trees", "depth", "min-leaf"],
        parse: parse_estimator::<BoostingParams>,
    },
    Registration { name: "hoeffding", keys: &["depth"], parse: parse_estimator::<HoeffdingParams> },
];
