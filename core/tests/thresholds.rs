//! Tests of rankings, thresholds, and open-set and multi-label tasks. The models' weights are zero,
//! so each score equals its bias, and a difference of 256 doubles the odds.

mod fixture;

use fixture::{KNOWN_TEXT, ModelSpec, encode_section, get_slot_count};
use lexmote_core::heads::WeightTable;
use lexmote_core::model::TaskRules;
use lexmote_core::model::format::tag;
use lexmote_core::{Answer, Error, Model, Prediction, Predictions, TaskKind, Unknown};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn create_rules(kind: TaskKind, min: u16, min_in_scope: u16, max_out_of_scope: u16) -> TaskRules {
    TaskRules {
        kind,
        min_probability: min.into(),
        min_in_scope_probability: min_in_scope.into(),
        max_out_of_scope_probability: max_out_of_scope.into(),
    }
}

fn encode_thresholds(rules: &[TaskRules], class_thresholds: &[u16]) -> Vec<u8> {
    let class_thresholds = class_thresholds.iter().flat_map(|threshold| threshold.to_le_bytes());
    let bytes: Vec<u8> =
        rules.iter().flat_map(|rules| rules.to_bytes()).chain(class_thresholds).collect();
    encode_section(tag::THRESHOLDS, &bytes[..])
}

fn encode_model(
    class_counts: &[u8],
    biases: &[i16],
    inverse_temperatures: &[u8],
    extra_sections: &[u8],
) -> Vec<u8> {
    let weights = vec![0; get_slot_count() * (biases.len() - class_counts.len())];
    ModelSpec {
        class_counts,
        inverse_temperatures,
        biases,
        gain: 1 << 20,
        weights: WeightTable::Bytes(&weights),
    }
    .encode(extra_sections)
}

fn encode_one_task(biases: &[i16], rules: TaskRules, class_thresholds: &[u16]) -> Vec<u8> {
    let thresholds = encode_thresholds(&[rules], class_thresholds);
    encode_model(&[biases.len() as u8], biases, &vec![64; biases.len()], &thresholds)
}

fn with_predictions<T>(bytes: &[u8], text: &str, callback: impl FnOnce(Predictions<'_>) -> T) -> T {
    let model = Model::load(bytes).unwrap();
    let mut scratch = vec![0; model.scratch_len()];
    callback(model.classifier(&mut scratch).unwrap().classify(text))
}

fn with_prediction<T>(bytes: &[u8], callback: impl FnOnce(Prediction<'_>) -> T) -> T {
    with_predictions(bytes, KNOWN_TEXT, |predictions| callback(predictions.iter().next().unwrap()))
}

fn summarize_answer(answer: Answer<'_>) -> (usize, &str, u16) {
    (answer.class, answer.label, answer.probability.per_ten_thousand())
}

fn collect_probabilities(prediction: &Prediction<'_>) -> Vec<u16> {
    prediction.probabilities().map(|probability| probability.per_ten_thousand()).collect()
}

#[test]
fn ranks_by_score_with_ties_in_class_order() {
    let bytes = encode_model(&[5], &[0, -9000, 256, 0, -8000], &[64; 5], &[]);
    with_prediction(&bytes, |prediction| {
        assert_eq!(
            prediction.ranked().map(summarize_answer).collect::<Vec<_>>(),
            [(2, "c2", 5000), (0, "c0", 2500), (3, "c3", 2500), (4, "c4", 0), (1, "c1", 0)]
        );
        assert_eq!(prediction.task().rules(), TaskRules::default());
        assert_eq!(prediction.out_of_scope_probability(), None);
    });
}

#[test]
fn abstains_only_below_minimum_probability() {
    for (min_probability, expected) in [(8000, None), (8001, Some(Unknown::Uncertain))] {
        let rules = create_rules(TaskKind::SingleLabel, min_probability, 0, 10_000);
        with_prediction(&encode_one_task(&[0, 512], rules, &[]), |prediction| {
            assert_eq!(prediction.unknown(), expected);
            assert_eq!(prediction.selected().count(), usize::from(expected.is_none()));
            assert_eq!(summarize_answer(prediction.most_probable_class()), (1, "c1", 8000));
            assert_eq!(prediction.task().rules(), rules);
        });
    }
}

#[test]
fn open_set_task_hides_background_and_applies_each_threshold() {
    for (min, min_in_scope, max_out_of_scope, expected) in [
        (5000, 5000, 2500, None),
        (0, 5001, 10_000, Some(Unknown::OutOfScope)),
        (0, 0, 2499, Some(Unknown::OutOfScope)),
        (5001, 5000, 2500, Some(Unknown::Uncertain)),
        (5001, 5001, 2500, Some(Unknown::OutOfScope)),
    ] {
        let rules = create_rules(TaskKind::OpenSet, min, min_in_scope, max_out_of_scope);
        with_prediction(&encode_one_task(&[0, 0, 256], rules, &[]), |prediction| {
            assert_eq!(
                prediction.answer().map(summarize_answer),
                expected.map_or(Ok((1, "c2", 5000)), Err)
            );
            assert_eq!(prediction.task().labels().collect::<Vec<_>>(), ["c1", "c2"]);
            assert_eq!(prediction.scores(), [0, 256]);
            assert_eq!(collect_probabilities(&prediction), [2500, 5000]);
            assert_eq!(prediction.out_of_scope_probability(), Some(2500.into()));
        });
    }
}

#[test]
fn multi_label_task_selects_labels_by_their_own_thresholds_and_temperatures() {
    let rules = TaskRules { kind: TaskKind::MultiLabel, ..TaskRules::default() };
    let thresholds = encode_thresholds(&[rules], &[0, 2000, 9000, 5000, 7000]);
    let bytes = encode_model(&[5], &[100, -412, 356, 100, 356], &[1, 64, 128, 64, 64], &thresholds);
    with_prediction(&bytes, |prediction| {
        assert_eq!(collect_probabilities(&prediction), [2000, 8000, 5000, 6667]);
        assert_eq!(
            prediction.selected().map(summarize_answer).collect::<Vec<_>>(),
            [(0, "c1", 2000), (2, "c3", 5000)]
        );
        assert_eq!(prediction.answer().map(summarize_answer), Ok((2, "c3", 5000)));
        assert_eq!(prediction.most_probable_class().label, "c2");
        assert_eq!(
            prediction.ranked().map(|answer| answer.class).collect::<Vec<_>>(),
            [1, 3, 2, 0]
        );
        assert_eq!(prediction.task().label_threshold(3), Some(7000.into()));
        assert_eq!(prediction.task().label_threshold(4), None);
    });
    with_predictions(&bytes, "", |predictions| {
        assert_eq!(predictions.answer(), Err(Unknown::Empty));
        assert_eq!(predictions.iter().next().unwrap().selected().count(), 0);
    });
    let unselected = encode_one_task(&[0, -256], rules, &[0, 5000]);
    assert_eq!(
        with_prediction(&unselected, |prediction| prediction.unknown()),
        Some(Unknown::NoLabel)
    );
}

#[test]
fn each_task_has_its_own_reason() {
    let rules = [
        create_rules(TaskKind::OpenSet, 0, 0, 5000),
        TaskRules::default(),
        create_rules(TaskKind::MultiLabel, 0, 0, 10_000),
    ];
    let thresholds = encode_thresholds(&rules, &[0, 0, 0, 0, 0, 9000, 5000]);
    let bytes = encode_model(&[2, 2, 3], &[512, 0, 0, 512, 0, 512, 0], &[64; 7], &thresholds);
    with_predictions(&bytes, KNOWN_TEXT, |predictions| {
        assert_eq!(
            predictions.iter().map(|task| task.answer().map(summarize_answer)).collect::<Vec<_>>(),
            [Err(Unknown::OutOfScope), Ok((1, "c3", 8000)), Ok((1, "c6", 5000))]
        );
        assert_eq!(predictions.unknown(), Some(Unknown::OutOfScope));
        assert_eq!(predictions.text_unknown(), None);
    });
}

#[test]
fn explanation_compares_with_hidden_class_where_it_is_the_alternative() {
    for (kind, biases, class_thresholds, expected) in [
        (TaskKind::OpenSet, [300, 0, 100], &[][..], (1, 1, true, -200)),
        (TaskKind::OpenSet, [-300, 0, 100], &[], (1, 0, false, 100)),
        (TaskKind::MultiLabel, [-300, 0, 100], &[0, 0, 10_000], (0, 0, true, 300)),
    ] {
        let bytes =
            encode_one_task(&biases, TaskRules { kind, ..TaskRules::default() }, class_thresholds);
        let model = Model::load(&bytes).unwrap();
        let mut scratch = [0; 3];
        let actual =
            model.classifier(&mut scratch).unwrap().explain(KNOWN_TEXT, 0, &mut []).unwrap();
        assert_eq!(
            (actual.class, actual.runner_up, actual.is_runner_up_hidden, actual.margin),
            expected
        );
        assert_eq!((actual.bias, actual.remainder), (actual.margin, 0));
    }
}

#[test]
fn rejects_malformed_thresholds() {
    let single_label = TaskRules::default();
    let multi_label = TaskRules { kind: TaskKind::MultiLabel, ..single_label };
    for (case, sections) in [
        ("no rules", encode_thresholds(&[], &[])),
        ("extra rules", encode_thresholds(&[single_label; 2], &[])),
        ("unused class thresholds", encode_thresholds(&[single_label], &[0, 0])),
        ("missing class threshold", encode_thresholds(&[multi_label], &[0])),
        ("unknown kind", encode_thresholds(&[], &[3, 0, 0, 0])),
        ("duplicate section", encode_thresholds(&[single_label], &[]).repeat(2)),
        ("trailing byte", encode_section(tag::THRESHOLDS, &(&[0u8; 8][..], 0u8))),
    ] {
        let error = Model::load(&encode_model(&[2], &[0, 0], &[64; 2], &sections)).err();
        assert_eq!(error, Some(Error::Malformed { tag: tag::THRESHOLDS }), "{case}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn ranking_selection_and_answer_agree_with_probabilities(
        kind in prop::sample::select(&[TaskKind::SingleLabel, TaskKind::OpenSet, TaskKind::MultiLabel][..]),
        thresholds in any::<[u16; 3]>(),
        classes in vec((prop_oneof![-600..600i16, any::<i16>()], any::<u8>(), 0..12_000u16), 2..12),
    ) {
        let (biases, inverse_temperatures, mut class_thresholds): (Vec<_>, Vec<_>, Vec<_>) = classes.into_iter().collect();
        class_thresholds.retain(|_| kind == TaskKind::MultiLabel);
        let [min, min_in_scope, max_out_of_scope] = thresholds.map(|threshold| threshold / 8);
        let thresholds = encode_thresholds(&[create_rules(kind, min, min_in_scope, max_out_of_scope)], &class_thresholds);
        let bytes = encode_model(&[biases.len() as u8], &biases, &inverse_temperatures, &thresholds);
        with_prediction(&bytes, |prediction| {
            let mut ranked: Vec<_> = prediction.ranked().collect();
            prop_assert!(ranked.is_sorted_by(|a, b| a.probability >= b.probability));
            prop_assert_eq!(ranked[0], prediction.most_probable_class());
            let selected: Vec<_> = prediction.selected().collect();
            prop_assert_eq!(prediction.answer().ok(), ranked.iter().copied().find(|answer| selected.contains(answer)));
            prop_assert!(prediction.selected_by_rank().eq(ranked.iter().copied().filter(|answer| selected.contains(answer))));
            ranked.sort_by_key(|answer| answer.class);
            prop_assert!(ranked.iter().map(|answer| answer.probability).eq(prediction.probabilities()));
            prop_assert!(ranked.iter().map(|answer| answer.label).eq(prediction.task().labels()));
            if kind != TaskKind::MultiLabel {
                let probabilities = prediction.probabilities().chain(prediction.out_of_scope_probability());
                let total: u16 = probabilities.map(|probability| probability.per_ten_thousand()).sum();
                prop_assert!(total.abs_diff(10_000) <= 6);
            }
            Ok(())
        })?;
    }
}
