//! Small neural networks: one hidden layer (dense, RBF or recurrent) and a linear output layer.
//!
//! Without a teacher, a network is a member of an ensemble. With one, `gru` is a `student`, which is
//! a model's only head.

mod adamw;
mod dual;
mod encode;
mod feed_forward;
mod fit;
mod layer;
mod params;
mod rbf;
mod recurrent;
mod scaling;
mod size;
mod student;
mod training;

use std::sync::Arc;

use fit::NetworkClassifier;
use lexmote_core::heads::network::Cell;
use params::Architecture::{FeedForward, Rbf, Recurrent};

pub(crate) use student::{StudentEstimator, StudentNetwork, StudentTargets};

use super::estimator::Registration;
pub(crate) use super::student_params::StudentParams;

const KEYS: &[&str] = &["rate", "epochs", "units", "dropout"];

pub(super) const MODELS: &[Registration] = &[
    Registration {
        name: "feed-forward",
        keys: KEYS,
        parse: |table| Ok(Arc::new(NetworkClassifier::from_table(FeedForward, table)?)),
    },
    Registration {
        name: "rbf-network",
        keys: &["gamma", "rate", "epochs", "units"],
        parse: |table| Ok(Arc::new(NetworkClassifier::from_table(Rbf, table)?)),
    },
    Registration {
        name: "rnn",
        keys: KEYS,
        parse: |table| Ok(Arc::new(NetworkClassifier::from_table(Recurrent(Cell::Plain), table)?)),
    },
    Registration {
        name: "gru",
        keys: KEYS,
        parse: |table| Ok(Arc::new(NetworkClassifier::from_table(Recurrent(Cell::Gru), table)?)),
    },
    Registration {
        name: "lstm",
        keys: KEYS,
        parse: |table| Ok(Arc::new(NetworkClassifier::from_table(Recurrent(Cell::Lstm), table)?)),
    },
];
