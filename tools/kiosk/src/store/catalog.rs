//! The stations and the owner's topics, which reviews refer to.

use rusqlite::params;

use super::Store;
use crate::error::Result;
use crate::station::{Station, StationId};
use crate::topics::Topic;

impl Store {
    /// Returns every station, including removed ones, oldest first.
    pub(crate) fn list_stations(&self) -> Result<Vec<Station>> {
        self.query_rows("SELECT id, name, is_removed FROM stations ORDER BY id", [], |row| {
            Ok(Station { id: StationId(row.get(0)?), name: row.get(1)?, is_removed: row.get(2)? })
        })
    }

    /// Returns the owner's topics, oldest first. A removed one has no name.
    pub(crate) fn list_owner_topics(&self) -> Result<Vec<Topic>> {
        self.query_rows("SELECT id, name, examples FROM owner_topics ORDER BY id", [], |row| {
            let examples = row.get_ref(2)?.as_str()?.lines().map(String::from).collect();
            Ok(Topic { id: row.get(0)?, name: row.get(1)?, examples })
        })
    }

    /// Adds `stations` and `topics` in one transaction, replacing those with the same ids.
    pub(crate) fn write_catalog(&self, stations: &[Station], topics: &[Topic]) -> Result<()> {
        self.write(|transaction| {
            for Station { id, name, is_removed } in stations {
                let values = params![id.0, name, is_removed];
                transaction.execute("REPLACE INTO stations VALUES (?, ?, ?)", values)?;
            }
            for Topic { id, name, examples } in topics {
                let values = params![id, name, examples.join("\n")];
                transaction.execute("REPLACE INTO owner_topics VALUES (?, ?, ?)", values)?;
            }
            Ok(())
        })
    }
}
