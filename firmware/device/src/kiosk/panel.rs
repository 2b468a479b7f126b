//! The [`Panel`] trait, and its implementations for buttons and LEDs.

use embedded_hal::digital::{InputPin, OutputPin};

use super::{Polarity, Status, View, get_polarity};

/// A command from a button or a key. Both are idempotent, so buttons need no debouncing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Store the review, or in classifier mode classify the line.
    Submit,
    /// Discard the typed text.
    Clear,
}

/// An input or output device of the kiosk. A pair of panels is also a panel, and `()` does nothing.
pub trait Panel {
    /// Displays the kiosk's state. Called whenever it changes.
    fn show(&mut self, _view: &View<'_>) {}

    /// Returns the pending action, if any. Called on every iteration of the main loop, so it must
    /// not block.
    fn poll(&mut self) -> Option<Action> {
        None
    }
}

impl Panel for () {}

impl<A: Panel, B: Panel> Panel for (A, B) {
    fn show(&mut self, view: &View<'_>) {
        self.0.show(view);
        self.1.show(view);
    }

    fn poll(&mut self) -> Option<Action> {
        self.0.poll().or_else(|| self.1.poll())
    }
}

/// Active-low submit and clear buttons.
pub struct Buttons<P> {
    /// Each button's action, its pin, and whether it was pressed at the last poll.
    buttons: [(Action, P, bool); 2],
}

impl<P: InputPin> Buttons<P> {
    /// Creates a panel from the `submit` and `clear` pins. A button that is pressed at start-up, or
    /// stuck, is ignored until it is released.
    pub fn new(submit: P, clear: P) -> Self {
        Self { buttons: [(Action::Submit, submit, true), (Action::Clear, clear, true)] }
    }
}

impl<P: InputPin> Panel for Buttons<P> {
    fn poll(&mut self) -> Option<Action> {
        self.buttons.iter_mut().find_map(|(action, pin, was_pressed)| {
            let is_pressed = pin.is_low().unwrap_or(false);
            (!core::mem::replace(was_pressed, is_pressed) && is_pressed).then_some(*action)
        })
    }
}

/// Three active-high LEDs, one for each [`Polarity`]. All are lit when a review cannot be stored,
/// and the outer two when the text is at its length limit. A classifier lights none when it
/// abstains.
pub struct Leds<P> {
    /// Lit for a positive review.
    pub positive: P,
    /// Lit for a review that is neither positive nor negative.
    pub neutral: P,
    /// Lit for a negative review.
    pub negative: P,
}

impl<P: OutputPin> Panel for Leds<P> {
    fn show(&mut self, view: &View<'_>) {
        let leds = [
            (Polarity::Positive, &mut self.positive),
            (Polarity::Neutral, &mut self.neutral),
            (Polarity::Negative, &mut self.negative),
        ];
        for (polarity, pin) in leds {
            let is_lit = match view.status {
                Status::Ready => view.remaining_len() == 0 && polarity != Polarity::Neutral,
                Status::AwaitingLine | Status::Classified(None) => false,
                Status::Stored(answer) | Status::Classified(answer) => {
                    get_polarity(answer) == polarity
                }
                Status::Full | Status::Failed | Status::InputLost | Status::Damaged => true,
            };
            _ = pin.set_state(is_lit.into());
        }
    }
}
