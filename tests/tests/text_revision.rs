//! The text rules that newly trained models declare: apostrophes, repetition and very long texts.

use lexmote_core::Model;
use lexmote_core::text::Revision;
use lexmote_tests::example::{self, compute_scores};
use lexmote_train::data::Dataset;
use lexmote_train::{Options, train};

const SENTENCE: &str = "The food was good but the service was slow. ";

/// Trains on the example reviews with these recipe keys and values.
fn train_model(keys: &[(&str, &str)]) -> Vec<u8> {
    let mut options = Options { budget: 8 << 10, ..Options::default() };
    for (key, value) in keys {
        options.recipe = options.recipe.with(key, value).unwrap();
    }
    train(&Dataset::from_examples(example::read_rows()), None, &options).unwrap().bytes
}

#[track_caller]
fn assert_scores_close(actual: &[i32], expected: &[i32], tolerance: u32) {
    let is_close = actual.iter().zip(expected).all(|(a, b)| a.abs_diff(*b) <= tolerance);
    assert!(is_close, "{actual:?} differs from {expected:?} by more than {tolerance}");
}

#[test]
fn new_models_read_every_spelling_of_a_contraction_alike() {
    for keys in [&[][..], &[("clean", "contractions")], &[("model", "logistic")]] {
        let model = train_model(keys);
        assert_eq!(Model::load(&model).unwrap().settings().revision, Revision::Second);
        let expected = compute_scores(&model, "The tea isn't great, I can't");
        assert_ne!(expected, compute_scores(&model, "The tea is great, I can"));
        for text in ["The tea isn`t great, I can´t", "The tea is n't great, I ca n’t"] {
            assert_eq!(compute_scores(&model, text), expected, "{keys:?}: {text}");
        }
    }
}

#[test]
fn tf_idf_scores_are_invariant_under_repetition() {
    let model = train_model(&[("model", "logistic"), ("weighting", "tfidf"), ("terms", "words")]);
    let expected = compute_scores(&model, SENTENCE);
    assert_ne!(expected, compute_scores(&model, ""));
    // The sums are halved at 2^20 terms, which is between the last two counts.
    for count in [2, 1000, 100_000, 110_000] {
        assert_scores_close(&compute_scores(&model, &SENTENCE.repeat(count)), &expected, 2);
    }
}

#[test]
fn presence_scores_do_not_grow_with_repetition() {
    let model = train_model(&[("model", "svm"), ("weighting", "presence")]);
    let expected = compute_scores(&model, &SENTENCE.repeat(2));
    assert_eq!(compute_scores(&model, &SENTENCE.repeat(1000)), expected);
}

#[test]
fn repeating_a_text_longer_than_the_duplicate_filter_keeps_its_scale() {
    let model = train_model(&[]);
    let positive_rows = example::read_rows().into_iter().filter(|row| row.1 == "positive");
    let text: String = positive_rows
        .enumerate()
        .map(|(index, row)| format!("{} order{index} table{index} ", row.0))
        .collect();
    let get_margin = |count: usize| {
        let scores = compute_scores(&model, &text.repeat(count));
        scores[2] - scores[0]
    };
    let expected = get_margin(1);
    // 1,000 copies exceed the squared norm at which the sums are halved.
    for count in [4, 50, 1000] {
        let margin = get_margin(count);
        assert!(margin.abs_diff(expected) <= expected as u32 / 5, "{count}: {margin}, {expected}");
    }
}
