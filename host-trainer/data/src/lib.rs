//! Reads data files into labelled texts, and splits them. It also reads lexicons.
//!
//! A [`Table`] is rows of cells, whatever the format. A [`Dataset`] is the text and label columns
//! of one. A [`TaskSpec`] says how a label column's values become a model's classes.
//!
//! ```
//! use lexmote_data::{Dataset, TaskSpec};
//!
//! let directory = tempfile::tempdir()?;
//! let path = directory.path().join("reviews.csv");
//! std::fs::write(&path, "review;label\nLovely soup;good\nCold tea;bad\nFine cake;good\n")?;
//!
//! let data = Dataset::read(&path, &Default::default())?;
//! assert_eq!((data.text(1), data.label(1)), ("Cold tea", Some("bad")));
//! assert_eq!(TaskSpec::derive(&data)?[0].labels, ["bad", "good"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod columns;
mod dataset;
mod error;
mod examples;
mod format;
mod label_keys;
mod label_lists;
mod labels;
mod language;
mod leaks;
pub mod lexicon;
pub mod limits;
mod missing;
mod note;
mod numbers;
mod options;
mod precomputed;
mod profiling;
pub mod ragged;
mod records;
pub mod split;
mod stars;
mod table;
mod tasks;
mod texts;
pub mod tokens;

pub use audit::{Audit, Finding};
pub use columns::{ColumnCandidates, Columns};
pub use dataset::Dataset;
pub use error::{
    ArffError, ColumnError, ColumnProblem, ColumnRef, ColumnRole, ColumnSummary, DataError,
    DataErrorKind, ExpectedValue, FormatError, LabelError, LexiconError, RasaError, WeightError,
};
pub use examples::{Example, ExampleReader};
pub use format::Format;
pub use label_keys::{compare_label_keys, normalize_label};
pub use language::{Language, UnknownLanguage};
pub use leaks::{Exclusions, Leak, find_leaks};
pub use missing::is_missing;
pub use note::Note;
pub use options::{ColumnNames, Join, Numbers, ReadOptions};
pub use records::{Record, Records};
pub use stars::{AmbiguousScale, StarScale};
pub use table::{Row, Source, Table, decode_html};
pub use tasks::{
    ClassWeights, GroundTruth, NON_INTERPRETIVE_LABEL, Rule, TaskSpec, is_non_interpretive,
};
pub use texts::{Texts, read_texts, read_unlabelled_texts};
