//! The policy for rows that may or may not duplicate a review.

/// What to do with a lookalike: a row that equals a stored or deleted review, but has neither a time of day
/// nor a long text, so that it could be another customer's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum LookalikePolicy {
    /// Treats the row as the stored review if the other rows of its day show that the files
    /// overlap.
    #[default]
    Auto,
    Skip,
    Add,
}
