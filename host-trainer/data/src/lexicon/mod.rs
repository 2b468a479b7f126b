//! Lexicons: dictionaries that score terms, and tables that replace or remove them.

#[cfg(feature = "download")]
pub mod catalogue;
mod detect;
mod function_words;
mod hashed;
mod lists;
mod liwc;
mod norms;
mod score_table;
mod sentiwordnet;
mod vectors;
mod warning;

use std::fmt;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use function_words::{FUNCTION_WORDS, get_function_words};
pub use hashed::HashedLexicon;
pub use score_table::{ScoreFormula, ScoreTable};
pub use sentiwordnet::{SENTIMENT, SUBJECTIVITY};
pub use warning::LexiconWarning;

use crate::error::{LexiconError, ParseError, Result};
use crate::table::read_numbered_lines;
use crate::{ReadOptions, Source};

/// The maximum number of non-blank lines in a lexicon file.
const MAX_LINE_COUNT: usize = 2_000_000;

/// The format and purpose of a lexicon file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LexiconKind {
    /// Categories, in LIWC's `.dic` format.
    Liwc,
    /// A category and its words on each line.
    Empath,
    /// Word norms: `mrc2.dct`, or a table with a header.
    Mrc,
    /// SentiWordNet 3.
    Sentiwordnet,
    /// VADER's lexicon.
    Vader,
    /// A word and its weight on each line.
    Weights,
    /// One word per line, all in a single category.
    Words,
    /// Word vectors, in word2vec's or GloVe's format.
    Vectors,
    /// One word per line, to be removed from texts.
    StopWords,
    /// A slang term and its formal replacement on each line.
    Slang,
    /// A lemma and one of its inflected forms on each line.
    Lemmas,
}

impl LexiconKind {
    /// Returns whether this kind of lexicon scores a text, instead of replacing or removing words.
    pub fn has_scores(self) -> bool {
        !matches!(self, Self::StopWords | Self::Slang | Self::Lemmas)
    }

    /// Parses a kebab-case `name` in any letter case, or returns `None` if it is unknown.
    pub fn from_name(name: &str) -> Option<Self> {
        serde_json::from_value(name.to_lowercase().into()).ok()
    }
}

impl fmt::Display for LexiconKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The identity of a lexicon, as a model card stores it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LexiconMetadata {
    /// The file name, up to the first `.`.
    pub name: String,
    /// The lexicon's format and purpose.
    pub kind: LexiconKind,
    /// The first 8 hexadecimal digits of the [digest](Lexicon::digest).
    pub checksum: String,
}

/// A parsed lexicon.
#[derive(Clone, Debug)]
pub struct Lexicon {
    metadata: LexiconMetadata,
    digest: String,
    /// Empty unless the lexicon's kind has scores.
    pub score_table: ScoreTable,
    /// `(word, replacement)` pairs. Empty if the lexicon's kind has scores.
    pub replacements: Vec<(String, String)>,
    warnings: Vec<LexiconWarning>,
}

type ParseResult<T> = std::result::Result<T, ParseError>;
/// A non-blank line and its 1-based line number, as `(line number, text)`.
type NumberedLine = (u64, String);
type NumberedLines<'a> = &'a mut dyn Iterator<Item = ParseResult<NumberedLine>>;

impl Lexicon {
    /// Reads the plain or gzipped lexicon at `path`. If `kind` is `None`, it is detected from the
    /// file's content and name.
    ///
    /// # Errors
    /// Returns an error if the file is unreadable, malformed, empty or too large, or if its kind is
    /// ambiguous.
    pub fn read(path: &Path, kind: Option<LexiconKind>) -> Result<Self> {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_binary = file_name.trim_end_matches(".gz").ends_with(".bin");
        let encoding = is_binary.then(|| "utf-8".into());
        let source = Source::open(path, &ReadOptions { encoding, ..ReadOptions::default() })?;
        let result = if source.format == Some(crate::Format::Workbook) {
            Err(ParseError::new(LexiconError::Workbook))
        } else {
            Self::parse(&file_name, BufReader::new(source.into_reader()), kind, is_binary)
        };
        result.map_err(|error| error.in_file(path))
    }

    fn parse(
        file_name: &str,
        reader: impl BufRead + Send,
        kind: Option<LexiconKind>,
        is_binary: bool,
    ) -> ParseResult<Self> {
        let mut table = ScoreTable::default();
        let mut replacements = Vec::new();
        let mut warnings = Vec::new();
        let kind = if is_binary {
            table = vectors::parse_binary(reader, &mut warnings)?;
            LexiconKind::Vectors
        } else {
            let mut remaining_lines =
                read_numbered_lines(reader).zip(0..).map(|(line, index)| match line? {
                    (line_number, _) if index == MAX_LINE_COUNT => Err(ParseError::in_row(
                        line_number,
                        LexiconError::TooManyLines { limit: MAX_LINE_COUNT },
                    )),
                    (line_number, text) if text.contains('\0') => {
                        Err(ParseError::in_row(line_number, LexiconError::NulBytes))
                    }
                    line => Ok(line),
                });
            let sample: Vec<_> = remaining_lines
                .by_ref()
                .take(detect::SAMPLE_LINE_COUNT)
                .collect::<ParseResult<_>>()?;
            let kind = kind.map_or_else(|| detect::detect_kind(file_name, &sample), Ok)?;
            let delimiter = detect::detect_delimiter(&sample);
            let lines = &mut sample.into_iter().map(Ok).chain(remaining_lines);
            match kind {
                LexiconKind::Liwc => table = liwc::parse(lines, &mut warnings)?,
                LexiconKind::Empath => table = lists::parse_categories(lines, delimiter)?,
                LexiconKind::Mrc => table = norms::parse(lines, delimiter)?,
                LexiconKind::Sentiwordnet => table = sentiwordnet::parse(lines)?,
                LexiconKind::Vader | LexiconKind::Weights => {
                    table = lists::parse_weights(lines, delimiter)?
                }
                LexiconKind::Words => table = lists::parse_single_category(lines)?,
                LexiconKind::Vectors => table = vectors::parse_text(lines, &mut warnings)?,
                LexiconKind::StopWords => {
                    let words = lists::parse_words(lines)?;
                    replacements = words.into_iter().map(|word| (word, String::new())).collect()
                }
                LexiconKind::Slang => replacements = lists::parse_pairs(lines, delimiter)?,
                LexiconKind::Lemmas => {
                    let pairs = lists::parse_pairs(lines, delimiter)?;
                    replacements = pairs.into_iter().map(|(lemma, form)| (form, lemma)).collect()
                }
            }
            kind
        };
        if table.terms.is_empty() && replacements.is_empty() {
            return Err(ParseError::new(LexiconError::NoEntries { kind: kind.to_string() }));
        }
        let digest = compute_digest(&table, &replacements);
        let stem = file_name.split('.').find(|part| !part.is_empty()).unwrap_or(file_name);
        let metadata = LexiconMetadata {
            name: stem.chars().take(32).collect(),
            kind,
            checksum: digest[..8].into(),
        };
        Ok(Self { metadata, digest, score_table: table, replacements, warnings })
    }

    /// Returns the lexicon's name, kind and checksum.
    pub fn metadata(&self) -> &LexiconMetadata {
        &self.metadata
    }

    /// Returns the lexicon's format and purpose.
    pub fn kind(&self) -> LexiconKind {
        self.metadata.kind
    }

    /// Returns the hexadecimal SHA-256 of the parsed entries, which does not depend on the file's
    /// encoding, comments or line endings.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// Returns the number of entries.
    pub fn entry_count(&self) -> usize {
        self.score_table.terms.len() + self.replacements.len()
    }

    /// Returns the warnings about entries that the parser skipped.
    pub fn warnings(&self) -> &[LexiconWarning] {
        &self.warnings
    }
}

fn compute_digest(table: &ScoreTable, replacements: &[(String, String)]) -> String {
    let mut hasher = Sha256::new();
    let replacement_words = replacements.iter().flat_map(|(word, replacement)| [word, replacement]);
    let score_names = table.formulas.iter().map(|formula| &formula.name);
    for text in replacement_words.chain(&table.terms).chain(score_names) {
        hasher.update(text);
        hasher.update([0]);
    }
    for (accumulator, value) in table.contributions.iter().flatten() {
        hasher.update(accumulator.to_le_bytes());
        hasher.update(value.to_le_bytes());
    }
    lexmote_io::escape::encode_hex(&hasher.finalize())
}

/// Splits `line` into trimmed fields. A comma- or semicolon-delimited line that contains a
/// quotation mark is parsed as CSV.
fn split_fields(line: &str, delimiter: char) -> Vec<String> {
    let trim_field = |field: &str| field.trim().to_owned();
    match delimiter {
        ' ' => line.split_whitespace().map(trim_field).collect(),
        ',' | ';' if line.contains('"') => {
            let mut builder = csv::ReaderBuilder::new();
            let mut reader =
                builder.has_headers(false).delimiter(delimiter as u8).from_reader(line.as_bytes());
            reader
                .records()
                .flatten()
                .next()
                .map_or_else(Vec::new, |record| record.iter().map(trim_field).collect())
        }
        _ => line.split(delimiter).map(trim_field).collect(),
    }
}

/// Parses `field` as a number with a decimal point or comma. Returns `None` unless its magnitude is
/// below 1e12.
fn parse_number(field: &str) -> Option<f32> {
    let parsed = field.parse().or_else(|_| field.replace(',', ".").replace('−', "-").parse());
    parsed.ok().filter(|number: &f32| number.abs() < 1e12)
}

/// Returns whether `line` is a comment or Excel's `sep=;` directive. Leading `#` or `;` characters
/// must be followed by a space or the end of the line, which excludes hashtags and emoticons.
fn is_comment(line: &str) -> bool {
    let body = line.trim_start_matches(['#', ';']);
    let is_delimiter_directive = line.len() == 5 && line.starts_with("sep=");
    is_delimiter_directive
        || line.starts_with("//")
        || body.len() < line.len() && (body.is_empty() || body.starts_with(' '))
}
