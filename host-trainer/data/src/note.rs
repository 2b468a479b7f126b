//! Diagnostics about how a file was read.

use std::path::PathBuf;

use lexmote_io::escape::quote_excerpt;

use crate::error::ColumnRef;
use crate::limits;
use crate::stars::StarScale;

/// A decision of the reader that the user should see, since an option can change it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Note {
    /// The input is not UTF-8.
    #[error("read as {name}")]
    Encoding {
        /// The name of the encoding.
        name: &'static str,
    },
    /// One of several tables was read.
    #[error("read {kind} {selected:?} of {}", names.join(", "))]
    Sheet {
        /// What the format calls a table, such as `sheet`.
        kind: &'static str,
        /// The table that was read.
        selected: String,
        /// Every table in the file.
        names: Vec<String>,
    },
    /// The first row is data.
    #[error("found no header, so the first row is data")]
    NoHeader,
    /// Rows above the header were skipped.
    #[error("skipped above the header: row {}", join_items(rows))]
    SkippedTitles {
        /// Their numbers.
        rows: Vec<u64>,
    },
    /// A row under the header continues it.
    #[error("row {row} is more of the header, not data")]
    ExtraHeader {
        /// Its number.
        row: u64,
    },
    /// JSON records have more keys than [`limits::MAX_COLUMN_COUNT`].
    #[error(
        "the records have more than the limit of {} columns; the later keys cannot be chosen",
        limits::MAX_COLUMN_COUNT
    )]
    TooManyKeys,
    /// These columns were chosen.
    #[error("text from {}{}{}", join_items(text), if labels.is_empty() { "" } else { "; labels from " }, join_items(labels))]
    Columns {
        /// The text columns.
        text: Vec<ColumnRef>,
        /// The label columns, if labels are read.
        labels: Vec<ColumnRef>,
    },
    /// Several spellings are one label.
    #[error("{most_common:?} and {} are one label, {label:?}", join_items(others.iter().map(|other| format!("{other:?}"))))]
    MergedSpellings {
        /// The most common spelling.
        most_common: String,
        /// The other spellings.
        others: Vec<String>,
        /// The label that they become.
        label: String,
    },
    /// A label such as `null` is a missing value.
    #[error("{label:?} is read as no label")]
    ReadAsMissing {
        /// The cell.
        label: String,
    },
    /// A label such as `None` is a class.
    #[error("{label:?} is read as a class")]
    ReadAsClass {
        /// The cell.
        label: String,
    },
    /// The ratings of a column are not out of five.
    #[error("ratings in {} are out of {scale}", quote_excerpt(column))]
    Scale {
        /// The column's name.
        column: String,
        /// The inferred scale.
        scale: StarScale,
    },
    /// The scale of a stream's ratings was inferred from its first rows.
    #[error("ratings are out of {scale}, going by the first rows")]
    StreamScale {
        /// The inferred scale.
        scale: StarScale,
    },
    /// Ratings were requested, and a test set has their classes instead.
    #[error("there are no ratings to convert: the labels are polarities already")]
    AlreadyPolarities,
    /// A row may have several labels.
    #[error("read as multi-label data with {label_count} labels{}", separator.map(|separator| format!(", separated by {separator:?}")).unwrap_or_default())]
    MultiLabel {
        /// The number of distinct labels.
        label_count: usize,
        /// The character at which cells were split, if any.
        separator: Option<char>,
        /// Whether the cells decided it, and not an option or a model.
        is_inferred: bool,
    },
    /// A label that could be a list is one class.
    #[error("{} is read as one class", quote_excerpt(label))]
    UnsplitLabel {
        /// One such label.
        label: String,
        /// The character at which it could be split, or `None` if it is in brackets.
        separator: Option<char>,
    },
    /// Columns that could be the labels of multi-label data are a task each.
    #[error("each of the {column_count} yes-or-no label columns is a separate task")]
    IndicatorTasks {
        /// The number of columns.
        column_count: usize,
    },
    /// A directory was read as a Rasa project.
    #[error("read the Rasa NLU data in {}", join_items(paths.iter().map(|path| path.display())))]
    RasaFiles {
        /// The files with examples, relative to the directory.
        paths: Vec<PathBuf>,
    },
}

fn join_items(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
