//! Options that override what is detected about an input file.

use super::{Format, StarScale};

/// How to read a data file. A field left at its default is detected from the file.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The text columns, by name or number from 1. Several are joined.
    pub text: Vec<String>,
    /// The label columns. Each makes a task.
    pub labels: Vec<String>,
    /// Whether a row has a set of labels. If so, the label columns are lists or 0/1 indicators.
    pub multi_label: Option<bool>,
    /// The character between the labels in one cell. It implies [`Self::multi_label`].
    pub label_separator: Option<char>,
    /// The column of row weights.
    pub weight: Option<String>,
    /// A column of group ids, such as authors. No split separates the rows of one group.
    pub group: Option<String>,
    /// Precomputed numeric features to join to the rows.
    pub join: Option<Join>,
    /// Whether the input is a stream that may block, so that columns are detected from the rows
    /// received so far.
    pub is_live: bool,
    /// The file's format.
    pub format: Option<Format>,
    /// The file's encoding, as in `windows-1252`.
    pub encoding: Option<String>,
    /// The delimiter between cells.
    pub separator: Option<u8>,
    /// The workbook's sheet.
    pub sheet: Option<String>,
    /// Whether a row names the columns.
    pub header: Option<bool>,
    /// What numbers in a label column mean.
    pub numbers: Numbers,
    /// The rating scale, for [`Numbers::Stars`].
    pub star_scale: Option<StarScale>,
    /// Labels that are classes, although they look like missing values, such as `null`.
    pub keep_labels: Vec<String>,
    /// Labels that are missing values, such as `None` or `not rated`.
    pub drop_labels: Vec<String>,
    /// The columns to take if none are named and the file has these: a model's, for instance.
    pub preferred: ColumnNames,
}

impl ReadOptions {
    /// Returns whether the file defines the tasks, as opposed to being tested against the
    /// [preferred](Self::preferred) columns of a model or a training set.
    pub(crate) fn is_for_training(&self) -> bool {
        self.preferred.labels.is_empty()
    }

    /// Returns whether the labels are to be read as multi-label data, or `None` if the cells decide.
    pub(crate) fn resolve_multi_label(&self) -> Option<bool> {
        let recorded = (!self.is_for_training()).then_some(self.preferred.is_multi_label);
        self.multi_label.or(self.label_separator.map(|_| true)).or(recorded)
    }

    /// Returns whether an option that applies only to tables is set.
    pub(crate) fn describes_table(&self) -> bool {
        !self.text.is_empty() || self.separator.is_some() || self.header.is_some()
    }
}

/// A table of precomputed features, and the id column that joins it to a data set.
#[derive(Clone, Debug)]
pub struct Join {
    /// The table. Its ids are in the column of the same name, or else in its first.
    pub path: std::path::PathBuf,
    /// The data set's column of ids.
    pub id: String,
}

/// The columns that a model or a data set came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ColumnNames {
    /// The text columns.
    pub text: Vec<String>,
    /// The label columns.
    pub labels: Vec<String>,
    /// Whether the label columns were read as multi-label data.
    pub is_multi_label: bool,
    /// The character at which the label cells were split, if any.
    pub label_separator: Option<char>,
}

/// What numbers in a label column mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbers {
    /// Inferred as classes or scores, from the number of distinct values and the column name.
    #[default]
    Auto,
    /// Each number is a class.
    Classes,
    /// Ratings, read as negative, neutral or positive. See
    /// [`ReadOptions::star_scale`].
    Stars,
    /// Scores, discretized into this many quantile bins.
    Bins(usize),
}
