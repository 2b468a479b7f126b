//! The device's classifier mode, and the choice between it and the kiosk.

use lexmote_core::{Model, Predictions, TaskKind};
use lexmote_device::Mode;
use lexmote_device::kiosk::{Status, get_default_mode};
use lexmote_device::protocol::{Answer, Command};
use lexmote_link::Update;
use lexmote_tests::device::{DeviceFixture, WORKING_KEY, get_public_keys};
use lexmote_tests::example::{self, MODEL};
use lexmote_tests::flash::MockFlash;
use lexmote_tests::synthetic;

const INPUT_LOST: &str = "unknown\t0.0000\tinput lost";

fn create_flash(model: &[u8], mode: Option<Mode>) -> MockFlash {
    let flash = MockFlash::new(model, get_public_keys(), 1);
    flash.flash_image_with_mode(model, get_public_keys(), mode);
    flash
}

fn start_classifier() -> DeviceFixture {
    DeviceFixture::start(&create_flash(MODEL, Some(Mode::Classifier)))
}

/// Types `keys`, and returns the text that the device sends in response, without frames.
fn read_output(device: &mut DeviceFixture, keys: &str) -> String {
    device.sent_bytes.lock().unwrap().clear();
    device.type_keys(keys);
    let bytes = device.sent_bytes.lock().unwrap();
    String::from_utf8(bytes.split(|&byte| byte == 0xFE).next().unwrap().into()).unwrap()
}

/// Returns the line for the host's answer to `text`.
fn format_expected_line(text: &str) -> String {
    let model = Model::load(MODEL).unwrap();
    let mut scratch = vec![0; model.scratch_len()];
    let mut classifier = model.classifier(&mut scratch).unwrap();
    format_predictions(&classifier.classify(text)) + "\r\n"
}

/// Formats `predictions` as docs/devices.md specifies, without the line ending.
fn format_predictions(predictions: &Predictions<'_>) -> String {
    let mut fields = Vec::new();
    for prediction in predictions.iter() {
        let (labels, probabilities): (Vec<&str>, Vec<String>) = match prediction.unknown() {
            Some(_) => (vec!["unknown"], vec!["0.0000".into()]),
            None => (prediction.selected_by_rank())
                .map(|answer| (answer.label, answer.probability.to_string()))
                .unzip(),
        };
        fields.extend([labels.join("|"), probabilities.join("|")]);
    }
    let reason = predictions.iter().find_map(|prediction| prediction.unknown());
    fields.extend(reason.map(|reason| reason.to_string()));
    fields.join("\t")
}

fn install_model(device: &mut DeviceFixture, model: &[u8]) {
    let mut update = Update::new(model, &[]).unwrap();
    update.manifest.allows_new_labels = true;
    let challenge = device.client.get_info().unwrap().challenge;
    device.client.install(&update.sign(&WORKING_KEY, Some(challenge)), |_, _| {}).unwrap();
}

#[test]
fn each_line_gets_one_line_and_nothing_is_written_to_flash() {
    let flash = create_flash(MODEL, Some(Mode::Classifier));
    let mut device = DeviceFixture::start(&flash);
    let busy_micros = flash.lock_state().busy_micros;
    let expected_lines = [
        &format_expected_line("Lovely staff"),
        &format_expected_line("Rude and dirty"),
        "unknown\t0.0000\tempty\r\n",
        "unknown\t0.0000\tunfamiliar\r\n",
        &format_expected_line("Cold soup"),
    ];
    let keys = "Lovely staff\r\nRude and dirty\n\nzxqvk wqpzj\rGreat\x15Cold soupy\x7f\r\n";
    // More lines than the log could hold.
    assert_eq!(read_output(&mut device, &keys.repeat(40)), expected_lines.concat().repeat(40));
    assert_eq!(flash.lock_state().busy_micros, busy_micros);
}

#[test]
fn both_modes_agree_with_the_host_for_every_kind_of_task() {
    let texts: Vec<String> =
        example::read_rows().into_iter().step_by(10).map(|row| row.0).collect();
    let mut classifier_output = String::new();
    for tasks in [
        &[(TaskKind::SingleLabel, 3)][..],
        &[(TaskKind::MultiLabel, 5)],
        &[(TaskKind::OpenSet, 4), (TaskKind::MultiLabel, 3), (TaskKind::SingleLabel, 2)],
    ] {
        let bytes = synthetic::encode_model(tasks, Some(4));
        let model = Model::load(&bytes).unwrap();
        let mut scratch = vec![0; model.scratch_len()];
        let mut classifier = model.classifier(&mut scratch).unwrap();
        let [mut classifier_device, mut kiosk_device] = [Mode::Classifier, Mode::Kiosk]
            .map(|mode| DeviceFixture::start(&create_flash(&bytes, Some(mode))));
        for text in &texts {
            let predictions = classifier.classify(text);
            let line = classifier_device.client.type_review(text).unwrap();
            assert_eq!(line, format_predictions(&predictions), "{tasks:?}");
            classifier_output += &line;

            let answer = predictions.answer().ok().map(|answer| Answer {
                label: answer.label,
                per_ten_thousand: answer.probability.per_ten_thousand(),
            });
            let confirmation = kiosk_device.client.type_review(text).unwrap();
            assert_eq!(confirmation, Status::Stored(answer).to_string(), "{tasks:?}");
            let clear_log = Command::ClearLog { through: u32::MAX };
            kiosk_device.client.execute_command(clear_log, &WORKING_KEY).unwrap();
        }
    }
    for fragment in ["|", "\tout-of-scope", "\tuncertain"] {
        assert!(classifier_output.contains(fragment), "no line has {fragment:?}");
    }
}

#[test]
fn line_of_any_length_is_classified_whole() {
    let mut device = start_classifier();
    for padding_len in (380..410).chain([5000]) {
        let text = format!("Lovely{}café 🙂 but rude and dirty", " ".repeat(padding_len));
        assert_eq!(read_output(&mut device, &format!("{text}\n")), format_expected_line(&text));
    }
}

#[test]
fn long_line_is_independent_of_cleared_text_and_host_requests() {
    let mut device = start_classifier();
    let long_text = "Rude and dirty. ".repeat(40);
    let output = read_output(&mut device, &format!("{long_text}\x15Lovely staff\n"));
    assert_eq!(output, format_expected_line("Lovely staff"));

    // The host's text takes the classifier, which held the start of the line.
    device.type_keys(&long_text);
    let scores = device.client.get_scores(b"Lovely").unwrap();
    assert_eq!(scores, example::compute_scores(MODEL, "Lovely"));
    assert_eq!(read_output(&mut device, "\n").trim_end(), INPUT_LOST);

    device.type_keys(&long_text);
    install_model(&mut device, MODEL);
    assert_eq!(read_output(&mut device, "\n").trim_end(), INPUT_LOST);
    assert_eq!(read_output(&mut device, "Cold soup\n"), format_expected_line("Cold soup"));
}

#[test]
fn classifier_without_a_model_says_so() {
    let flash = create_flash(MODEL, Some(Mode::Classifier));
    flash.corrupt_slot(0);
    let output = read_output(&mut DeviceFixture::start(&flash), "Lovely\n");
    assert_eq!(output, "unknown\t0.0000\tno model\r\n");
}

#[test]
fn control_characters_in_a_label_become_spaces() {
    let answer = Answer { label: "a\t\r\n\x1b[2J", per_ten_thousand: 9_149 };
    assert_eq!(Status::Classified(Some(answer)).to_string(), "a    [2J, 91%");
}

#[test]
fn only_sentiment_models_default_to_the_kiosk() {
    let cases: [(&[&str], Mode); 7] = [
        (&["Very negative", "negative", "neutral", "very_positive"], Mode::Kiosk),
        (&["complaint", "other"], Mode::Kiosk),
        (&["anger", "joy", "optimism", "sadness"], Mode::Kiosk),
        (&["1", "2", "3", "4", "5"], Mode::Kiosk),
        (&["0", "1"], Mode::Classifier),
        (&["ham", "spam"], Mode::Classifier),
        (&["complaint", "timer", "unlock"], Mode::Classifier),
    ];
    for (labels, expected) in cases {
        let model = example::train_model_with_labels(labels);
        assert_eq!(get_default_mode(&Model::load(&model).unwrap()), expected, "{labels:?}");
    }
}

#[test]
fn mode_follows_the_active_model_unless_it_is_fixed() {
    let command_model = example::train_model_with_labels(&["timer", "unlock"]);
    for fixed_mode in [None, Some(Mode::Kiosk), Some(Mode::Classifier)] {
        let mut device = DeviceFixture::start(&create_flash(MODEL, fixed_mode));
        let assert_mode = |device: &mut DeviceFixture, default_mode| {
            let expected = fixed_mode.unwrap_or(default_mode);
            assert_eq!(device.client.get_mode().unwrap(), expected);
            let last_sequence = device.client.get_info().unwrap().last_sequence;
            device.type_keys("Lovely staff\r");
            let stored_count = device.client.get_info().unwrap().last_sequence - last_sequence;
            assert_eq!(stored_count, u32::from(expected == Mode::Kiosk));
        };
        assert_mode(&mut device, Mode::Kiosk);
        install_model(&mut device, &command_model);
        assert_mode(&mut device, Mode::Classifier);
        device.client.execute_command(Command::RollBack, &WORKING_KEY).unwrap();
        assert_mode(&mut device, Mode::Kiosk);
    }
}
