//! The hyperparameters of the networks.

use lexmote_core::heads::ensemble::network::Network;
use lexmote_core::heads::network::Cell;
use serde::Deserialize;

use crate::error::RecipeError;
use crate::params::{Params, check_count, check_range};

/// The kind of hidden layer.
#[derive(Clone, Copy, Debug)]
pub(super) enum Architecture {
    FeedForward,
    Rbf,
    Recurrent(Cell),
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct NetworkParams {
    #[serde(rename = "units")]
    pub(super) unit_count: Option<usize>,
    #[serde(rename = "rate")]
    pub(super) learning_rate: Option<f32>,
    #[serde(rename = "epochs")]
    pub(super) max_epoch_count: Option<usize>,
    /// The dropout rate, over input features or time steps.
    pub(super) dropout: Option<f32>,
    /// An RBF network's initial coefficient; by default, the inverse of the total variance.
    pub(super) gamma: Option<f32>,
    /// Whether every class has the same total weight in the loss.
    #[serde(rename = "balanced")]
    pub(super) is_balanced: bool,
}

impl NetworkParams {
    /// Returns the number of hidden units, or the default of `architecture`. An RBF unit responds
    /// only locally, so an RBF network needs more of them.
    pub(super) fn get_unit_count(&self, architecture: Architecture) -> usize {
        self.unit_count.unwrap_or(if matches!(architecture, Architecture::Rbf) { 32 } else { 16 })
    }

    /// Returns the learning rate, or the default of `architecture`. A plain RNN is unstable at the
    /// rate of the others.
    pub(super) fn get_learning_rate(&self, architecture: Architecture) -> f32 {
        let is_plain_rnn = matches!(architecture, Architecture::Recurrent(Cell::Plain));
        self.learning_rate.unwrap_or(if is_plain_rnn { 0.002 } else { 0.01 })
    }

    pub(super) fn get_max_epoch_count(&self) -> usize {
        self.max_epoch_count.unwrap_or(100)
    }

    pub(super) fn get_dropout(&self) -> f32 {
        self.dropout.unwrap_or(0.2)
    }
}

impl Params for NetworkParams {
    fn validate(&self) -> Result<(), RecipeError> {
        check_count("units", self.unit_count, Network::MAX_UNITS)?;
        check_range("rate", self.learning_rate, 1e-9..=100.0)?;
        check_count("epochs", self.max_epoch_count, 100_000)?;
        check_range("dropout", self.dropout, 0.0..=0.9)?;
        check_range("gamma", self.gamma, 1e-9..=1e6)
    }
}
