//! Reads models, and writes files atomically without destroying inputs or unrelated files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use lexmote_core::Model;
use lexmote_core::model::format::Header;
pub use lexmote_io::files::*;
#[cfg(feature = "download")]
pub use lexmote_io::http::create_http_config;

use crate::PretrainedModel;
use crate::data::Source;
use crate::error::{Error, Result};

/// Reads and validates the model at `path`, or the [`PretrainedModel`] of that name.
///
/// # Errors
/// The file is missing, unreadable or not a valid model. Only the header of a non-model is read.
pub fn read_model(path: &Path) -> Result<Vec<u8>> {
    if let Some(pretrained) = PretrainedModel::from_path(path) {
        return Ok(pretrained.model.into());
    }
    if !path.try_exists().unwrap_or(true) {
        let built_in_names = PretrainedModel::list_models().map(|model| model.name).collect();
        return Err(Error::ModelNotFound { path: path.into(), built_in_names });
    }
    let add_path = |error| FileError::from_io(path, error);
    let mut file = File::open(path).map_err(add_path)?;
    let mut bytes = Vec::new();
    (&mut file).take(Header::LEN as u64).read_to_end(&mut bytes).map_err(add_path)?;
    let header =
        Header::read(&bytes).map_err(|cause| Error::NotAModel { path: path.into(), cause })?;
    let body_len = u64::from(header.length).saturating_sub(Header::LEN as u64);
    file.take(body_len).read_to_end(&mut bytes).map_err(add_path)?;
    Model::load(&bytes).map_err(|error| Error::in_file(path, error))?;
    Ok(bytes)
}

/// Reads a text file of at most 1 MiB, in any supported encoding.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    const MAX_BYTES: u64 = 1 << 20;
    let reader = Source::open(path, &Default::default())?.into_reader();
    match io::read_to_string(reader.take(MAX_BYTES + 1)) {
        Ok(text) if text.len() as u64 <= MAX_BYTES => Ok(text),
        Ok(_) => Err(Error::in_file(path, "larger than the limit of 1 MiB")),
        Err(error) => Err(Error::in_file(path, error)),
    }
}
