//! The fields of the preview's forms.

use lexmote_train::data::ReadOptions;
use lexmote_train::escape::quote_excerpt;

use crate::error::{Error, Result};
use crate::locale::message;
use crate::sheets::{Choices, DateOrder, LookalikePolicy};

/// The value of a column field that selects no column.
const NO_COLUMN: &str = "-";

/// A blank or absent field takes the suggestion. Columns are numbered from 1.
#[derive(Default)]
pub(super) struct ImportForm {
    pub(super) read_options: ReadOptions,
    pub(super) choices: Choices,
    /// The fields that are not blank, to fill the forms with.
    pub(super) values: serde_json::Map<String, serde_json::Value>,
}

impl ImportForm {
    pub(super) fn parse(fields: &[(String, String)]) -> Result<Self> {
        let mut form = Self::default();
        for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
            form.set_field(name, value).ok_or_else(|| {
                Error::Refused(message!(
                    "error-invalid-field",
                    value = quote_excerpt(value),
                    name = quote_excerpt(name)
                ))
            })?;
            form.values.insert(name.clone(), value.as_str().into());
        }
        Ok(form)
    }

    /// Returns `None` if `value` is not valid for the field.
    fn set_field(&mut self, name: &str, value: &str) -> Option<()> {
        let Self { read_options, choices, .. } = self;
        match (name, value) {
            ("sheet", _) => read_options.sheet = Some(value.into()),
            ("encoding", _) => read_options.encoding = Some(value.into()),
            ("separator", "tab") => read_options.separator = Some(b'\t'),
            ("separator", _) if value.len() == 1 => read_options.separator = value.bytes().next(),
            ("header", _) => read_options.header = Some(value.parse().ok()?),
            ("text", _) => {
                choices.text_columns.get_or_insert_default().extend(parse_column(value)?)
            }
            ("stars", _) => choices.stars_column = Some(parse_column(value)?),
            ("label", _) => choices.label_column = Some(parse_column(value)?),
            ("date", _) => choices.date_column = Some(parse_column(value)?),
            ("scale", _) => choices.star_scale = Some(value.parse().ok()?),
            ("order", "day") => choices.date_order = Some(DateOrder::DayFirst),
            ("order", "month") => choices.date_order = Some(DateOrder::MonthFirst),
            ("lookalikes", "skip") => choices.lookalike_policy = LookalikePolicy::Skip,
            ("lookalikes", "add") => choices.lookalike_policy = LookalikePolicy::Add,
            _ => return None,
        }
        Some(())
    }
}

/// Returns the index from 0, or `Some(None)` for [`NO_COLUMN`].
fn parse_column(value: &str) -> Option<Option<usize>> {
    if value == NO_COLUMN {
        Some(None)
    } else {
        value.parse::<usize>().ok()?.checked_sub(1).map(Some)
    }
}
