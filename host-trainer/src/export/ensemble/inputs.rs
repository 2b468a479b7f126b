//! Compiles the members' inputs into the accumulators that a device updates.
//!
//! Linear terms that have the same divisor are folded into one accumulator. A linear model therefore
//! needs one accumulator per class and divisor, however many terms and categories it weights.

use std::collections::BTreeMap;

use lexmote_core::vector::{Counter, Input, InputTerm, Normalization, Vector};
use rustc_hash::FxHashSet;

use super::size::SINGLE_TERMS_PER_TABLE;
use super::spec::FeatureSources;
use super::tables::{SparseWeights, TableId, encode_table};
use crate::feature_extraction::{AccumulatorId, LinearExpression};

/// The encoded arrays from which a device computes the inputs of all members.
#[derive(Default)]
pub(super) struct EncodedInputs {
    pub(super) accumulator_count: usize,
    pub(super) table_bytes: Vec<u8>,
    pub(super) addend_bytes: Vec<u8>,
    pub(super) input_bytes: Vec<u8>,
    /// The keys of all tables.
    pub(super) keys: FxHashSet<u32>,
}

/// An accumulator's table, or `None` for a built-in counter, and its index there.
type AccumulatorSlot = (Option<TableId>, usize);

/// One addend of an input: `gain` times the ratio of two accumulators under `normalization`.
struct Addend {
    normalization: Normalization,
    dividend: AccumulatorSlot,
    divisor: AccumulatorSlot,
    gain: f32,
}

#[derive(Default)]
struct AccumulatorAllocator {
    weights_by_table: BTreeMap<TableId, Vec<SparseWeights>>,
    /// The accumulators of a single key, by lexicon and key. Inputs reuse them with different gains.
    single_key_accumulators: BTreeMap<(Option<usize>, u32), AccumulatorSlot>,
    single_term_count: usize,
}

impl AccumulatorAllocator {
    /// Returns an accumulator and a gain whose product is the sum with `weights`. The weights are on
    /// the accumulators of `lexicon`, or on terms if it is `None`.
    fn allocate(
        &mut self,
        lexicon: Option<usize>,
        weights: SparseWeights,
    ) -> (AccumulatorSlot, f32) {
        let &[(key, gain)] = &weights[..] else {
            let table = lexicon.map_or(TableId::WeightedTerms, TableId::Lexicon);
            return (self.push_accumulator(table, weights), 1.0);
        };
        let existing = self.single_key_accumulators.get(&(lexicon, key)).copied();
        let accumulator = existing.unwrap_or_else(|| {
            let term_table = TableId::SingleTerms(self.single_term_count / SINGLE_TERMS_PER_TABLE);
            self.single_term_count += usize::from(lexicon.is_none());
            self.push_accumulator(lexicon.map_or(term_table, TableId::Lexicon), vec![(key, 1.0)])
        });
        self.single_key_accumulators.insert((lexicon, key), accumulator);
        (accumulator, gain)
    }

    fn push_accumulator(&mut self, table: TableId, weights: SparseWeights) -> AccumulatorSlot {
        let accumulators = self.weights_by_table.entry(table).or_default();
        accumulators.push(weights);
        (Some(table), accumulators.len() - 1)
    }

    /// Returns the accumulator of `operand`; `None` for a precomputed feature, which a device lacks.
    fn allocate_operand(&mut self, operand: AccumulatorId) -> Option<AccumulatorSlot> {
        match operand {
            AccumulatorId::Counter(counter) => Some((None, counter)),
            AccumulatorId::Lexicon(lexicon, index) => {
                Some(self.allocate(Some(lexicon), vec![(index.into(), 1.0)]).0)
            }
            AccumulatorId::Precomputed(_) => None,
        }
    }

    /// Returns the addends of `expression`; `None` if it uses a precomputed feature.
    fn compile_expression(
        &mut self,
        sources: &FeatureSources<'_>,
        expression: &LinearExpression,
    ) -> Option<Vec<Addend>> {
        let mut addends = Vec::new();
        // Keyed by lexicon and divisor.
        let mut foldable_weights = BTreeMap::<(usize, AccumulatorId), SparseWeights>::new();
        if !expression.terms.is_empty() {
            let (dividend, gain) = self.allocate(None, expression.terms.clone());
            let divisor = (None, sources.term_divisor as usize);
            addends.push(Addend { normalization: Normalization::ByRoot, dividend, divisor, gain });
        }
        for &(index, weight) in
            expression.dense_features.iter().filter(|&&(_, weight)| weight != 0.0)
        {
            let feature = &sources.dense_features[index];
            match (feature.normalization, feature.numerator) {
                (Normalization::Plain, AccumulatorId::Lexicon(lexicon, accumulator)) => {
                    let weights =
                        foldable_weights.entry((lexicon, feature.denominator)).or_default();
                    weights.push((accumulator.into(), weight));
                }
                (normalization, dividend) => addends.push(Addend {
                    normalization,
                    dividend: self.allocate_operand(dividend)?,
                    divisor: self.allocate_operand(feature.denominator)?,
                    gain: weight,
                }),
            }
        }
        for ((lexicon, divisor), weights) in foldable_weights {
            let (dividend, gain) = self.allocate(Some(lexicon), weights);
            let divisor = self.allocate_operand(divisor)?;
            addends.push(Addend { normalization: Normalization::Plain, dividend, divisor, gain });
        }
        Some(addends)
    }
}

/// Encodes one input for each of `expressions`; `None` if the format cannot represent them.
pub(super) fn encode_inputs(
    sources: &FeatureSources<'_>,
    expressions: &[LinearExpression],
) -> Option<EncodedInputs> {
    let mut allocator = AccumulatorAllocator::default();
    let addends_by_input = expressions
        .iter()
        .map(|expression| allocator.compile_expression(sources, expression))
        .collect::<Option<Vec<_>>>()?;
    let mut encoded = EncodedInputs { accumulator_count: Counter::COUNT, ..Default::default() };
    // For each table, the global index of its first accumulator, and each accumulator's scale.
    let mut layout = BTreeMap::from([(None, (0, vec![1.0; Counter::COUNT]))]);
    for (&table, accumulators) in &allocator.weights_by_table {
        let encoded_table = encode_table(sources, table, accumulators, encoded.accumulator_count);
        encoded.table_bytes.extend(encoded_table.bytes);
        encoded.keys.extend(encoded_table.keys);
        layout.insert(Some(table), (encoded.accumulator_count, encoded_table.scales));
        encoded.accumulator_count += accumulators.len();
    }
    let resolve = |(table, index): AccumulatorSlot| {
        let (first_index, scales) = &layout[&table];
        ((first_index + index) as u16, scales[index])
    };
    for (expression, addends) in expressions.iter().zip(addends_by_input) {
        for Addend { normalization, dividend, divisor, gain } in addends {
            let (dividend, scale) = resolve(dividend);
            let (divisor, _) = resolve(divisor);
            let gain = gain * normalization.apply(scale, 1.0);
            let addend = InputTerm { normalization, dividend, divisor, gain };
            encoded.addend_bytes.extend(addend.to_bytes());
        }
        let end = (encoded.addend_bytes.len() / InputTerm::LEN) as u16;
        encoded.input_bytes.extend(Input { term_end: end, offset: expression.offset }.to_bytes());
    }
    let addend_count = encoded.addend_bytes.len() / InputTerm::LEN;
    let max_len = encoded.accumulator_count.max(expressions.len()).max(addend_count);
    let table_count = allocator.weights_by_table.len();
    (max_len <= Vector::MAX_LEN && table_count <= Vector::MAX_TABLES).then_some(encoded)
}
