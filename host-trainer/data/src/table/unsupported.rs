//! Names the formats that are recognised but not read.

use crate::error::{FormatError, ParseError};
use encoding_rs::Encoding;
use memchr::memmem;

/// Data formats that the `infer` crate lacks or has no common name for, by their first bytes.
const BINARY_SIGNATURES: &[(&[u8], &str)] = &[
    (b"PAR1", "a Parquet file"),
    (b"ARROW1", "an Arrow (Feather) file"),
    (b"FEA1", "an Arrow (Feather) file"),
    (b"\xFF\xFF\xFF\xFF", "an Arrow stream"),
    (b"Obj\x01", "an Avro file"),
    (b"ORC", "an ORC file"),
    (b"SQLite format 3\0", "an SQLite database"),
    (b"\0\x01\0\0Standard ", "an Access database"),
    (b"\x89HDF", "an HDF5 file"),
    (b"\x93NUMPY", "a NumPy array"),
    (b"\x80\x02", "a Python pickle"),
    (b"\x80\x03", "a Python pickle"),
    (b"\x80\x04", "a Python pickle"),
    (b"\x80\x05", "a Python pickle"),
    (b"RDX", "an R data file"),
    (b"X\n\0\0\0", "an R data file (RDS)"),
    (b"$FL", "an SPSS file"),
    (b"<stata_dta>", "a Stata file"),
    (b"\0\0\0\0\0\0\0\0\0\0\0\0\xC2\xEA\x81\x60", "a SAS file"),
    (b"MATLAB ", "a MATLAB file"),
];

/// Text formats, by their first bytes in lower case.
const TEXT_SIGNATURES: &[(&str, &str)] = &[
    ("<!doctype html", "an HTML page"),
    ("<html", "an HTML page"),
    ("<table", "an HTML table"),
    ("<?xml", "an XML file"),
    ("{\\rtf", "an RTF document"),
    ("%yaml", "a YAML file"),
    ("## intent:", "a Rasa Markdown file"),
];

fn create_error(description: &str) -> ParseError {
    ParseError::new(FormatError::Unsupported { format: description.into() })
}

/// Returns an error that names the binary format of `head`, if it is a known one.
pub(super) fn identify_binary(head: &[u8]) -> Option<ParseError> {
    if head.starts_with(b"%PDF-") {
        return Some(create_error("a PDF document"));
    }
    // Text may start with a short signature, as in "BMW", but has none of these control codes.
    let has_control_code = head.iter().take(4096).any(|&byte| byte < 0x09);
    let is_utf16 = |offset| head.iter().skip(offset).step_by(2).take(8).all(|&byte| byte == 0);
    if !has_control_code || Encoding::for_bom(head).is_some() || is_utf16(0) != is_utf16(1) {
        return None;
    }
    if let Some((_, description)) =
        BINARY_SIGNATURES.iter().find(|(magic, _)| head.starts_with(magic))
    {
        return Some(create_error(description));
    }
    let kind = infer::get(head)?;
    let format = format!("a .{} file ({})", kind.extension(), kind.mime_type());
    Some(ParseError::new(match kind.matcher_type() {
        infer::MatcherType::Archive => FormatError::UnsupportedArchive { format },
        _ => FormatError::Unsupported { format },
    }))
}

/// Returns an error that names the text format of `head`, if it is a known one.
pub(super) fn identify_text(head: &[u8], extension: &str) -> Option<ParseError> {
    let start = String::from_utf8_lossy(&head[..head.len().min(1024)]).trim_start().to_lowercase();
    if start.starts_with("version https://git-lfs.github.com/spec/") {
        return Some(ParseError::new(FormatError::GitLfsPointer));
    }

    let signature = TEXT_SIGNATURES.iter().find(|(prefix, _)| start.starts_with(prefix));
    let description = match (signature, extension) {
        (Some((_, description)), _) => description,
        (_, "yml" | "yaml") => "a YAML file without Rasa NLU data",
        (_, "html" | "htm") => "an HTML page",
        (_, "xml") => "an XML file",
        (_, "toml") => "a TOML file",
        (_, "sql") => "an SQL dump",
        (_, "spacy") => "a spaCy DocBin file",
        (_, "pkl" | "pickle") => "a Python pickle",
        _ => return None,
    };
    Some(ParseError::new(FormatError::UnsupportedText { format: description }))
}

/// Returns an error that names the document format of a zip archive with the members `names`.
pub(super) fn identify_zip(bytes: &[u8], names: &[String]) -> Option<ParseError> {
    let describe_member = |name: &String| match name.as_str() {
        "word/document.xml" => Some("a Word document"),
        "ppt/presentation.xml" => Some("a PowerPoint presentation"),
        "Index/Document.iwa" => Some("an Apple Numbers or Pages document"),
        "META-INF/container.xml" => Some("an EPUB book"),
        "content.xml" if infer::odf::is_odt(bytes) => Some("an OpenDocument text (ODT)"),
        "content.xml" if infer::odf::is_odp(bytes) => Some("an OpenDocument presentation (ODP)"),
        name if name.ends_with(".npy") => Some("a NumPy archive"),
        _ => None,
    };
    Some(create_error(names.iter().find_map(describe_member)?))
}

/// Returns an error that names the format of an OLE compound file that is not a readable workbook.
pub(super) fn identify_ole(bytes: &[u8]) -> Option<ParseError> {
    let has_stream = |name: &str| {
        let name: Vec<u8> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
        memmem::find(bytes, &name).is_some()
    };
    let streams = [
        ("EncryptedPackage", "an Office file with a password"),
        ("WordDocument", "a Word document"),
        ("PowerPoint Document", "a PowerPoint presentation"),
    ];
    let (_, description) = streams.into_iter().find(|(name, _)| has_stream(name))?;
    Some(create_error(description))
}
