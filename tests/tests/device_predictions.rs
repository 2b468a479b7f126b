//! A device's reasons, probabilities, rankings and label sets, compared with the host's.

use std::collections::BTreeSet;

use lexmote_core::{Model, Prediction, TaskKind};
use lexmote_device::protocol::frame::{Frame, MAX_RESPONSE_LEN};
use lexmote_device::protocol::{
    Answer, EncodedPrediction, MAX_CLASSES, PredictionsEncoder, Response,
};
use lexmote_link::{DevicePrediction, DeviceTask};
use lexmote_tests::cli::CliFixture;
use lexmote_tests::device::{DeviceFixture, get_public_keys};
use lexmote_tests::flash::MockFlash;
use lexmote_tests::{example, synthetic};

fn list_texts() -> Vec<String> {
    let texts = example::read_rows().into_iter().step_by(4).take(40).map(|(text, _)| text);
    texts.chain([String::new(), "zxqvk wqpzj".into(), synthetic::KNOWN_TEXT.repeat(30)]).collect()
}

fn start_device(model: &[u8]) -> DeviceFixture {
    DeviceFixture::start(&MockFlash::new(model, get_public_keys(), 1))
}

fn convert_prediction(prediction: Prediction<'_>, top_count: u8) -> DevicePrediction {
    DevicePrediction {
        unknown: prediction.unknown(),
        probabilities: prediction.probabilities().collect(),
        ranked_classes: prediction
            .ranked()
            .take(top_count.into())
            .map(|answer| answer.class)
            .collect(),
        selected_classes: prediction.selected().map(|answer| answer.class).collect(),
    }
}

#[test]
fn device_agrees_with_host_for_every_kind_of_task() {
    let mut reasons = BTreeSet::new();
    for tasks in [
        &[(TaskKind::SingleLabel, 3)][..],
        &[(TaskKind::OpenSet, 4), (TaskKind::MultiLabel, 3)],
        &[(TaskKind::SingleLabel, 2); 20],
        &[(TaskKind::MultiLabel, 151)],
    ] {
        let bytes = synthetic::encode_model(tasks, Some(4));
        let model = Model::load(&bytes).unwrap();
        let mut device = start_device(&bytes);
        let expected_tasks = model.tasks().map(|task| DeviceTask {
            is_multi_label: task.kind() == TaskKind::MultiLabel,
            labels: task.labels().map(String::from).collect(),
        });
        assert_eq!(device.client.list_tasks().unwrap(), expected_tasks.collect::<Vec<_>>());
        let mut scratch = vec![0; model.scratch_len()];
        let mut classifier = model.classifier(&mut scratch).unwrap();
        for (text, top_count) in list_texts().iter().zip([0, 1, 2, 255].into_iter().cycle()) {
            let predictions = classifier.classify(text).iter();
            let expected: Vec<_> =
                predictions.map(|task| convert_prediction(task, top_count)).collect();
            assert_eq!(
                device.client.predict(text.as_bytes(), top_count).unwrap(),
                expected,
                "{text}"
            );
            reasons.extend(
                expected.iter().map(|task| task.unknown.map_or("", |reason| reason.as_str())),
            );
        }
    }
    assert_eq!(
        Vec::from_iter(reasons),
        ["", "empty", "no-label", "out-of-scope", "uncertain", "unfamiliar"]
    );
}

#[test]
fn largest_predictions_fit_one_response() {
    let bytes = synthetic::encode_model(&[(TaskKind::SingleLabel, 2); MAX_CLASSES / 2], Some(4));
    let model = Model::load(&bytes).unwrap();
    let mut scratch = vec![0; model.scratch_len()];
    let mut classifier = model.classifier(&mut scratch).unwrap();
    let encoder = PredictionsEncoder { predictions: classifier.classify(""), top_count: u8::MAX };
    let response = Response::<&[i32], _>::Predictions(encoder);
    assert!(Frame::build(u32::MAX, &response, &mut [0; MAX_RESPONSE_LEN]).is_some());
}

#[test]
fn emulated_board_prints_same_lines_as_host() {
    let fixture = CliFixture::default();
    fixture.write("texts.txt", list_texts().join("\n"));
    for (name, model) in synthetic::list_models() {
        fixture.write("synthetic.lxm", model);
        fixture.run("flash synthetic.lxm --board microbit --emulate --flash-file board.flash");
        for options in ["--reasons", "--top 3 --probabilities"] {
            let device = "--emulate microbit --flash-file board.flash";
            assert_eq!(
                fixture.run_stdout(&format!("device predict texts.txt {options} {device}")),
                fixture.run_stdout(&format!("predict synthetic.lxm texts.txt {options}")),
                "{name}, {options}"
            );
        }
    }
}

#[test]
fn verdict_keeps_label_set_and_answer_beside_abstention() {
    let bytes =
        synthetic::encode_model(&[(TaskKind::OpenSet, 3), (TaskKind::MultiLabel, 5)], Some(4));
    let model = Model::load(&bytes).unwrap();
    let mut scratch = vec![0; model.scratch_len()];
    let mut classifier = model.classifier(&mut scratch).unwrap();
    let mut device = start_device(&bytes);
    let mut has_label_set_beside_abstention = false;
    for text in list_texts() {
        let predictions = classifier.classify(&text);
        let verdict = device.client.verdict(text.as_bytes()).unwrap();
        assert_eq!(verdict.answer(), predictions.answer().ok().map(Answer::from), "{text}");
        if predictions.iter().all(|task| task.unknown().is_some()) {
            assert_eq!(verdict.unknown_reason, predictions.unknown().map(|reason| reason.as_str()));
            continue;
        }
        let expected = predictions.iter().flat_map(|task| {
            task.selected_by_rank()
                .map(Answer::from)
                .chain(task.unknown().map(|_| Answer::ABSTENTION))
        });
        assert_eq!(
            (verdict.unknown_reason, &verdict.answers[..]),
            (None, &expected.collect::<Vec<_>>()[..])
        );
        has_label_set_beside_abstention |= verdict.answer().is_none() && verdict.answers.len() > 2;
    }
    assert!(has_label_set_beside_abstention);
}

#[test]
fn decoder_rejects_truncated_or_invalid_prediction() {
    let valid = [5, 2, 0xA0, 0x0F, 0x70, 0x17, 1];
    let (prediction, rest) = EncodedPrediction::decode_first(&valid, 1).unwrap();
    assert_eq!(
        prediction.classes().collect::<Vec<_>>(),
        [(4000.into(), false), (6000.into(), false)]
    );
    assert_eq!(
        (prediction.unknown.unwrap().as_str(), prediction.ranked_classes, rest),
        ("uncertain", &[1][..], &[][..])
    );
    for len in 0..valid.len() {
        assert_eq!(EncodedPrediction::decode_first(&valid[..len], 1), None, "{len} bytes");
    }
    for invalid in [[7, 1, 0, 0, 0], [0, 1, 0, 0, 1]] {
        assert_eq!(EncodedPrediction::decode_first(&invalid, 1), None, "{invalid:?}");
    }
}
