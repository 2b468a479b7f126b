//! Selects the columns that the options name, and finds the others or asks for them.

use super::Columns;
use super::column::{Column, collect_indices, filter_columns};
use super::label::{are_binary_tasks, find_label_columns, find_rating_labels};
use super::multi_label::MultiLabelCandidates;
use super::text::{find_fallback_text_columns, find_text_columns};
use crate::error::{ColumnError, ColumnProblem, ColumnRole, ColumnSummary, ParseError};
use crate::label_keys::normalize_label;
use crate::profiling::cells::Content;
use crate::profiling::vocabulary as words;
use crate::table::Row;
use crate::{Numbers, ReadOptions, Table};

/// The first words of the columns that `predict` and `device pull` write.
const OUTPUT_COLUMNS: [&str; 6] =
    ["predicted", "probability", "unknown", "device", "sequence", "model"];

type Result<T> = std::result::Result<T, ParseError>;

pub(super) fn select_columns(
    table: &Table,
    options: &ReadOptions,
    needs_labels: bool,
) -> Result<Columns> {
    if table.names.is_empty() || needs_labels && table.sample.iter().all(Row::is_blank) {
        return Err(ParseError::new(ColumnError::NoRows));
    } else if options.header.is_none()
        && let Some(row_number) = table.find_ambiguous_header()
    {
        return Err(ParseError::in_row(row_number, ColumnError::AmbiguousHeader));
    }
    let mut selection = Columns {
        text: resolve_names(table, &options.text, ColumnRole::Text)?,
        labels: resolve_names(table, &options.labels, ColumnRole::Label)?,
        group: options
            .group
            .as_ref()
            .map(|name| resolve_name(table, name, ColumnRole::Group))
            .transpose()?,
        weight: match options
            .weight
            .as_ref()
            .map(|name| resolve_name(table, name, ColumnRole::Weight))
        {
            // A validation set is read with the options of the training set, and need not have weights.
            Some(Err(_)) if !options.is_for_training() => None,
            result => result.transpose()?,
        },
        id: options
            .join
            .as_ref()
            .map(|join| resolve_name(table, &join.id, ColumnRole::Id))
            .transpose()?,
    };
    if selection.text.is_empty() {
        selection.text =
            resolve_names(table, &options.preferred.text, ColumnRole::Text).unwrap_or_default();
    }
    if selection.labels.is_empty() && needs_labels {
        selection.labels = resolve_preferred_labels(table, options);
    }
    let must_find_labels = selection.labels.is_empty() && needs_labels;
    if selection.text.is_empty() || must_find_labels {
        let described = Column::describe_all(table);
        let columns: Vec<&Column> = described.iter().collect();
        if selection.text.is_empty() {
            let unused = filter_columns(&columns, |column| {
                !selection.contains(column.index) && !table.declared_labels.contains(&column.index)
            });
            selection.text = choose_text(table, &unused, usize::from(must_find_labels))?;
        }
        if must_find_labels {
            let unused = filter_columns(&columns, |column| !selection.contains(column.index));
            selection.labels = choose_labels(table, &unused, options)?;
        }
    }
    let has_other_role =
        |index: &usize| selection.text.contains(index) || selection.labels.contains(index);
    if let Some(index) = selection.weight.filter(has_other_role) {
        return Err(ParseError::new(ColumnError::WeightHasOtherRole {
            column: table.get_column_ref(index),
        }));
    }
    match selection.labels.iter().find(|index| selection.text.contains(index)) {
        Some(&index) => {
            Err(ParseError::new(ColumnError::TextIsLabel { column: table.get_column_ref(index) }))
        }
        None => Ok(selection),
    }
}

/// A model's label columns if the table has them, or else those that its format declares. Ratings
/// are sought elsewhere if they have none.
fn resolve_preferred_labels(table: &Table, options: &ReadOptions) -> Vec<usize> {
    let preferred = resolve_names(table, &options.preferred.labels, ColumnRole::Label).ok();
    let preferred = preferred
        .filter(|indices| !indices.is_empty())
        .unwrap_or_else(|| table.declared_labels.clone());
    let has_ratings = |index| Column::describe(table, index).profile.has_ratings();
    let is_superseded = options.numbers == Numbers::Stars
        && !preferred.iter().copied().any(has_ratings)
        && (0..table.names.len()).any(has_ratings);
    if is_superseded { Vec::new() } else { preferred }
}

fn choose_text(table: &Table, columns: &[&Column], label_count: usize) -> Result<Vec<usize>> {
    let mut candidates = find_text_columns(columns, table.is_sample_complete);
    if candidates.is_empty() {
        candidates = find_fallback_text_columns(columns, label_count);
    }
    match collect_indices(&candidates)[..] {
        [index] => Ok(vec![index]),
        ref indices => Err(create_ambiguity_error(table, indices, ColumnRole::Text)),
    }
}

fn choose_labels(table: &Table, columns: &[&Column], options: &ReadOptions) -> Result<Vec<usize>> {
    let has_predictions = table.names.iter().any(|name| name == "unknown_reason");
    let columns = filter_columns(columns, |column| {
        let first_word = column.name.words.first().map_or("", String::as_str);
        let is_label = column.name.contains_any(&[words::LABEL, words::CLASS]);
        !(has_predictions && OUTPUT_COLUMNS.contains(&first_word))
            && (column.content != Content::Empty || is_label)
    });
    if columns.is_empty() {
        return Err(ParseError::new(if has_predictions {
            ColumnError::OnlyPredictions
        } else {
            ColumnError::SingleColumn
        }));
    }

    let multi_label = MultiLabelCandidates::find(table, &columns, options);
    if let Some(indices) = multi_label.choose(options) {
        return Ok(indices);
    }
    let candidates = if options.numbers == Numbers::Stars {
        find_rating_labels(&columns, table.is_sample_complete)
    } else {
        find_label_columns(&columns, table.is_sample_complete)
    };
    let mut indices = collect_indices(&candidates);
    if indices.is_empty() {
        indices = collect_indices(&multi_label.lists);
    }
    if indices.len() == 1 || are_binary_tasks(&candidates) {
        return Ok(indices);
    }
    Err(create_ambiguity_error(table, &indices, ColumnRole::Label))
}

/// The distinct columns that `names` refer to. A name that matches no column may be a
/// comma-separated list.
fn resolve_names(table: &Table, names: &[String], role: ColumnRole) -> Result<Vec<usize>> {
    let mut indices = Vec::new();
    for name in names {
        let resolved = match resolve_name(table, name, role) {
            Err(_) if name.contains(',') => name
                .split(',')
                .map(|part| resolve_name(table, part, role))
                .collect::<Result<_>>()?,
            result => vec![result?],
        };
        for index in resolved {
            if !indices.contains(&index) {
                indices.push(index);
            }
        }
    }
    Ok(indices)
}

/// The column with exactly this `name`, or with it in another case, or with this number from 1.
fn resolve_name(table: &Table, name: &str, role: ColumnRole) -> Result<usize> {
    let find_matches = |is_match: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..table.names.len()).filter(|&index| is_match(&table.names[index])).collect()
    };
    let mut matches = find_matches(&|other| other == name);
    if matches.is_empty() {
        let name_key = normalize_label(name);
        matches = find_matches(&|other| normalize_label(other) == name_key);
    }
    let problem = match (&matches[..], name.trim().parse::<usize>()) {
        (&[index], _) => return Ok(index),
        ([], Ok(number)) if (1..=table.names.len()).contains(&number) => return Ok(number - 1),
        ([], _) => ColumnProblem::UnknownName(name.into()),
        _ => ColumnProblem::RepeatedName(name.into()),
    };
    Err(create_column_error(table, problem, role))
}

/// Creates the error for a `role` that each of the columns at `indices` could fill.
fn create_ambiguity_error(table: &Table, indices: &[usize], role: ColumnRole) -> ParseError {
    let candidates = indices.iter().map(|&index| table.get_column_ref(index)).collect();
    create_column_error(table, ColumnProblem::Ambiguous(candidates), role)
}

/// Creates the error for an unfilled `role`, with an example of each column of `table`.
fn create_column_error(table: &Table, problem: ColumnProblem, role: ColumnRole) -> ParseError {
    let summarize_column = |(index, name): (usize, &String)| {
        let mut cells = table.sample.iter().map(|row| row.cell(index).trim());
        let example = cells.find(|cell| !cell.is_empty()).map(String::from);
        ColumnSummary { name: name.clone(), example }
    };
    let columns = table.names.iter().enumerate().map(summarize_column).collect();
    ParseError::new(ColumnError::Unresolved { role, problem, columns })
}
