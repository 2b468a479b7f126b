//! Writes one line of predictions for each line of text.

use std::borrow::Cow;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use encoding_rs::Encoding;
use lexmote_core::{Classifier, Probability};
use rayon::prelude::*;

use super::fields::{Field, FieldLayout};
use super::{Detail, Predictor, TextPrediction};
use crate::data::{DataError, FormatError, Source, TaskSpec, decode_html};
use crate::error::{Error, Result};
use crate::escape::sanitize_for_terminal;
use crate::owned_model::OwnedModel;

/// Bytes that one thread takes at a time.
const CHUNK_BYTES: usize = 1 << 16;
/// Chunks read at once for each thread: enough to even out their work, few enough to stay cached.
const CHUNKS_PER_THREAD: usize = 8;
/// Bytes of a line that are kept for a teacher, which reads fewer.
const MAX_TEACHER_LINE_BYTES: usize = 4 << 20;

/// Writes `label<TAB>probability` for each task, and for each further class in `detail`. With
/// `includes_reason`, a last field has the reason for any abstention. All complete lines that have
/// been read are answered before the next read.
///
/// # Errors
/// A line that does not decode is an error, after the lines before it have been answered.
pub fn predict_lines(
    predictor: &dyn Predictor,
    source: Source,
    mut output: impl Write,
    detail: Detail,
    includes_reason: bool,
) -> Result<()> {
    source.check_supported()?;
    let path = source.path.clone();
    let input = source.into_strict_reader();
    let format = LineFormat::new(predictor.tasks(), detail, includes_reason);
    let send = |answers: Vec<u8>| {
        output.write_all(&answers).and_then(|()| output.flush()).map_err(Error::Output)
    };
    match predictor.as_model() {
        Some(model) => predict_with_model(model, input, &path, &format, send),
        None => predict_with_teacher(predictor, input, &path, &format, send),
    }
}

/// Calls `consume` after each read with the complete lines so far, and with the next part of a line
/// that is longer than `capacity`. Both are valid UTF-8. The last line gets a line feed if it has none.
fn for_each_read(
    mut input: impl Read,
    path: &Path,
    capacity: usize,
    mut consume: impl FnMut(&[u8], &[u8]) -> Result<()>,
) -> Result<()> {
    let mut buffer = vec![0; capacity];
    let mut length = 0;
    let mut line_count = 0;
    let mut is_inside_line = false;
    loop {
        let previous_length = length;
        let read_length = match input.read(&mut buffer[length..]) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            result => result.map_err(|error| DataError::in_file(path, error))?,
        };
        if read_length == 0 && is_inside_line {
            buffer[length] = b'\n';
            length += 1;
        }
        length += read_length;
        let last_line_end = memchr::memrchr(b'\n', &buffer[previous_length..length]);
        let end = match last_line_end {
            Some(offset) => previous_length + offset + 1,
            None if length == capacity => find_split_offset(&buffer),
            None => 0,
        };
        let valid_length = Encoding::utf8_valid_up_to(&buffer[..end]);
        let (lines, part) = buffer[..valid_length].split_at(
            memchr::memrchr(b'\n', &buffer[..valid_length]).map_or(0, |offset| offset + 1),
        );
        consume(lines, part)?;
        line_count += memchr::memchr_iter(b'\n', lines).count() as u64;
        if valid_length < end {
            let error = FormatError::UndecodableLine { line_number: line_count + 1 };
            return Err(DataError::in_file(path, error).into());
        } else if read_length == 0 {
            return Ok(());
        }
        is_inside_line = buffer[length - 1] != b'\n';
        buffer.copy_within(end..length, 0);
        length -= end;
    }
}

/// Returns where to split an unfinished line: at a space that is not inside `<br />`, or else at a
/// character boundary.
fn find_split_offset(line: &[u8]) -> usize {
    let after_space = line
        .array_windows()
        .rposition(|&[first, second]| first == b' ' && !b"/>&".contains(&second));
    let is_character_start = |byte: &u8| byte & 0xC0 != 0x80;
    let boundary = || line.iter().rposition(is_character_start).filter(|&offset| offset > 0);
    after_space.map(|offset| offset + 1).or_else(boundary).unwrap_or(line.len())
}

/// Applies [`decode_html`] to `text`, which [`for_each_read`] has validated.
fn decode_bytes(text: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(text).map(decode_html) {
        Ok(Cow::Owned(decoded)) => decoded.into_bytes().into(),
        _ => text.into(),
    }
}

/// A packed model takes a text in chunks, so no line is ever held whole.
fn predict_with_model(
    model: &OwnedModel,
    input: impl Read,
    path: &Path,
    format: &LineFormat,
    mut send: impl FnMut(Vec<u8>) -> Result<()>,
) -> Result<()> {
    let capacity = CHUNK_BYTES * CHUNKS_PER_THREAD * rayon::current_num_threads();
    // This classifier keeps the state of a line that is longer than the buffer.
    model.with_classifier(|long_line_classifier| {
        for_each_read(input, path, capacity, |lines, unfinished| {
            let (first_line, other_lines) = split_after_line(lines, 0);
            let mut outputs = vec![format.predict_each(long_line_classifier, first_line)];
            long_line_classifier.feed(&decode_bytes(unfinished));

            let chunks: Vec<_> = std::iter::successors(
                Some(split_after_line(other_lines, CHUNK_BYTES)),
                |(_, remainder)| {
                    (!remainder.is_empty()).then(|| split_after_line(remainder, CHUNK_BYTES))
                },
            )
            .collect();
            outputs.par_extend(chunks.into_par_iter().map(|(chunk, _)| {
                model.with_classifier(|classifier| format.predict_each(classifier, chunk))
            }));
            send(outputs.concat())
        })
    })
}

/// A teacher takes whole lines, and many at once.
fn predict_with_teacher(
    predictor: &dyn Predictor,
    input: impl Read,
    path: &Path,
    format: &LineFormat,
    mut send: impl FnMut(Vec<u8>) -> Result<()>,
) -> Result<()> {
    let mut pending = Vec::new();
    for_each_read(input, path, CHUNK_BYTES, |lines, unfinished| {
        if !lines.is_empty() {
            let bytes = [&std::mem::take(&mut pending), lines].concat();
            let text = String::from_utf8_lossy(&bytes);
            let mut answers = Vec::new();
            let decoded_lines: Vec<_> = text.lines().map(decode_html).collect();
            let lines: Vec<&str> = decoded_lines.iter().map(AsRef::as_ref).collect();
            predictor.predict(&lines, format.layout.detail, &|_, _| {}, &mut |_, prediction| {
                format.write_line(prediction, &mut answers);
                Ok(())
            })?;
            send(answers)?;
        }
        pending.extend(unfinished.iter().take(MAX_TEACHER_LINE_BYTES - pending.len()));
        Ok(())
    })
}

/// Splits after the line that holds byte `offset`, or at the end.
fn split_after_line(bytes: &[u8], offset: usize) -> (&[u8], &[u8]) {
    let end = bytes.get(offset..).and_then(|rest| memchr::memchr(b'\n', rest));
    bytes.split_at(end.map_or(bytes.len(), |end| offset + end + 1))
}

/// The tab-separated output of [`predict_lines`].
pub struct LineFormat {
    /// Its labels are safe for a terminal.
    layout: FieldLayout,
    includes_reason: bool,
}

impl LineFormat {
    /// Creates the format for predictions of `tasks`. With `includes_reason`, a last field has the
    /// reason for any abstention.
    pub fn new(tasks: Vec<TaskSpec>, detail: Detail, includes_reason: bool) -> Self {
        let layout = FieldLayout::new(tasks, detail, |label| sanitize_for_terminal(label).into());
        Self { layout, includes_reason }
    }

    /// Returns the output for each of `lines`, which must end in a line feed.
    fn predict_each(&self, classifier: &mut Classifier<'_>, lines: &[u8]) -> Vec<u8> {
        let mut output = Vec::with_capacity(lines.len() / 4);
        let mut text = Vec::new();
        let mut prediction = TextPrediction::default();
        let mut start = 0;
        let find_markup = |offset: usize| {
            memchr::memchr2(b'&', b'<', &lines[offset..]).map_or(usize::MAX, |found| offset + found)
        };
        let mut markup_offset = find_markup(0);
        for end in memchr::memchr_iter(b'\n', lines) {
            text.clear();
            if markup_offset < end {
                text.extend_from_slice(&decode_bytes(&lines[start..end]));
                markup_offset = find_markup(end);
            } else {
                text.extend_from_slice(&lines[start..end]);
            }
            // Two spaces rule out a following `n't`, so the last word takes the tokenizer's fast path.
            text.extend_from_slice(b"  ");
            prediction.copy_from(&classifier.classify(&text), self.layout.detail);
            self.write_line(&prediction, &mut output);
            start = end + 1;
        }
        output
    }

    /// Appends the line for `prediction` to `output`.
    pub fn write_line(&self, prediction: &TextPrediction, output: &mut Vec<u8>) {
        let unknown = self.layout.for_each_field(prediction, |field| match field {
            Field::Answer(label, probability) | Field::ClassProbability(label, probability) => {
                output.extend_from_slice(label.as_bytes());
                output.extend_from_slice(&format_probability(probability));
            }
            Field::LabelSet(selected) => {
                for cell in self.layout.format_label_set(selected) {
                    output.extend(cell.bytes().chain(*b"\t"));
                }
            }
        });
        if self.includes_reason {
            output.extend_from_slice(unknown.map_or("", |reason| reason.as_str()).as_bytes());
        } else {
            output.pop();
        }
        output.push(b'\n');
    }
}

/// Returns `probability` between two tabs. `write!` would take a fifth as long as the scoring.
fn format_probability(probability: Probability) -> [u8; 8] {
    let digit = |unit: u16| b'0' + (probability.per_ten_thousand() / unit % 10) as u8;
    [b'\t', digit(10_000), b'.', digit(1000), digit(100), digit(10), digit(1), b'\t']
}
