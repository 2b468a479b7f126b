//! Stratified group k-fold and holdout splits.

/// The classes that a split keeps in proportion. A row may be in several, as with several tasks.
pub trait Strata {
    /// Returns the number of strata.
    fn stratum_count(&self) -> usize;

    /// Returns the indices of the strata that `row` is in.
    fn get_strata(&self, row: usize) -> impl Iterator<Item = usize>;
}

/// Returns the number of `rows` in each of `strata`.
fn count_rows_by_stratum(strata: &impl Strata, rows: &[u32]) -> Vec<f32> {
    let mut counts = vec![0.0; strata.stratum_count()];
    for stratum in rows.iter().flat_map(|&row| strata.get_strata(row as usize)) {
        counts[stratum] += 1.0;
    }
    counts
}

/// Returns each row's fold, out of `fold_count` of equal size. Rows with equal `groups` get the
/// same fold. Each group, largest first, is assigned to the fold with the fewest rows of its
/// classes.
pub fn assign_folds(
    groups: &[u32],
    strata: &impl Strata,
    fold_count: usize,
    seed: u64,
) -> Vec<u32> {
    assign_weighted_folds(groups, strata, &vec![1.0; fold_count], seed)
}

/// Like [`assign_folds`], for folds whose sizes are proportional to `proportions`.
pub fn assign_weighted_folds(
    groups: &[u32],
    strata: &impl Strata,
    proportions: &[f32],
    seed: u64,
) -> Vec<u32> {
    let rows = sort_by_group(groups);
    let mut row_groups = shuffle_groups(&rows, groups, seed);
    row_groups.sort_by_key(|rows| std::cmp::Reverse(rows.len()));
    fill_folds(&row_groups, strata, proportions, 0.0)
}

/// Draws a stratified sample of groups with about `fraction` of the rows, and returns for each row
/// whether it is in the sample. Unlike [`assign_weighted_folds`], it draws large groups at random
/// too.
pub fn sample_holdout(groups: &[u32], strata: &impl Strata, fraction: f32, seed: u64) -> Vec<bool> {
    let rows = sort_by_group(groups);
    let folds =
        fill_folds(&shuffle_groups(&rows, groups, seed), strata, &[1.0 - fraction, fraction], 0.5);
    folds.into_iter().map(|fold| fold == 1).collect()
}

fn sort_by_group(groups: &[u32]) -> Vec<u32> {
    let mut rows: Vec<u32> = (0..groups.len() as u32).collect();
    rows.sort_by_key(|&row| groups[row as usize]);
    rows
}

/// Splits `rows`, which are sorted by group, into groups in random order.
fn shuffle_groups<'a>(rows: &'a [u32], groups: &[u32], seed: u64) -> Vec<&'a [u32]> {
    let mut row_groups: Vec<&[u32]> =
        rows.chunk_by(|&a, &b| groups[a as usize] == groups[b as usize]).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut row_groups);
    row_groups
}

/// Assigns each of `row_groups`, in order, to the fold with the smallest fraction of its classes,
/// and returns each row's fold. The fraction `lookahead` of the group is counted as already added:
/// 0.5 sends a class's first rows to the larger fold.
fn fill_folds(
    row_groups: &[&[u32]],
    strata: &impl Strata,
    proportions: &[f32],
    lookahead: f32,
) -> Vec<u32> {
    let fold_count = proportions.len();
    let all_rows = row_groups.concat();
    let totals = count_rows_by_stratum(strata, &all_rows);
    let mut counts = vec![vec![0.0f32; strata.stratum_count()]; fold_count];
    let mut sizes = vec![0; fold_count];
    let mut fold_by_row = vec![0; all_rows.len()];
    let mut group_strata = Vec::new();
    for &rows in row_groups {
        group_strata.clear();
        group_strata.extend(rows.iter().flat_map(|&row| strata.get_strata(row as usize)));
        let added_count = rows.len() as f32 * lookahead;
        let compute_load = |fold: usize| {
            let get_fraction =
                |&stratum: &usize| (counts[fold][stratum] + added_count) / totals[stratum];
            group_strata.iter().map(get_fraction).sum::<f32>() / proportions[fold]
        };
        let compare_loads = |&a: &usize, &b: &usize| {
            compute_load(a).total_cmp(&compute_load(b)).then(sizes[a].cmp(&sizes[b]))
        };
        let fold = (0..fold_count).min_by(compare_loads).unwrap_or(0);
        group_strata.iter().for_each(|&stratum| counts[fold][stratum] += 1.0);
        sizes[fold] += rows.len();
        rows.iter().for_each(|&row| fold_by_row[row as usize] = fold as u32);
    }
    fold_by_row
}

#[cfg(test)]
mod tests {
    use super::*;

    struct TwoClasses(Vec<bool>);

    impl Strata for TwoClasses {
        fn stratum_count(&self) -> usize {
            2
        }

        fn get_strata(&self, row: usize) -> impl Iterator<Item = usize> {
            std::iter::once(usize::from(self.0[row]))
        }
    }

    #[test]
    fn folds_are_stratified_and_split_no_group() {
        let groups: Vec<u32> =
            (0..200).map(|row| if row < 60 { row / 3 * 3 } else { row }).collect();
        let strata = TwoClasses((0..200).map(|row| row % 10 == 0).collect());
        let folds = assign_folds(&groups, &strata, 5, 1);
        assert!((0..200).all(|row| folds[row] == folds[groups[row] as usize]));
        for fold in 0..5 {
            let rows: Vec<u32> = (0..200).filter(|&row| folds[row as usize] == fold).collect();
            assert_eq!(count_rows_by_stratum(&strata, &rows), [36.0, 4.0]);
        }
        assert_ne!(folds, assign_folds(&groups, &strata, 5, 2));
    }

    /// Returns 80 rows of class 0 and 20 of class 1, each in a separate group.
    fn create_imbalanced_rows() -> (Vec<u32>, TwoClasses) {
        let classes = (0..100).map(|row| row >= 80).collect();
        ((0..100).collect(), TwoClasses(classes))
    }

    #[test]
    fn weighted_folds_divide_each_class_in_proportion() {
        let (groups, strata) = create_imbalanced_rows();
        let folds = assign_weighted_folds(&groups, &strata, &[3.0, 1.0], 1);
        let rows: Vec<u32> = (0..100).filter(|&row| folds[row as usize] == 1).collect();
        assert_eq!(count_rows_by_stratum(&strata, &rows), [20.0, 5.0]);
    }

    #[test]
    fn holdout_takes_the_fraction_of_each_class() {
        let (groups, strata) = create_imbalanced_rows();
        let is_held_out = sample_holdout(&groups, &strata, 0.25, 1);
        let rows: Vec<u32> = (0..100).filter(|&row| is_held_out[row as usize]).collect();
        assert_eq!(count_rows_by_stratum(&strata, &rows), [20.0, 5.0]);
    }
}
