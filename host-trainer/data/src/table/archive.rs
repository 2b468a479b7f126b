//! Gzip and zip containers.

use std::io::{self, Cursor, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;
use zip::result::ZipError;

use super::encoding::Reader;
use super::sheets::Sheets;
use super::unsupported;
use crate::error::{FormatError, ParseError};
use crate::{Format, limits};

pub(super) const GZIP_MAGIC: &[u8] = b"\x1F\x8B";
pub(super) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// The start of an OLE compound file, such as an XLS workbook.
pub(super) const OLE_MAGIC: &[u8] = b"\xD0\xCF\x11\xE0";

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// What a zip archive holds.
pub(super) enum ZipContent {
    /// The archive is itself an XLSX, XLSB or ODS workbook.
    Workbook,
    /// The decompressed bytes of its data file.
    Member { bytes: Vec<u8>, files: Sheets },
}

/// Extracts the file named `requested`, or else the only data file, unless `bytes` is a workbook.
pub(super) fn open_zip(bytes: &[u8], requested: Option<&str>) -> Result<ZipContent, ParseError> {
    let mut archive = open_archive(bytes)?;
    let names = archive.file_names().map(|name| name.map(String::from));
    let mut names = names.collect::<Result<Vec<_>, _>>().map_err(create_zip_error)?;
    if let Some(error) = unsupported::identify_zip(bytes, &names) {
        return Err(error);
    }
    let is_workbook_part = |name: &String| {
        ["[content_types].xml", "content.xml"].contains(&name.to_lowercase().as_str())
            || name.starts_with("xl/")
    };
    if names.iter().any(is_workbook_part) {
        return Ok(ZipContent::Workbook);
    }
    names.retain(|name| {
        !name.ends_with(['/', '\\']) && !name.split(['/', '\\']).any(is_system_file)
    });
    if names.is_empty() {
        return Err(ParseError::new(FormatError::EmptyZip));
    }
    let Some(name) = select_member(&names, requested).cloned() else {
        return Err(Sheets::create_choice_error("file", names, requested));
    };
    let member = archive.by_name(&name).map_err(create_zip_error)?;
    if member.size() > limits::MAX_DECOMPRESSED_BYTES {
        return Err(create_size_error());
    }
    Ok(ZipContent::Member {
        bytes: read_to_limit(member)?,
        files: Sheets { names, selected: Some(name) },
    })
}

fn select_member<'a>(names: &'a [String], requested: Option<&str>) -> Option<&'a String> {
    let is_candidate = |name: &&String| {
        let path = Path::new(name.trim_end_matches(".gz"));
        let file_name = Path::new(name).file_name().unwrap_or_default().to_string_lossy();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match requested {
            Some(requested) => {
                Sheets::is_match(name, requested) || Sheets::is_match(&file_name, requested)
            }
            None => {
                (extension == "txt" || extension.parse::<Format>().is_ok())
                    && !["readme", "license", "licence"].contains(&stem.as_str())
            }
        }
    };
    // With one file, `requested` may name a sheet of the workbook that it is.
    let candidates: Vec<_> =
        names.iter().filter(|name| names.len() == 1 || is_candidate(name)).collect();
    if let [name] = candidates[..] { Some(name) } else { None }
}

pub(super) fn open_archive(bytes: &[u8]) -> Result<Archive<'_>, ParseError> {
    ZipArchive::new(Cursor::new(bytes)).map_err(create_zip_error)
}

pub(super) fn create_zip_error(error: ZipError) -> ParseError {
    ParseError::new(match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => FormatError::EncryptedZip,
        ZipError::InvalidArchive(_) | ZipError::Io(_) => {
            FormatError::DamagedZip { cause: error.to_string() }
        }
        _ => FormatError::UnsupportedZip { cause: error.to_string() },
    })
}

/// Reads all of `reader`, or fails once it exceeds [`limits::MAX_DECOMPRESSED_BYTES`].
pub(super) fn read_to_limit(reader: impl Read) -> Result<Vec<u8>, ParseError> {
    let mut bytes = Vec::new();
    reader.take(limits::MAX_DECOMPRESSED_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::MAX_DECOMPRESSED_BYTES {
        Err(create_size_error())
    } else {
        Ok(bytes)
    }
}

pub(super) fn create_size_error() -> ParseError {
    ParseError::new(FormatError::ZipTooLarge)
}

/// Decompresses gzip data, up to the limit for its compressed size.
pub(super) struct GzipReader {
    decoder: MultiGzDecoder<Reader>,
    remaining_bytes: u64,
}

impl GzipReader {
    /// A stream has no `compressed_size`, and no limit.
    pub(super) fn new(reader: Reader, compressed_size: Option<u64>) -> Self {
        let remaining_bytes = compressed_size.map_or(u64::MAX, |size| {
            (size * limits::MAX_COMPRESSION_RATIO).max(limits::MAX_DECOMPRESSED_BYTES)
        });
        Self { decoder: MultiGzDecoder::new(reader), remaining_bytes }
    }
}

impl Read for GzipReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.decoder.read(buffer).map_err(|error| {
            io::Error::other(FormatError::DamagedGzip { cause: error.to_string() })
        })?;
        self.remaining_bytes = self
            .remaining_bytes
            .checked_sub(length as u64)
            .ok_or_else(|| io::Error::other(FormatError::GzipTooLarge))?;
        Ok(length)
    }
}

/// Returns whether `name` is hidden, or is one that operating systems add to directories.
pub(super) fn is_system_file(name: &str) -> bool {
    name.starts_with('.') && name != "."
        || ["thumbs.db", "desktop.ini", "__macosx"].contains(&name.to_lowercase().as_str())
}
