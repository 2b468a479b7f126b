//! Serialized values with a version and a checksum: `lexmote state N\n`, a SHA-256, and the body.

use std::path::Path;
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::atomic::AtomicFile;
use super::error::{FileError, FileErrorKind, Result};

pub(super) const MAGIC: &[u8] = b"lexmote state ";

/// Reads a value that [`AtomicFile::save_checksummed`] wrote. Returns `None` if `path` does not
/// exist.
pub fn read_checksummed<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    read_versioned(path, |version, body| postcard::from_bytes(body).ok().filter(|_| version == 1))
}

/// Verifies the checksum, then calls `decode` with the version and the body. Returns `None` if
/// `path` does not exist.
pub fn read_versioned<T>(
    path: &Path,
    decode: impl FnOnce(u8, &[u8]) -> Option<T>,
) -> Result<Option<T>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|error| FileError::from_io(path, error))?,
    };
    let value = verify_checksum(&bytes).and_then(|(version, body)| decode(version, body));

    value.map(Some).ok_or_else(|| FileErrorKind::Corrupt.in_file(path))
}

/// Returns the version and the body, or `None` if the header or the checksum is invalid.
fn verify_checksum(bytes: &[u8]) -> Option<(u8, &[u8])> {
    let [digit @ b'1'..=b'9', b'\n', rest @ ..] = bytes.strip_prefix(MAGIC)? else { return None };
    let (digest, body) = rest.split_first_chunk::<32>()?;
    (Sha256::digest(body)[..] == digest[..]).then_some((digit - b'0', body))
}

impl AtomicFile {
    /// Saves `value` with a checksum, as version 1.
    pub fn save_checksummed(self, value: &impl Serialize) -> Result<()> {
        self.save_versioned(1, value)
    }

    /// Saves `value` with a checksum and a `version` from 1 to 9.
    pub fn save_versioned(self, version: u8, value: &impl Serialize) -> Result<()> {
        let body = postcard::to_vec(value).expect("sequences of known length serialize");
        self.save(&[MAGIC, &[b'0' + version, b'\n'], &Sha256::digest(&body), &body].concat())
    }
}
