//! Finds the columns that could be the text.

use super::column::{Column, filter_columns, prefer_columns, select_best_ranked};
use crate::profiling::cells::Content;
use crate::profiling::names::LABEL_NOUNS;
use crate::profiling::vocabulary as words;

/// How much a column's name says that it is the text, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TextRank {
    /// A word for a text, or an open question.
    Named,
    /// A title, an unfamiliar name or no name.
    Neutral,
    /// A response, or a product's name or description.
    Background,
}

/// `None` for a reply, an id, a date, a person, a label or other metadata.
fn rank_name(column: &Column) -> Option<TextRank> {
    if column.name.is_reply() {
        None
    } else if column.name.is_prompt {
        rank_prompt(column)
    } else {
        rank_noun(column)
    }
}

fn rank_prompt(column: &Column) -> Option<TextRank> {
    let name = &column.name;
    if name.contains_any(&[words::SECONDARY_TEXT]) {
        Some(TextRank::Neutral)
    } else if name.contains_any(&[words::TEXT, words::OPEN_QUESTION]) {
        Some(TextRank::Named)
    } else if name.contains_any(&[words::NAME]) {
        None
    } else if name.contains_any(&[words::METADATA, words::DATE]) {
        Some(TextRank::Background)
    } else {
        Some(if column.profile.has_sentences() { TextRank::Named } else { TextRank::Neutral })
    }
}

fn rank_noun(column: &Column) -> Option<TextRank> {
    let name = &column.name;
    let has_text_noun = name.contains_any(&[words::TEXT]);
    let has_sentences = column.profile.has_sentences();
    // `review by user` is a review, and `review_user` is a user.
    let has_agent = name.words.len() > 2 && name.contains_any(&[words::AGENT_PREPOSITION]);
    if name.contains_any(&[words::SUBJECT]) && !has_text_noun {
        Some(TextRank::Background)
    } else if name.contains_any(&[words::NAME, words::DATE])
        || name.ends_with_any(&[words::PERSON]) && !has_agent
        || name.ends_with_any(&LABEL_NOUNS) && !has_sentences
    {
        None
    } else if name.ends_with_any(&[words::IDENTIFIER, words::METADATA, words::TIME]) {
        has_text_noun.then_some(TextRank::Background)
    } else if name.contains_any(&[words::SECONDARY_TEXT]) {
        Some(TextRank::Neutral)
    } else if has_text_noun && !name.contains_any(&[words::RESPONSE]) {
        Some(if name.contains_any(&[words::BUSINESS]) {
            TextRank::Neutral
        } else {
            TextRank::Named
        })
    } else if name.contains_any(&[words::RESPONSE, words::PERSON, words::METADATA]) && !has_agent {
        Some(TextRank::Background)
    } else {
        Some(TextRank::Neutral)
    }
}

/// The rank of a column whose cells suit its name. The weaker the name, the more the cells must
/// look like text.
fn rank_column(column: &Column) -> Option<TextRank> {
    rank_name(column).filter(|rank| match rank {
        TextRank::Named => {
            matches!(
                column.content,
                Content::Words | Content::Name | Content::Category | Content::Empty
            )
        }
        TextRank::Neutral => column.content == Content::Words,
        TextRank::Background => column.profile.has_sentences(),
    })
}

/// Every column that a user might choose as the text.
pub(super) fn find_free_text_columns<'a>(columns: &[&'a Column]) -> Vec<&'a Column> {
    filter_columns(columns, |column| rank_column(column).is_some())
}

/// The most plausible text columns. More than one means that the choice is ambiguous.
/// `is_complete` says whether the sample is the whole table.
pub(super) fn find_text_columns<'a>(columns: &[&'a Column], is_complete: bool) -> Vec<&'a Column> {
    let exact = filter_columns(columns, |column| column.name.words == ["text"]);
    if !exact.is_empty() {
        return exact;
    }
    let has_text = |column: &Column| match column.content {
        Content::Empty => !is_complete,
        content => content != Content::Category,
    };
    let best = select_best_ranked(columns, |column| {
        rank_column(column).map(|rank| match rank {
            // A comment column without comments yields only to sentences under a neutral name.
            TextRank::Named if !has_text(column) => (TextRank::Neutral, 1),
            TextRank::Neutral if !column.profile.has_sentences() => (rank, 1),
            _ => (rank, 0),
        })
    });
    let mut candidates = drop_short_columns(&best);
    // A comment column that is mostly empty may be an annotator's notes on another column.
    if let [chosen] = candidates[..] {
        candidates.extend(filter_columns(columns, |column| {
            rank_column(chosen) == Some(TextRank::Named)
                && rank_column(column) == Some(TextRank::Neutral)
                && column.profile.has_sentences()
                && !column.name.contains_any(&[words::SECONDARY_TEXT])
                && column.profile.filled_count > 2 * chosen.profile.filled_count
        }));
    }
    candidates
}

/// Among columns of one rank, drops those with under 40% of another's text, unless the two are
/// parts of one review.
fn drop_short_columns<'a>(columns: &[&'a Column]) -> Vec<&'a Column> {
    let columns = prefer_columns(columns, |column| rank_name(column) == Some(TextRank::Named));
    let Some(longest) = columns.iter().max_by_key(|column| column.profile.language_bytes) else {
        return columns;
    };
    let is_sibling = |column: &Column| {
        rank_name(column) == Some(TextRank::Named)
            && (column.name.is_prompt
                || longest.name.is_prompt
                || column.name.get_text_noun() == longest.name.get_text_noun())
    };
    let long = filter_columns(&columns, |column| {
        column.profile.language_bytes * 5 >= longest.profile.language_bytes * 2
            || column.content == Content::Words && is_sibling(column)
    });
    prefer_columns(&long, |column| !column.profile.is_repetitive() || is_sibling(column))
}

/// The columns that could be the text of a table in which none is plausible: the only one beside
/// the labels, as in `name,gender`, or those with very short answers. `label_count` is how many of
/// `columns` must be labels.
pub(super) fn find_fallback_text_columns<'a>(
    columns: &[&'a Column],
    label_count: usize,
) -> Vec<&'a Column> {
    match (columns.len(), label_count) {
        (1, _) => columns.to_vec(),
        (2, 1) => filter_columns(columns, |column| {
            matches!(column.content, Content::Words | Content::Name | Content::Code)
                && !column.name.is_identifier()
                && !column.name.is_reply()
                && !column.name.contains_any(&LABEL_NOUNS)
        }),
        _ => filter_columns(columns, has_short_answers),
    }
}

fn has_short_answers(column: &Column) -> bool {
    let is_language = column.content == Content::Words
        || column.content == Content::Name
            && (column.profile.has_single_words()
                || column.name.contains_any(&[words::SECONDARY_TEXT]));
    is_language
        && match rank_name(column) {
            Some(TextRank::Background) => column.name.contains_any(&[words::RESPONSE]),
            rank => rank.is_some(),
        }
}
