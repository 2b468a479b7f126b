//! Runs the feature selector that a recipe names.

use super::genetic::GeneticSearch;
use super::params::{SelectionParams, Selector};
use super::scores::compute_feature_scores;
use super::surrogate::RidgeSurrogate;
use crate::linalg::AffineMap;
use crate::training_data::TrainingData;

/// The default number of features that a subset search (`genetic` or `lfspti`) keeps.
pub(crate) const DEFAULT_SUBSET_SIZE: usize = 25;
/// A genetic search's number of candidate features, as a multiple of its subset size.
const CANDIDATE_FACTOR: usize = 3;
/// Each round of recursive feature elimination removes one feature in this many.
const ELIMINATION_DIVISOR: usize = 5;

/// Returns the indices of `values` in descending order of value. Ties go to the lower index.
pub(crate) fn argsort_descending(values: impl IntoIterator<Item = f32>) -> Vec<u32> {
    let mut indexed_values: Vec<(f32, u32)> = values.into_iter().zip(0..).collect();
    indexed_values.sort_by(|(left, _), (right, _)| right.total_cmp(left));
    indexed_values.into_iter().map(|(_, index)| index).collect()
}

/// Returns the `k` columns of `data` that `selector` scores highest, best first.
fn select_k_best(selector: Selector, data: &TrainingData, k: usize) -> Vec<u32> {
    let mut columns =
        argsort_descending(compute_feature_scores(selector, data).unwrap_or_default());
    columns.truncate(k);
    columns
}

/// Returns at most `max_count` columns of `data`, best first, by the selector of `params`. The
/// selectors that rank by a linear model's weights call `fit_linear_model`.
pub(crate) fn select_features(
    params: &SelectionParams,
    data: &TrainingData,
    max_count: usize,
    fit_linear_model: impl Fn(&TrainingData) -> AffineMap,
    seed: u64,
) -> Vec<u32> {
    match params.selector {
        Selector::None => select_from_model(&fit_linear_model(data), data, max_count),
        Selector::Rfe => eliminate_recursively(data, max_count, fit_linear_model),
        Selector::Genetic => {
            let columns = select_k_best(Selector::FStatistic, data, CANDIDATE_FACTOR * max_count);
            let surrogate = RidgeSurrogate::new(&data.select_columns(&columns));
            let candidates: Vec<_> = (0..columns.len()).collect();
            GeneticSearch::find_subset(&surrogate, &candidates, max_count, params.is_memetic, seed)
                .into_iter()
                .map(|index| columns[index])
                .collect()
        }
        Selector::Lfspti => select_by_lfspti(params, data, max_count, seed),
        univariate => select_k_best(univariate, data, max_count),
    }
}

/// Returns the `max_count` columns of `data` that contribute the most variance to the scores of
/// `model`, best first.
pub(crate) fn select_from_model(
    model: &AffineMap,
    data: &TrainingData,
    max_count: usize,
) -> Vec<u32> {
    let contributions = (model.compute_feature_importances().zip(data.x.compute_mean_variance()))
        .map(|(importance, (_, variance))| importance * variance);
    argsort_descending(contributions).into_iter().take(max_count).collect()
}

/// Recursive feature elimination (RFE), down to `max_count` columns.
fn eliminate_recursively(
    data: &TrainingData,
    max_count: usize,
    fit_linear_model: impl Fn(&TrainingData) -> AffineMap,
) -> Vec<u32> {
    let mut columns: Vec<u32> = (0..data.x.column_count() as u32).collect();
    loop {
        let ranking = argsort_descending(
            fit_linear_model(&data.select_columns(&columns)).compute_feature_importances(),
        );
        let kept_count =
            (columns.len() - columns.len().div_ceil(ELIMINATION_DIVISOR)).max(max_count);
        columns = ranking.iter().take(kept_count).map(|&index| columns[index as usize]).collect();
        if columns.len() <= max_count {
            return columns;
        }
    }
}

/// LFSPTI: a genetic search reduces each of four rankings to a shortlist. Forward selection then
/// visits the shortlists rank by rank, in random order within a rank, and keeps each feature that
/// raises the balanced accuracy, up to `max_count`.
fn select_by_lfspti(
    params: &SelectionParams,
    data: &TrainingData,
    max_count: usize,
    seed: u64,
) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let rankings = [Selector::FScore, Selector::Chi2, Selector::InformationGain, Selector::Pca]
        .map(|selector| select_k_best(selector, data, CANDIDATE_FACTOR * params.shortlist_size));
    let mut columns = rankings.concat();
    columns.sort_unstable();
    columns.dedup();
    let surrogate = RidgeSurrogate::new(&data.select_columns(&columns));
    let shortlists = rankings.map(|ranking| {
        let candidates: Vec<usize> =
            ranking.iter().filter_map(|column| columns.binary_search(column).ok()).collect();
        GeneticSearch::find_subset(
            &surrogate,
            &candidates,
            params.shortlist_size,
            params.is_memetic,
            rng.u64(..),
        )
    });
    let mut selected = Vec::new();
    let mut best_accuracy = 0.0;
    for rank in 0..params.shortlist_size {
        let mut candidates: Vec<usize> =
            shortlists.iter().filter_map(|shortlist| shortlist.get(rank).copied()).collect();
        rng.shuffle(&mut candidates);
        for candidate in candidates {
            if selected.len() < max_count && !selected.contains(&candidate) {
                selected.push(candidate);
                match surrogate.compute_balanced_accuracy(&selected) {
                    accuracy if accuracy > best_accuracy => best_accuracy = accuracy,
                    _ => _ = selected.pop(),
                }
            }
        }
    }
    selected.into_iter().map(|index| columns[index]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linalg::SparseMatrix;
    use crate::params::Params;

    /// Returns a linear model whose weights for a class are its column means.
    fn fit_class_means(data: &TrainingData) -> AffineMap {
        let compute_output = |class: usize| {
            let rows: Vec<_> =
                (0..data.y.len()).filter(|&row| usize::from(data.y[row]) == class).collect();
            let moments = data.x.select_rows(&rows).compute_mean_variance();
            (class, moments.into_iter().map(|(mean, _)| mean).collect(), 0.0)
        };
        AffineMap::from_outputs(
            data.x.column_count(),
            data.class_count,
            (0..data.class_count).map(compute_output),
        )
    }

    #[test]
    fn selectors_find_two_informative_columns_among_forty() {
        let mut rng = fastrand::Rng::with_seed(3);
        let values: Vec<f32> = (0..800 * 40).map(|_| f32::from(rng.bool())).collect();
        let y = values.chunks(40).map(|row| u8::from(row[7] + row[23] > 1.5)).collect();
        let data = TrainingData::new(SparseMatrix::from_dense(40, &values), y, 2);
        let selectors = "none chi2 chi2-table information-gain mutual-information f-statistic f-score rfe genetic lfspti";
        for (name, extra_keys) in
            selectors.split(' ').map(|name| (name, "")).chain([("genetic", "memetic = true")])
        {
            let table = format!("select = '{name}'\n{extra_keys}").parse().unwrap();
            let params = SelectionParams::from_table(&table).unwrap();
            let max_count = if name == "lfspti" { 4 } else { 2 };
            let mut selected = select_features(&params, &data, max_count, fit_class_means, 0);
            selected.retain(|column| [7, 23].contains(column));
            assert_eq!(selected.len(), 2, "{name}");
        }
    }
}
