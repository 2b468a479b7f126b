//! The shipped firmware on emulated boards, through the command line. Each command restarts the
//! board.

use std::time::Duration;

use lexmote_link::probe::LogDecoder;
use lexmote_link::{Board, Client, Connection, Emulator, Image};
use lexmote_tests::cli::CliFixture;
use lexmote_tests::device::{WORKING_KEY, get_public_keys};
use lexmote_tests::example::{self, MODEL};
use lexmote_train::data::Dataset;
use lexmote_train::recipe::Recipe;
use lexmote_train::{Options, train};

fn run_kiosk_lifecycle(board: &str) {
    let fixture = CliFixture::default();
    let run_device =
        |arguments: &str| fixture.run_stdout(&format!("device {arguments} --emulate {board}"));
    let assert_matches_host = |model: &str| {
        assert_eq!(
            run_device("predict texts.txt"),
            fixture.run_stdout(&format!("predict {model} texts.txt"))
        )
    };
    fixture.write(
        "texts.txt",
        format!(
            "Lovely café 🙂\n\nzxqvk\nisn’t great\n{}\n",
            example::CSV[..1500].replace('\n', " ")
        ),
    );
    fixture.run_stdout(&format!("train reviews.csv -o second.lxm --board {board}"));

    fixture.assert_fails_with(&format!("device info --emulate {board}"), "lexmote flash");
    fixture.run_stdout(&format!("flash model.lxm --board {board} --emulate"));
    assert_matches_host("model.lxm");
    assert!(run_device("type Lovely~staff").starts_with("Thank you! (positive"));
    run_device("upload second.lxm");
    let verify_output = run_device(&format!(
        "verify second.lxm reviews.csv --flash-file home/emulated/{board}.flash"
    ));
    assert!(verify_output.starts_with("all 300 rows have identical scores"), "{verify_output}");
    run_device("type Rude~and~dirty");
    run_device("rollback");
    assert_matches_host("model.lxm");

    for model_options in ["--model forest", "--model lstm --epochs 3"] {
        fixture.run_stdout(&format!(
            "train reviews.csv -o other.lxm {model_options} --clean stop-words+stem --board {board}"
        ));
        run_device("upload other.lxm");
        assert_matches_host("other.lxm");
    }

    // The working key is lost, and is replaced with the recovery key.
    fixture.run_stdout("key --keys unrelated");
    fixture.assert_fails_with(
        &format!("device pull pulled.csv --keys unrelated --emulate {board}"),
        "not its owner's",
    );
    fixture.assert_fails_with(
        &format!("device rekey --recovery home/keys/recovery.key --emulate {board}"),
        "already obeys",
    );
    run_device("rekey --keys new --recovery home/keys/recovery.key");
    fixture.run_stdout("sign second.lxm -o fleet.lxu --keys new");
    run_device("upload fleet.lxu");
    assert_matches_host("second.lxm");

    fixture.run_stdout(&format!("flash model.lxm --board {board} --emulate"));
    assert!(run_device("pull pulled.csv").ends_with(": 2\n"));
    assert!(run_device("pull pulled.csv").ends_with(": 0\n"));
    let pulled_csv = fixture.read_text("pulled.csv");
    let rows: Vec<Vec<&str>> =
        pulled_csv.lines().skip(1).map(|row| row.split(',').collect()).collect();
    let get_checksum = |model: &str| {
        format!("0x{}", fixture.run_json(&format!("inspect {model}"))["checksum"].as_str().unwrap())
    };
    let actual_cells: Vec<_> = rows.iter().map(|row| [row[1], row[2], row[3], row[6]]).collect();
    assert_eq!(
        actual_cells,
        [
            ["1", &get_checksum("model.lxm"), "positive", "Lovely staff"],
            ["2", &get_checksum("second.lxm"), "negative", "Rude and dirty"]
        ]
    );
    let info = fixture.run_json(&format!("device info --emulate {board}"));
    assert_eq!([&info["last_review"], &info["waiting"], &info["classes"]["positive"]], [2, 0, 1]);
}

/// A model that is not a sentiment model makes the board a classifier, with the host's answers.
fn run_classifier_lifecycle(board: &str) {
    let fixture = CliFixture::default();
    let run_device =
        |arguments: &str| fixture.run_stdout(&format!("device {arguments} --emulate {board}"));
    let long_text = example::CSV[..900].replace(['\n', ' '], "~");
    fixture.write("commands.lxm", example::train_model_with_labels(&["timer", "unlock"]));
    fixture.write("texts.txt", format!("The staff were lovely\n{}\n", long_text.replace('~', " ")));

    let (_, stderr) = fixture.run(&format!("flash commands.lxm --board {board} --emulate"));
    assert!(stderr.contains("--mode kiosk"), "{stderr}");
    assert_eq!(
        run_device(&format!("type The~staff~were~lovely {long_text} zxqvk")),
        fixture.run_stdout("predict commands.lxm texts.txt") + "unknown\t0.0000\tunfamiliar\n"
    );
    let info = fixture.run_json(&format!("device info --emulate {board}"));
    assert_eq!((&info["mode"], &info["last_review"]), (&"classifier".into(), &0.into()));

    fixture.run_stdout(&format!("flash commands.lxm --board {board} --emulate --mode kiosk"));
    assert!(run_device("type Lovely~staff").starts_with("Thank you!"));
}

/// Sends far more reviews at once than the firmware's buffers hold, across several page erases.
/// Only the Pico's port has flow control; the other boards' emulators supply it.
fn run_paste(board: &str) {
    let image = Image::new(board.parse().unwrap(), MODEL, get_public_keys()).unwrap();
    let (_emulator, transport) = Emulator::start(image.board, &image.apply_to(Vec::new())).unwrap();
    let mut client = Client::new(transport);
    client.timeout = Duration::from_secs(90);
    let texts: Vec<String> = example::read_rows().into_iter().take(150).map(|row| row.0).collect();
    client.get_info().unwrap();
    client.send_keys((texts.join("\r\n") + "\r\n").as_bytes()).unwrap();
    let mut stored_texts = Vec::new();
    client.read_log(&WORKING_KEY, |review| stored_texts.push(review.text.to_owned())).unwrap();
    assert_eq!(stored_texts, texts);
}

/// Declares the module `$module`, with a test of each scenario on `$board`.
macro_rules! declare_board_tests {
    ($module:ident, $board:literal $(, $attribute:meta)?) => {
        mod $module {
            #[test]
            $(#[$attribute])?
            fn kiosk_lifecycle_passes() {
                super::run_kiosk_lifecycle($board);
            }

            #[test]
            $(#[$attribute])?
            fn classifier_lifecycle_passes() {
                super::run_classifier_lifecycle($board);
            }

            #[test]
            $(#[$attribute])?
            fn pasted_reviews_are_all_stored() {
                super::run_paste($board);
            }
        }
    };
}

declare_board_tests!(microbit, "microbit");
declare_board_tests!(pico, "pico");
declare_board_tests!(rv32, "rv32-virt");
declare_board_tests!(microbit_v2, "microbit-v2", ignore = "needs Renode: cargo xtask microbit-v2");
declare_board_tests!(stm32f4, "stm32f4", ignore = "needs Renode: cargo xtask stm32f4");

#[test]
fn microbit_runs_a_built_in_topic_model_like_the_host() {
    let fixture = CliFixture::default();
    fixture.write("texts.txt", "Camarero grosero y sopa fría\nEl wifi no funciona\nNunca más\n");
    fixture.run_stdout("flash es-topics --board microbit --emulate");
    assert_eq!(
        fixture.run_stdout("device predict texts.txt --emulate microbit"),
        fixture.run_stdout("predict es-topics texts.txt")
    );
}

#[test]
fn pico_reports_the_id_of_its_flash_chip() {
    let image = Image::new("pico".parse().unwrap(), MODEL, get_public_keys()).unwrap();
    let mut device = Connection::fresh(&image).unwrap();
    assert_eq!(device.client.get_info().unwrap().challenge.device_id, 0xE660_0000_0000_2040);
}

fn get_microbit() -> &'static Board {
    "microbit".parse().unwrap()
}

#[test]
fn microbit_peak_ram_and_flash_layout_are_within_limits() {
    let image = Image::new(get_microbit(), MODEL, get_public_keys()).unwrap();
    let mut device = Connection::fresh(&image).unwrap();
    let key = &WORKING_KEY;
    device.client.type_review("Lovely").unwrap();
    // An ensemble takes the most stack, both to verify and to run.
    let recipe = Recipe::parse("", "model = 'knn'\nclean = ['contractions', 'stem']").unwrap();
    let data = Dataset::from_examples(example::read_rows());
    let knn = train(&data, None, &Options { recipe, ..Options::default() }).unwrap().bytes;
    let update = lexmote_link::Update::new(&knn, &[]).unwrap().sign(key, None);
    device.client.install(&update, |_, _| {}).unwrap();
    device.client.type_review("It wasn't lovely").unwrap();
    device.client.read_log(key, |_| {}).unwrap();
    let ram_bytes =
        u64::from(device.client.get_info().unwrap().peak_stack) + image.layout.static_ram_bytes;
    assert!((8 << 10..15 << 10).contains(&ram_bytes), "{ram_bytes} bytes of 16 KiB");
    assert!(
        image.board.get_model_budget().unwrap() >= 32 << 10 && image.layout.log.len() >= 64 << 10
    );
}

#[test]
fn defmt_log_decodes_from_emulator_memory() {
    let mut device =
        Connection::fresh(&Image::new(get_microbit(), MODEL, get_public_keys()).unwrap()).unwrap();
    device.client.type_review("A secret").unwrap();
    let decoder = LogDecoder::new(get_microbit()).unwrap();
    let emulator = device.emulator.as_mut().unwrap();
    let control_block = emulator.read_memory(decoder.rtt_address, 48).unwrap();
    let [buffer_address, write_offset] =
        [7, 9].map(|word| u32::from_le_bytes(control_block.as_chunks().0[word]));
    let lines = decoder.create_line_decoder()(
        &emulator.read_memory(buffer_address.into(), write_offset as usize).unwrap(),
    );
    let expected_line =
        format!("INFO microbit: serving model {:08x}", example::read_checksum(MODEL).unwrap());
    assert_eq!(lines, [&expected_line, "INFO storing a review: Ok(1)"]);
}

#[test]
fn verify_needs_no_flashed_board_and_rejects_a_different_model() {
    let fixture = CliFixture::default();
    assert!(
        fixture
            .run_stdout("device verify model.lxm reviews.csv --emulate microbit")
            .starts_with("all 300 rows")
    );
    fixture.write("other.lxm", example::train_model(2000));
    fixture.run_stdout("flash other.lxm --board microbit --emulate --flash-file board");
    fixture.assert_fails_with(
        "device verify model.lxm reviews.csv --emulate microbit --flash-file board",
        "upload it first",
    );
    fixture.assert_fails_with(
        "device info --emulate microbit --flash-file reviews.csv",
        "not the flash",
    );
    fixture.assert_fails_with("device info --port no-such-port", "no-such-port");
}
