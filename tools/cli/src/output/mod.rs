//! The kinds of file that only the command line writes. The library has the others.

mod predictions;

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::Result;
use lexmote_core::model::format::Header;
use lexmote_device::protocol::Keys;
use lexmote_device::store::{HEADER_LEN, Manifest};
use lexmote_link::{Image, decode_uf2_payloads};
use lexmote_train::files::{OutputKind, Outputs, read_prefix};
use lexmote_train::teacher::TransferText;
pub use predictions::PREDICT_OUTPUT;

/// An upper bound on the size of any board's flash as Intel HEX.
const MAX_IMAGE_BYTES: usize = 16 << 20;
/// A UF2 image is padded to a whole flash sector.
const MAX_UF2_PADDING_LEN: usize = 4095;

/// The table that `features` writes.
pub const FEATURES: OutputKind = OutputKind {
    description: "a table from `lexmote features`",
    extensions: &["csv", "txt"],
    matches: |file| {
        let prefix = read_prefix(file, 4096)?;
        let prefix = String::from_utf8_lossy(&prefix);
        let header = prefix.lines().next().unwrap_or_default();
        let has_column = |name| header.split(',').any(|column| column == name);
        Ok(header.starts_with("row,text,") && has_column("words") && has_column("commas"))
    },
};

/// The table that `suggest` writes. Once a label is filled in, it is the user's data.
pub const SUGGESTIONS: OutputKind = OutputKind {
    description: "a table from `lexmote suggest` with no label filled in",
    extensions: &["csv", "txt"],
    matches: |file| {
        let mut reader = csv::Reader::from_reader(file);
        let has_header = reader
            .byte_headers()
            .is_ok_and(|names| names.len() > 2 && names.iter().take(2).eq([&b"row"[..], b"text"]));
        let is_unlabelled = |record: csv::ByteRecord| record.iter().skip(2).all(<[u8]>::is_empty);
        Ok(has_header && reader.byte_records().all(|record| record.is_ok_and(is_unlabelled)))
    },
};

/// The table that `teacher texts` writes. Once probabilities are added, it is the user's data.
pub const TRANSFER_TEXTS: OutputKind = OutputKind {
    description: "a table from `lexmote teacher texts` with no column added",
    extensions: &["csv", "txt"],
    matches: |file| {
        let mut reader = csv::Reader::from_reader(file);
        Ok(reader.headers().is_ok_and(|names| names.iter().eq(TransferText::COLUMNS)))
    },
};

pub const UPDATE: OutputKind = OutputKind {
    description: "a signed update",
    extensions: &["lxu", "bin"],
    matches: |file| {
        let header = read_prefix(file, HEADER_LEN)?;
        Ok(header.first_chunk().is_some_and(|header| Manifest::parse(header).is_ok()))
    },
};

pub const IMAGE: OutputKind = OutputKind {
    description: "an image from `lexmote flash`",
    extensions: &["hex", "bin", "uf2"],
    matches: is_image,
};

/// A record of fixed size, which starts with the length of its body: the keys, a varint salt
/// and the mode.
pub const CONFIG_PAGE: OutputKind = OutputKind {
    description: "a configuration page",
    extensions: &["bin"],
    matches: |file| {
        let page_len =
            Image::create_config_page(Keys { working: [0; 32], recovery: [0; 32] }, None).len();
        let page = read_prefix(file, page_len + 1)?;
        Ok(page.len() == page_len && matches!(page[..], [65..=75, 0, 0, 0, ..]))
    },
};

pub const MANUAL_PAGE: OutputKind = OutputKind {
    description: "a manual page of lexmote",
    extensions: &["1"],
    matches: |file| Ok(String::from_utf8_lossy(&read_prefix(file, 256)?).contains("\n.TH lexmote")),
};

/// `device pull` only appends, so it replaces no file.
pub const PULLED_REVIEWS: OutputKind =
    OutputKind { description: "reviews", extensions: &["csv", "txt"], matches: |_| Ok(false) };

/// Creates the registry of a command's outputs. None may replace one of `inputs`, or a file that a standard stream
/// is redirected to.
pub fn protect_inputs(inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<Outputs> {
    Ok(Outputs::new(inputs).with_standard_streams()?)
}

/// Whether `file` is a firmware image, which ends with its model. A dump of a board's flash is not
/// one, because the review log follows the model.
fn is_image(file: &File) -> io::Result<bool> {
    let bytes = read_prefix(file, MAX_IMAGE_BYTES)?;
    let uf2_payloads = decode_uf2_payloads(&bytes);
    let max_padding_len = if uf2_payloads.is_some() { MAX_UF2_PADDING_LEN } else { 0 };
    let bytes = uf2_payloads.or_else(|| decode_intel_hex(&bytes)).unwrap_or(bytes);
    let ends_with_model = |model: &[u8]| {
        let padding =
            Header::read(model).ok().and_then(|header| model.get(header.length as usize..));
        padding.is_some_and(|padding| padding.len() <= max_padding_len)
    };
    Ok((1..bytes.len()).any(|offset| ends_with_model(&bytes[offset..])))
}

/// Returns the data records of an Intel HEX file, concatenated, or `None` for any other file.
fn decode_intel_hex(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut data = Vec::new();
    for record in ihex::Reader::new(str::from_utf8(bytes).ok()?) {
        if let ihex::Record::Data { value, .. } = record.ok()? {
            data.extend(value);
        }
    }
    Some(data)
}
