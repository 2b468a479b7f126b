//! A ranking of keys, and the size of the tables that hold each prefix of it.

use rustc_hash::FxHashSet;

use super::layout::{ColumnGroup, LexiconLayout};
use crate::export::ensemble::size::{TableShape, count_table_header_bytes};
use crate::feature_extraction::DocumentCounts;
use crate::lexicon::HashedLexicon;
use crate::pipeline::ensemble::selection::FeatureSelection;
use crate::quantize::MAX_FEATURES;

/// One table, and the row that it stores for each key.
struct TableRows {
    /// The size of its fields other than keys and weights; `None` for embeddings, whose model
    /// counts them.
    header_bytes: Option<usize>,
    column_count: usize,
    /// The number of non-zero weights in each key's row; `None` if the key has no row.
    posting_counts: Vec<Option<u32>>,
}

impl TableRows {
    fn count_bytes(&self, shape: TableShape) -> usize {
        match self.header_bytes {
            Some(header_bytes) => header_bytes + shape.count_table_bytes(),
            // A sequence model keeps at least one key.
            None => {
                TableShape { key_count: shape.key_count.max(1), ..shape }.count_embedding_bytes()
            }
        }
    }

    /// Returns the table that sums the terms of the folded `selections`, among `term_count` terms.
    fn from_terms(
        selections: &[&FeatureSelection<'_>],
        term_count: usize,
        header_bytes: Option<usize>,
    ) -> Self {
        let mut table =
            Self { header_bytes, column_count: 0, posting_counts: vec![None; term_count] };
        for selection in selections {
            let width = selection.folded_width.unwrap_or(0);
            table.column_count += width;
            for term in selection.terms() {
                *table.posting_counts[term as usize].get_or_insert(0) += width as u32;
            }
        }
        table
    }

    /// Returns the table with the column `groups` of `lexicon`.
    fn from_lexicon(
        lexicon: &HashedLexicon<'_>,
        groups: &[ColumnGroup],
        header_bytes: Option<usize>,
    ) -> Self {
        let mut groups_by_accumulator =
            vec![Vec::new(); lexicon.lexicon.score_table.accumulator_count];
        for (group_index, group) in groups.iter().enumerate() {
            for &accumulator in &group.accumulators {
                groups_by_accumulator[usize::from(accumulator)].push(group_index);
            }
        }
        // A key without weights is stored if it hides a less specific key.
        let stores_empty_rows = header_bytes.is_some() && lexicon.has_fallback_keys();
        let mut last_key_by_group = vec![u32::MAX; groups.len()];
        let count_postings = |key_index: u32| {
            let posting_count: usize = (lexicon.get_contributions(key_index).iter())
                .flat_map(|&(accumulator, _)| &groups_by_accumulator[usize::from(accumulator)])
                .filter(|&&group| {
                    std::mem::replace(&mut last_key_by_group[group], key_index) != key_index
                })
                .map(|&group| groups[group].column_count)
                .sum();
            (posting_count > 0 || stores_empty_rows).then_some(posting_count as u32)
        };
        Self {
            header_bytes,
            column_count: groups.iter().map(|group| group.column_count).sum(),
            posting_counts: (0..lexicon.keys.len() as u32).map(count_postings).collect(),
        }
    }
}

/// The keys that a set of tables would hold without a budget.
pub(super) struct TableRequest {
    /// By descending importance.
    pub(super) keys: Vec<u32>,
    /// The size of the tables with no key.
    pub(super) empty_bytes: usize,
    /// For each of `keys`, the bytes that the keys up to that one add to the tables.
    added_bytes: Vec<usize>,
    /// The number of leading keys that occur in the training rows.
    pub(super) observed_count: usize,
    /// The weight in the allocation, relative to the other requests.
    pub(super) priority: f32,
}

impl TableRequest {
    fn new(mut keys: Vec<u32>, tables: &[TableRows], observed_count: usize, priority: f32) -> Self {
        keys.truncate(MAX_FEATURES);
        let mut shapes: Vec<_> = (tables.iter())
            .map(|table| TableShape { column_count: table.column_count, ..TableShape::default() })
            .collect();
        let count_bytes = |shapes: &[TableShape]| -> usize {
            tables.iter().zip(shapes).map(|(table, &shape)| table.count_bytes(shape)).sum()
        };
        let empty_bytes = count_bytes(&shapes);
        let add_key = |&key: &u32| {
            for (table, shape) in tables.iter().zip(&mut shapes) {
                if let Some(posting_count) = table.posting_counts[key as usize] {
                    shape.key_count += 1;
                    shape.posting_count += posting_count as usize;
                }
            }
            count_bytes(&shapes) - empty_bytes
        };
        let added_bytes = keys.iter().map(add_key).collect();
        Self {
            observed_count: observed_count.min(keys.len()),
            keys,
            empty_bytes,
            added_bytes,
            priority,
        }
    }

    /// Interleaves the term rankings of the folded `selections`, without duplicates. Each sequence
    /// model has a table of embeddings, and the other models share one table.
    pub(super) fn from_terms(selections: &[FeatureSelection<'_>], term_count: usize) -> Self {
        let folded = (selections.iter()).filter(|selection| {
            selection.folded_width.is_some() && selection.terms().next().is_some()
        });
        let rankings: Vec<Vec<u32>> =
            folded.clone().map(|selection| selection.terms().collect()).collect();
        let mut seen_terms = FxHashSet::default();
        let keys = (0..rankings.iter().map(Vec::len).max().unwrap_or(0))
            .flat_map(|rank| rankings.iter().filter_map(move |ranking| ranking.get(rank).copied()))
            .filter(|&term| seen_terms.insert(term))
            .collect();
        let (sequential, shared): (Vec<_>, Vec<_>) =
            folded.partition(|selection| selection.member.is_sequential());
        let mut tables: Vec<_> = (sequential.chunks(1))
            .map(|selection| TableRows::from_terms(selection, term_count, None))
            .collect();
        if !shared.is_empty() {
            tables.push(TableRows::from_terms(
                &shared,
                term_count,
                Some(count_table_header_bytes(None)),
            ));
        }
        Self::new(keys, &tables, usize::MAX, 1.0)
    }

    /// Requests the keys of a lexicon that the tables of `layout` store, by descending frequency in
    /// `rows`.
    pub(super) fn from_lexicon(
        counts: &DocumentCounts<'_>,
        lexicon_index: usize,
        layout: &LexiconLayout,
        rows: &[u32],
    ) -> Self {
        let lexicon = &counts.lexicons[lexicon_index];
        let mut tables: Vec<_> = (layout.embeddings.chunks(1))
            .map(|group| TableRows::from_lexicon(lexicon, group, None))
            .collect();
        if !layout.groups.is_empty() {
            let header_bytes = count_table_header_bytes(Some(lexicon.key_kinds));
            tables.push(TableRows::from_lexicon(lexicon, &layout.groups, Some(header_bytes)));
        }
        let frequencies = DocumentCounts::compute_document_frequencies(
            &counts.lexicon_matches[lexicon_index],
            lexicon.keys.len(),
            rows,
        );
        let is_observed = |key: &u32| frequencies[*key as usize] > 0;
        let is_useful = |key: &u32| {
            let mut posting_counts =
                tables.iter().filter_map(|table| table.posting_counts[*key as usize]);
            posting_counts.any(|posting_count| posting_count > 0 || is_observed(key))
        };
        let mut keys: Vec<u32> = (0..lexicon.keys.len() as u32).filter(is_useful).collect();
        keys.sort_by_key(|&key| !frequencies[key as usize]);
        let observed_count = keys.partition_point(is_observed);
        Self::new(keys, &tables, observed_count, (counts.lexicons.len() as f32).recip())
    }

    /// Returns the bytes that the first `key_count` keys add to the empty tables.
    pub(super) fn count_added_bytes(&self, key_count: usize) -> usize {
        key_count.checked_sub(1).map_or(0, |last| self.added_bytes[last])
    }

    /// Returns the number of leading keys that add at most `byte_budget` bytes.
    pub(super) fn compute_capacity(&self, byte_budget: usize) -> usize {
        self.added_bytes.partition_point(|&byte_count| byte_count <= byte_budget)
    }
}
