//! Imports reviews from spreadsheets, and exports them.
//!
//! An import reads a [`Sheet`], resolves the owner's [`Choices`] to a [`Mapping`], parses each row,
//! matches the rows to stored reviews, and yields a [`Plan`] that is previewed and then applied.

mod annotations;
mod dates;
mod export;
mod lookalike_policy;
mod mapping;
mod matching;
mod plan;
mod rating_words;
mod report;
mod row;
mod sheet;

pub(crate) use dates::DateOrder;
pub(crate) use export::export_reviews;
pub(crate) use lookalike_policy::LookalikePolicy;
pub(crate) use mapping::{Choices, Mapping};
pub(crate) use plan::{Plan, import_sheet};
pub(crate) use report::Report;
pub(crate) use sheet::{ReadFailure, Sheet};
