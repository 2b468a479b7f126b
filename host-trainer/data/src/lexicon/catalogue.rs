//! Downloads openly licensed lexicons from their publishers. Requires the cargo feature `download`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use lexmote_io::files::{AtomicFile, FileError};
use serde::Serialize;

use super::{Lexicon, LexiconKind};

const DEFAULT_BASE_URL: &str = "https://raw.githubusercontent.com";
const MAX_DOWNLOAD_BYTES: u64 = 64 << 20;
/// The timeout for connecting and for each read. A download has no overall timeout.
const NETWORK_TIMEOUT: Duration = Duration::from_secs(60);

type Result<T> = std::result::Result<T, CatalogueError>;

/// A lexicon of the catalogue is not available.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CatalogueError {
    /// The cache has no valid copy.
    #[error("{name} has not been fetched, or is corrupt")]
    NotCached {
        /// The name of the catalogue entry.
        name: String,
    },
    /// The request failed.
    #[error("cannot fetch {url}: {cause}")]
    Request {
        /// The requested URL.
        url: String,
        /// The HTTP client's error.
        cause: lexmote_io::http::HttpError,
    },
    /// The downloaded entries are not the expected ones.
    #[error("{url} does not have the expected digest of {name}, so it was not kept")]
    DigestMismatch {
        /// The requested URL.
        url: String,
        /// The name of the catalogue entry.
        name: String,
    },
    /// The cache could not be written.
    #[error(transparent)]
    Cache(#[from] FileError),
}

/// A lexicon that can be downloaded.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct CatalogueEntry<'a> {
    /// The name that `lexmote lexicon get` accepts.
    pub name: &'a str,
    /// The lexicon's format and purpose.
    pub kind: LexiconKind,
    /// The authors, for attribution.
    pub credit: &'a str,
    /// The name of the licence.
    pub licence: &'a str,
    /// The location on GitHub, as `owner/repository/commit/file`.
    pub path: &'a str,
    /// The expected [digest](Lexicon::digest) of the entries.
    pub digest: &'a str,
}

/// All lexicons that can be downloaded.
pub const CATALOGUE: [CatalogueEntry<'static>; 5] = [
    CatalogueEntry {
        name: "empath",
        kind: LexiconKind::Empath,
        credit: "Fast, Chen and Bernstein, 2016",
        licence: "MIT",
        path: "Ejhfast/empath-client/3f77509adf4e48a5f90aa991e2169ef23a0393dd/empath/data/categories.tsv",
        digest: "240626e6d42c2a654b8f7da37c3ba11701427d52e1a810ed013bdcc63eb71724",
    },
    CatalogueEntry {
        name: "vader",
        kind: LexiconKind::Vader,
        credit: "Hutto and Gilbert, 2014",
        licence: "MIT",
        path: "cjhutto/vaderSentiment/44fc044cd877310ee8278a0eadf34bcd50d41d06/vaderSentiment/vader_lexicon.txt",
        digest: "2a0ff45bbcd3c0dd87d6ac190ffbeba33fcfddbdf5b4fba2da765d5d83085414",
    },
    CatalogueEntry {
        name: "sentiwordnet",
        kind: LexiconKind::Sentiwordnet,
        credit: "Baccianella, Esuli and Sebastiani, 2010",
        licence: "CC BY-SA",
        path: "aesuli/SentiWordNet/b10f69f6d7fb763fb8a89fe0b9267a6eff49393d/data/SentiWordNet_3.0.0.txt",
        digest: "87a62b4641fc7dc86be6ed0b9e93022b41aeb28587ad6b6f75a89a9a6ae9c2fb",
    },
    CatalogueEntry {
        name: "lemmas-en",
        kind: LexiconKind::Lemmas,
        credit: "Měchura",
        licence: "ODbL",
        path: "michmech/lemmatization-lists/943c9d5f04ed714d9a76970fdb00437e94bb9afb/lemmatization-en.txt",
        digest: "45bc58ce302f4594f6b6c35986a1160569b3d71ecbffcbae5f07fb697927d0d3",
    },
    CatalogueEntry {
        name: "stopwords-id",
        kind: LexiconKind::StopWords,
        credit: "stopwords-iso",
        licence: "MIT",
        path: "stopwords-iso/stopwords-id/6109494eb4cfebd75c59bd832848374d02f4e907/stopwords-id.txt",
        digest: "bf48ede04ea473bc8c993796013bd94e42066de4a8d3f2d5558bf327fb5285ac",
    },
];

impl CatalogueEntry<'_> {
    /// Returns the catalogue entry called `name` in any letter case, or `None` if there is none.
    pub fn find_by_name(name: &str) -> Option<CatalogueEntry<'static>> {
        CATALOGUE.into_iter().find(|entry| entry.name.eq_ignore_ascii_case(name))
    }

    /// Returns the path of the cached copy in `cache_directory`.
    pub fn get_cache_path(&self, cache_directory: &Path) -> PathBuf {
        cache_directory.join(format!("{}.txt", self.name))
    }

    /// Reads the copy in `cache_directory`, and verifies its digest.
    ///
    /// # Errors
    /// Returns [`CatalogueError::NotCached`] if the copy is missing or corrupt.
    pub fn read_cached(&self, cache_directory: &Path) -> Result<Lexicon> {
        let path = self.get_cache_path(cache_directory);
        let lexicon = Lexicon::read(&path, Some(self.kind)).ok();
        lexicon
            .filter(|lexicon| lexicon.digest() == self.digest)
            .ok_or_else(|| CatalogueError::NotCached { name: self.name.into() })
    }

    /// Downloads the lexicon to `cache_directory` unless a valid copy is there, and returns its
    /// path. `mirror` replaces GitHub's base URL, and must serve the same paths.
    ///
    /// # Errors
    /// Returns an error if the request fails, the digest differs or the file cannot be written.
    pub fn download(&self, cache_directory: &Path, mirror: Option<&str>) -> Result<PathBuf> {
        let path = self.get_cache_path(cache_directory);
        if self.read_cached(cache_directory).is_ok() {
            return Ok(path);
        }
        let url =
            format!("{}/{}", mirror.unwrap_or(DEFAULT_BASE_URL).trim_end_matches('/'), self.path);
        let config = lexmote_io::http::create_http_config()
            .timeout_connect(Some(NETWORK_TIMEOUT))
            .timeout_per_read(Some(NETWORK_TIMEOUT));
        let bytes = (config.build().new_agent().get(&url).call())
            .and_then(|mut response| {
                response.body_mut().with_config().limit(MAX_DOWNLOAD_BYTES).read_to_vec()
            })
            .map_err(|cause| CatalogueError::Request { url: url.clone(), cause })?;
        let text = bytes.trim_prefix("\u{FEFF}".as_bytes());
        if !Lexicon::parse(self.name, text, Some(self.kind), false)
            .is_ok_and(|lexicon| lexicon.digest() == self.digest)
        {
            return Err(CatalogueError::DigestMismatch { url, name: self.name.into() });
        }
        std::fs::create_dir_all(cache_directory)
            .map_err(|error| FileError::from_io(cache_directory, error))?;
        AtomicFile::create(&path, &[])?.save(&bytes)?;
        Ok(path)
    }
}

#[cfg(test)]
mod tests {
    use super::CATALOGUE;

    #[test]
    fn every_lexicon_is_pinned_to_a_commit() {
        for entry in CATALOGUE {
            let revision = entry.path.split('/').nth(2).unwrap();
            let is_hexadecimal = revision.bytes().all(|byte| byte.is_ascii_hexdigit());
            assert!(revision.len() == 40 && is_hexadecimal, "{}: {revision}", entry.name);
        }
    }
}
