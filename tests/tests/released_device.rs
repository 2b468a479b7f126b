//! Keys, an update and a board's flash from release 0.1.0, with the current program and firmware.

use std::io::Read;

use lexmote_link::Board;
use lexmote_tests::cli::CliFixture;
use lexmote_tests::example;
use serde_json::{Value, json};

const WORKING_KEY: &str = "cfac2e93c138ea5d3ece2d4bc5eb8bcd04efabe0bb74e5d9242e1b0354cddeeb";
const RECOVERY_KEY: &str = "2b4ed8afa0136390f7b3639888ea28eb88c3ac3d67491d2cff7983638ec4b0ec";
const EMULATOR_OPTIONS: &str = "--emulate microbit --flash-file board.flash";
/// The reviews that have not been cleared, as the release's `device pull` wrote them.
const EXPECTED_CSV: &str =
    "\u{FEFF}device,sequence,model,predicted,probability,unknown_reason,text,label
0x1234567800000003,2,0xf3340871,positive,0.9987,,\"Lovely café, friendly staff 🙂\",
0x1234567800000003,3,0x735b8ae3,negative,0.9355,,The soup is n't good and the waiter was rude,
0x1234567800000003,4,0x735b8ae3,unknown,,unfamiliar,zxqvk wqpzj,
";

fn read_fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/fixtures/released/device/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

/// A directory with the released keys as the default keys, `update.lxu` and `board.flash`.
fn copy_fixtures() -> CliFixture {
    let fixture = CliFixture::default();
    for name in ["working.key", "working.pub", "recovery.key", "recovery.pub"] {
        fixture.write(&format!("home/keys/{name}"), read_fixture(&format!("keys/{name}")));
    }
    fixture.write("update.lxu", read_fixture("update.lxu"));
    let mut flash = Vec::new();
    flate2::read::GzDecoder::new(&read_fixture("microbit.flash.gz")[..])
        .read_to_end(&mut flash)
        .unwrap();
    fixture.write("board.flash", flash);
    fixture
}

fn run_device_command(fixture: &CliFixture, arguments: &str) -> String {
    fixture.run_stdout(&format!("device {arguments} {EMULATOR_OPTIONS}"))
}

fn get_info(fixture: &CliFixture, keys: &[&str]) -> Value {
    let info = fixture.run_json(&format!("device info {EMULATOR_OPTIONS}"));
    keys.iter().map(|&key| info[key].clone()).collect()
}

#[test]
fn current_firmware_reads_released_slots_state_and_log() {
    let fixture = copy_fixtures();
    let layout = "microbit".parse::<&Board>().unwrap().read_layout().unwrap();
    let mut flash = fixture.read("board.flash");
    flash[..layout.code.len()].copy_from_slice(&layout.code);
    fixture.write("board.flash", flash);

    assert_eq!(
        get_info(
            &fixture,
            &["model", "previous", "working_key", "recovery_key", "last_review", "waiting"]
        ),
        json!(["735b8ae3", "f3340871", WORKING_KEY, RECOVERY_KEY, 4, 3])
    );
    run_device_command(&fixture, "pull pulled.csv");
    assert_eq!(fixture.read_text("pulled.csv"), EXPECTED_CSV);

    // The device replays the update's golden texts, which the second revision would score differently.
    run_device_command(&fixture, "upload update.lxu");
    assert_eq!(
        get_info(&fixture, &["model", "release"]),
        json!(["81a523a6", 1_799_428_671_703u64])
    );
    fixture.write("texts.txt", "isn`t great\nThe tea is n't great\n");
    assert_eq!(
        run_device_command(&fixture, "predict texts.txt"),
        "positive\t0.9988\npositive\t0.9964\n"
    );

    // A released configuration page keeps the device a kiosk with any model.
    fixture.write("commands.lxm", example::train_model_with_labels(&["timer", "unlock"]));
    run_device_command(&fixture, "upload commands.lxm --new-labels");
    assert_eq!(get_info(&fixture, &["mode"]), json!(["kiosk"]));

    run_device_command(&fixture, "rekey --keys new --recovery home/keys/recovery.key");
    assert_ne!(get_info(&fixture, &["working_key"]), json!([WORKING_KEY]));
}

#[test]
fn released_firmware_refuses_a_new_model_and_flashing_keeps_its_log() {
    let fixture = copy_fixtures();
    fixture.assert_fails_with(
        &format!("device upload model.lxm {EMULATOR_OPTIONS}"),
        "section 6, which its firmware lacks; flash",
    );
    assert_eq!(get_info(&fixture, &["model", "mode"]), json!(["735b8ae3", "kiosk"]));

    fixture.run_stdout("flash model.lxm --board microbit --emulate --flash-file board.flash");
    run_device_command(&fixture, "pull pulled.csv");
    assert_eq!(fixture.read_text("pulled.csv"), EXPECTED_CSV);
}

#[test]
fn released_firmware_gives_reasons_but_refuses_rankings() {
    let fixture = copy_fixtures();
    fixture.write("texts.txt", "The soup is n't good and the waiter was rude\nzxqvk wqpzj\n");
    assert_eq!(
        run_device_command(&fixture, "predict texts.txt --reasons"),
        "negative\t0.9355\t\nunknown\t0.0000\tunfamiliar\n"
    );
    fixture.assert_fails_with(
        &format!("device predict texts.txt --top 2 {EMULATOR_OPTIONS}"),
        "does not know this request",
    );
}
