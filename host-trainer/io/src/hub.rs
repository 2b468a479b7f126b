//! Downloads from the Hugging Face hub, into the cache that the official clients use.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use sha2::{Digest, Sha256};
use ureq::Body;
use ureq::http::{Response, StatusCode};

use crate::escape::encode_hex;
use crate::files::{AtomicFile, FileError};
use crate::http::create_http_config;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
const DEFAULT_READ_TIMEOUT_SECONDS: u64 = 60;
const COMMIT_HEX_LENGTH: usize = 40;
const SHA256_HEX_LENGTH: usize = 64;

type Result<T> = std::result::Result<T, HubError>;

/// A file could not be fetched from the hub.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HubError {
    /// The download failed.
    #[error("cannot fetch {file_name} from {repository}: {cause}")]
    Fetch {
        /// The repository ID.
        repository: String,
        /// The file's path in the repository.
        file_name: String,
        /// The reason for the failure.
        cause: FetchFailure,
    },
    /// The cache could not be written.
    #[error(transparent)]
    Cache(#[from] FileError),
}

/// The reason that a download failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FetchFailure {
    /// The file is not cached, and the environment forbids downloads.
    #[error("the file is not cached, and HF_HUB_OFFLINE is set")]
    Offline,
    /// The request could not be sent.
    #[error(transparent)]
    Request(#[from] ureq::Error),
    /// The body of the response could not be read.
    #[error(transparent)]
    Read(#[from] io::Error),
    /// The status is 401 or 403, which the hub also returns for an unknown repository.
    #[error(
        "no such local directory, and the hub repository does not exist or requires a valid HF_TOKEN"
    )]
    Unauthorized,
    /// The response has another unexpected status.
    #[error("{0}")]
    Status(StatusCode),
    /// The response does not identify its commit.
    #[error("the response has no valid x-repo-commit header")]
    MissingCommit,
    /// The downloaded bytes do not have the declared checksum.
    #[error("the download is damaged and was discarded: SHA-256 is {found}, expected {expected}")]
    ChecksumMismatch {
        /// The SHA-256 that the hub declared.
        expected: String,
        /// The SHA-256 of the downloaded bytes.
        found: String,
    },
}

/// A model repository on the hub.
pub struct Repository {
    /// The repository ID, such as `owner/model`.
    pub id: String,
    /// This repository's directory within the hub cache.
    cache_directory: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// Follows no redirect, and treats a redirect or a 404 as a successful response.
    Head,
    Get,
}

/// Returns the environment variable `name`, or `None` if it is unset or empty.
fn get_env_var(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// Returns `HF_HOME`, which defaults to `huggingface` in the user's cache directory.
fn get_hf_home() -> PathBuf {
    let user_cache = get_env_var("XDG_CACHE_HOME")
        .map_or_else(|| env::home_dir().unwrap_or_default().join(".cache"), PathBuf::from);
    get_env_var("HF_HOME").map_or_else(|| user_cache.join("huggingface"), PathBuf::from)
}

/// Returns the timeout of each read from a response. A download has no total timeout.
fn get_read_timeout() -> Duration {
    let seconds = get_env_var("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|value| value.parse().ok());
    Duration::from_secs(seconds.unwrap_or(DEFAULT_READ_TIMEOUT_SECONDS))
}

/// Returns the access token from `HF_TOKEN`, or else from the token file.
fn get_access_token() -> Option<String> {
    get_env_var("HF_TOKEN").or_else(|| {
        let path =
            get_env_var("HF_TOKEN_PATH").map_or_else(|| get_hf_home().join("token"), PathBuf::from);
        fs::read_to_string(path).ok()
    })
}

fn is_offline() -> bool {
    get_env_var("HF_HUB_OFFLINE")
        .is_some_and(|value| ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str()))
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Returns the header `name` of `response`, without surrounding quotes.
fn get_header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    Some(response.headers().get(name)?.to_str().ok()?.trim_matches('"'))
}

impl Repository {
    /// Returns `None` unless `id` has the form `owner/model` or the legacy form `model`.
    pub fn from_id(id: &str) -> Option<Self> {
        let is_valid_char =
            |character: char| character.is_ascii_alphanumeric() || "-_.".contains(character);
        let is_valid_segment = |segment: &str| {
            segment.starts_with(|first: char| first.is_ascii_alphanumeric())
                && segment.chars().all(is_valid_char)
        };
        let hub_cache =
            get_env_var("HF_HUB_CACHE").map_or_else(|| get_hf_home().join("hub"), PathBuf::from);
        let cache_directory = hub_cache.join(format!("models--{}", id.replace('/', "--")));
        id.splitn(2, '/').all(is_valid_segment).then(|| Self { id: id.into(), cache_directory })
    }

    /// Returns the cached path of `file_name`, downloading the file if necessary, or `None` if the
    /// repository has no such file. Every file comes from the commit that was cached first, so a
    /// cached model neither changes nor needs the network again. `progress` receives the
    /// downloaded fraction.
    ///
    /// # Errors
    ///
    /// Fails on a network, authorization, checksum or I/O error, or in offline mode if no commit is
    /// cached.
    pub fn fetch_file(&self, file_name: &str, progress: &dyn Fn(f32)) -> Result<Option<PathBuf>> {
        let ref_path = self.cache_directory.join("refs/main");
        let ref_text = fs::read_to_string(&ref_path).ok();
        let pinned_commit =
            ref_text.as_deref().map(str::trim).filter(|commit| is_hex(commit, COMMIT_HEX_LENGTH));
        let get_cache_path = |subdirectory: &str, commit: &str| {
            self.cache_directory.join(subdirectory).join(commit).join(file_name)
        };
        if let Some(commit) = pinned_commit {
            let snapshot_path = get_cache_path("snapshots", commit);
            if snapshot_path.exists() {
                return Ok(Some(snapshot_path));
            }
            if is_offline() || get_cache_path(".no_exist", commit).exists() {
                return Ok(None);
            }
        } else if is_offline() {
            return Err(self.create_error(file_name, FetchFailure::Offline));
        }

        let revision = pinned_commit.unwrap_or("main");
        let (url, head_response) = self.resolve_file(file_name, revision)?;
        let reported_commit = get_header(&head_response, "x-repo-commit")
            .filter(|commit| is_hex(commit, COMMIT_HEX_LENGTH));
        if head_response.status() == StatusCode::NOT_FOUND {
            // A 404 without a commit may come from a proxy or an outage, so it is not cached.
            if let Some(commit) = reported_commit {
                create_cache_file(&get_cache_path(".no_exist", commit))?.commit()?;
            }
            return Ok(None);
        }
        let commit = pinned_commit
            .or(reported_commit)
            .ok_or_else(|| self.create_error(file_name, FetchFailure::MissingCommit))?;
        let expected_sha256 = get_header(&head_response, "x-linked-etag")
            .or(get_header(&head_response, "etag"))
            .filter(|etag| is_hex(etag, SHA256_HEX_LENGTH));
        let snapshot_path = get_cache_path("snapshots", commit);
        self.download_file(file_name, &url, expected_sha256, &snapshot_path, progress)?;
        create_cache_file(&ref_path)?.save(commit.as_bytes())?;
        Ok(Some(snapshot_path))
    }

    /// Returns the URL of `file_name` at `revision`, and the HEAD response whose headers have the
    /// commit and the checksum. That response comes after a renamed repository's redirect, but
    /// before the redirect to storage.
    fn resolve_file(&self, file_name: &str, revision: &str) -> Result<(String, Response<Body>)> {
        let endpoint =
            get_env_var("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let endpoint = endpoint.trim_end_matches('/');
        let mut url = format!("{endpoint}/{}/resolve/{revision}/{file_name}", self.id);
        let mut response = self.send_request(Method::Head, &url, file_name)?;
        if let Some(location) = get_header(&response, "location")
            && location.starts_with('/')
            && get_header(&response, "x-repo-commit").is_none()
        {
            url = format!("{endpoint}{location}");
            response = self.send_request(Method::Head, &url, file_name)?;
        }
        Ok((url, response))
    }

    /// Requests `url`, with the access token if there is one. `file_name` is for error messages.
    fn send_request(&self, method: Method, url: &str, file_name: &str) -> Result<Response<Body>> {
        let config = create_http_config()
            .http_status_as_error(false)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(get_read_timeout()))
            .redirect_auth_headers(ureq::config::RedirectAuthHeaders::SameHost)
            .max_redirects(if method == Method::Get { 10 } else { 0 });
        let agent = config.build().new_agent();
        let mut request = match method {
            Method::Head => agent.head(url),
            Method::Get => agent.get(url),
        };
        if let Some(token) = get_access_token() {
            request = request.header("authorization", format!("Bearer {}", token.trim()));
        }
        let response = request.call().map_err(|error| self.create_error(file_name, error))?;
        match response.status().as_u16() {
            200 => Ok(response),
            300..=399 | 404 if method == Method::Head => Ok(response),
            401 | 403 => Err(self.create_error(file_name, FetchFailure::Unauthorized)),
            _ => Err(self.create_error(file_name, FetchFailure::Status(response.status()))),
        }
    }

    /// Downloads `url` to `output_path`, which is written only if the contents match
    /// `expected_sha256`. `file_name` is for error messages.
    fn download_file(
        &self,
        file_name: &str,
        url: &str,
        expected_sha256: Option<&str>,
        output_path: &Path,
        progress: &dyn Fn(f32),
    ) -> Result<()> {
        let body = self.send_request(Method::Get, url, file_name)?.into_body();
        let total_bytes = body.content_length().unwrap_or(u64::MAX);
        let mut reader = body.into_reader();
        let mut output = create_cache_file(output_path)?;
        let mut hasher = Sha256::new();
        let mut buffer = vec![0; 1 << 18];
        let mut downloaded_bytes = 0;
        while let byte_count @ 1.. =
            reader.read(&mut buffer).map_err(|error| self.create_error(file_name, error))?
        {
            output = output.append(&buffer[..byte_count])?;
            hasher.update(&buffer[..byte_count]);
            progress(downloaded_bytes as f32 / total_bytes as f32);
            downloaded_bytes += byte_count;
        }
        let actual = encode_hex(&hasher.finalize());
        if let Some(expected) = expected_sha256.filter(|&expected| expected != actual) {
            let cause = FetchFailure::ChecksumMismatch { expected: expected.into(), found: actual };
            return Err(self.create_error(file_name, cause));
        }
        Ok(output.commit()?)
    }

    fn create_error(&self, file_name: &str, cause: impl Into<FetchFailure>) -> HubError {
        HubError::Fetch {
            repository: self.id.clone(),
            file_name: file_name.into(),
            cause: cause.into(),
        }
    }
}

/// Starts an atomic write to `path`, and creates its parent directories.
fn create_cache_file(path: &Path) -> Result<AtomicFile> {
    let directory = path.parent().unwrap_or(path);
    fs::create_dir_all(directory).map_err(|error| FileError::from_io(directory, error))?;
    Ok(AtomicFile::create(path, &[])?)
}
