//! The languages of the pages: the built-in Fluent files, and those in the kiosk's directory.

mod bundle;
mod locales;
mod message;

pub(crate) use bundle::Locale;
pub use bundle::LocaleError;
pub(crate) use locales::{Locales, negotiate_locale};
pub use message::Message;
pub(crate) use message::message;
