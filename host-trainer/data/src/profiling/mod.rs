//! Describes a column by its name and its cells, for the detection of headers and column roles.

pub(crate) mod cells;
pub(crate) mod names;
pub(crate) mod vocabulary;
