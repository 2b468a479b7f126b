//! Conversion of tokens to a dense vector of bounded size. Requires the cargo feature `ensembles`.
//!
//! A [`DenseExtractor`] emits a text's stylometric counts, terms and lexicon keys. [`Table`]s
//! accumulate those into *sums*, and each *input* of a head is a linear combination of normalized
//! sums. The trainer folds feature selection, scaling and every linear reduction into the tables.

mod counter;
mod dense_extractor;
mod inputs;
mod length;
mod lookup;
mod table;

use serde::Serialize;

pub use counter::Counter;
pub use dense_extractor::{DenseExtractor, TermKind, TermSink};
pub use inputs::{Input, InputTerm, Normalization};
pub(crate) use inputs::{Inputs, QuotientCache};
pub(crate) use length::SumScale;
pub use length::TextLength;
pub use lookup::{LexiconKeyKinds, LookupContext, PosHint};
pub use table::Table;
pub(crate) use table::Tables;

use crate::wire::FieldDecoder;

/// The definition of the feature vector that an ensemble's members read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Vector<'a> {
    /// The kinds of term to extract.
    pub terms: TermSettings,
    /// The number of sums. The first [`Counter::COUNT`] are the [`Counter`]s.
    pub sum_count: u32,
    /// The encoded [`Table`]s, concatenated.
    pub tables: &'a [u8],
    /// The encoded [`InputTerm`]s, concatenated.
    pub input_terms: &'a [u8],
    /// The encoded [`Input`]s, concatenated.
    pub inputs: &'a [u8],
}

/// The kinds of term to extract from a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct TermSettings {
    /// Whether each token is a term.
    pub unigrams: bool,
    /// Whether each pair of adjacent tokens is a term.
    pub bigrams: bool,
    /// Whether a term that is in the duplicate filter is ignored, which gives binary features.
    pub drops_duplicates: bool,
}

impl<'a> Vector<'a> {
    /// The maximum number of tables.
    pub const MAX_TABLES: usize = 12;
    /// The maximum number of sums, of input terms and of inputs.
    pub const MAX_LEN: usize = 0xFF00;

    pub(crate) fn read(decoder: &mut FieldDecoder<'a>) -> Self {
        Self {
            terms: TermSettings {
                unigrams: decoder.read_bool(),
                bigrams: decoder.read_bool(),
                drops_duplicates: decoder.read_bool(),
            },
            sum_count: decoder.read_varint(),
            tables: decoder.read_bytes(),
            input_terms: decoder.read_bytes(),
            inputs: decoder.read_bytes(),
        }
    }

    /// Returns the tables, in stored order.
    pub fn tables(&self) -> impl Iterator<Item = Table<'a>> + use<'a> {
        FieldDecoder::read_valid_list(self.tables, Table::read)
    }

    /// Returns the number of inputs.
    pub fn input_count(&self) -> usize {
        self.inputs.len() / Input::LEN
    }

    pub(crate) fn is_valid(&self) -> bool {
        let sum_count = self.sum_count as usize;
        (Counter::COUNT..=Self::MAX_LEN).contains(&sum_count)
            && FieldDecoder::read_list(self.tables, Table::read).count() <= Self::MAX_TABLES
            && FieldDecoder::read_list(self.tables, Table::read)
                .all(|table| table.is_some_and(|table| table.is_valid(sum_count)))
            && inputs::are_valid(self)
    }
}
