//! The inputs and table columns that export will create for a set of feature selections.

use std::collections::{BTreeMap, BTreeSet};

use lexmote_core::vector::Normalization;
use rustc_hash::FxHashSet;

use crate::export::ensemble::size;
use crate::feature_extraction::{AccumulatorId, ExtractedFeatures};
use crate::pipeline::ensemble::selection::FeatureSelection;

/// Columns of a lexicon's table that are linear combinations of the same accumulators.
#[derive(Clone)]
pub(super) struct ColumnGroup {
    /// Indices of the lexicon's accumulators.
    pub(super) accumulators: Vec<u16>,
    pub(super) column_count: usize,
}

/// The tables that are keyed by one lexicon's entries.
#[derive(Clone, Default)]
pub(super) struct LexiconLayout {
    /// The columns of its table of accumulators.
    pub(super) groups: Vec<ColumnGroup>,
    /// The embeddings of each sequence model that reads it.
    pub(super) embeddings: Vec<ColumnGroup>,
}

pub(super) struct Layout {
    pub(super) lexicons: Vec<LexiconLayout>,
    /// The size of all that does not depend on the allocation.
    pub(super) fixed_bytes: usize,
}

impl Layout {
    /// Computes the layout of `selections`. `gate_feature` is the dense feature that a gate reads.
    pub(super) fn new(
        features: &ExtractedFeatures<'_>,
        selections: &[FeatureSelection<'_>],
        gate_feature: Option<usize>,
    ) -> Self {
        let mut layout = Self {
            lexicons: vec![LexiconLayout::default(); features.counts.lexicons.len()],
            fixed_bytes: size::count_section_bytes(),
        };
        // The accumulators that inputs read directly, and so share.
        let mut operands = BTreeSet::new();
        let gate_feature = gate_feature.map(|index| &features.dense_features[index]);
        operands.extend(gate_feature.iter().flat_map(|gate| [gate.numerator, gate.denominator]));
        let mut unfolded_terms = FxHashSet::default();
        let mut folded_term_count = 0;
        for selection in selections {
            if selection.member_index == 0 {
                layout.fixed_bytes +=
                    size::count_vote_bytes(selection.class_count, gate_feature.is_some());
            }
            layout.fixed_bytes += size::count_member_bytes(selection.class_count)
                + selection.fixed_size.as_ref().map_or(0, |size| size.byte_count);
            match selection.folded_width {
                Some(width) if selection.member.is_sequential() => {
                    layout.add_embeddings(features, selection, width)
                }
                Some(width) => {
                    layout.add_folded_inputs(features, selection, width, &mut operands);
                    // If only one of its terms fits, that term gets its own accumulator.
                    folded_term_count += usize::from(selection.terms().next().is_some());
                }
                None => {
                    layout.fixed_bytes += size::count_input_bytes(selection.columns.len(), 1);
                    unfolded_terms.extend(selection.terms());
                    let dense_features =
                        selection.dense_features().map(|index| &features.dense_features[index]);
                    operands.extend(
                        dense_features.flat_map(|feature| [feature.numerator, feature.denominator]),
                    );
                }
            }
        }
        layout.fixed_bytes +=
            size::count_single_term_bytes(unfolded_terms.len() + folded_term_count);
        for operand in operands {
            if let AccumulatorId::Lexicon(lexicon, accumulator) = operand {
                layout.lexicons[lexicon]
                    .groups
                    .push(ColumnGroup { accumulators: vec![accumulator], column_count: 1 });
            }
        }
        layout
    }

    /// Adds `width` inputs that each combine all columns of `selection`, and adds the accumulators
    /// that cannot be folded to `operands`.
    fn add_folded_inputs(
        &mut self,
        features: &ExtractedFeatures<'_>,
        selection: &FeatureSelection<'_>,
        width: usize,
        operands: &mut BTreeSet<AccumulatorId>,
    ) {
        // Keyed by lexicon and divisor.
        let mut folded_accumulators = BTreeMap::<(usize, AccumulatorId), Vec<u16>>::new();
        let mut addend_count = usize::from(selection.terms().next().is_some());
        for feature in selection.dense_features().map(|index| &features.dense_features[index]) {
            operands.insert(feature.denominator);
            match (feature.normalization, feature.numerator) {
                (Normalization::Plain, AccumulatorId::Lexicon(lexicon, accumulator)) => {
                    folded_accumulators
                        .entry((lexicon, feature.denominator))
                        .or_default()
                        .push(accumulator);
                }
                (_, dividend) => {
                    operands.insert(dividend);
                    addend_count += 1;
                }
            }
        }
        self.fixed_bytes +=
            size::count_input_bytes(width, addend_count + folded_accumulators.len());
        for ((lexicon, _), accumulators) in folded_accumulators {
            match accumulators[..] {
                [accumulator] => _ = operands.insert(AccumulatorId::Lexicon(lexicon, accumulator)),
                _ => self.lexicons[lexicon]
                    .groups
                    .push(ColumnGroup { accumulators, column_count: width }),
            }
        }
    }

    /// Adds embeddings of `width` dimensions to each lexicon whose word vectors `selection` reads.
    fn add_embeddings(
        &mut self,
        features: &ExtractedFeatures<'_>,
        selection: &FeatureSelection<'_>,
        width: usize,
    ) {
        let mut accumulators_by_lexicon = BTreeMap::<usize, Vec<u16>>::new();
        for index in selection.dense_features() {
            if let AccumulatorId::Lexicon(lexicon, accumulator) =
                features.dense_features[index].numerator
            {
                accumulators_by_lexicon.entry(lexicon).or_default().push(accumulator);
            }
        }
        for (lexicon, accumulators) in accumulators_by_lexicon {
            self.lexicons[lexicon]
                .embeddings
                .push(ColumnGroup { accumulators, column_count: width });
        }
    }
}
