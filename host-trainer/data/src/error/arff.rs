//! Errors in Weka's ARFF format.

use lexmote_io::escape::quote_excerpt;

/// Why an ARFF file is invalid.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ArffError {
    /// The header does not end.
    #[error("there is no @data line")]
    MissingData,
    /// A line of the header has no valid keyword.
    #[error("expected @relation, @attribute or @data")]
    UnknownKeyword,
    /// An attribute is relational.
    #[error("relational attributes are not supported; flatten them in Weka first")]
    RelationalAttribute,
    /// An attribute's type is invalid.
    #[error("an attribute's type must be numeric, string, date or a list in braces")]
    UnknownType,
    /// An attribute lacks its name or its type.
    #[error("an attribute needs a name and a type")]
    IncompleteAttribute,
    /// A sparse row has an invalid index, or an index without a value.
    #[error("a sparse row must list pairs of an attribute's index and a value")]
    InvalidSparseRow,
    /// A quoted value does not end.
    #[error("a quotation mark is not closed on its line")]
    UnclosedQuote,
    /// A row does not have one value for each attribute.
    #[error("{found} values for {expected} attributes; quote any value with a space or a comma")]
    ValueCount {
        /// The number of attributes.
        expected: usize,
        /// The number of values.
        found: usize,
    },
    /// A nominal attribute does not declare a value.
    #[error("{} is not among the values declared for {attribute}", quote_excerpt(value))]
    UndeclaredValue {
        /// The value.
        value: String,
        /// The attribute's name.
        attribute: String,
    },
}
