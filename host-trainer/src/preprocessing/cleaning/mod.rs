//! The cleaning stages, compiled to the core's rewrite table.

mod cleaner;
mod lists;
mod maps;
mod spelling;
mod vocabulary;

pub(crate) use cleaner::Cleaner;
