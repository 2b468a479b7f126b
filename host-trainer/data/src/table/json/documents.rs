//! Finds the records in a file that is one JSON object.

use serde_json::Value;

use super::Object;
use crate::error::ParseError;
use crate::table::sheets::Sheets;

pub(super) const RASA_EXAMPLES_PATH: &str = "rasa_nlu_data.common_examples";

/// Returns the records that `document` holds, or `None` if it is itself one record. `requested`
/// is the path of a list, which decides among several.
pub(super) fn extract_records(
    document: &Object,
    requested: Option<&str>,
    sheets: &mut Sheets,
) -> Result<Option<Vec<Value>>, ParseError> {
    if let Some(records) = parse_split_orient(document)
        .or_else(|| parse_column_lists(document))
        .or_else(|| parse_keyed_orient(document))
    {
        return Ok(Some(records.into_iter().map(Value::Object).collect()));
    }
    let mut lists = Vec::new();
    find_lists(document, "", &mut lists);
    let names: Vec<String> = lists.iter().map(|(path, _)| path.clone()).collect();
    let is_top_level = |path: &str| document.contains_key(path);
    let is_candidate = |path: &str| match requested {
        Some(requested) => Sheets::is_match(path, requested),
        // Rasa keeps lists of synonyms and patterns beside its examples.
        None if path.starts_with("rasa_nlu_data.") => path == RASA_EXAMPLES_PATH,
        // Nested lists beside a top-level one are metadata, such as the fields of pandas' schema.
        None => is_top_level(path) || !names.iter().any(|name| is_top_level(name)),
    };
    lists.retain(|(path, _)| is_candidate(path));
    match &lists[..] {
        _ if names.is_empty() => Ok(None),
        [(path, list)] => {
            *sheets = Sheets { selected: Some(path.clone()), names };
            Ok(Some(list.to_vec()))
        }
        _ => Err(Sheets::create_choice_error("list", names, requested)),
    }
}

/// Appends each list of objects under `object`, with its path.
fn find_lists<'a>(object: &'a Object, prefix: &str, lists: &mut Vec<(String, &'a [Value])>) {
    for (key, value) in object {
        match value {
            Value::Object(inner) => find_lists(inner, &format!("{prefix}{key}."), lists),
            Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_object) => {
                lists.push((format!("{prefix}{key}"), items));
            }
            _ => {}
        }
    }
}

/// pandas' `split` orient: `{"columns": ["text", ...], "data": [["Good", ...], ...]}`.
fn parse_split_orient(document: &Object) -> Option<Vec<Object>> {
    let names = document.get("columns")?.as_array()?;
    let names: Vec<String> = names.iter().map(super::format_cell).collect();
    let parse_row =
        |row: &Value| Some(names.iter().cloned().zip(row.as_array()?.iter().cloned()).collect());
    document.get("data")?.as_array()?.iter().map(parse_row).collect()
}

/// A list for each column, as from `to_dict("list")`: `{"text": ["Good", ...], "label": [...]}`.
fn parse_column_lists(document: &Object) -> Option<Vec<Object>> {
    let columns: Vec<&Vec<Value>> =
        document.values().map(Value::as_array).collect::<Option<_>>()?;
    let row_count = columns.first()?.len();
    let is_column =
        |column: &&Vec<Value>| column.len() == row_count && !column.iter().any(Value::is_object);
    let build_row = |index: usize| {
        document.keys().cloned().zip(columns.iter().map(|column| column[index].clone())).collect()
    };
    (row_count > 1 && columns.iter().all(is_column))
        .then(|| (0..row_count).map(build_row).collect())
}

/// pandas' `columns` orient, `{"text": {"0": "Good", ...}, ...}`, and its transpose, the `index`
/// orient. The rows are along the axis with integer keys, or else along the longer one.
fn parse_keyed_orient(document: &Object) -> Option<Vec<Object>> {
    let inner_objects: Vec<&Object> =
        document.values().map(Value::as_object).collect::<Option<_>>()?;
    let first = *inner_objects.first().filter(|first| !first.is_empty())?;
    let has_integer_keys = |object: &Object| object.keys().all(|key| key.parse::<i64>().is_ok());
    let is_rectangular = inner_objects.iter().all(|object| object.keys().eq(first.keys()));
    let is_index_orient = match (has_integer_keys(document), has_integer_keys(first)) {
        (true, false) => true,
        (false, true) if is_rectangular => false,
        _ if !is_rectangular || document.len() < 2 || first.len() < 2 => return None,
        _ => document.len() > first.len(),
    };
    let build_row = |index: &String| {
        document
            .keys()
            .cloned()
            .zip(inner_objects.iter().map(|column| column[index].clone()))
            .collect()
    };
    Some(if is_index_orient {
        inner_objects.iter().copied().cloned().collect()
    } else {
        first.keys().map(build_row).collect()
    })
}
