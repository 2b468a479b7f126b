//! Finds the columns that could be the label.

use super::column::{Column, filter_columns, prefer_columns, select_best_ranked};
use crate::limits;
use crate::profiling::cells::Content;
use crate::profiling::names::LABEL_NOUNS;
use crate::profiling::vocabulary as words;
use crate::stars::MAX_SCALE_POINTS;

/// The most plausible label columns. More than one means that the choice is ambiguous, unless
/// [`are_binary_tasks`]. `is_complete` says whether the sample is the whole table.
pub(super) fn find_label_columns<'a>(columns: &[&'a Column], is_complete: bool) -> Vec<&'a Column> {
    let columns = filter_columns(columns, |column| !matches!(column.content, Content::Json));
    if let [only] = columns[..] {
        let is_identifier = only.name.is_identifier() || only.content == Content::Date;
        return filter_columns(&columns, |_| !is_identifier || only.profile.is_categorical());
    }
    // A sorted file may show only one of its labels in the sample.
    let varies = |column: &Column| column.profile.values.len() > 1 || !is_complete;
    let categorical = filter_columns(&columns, |column| {
        column.profile.is_categorical()
            && varies(column)
            && column.content != Content::Date
            && !column.name.is_identifier()
            && !column.name.is_reply()
    });
    let named = find_named_labels(&columns, varies);
    if named.is_empty() || are_binary_tasks(&categorical) && named.len() > 1 {
        return categorical;
    } else if !named.iter().all(|column| has_weak_name(column)) {
        return named;
    }
    let alternatives = filter_columns(&categorical, |column| {
        !is_metadata(column) && named.iter().all(|other| other.index != column.index)
    });
    [named, alternatives].concat()
}

/// The columns whose names call them a label, without the statistics that accompany them.
fn find_named_labels<'a>(
    columns: &[&'a Column],
    varies: impl Fn(&Column) -> bool,
) -> Vec<&'a Column> {
    let named = filter_columns(columns, |column| {
        let has_valid_cardinality = column.profile.values.len() <= limits::MAX_CLASS_COUNT
            || column.content == Content::Number;
        let is_free_text = column.profile.has_sentences() && !column.profile.is_categorical();
        has_valid_cardinality
            && !is_free_text
            && !column.name.is_prompt
            && column.name.contains_any(&LABEL_NOUNS)
    });
    let named = prefer_columns(&named, |column| !is_statistic(column));
    let is_named = |lists: &[&str]| named.iter().any(|column| column.name.contains_any(lists));
    let named = if is_named(&[words::LABEL]) {
        filter_columns(&named, |column| column.name.contains_any(&[words::LABEL]))
    } else if is_named(&[words::SENTIMENT, words::STARS, words::RATING]) {
        named
    } else {
        prefer_columns(&named, |column| column.name.contains_any(&[words::CLASS]))
    };
    let named = prefer_columns(&named, varies);
    // A sparse `sentiment_gold`, a continuous `sentiment_score` and `label_text` restate a label.
    let is_derived_from = |column: &Column, base: &Column| {
        column.name.words.len() > base.name.words.len()
            && column.name.words.starts_with(&base.name.words)
            && (column.profile.filled_count * 2 < base.profile.filled_count
                || base.profile.is_categorical() && !column.profile.is_categorical()
                || column.name.ends_with_any(&[words::TEXT, words::NAME, words::IDENTIFIER]))
    };
    filter_columns(&named, |column| !named.iter().any(|base| is_derived_from(column, base)))
}

/// Whether the name is one that exports also give to columns that are no label.
fn has_weak_name(column: &Column) -> bool {
    let strong_names = [words::LABEL, words::CLASS, words::SENTIMENT, words::STARS, words::RATING];
    let is_rating = column.profile.has_ratings() && column.profile.values.len() <= MAX_SCALE_POINTS;
    is_statistic(column)
        || !(column.name.contains_any(&strong_names)
            || column.name.contains_any(&[words::CATEGORY])
            || column.name.contains_any(&[words::SCORE]) && is_rating)
}

fn is_statistic(column: &Column) -> bool {
    !column.name.is_prompt && column.name.contains_any(&[words::STATISTIC])
}

fn is_metadata(column: &Column) -> bool {
    let lists = [words::METADATA, words::NAME, words::PERSON, words::SUBJECT, words::STATISTIC];
    !column.name.is_prompt && column.name.contains_any(&lists)
}

/// Whether `columns` are three or more with the same two values, each of which is a task.
pub(super) fn are_binary_tasks(columns: &[&Column]) -> bool {
    columns.len() > 2
        && columns[0].profile.values.len() == 2
        && columns.iter().all(|column| column.profile.values == columns[0].profile.values)
}

/// The columns whose names and cells say that they are star ratings.
pub(super) fn find_star_columns<'a>(columns: &[&'a Column]) -> Vec<&'a Column> {
    let columns = filter_columns(columns, |column| {
        !is_statistic(column) && !matches!(column.content, Content::Date | Content::Json)
    });
    select_best_ranked(&columns, |column| {
        let name = &column.name;
        let has_ratings = column.profile.has_ratings();
        let is_plain = !name.is_prompt && name.get_text_noun().is_none();
        let rank = if name.contains_any(&[words::STARS]) {
            0
        } else if name.contains_any(&[words::RATING]) {
            1
        } else {
            let is_named = name.contains_any(&[words::SCORE, words::RATING_HINT])
                && !name.contains_any(&[words::SENTIMENT]);
            return (is_named && has_ratings).then_some((false, 1));
        };
        (has_ratings || is_plain && column.content != Content::Words)
            .then_some((!has_ratings, rank))
    })
}

/// The most plausible label columns when the labels are known to be star ratings.
pub(super) fn find_rating_labels<'a>(columns: &[&'a Column], is_complete: bool) -> Vec<&'a Column> {
    let ratings = filter_columns(columns, |column| column.profile.has_ratings());
    let labels = filter_columns(&ratings, |column| column.name.words == ["label"]);
    let named = if labels.is_empty() { find_star_columns(&ratings) } else { labels };
    if !named.is_empty() {
        return named;
    }
    prefer_columns(&find_label_columns(columns, is_complete), |column| column.profile.has_ratings())
}
