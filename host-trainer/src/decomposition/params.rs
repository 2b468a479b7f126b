//! The parameters of dimensionality reduction.

use serde::Deserialize;

use crate::error::RecipeError;
use crate::params::{Params, check_count};

/// A dimensionality reduction method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reduction {
    /// No reduction.
    None,
    /// Principal components.
    Pca,
    /// Regularised locality-preserving indexing.
    Rlpi,
    /// Only the mean of the words' vectors, from a word2vec or GloVe file.
    Embedding,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub(crate) struct ReductionParams {
    #[serde(rename = "reduce")]
    pub(crate) method: Reduction,
    #[serde(rename = "dimensions")]
    pub(super) component_count: usize,
    /// Whether RLPI links only texts of one class.
    #[serde(rename = "supervised")]
    pub(super) is_supervised: bool,
    /// The number of nearest neighbours of each text in RLPI's graph.
    #[serde(rename = "links")]
    pub(super) neighbor_count: usize,
}

impl ReductionParams {
    /// Returns the maximum number of components, or `None` if no projection is fitted.
    pub(crate) fn count_components(&self) -> Option<usize> {
        matches!(self.method, Reduction::Pca | Reduction::Rlpi).then_some(self.component_count)
    }
}

impl Default for ReductionParams {
    fn default() -> Self {
        Self {
            method: Reduction::None,
            component_count: 49,
            is_supervised: true,
            neighbor_count: 30,
        }
    }
}

impl Params for ReductionParams {
    fn validate(&self) -> Result<(), RecipeError> {
        check_count("dimensions", self.component_count, 1000)?;
        check_count("links", self.neighbor_count, 200)
    }
}
