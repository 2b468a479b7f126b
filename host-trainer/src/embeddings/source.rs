//! Locates the files of a model, in a directory or on the hub.

use std::path::{Path, PathBuf};

#[cfg(feature = "download")]
use lexmote_io::hub::Repository;

use crate::error::{EmbeddingError, Result};
use crate::progress::Progress;

/// The directories that may hold a model's files: model2vec's layout, then Sentence Transformers'.
const LAYOUT_PREFIXES: [&str; 2] = ["", "0_StaticEmbedding/"];

pub(super) enum ModelSource<'a> {
    Directory(&'a Path),
    #[cfg(feature = "download")]
    Hub(Repository),
}

impl<'a> ModelSource<'a> {
    /// Interprets `name_or_path` as a directory if the path exists, and otherwise as a repository ID.
    pub(super) fn resolve(name_or_path: &'a Path) -> Result<Self> {
        if name_or_path.is_dir() {
            return Ok(Self::Directory(name_or_path));
        }
        #[cfg(feature = "download")]
        if !name_or_path.exists()
            && let Some(repository) = name_or_path.to_str().and_then(Repository::from_id)
        {
            return Ok(Self::Hub(repository));
        }
        Err(EmbeddingError::UnknownSource(name_or_path.into()).into())
    }

    /// Returns the directory's path, or the repository ID.
    pub(super) fn get_name(&self) -> String {
        match self {
            Self::Directory(directory) => directory.display().to_string(),
            #[cfg(feature = "download")]
            Self::Hub(repository) => repository.id.clone(),
        }
    }

    /// Returns the local path of `file_name`, and downloads the file if necessary.
    #[cfg_attr(not(feature = "download"), expect(unused_variables))]
    pub(super) fn locate_file(
        &self,
        file_name: &'static str,
        progress: Progress<'_>,
    ) -> Result<PathBuf> {
        for relative_path in LAYOUT_PREFIXES.map(|prefix| format!("{prefix}{file_name}")) {
            let path = match self {
                Self::Directory(directory) => {
                    Some(directory.join(relative_path)).filter(|path| path.is_file())
                }
                #[cfg(feature = "download")]
                Self::Hub(repository) => repository.fetch_file(&relative_path, &|fraction| {
                    progress(crate::progress::Step::Downloading(file_name), fraction)
                })?,
            };
            if let Some(path) = path {
                return Ok(path);
            }
        }
        Err(EmbeddingError::MissingFile { model: self.get_name(), file_name }.into())
    }
}
