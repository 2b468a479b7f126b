//! The values of the preview page.

use lexmote_train::escape::format_excerpt;
use serde_json::{Value, json};

use super::form::ImportForm;
use super::uploads::{Draft, PendingFile};
use crate::Kiosk;
use crate::error::Result;
use crate::locale::{Message, message};
use crate::review::Review;
use crate::sheets::{Mapping, ReadFailure, Sheet};

const MAX_TITLE_CHARACTERS: usize = 80;
const MAX_EXAMPLE_CHARACTERS: usize = 40;
const MAX_TEXT_CHARACTERS: usize = 300;

/// A file that cannot be read is not an error: the page offers the options that may resolve it.
pub(super) fn describe_preview(
    kiosk: &Kiosk,
    file_name: &str,
    file: &mut PendingFile,
    form: &ImportForm,
) -> Result<Value> {
    let mut page = match file.take_draft(file_name, &form.read_options) {
        Ok(draft) => describe_draft(kiosk, file.draft.insert(draft), form)?,
        Err(failure) => {
            json!({
                "failure": describe_failure(&failure),
                "sheet_names": failure.sheet_names,
            })
        }
    };
    page["file_name"] = file_name.into();
    page["form"] = form.values.clone().into();
    Ok(page)
}

fn describe_failure(failure: &ReadFailure) -> Message {
    match failure.advice_id {
        Some(id) => {
            message!("import-failure-advice", cause = failure.message, advice = message!(id))
        }
        None => failure.message.clone(),
    }
}

fn describe_draft(kiosk: &Kiosk, draft: &mut Draft, form: &ImportForm) -> Result<Value> {
    let Draft { sheet, plan, .. } = draft;
    let mapping = Mapping::resolve(sheet, &form.choices);
    plan.refresh(kiosk, sheet, &mapping, form.choices.lookalike_policy)?;
    let columns =
        (0..sheet.column_names.len()).filter_map(|index| describe_column(sheet, &mapping, index));
    Ok(json!({
        "sheet_names": sheet.sheet_names,
        "sheet_name": sheet.sheet_name,
        "encoding": sheet.encoding,
        "row_failure": sheet.bad_rows.first().map(|(_, failure)| describe_failure(failure)),
        "columns": columns.collect::<Vec<_>>(),
        "has_text": !mapping.text_columns.is_empty(),
        "star_scale": mapping.stars_column.map(|_| mapping.star_scale.to_string()),
        "scale_question": mapping.scale_question,
        "order_question": mapping.order_question,
        "rows": plan.preview.iter().map(describe_row).collect::<Vec<_>>(),
        "lookalike_count": plan.lookalike_count,
        "change_count": plan.count_changes(),
        "report": plan.report,
    }))
}

/// Returns `None` for a column with no name and no values.
fn describe_column(sheet: &Sheet, mapping: &Mapping, index: usize) -> Option<Value> {
    let example = sheet.iter_column(index).next();
    let title = match (sheet.column_names[index].as_str(), example) {
        ("", None) => return None,
        ("", Some(_)) => message!("import-column", number = index + 1),
        (name, _) => format_excerpt(name, MAX_TITLE_CHARACTERS).into(),
    };
    let is_text = mapping.text_columns.contains(&index);
    Some(json!({
        "number": index + 1,
        "title": title,
        "example": example.map(|cell| format_excerpt(cell, MAX_EXAMPLE_CHARACTERS)),
        "may_be_text": is_text || sheet.candidates.free_text.contains(&index),
        "text": is_text,
        "stars": mapping.stars_column == Some(index),
        "label": mapping.label_column == Some(index),
        "date": mapping.date_column == Some(index),
    }))
}

fn describe_row((row_number, review): &(u64, Review)) -> Value {
    let lines = review.text.lines().take(5).map(|line| format_excerpt(line, MAX_TEXT_CHARACTERS));
    json!({
        "number": row_number,
        "time": review.is_dated.then(|| Message::from_time(review.time)),
        "stars": review.stars,
        "label": review.label,
        "text": lines.collect::<Vec<_>>().join("\n"),
    })
}
