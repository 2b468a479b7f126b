//! The kiosk on a small monochrome display.

use core::fmt::Write;

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::iso_8859_1::FONT_6X10;
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};
use heapless::String;

use super::{Panel, Status, View};

/// A [`Panel`] on an embedded-graphics target of at least 128 by 32 pixels. Characters outside
/// Latin-1 are drawn as `?`, but stored as typed.
pub struct Display<D> {
    /// The draw target.
    pub target: D,
    /// Sends the frame buffer to the display, for buffered drivers.
    pub flush: fn(&mut D),
}

impl<D: DrawTarget<Color = BinaryColor>> Display<D> {
    fn draw(&mut self, view: &View<'_>) -> Result<(), D::Error> {
        let grid_size = self.target.bounding_box().size.component_div(FONT_6X10.character_size);
        let column_count = grid_size.width.max(1) as usize;
        let row_count = grid_size.height.max(3) as usize;
        let mut line = String::<320>::new();
        _ = write!(line, "{}", view.status);
        self.target.clear(BinaryColor::Off)?;
        let status_row_count = self.draw_wrapped(&line, 0, column_count)?;
        if matches!(view.status, Status::Ready | Status::Failed | Status::AwaitingLine) {
            self.draw_wrapped(
                view.get_suffix(column_count * row_count.saturating_sub(status_row_count + 1)),
                status_row_count,
                column_count,
            )?;
        }
        if matches!(view.status, Status::Ready | Status::Failed) {
            line.clear();
            _ = write!(line, "{} left", view.remaining_len());
            self.draw_wrapped(&line, row_count - 1, column_count)?;
        }
        Ok(())
    }

    /// Draws `text` from `row` on, wrapped at `column_count` characters, and returns the next free
    /// row.
    fn draw_wrapped(
        &mut self,
        mut text: &str,
        mut row: usize,
        column_count: usize,
    ) -> Result<usize, D::Error> {
        let style = MonoTextStyle::new(&FONT_6X10, BinaryColor::On);
        while !text.is_empty() {
            let (line, rest) = text.split_at(
                text.char_indices().nth(column_count).map_or(text.len(), |(offset, _)| offset),
            );
            let top_left = Point::new(0, row as i32 * FONT_6X10.character_size.height as i32);
            Text::with_baseline(line, top_left, style, Baseline::Top).draw(&mut self.target)?;
            (text, row) = (rest, row + 1);
        }
        Ok(row)
    }
}

impl<D: DrawTarget<Color = BinaryColor>> Panel for Display<D> {
    fn show(&mut self, view: &View<'_>) {
        // A display error must not stop the kiosk from accepting reviews.
        if self.draw(view).is_ok() {
            (self.flush)(&mut self.target);
        }
    }
}
