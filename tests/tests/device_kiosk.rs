//! The device's kiosk interface, and pulling its reviews.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};

use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1::FONT_6X10};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};
use embedded_graphics_simulator::SimulatorDisplay;
use embedded_hal::digital::{ErrorType, InputPin, OutputPin};
use lexmote_device::kiosk::{Buttons, Display, Leds, Panel, Status, View};
use lexmote_device::log::MAX_REVIEW_LEN;
use lexmote_device::protocol::{Answer, Command};
use lexmote_link::pull_reviews;
use lexmote_tests::cli::CliFixture;
use lexmote_tests::device::{DeviceFixture, WORKING_KEY, get_public_keys};
use lexmote_tests::example::MODEL;
use lexmote_tests::flash::MockFlash;

fn create_flash() -> MockFlash {
    MockFlash::new(MODEL, get_public_keys(), 1)
}

#[test]
fn editor_handles_editing_keys_and_filters_control_codes() {
    let mut device = DeviceFixture::start(&create_flash());
    device.type_keys("oops\x15Caf\x1b[D\x1b[1;5Céé\x7f\t🙂\0\x07\u{9b}!\r\n \r");
    device.type_keys(b"\x15a\xC3b\x80\xF0\x9F\xFFc\n");
    device.type_keys("é".repeat(MAX_REVIEW_LEN) + "\r");
    assert_eq!(device.read_texts(), ["Café 🙂!", "abc", &"é".repeat(MAX_REVIEW_LEN / 2)]);
}

#[test]
fn typed_text_is_never_parsed_as_a_frame() {
    let mut device = DeviceFixture::start(&create_flash());
    let mut rng = fastrand::Rng::with_seed(3);
    let typed: String = (0..50_000)
        .map(|index| if index % 2 == 0 { rng.char(..) } else { rng.char(..='ÿ') })
        .collect();
    device.type_keys(typed);
    let frame_count =
        device.sent_bytes.lock().unwrap().iter().filter(|&&byte| byte == 0xFE).count();
    assert_eq!(frame_count, 1, "only the fixture's request is answered");
}

#[test]
fn partial_frames_neither_insert_nor_drop_text() {
    let mut device = DeviceFixture::start(&create_flash());
    device.type_keys(b"\xFE\x81\x8D\xA0Good\x81\x8D\xFF tea\r");
    assert_eq!(device.read_texts(), ["Good tea"]);
}

/// A panel that sends the number of reviews in flash whenever it shows [`Status::Stored`].
struct RecordingPanel {
    flash: MockFlash,
    review_counts: mpsc::Sender<usize>,
}

impl Panel for RecordingPanel {
    fn show(&mut self, view: &View<'_>) {
        if let Status::Stored(_) = view.status {
            self.review_counts.send(self.flash.open_log().reviews().count()).unwrap();
        }
    }
}

#[test]
fn confirmation_follows_the_flash_write() {
    let flash = create_flash();
    let (sender, review_counts) = mpsc::channel();
    let mut device = DeviceFixture::start_with(
        &flash,
        7,
        None,
        RecordingPanel { flash: flash.clone(), review_counts: sender },
    );
    assert!(
        device.client.type_review("Lovely staff").unwrap().starts_with("Thank you! (positive, ")
    );
    flash.lock_state().is_worn = true;
    assert_eq!(device.client.type_review("Cold soup").unwrap(), Status::Failed.to_string());
    flash.lock_state().is_worn = false;
    device.type_keys("\r");
    assert_eq!(review_counts.try_iter().collect::<Vec<_>>(), [1, 2]);
    assert_eq!(device.read_texts(), ["Lovely staff", "Cold soup"]);
}

#[test]
fn full_log_rejects_reviews_until_cleared() {
    let mut device = DeviceFixture::start(&create_flash());
    let mut accepted_texts = Vec::new();
    for round in 0..3 {
        for text in (0..).map(|count| format!("Review {count} of round {round}")) {
            match device.client.type_review(&text).unwrap() {
                message if message == Status::Full.to_string() => break,
                _ => accepted_texts.push(text),
            }
        }
        assert!(accepted_texts.len() > 40 && device.client.get_info().unwrap().is_log_full);
        assert_eq!(device.read_texts(), accepted_texts);
        // Clearing past the last sequence number must not clear future reviews.
        device
            .client
            .execute_command(Command::ClearLog { through: u32::MAX }, &WORKING_KEY)
            .unwrap();
        assert!(!device.client.get_info().unwrap().is_log_full);
        accepted_texts.clear();
    }
}

#[test]
fn counters_survive_a_restart() {
    let flash = create_flash();
    DeviceFixture::start(&flash)
        .type_keys("Lovely staff\rGreat coffee\rRude and dirty\rzxqvk wqpzj\r");
    let mut device = DeviceFixture::start(&flash);
    let counters = device.client.get_counters().unwrap();
    assert_eq!(
        (counters.review_count, counters.abstention_count, counters.unknown_letter_count),
        (4, 1, 10)
    );
    assert_eq!(counters.class_counts, [("positive", 2), ("negative", 1)]);
}

#[test]
fn pull_appends_each_review_once_to_truncated_or_edited_files() {
    let cli = CliFixture::default();
    let mut device = DeviceFixture::start(&create_flash());
    let path = cli.get_path("pulled.csv");
    let pull_counts = |device: &mut DeviceFixture, should_clear| {
        pull_reviews(&mut device.client, &WORKING_KEY, &path, should_clear)
            .map(|summary| (summary.read_count, summary.added_count))
    };
    device.type_keys("=cmd|x\rLovely, \"truly\"\r");
    assert_eq!(pull_counts(&mut device, false).unwrap(), (2, 2));
    assert!(cli.read_text("pulled.csv").contains(",'=cmd|x,\n0x0000000000000007,2,0x"));
    cli.assert_fails_with("train pulled.csv -o x.lxm", "no row has both a text and a label");

    // Simulate a crash during the last row.
    let complete_csv = cli.read_text("pulled.csv");
    cli.write("pulled.csv", &complete_csv[..complete_csv.len() - 12]);
    assert_eq!(pull_counts(&mut device, false).unwrap(), (2, 1));
    assert_eq!(pull_counts(&mut device, false).unwrap(), (2, 0));

    // Nothing is cleared if the file is invalid.
    cli.write("pulled.csv", "name,phone\n");
    assert!(pull_counts(&mut device, true).is_err());

    let edited_csv = "Text;Note;Sequence;Device\r\n'=cmd|x;seen;1;0x0000000000000007";
    cli.write("pulled.csv", edited_csv);
    assert_eq!(pull_counts(&mut device, true).unwrap(), (2, 1));
    assert_eq!(pull_counts(&mut device, true).unwrap(), (0, 0));
    assert_eq!(
        cli.read_text("pulled.csv"),
        format!("{edited_csv}\n\"Lovely, \"\"truly\"\"\";;2;0x0000000000000007\n")
    );
}

/// A mock pin, which is true while its LED is lit or its button is pressed.
#[derive(Clone, Default)]
struct MockPin(Arc<AtomicBool>);

impl ErrorType for MockPin {
    type Error = Infallible;
}

impl InputPin for MockPin {
    fn is_high(&mut self) -> Result<bool, Infallible> {
        self.is_low().map(|is_low| !is_low)
    }

    fn is_low(&mut self) -> Result<bool, Infallible> {
        Ok(self.0.load(SeqCst))
    }
}

impl OutputPin for MockPin {
    fn set_low(&mut self) -> Result<(), Infallible> {
        self.0.store(false, SeqCst);
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        self.0.store(true, SeqCst);
        Ok(())
    }
}

#[test]
fn buttons_submit_and_clear_and_leds_show_polarity() {
    let [submit, clear, positive, neutral, negative] = std::array::from_fn(|_| MockPin::default());
    let leds = [positive.clone(), neutral.clone(), negative.clone()];
    let mut device = DeviceFixture::start_with(
        &create_flash(),
        7,
        None,
        (Buttons::new(submit.clone(), clear.clone()), Leds { positive, neutral, negative }),
    );
    let mut type_and_press = |text: &str, button: &MockPin| {
        device.type_keys(text);
        for is_pressed in [true, false, true, false] {
            button.0.store(is_pressed, SeqCst);
            device.type_keys("");
        }
        leds.each_ref().map(|led| led.0.load(SeqCst))
    };
    assert_eq!(type_and_press("Rude and dirty", &submit), [false, false, true]);
    type_and_press("Never mind", &clear);
    assert_eq!(type_and_press("Lovely staff", &submit), [true, false, false]);
    assert_eq!(device.read_texts(), ["Rude and dirty", "Lovely staff"]);
}

#[test]
fn display_shows_text_suffix_remaining_length_and_status() {
    let create_blank_display = || SimulatorDisplay::<BinaryColor>::new(Size::new(128, 40));
    let long_text = "x".repeat(300) + "The soup was cold and the café was far too loud";
    let answer = Answer { label: "negative", per_ten_thousand: 9_149 };
    let cases = [
        (
            &long_text[..],
            Status::Ready,
            "How was your visit?\noup was cold and the \ncafé was far too loud\n52 left",
        ),
        ("", Status::Stored(Some(answer)), "Thank you! (negative,\n 91%)"),
        ("", Status::Full, "Sorry, full. Please t\nell the staff."),
    ];
    let mut display = Display { target: create_blank_display(), flush: |_| {} };
    for (text, status, expected_text) in cases {
        display.show(&View { text, status });
        let mut expected = create_blank_display();
        let style = MonoTextStyle::new(&FONT_6X10, BinaryColor::On);
        Text::with_baseline(expected_text, Point::zero(), style, Baseline::Top)
            .draw(&mut expected)
            .unwrap();
        assert!(display.target.diff(&expected).is_none(), "{expected_text}");
    }
}
