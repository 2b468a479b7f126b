//! The owner's passphrase, as an Argon2id hash. It has a file of its own, so that no backup holds
//! it and no restore changes it.

use std::io::{self, ErrorKind};

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

use crate::directories::{Folders, write_private_file};
use crate::error::{Result, add_path_context, refuse};
use crate::locale::message;

const HASH_FILE: &str = "passphrase";
/// In characters.
pub(crate) const MIN_PASSPHRASE_LENGTH: usize = 10;
const MAX_PASSPHRASE_LENGTH: usize = 500;

/// Sets or resets the owner's passphrase, which ends all sessions. The kiosk may be running.
///
/// # Errors
///
/// If `directories` holds no kiosk, `passphrase` has fewer than 10 or more than 500 characters, or
/// its hash cannot be written.
pub fn set_passphrase(directories: &Folders, passphrase: &str) -> Result<()> {
    directories.check_database_exists()?;
    save_passphrase(directories, passphrase).map(drop)
}

/// Saves and returns the hash of `passphrase`. It is trimmed, since phone keyboards add spaces.
pub(super) fn save_passphrase(directories: &Folders, passphrase: &str) -> Result<String> {
    let passphrase = passphrase.trim();
    if !(MIN_PASSPHRASE_LENGTH..=MAX_PASSPHRASE_LENGTH).contains(&passphrase.chars().count()) {
        return refuse(message!(
            "error-passphrase-length",
            min = MIN_PASSPHRASE_LENGTH,
            max = MAX_PASSPHRASE_LENGTH
        ));
    }
    let hash = Argon2::default().hash_password(passphrase.as_bytes());
    let hash = hash.map_err(|error| io::Error::other(error.to_string()))?.to_string();
    write_private_file(&directories.data.join(HASH_FILE), hash.as_bytes())?;
    Ok(hash)
}

/// Returns the saved hash, or `None` if no passphrase is set.
pub(super) fn read_hash(directories: &Folders) -> Result<Option<String>> {
    let path = directories.data.join(HASH_FILE);
    match std::fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => {
            Ok(Some(result.map_err(add_path_context(&path))?).filter(|hash| !hash.is_empty()))
        }
    }
}

pub(super) fn verify_passphrase(hash: &str, passphrase: &str) -> bool {
    let verify = |hash| Argon2::default().verify_password(passphrase.trim().as_bytes(), &hash);
    PasswordHash::new(hash).is_ok_and(|hash| verify(hash).is_ok())
}
