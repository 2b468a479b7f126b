//! The kiosk's user interface: line editor, terminal, buttons, LEDs and display.

#[cfg(feature = "display")]
mod display;
mod editor;
mod panel;
mod polarity;
pub(crate) mod terminal;
mod view;

#[cfg(feature = "display")]
pub use display::Display;
pub(crate) use editor::Editor;
pub use lexmote_core::Polarity;
pub use panel::{Action, Buttons, Leds, Panel};
pub use polarity::{get_default_mode, get_polarity};
pub use view::{Status, View};
