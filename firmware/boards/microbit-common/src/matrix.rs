//! The 5 x 5 LED matrix. It shows an icon for the answer, or a progress bar toward the text's length
//! limit.

use embedded_hal::digital::OutputPin;
use lexmote_device::kiosk::{Action, Panel, Polarity, Status, View, get_polarity};
use lexmote_device::log::MAX_REVIEW_LEN;

use crate::hal::gpio::{Disconnected, Level, Output, Pin, PushPull};

/// Polls for which a row stays lit, so that switching rows rarely delays the UART.
const POLLS_PER_ROW: usize = 64;

/// 25 LEDs that are wired as `ROWS` rows of `COLUMNS` columns.
pub struct Matrix<const ROWS: usize, const COLUMNS: usize> {
    rows: [Pin<Output<PushPull>>; ROWS],
    columns: [Pin<Output<PushPull>>; COLUMNS],
    wiring: &'static [u8; 25],
    /// A bit mask of the lit columns in each row.
    column_masks: [u16; ROWS],
    active_row: usize,
    poll_count: usize,
}

impl<const ROWS: usize, const COLUMNS: usize> Matrix<ROWS, COLUMNS> {
    /// Creates a dark matrix. `wiring` has a byte for each LED in reading order, whose high nibble
    /// is an index into `rows`, and whose low nibble is an index into `columns`.
    pub fn new(
        rows: [Pin<Disconnected>; ROWS],
        columns: [Pin<Disconnected>; COLUMNS],
        wiring: &'static [u8; 25],
    ) -> Self {
        let into_output = |pin: Pin<Disconnected>| pin.into_push_pull_output(Level::Low);
        Self {
            rows: rows.map(into_output),
            columns: columns.map(into_output),
            wiring,
            column_masks: [0; ROWS],
            active_row: 0,
            poll_count: 0,
        }
    }
}

/// Returns the LEDs to light for `view`. Bit 24 is the top left LED.
#[allow(clippy::unusual_byte_groupings, reason = "a group is a row of the bitmap")]
fn render_bitmap(view: &View<'_>) -> u32 {
    const QUESTION_MARK: u32 = 0b01110_10001_00110_00000_00100;
    const TICK: u32 = 0b00000_00001_00010_10100_01000;
    const CROSS: u32 = 0b10001_01010_00100_01010_10001;
    match view.status {
        Status::Ready | Status::AwaitingLine => {
            !0 << (25 - (view.text.len() * 25 / MAX_REVIEW_LEN).max(1))
        }
        Status::Classified(None) => QUESTION_MARK,
        Status::Stored(answer) | Status::Classified(answer) => match get_polarity(answer) {
            Polarity::Positive => 0b00000_01010_00000_10001_01110,
            Polarity::Neutral if matches!(view.status, Status::Classified(_)) => TICK,
            Polarity::Neutral => 0b00000_01010_00000_11111_00000,
            Polarity::Negative => 0b00000_01010_00000_01110_10001,
        },
        Status::Full | Status::Failed | Status::InputLost | Status::Damaged => CROSS,
    }
}

impl<const ROWS: usize, const COLUMNS: usize> Panel for Matrix<ROWS, COLUMNS> {
    fn show(&mut self, view: &View<'_>) {
        let bitmap = render_bitmap(view);
        self.column_masks = [0; ROWS];
        for (led_index, position) in self.wiring.iter().enumerate() {
            self.column_masks[usize::from(position >> 4)] |=
                ((bitmap >> (24 - led_index) & 1) as u16) << (position & 15);
        }
    }

    fn poll(&mut self) -> Option<Action> {
        self.poll_count = (self.poll_count + 1) % POLLS_PER_ROW;
        if self.poll_count == 0 {
            _ = self.rows[self.active_row].set_low();
            self.active_row = if self.active_row + 1 == ROWS { 0 } else { self.active_row + 1 };
            for (index, column) in self.columns.iter_mut().enumerate() {
                _ = column.set_state((self.column_masks[self.active_row] >> index & 1 == 0).into());
            }
            _ = self.rows[self.active_row].set_high();
        }
        None
    }
}
