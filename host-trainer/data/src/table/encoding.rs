//! Character encodings and line endings.

use crate::error::{FormatError, ParseError};
use std::io::{self, BufRead, BufReader, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding, WINDOWS_1252};
use rustc_hash::FxHashSet;

pub(super) type Reader = Box<dyn Read + Send>;

/// Stands for input that does not decode. It is never valid UTF-8, so the reader of the row that
/// holds it reports that row.
const INVALID_BYTE: u8 = 0xC0;
/// With fewer distinct non-ASCII bytes than this, the detector's result is close to arbitrary.
const MIN_DISTINCT_BYTES: usize = 4;

pub(super) fn parse_label(label: &str) -> Result<&'static Encoding, ParseError> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| ParseError::new(FormatError::UnknownEncoding { name: label.into() }))
}

/// A legacy encoding that chardetng has detected.
#[derive(Clone, Copy)]
pub(super) enum Detection {
    Confident(&'static Encoding),
    /// It rests on a few bytes, which Windows-1252 decodes differently.
    Uncertain(&'static Encoding),
}

/// Returns chardetng's result for `head`, unless `head` is mostly UTF-8.
pub(super) fn detect_legacy(head: &[u8]) -> Option<Detection> {
    let error = str::from_utf8(head).err().filter(|error| error.error_len().is_some())?;
    let valid_non_ascii_count: usize = head
        .utf8_chunks()
        .map(|chunk| chunk.valid().chars().filter(|character| !character.is_ascii()).count())
        .sum();
    if valid_non_ascii_count > 0 && head.utf8_chunks().count() <= valid_non_ascii_count + 1 {
        return None;
    }
    let sample = &head[error.valid_up_to().saturating_sub(64)..];
    let sample = &sample[..sample.len().min(1 << 17)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    let encoding = detector.guess(None, Utf8Detection::Deny);

    let distinct_bytes: FxHashSet<&u8> = sample.iter().filter(|byte| !byte.is_ascii()).collect();
    let decode = |encoding: &'static Encoding| encoding.decode_without_bom_handling(sample).0;
    Some(if distinct_bytes.len() >= MIN_DISTINCT_BYTES {
        Detection::Confident(encoding)
    } else if decode(encoding) == decode(WINDOWS_1252) {
        Detection::Confident(WINDOWS_1252)
    } else {
        Detection::Uncertain(encoding)
    })
}

/// Fails if more than 1% of `head` is NUL, as in binary data or UTF-16 that was not transcoded.
pub(super) fn check_is_text(head: &[u8]) -> Result<(), ParseError> {
    if memchr::memchr_iter(0, head).count() <= head.len() / 100 {
        return Ok(());
    }
    let before_nul = head.split(|&byte| byte == 0).next().unwrap_or_default();
    let line_number = memchr::memchr_iter(b'\n', before_nul).count() as u64 + 1;
    Err(ParseError::new(FormatError::NulBytes { line_number }))
}

/// Creates the recoverable error for a table row that does not decode.
pub(super) fn create_row_error(row_number: u64) -> ParseError {
    ParseError::recoverable(row_number, FormatError::Undecodable)
}

/// Converts `bytes` to a string, or fails at the first line that does not decode.
pub(super) fn decode_utf8(bytes: Vec<u8>) -> Result<String, ParseError> {
    String::from_utf8(bytes).map_err(|error| {
        let valid_bytes = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line_number = memchr::memchr_iter(b'\n', valid_bytes).count() as u64 + 1;
        ParseError::new(FormatError::UndecodableLine { line_number })
    })
}

/// Converts to UTF-8. Malformed input becomes [`INVALID_BYTE`], where `encoding_rs_io` would write
/// U+FFFD and so hide it.
pub(super) struct Transcoder {
    input: BufReader<Reader>,
    /// `None` after the end of the input.
    decoder: Option<Decoder>,
    output: Cursor<Vec<u8>>,
}

impl Transcoder {
    pub(super) fn new(input: Reader, encoding: &'static Encoding) -> Self {
        Self {
            input: BufReader::with_capacity(1 << 16, input),
            decoder: Some(encoding.new_decoder_without_bom_handling()),
            output: Cursor::default(),
        }
    }
}

impl Read for Transcoder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.output.fill_buf()?.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let input = self.input.fill_buf()?;
            let is_last = input.is_empty();
            // One input byte gives at most three, and the decoder may hold a few from before.
            let mut output = vec![0; 3 * input.len() + 16];
            let (result, input_length, output_length) =
                decoder.decode_to_utf8_without_replacement(input, &mut output, is_last);
            output.truncate(output_length);
            match result {
                DecoderResult::Malformed(..) => output.push(INVALID_BYTE),
                DecoderResult::InputEmpty if is_last => self.decoder = None,
                DecoderResult::InputEmpty | DecoderResult::OutputFull => {}
            }
            self.input.consume(input_length);
            self.output = Cursor::new(output);
        }
        self.output.read(buffer)
    }
}

/// Converts carriage returns to line feeds, if one comes in an earlier read than any line feed.
pub(super) struct LineEndingReader {
    input: Reader,
    /// `None` until the first line ends.
    is_converting: Option<bool>,
    is_after_return: bool,
}

impl LineEndingReader {
    pub(super) fn new(input: Reader) -> Self {
        Self { input, is_converting: None, is_after_return: false }
    }
}

impl Read for LineEndingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let input_length = self.input.read(buffer)?;
            if self.is_converting.is_none()
                && memchr::memchr2(b'\r', b'\n', &buffer[..input_length]).is_some()
            {
                self.is_converting = Some(!buffer[..input_length].contains(&b'\n'));
            }
            if input_length == 0 || self.is_converting != Some(true) {
                return Ok(input_length);
            }
            let mut output_length = 0;
            for index in 0..input_length {
                let byte = buffer[index];
                // The line feed of a CRLF may come in a later read than its carriage return.
                if !(self.is_after_return && byte == b'\n') {
                    buffer[output_length] = if byte == b'\r' { b'\n' } else { byte };
                    output_length += 1;
                }
                self.is_after_return = byte == b'\r';
            }
            if output_length > 0 {
                return Ok(output_length);
            }
        }
    }
}
