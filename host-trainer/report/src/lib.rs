//! Self-contained HTML reports of evaluations and grid searches, and their tables as CSV files.
//!
//! ```
//! use lexmote_report::{Error, Report};
//! use lexmote_train::data::Dataset;
//! use lexmote_train::evaluation::Predictions;
//! use lexmote_train::{OwnedModel, PretrainedModel};
//!
//! let model = OwnedModel::new(PretrainedModel::ALL[0].model.into())?;
//! let data = Dataset::from_examples([("Lovely tea", "positive"), ("Cold soup", "negative")]);
//! let predictions = Predictions::from_model(model.bytes(), &data)?;
//! let report = Report {
//!     title: "Reviews",
//!     model: &model,
//!     data: &data,
//!     predictions: &predictions,
//!     folds: None,
//!     curves: &Err(Error::TooFewRows),
//! };
//! assert!(report.render_html()?.contains("Reviews"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod curves;
mod error;
mod error_analysis;
mod page;
mod study_directory;
mod study_page;
mod templates;

pub use curves::Curves;
pub use error::{Error, Result};
pub use page::Report;
pub use study_directory::StudyDirectory;
pub use study_page::render_study_html;
