//! Splits JSON lines, concatenated objects or an array into records.

use std::io::{self, BufRead};

use serde_json::Value;

use crate::error::{FormatError, ParseError};
use crate::limits;
use crate::table::encoding::create_row_error;

/// An object, or an array inside the top-level array.
pub(super) struct Record {
    pub(super) number: u64,
    pub(super) value: Value,
    pub(super) byte_count: usize,
}

/// Reads records, and continues after one that is not valid JSON.
pub(super) struct RecordReader<R> {
    input: R,
    record_count: u64,
    is_in_array: bool,
    /// Whether a record outside an array has been written on one line.
    is_json_lines: bool,
    /// Whether a record has ended on the current line.
    is_after_record: bool,
}

impl<R: BufRead> Iterator for RecordReader<R> {
    type Item = Result<Record, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_record().transpose()
    }
}

impl<R: BufRead> RecordReader<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            input,
            record_count: 0,
            is_in_array: false,
            is_json_lines: false,
            is_after_record: false,
        }
    }

    fn read_record(&mut self) -> Result<Option<Record>, ParseError> {
        if !self.skip_to_record()? {
            return Ok(None);
        }
        self.record_count += 1;
        self.is_after_record = true;
        let number = self.record_count;
        // Most records lie whole in the buffer, where they need no scan.
        let buffer = self.input.fill_buf()?;
        let mut values = serde_json::Deserializer::from_slice(buffer).into_iter();
        if let Some(Ok(value)) = values.next() {
            let byte_count = values.byte_offset();
            self.is_json_lines =
                self.is_json_lines || !self.is_in_array && !buffer[..byte_count].contains(&b'\n');
            self.input.consume(byte_count);
            return Ok(Some(Record { number, value, byte_count }));
        }
        let bytes = self.scan_record()?;
        match serde_json::from_slice(&bytes).or_else(|_| serde_json::from_slice(&repair(&bytes))) {
            Ok(value) => Ok(Some(Record { number, value, byte_count: bytes.len() })),
            Err(error) => {
                if !self.is_in_array && !bytes.ends_with(b"\n") {
                    self.input.skip_until(b'\n')?;
                }
                self.is_after_record = false;
                Err(match str::from_utf8(&bytes) {
                    Ok(_) => ParseError::recoverable(
                        number,
                        FormatError::InvalidJson { cause: error.to_string() },
                    ),
                    Err(_) => create_row_error(number),
                })
            }
        }
    }

    /// Consumes what lies between records. Returns false at the end of the input.
    fn skip_to_record(&mut self) -> Result<bool, ParseError> {
        loop {
            match (self.input.fill_buf()?.first(), self.is_in_array) {
                (None, false) => return Ok(false),
                (None, true) => {
                    return Err(ParseError::in_row(
                        self.record_count + 1,
                        FormatError::UnclosedJsonArray,
                    ));
                }
                (Some(b'{'), _) | (Some(b'['), true) => return Ok(true),
                (Some(b'['), false) if !self.is_json_lines => self.is_in_array = true,
                (Some(b']'), true) => self.is_in_array = false,
                (Some(b'\n'), _) => self.is_after_record = false,
                (Some(b' ' | b'\t' | b'\r' | b',' | 0x1A), _) => {}
                (Some(_), true) => {
                    return Err(ParseError::in_row(
                        self.record_count + 1,
                        FormatError::NotJsonObject,
                    ));
                }
                (Some(_), false) => {
                    // Joined files have a byte-order mark before each first record.
                    if self.input.fill_buf()?.starts_with(b"\xEF\xBB\xBF") {
                        self.input.consume(3);
                        continue;
                    }
                    self.input.skip_until(b'\n')?;
                    self.record_count += u64::from(!std::mem::take(&mut self.is_after_record));
                    return Err(ParseError::recoverable(
                        self.record_count,
                        FormatError::NotJsonObject,
                    ));
                }
            }
            self.input.consume(1);
        }
    }

    /// Consumes and returns the bytes up to the record's closing bracket, or up to the end of its
    /// line if it is cut short.
    fn scan_record(&mut self) -> Result<Vec<u8>, ParseError> {
        let mut bytes = Vec::new();
        let mut strings = StringTracker::default();
        let mut depth = 0;
        while let Some(&byte) = self.input.fill_buf()?.first() {
            self.input.consume(1);
            bytes.push(byte);
            match (byte, strings.advance(byte)) {
                _ if bytes.len() > limits::MAX_ROW_BYTES => {
                    return Err(ParseError::in_row(
                        self.record_count,
                        FormatError::JsonObjectTooLong,
                    ));
                }
                (b'{' | b'[', false) => depth += 1,
                (b'}' | b']', false) if depth == 1 => break,
                (b'}' | b']', false) => depth -= 1,
                (b'\n', true) if !self.is_in_array => break,
                (b'\n', false) if !self.is_in_array && self.is_cut_short(&bytes)? => break,
                _ => {}
            }
        }
        Ok(bytes)
    }

    /// Returns whether the next line starts a new record, though `bytes` is unfinished.
    fn is_cut_short(&mut self, bytes: &[u8]) -> io::Result<bool> {
        Ok(self.input.fill_buf()?.starts_with(b"{")
            && (self.is_json_lines
                || !matches!(bytes.trim_ascii_end().last(), Some(b'[' | b',' | b':'))))
    }
}

#[derive(Default)]
struct StringTracker {
    is_in_string: bool,
    is_escaped: bool,
}

impl StringTracker {
    /// Returns whether the position after `byte` is inside a JSON string.
    fn advance(&mut self, byte: u8) -> bool {
        self.is_in_string ^= byte == b'"' && !self.is_escaped;
        self.is_escaped = self.is_in_string && byte == b'\\' && !self.is_escaped;
        self.is_in_string
    }
}

/// Replaces the `NaN` and `Infinity` that Python writes with `null`, and removes trailing commas.
fn repair(mut bytes: &[u8]) -> Vec<u8> {
    const NON_FINITE_LITERALS: [&[u8]; 3] = [b"NaN", b"Infinity", b"-Infinity"];
    let mut output = Vec::with_capacity(bytes.len());
    let mut strings = StringTracker::default();
    while let [byte, rest @ ..] = bytes {
        let after_literal =
            NON_FINITE_LITERALS.iter().find_map(|literal| bytes.strip_prefix(*literal));
        bytes = rest;
        match (strings.advance(*byte), byte, after_literal) {
            (false, _, Some(after_literal)) => {
                output.extend_from_slice(b"null");
                bytes = after_literal;
            }
            (false, b',', _) if matches!(rest.trim_ascii_start(), [b'}' | b']', ..]) => {}
            _ => output.push(*byte),
        }
    }
    output
}
