//! Divides the bytes that remain after the fixed parts of an ensemble.

use rustc_hash::FxHashSet;

use super::layout::Layout;
use super::request::TableRequest;
use crate::export::ensemble::size::subtract_coverage_bytes;
use crate::feature_extraction::{Column, ExtractedFeatures};
use crate::pipeline::ensemble::selection::FeatureSelection;

/// The fraction of the budget for the bodies that grow to fill one, if all members have such a body
/// and the tables request the remainder.
const ELASTIC_FRACTION: f32 = 0.6;
const BISECTION_ITERATIONS: usize = 32;

pub(crate) struct BudgetAllocation {
    /// For each lexicon, the indices of its retained keys.
    pub(crate) lexicon_keys: Vec<Vec<u32>>,
    /// The byte budget of each body that grows to fill one.
    pub(crate) body_budget: usize,
}

impl BudgetAllocation {
    /// Allocates sections of `byte_budget` bytes, and removes the terms that do not fit from
    /// `selections`. `gate_feature` is the dense feature that a gate reads.
    pub(in crate::pipeline::ensemble) fn compute(
        features: &ExtractedFeatures<'_>,
        selections: &mut [FeatureSelection<'_>],
        gate_feature: Option<usize>,
        rows: &[u32],
        byte_budget: usize,
    ) -> Self {
        let layout = Layout::new(features, selections, gate_feature);
        let mut requests = vec![TableRequest::from_terms(selections, features.counts.term_count())];
        for (index, lexicon_layout) in layout.lexicons.iter().enumerate() {
            requests.push(TableRequest::from_lexicon(
                &features.counts,
                index,
                lexicon_layout,
                rows,
            ));
        }
        let fixed_bytes =
            layout.fixed_bytes + requests.iter().map(|request| request.empty_bytes).sum::<usize>();
        let available_bytes = subtract_coverage_bytes(byte_budget.saturating_sub(fixed_bytes));

        let elastic_count = selections.iter().filter(|selection| selection.is_elastic()).count();
        let elastic_fraction = ELASTIC_FRACTION * elastic_count as f32 / selections.len() as f32;
        let elastic_bytes = match elastic_count {
            0 => 0,
            _ => ((available_bytes as f32 * elastic_fraction) as usize)
                .max(available_bytes.saturating_sub(count_observed_bytes(&requests))),
        };

        let key_counts = allocate_keys(&requests, available_bytes - elastic_bytes);
        let mut retained_keys = (requests.iter().zip(key_counts))
            .map(|(request, key_count)| request.keys[..key_count].to_vec());
        retain_terms(selections, &retained_keys.next().into_iter().flatten().collect());
        Self {
            lexicon_keys: retained_keys.collect(),
            body_budget: elastic_bytes / elastic_count.max(1),
        }
    }
}

/// Returns the bytes that all keys of the training rows add to the tables of `requests`.
fn count_observed_bytes(requests: &[TableRequest]) -> usize {
    requests.iter().map(|request| request.count_added_bytes(request.observed_count)).sum()
}

/// Returns the key count of each of `requests` in a weighted max-min fair allocation of
/// `byte_budget`. Keys that are absent from the training rows are kept only if all others fit.
fn allocate_keys(requests: &[TableRequest], byte_budget: usize) -> Vec<usize> {
    let has_surplus = count_observed_bytes(requests) <= byte_budget;
    let count_keys = |request: &TableRequest, quota: f64| {
        let capacity = request.compute_capacity((quota * f64::from(request.priority)) as usize);
        if has_surplus {
            capacity.max(request.observed_count)
        } else {
            capacity.min(request.observed_count)
        }
    };
    // Bisection on the quota of a request with priority 1.
    let mut low = 0.0;
    let mut high = byte_budget as f64 * requests.len() as f64;
    for _ in 0..BISECTION_ITERATIONS {
        let quota = f64::midpoint(low, high);
        let sizes =
            requests.iter().map(|request| request.count_added_bytes(count_keys(request, quota)));
        if sizes.sum::<usize>() <= byte_budget {
            low = quota;
        } else {
            high = quota;
        }
    }
    requests.iter().map(|request| count_keys(request, low)).collect()
}

/// Removes the terms that are not in `terms` from the folded `selections`. Each keeps a column.
fn retain_terms(selections: &mut [FeatureSelection<'_>], terms: &FxHashSet<u32>) {
    for selection in selections.iter_mut().filter(|selection| selection.folded_width.is_some()) {
        let columns = &mut selection.columns;
        let original_count = columns.len();
        let first_column = columns.first().copied();
        columns.retain(|column| !matches!(column, Column::Term(term) if !terms.contains(term)));
        selection.is_truncated |= selection.max_count.is_some() && columns.len() < original_count;
        if columns.is_empty() {
            columns.extend(first_column);
        }
    }
}
