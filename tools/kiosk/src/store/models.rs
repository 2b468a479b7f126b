//! The history of adopted models, which allows each adoption to be undone.

use jiff::Timestamp;
use rusqlite::params;

use super::Store;
use crate::error::Result;
use crate::locale::Message;

pub(crate) struct ModelRecord {
    pub(crate) time: Timestamp,
    pub(crate) is_retrained: bool,
    /// A description for the owner, stored in the `about` column.
    pub(crate) description: Message,
    pub(crate) bytes: Vec<u8>,
}

impl Store {
    /// Returns the models for `language`, oldest first. The last is in use.
    pub(crate) fn list_models(&self, language: &str) -> Result<Vec<ModelRecord>> {
        let sql =
            "SELECT time, is_retrained, about, bytes FROM models WHERE language = ? ORDER BY id";
        self.query_rows(sql, [language], |row| {
            let (time, is_retrained, description, bytes) = row.try_into()?;
            let time = Timestamp::from_second(time).unwrap_or_default();
            Ok(ModelRecord { time, is_retrained, description: Message::decode(description), bytes })
        })
    }

    pub(crate) fn add_model(&self, language: &str, model: &ModelRecord) -> Result<()> {
        let ModelRecord { time, is_retrained, description, bytes } = model;
        let values = params![language, time.as_second(), is_retrained, description.encode(), bytes];
        let sql = "INSERT INTO models VALUES (NULL, ?, ?, ?, ?, ?)";
        self.write(|transaction| Ok(transaction.execute(sql, values).map(drop)?))
    }

    /// Deletes the latest model for `language`, so that the previous one is in use.
    pub(crate) fn remove_latest_model(&self, language: &str) -> Result<()> {
        let sql = "DELETE FROM models WHERE id = (SELECT max(id) FROM models WHERE language = ?)";
        self.write(|transaction| Ok(transaction.execute(sql, [language]).map(drop)?))
    }
}
