//! Errors in the choice of columns.

use std::fmt;

use lexmote_io::escape::quote_excerpt;

/// The number of candidate columns that a message lists.
const MAX_LISTED_CANDIDATES: usize = 6;

/// Why the columns of a table cannot be given their roles, or joined to another table.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ColumnError {
    /// The table is empty.
    #[error("there are no rows of data")]
    NoRows,
    /// The first row is as like a header as like data.
    #[error("it is not clear whether this row is the header")]
    AmbiguousHeader,
    /// No single column fills a role.
    #[error("{}", problem.describe(*role))]
    Unresolved {
        /// The role to fill.
        role: ColumnRole,
        /// Why no column was chosen.
        problem: ColumnProblem,
        /// Every column of the table.
        columns: Vec<ColumnSummary>,
    },
    /// One column was chosen for two roles.
    #[error("{column} cannot be both the text and the label")]
    TextIsLabel {
        /// The column.
        column: ColumnRef,
    },
    /// The only candidates for the label are the output of a model.
    #[error("the table has a model's predictions and no labels; add a label column")]
    OnlyPredictions,
    /// No column remains for the label.
    #[error(
        "found only one column with anything in it, and training or testing needs a text and a label"
    )]
    SingleColumn,
    /// Every row lacks a text or a label.
    #[error("no row has both a text and a label")]
    NoUsableRows,
    /// A stream has several label columns.
    #[error("a stream has one task")]
    SeveralStreamTasks,
    /// A row of a stream has no text.
    #[error("the text is empty")]
    EmptyText,
    /// The table has none of a model's label columns.
    #[error("the model's labels come from {}", names.join(", "))]
    MissingModelColumns {
        /// The names that the model records.
        names: Vec<String>,
    },
    /// A table of precomputed features has no features.
    #[error("the table has no numeric column other than the id column")]
    NoNumericColumn,
    /// A precomputed feature is not a finite number.
    #[error("{} is not a number", quote_excerpt(column))]
    NonNumericFeature {
        /// The feature's name.
        column: String,
    },
    /// Two rows of precomputed features have one id.
    #[error("duplicate id {} with different values", quote_excerpt(id))]
    DuplicateId {
        /// The id.
        id: String,
    },
    /// A row's id has no precomputed features.
    #[error("the precomputed features have no id {}", quote_excerpt(id))]
    MissingId {
        /// The id.
        id: String,
    },
    /// The weight column is also the text or a label.
    #[error("{column} cannot be both the weight and the text or the label")]
    WeightHasOtherRole {
        /// The column.
        column: ColumnRef,
    },
}

/// What a column is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnRole {
    /// The text, or a part of it.
    Text,
    /// The labels.
    Label,
    /// The group that no split separates.
    Group,
    /// The row's weight in training.
    Weight,
    /// The id that joins precomputed features.
    Id,
}

/// Why no single column fills a role.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ColumnProblem {
    /// No column has the requested name.
    UnknownName(String),
    /// Several columns have the requested name.
    RepeatedName(String),
    /// No name was requested, and these candidates, if any, are equally plausible.
    Ambiguous(Vec<ColumnRef>),
}

impl ColumnProblem {
    fn describe(&self, role: ColumnRole) -> String {
        let content = if role == ColumnRole::Text { "text" } else { "labels" };
        match self {
            Self::UnknownName(name) => format!("no column is called {}", quote_excerpt(name)),
            Self::RepeatedName(name) => {
                format!("several columns are called {}", quote_excerpt(name))
            }
            Self::Ambiguous(candidates) if candidates.is_empty() && role == ColumnRole::Text => {
                "no column looks like text".into()
            }
            Self::Ambiguous(candidates) => {
                let listed =
                    candidates.iter().take(MAX_LISTED_CANDIDATES).map(ColumnRef::to_string);
                let rest = (candidates.len() > MAX_LISTED_CANDIDATES).then(|| "others".into());
                let alternatives = listed.chain(rest).collect::<Vec<_>>().join(" or ");
                let colon = if candidates.is_empty() { "" } else { ": " };
                format!("it is not clear which column holds the {content}{colon}{alternatives}")
            }
        }
    }
}

/// A column, which is displayed as its name in quotes, or as `column 3` if it has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnRef {
    /// The index, from 0.
    pub index: usize,
    /// The name, which may be blank.
    pub name: String,
}

impl fmt::Display for ColumnRef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.trim() {
            "" => write!(formatter, "column {}", self.index + 1),
            name => formatter.write_str(&quote_excerpt(name)),
        }
    }
}

/// What a user needs to recognize a column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnSummary {
    /// The name, which may be blank.
    pub name: String,
    /// The first non-blank cell, if the first rows have one.
    pub example: Option<String>,
}
