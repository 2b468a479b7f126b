//! The parameters of feature selection.

use serde::{Deserialize, Serialize};

use crate::error::RecipeError;
use crate::params::{Params, check_count};

/// The maximum size of the subsets that a genetic search compares.
const MAX_SUBSET_SIZE: usize = 100;

/// A feature selection method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Selector {
    /// No selection: all features that the budget and the model allow.
    None,
    /// By total weight in the training texts.
    Tfidf,
    /// By chi-square on the classes' totals, as scikit-learn's `chi2`.
    Chi2,
    /// By the greatest chi-square of a class's two-by-two table.
    Chi2Table,
    /// By the mutual information of presence and class, as scikit-learn's `mutual_info_classif`.
    InformationGain,
    /// By the greatest pointwise mutual information with a class.
    MutualInformation,
    /// By analysis of variance, as scikit-learn's `f_classif`.
    FStatistic,
    /// By the squared deviations of the class means, divided by the sum of the class variances.
    FScore,
    /// By loadings on the principal components.
    Pca,
    /// By recursive feature elimination.
    Rfe,
    /// By a genetic search.
    Genetic,
    /// By four rankings, a genetic search in each, and a wrapper over the four.
    Lfspti,
}

impl Selector {
    /// Returns whether the selector searches over subsets, instead of ranking single features.
    pub(crate) fn is_subset_search(self) -> bool {
        matches!(self, Self::Genetic | Self::Lfspti)
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub(crate) struct SelectionParams {
    #[serde(rename = "select")]
    pub(crate) selector: Selector,
    /// The number of features to select. Its default depends on the selector and the model.
    #[serde(rename = "keep")]
    pub(crate) feature_count: Option<usize>,
    /// The number of features that the genetic search keeps from each of LFSPTI's rankings.
    #[serde(rename = "shortlist")]
    pub(super) shortlist_size: usize,
    /// Whether the genetic search also runs a local search from its best individual.
    #[serde(rename = "memetic")]
    pub(super) is_memetic: bool,
}

impl Default for SelectionParams {
    fn default() -> Self {
        Self {
            selector: Selector::None,
            feature_count: None,
            shortlist_size: 15,
            is_memetic: false,
        }
    }
}

impl Params for SelectionParams {
    fn validate(&self) -> Result<(), RecipeError> {
        let max_count = if self.selector.is_subset_search() { MAX_SUBSET_SIZE } else { 1_000_000 };
        check_count("keep", self.feature_count, max_count)?;
        check_count("shortlist", self.shortlist_size, MAX_SUBSET_SIZE)
    }
}
