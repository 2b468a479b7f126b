//! Reviews that arrive at 115,200 baud, through the FIFOs of the STM32F4 (1 byte) and the nRF51 and
//! nRF52833 (6). The Pico's USB port has flow control, and `boards.rs` tests it in its emulator.

use lexmote_device::kiosk::Status;
use lexmote_device::log::MAX_REVIEW_LEN;
use lexmote_device::uart::ReceiveBuffer;
use lexmote_device::{Device, Instrumentation, Mode};
use lexmote_tests::device::get_public_keys;
use lexmote_tests::example::{self, MODEL};
use lexmote_tests::flash::{FlashTiming, MockFlash};
use lexmote_tests::uart::{BYTE_MICROS, TimedUart};

/// A pause in which the device finishes all of its work.
const LONG_PAUSE_MICROS: u64 = 200_000;

struct Outcome {
    stored: Vec<String>,
    lost_count: usize,
    output: String,
}

fn run_device<const FIFO_LEN: u8>(has_interrupt: bool, bursts: &[(u64, &str)]) -> Outcome {
    let flash = MockFlash::new(MODEL, get_public_keys(), 1);
    let mut serial = TimedUart::<FIFO_LEN>::new(&flash, bursts);
    serial.has_interrupt = has_interrupt;
    run_device_on(&flash, serial)
}

fn run_device_on<const FIFO_LEN: u8>(
    flash: &MockFlash,
    mut serial: TimedUart<FIFO_LEN>,
) -> Outcome {
    let store = flash.open_store(7);
    flash.lock_state().busy_micros = 0;
    let instrumentation = Instrumentation::default();
    Device {
        board: "mock",
        store,
        log: flash.open_log(),
        serial: &mut serial,
        panel: (),
        instrumentation,
    }
    .run();
    let outcome = Outcome {
        stored: flash.open_log().reviews().map(|review| review.text.into()).collect(),
        lost_count: serial.lost_count,
        output: String::from_utf8(serial.output).unwrap(),
    };
    assert_eq!(outcome.output.matches("Thank you!").count(), outcome.stored.len());
    outcome
}

fn run_both_fifos(has_interrupt: bool, bursts: &[(u64, &str)]) -> [Outcome; 2] {
    [run_device::<1>(has_interrupt, bursts), run_device::<6>(has_interrupt, bursts)]
}

/// `count` different ASCII reviews of `length` bytes.
fn generate_reviews(count: usize, length: usize) -> Vec<String> {
    let text = example::CSV.replace(|letter: char| !letter.is_ascii_graphic(), "_");
    (0..count).map(|index| text[index * length..][..length].into()).collect()
}

#[test]
fn polling_receives_a_review_at_any_start_time() {
    for length in [40, MAX_REVIEW_LEN] {
        let reviews = generate_reviews(1, length);
        let line = format!("{}\r", reviews[0]);
        // Before, during and after the first prompt.
        for pause in (0..10_000).step_by(370) {
            for outcome in run_both_fifos(false, &[(pause, &line)]) {
                assert_eq!((outcome.lost_count, &outcome.stored), (0, &reviews), "{pause}");
            }
        }
    }
}

#[test]
fn polling_receives_reviews_that_are_pasted_at_once() {
    for (count, length) in [(3, MAX_REVIEW_LEN), (20, 40)] {
        let reviews = generate_reviews(count, length);
        for outcome in run_both_fifos(false, &[(0, &(reviews.join("\r\n") + "\r\n"))]) {
            assert_eq!((outcome.lost_count, &outcome.stored), (0, &reviews));
        }
    }
}

#[test]
fn the_interrupt_receives_during_an_erase_and_polling_alone_refuses_that_review() {
    let reviews = generate_reviews(3, MAX_REVIEW_LEN);
    let lines: Vec<String> = reviews.iter().map(|review| format!("{review}\r")).collect();
    // The second review starts while the log's first page is being erased.
    let bursts = [(0, &*lines[0]), (100 * BYTE_MICROS, &lines[1]), (LONG_PAUSE_MICROS, &lines[2])];
    for outcome in run_both_fifos(true, &bursts) {
        assert_eq!((outcome.lost_count, &outcome.stored), (0, &reviews));
    }
    for outcome in run_both_fifos(false, &bursts) {
        assert!(outcome.lost_count > 0);
        assert_eq!(outcome.stored, [&*reviews[0], &reviews[2]]);
        assert_eq!(outcome.output.matches(&Status::Damaged.to_string()).count(), 1);
    }
}

#[test]
fn damaged_review_is_never_stored_at_any_loss_offset() {
    let reviews = generate_reviews(80, 23);
    let first_line = format!("{}\r", reviews[0]);
    let other_lines = reviews[1..].join("\r") + "\r";
    let mut lost_count = 0;
    for has_interrupt in [false, true] {
        for pause in (0..24).map(|offset| (100 + offset) * BYTE_MICROS) {
            for outcome in run_both_fifos(has_interrupt, &[(0, &first_line), (pause, &other_lines)])
            {
                assert!(outcome.stored.iter().all(|text| reviews.contains(text)), "{pause}");
                assert!(outcome.lost_count == 0 || outcome.output.contains("some text was lost"));
                lost_count += outcome.lost_count;
            }
        }
    }
    assert!(lost_count > 0);
}

#[test]
fn lost_enter_key_is_reported_and_clearing_recovers() {
    let bursts = [
        (0, "Lovely staff\r"),
        (100 * BYTE_MICROS, "the waiter was rude\r"),
        (LONG_PAUSE_MICROS, "\x15Cold soup\r"),
    ];
    for outcome in run_both_fifos(false, &bursts) {
        assert!(outcome.output.contains(&Status::InputLost.to_string()));
        assert_eq!(outcome.stored, ["Lovely staff", "Cold soup"]);
    }
}

#[test]
fn microbit_v2_buffer_covers_its_longer_erase() {
    let reviews = generate_reviews(30, 40);
    let first_line = format!("{}\r", reviews[0]);
    let other_lines = reviews[1..].join("\r") + "\r";
    for pause in (0..200).step_by(7).map(|byte_count| byte_count * BYTE_MICROS) {
        let run_with_buffer = |buffer: Box<ReceiveBuffer>| {
            let flash = MockFlash::new(MODEL, get_public_keys(), 1);
            flash.lock_state().timing = FlashTiming::NRF52833;
            let mut serial =
                TimedUart::<6>::new(&flash, &[(0, &first_line), (pause, &other_lines)]);
            serial.has_interrupt = true;
            serial.buffer = buffer;
            run_device_on(&flash, serial)
        };
        let outcome = run_with_buffer(Box::new(ReceiveBuffer::<[_; 48 << 10]>::new()));
        assert_eq!((outcome.lost_count, &outcome.stored), (0, &reviews), "{pause}");
        // The v1's buffer would overflow, which shows that the bytes arrive during an erase.
        assert!(run_with_buffer(Box::new(ReceiveBuffer::<[_; 288]>::new())).lost_count > 0);
    }
}

fn run_classifier(input: &str) -> Outcome {
    let flash = MockFlash::new(MODEL, get_public_keys(), 1);
    flash.flash_image_with_mode(MODEL, get_public_keys(), Some(Mode::Classifier));
    let mut serial = TimedUart::<6>::new(&flash, &[(0, input)]);
    serial.has_interrupt = true;
    run_device_on(&flash, serial)
}

#[test]
fn classifier_keeps_up_with_lines_that_are_longer_than_their_answers() {
    let outcome = run_classifier(&"The staff were lovely and friendly\r\n".repeat(500));
    assert_eq!(outcome.lost_count, 0);
    assert_eq!(outcome.output.lines().filter(|line| line.starts_with("positive\t")).count(), 500);
}

#[test]
fn classifier_reports_an_overrun_instead_of_answering_a_damaged_line() {
    // An answer takes longer to send than one of these lines, so the buffers overflow.
    let outcome = run_classifier(&"Lovely\n".repeat(1000));
    assert!(outcome.lost_count > 0);
    let answers: std::collections::BTreeSet<&str> = outcome.output.lines().collect();
    let expected_answer = run_classifier("Lovely\n").output;
    assert_eq!(answers, [expected_answer.trim_end(), "unknown\t0.0000\tinput lost"].into());
}
