//! Splits a review into clauses, by its punctuation and conjunctions.

use std::ops::Range;

use lexmote_core::text::{Kind, Token};

use super::clause_words::{WordRole, WordRoles, get_word_roles};
use crate::Language;
use crate::data::tokens::for_each_token;

/// The content words that a comma or a coordinator needs on each side to separate clauses. With
/// fewer, it separates the items of a list.
const MIN_CONTENT_WORD_COUNT: usize = 2;
/// A period after a word of at most this many bytes may end an abbreviation.
const MAX_ABBREVIATION_LEN: usize = 2;

/// The separator before a [`Segment`], in ascending order of strength.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Boundary {
    Coordinator,
    Comma,
    Contrast,
    Sentence,
}

/// A part of a text between two separators.
pub(super) struct Segment {
    pub(super) span: Range<usize>,
    pub(super) boundary: Boundary,
    content_word_count: usize,
    is_subordinate: bool,
}

impl Segment {
    /// Returns whether the segment has too few content words for both a subject and an opinion.
    pub(super) fn is_elliptical(&self) -> bool {
        self.content_word_count < MIN_CONTENT_WORD_COUNT
    }
}

/// Returns the byte range of each clause of `text`, without the separators between clauses. If
/// `language` is `None`, only punctuation and line breaks separate clauses.
///
/// ```
/// use lexmote_train::reviews::split_clauses;
///
/// let text = "Good tea, but the staff were slow, rude and careless";
/// let spans = split_clauses(text, "en".parse().ok());
/// let clauses: Vec<&str> = spans.into_iter().map(|span| &text[span]).collect();
/// assert_eq!(clauses, ["Good tea", "the staff were slow, rude and careless"]);
/// ```
pub fn split_clauses(text: &str, language: Option<Language>) -> Vec<Range<usize>> {
    find_clauses(text, language).into_iter().map(|clause| clause.span).collect()
}

/// Splits `text` at every separator, then joins the segments that are not clauses.
pub(super) fn find_clauses(text: &str, language: Option<Language>) -> Vec<Segment> {
    let mut segmenter = Segmenter {
        text,
        word_roles: language.and_then(get_word_roles),
        segments: Vec::new(),
        pending_boundary: Some(Boundary::Sentence),
        previous_span: 0..0,
        previous_role: None,
        lowercase_word: String::new(),
    };
    for_each_token(text, |token| segmenter.add_token(token));

    let mut clauses: Vec<Segment> = Vec::new();
    let mut is_previous_elliptical = true;
    for segment in segmenter.segments {
        let is_elliptical = segment.is_elliptical();
        let starts_clause = |previous: &Segment| match segment.boundary {
            Boundary::Sentence | Boundary::Contrast => true,
            _ if is_elliptical || segment.is_subordinate => false,
            Boundary::Comma => !previous.is_elliptical(),
            Boundary::Coordinator => !is_previous_elliptical,
        };
        match clauses.last_mut() {
            Some(previous) if !starts_clause(previous) => {
                previous.span.end = segment.span.end;
                // A list of single words, as in `cold, bland, greasy`, remains elliptical.
                previous.content_word_count =
                    previous.content_word_count.max(segment.content_word_count);
            }
            _ => clauses.push(segment),
        }
        is_previous_elliptical = is_elliptical;
    }
    clauses
}

/// Groups a text's tokens into segments.
struct Segmenter<'a> {
    text: &'a str,
    word_roles: Option<&'static WordRoles>,
    segments: Vec<Segment>,
    /// The strongest separator since the last segment.
    pending_boundary: Option<Boundary>,
    previous_span: Range<usize>,
    previous_role: Option<WordRole>,
    /// A reused buffer.
    lowercase_word: String,
}

impl Segmenter<'_> {
    fn add_token(&mut self, token: Token<'_>) {
        let start = self.text.floor_char_boundary(token.span.start as usize);
        let span = start..self.text.ceil_char_boundary(token.span.end as usize).max(start);
        let gap = self.text.get(self.previous_span.end..span.start).unwrap_or_default();
        if gap.contains('\n') {
            self.add_boundary(Boundary::Sentence);
        }
        let mut role = None;
        match token.kind {
            Kind::Punctuation => self.add_punctuation(span.clone(), !gap.is_empty()),
            // An emoji comments on the words before it.
            Kind::Emoji if !self.segments.is_empty() => self.extend_segment(span.end),
            _ => {
                role = self.find_role(span.clone());
                self.add_word(span.clone(), role);
            }
        }
        self.previous_span = span;
        self.previous_role = role;
    }

    fn find_role(&mut self, span: Range<usize>) -> Option<WordRole> {
        let word_roles = self.word_roles?;
        self.lowercase_word.clear();
        self.lowercase_word.push_str(&self.text[span]);
        self.lowercase_word.make_ascii_lowercase();
        word_roles.get(self.lowercase_word.as_str()).copied()
    }

    fn add_word(&mut self, span: Range<usize>, role: Option<WordRole>) {
        match role {
            // After a function word it is an adverb or a preposition, as in `nothing but`.
            Some(WordRole::Contrast) if self.previous_role != Some(WordRole::Function) => {
                self.add_boundary(Boundary::Contrast);
            }
            Some(WordRole::Coordinator) => self.add_boundary(Boundary::Coordinator),
            _ => self.append(span, role),
        }
    }

    fn add_punctuation(&mut self, span: Range<usize>, follows_space: bool) {
        let before = &self.text[..span.start];
        let after = &self.text[span.end..];
        let is_in_number =
            before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric);
        let may_end_abbreviation = || {
            self.previous_span.len() <= MAX_ABBREVIATION_LEN
                && before.ends_with(char::is_alphabetic)
                || after.trim_start().starts_with(char::is_lowercase)
        };
        match &self.text[span.clone()] {
            _ if is_in_number => self.extend_segment(span.end),
            "!" | "?" | "！" | "？" => {
                self.extend_segment(span.end);
                self.add_boundary(Boundary::Sentence);
            }
            "." if may_end_abbreviation() => self.add_boundary(Boundary::Comma),
            "." | ";" | "。" | "；" => self.add_boundary(Boundary::Sentence),
            "," | ":" | "…" | "—" | "–" | "，" => self.add_boundary(Boundary::Comma),
            "-" if follows_space => self.add_boundary(Boundary::Comma),
            // An opening quotation mark or a currency sign belongs to the word after it.
            _ if (follows_space || before.is_empty())
                && after.starts_with(char::is_alphanumeric) =>
            {
                self.append(span, Some(WordRole::Function));
            }
            _ => self.extend_segment(span.end),
        }
    }

    fn add_boundary(&mut self, boundary: Boundary) {
        self.pending_boundary = self.pending_boundary.max(Some(boundary));
    }

    /// Adds a token to the last segment, or starts a segment if a boundary is pending.
    fn append(&mut self, span: Range<usize>, role: Option<WordRole>) {
        let content_word_count = usize::from(role.is_none());
        if let Some(boundary) = self.pending_boundary.take() {
            let is_subordinate = role == Some(WordRole::Subordinator);
            self.segments.push(Segment { span, boundary, content_word_count, is_subordinate });
        } else if let Some(segment) = self.segments.last_mut() {
            segment.span.end = span.end;
            segment.content_word_count += content_word_count;
        }
    }

    fn extend_segment(&mut self, end_offset: usize) {
        if let Some(segment) = self.segments.last_mut() {
            segment.span.end = end_offset;
        }
    }
}
