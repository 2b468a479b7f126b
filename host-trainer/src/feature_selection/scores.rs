//! Univariate feature scores.

use super::params::Selector;
use crate::training_data::TrainingData;

/// The number of principal components whose loadings the `pca` selector ranks.
const PCA_COMPONENT_COUNT: usize = 10;

/// One feature's statistics over the rows of one class, or of all classes.
#[derive(Clone, Copy, Default)]
struct FeatureStats {
    row_count: f64,
    /// The rows where the value is positive, which for a standardized feature means above its mean.
    present_count: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl FeatureStats {
    fn mean(&self) -> f64 {
        self.sum / self.row_count
    }

    fn sum_squared_deviations(&self) -> f64 {
        (self.sum_of_squares - self.sum * self.mean()).max(0.0)
    }
}

/// Scores one feature from its statistics per non-empty class, its overall statistics, and its
/// minimum (0 if it is never negative).
type ScoreFunction = fn(&[FeatureStats], FeatureStats, f64) -> f64;

/// Returns the score that `selector` gives each column of `data`; higher is better. Returns `None`
/// if `selector` does not score columns individually.
pub fn compute_feature_scores(selector: Selector, data: &TrainingData) -> Option<Vec<f32>> {
    let score_function: ScoreFunction = match selector {
        Selector::Tfidf => |_, total, _| total.sum,
        Selector::Chi2 => compute_chi2,
        Selector::Chi2Table => compute_contingency_chi2,
        Selector::InformationGain => compute_information_gain,
        Selector::MutualInformation => compute_max_pointwise_mutual_information,
        Selector::FStatistic => compute_anova_f,
        Selector::FScore => compute_fisher_score,
        Selector::Pca => return Some(compute_communalities(data)),
        Selector::None | Selector::Rfe | Selector::Genetic | Selector::Lfspti => return None,
    };
    let initial_stats: Vec<FeatureStats> = data
        .count_rows_per_class()
        .iter()
        .map(|&row_count| FeatureStats { row_count: row_count.into(), ..FeatureStats::default() })
        .collect();
    let mut stats_table = initial_stats.repeat(data.x.column_count());
    for (row, &class) in data.x.rows().zip(&data.y) {
        for &(column, value) in row {
            let stats = &mut stats_table[column as usize * data.class_count + usize::from(class)];
            let value = f64::from(value);
            stats.present_count += f64::from(value > 0.0);
            stats.sum += value;
            stats.sum_of_squares += value * value;
        }
    }
    let mut nonempty_classes = Vec::new();
    let score_column = |(classes, minimum): (&[FeatureStats], f32)| {
        nonempty_classes.clear();
        nonempty_classes.extend(classes.iter().filter(|class| class.row_count > 0.0));
        let sum_field = |get_field: fn(&FeatureStats) -> f64| classes.iter().map(get_field).sum();
        let total = FeatureStats {
            row_count: sum_field(|class| class.row_count),
            present_count: sum_field(|class| class.present_count),
            sum: sum_field(|class| class.sum),
            sum_of_squares: sum_field(|class| class.sum_of_squares),
        };
        let score = score_function(&nonempty_classes, total, minimum.into()) as f32;
        if score.is_nan() { 0.0 } else { score }
    };
    let minima = data.x.compute_negative_minima();
    Some(stats_table.chunks(data.class_count).zip(minima).map(score_column).collect())
}

/// Returns scikit-learn's `chi2`, after shifting the feature by `-minimum` to make it non-negative.
fn compute_chi2(classes: &[FeatureStats], total: FeatureStats, minimum: f64) -> f64 {
    let compute_term = |class: &FeatureStats| {
        let deviation = class.sum - total.mean() * class.row_count;
        deviation * deviation / ((total.mean() - minimum) * class.row_count)
    };
    classes.iter().map(compute_term).sum()
}

/// Returns the largest χ² statistic among the 2 × 2 tables of presence against each class.
fn compute_contingency_chi2(classes: &[FeatureStats], total: FeatureStats, _: f64) -> f64 {
    let compute_statistic = |class: &FeatureStats| {
        let determinant =
            class.present_count * total.row_count - total.present_count * class.row_count;
        let marginal_product = total.present_count
            * (total.row_count - total.present_count)
            * class.row_count
            * (total.row_count - class.row_count);
        total.row_count * determinant * determinant / marginal_product
    };
    classes.iter().map(compute_statistic).fold(0.0, f64::max)
}

/// Returns the mutual information between the feature's presence and the class, in nats.
fn compute_information_gain(classes: &[FeatureStats], total: FeatureStats, _: f64) -> f64 {
    let compute_term = |joint_count: f64, feature_marginal: f64, class_marginal: f64| {
        if joint_count > 0.0 {
            joint_count / total.row_count
                * libm::log(joint_count * total.row_count / (feature_marginal * class_marginal))
        } else {
            0.0
        }
    };
    let total_absent_count = total.row_count - total.present_count;
    let sum_class_terms = |class: &FeatureStats| {
        let absent_count = class.row_count - class.present_count;
        compute_term(class.present_count, total.present_count, class.row_count)
            + compute_term(absent_count, total_absent_count, class.row_count)
    };
    classes.iter().map(sum_class_terms).sum()
}

/// Returns the largest pointwise mutual information between the feature's presence and a class.
fn compute_max_pointwise_mutual_information(
    classes: &[FeatureStats],
    total: FeatureStats,
    _: f64,
) -> f64 {
    let compute_lift = |class: &FeatureStats| {
        class.present_count * total.row_count / (total.present_count * class.row_count)
    };
    libm::log(classes.iter().map(compute_lift).fold(1.0, f64::max))
}

/// Returns the one-way ANOVA F statistic, as scikit-learn's `f_classif` does.
fn compute_anova_f(classes: &[FeatureStats], total: FeatureStats, _: f64) -> f64 {
    let class_count = classes.len() as f64;
    let within_classes: f64 = classes.iter().map(FeatureStats::sum_squared_deviations).sum();
    let between_classes: f64 =
        classes.iter().map(|class| class.row_count * (class.mean() - total.mean()).powi(2)).sum();
    between_classes
        / (class_count - 1.0)
        / (within_classes / (total.row_count - class_count)).max(1e-20)
}

/// Returns the squared deviations of the class means from the overall mean, divided by the sum of
/// the class variances.
fn compute_fisher_score(classes: &[FeatureStats], total: FeatureStats, _: f64) -> f64 {
    let between_classes: f64 =
        classes.iter().map(|class| (class.mean() - total.mean()).powi(2)).sum();
    let variance_sum: f64 = classes
        .iter()
        .map(|class| class.sum_squared_deviations() / (class.row_count - 1.0).max(1.0))
        .sum();
    between_classes / variance_sum.max(1e-20)
}

/// Returns the fraction of each standardized column's variance that the leading principal
/// components explain.
fn compute_communalities(data: &TrainingData) -> Vec<f32> {
    let x = &data.x;
    let column_scales: Vec<f32> = x
        .compute_mean_variance()
        .iter()
        .map(|&(_, variance)| if variance > 0.0 { variance.sqrt().recip() } else { 0.0 })
        .collect();
    let components = crate::decomposition::compute_principal_components(
        x,
        &column_scales,
        PCA_COMPONENT_COUNT,
        0,
    );
    (0..x.column_count())
        .map(|column| {
            components
                .iter()
                .map(|(variance, loadings)| variance * loadings[column] * loadings[column])
                .sum()
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::training_data::create_reference_data;

    #[test]
    fn scores_match_scikit_learn() {
        for (selector, expected) in [
            (Selector::Chi2, [0.15278, 2.12069, 1.76923, 0.68519]),
            (Selector::FStatistic, [0.06131, 1.19486, 0.67414, 0.32591]),
            (Selector::InformationGain, [0.00949, 0.02012, 0.01128, 0.01128]),
        ] {
            let actual = compute_feature_scores(selector, &create_reference_data()).unwrap();
            assert!(
                actual
                    .iter()
                    .zip(expected)
                    .all(|(actual, expected)| (actual - expected).abs() < 1e-4),
                "{selector:?}: {actual:?}"
            );
        }
    }
}
