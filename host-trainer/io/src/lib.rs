//! Files, escaping and downloads for lexmote's host tools.
//!
//! ```
//! use lexmote_io::escape::escape_spreadsheet_cell;
//! use lexmote_io::files::AtomicFile;
//!
//! let directory = tempfile::tempdir()?;
//! let path = directory.path().join("reviews.csv");
//! let file = AtomicFile::create(&path, &[])?.append(escape_spreadsheet_cell("=1+1").as_bytes())?;
//! assert!(!path.exists());
//! file.commit()?;
//! assert_eq!(std::fs::read_to_string(&path)?, "'=1+1");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The cargo feature `download` adds the modules `http` and `hub`.

pub mod escape;
pub mod files;
#[cfg(feature = "download")]
pub mod http;
#[cfg(feature = "download")]
pub mod hub;
