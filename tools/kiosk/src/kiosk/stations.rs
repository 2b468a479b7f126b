//! Adds, renames and removes stations.

use lexmote_train::escape::quote_excerpt;

use super::{ActiveConfig, Kiosk};
use crate::error::{Result, refuse};
use crate::locale::message;
use crate::names::{MAX_NAME_LENGTH, generate_id, is_same_name, parse_line};
use crate::station::{MAX_STATION_COUNT, Station, StationId};

impl Kiosk {
    /// Adds a station. A removed one with the same name is reinstated, with its reviews and its id.
    pub(crate) fn add_station(&self, name: &str) -> Result<StationId> {
        self.update_config(|store, config| {
            let name = parse_station_name(config, name, None)?;
            if config.stations.iter().filter(|station| !station.is_removed).count()
                >= MAX_STATION_COUNT
            {
                return refuse(message!("error-station-count", max = MAX_STATION_COUNT));
            }
            let removed =
                config.stations.iter().rfind(|station| is_same_name(&station.name, &name));
            let id = removed.map_or_else(|| StationId(generate_id()), |station| station.id);
            store.write_catalog(&[Station { id, name, is_removed: false }], &[])?;
            Ok(id)
        })
    }

    pub(crate) fn rename_station(&self, id: StationId, name: &str) -> Result<()> {
        self.update_station(id, |config, station| {
            Ok(Station { name: parse_station_name(config, name, Some(id))?, ..station })
        })
    }

    pub(crate) fn remove_station(&self, id: StationId) -> Result<()> {
        self.update_station(id, |_, station| Ok(Station { is_removed: true, ..station }))
    }

    fn update_station(
        &self,
        id: StationId,
        edit: impl FnOnce(&ActiveConfig, Station) -> Result<Station>,
    ) -> Result<()> {
        self.update_config(|store, config| match config.find_station(id) {
            Some(station) => store.write_catalog(&[edit(config, station.clone())?], &[]),
            None => refuse(message!("error-no-station")),
        })
    }
}

/// Validates `name` for the station `id`, or for a new one.
fn parse_station_name(config: &ActiveConfig, name: &str, id: Option<StationId>) -> Result<String> {
    let name = parse_line(name, "field-name", MAX_NAME_LENGTH)?;
    let is_duplicate = |station: &Station| {
        !station.is_removed && Some(station.id) != id && is_same_name(&station.name, &name)
    };
    if name.is_empty() {
        refuse(message!("error-station-unnamed"))
    } else if config.stations.iter().any(is_duplicate) {
        refuse(message!("error-station-exists", name = quote_excerpt(&name)))
    } else {
        Ok(name)
    }
}
