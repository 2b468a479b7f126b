//! The sparse design matrix: the coefficient indices that are active in each row.

use crate::calibration::Logits;
use crate::feature_extraction::Corpus;
use crate::linalg::AffineMap;
use crate::ragged::RaggedArray;

/// Bounds the memory of the precomputed rows.
const MAX_CACHED_INDICES: usize = 1 << 26;

/// A corpus with a mapping from its features to coefficient indices.
pub(crate) struct DesignMatrix<'a> {
    pub(crate) corpus: &'a Corpus,
    /// In the unpruned model, a word maps to itself and its character n-grams; in a pruned model, to
    /// the slots that a device would match. Empty for the identity mapping.
    pub(crate) indices_by_feature: RaggedArray<u32>,
    /// The active indices of the first rows, which the solver reads repeatedly in random order.
    cached_rows: RaggedArray<u32>,
}

impl<'a> DesignMatrix<'a> {
    pub(crate) fn new(corpus: &'a Corpus, indices_by_feature: RaggedArray<u32>) -> Self {
        let mut cached_rows = RaggedArray::default();
        let mut buffer = Vec::new();
        for row in corpus.rows.iter() {
            if cached_rows.value_count() < MAX_CACHED_INDICES {
                cached_rows.push(indices_by_feature.concat_rows(row, &mut buffer).iter().copied());
            }
        }
        Self { corpus, indices_by_feature, cached_rows }
    }

    /// Wraps a `corpus` whose features are already coefficient indices.
    pub(crate) fn with_identity_mapping(corpus: &'a Corpus) -> Self {
        Self {
            corpus,
            indices_by_feature: RaggedArray::default(),
            cached_rows: RaggedArray::default(),
        }
    }

    /// Returns the coefficient indices of `row`, which may repeat. An uncached row is built in
    /// `buffer`.
    pub(crate) fn get_active_indices<'b>(
        &'b self,
        row: usize,
        buffer: &'b mut Vec<u32>,
    ) -> &'b [u32] {
        if row < self.cached_rows.len() {
            &self.cached_rows[row]
        } else if self.indices_by_feature.is_empty() {
            &self.corpus.rows[row]
        } else {
            self.indices_by_feature.concat_rows(&self.corpus.rows[row], buffer)
        }
    }

    /// Returns the logits that `weights` gives `rows`.
    pub(crate) fn compute_logits(&self, weights: &AffineMap, rows: &[u32]) -> Logits {
        let mut logits = Logits::zeros(rows.to_vec(), weights.biases.len());
        let mut buffer = Vec::new();
        for (index, &row) in rows.iter().enumerate() {
            let active_indices = self.get_active_indices(row as usize, &mut buffer);
            let feature_value = self.corpus.values[row as usize];
            weights.compute_logits(active_indices, feature_value, &mut logits.values[index]);
        }
        logits
    }
}
