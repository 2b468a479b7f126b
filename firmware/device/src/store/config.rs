//! The configuration page, which is written when the device is flashed.

use serde::Serialize;

use crate::Mode;
use crate::flash::{Area, FlashError, WORD_LEN, is_erased, record};
use crate::protocol::Keys;

/// Offset of a word that flashing leaves erased, and that the device writes once it has applied the
/// configuration.
const APPLIED_FLAG_OFFSET: usize = 256;

/// A device's initial keys, its salt and its mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Config {
    /// The owner's public keys.
    pub keys: Keys,
    /// A random number, which becomes part of each challenge.
    pub salt: u64,
    /// The fixed mode, or `None` if the active model decides it.
    pub mode: Option<Mode>,
}

impl Config {
    /// Encodes the start of the configuration page. The rest of the page must stay erased.
    pub fn encode_page(&self) -> [u8; 96] {
        let mut page = [0; 96];
        assert!(
            record::encode(self, &mut page).is_some(),
            "an encoded configuration exceeds 96 bytes"
        );
        page
    }

    pub(super) fn read(area: &impl Area) -> Option<Self> {
        let ((keys, salt), rest) = postcard::take_from_bytes(record::decode(area.bytes())?).ok()?;
        // A page from release 0.1.0 ends after the salt.
        Some(Self { keys, salt, mode: postcard::from_bytes(rest).unwrap_or(Some(Mode::Kiosk)) })
    }

    pub(super) fn is_unapplied(area: &impl Area) -> bool {
        is_erased(&area.bytes()[APPLIED_FLAG_OFFSET..][..WORD_LEN])
    }

    pub(super) fn mark_applied(area: &mut impl Area) -> Result<(), FlashError> {
        area.write(APPLIED_FLAG_OFFSET, &[0; WORD_LEN])
    }
}
