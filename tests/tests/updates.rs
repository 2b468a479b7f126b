//! Validation and authorization of updates and commands.

use lexmote_core::model::format::Header;
use lexmote_device::Refusal;
use lexmote_device::protocol::{Command, Keys, Request, Response};
use lexmote_device::store::{HEADER_LEN, Manifest};
use lexmote_link::{Error, Key, Update};
use lexmote_tests::device::{DeviceFixture, RECOVERY_KEY, WORKING_KEY, get_public_keys};
use lexmote_tests::example::{self, MODEL, read_checksum};
use lexmote_tests::flash::{MockFlash, SLOT_LEN};
use lexmote_train::data::Dataset;

fn unwrap_refusal<T: std::fmt::Debug>(result: lexmote_link::Result<T>) -> Refusal {
    match result {
        Err(Error::Refused(refusal)) => refusal,
        actual => panic!("expected a refusal, got {actual:?}"),
    }
}

fn install(device: &mut DeviceFixture, file: &[u8]) -> lexmote_link::Result<()> {
    device.client.install(file, |_, _| {})
}

/// Returns an update for `model`, changed by `modify` and then signed with the working key.
fn sign_modified_update(model: &[u8], modify: impl FnOnce(&mut Update)) -> Vec<u8> {
    let mut update = Update::new(model, &[]).unwrap();
    modify(&mut update);
    update.manifest.body_len = update.body.len() as u32;
    update.manifest.digest = Manifest::compute_digest(&update.body);
    update.sign(&WORKING_KEY, None)
}

#[test]
fn invalid_update_is_rejected_and_old_model_stays_active() {
    let new_model = example::train_model(3000);
    let relabeled = Dataset::from_examples(
        example::read_rows().into_iter().map(|(text, label)| (text, label + "!")),
    );
    let relabeled = lexmote_train::train(
        &relabeled,
        None,
        &lexmote_train::Options { budget: 3000, ..Default::default() },
    )
    .unwrap()
    .bytes;
    let append_unknown_section = |update: &mut Update| {
        let sections = [&new_model[Header::LEN..], &[40, 0]].concat();
        update.body = Header::from_sections(&sections).to_bytes().chain(sections).collect();
        update.manifest.model_len = update.body.len() as u32;
    };
    let cases = [
        (
            sign_modified_update(&new_model, |update| update.body.resize(SLOT_LEN + 1, 0)),
            Refusal::TooBig { required: SLOT_LEN as u32 + 1, capacity: SLOT_LEN as u32 },
        ),
        (
            sign_modified_update(&new_model, |update| update.manifest.format_version = 2),
            Refusal::UnsupportedVersion { found: 2 },
        ),
        (
            sign_modified_update(&new_model, append_unknown_section),
            Refusal::UnsupportedSection { tag: 40 },
        ),
        (sign_modified_update(&relabeled, |_| {}), Refusal::LabelMismatch),
        (sign_modified_update(&new_model, |update| update.body[900] ^= 1), Refusal::Corrupt),
        (
            sign_modified_update(&new_model, |update| update.body[new_model.len() + 1] ^= 1),
            Refusal::GoldenMismatch { text_number: 1 },
        ),
        (
            Update::new(&new_model, &[]).unwrap().sign(&Key::generate(), None),
            Refusal::NotAuthorized,
        ),
        (Update::new(&new_model, &[]).unwrap().sign(&RECOVERY_KEY, None), Refusal::NotAuthorized),
    ];
    let mut device = DeviceFixture::start(&MockFlash::new(MODEL, get_public_keys(), 1));
    for (file, expected) in cases {
        assert_eq!(unwrap_refusal(install(&mut device, &file)), expected);
        assert_eq!(
            device.client.get_scores(b"Lovely").unwrap(),
            example::compute_scores(MODEL, "Lovely")
        );
        assert_eq!(
            unwrap_refusal(device.client.execute_command(Command::RollBack, &WORKING_KEY)),
            Refusal::NoPreviousModel
        );
    }
    install(
        &mut device,
        &sign_modified_update(&relabeled, |update| update.manifest.allows_new_labels = true),
    )
    .unwrap();
    assert_eq!(device.client.verdict(b"Lovely").unwrap().answer().unwrap().label, "positive!");
}

#[test]
fn unsigned_body_is_rejected() {
    let mut device = DeviceFixture::start(&MockFlash::new(MODEL, get_public_keys(), 1));
    assert_eq!(
        unwrap_refusal(device.client.send_request(&Request::Write { offset: 0, bytes: &[0; 8] })),
        Refusal::NoUpdate
    );
    let signed = sign_modified_update(&example::train_model(3000), |_| {});
    let other_file =
        sign_modified_update(&example::train_model(3000), |update| update.body.reverse());
    device.client.send_request(&Request::Begin(&signed[..HEADER_LEN])).unwrap();
    for (offset, bytes) in (0..).step_by(500).zip(other_file[HEADER_LEN..].chunks(500)) {
        device.client.send_request(&Request::Write { offset, bytes }).unwrap();
    }
    assert_eq!(unwrap_refusal(device.client.send_request(&Request::Commit)), Refusal::Corrupt);
    install(&mut device, &signed).unwrap();
}

#[test]
fn interrupted_upload_resumes_while_old_model_stays_active() {
    let flash = MockFlash::new(MODEL, get_public_keys(), 1);
    let new_model = example::train_model(7000);
    let mut device = DeviceFixture::start(&flash);
    let file = sign_modified_update(&new_model, |_| {});
    let (header, body) = file.split_at(HEADER_LEN);
    device.client.send_request(&Request::Begin(header)).unwrap();
    for (offset, bytes) in (0..).step_by(333).zip(body.chunks(333)).take(15) {
        device.client.send_request(&Request::Write { offset, bytes }).unwrap();
        assert_eq!(
            device.client.get_scores(b"Awful").unwrap(),
            example::compute_scores(MODEL, "Awful")
        );
    }
    assert_eq!(
        device.client.send_request(&Request::Begin(header)).unwrap(),
        Response::Resume(15 * 333)
    );
    let mut restarted = DeviceFixture::start(&flash.fork(None, 0));
    let mut resume_offset = None;
    restarted
        .client
        .install(&file, |uploaded_len, _| _ = resume_offset.get_or_insert(uploaded_len))
        .unwrap();
    assert_eq!(resume_offset, Some(4096));
    install(&mut device, &file).unwrap();
    for mut device in [device, restarted] {
        assert_eq!(device.client.get_info().unwrap().model_checksum, read_checksum(&new_model));
    }
}

#[test]
fn replayed_requests_are_rejected() {
    let flash = MockFlash::new(MODEL, get_public_keys(), 1);
    let new_model = example::train_model(3000);
    let flash_copy = flash.fork(None, 0);
    let mut device = DeviceFixture::start(&flash);
    let targeted_update = Update::new(&new_model, &[])
        .unwrap()
        .sign(&WORKING_KEY, Some(device.client.get_info().unwrap().challenge));
    let read_request =
        device.client.sign_command(Command::ReadLog { after: 0 }, &WORKING_KEY).unwrap();
    // The copy has the same image, state and counter; only its id differs.
    let mut other_device = DeviceFixture::start_with(&flash_copy, 8, None, ());
    assert_eq!(
        unwrap_refusal(install(&mut other_device, &targeted_update)),
        Refusal::NotAuthorized
    );
    assert_eq!(
        unwrap_refusal(other_device.client.send_request(&read_request)),
        Refusal::NotAuthorized
    );

    let older_update = sign_modified_update(MODEL, |update| update.manifest.release -= 60_000);
    install(&mut device, &targeted_update).unwrap();
    let fleet_update = sign_modified_update(&new_model, |update| update.manifest.release += 1);
    install(&mut device, &fleet_update).unwrap();
    let roll_back = device.client.sign_command(Command::RollBack, &WORKING_KEY).unwrap();
    device.client.send_request(&roll_back).unwrap();
    for mut device in [device, DeviceFixture::start(&flash.fork(None, 0))] {
        assert_eq!(unwrap_refusal(device.client.send_request(&roll_back)), Refusal::NotAuthorized);
        assert_eq!(unwrap_refusal(install(&mut device, &targeted_update)), Refusal::NotAuthorized);
        assert_eq!(unwrap_refusal(install(&mut device, &fleet_update)), Refusal::Stale);
        assert_eq!(unwrap_refusal(install(&mut device, &older_update)), Refusal::Stale);
    }
    install(&mut other_device, &fleet_update).unwrap();
}

#[test]
fn only_recovery_key_replaces_keys_and_flashing_preserves_log() {
    let flash = MockFlash::new(MODEL, get_public_keys(), 1);
    let new_key = Key::generate();
    let mut device = DeviceFixture::start(&flash);
    device.type_keys("Kept\r");
    let replace_keys =
        Command::ReplaceKeys(Keys { working: new_key.public_key(), ..get_public_keys() });
    for command in [
        Command::RollBack,
        Command::ReadLog { after: 0 },
        Command::ClearLog { through: 1 },
        replace_keys,
    ] {
        assert_eq!(
            unwrap_refusal(device.client.execute_command(command, &new_key)),
            Refusal::NotAuthorized
        );
    }
    assert_eq!(
        unwrap_refusal(device.client.execute_command(replace_keys, &WORKING_KEY)),
        Refusal::NotAuthorized
    );
    install(
        &mut device,
        &sign_modified_update(&example::train_model(3000), |update| {
            update.manifest.release = u64::MAX
        }),
    )
    .unwrap();
    device.client.execute_command(replace_keys, &RECOVERY_KEY).unwrap();

    let mut device = DeviceFixture::start(&flash);
    assert_eq!(
        unwrap_refusal(device.client.read_log(&WORKING_KEY, |_| {})),
        Refusal::NotAuthorized
    );
    install(&mut device, &Update::new(MODEL, &[]).unwrap().sign(&new_key, None)).unwrap();

    let flashed_model = example::train_model(2000);
    flash.flash_image(&flashed_model, get_public_keys());
    let mut device = DeviceFixture::start(&flash);
    assert_eq!(device.read_texts(), ["Kept"]);
    let info = device.client.get_info().unwrap();
    assert_eq!(
        (info.model_checksum, info.previous_checksum),
        (read_checksum(&flashed_model), None)
    );
}

#[test]
fn corrupt_slot_falls_back_and_reviews_are_stored_without_a_model() {
    let flash = MockFlash::new(MODEL, get_public_keys(), 1);
    install(
        &mut DeviceFixture::start(&flash),
        &sign_modified_update(&example::train_model(3000), |_| {}),
    )
    .unwrap();
    flash.corrupt_slot(1);
    assert_eq!(
        DeviceFixture::start(&flash).client.get_info().unwrap().model_checksum,
        read_checksum(MODEL)
    );
    flash.corrupt_slot(0);
    let mut device = DeviceFixture::start(&flash);
    assert_eq!(unwrap_refusal(device.client.get_scores(b"Lovely")), Refusal::NoModel);
    assert_eq!(device.client.type_review("Lovely").unwrap(), "Thank you!");
    install(&mut device, &sign_modified_update(MODEL, |update| update.manifest.release += 1000))
        .unwrap();
    assert_eq!(device.read_texts(), ["Lovely"]);
}

#[test]
fn requests_succeed_over_a_noisy_link() {
    let flash = MockFlash::new(MODEL, get_public_keys(), 1);
    let new_model = example::train_model(9000);
    let texts: Vec<String> = example::read_rows().into_iter().take(25).map(|row| row.0).collect();
    DeviceFixture::start(&flash).type_keys(texts.join("\r") + "\r");
    let mut device = DeviceFixture::start_with(&flash, 7, Some(600), ());
    install(&mut device, &sign_modified_update(&new_model, |_| {})).unwrap();
    assert_eq!(
        device.client.verify_scores(&new_model, [example::CSV, ""].into_iter()).unwrap(),
        []
    );
    for round in 0..40 {
        device.client.execute_command(Command::RollBack, &WORKING_KEY).unwrap();
        assert_eq!(
            device.client.get_info().unwrap().model_checksum,
            read_checksum(if round % 2 == 0 { MODEL } else { &new_model })
        );
        assert_eq!(device.read_texts(), texts);
    }
}
