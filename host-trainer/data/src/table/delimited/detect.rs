//! Detects the separator, and whether cells are quoted.

use rustc_hash::FxHashSet;

use super::dialect::Dialect;
use super::records::RecordReader;
use crate::error::{FormatError, ParseError};
use crate::table::html::mask_references;

/// The number of rows on which each dialect is tried.
const TRIAL_ROW_COUNT: usize = 200;
const USUAL_SEPARATORS: &[u8] = b"\t;|,";
/// Separators that are suggested in an error, but never chosen.
const UNUSUAL_SEPARATORS: &[u8] = b"@~^";

impl Dialect {
    /// Returns the dialect that fits `head` best, among those with `separator` if it is given.
    pub(super) fn detect(head: &[u8], separator: Option<u8>) -> Result<Self, ParseError> {
        if separator.is_none() {
            check_unusual_separators(head)?;
        }
        // The semicolon of `&#39;` is no evidence of a separator.
        let masked =
            head.contains(&b';').then(|| mask_references(&String::from_utf8_lossy(head))).flatten();
        let head = masked.as_ref().map_or(head, String::as_bytes);
        let mut best = Self { separator, is_quoted: true };
        let mut best_score = 0;
        for &candidate in separator.as_ref().map_or(USUAL_SEPARATORS, std::slice::from_ref) {
            // Files with these separators quote their cells; the others often have no quoting.
            let quoting_modes: &[bool] =
                if b";|,".contains(&candidate) { &[true] } else { &[true, false] };
            for &is_quoted in quoting_modes {
                let dialect = Self { separator: Some(candidate), is_quoted };
                let score = dialect.compute_score(head);
                if score > best_score {
                    (best, best_score) = (dialect, score);
                }
            }
        }
        Ok(best)
    }

    /// Scores how well the dialect explains `head`: zero if it finds no columns. Most rows should
    /// have the same number of cells, and an early row, the header, should be one of them.
    fn compute_score(self, head: &[u8]) -> usize {
        let mut reader = RecordReader::new(head, self);
        // A row with a stray quote has width 0.
        let mut widths = Vec::new();
        let mut misquoted_count = 0;
        while widths.len() < TRIAL_ROW_COUNT && !reader.has_unclosed_quote() {
            match reader.read_record() {
                Ok(false) => break,
                Ok(true) => {
                    misquoted_count += usize::from(!reader.is_well_quoted());
                    widths.push(reader.cell_count());
                }
                Err(error) if error.is_recoverable => widths.push(0),
                // A limit was hit, which reading with this dialect will report.
                Err(_) => {
                    widths.push(reader.cell_count());
                    break;
                }
            }
        }
        let count_rows = |width: usize| widths.iter().filter(|&&other| other == width).count();
        let early_widths = widths.iter().take(20).copied().filter(|&width| width > 1);
        let usual_width = early_widths.max_by_key(|&width| count_rows(width));
        let Some(usual_width) = usual_width.filter(|_| count_rows(1) * 2 <= widths.len()) else {
            return 0;
        };
        let per_mille =
            1000 * count_rows(usual_width).saturating_sub(misquoted_count) / widths.len();
        1 + 2 * per_mille + usize::from(widths[0] == usual_width)
    }
}

/// Fails if every line ends in an unusual separator and one of a few words, as in `Sales rose .@positive`.
fn check_unusual_separators(head: &[u8]) -> Result<(), ParseError> {
    let complete_lines = &head[..memchr::memrchr(b'\n', head).unwrap_or(0)];
    for &separator in UNUSUAL_SEPARATORS {
        let lines = complete_lines.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        let labels: Option<Vec<&[u8]>> = lines
            .filter(|line| !line.is_empty())
            .take(TRIAL_ROW_COUNT)
            .map(|line| get_final_word(line, separator))
            .collect();
        let Some(labels) = labels else { continue };
        if !labels.is_empty() && labels.iter().collect::<FxHashSet<_>>().len() * 2 <= labels.len() {
            let separator = char::from(separator);
            return Err(ParseError::new(FormatError::UnusualSeparator { separator }));
        }
    }
    Ok(())
}

/// Returns the word after the last `separator`, if it ends `line`.
fn get_final_word(line: &[u8], separator: u8) -> Option<&[u8]> {
    let word = line[memchr::memrchr(separator, line)? + 1..].trim_ascii();
    let is_word_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    (!word.is_empty() && word.iter().all(is_word_byte)).then_some(word)
}
