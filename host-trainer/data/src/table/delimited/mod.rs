//! CSV, TSV and other delimited text.

mod cells;
mod detect;
mod dialect;
mod records;
mod stray_quotes;

use std::io::BufReader;

use dialect::Dialect;
use records::RecordReader;

use super::Source;
use super::row::Parsed;
use crate::error::ParseError;

/// Reads with `separator`, or else with the one that the file names or that fits it best.
pub(super) fn read(mut source: Source, separator: Option<u8>) -> Result<Parsed, ParseError> {
    // Excel's way of naming the separator. The line's end stays, so that row numbers hold.
    let declared = match source.head[..] {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, b'\r' | b'\n', ..] => {
            Some(separator)
        }
        _ => None,
    };
    source.head.drain(..declared.map_or(0, |_| "sep=;".len()));
    let dialect = Dialect::detect(&source.head, separator.or(declared))?;
    let input = BufReader::with_capacity(1 << 16, source.into_strict_reader());
    let mut reader = RecordReader::new(input, dialect);
    let rows = std::iter::from_fn(move || reader.read_row().transpose());
    Ok(Parsed { separator: dialect.separator, ..Parsed::new(None, rows) })
}
