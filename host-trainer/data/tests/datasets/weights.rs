//! Row weights and class weights.

use lexmote_data::DataErrorKind::{Column, Weight};
use lexmote_data::{
    ClassWeights, ColumnError, DataError, Dataset, ReadOptions, TaskSpec, WeightError,
};
use sha2::{Digest, Sha256};

use crate::{assert_error, read_file};

fn request_weights(column: &str) -> ReadOptions {
    ReadOptions { weight: Some(column.into()), ..ReadOptions::default() }
}

/// Reads four labelled rows with these `weights`, and an unlabelled row without one.
fn read_weighted([a, b, c, d]: [&str; 4], options: &ReadOptions) -> Result<Dataset, DataError> {
    let content = format!(
        "text;label;count\nfine soup;good;{a}\nnot rated;;\ncold tea;bad;{b}\nnice cake;good;{c}\nlovely bread;good;{d}\n"
    );
    read_file("a.csv", &content, options)
}

fn resolve_weights(weights: ClassWeights, data: &Dataset) -> Result<Vec<Vec<f32>>, DataError> {
    weights.resolve(&TaskSpec::derive(data).unwrap(), data)
}

fn weight_labels(weights: &[(&str, f32)]) -> ClassWeights {
    ClassWeights::ByLabel(weights.iter().map(|&(label, weight)| (label.into(), weight)).collect())
}

#[test]
fn weights_follow_their_rows_and_zero_drops_a_row() {
    let data = read_weighted(["2", "0,5", "0", "1e1"], &request_weights("count")).unwrap();
    assert_eq!(data.weights().unwrap(), [2.0, 0.5, 10.0]);
    assert_eq!(data.text(2), "lovely bread");
    assert_eq!(data.audit().zero_weight, [5]);
    assert_eq!(data.audit().without_label, [3]);
    assert_eq!(data.select(&[2, 0]).weights().unwrap(), [10.0, 2.0]);
    assert_eq!(read_weighted(["1"; 4], &ReadOptions::default()).unwrap().weights(), None);
}

#[test]
fn invalid_weights_name_their_row() {
    let options = request_weights("count");
    for cell in ["", "-1", "high", "nan", "inf", "1e30"] {
        let result = read_weighted(["1", cell, "1", "1"], &options);
        assert_eq!(assert_error!(result, Weight(WeightError::InvalidRowWeight { .. })), Some(4));
    }
    assert_error!(read_weighted(["0"; 4], &options), Weight(WeightError::AllZero));
    assert_error!(
        read_weighted(["1"; 4], &request_weights("size")),
        Column(ColumnError::Unresolved { .. })
    );
    let options = ReadOptions { labels: vec!["count".into()], ..options };
    assert_error!(
        read_weighted(["1"; 4], &options),
        Column(ColumnError::WeightHasOtherRole { .. })
    );
    assert_error!(
        Dataset::from_examples([("tea", "a")]).with_weights(vec![]),
        Weight(WeightError::WeightCount { expected: 1, found: 0 })
    );
}

#[test]
fn validation_set_needs_no_weights() {
    let preferred = read_weighted(["1"; 4], &request_weights("count")).unwrap().column_names();
    let options = ReadOptions { preferred, ..request_weights("count") };
    assert_eq!(read_file("b.csv", "text,label\nhot tea,good\n", &options).unwrap().weights(), None);
}

#[test]
fn weights_change_the_digest() {
    let compute_digest = |weight| {
        let mut hasher = Sha256::new();
        read_weighted(["1", weight, "1", "1"], &request_weights("count"))
            .unwrap()
            .update_digest(&mut hasher);
        hasher.finalize()
    };
    assert_ne!(compute_digest("1"), compute_digest("2"));
}

#[test]
fn balanced_weights_equalize_the_weighted_totals() {
    let unweighted = read_weighted(["1"; 4], &ReadOptions::default()).unwrap();
    assert_eq!(resolve_weights(ClassWeights::Balanced, &unweighted).unwrap(), [[2.0, 4.0 / 6.0]]);
    let weighted = read_weighted(["1", "12", "1", "2"], &request_weights("count")).unwrap();
    assert_eq!(resolve_weights(ClassWeights::Balanced, &weighted).unwrap(), [[8.0 / 12.0, 2.0]]);
}

#[test]
fn named_weights_apply_to_their_class_or_label() {
    let data = read_weighted(["1"; 4], &ReadOptions::default()).unwrap();
    assert_eq!(resolve_weights(weight_labels(&[("BAD", 3.0)]), &data).unwrap(), [[3.0, 1.0]]);
    assert_error!(
        resolve_weights(weight_labels(&[("fair", 3.0)]), &data),
        Weight(WeightError::UnknownClass { .. })
    );
    assert_error!(
        resolve_weights(weight_labels(&[("bad", 3.0), ("Bad", 2.0)]), &data),
        Weight(WeightError::RepeatedClass { .. })
    );
    for weight in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_error!(
            resolve_weights(weight_labels(&[("bad", weight)]), &data),
            Weight(WeightError::InvalidClassWeight { .. })
        );
    }
    let multi_label =
        Dataset::from_multi_label_examples([("tea", ["a"]), ("soup", ["b"])]).unwrap();
    assert_eq!(
        resolve_weights(weight_labels(&[("b", 3.0)]), &multi_label).unwrap(),
        [[1.0, 1.0], [1.0, 3.0]]
    );
}
