//! Caches each finished fold on disk, under a digest of all of its inputs.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::files::AtomicFile;

pub(super) struct Checkpoints {
    directory: PathBuf,
    /// The prefix of this cross-validation's file names.
    digest: String,
}

impl Checkpoints {
    /// Creates `directory` if it is missing. `hasher` has read every input of the folds.
    pub(super) fn open(directory: &Path, hasher: Sha256) -> Result<Self> {
        std::fs::create_dir_all(directory).map_err(|error| Error::in_file(directory, error))?;
        Ok(Self {
            directory: directory.into(),
            digest: crate::escape::encode_hex(&hasher.finalize()[..12]),
        })
    }

    /// Returns the cached result of `fold`. If there is no valid one, calls `compute` and caches that.
    pub(super) fn get_or_compute<T: Serialize + DeserializeOwned>(
        &self,
        fold: usize,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let path = self.directory.join(format!("{}-{fold}", self.digest));
        if let Some(cached) = crate::files::read_checksummed(&path).ok().flatten() {
            return Ok(cached);
        }
        let result = compute()?;
        AtomicFile::create(&path, &[])?.save_checksummed(&result)?;
        Ok(result)
    }
}
