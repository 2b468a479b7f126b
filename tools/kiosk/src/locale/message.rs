//! Text whose language is chosen when it is shown.

use std::fmt;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::bundle::{BUILT_IN_BUNDLES, FALLBACK_CODE, Locale};

/// Creates a [`Message`] from an id in `locales/en.ftl` and `name = value` arguments. A value is a
/// number, a string or another message.
macro_rules! create_message {
    ($id:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::locale::Message::from_json(
            serde_json::json!({ "id": $id, "args": { $(stringify!($name): $value),* } })
        )
    };
}
pub(crate) use create_message as message;

/// A translatable message with its arguments, or verbatim text. It is displayed in English.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message(Box<Value>);

impl Message {
    pub(crate) fn from_json(json: Value) -> Self {
        Self(json.into())
    }

    /// Returns a message such as `5 Jan 2027, 14:30`, in the system's time zone.
    pub(crate) fn from_time(time: Timestamp) -> Self {
        let local_time = TimeZone::system().to_datetime(time);
        let date = Self::from_date("date", local_time.date());
        message!("date-and-time", date = date, time = local_time.strftime("%H:%M").to_string())
    }

    /// Returns the message `id` with the `day`, `month` and `year` of `date`.
    pub(crate) fn from_date(id: &str, date: Date) -> Self {
        let month = message!("month-name", month = date.month());
        // As a number, the year would get a thousands separator.
        message!(id, day = date.day(), month = month, year = date.year().to_string())
    }

    /// Returns the form in which the message is stored.
    pub(crate) fn encode(&self) -> String {
        self.0.to_string()
    }

    /// Reverses [`Self::encode`]. Other text, which earlier versions stored, is kept verbatim.
    pub(crate) fn decode(text: String) -> Self {
        serde_json::from_str(&text).unwrap_or_else(|_| text.into())
    }

    /// Returns whether the message has no text in any language.
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_null()
    }

    /// Returns the text in the language of `locale`.
    pub(crate) fn localize(&self, locale: &Locale) -> String {
        locale.format_json(&self.0)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let english = Locale { bundles: vec![BUILT_IN_BUNDLES[FALLBACK_CODE].clone()] };
        formatter.write_str(&self.localize(&english))
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self::from_json(text.into())
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        Self::from_json(text.into())
    }
}

/// Concatenates sentences.
impl FromIterator<Message> for Message {
    fn from_iter<I: IntoIterator<Item = Message>>(sentences: I) -> Self {
        Self::from_json(sentences.into_iter().map(|sentence| *sentence.0).collect())
    }
}
