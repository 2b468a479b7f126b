//! Collects the intents' examples from the events of a YAML parser. Building no tree keeps line
//! numbers, keeps an intent such as `007` a string, and expands no alias.

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::entities::strip_annotations;
use crate::error::{ParseError, RasaError};
use crate::table::row::Row;

/// An open collection.
enum Frame {
    Sequence,
    /// The key whose value is being read, or `None` if a key comes next.
    Mapping(Option<String>),
}

/// What a value is, by its path in the document.
enum Field {
    Intent,
    /// A string with an example on each line, after a hyphen.
    ExampleBlock,
    Example,
}

/// One item under `nlu`. Synonyms, patterns and lookup tables have examples but no intent.
#[derive(Default)]
struct Item {
    intent: Option<String>,
    /// Each example's line number and text.
    examples: Vec<(u64, String)>,
    /// The first error in the examples, which matters only if they are an intent's.
    error: Option<ParseError>,
}

/// Returns a row with the text and the intent of each example in `document`.
pub(super) fn parse_examples(document: &str) -> Result<Vec<Row>, ParseError> {
    let mut parser = Parser::new_from_str(document);
    let mut path = Vec::new();
    let mut item = Item::default();
    let mut rows = Vec::new();
    loop {
        let (event, marker) = parser.next_token().map_err(|error| {
            ParseError::new(RasaError::InvalidYaml { cause: error.to_string() })
        })?;
        let line_number = marker.line() as u64;
        match event {
            Event::StreamEnd => return Ok(rows),
            Event::SequenceStart(..) => path.push(Frame::Sequence),
            Event::MappingStart(..) => path.push(Frame::Mapping(None)),
            Event::SequenceEnd | Event::MappingEnd => {
                path.pop();
                if matches!(path[..], [_, Frame::Sequence]) {
                    rows.extend(std::mem::take(&mut item).into_rows()?);
                }
                finish_node(&mut path, String::new());
            }
            Event::Scalar(value, style, ..) => {
                if let Some(field) = identify_field(&path) {
                    item.set_field(field, &value, style, line_number);
                }
                finish_node(&mut path, value);
            }
            Event::Alias(_) if identify_field(&path).is_some() => {
                return Err(ParseError::in_row(line_number, RasaError::Alias));
            }
            Event::Alias(_) => finish_node(&mut path, String::new()),
            _ => {}
        }
    }
}

/// Advances the innermost mapping from a key, which is `text`, to its value, or to the next key.
fn finish_node(path: &mut [Frame], text: String) {
    if let Some(Frame::Mapping(key)) = path.last_mut() {
        *key = key.is_none().then_some(text);
    }
}

fn identify_field(path: &[Frame]) -> Option<Field> {
    let [Frame::Mapping(Some(root)), Frame::Sequence, Frame::Mapping(Some(key)), rest @ ..] = path
    else {
        return None;
    };
    match (root.as_str(), key.as_str(), rest) {
        ("nlu", "intent", []) => Some(Field::Intent),
        ("nlu", "examples", []) => Some(Field::ExampleBlock),
        ("nlu", "examples", [Frame::Sequence]) => Some(Field::Example),
        ("nlu", "examples", [Frame::Sequence, Frame::Mapping(Some(key))]) if key == "text" => {
            Some(Field::Example)
        }
        _ => None,
    }
}

impl Item {
    /// Stores the scalar `value`, which starts on the line `line_number`.
    fn set_field(&mut self, field: Field, value: &str, style: TScalarStyle, line_number: u64) {
        match field {
            Field::Intent => self.intent = Some(value.into()),
            Field::Example => self.examples.push((line_number, value.trim().into())),
            Field::ExampleBlock
                if style == TScalarStyle::Plain && matches!(value, "~" | "null") => {}
            // The parser reports the position of the first line that is not blank.
            Field::ExampleBlock => value
                .trim_start()
                .lines()
                .zip(line_number..)
                .for_each(|(line, number)| self.push_line(line.trim(), number)),
        }
    }

    fn push_line(&mut self, line: &str, number: u64) {
        match line.strip_prefix('-') {
            Some(example) => self.examples.push((number, example.trim_start().into())),
            None if line.is_empty() || line.starts_with('#') => {}
            None => {
                _ = self.error.get_or_insert_with(|| {
                    ParseError::in_row(number, RasaError::MissingHyphen { line: line.into() })
                })
            }
        }
    }

    fn into_rows(self) -> Result<Vec<Row>, ParseError> {
        let Some(intent) = &self.intent else { return Ok(Vec::new()) };
        let create_row = |(number, example): &(u64, String)| {
            Row::new(*number, [&strip_annotations(example), intent])
        };
        self.error.map_or_else(|| Ok(self.examples.iter().map(create_row).collect()), Err)
    }
}
