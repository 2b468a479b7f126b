//! Every model that a recipe can name.

use super::estimator::Registration;
use super::{kernel, linear, naive_bayes, network, trees};

/// The models of each family.
const FAMILIES: [&[Registration]; 5] =
    [linear::MODELS, naive_bayes::MODELS, trees::MODELS, kernel::MODELS, network::MODELS];

/// Iterates over the models of all families.
pub(crate) fn list_models() -> impl Iterator<Item = &'static Registration> {
    FAMILIES.into_iter().flatten()
}

/// Returns the model that the recipe value `name` selects, if there is one.
pub(crate) fn find_model(name: &str) -> Option<&'static Registration> {
    list_models().find(|model| model.name == name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linalg::SparseMatrix;
    use crate::training_data::TrainingData;

    /// Generates three linearly separable blobs, or if `is_xor` four blobs in two XOR classes.
    fn make_blobs(is_xor: bool, seed: u64) -> TrainingData {
        let mut rng = fastrand::Rng::with_seed(seed);
        let corners = (0..600).map(|row| (row % if is_xor { 4 } else { 3 }) as u8);
        let y = corners
            .clone()
            .map(|corner: u8| if is_xor { (corner ^ corner >> 1) & 1 } else { corner });
        let mut add_noise = |center: u8| f32::from(center) * 2.0 + rng.f32() * 1.9;
        let x = corners.map(|corner| {
            [(0, add_noise(corner & 1)), (1, add_noise(corner >> 1)), (2, add_noise(0)), (3, 4.0)]
        });
        TrainingData::new(SparseMatrix::new(4, x), y.collect(), if is_xor { 2 } else { 3 })
    }

    #[test]
    fn estimators_classify_blobs_with_and_without_byte_budget() {
        let linear_cases = ["logistic", "svm", "sgd"].map(|name| (name, false));
        let xor_cases = [
            "tree",
            "bagging",
            "forest",
            "boosting",
            "rbf-svm",
            "knn",
            "feed-forward",
            "rbf-network",
        ]
        .map(|name| (name, true));
        let multiclass_cases = [("boosting", false), ("rbf-svm", false)];
        for (name, is_xor) in linear_cases.into_iter().chain(xor_cases).chain(multiclass_cases) {
            for byte_budget in [None, Some(800)] {
                // Dropout would remove the only informative features.
                let dropout = if name == "feed-forward" { "dropout = 0" } else { "" };
                let estimator = (find_model(name).unwrap().parse)(&dropout.parse().unwrap());
                let model = estimator.unwrap().fit(&make_blobs(is_xor, 1), byte_budget, 0).unwrap();
                let test = make_blobs(is_xor, 2);
                let correct_count = (model.predict(&test.x).iter().zip(&test.y))
                    .filter(|(predicted, expected)| predicted == expected)
                    .count();
                assert!(
                    correct_count > 550,
                    "{name} with budget {byte_budget:?}: {correct_count} of 600 correct"
                );
                let byte_count = model.encode(0).bytes.len();
                assert!(byte_count <= byte_budget.unwrap_or(usize::MAX), "{name}: {byte_count}");
            }
        }
    }

    #[test]
    fn sample_weights_decide_between_conflicting_labels() {
        // Each of two inputs has both labels equally often. Only the weights break the tie.
        let x = SparseMatrix::new(2, (0..200).map(|row| [(row % 2, 1.0)]));
        let y: Vec<u8> = (0..200).map(|row| row / 2 % 2).collect();
        for model in list_models().filter(|model| model.name != "hoeffding") {
            let estimator = (model.parse)(&"dropout = 0\nneighbours = 1".parse().unwrap()).unwrap();
            for expected in [[0, 1], [1, 0]] {
                let get_weight = |(row, &class): (usize, &u8)| {
                    if class == expected[row % 2] { 1.8 } else { 0.2 }
                };
                let sample_weights = y.iter().enumerate().map(get_weight).collect();
                let data =
                    TrainingData { x: x.clone(), y: y.clone(), class_count: 2, sample_weights };
                let fitted = estimator.fit(&data, None, 0).unwrap();
                let scores = fitted.decision_function(&x.select_rows(&[0, 1]));
                let margins = [scores[1] - scores[0], scores[3] - scores[2]];
                assert_eq!(
                    margins[0] > margins[1],
                    expected[0] == 1,
                    "{}: {margins:?}",
                    model.name
                );
            }
        }
    }

    #[test]
    fn model_names_are_unique() {
        let mut names: Vec<_> = list_models().map(|model| model.name).collect();
        names.sort_unstable();
        assert!(names.array_windows().all(|[left, right]| left != right), "{names:?}");
    }
}
