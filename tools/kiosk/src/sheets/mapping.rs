//! Assigns a role to each column, from the owner's choices or else the reader's suggestions.

use lexmote_train::data::StarScale;
use lexmote_train::escape::quote_excerpt;

use super::dates::{DateOrder, OrderEvidence};
use super::rating_words::parse_rating_word;
use super::{LookalikePolicy, Sheet};
use crate::locale::{Message, message};
use crate::review::Label;

/// The owner's choices. `None` takes the suggestion, and `Some(None)` means no such column.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choices {
    pub(crate) text_columns: Option<Vec<usize>>,
    pub(crate) stars_column: Option<Option<usize>>,
    pub(crate) label_column: Option<Option<usize>>,
    pub(crate) date_column: Option<Option<usize>>,
    pub(crate) star_scale: Option<StarScale>,
    pub(crate) date_order: Option<DateOrder>,
    pub(crate) lookalike_policy: LookalikePolicy,
}

/// The columns of a file that lexmote wrote: a kiosk's export, or a device's log.
#[derive(Clone, PartialEq)]
pub(super) struct NativeColumns {
    pub(super) text: usize,
    pub(super) id: Option<usize>,
    pub(super) source: Option<usize>,
    pub(super) category: Option<usize>,
    pub(super) predicted: Option<usize>,
    pub(super) probability: Option<usize>,
    pub(super) unknown_reason: usize,
    pub(super) device: Option<usize>,
    pub(super) sequence: Option<usize>,
}

impl NativeColumns {
    fn find(sheet: &Sheet) -> Option<Self> {
        let category = sheet.find_column("pile");
        Some(Self {
            text: sheet.find_column("text")?,
            unknown_reason: sheet.find_column("unknown_reason")?,
            id: category.and(sheet.find_column("id")),
            source: sheet.find_column("source"),
            category,
            predicted: sheet.find_column("predicted"),
            probability: sheet.find_column("probability"),
            device: sheet.find_column("device"),
            sequence: sheet.find_column("sequence"),
        })
    }
}

/// How the cells of a sheet become reviews. Columns are indices from 0.
#[derive(Clone, PartialEq)]
pub(crate) struct Mapping {
    /// Their cells are joined, one to a line.
    pub(crate) text_columns: Vec<usize>,
    pub(crate) stars_column: Option<usize>,
    pub(crate) label_column: Option<usize>,
    pub(crate) date_column: Option<usize>,
    pub(crate) star_scale: StarScale,
    /// `None` if the dates read the same in both orders, or the order is an open question.
    pub(crate) date_order: Option<DateOrder>,
    /// What the owner must decide before importing. The preview uses a default meanwhile.
    pub(crate) scale_question: Option<Message>,
    pub(crate) order_question: Option<Message>,
    pub(super) native: Option<NativeColumns>,
}

impl Mapping {
    pub(crate) fn resolve(sheet: &Sheet, choices: &Choices) -> Self {
        let native = NativeColumns::find(sheet);
        let suggested = Suggestions::new(sheet, native.as_ref());
        let is_in_sheet = |column: &usize| *column < sheet.column_names.len();
        let mut text_columns = choices.text_columns.clone().unwrap_or(suggested.text_columns);
        text_columns.retain(is_in_sheet);
        let mut mapping = Self {
            text_columns,
            stars_column: choices
                .stars_column
                .unwrap_or(suggested.stars_column)
                .filter(is_in_sheet),
            label_column: choices
                .label_column
                .unwrap_or(suggested.label_column)
                .filter(is_in_sheet),
            date_column: choices.date_column.unwrap_or(suggested.date_column).filter(is_in_sheet),
            star_scale: choices.star_scale.unwrap_or_default(),
            date_order: choices.date_order,
            scale_question: None,
            order_question: None,
            native,
        };
        if let (None, Some(column)) = (choices.star_scale, mapping.stars_column) {
            match infer_scale(sheet, column) {
                Ok(scale) => mapping.star_scale = scale,
                Err(question) => mapping.scale_question = Some(question),
            }
        }
        if let (None, Some(column)) = (choices.date_order, mapping.date_column) {
            match sheet.infer_date_order(column) {
                OrderEvidence::Irrelevant => {}
                OrderEvidence::Clear(order) => mapping.date_order = Some(order),
                OrderEvidence::Ambiguous(cell) => {
                    let question = message!("import-ambiguous-date", value = quote_excerpt(cell));
                    mapping.order_question = Some(question);
                }
            }
        }
        mapping
    }

    /// Returns the first question that the owner has yet to answer.
    pub(crate) fn get_open_question(&self) -> Option<&Message> {
        self.order_question.as_ref().or(self.scale_question.as_ref())
    }
}

/// A column name such as "Rating (1-10)" states the scale, even if no rating exceeds 5.
fn infer_scale(sheet: &Sheet, column: usize) -> Result<StarScale, Message> {
    let name = &sheet.column_names[column];
    let numbers = name.split(|character: char| !character.is_ascii_digit());
    let named_scale = numbers.filter_map(|number| number.parse::<StarScale>().ok()).next_back();
    match (StarScale::infer(sheet.iter_column(column)), named_scale) {
        (Ok(StarScale::Five), Some(scale)) if scale != StarScale::Five => {
            Err(message!("import-ambiguous-scale", scale = scale.to_string()))
        }
        (Ok(scale), _) | (Err(_), Some(scale)) => Ok(scale),
        (Err(ambiguity), None) => Err(ambiguity.to_string().into()),
    }
}

/// Finds a column of answers such as "Very satisfied" that is neither the text nor a label.
fn find_worded_rating(sheet: &Sheet) -> Option<usize> {
    const SAMPLE_SIZE: usize = 100;
    let candidates = &sheet.candidates;
    (0..sheet.column_names.len()).find(|column| {
        let sample = sheet.iter_column(*column).take(SAMPLE_SIZE);
        !candidates.text.contains(column)
            && !candidates.sentiment.contains(column)
            && sample.clone().filter_map(parse_rating_word).count() * 4 > sample.count() * 3
    })
}

struct Suggestions {
    text_columns: Vec<usize>,
    stars_column: Option<usize>,
    label_column: Option<usize>,
    date_column: Option<usize>,
}

impl Suggestions {
    fn new(sheet: &Sheet, native: Option<&NativeColumns>) -> Self {
        if let Some(native) = native.filter(|native| native.id.is_some()) {
            return Self {
                text_columns: vec![native.text],
                stars_column: sheet.find_column("stars"),
                label_column: sheet.find_column("label"),
                date_column: sheet.find_column("time"),
            };
        }
        let candidates = &sheet.candidates;
        let has_labels =
            |&column: &usize| sheet.iter_column(column).any(|cell| Label::parse(cell).is_some());
        Self {
            text_columns: native
                .map_or_else(|| candidates.text.clone(), |native| vec![native.text]),
            stars_column: candidates.stars.first().copied().or_else(|| find_worded_rating(sheet)),
            label_column: candidates.sentiment.iter().copied().find(has_labels),
            date_column: candidates.date.first().copied(),
        }
    }
}
