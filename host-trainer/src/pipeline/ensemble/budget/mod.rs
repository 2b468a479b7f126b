//! Allocates the byte budget among the members' bodies, the term tables and the lexicon tables.

mod allocation;
mod layout;
mod request;

pub(super) use allocation::BudgetAllocation;
