//! Classifies a column by its cells.

use rustc_hash::FxHashSet;

use crate::limits;
use crate::missing::is_placeholder;
use crate::numbers::parse_number;
use crate::stars::Rating;

/// Bytes of a cell that are examined.
const MAX_CELL_BYTES: usize = 200;
/// The longest date, rating or category.
const MAX_VALUE_BYTES: usize = 48;
/// The longest word. A longer run of letters is a code.
const MAX_WORD_BYTES: usize = 24;

/// What a cell holds, or most of a column's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Empty,
    Number,
    Date,
    /// An id, a URL, an e-mail address or a file name.
    Code,
    Json,
    /// A single word, or two or three capitalised words.
    Name,
    /// Other language.
    Words,
    /// A few short values that repeat. Only a column is this.
    Category,
}

impl Content {
    pub(crate) fn classify(cell: &str) -> Self {
        let cell = cell.trim();
        if is_placeholder(cell) {
            return Self::Empty;
        } else if parse_number(cell).is_some() {
            return Self::Number;
        } else if is_json(cell) {
            return Self::Json;
        }
        let start = &cell[..cell.floor_char_boundary(MAX_CELL_BYTES)];
        let letter_count = start.matches(char::is_alphabetic).count();
        let digit_count = start.bytes().filter(u8::is_ascii_digit).count();
        if cell.len() <= MAX_VALUE_BYTES && letter_count <= 3 * digit_count && is_date(cell) {
            Self::Date
        } else if start.is_ascii() && !cell.contains(char::is_whitespace) {
            let is_word =
                digit_count == 0 && cell.len() <= MAX_WORD_BYTES && !cell.contains(['/', '@', '_']);
            if is_word { Self::Name } else { Self::Code }
        } else if digit_count > 2 * letter_count {
            Self::Code
        } else if is_capitalized_name(start) {
            Self::Name
        } else {
            Self::Words
        }
    }
}

/// Also true of Python's spelling, with single quotes.
fn is_json(cell: &str) -> bool {
    let Some(inner) = cell.strip_prefix(['{', '[']).and_then(|rest| rest.strip_suffix(['}', ']']))
    else {
        return false;
    };
    let inner = inner.trim_start();
    inner.starts_with(['"', '\'', '{', '[']) || !inner.contains(char::is_alphabetic)
}

/// A year with a day or a month, or three short numbers as in `31/01/27` and `09:30:00`.
fn is_date(cell: &str) -> bool {
    let runs: Vec<&str> = cell
        .split(|character: char| !character.is_ascii_digit())
        .filter(|run| !run.is_empty())
        .collect();
    let is_year = |run: &&str| run.len() == 4 && (run.starts_with("19") || run.starts_with("20"));
    let starts_with_digit = cell.starts_with(|first: char| first.is_ascii_digit());
    if runs.iter().any(is_year) {
        return cell.contains(' ') || starts_with_digit && runs.len() >= 2 && runs[0].len() <= 4;
    }
    starts_with_digit
        && runs.len() >= 3
        && runs.iter().all(|run| run.len() <= 2)
        && (cell.contains(['/', '-', ':']) || runs.iter().all(|run| run.len() == 2))
}

fn is_capitalized_name(cell: &str) -> bool {
    let is_capitalized =
        |word: &str| word.starts_with(char::is_uppercase) && !word.contains(['!', '?']);
    cell.split_whitespace().count() <= 3 && cell.split_whitespace().all(is_capitalized)
}

/// Statistics of a column's non-empty cells.
#[derive(Debug, Default)]
pub(crate) struct Profile {
    pub(crate) filled_count: usize,
    /// Distinct values in lower case, up to twice the limit of classes.
    pub(crate) values: FxHashSet<String>,
    /// Bytes in the cells that are language.
    pub(crate) language_bytes: usize,
    /// Cells by [`Content`].
    content_counts: [usize; 8],
    word_count: usize,
    rating_count: usize,
}

impl Profile {
    pub(crate) fn new<'a>(cells: impl IntoIterator<Item = &'a str>) -> Self {
        let mut profile = Self::default();
        for cell in cells.into_iter().map(str::trim) {
            let content = Content::classify(cell);
            if content == Content::Empty {
                continue;
            }
            let start = &cell[..cell.floor_char_boundary(MAX_CELL_BYTES)];
            profile.filled_count += 1;
            profile.content_counts[content as usize] += 1;
            profile.word_count += count_words(start);
            if matches!(content, Content::Name | Content::Words) {
                profile.language_bytes += cell.len();
            }
            if cell.len() <= MAX_VALUE_BYTES
                && Rating::parse(cell).is_some_and(|rating| !rating.is_fraction())
            {
                profile.rating_count += 1;
            }
            if profile.values.len() <= limits::MAX_CLASS_COUNT * 2 {
                profile.values.insert(start.trim_end_matches('.').to_lowercase());
            }
        }
        profile
    }

    pub(crate) fn count_cells(&self, content: Content) -> usize {
        self.content_counts[content as usize]
    }

    /// What the column holds.
    pub(crate) fn get_content(&self) -> Content {
        let is_majority = |&content: &Content| self.count_cells(content) * 2 > self.filled_count;
        let majority =
            [Content::Number, Content::Date, Content::Json].into_iter().find(is_majority);
        let is_category = self.has_single_words() && self.is_repetitive()
            || self.word_count <= self.filled_count * 3
                && self.values.len() * 10 <= self.filled_count
                && self.is_categorical();
        match majority {
            _ if self.filled_count == 0 => Content::Empty,
            Some(content) => content,
            None if is_category => Content::Category,
            None if is_majority(&Content::Code) => Content::Code,
            None if self.count_cells(Content::Words) * 5 < self.filled_count => Content::Name,
            None => Content::Words,
        }
    }

    /// Whether its values are few enough to be classes.
    pub(crate) fn is_categorical(&self) -> bool {
        (1..=limits::MAX_CLASS_COUNT).contains(&self.values.len())
            && self.values.len() <= self.filled_count.div_ceil(2).max(2)
    }

    /// Whether a value appears twice on average.
    pub(crate) fn is_repetitive(&self) -> bool {
        self.is_categorical() && self.values.len() * 2 <= self.filled_count
    }

    /// Whether its cells have under one and a half words on average.
    pub(crate) fn has_single_words(&self) -> bool {
        self.word_count * 2 < self.filled_count * 3
    }

    /// Whether its cells are varied, and have three words on average.
    pub(crate) fn has_sentences(&self) -> bool {
        self.get_content() == Content::Words
            && !self.is_repetitive()
            && self.word_count >= self.filled_count * 3
    }

    /// Whether most cells are ratings on some scale.
    pub(crate) fn has_ratings(&self) -> bool {
        self.rating_count * 2 > self.filled_count
    }
}

/// Scripts without spaces take three bytes a character, and about two characters a word.
fn count_words(text: &str) -> usize {
    let unspaced_count = text.matches(|character| character >= '\u{2E80}').count();
    text.split_whitespace().count().max(unspaced_count / 2)
}
