//! Intent classification with rejection: the parameters, the built-in background text, and a test of
//! whether a data set consists of commands.
//!
//! An open-set task has a hidden first class, with an empty label. Its rows are the background and
//! any rows that the user labelled as out of scope.

mod background;
mod commands;
mod hidden_class;
mod overlap;
mod params;

pub(crate) use background::Background;
pub use commands::looks_like_commands;
pub(crate) use hidden_class::{
    add_hidden_class, assign_hidden_class, has_hidden_class, remove_hidden_class,
};
pub(crate) use params::OpenSetParams;
