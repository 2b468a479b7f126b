//! A station: one tablet or QR code.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The maximum number of stations that are not removed.
pub(crate) const MAX_STATION_COUNT: usize = 100;

/// The Unix time of the station's creation, in microseconds. It is printed in QR codes, so it must
/// not be reused after a restore, as a counter would be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct StationId(pub(crate) i64);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Station {
    pub(crate) id: StationId,
    pub(crate) name: String,
    /// A removed station receives no reviews, and still names those that it has.
    pub(crate) is_removed: bool,
}

impl FromStr for StationId {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.parse().map(Self)
    }
}

impl fmt::Display for StationId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
