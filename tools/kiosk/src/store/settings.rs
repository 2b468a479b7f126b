//! The owner's settings.

use std::collections::BTreeMap;

use lexmote_train::PretrainedModel;
use rusqlite::params;
use serde::Serialize;

use super::Store;
use super::json::{Json, encode_json};
use crate::error::Result;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Settings {
    pub(crate) name: String,
    /// The default language of the pages, and the language of `--model`. It need not have a
    /// built-in model.
    pub(crate) language: String,
    /// The languages that customers may use, besides `language`. `None` enables all built-in ones.
    pub(crate) languages: Option<Vec<String>>,
    /// The owner's question to customers, by language code.
    pub(crate) questions: BTreeMap<String, String>,
    /// The address that QR cards lead to.
    pub(crate) public_url: Option<String>,
    /// The local hour from which the daily summary is sent. `None` sends none.
    pub(crate) summary_hour: Option<u8>,
    /// Whether alerts and summaries may contain text from reviews.
    pub(crate) shares_review_text: bool,
    /// The URL of the staff's web hook.
    #[serde(rename = "alert")]
    pub(crate) alert_url: Option<String>,
    /// The retention period in days. `None` keeps reviews indefinitely.
    #[serde(rename = "keep_days")]
    pub(crate) retention_days: Option<u16>,
    /// The last `--name` that was applied. The same value at a later start does not override `name`.
    pub(crate) startup_name: Option<String>,
    /// The last `--lang` that was applied.
    pub(crate) startup_language: Option<String>,
    /// The last `--languages` that was applied, separated by commas.
    pub(crate) startup_languages: Option<String>,
    /// The SHA-256, in hexadecimal, of the last `--model` that was applied.
    pub(crate) startup_model: Option<String>,
}

impl Settings {
    /// Returns the codes of the enabled languages, the default first.
    pub(crate) fn list_languages(&self) -> Vec<&str> {
        let mut codes: Vec<&str> = match &self.languages {
            Some(codes) => codes.iter().map(String::as_str).collect(),
            None => PretrainedModel::ALL.map(|pretrained| pretrained.code).into(),
        };
        codes.retain(|code| *code != self.language);
        codes.insert(0, &self.language);
        codes
    }
}

impl Store {
    pub(crate) fn load_settings(&self) -> Result<Settings> {
        let sql = "SELECT name, language, alert, keep_days, startup_name, startup_language,
                   startup_model, startup_languages, languages, questions, public_url,
                   summary_hour, shares_review_text FROM settings";
        let read_row = |row: &rusqlite::Row<'_>| {
            Ok(Settings {
                name: row.get(0)?,
                language: row.get(1)?,
                alert_url: row.get(2)?,
                retention_days: row.get(3)?,
                startup_name: row.get(4)?,
                startup_language: row.get(5)?,
                startup_model: row.get(6)?,
                startup_languages: row.get(7)?,
                languages: row.get::<_, Json<_>>(8)?.0,
                questions: row.get::<_, Json<_>>(9)?.0,
                public_url: row.get(10)?,
                summary_hour: row.get(11)?,
                shares_review_text: row.get(12)?,
            })
        };
        self.read(|database| Ok(database.query_row(sql, [], read_row)?))
    }

    pub(crate) fn write_settings(&self, settings: &Settings) -> Result<()> {
        let sql = "UPDATE settings SET name = ?, language = ?, alert = ?, keep_days = ?,
                   startup_name = ?, startup_language = ?, startup_model = ?,
                   startup_languages = ?, languages = ?, questions = ?, public_url = ?,
                   summary_hour = ?, shares_review_text = ?";
        let values = params![
            settings.name,
            settings.language,
            settings.alert_url,
            settings.retention_days,
            settings.startup_name,
            settings.startup_language,
            settings.startup_model,
            settings.startup_languages,
            encode_json(&settings.languages),
            encode_json(&settings.questions),
            settings.public_url,
            settings.summary_hour,
            settings.shares_review_text,
        ];
        self.write(|transaction| Ok(transaction.execute(sql, values).map(drop)?))
    }
}
