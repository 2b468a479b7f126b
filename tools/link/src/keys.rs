//! The owner's keys, as PEM files.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use ed25519_compact::{KeyPair, PublicKey, SecretKey};
use lexmote_device::protocol::Keys;

use crate::error::to_file_error;
use crate::{Error, Result};

const KEY_NAMES: [&str; 2] = ["working", "recovery"];

/// A secret Ed25519 key.
pub struct Key(SecretKey);

impl Key {
    /// Generates a key from the operating system's random number generator.
    pub fn generate() -> Self {
        Self(KeyPair::generate().sk)
    }

    /// Reads the `.key` file at `path`.
    ///
    /// # Errors
    ///
    /// [`Error::File`] if it cannot be read or is not an Ed25519 private key in
    /// PEM.
    pub fn read(path: &Path) -> Result<Self> {
        let pem = fs::read_to_string(path).map_err(to_file_error(path))?;
        SecretKey::from_pem(&pem)
            .map(Self)
            .map_err(|_| to_file_error(path)("not an Ed25519 private key in PEM"))
    }

    /// Returns the public key.
    pub fn public_key(&self) -> [u8; 32] {
        *self.0.public_key()
    }

    /// Returns the signature of `message`.
    pub fn sign(&self, message: &[u8]) -> [u8; 64] {
        *self.0.sign(message, None)
    }
}

/// A directory with `working.key` and `recovery.key`, and their `.pub` files. Flashing needs only
/// the `.pub` files.
pub struct KeyFolder(PathBuf);

impl KeyFolder {
    /// Refers to the directory at `path`, which need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// Returns the directory's path.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Generates each key that has neither a `.key` nor a `.pub` file, derives any missing `.pub`
    /// file, and returns the paths of the new private keys. Never overwrites a file.
    ///
    /// # Errors
    ///
    /// [`Error::File`] if a key cannot be read or written.
    pub fn create_missing(&self) -> Result<Vec<PathBuf>> {
        let mut created_paths = Vec::new();
        for name in KEY_NAMES {
            let [secret_path, public_path] =
                ["key", "pub"].map(|extension| self.get_key_path(name, extension));
            if !secret_path.exists() && !public_path.exists() {
                self.write_key_file(&secret_path, &Key::generate().0.to_pem())?;
                created_paths.push(secret_path.clone());
            }
            if !public_path.exists() {
                self.write_key_file(
                    &public_path,
                    &Key::read(&secret_path)?.0.public_key().to_pem(),
                )?;
            }
        }
        Ok(created_paths)
    }

    /// Saves the public key of the recovery `key`, unless the directory already has a recovery key.
    ///
    /// # Errors
    ///
    /// [`Error::File`] if the file cannot be written.
    pub fn import_recovery_public_key(&self, key: &Key) -> Result<()> {
        if ["key", "pub"].iter().any(|extension| self.get_key_path("recovery", extension).exists())
        {
            return Ok(());
        }
        self.write_key_file(&self.get_key_path("recovery", "pub"), &key.0.public_key().to_pem())
    }

    /// Reads both public keys.
    ///
    /// # Errors
    ///
    /// [`Error::MissingKey`] if a `.pub` file is missing, and [`Error::File`] if it is invalid.
    pub fn public(&self) -> Result<Keys> {
        let [working, recovery] = KEY_NAMES.map(|name| {
            let path = self.find_key_file(name, "pub")?;
            let key =
                PublicKey::from_pem(&fs::read_to_string(&path).map_err(to_file_error(&path))?);
            key.map(|key| *key)
                .map_err(|_| to_file_error(&path)("not an Ed25519 public key in PEM"))
        });
        Ok(Keys { working: working?, recovery: recovery? })
    }

    /// Reads the working key, which signs updates and commands.
    ///
    /// # Errors
    ///
    /// [`Error::MissingKey`] if `working.key` is missing, and [`Error::File`] if it is invalid.
    pub fn read_working_key(&self) -> Result<Key> {
        Key::read(&self.find_key_file("working", "key")?)
    }

    fn get_key_path(&self, name: &str, extension: &str) -> PathBuf {
        self.0.join(name).with_extension(extension)
    }

    fn find_key_file(&self, name: &str, extension: &str) -> Result<PathBuf> {
        let path = self.get_key_path(name, extension);
        if path.exists() { Ok(path) } else { Err(Error::MissingKey { path }) }
    }

    /// Writes `pem` to `path` atomically. The file inherits the temporary file's owner-only
    /// permissions.
    fn write_key_file(&self, path: &Path, pem: &str) -> Result<()> {
        let write_key_file = || {
            fs::create_dir_all(&self.0)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
            file.write_all(pem.as_bytes())?;
            file.as_file().sync_all()?;
            file.persist_noclobber(path)?;
            lexmote_io::files::sync_parent_directory(path)
        };
        write_key_file().map_err(to_file_error(path))
    }
}

pub(crate) fn generate_random_u64() -> u64 {
    getrandom::u64().expect("the system has a source of randomness")
}
