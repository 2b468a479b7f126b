//! Errors in fitting and encoding an ensemble.

/// Why a recipe's ensemble cannot be trained.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EnsembleError {
    /// A member has no input feature.
    #[error("no feature is left; check `terms`, `min-count`, `clean` and the lexicons")]
    NoFeatures,
    /// The model learns only from a stream.
    #[error("model `{model}` supports only online learning")]
    OnlineOnly {
        /// The model's name.
        model: &'static str,
    },
    /// The smallest model that the recipe allows exceeds the budget.
    #[error("this recipe's model does not fit {budget} bytes: it takes {byte_count}")]
    ExceedsBudget {
        /// The maximum size of the file.
        budget: usize,
        /// The size of the file.
        byte_count: usize,
    },
    /// The model format cannot represent the ensemble.
    #[error(
        "the model exceeds the maximum of {max_table_count} tables or {max_input_count} inputs; use fewer lexicons, or lower `keep`"
    )]
    ExceedsFormat {
        /// The format's maximum number of lookup tables.
        max_table_count: usize,
        /// The format's maximum number of inputs.
        max_input_count: usize,
    },
}
