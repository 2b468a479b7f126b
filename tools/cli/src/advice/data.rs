//! Remedies for the errors and notes of the data reader.

use lexmote_train::data::{
    ColumnError, ColumnRole, ColumnSummary, DataError, DataErrorKind, ExpectedValue, FormatError,
    LabelError, LexiconError, Note, WeightError,
};
use lexmote_train::escape::{format_excerpt, quote_excerpt};

const MAX_LISTED_COLUMNS: usize = 60;
const MAX_LISTED_SHEETS: usize = 30;

/// Returns the flags that resolve `error`, if any do.
pub(super) fn get_advice(error: &DataError) -> Option<String> {
    match &*error.kind {
        DataErrorKind::Format(error) => get_format_advice(error),
        DataErrorKind::Column(error) => get_column_advice(error),
        DataErrorKind::Label(error) => get_label_advice(error).map(String::from),
        DataErrorKind::Lexicon(LexiconError::AmbiguousPairs) => {
            Some("put slang: or lemmas: before the file's name".into())
        }
        DataErrorKind::Weight(WeightError::InvalidRowWeight { .. } | WeightError::AllZero) => {
            Some("correct it, or check --weight".into())
        }
        DataErrorKind::Weight(_) => Some("check --class-weight".into()),
        DataErrorKind::InDirectory(error) => get_advice(error),
        _ => None,
    }
}

fn get_format_advice(error: &FormatError) -> Option<String> {
    Some(match error {
        FormatError::UnknownEncoding { .. } => {
            "try --encoding with utf-8, utf-16le or windows-1252".into()
        }
        FormatError::Undecodable | FormatError::UndecodableLine { .. } => {
            "save the file as UTF-8, or name its encoding, as in --encoding windows-1252".into()
        }
        FormatError::NulBytes { .. } => {
            "if it is UTF-16 with no byte-order mark, pass --encoding utf-16le".into()
        }
        FormatError::UnsupportedText { .. } => {
            "if it is really a table or plain lines, pass --format".into()
        }
        FormatError::UnclearSheet { kind, names, .. } => {
            let listed = names[..names.len().min(MAX_LISTED_SHEETS)].join(", ");
            let ellipsis = if names.len() > MAX_LISTED_SHEETS { ", …" } else { "" };
            format!("choose a {kind} with --sheet: {listed}{ellipsis}")
        }
        FormatError::UnusualSeparator { separator } => {
            format!("if that separates the columns, pass --separator {separator}")
        }
        FormatError::CommaInFastTextLabel { .. } => {
            "if a comma separates the label from the text, pass --format csv".into()
        }
        _ => return None,
    })
}

fn get_column_advice(error: &ColumnError) -> Option<String> {
    let advice = match error {
        ColumnError::Unresolved { role, columns, .. } => return Some(list_columns(*role, columns)),
        ColumnError::AmbiguousHeader => "pass --header or --no-header",
        ColumnError::SingleColumn => "if the cells were not split, pass --separator",
        ColumnError::NoUsableRows => "check --text and --label",
        ColumnError::SeveralStreamTasks => "name its column with --label",
        ColumnError::MissingModelColumns { .. } => "name those columns with --label",
        _ => return None,
    };
    Some(advice.into())
}

/// Names the flag for `role`, and lists `columns` with an example of each.
fn list_columns(role: ColumnRole, columns: &[ColumnSummary]) -> String {
    let flag = match role {
        ColumnRole::Text => "--text",
        ColumnRole::Label => "--label",
        ColumnRole::Group => "--group",
        ColumnRole::Weight => "--weight",
        ColumnRole::Id => "--id",
    };
    let mut advice = format!("name one with {flag}, by its name or number:");
    for (column, number) in columns.iter().zip(1..=MAX_LISTED_COLUMNS) {
        let example = column
            .example
            .as_deref()
            .map_or("empty".into(), |cell| format!("such as {}", quote_excerpt(cell)));
        advice += &format!("\n  {number:>2}  {}  ({example})", format_excerpt(&column.name, 60));
    }
    if role == ColumnRole::Text {
        advice += "\nrepeat --text to join several columns";
    }
    advice
}

fn get_label_advice(error: &LabelError) -> Option<&'static str> {
    Some(match error {
        LabelError::ReadAsMissing { .. } => "--keep-label makes it a class",
        LabelError::SeveralLabels { .. } => "`lexmote train --multi-label` trains on such rows",
        LabelError::UnknownKeptLabel { .. } => "check --keep-label",
        LabelError::UnknownDroppedLabel { .. } => "check --drop-label",
        LabelError::KeptAndDropped { .. } => "it has both --keep-label and --drop-label",
        LabelError::NotRatings { .. } => {
            "--stars needs ratings, so name another column with --label"
        }
        LabelError::NotScores { .. } => "--bins needs numbers, so name another column with --label",
        LabelError::AmbiguousScale { .. } => "pass --out-of 5, 10, 50 or 100",
        LabelError::ScaleExceeded { .. } => {
            "if the scale is larger, delete the model and its state and pass --out-of; to skip such rows, pass --out-of with this scale"
        }
        LabelError::AmbiguousNumbers { .. } => {
            "pass --bins 3 if they are scores, or --classes if each is a class"
        }
        LabelError::TooManyClasses { .. } => {
            "check that --label names the right column; if its cells are lists, pass --multi-label"
        }
        LabelError::AmbiguousList { .. } => {
            "pass --multi-label to read each list as a set of labels, or a list of 0 and 1 as an indicator for each position"
        }
        LabelError::InvalidIndicator { .. } => {
            "correct it, or name only the 0/1 columns with --label"
        }
        LabelError::UnusedSeparator { .. } => "check --label-separator",
        LabelError::NumericMultiLabel => "leave out --stars and --bins",
        LabelError::NoLabels
        | LabelError::TooManyLabels { .. }
        | LabelError::NoModelLabel { .. } => "check --label and --label-separator",
        LabelError::MultiLabelMismatch { is_model_multi_label: true } => "leave out --single-label",
        LabelError::MultiLabelMismatch { .. } => "leave out --multi-label and --label-separator",
        LabelError::TooManyUnknownLabels { .. } => "check --label",
        LabelError::NotPolarities { .. } => "leave out --stars",
        LabelError::InvalidValue { expected: ExpectedValue::Rating(_), .. } => {
            "correct it, set the scale with --out-of, or leave its rows out with --drop-label"
        }
        LabelError::InvalidValue { .. } => "correct it, or leave its rows out with --drop-label",
        _ => return None,
    })
}

/// Returns the text of `note`, followed by the flag that changes what it reports.
pub fn format_read_note(note: &Note) -> String {
    let advice = match note {
        Note::NoHeader => "--header if it is not",
        Note::ReadAsMissing { .. } => "--keep-label makes it a class",
        Note::ReadAsClass { .. } => "--drop-label if it means no label",
        Note::Scale { .. } | Note::StreamScale { .. } => "--out-of sets the scale",
        Note::AlreadyPolarities => "--stars has no effect",
        Note::MultiLabel { is_inferred: true, separator: Some(_), .. } => {
            "--single-label makes each cell a class"
        }
        Note::MultiLabel { separator: Some(_), .. } => "--label-separator sets the character",
        Note::UnsplitLabel { separator: None, .. } => "--multi-label if it is several labels",
        Note::UnsplitLabel { separator: Some(separator), .. } => {
            return format!("{note} (--label-separator '{separator}' if it is several labels)");
        }
        Note::IndicatorTasks { .. } => "--multi-label makes them the labels of one task",
        _ => return note.to_string(),
    };
    format!("{note} ({advice})")
}
