//! Weka's ARFF. The crates for it map rows onto Rust types, and take neither sparse rows nor escapes.

use std::io::BufReader;

use super::Source;
use super::row::{Parsed, Row, read_numbered_lines};
use crate::error::{ArffError, ParseError};

struct Attribute {
    name: String,
    /// The values that a nominal attribute may take.
    values: Option<Vec<String>>,
    /// The value in a sparse row that omits the attribute.
    default_value: String,
}

#[derive(Debug, PartialEq)]
enum Token {
    OpenBrace,
    CloseBrace,
    Missing,
    Word(String),
}

pub(super) fn read(source: Source) -> Result<Parsed, ParseError> {
    let mut lines = read_numbered_lines(BufReader::new(source.into_strict_reader()))
        .map(|line| {
            line.and_then(|(line_number, line)| {
                Ok((
                    line_number,
                    tokenize_line(&line)
                        .map_err(|error| ParseError::recoverable(line_number, error))?,
                ))
            })
        })
        .filter(|line| line.as_ref().map_or(true, |line| !line.1.is_empty()));
    let mut attributes = Vec::new();
    loop {
        let (line_number, tokens) = lines
            .next()
            .ok_or_else(|| ParseError::new(ArffError::MissingData))?
            .map_err(ParseError::into_fatal)?;
        let keyword = if let [Token::Word(word), ..] = &tokens[..] {
            word.to_lowercase()
        } else {
            String::new()
        };
        match keyword.as_str() {
            "@relation" => {}
            "@attribute" => attributes.push(
                parse_attribute(&tokens[1..])
                    .map_err(|error| ParseError::in_row(line_number, error))?,
            ),
            "@data" => break,
            _ => {
                return Err(ParseError::in_row(line_number, ArffError::UnknownKeyword));
            }
        }
    }
    let names = attributes.iter().map(|attribute| attribute.name.clone()).collect();
    let rows = lines.map(move |line| {
        let (line_number, tokens) = line?;
        Ok(Row::new(
            line_number,
            parse_instance(&tokens, &attributes)
                .map_err(|error| ParseError::recoverable(line_number, error))?,
        ))
    });
    Ok(Parsed::new(Some(names), rows))
}

fn parse_attribute(tokens: &[Token]) -> Result<Attribute, ArffError> {
    match tokens {
        [Token::Word(name), Token::OpenBrace, values @ .., Token::CloseBrace]
        | [
            Token::Word(name),
            Token::OpenBrace,
            values @ ..,
            Token::CloseBrace,
            Token::OpenBrace,
            _,
            Token::CloseBrace,
        ] if !values.contains(&Token::CloseBrace) => {
            let values: Vec<String> = values.iter().map(|value| value.text().into()).collect();
            Ok(Attribute {
                name: name.clone(),
                default_value: values.first().cloned().unwrap_or_default(),
                values: Some(values),
            })
        }
        [Token::Word(name), Token::Word(kind), ..] => {
            let default_value = match kind.to_lowercase().as_str() {
                "numeric" | "real" | "integer" => "0",
                "string" | "date" => "",
                "relational" => {
                    return Err(ArffError::RelationalAttribute);
                }
                _ => {
                    return Err(ArffError::UnknownType);
                }
            };
            Ok(Attribute { name: name.clone(), values: None, default_value: default_value.into() })
        }
        _ => Err(ArffError::IncompleteAttribute),
    }
}

fn parse_instance<'a>(
    tokens: &'a [Token],
    attributes: &'a [Attribute],
) -> Result<Vec<&'a str>, ArffError> {
    // A weight in braces may follow the values.
    let tokens = match tokens {
        [values @ .., Token::OpenBrace, _, Token::CloseBrace] if !values.is_empty() => values,
        values => values,
    };
    let cells: Vec<&str> = match tokens {
        [Token::OpenBrace, pairs @ .., Token::CloseBrace] => {
            let mut cells: Vec<&str> =
                attributes.iter().map(|attribute| attribute.default_value.as_str()).collect();
            for pair in pairs.chunks(2) {
                let cell =
                    pair[0].text().parse().ok().and_then(|index: usize| cells.get_mut(index));
                let (cell, value) = cell.zip(pair.get(1)).ok_or(ArffError::InvalidSparseRow)?;
                *cell = value.text();
            }
            cells
        }
        values => values.iter().map(Token::text).collect(),
    };
    if cells.len() != attributes.len() {
        return Err(ArffError::ValueCount { expected: attributes.len(), found: cells.len() });
    }
    for (cell, attribute) in cells.iter().zip(attributes) {
        if !cell.is_empty()
            && attribute
                .values
                .as_ref()
                .is_some_and(|values| !values.iter().any(|value| value == cell))
        {
            return Err(ArffError::UndeclaredValue {
                value: (*cell).into(),
                attribute: attribute.name.clone(),
            });
        }
    }
    Ok(cells)
}

impl Token {
    fn text(&self) -> &str {
        if let Self::Word(word) = self { word } else { "" }
    }
}

/// As in Weka, commas and spaces both separate, and `%` starts a comment.
fn tokenize_line(line: &str) -> Result<Vec<Token>, ArffError> {
    let mut tokens = Vec::new();
    let mut chars = line.chars().peekable();
    while let Some(first) = chars.next() {
        tokens.push(match first {
            '%' => break,
            ..=' ' | ',' => continue,
            '{' => Token::OpenBrace,
            '}' => Token::CloseBrace,
            '\'' | '"' => {
                let mut word = String::new();
                loop {
                    word.push(match chars.next().ok_or(ArffError::UnclosedQuote)? {
                        quote if quote == first => break Token::Word(word),
                        '\\' => match chars.next().unwrap_or('\\') {
                            'n' => '\n',
                            'r' => '\r',
                            't' => '\t',
                            other => other,
                        },
                        other => other,
                    });
                }
            }
            _ => {
                let rest = std::iter::from_fn(|| {
                    chars.next_if(|&character| character > ' ' && !",{}%'\"".contains(character))
                });
                let word: String = std::iter::once(first).chain(rest).collect();
                if word == "?" { Token::Missing } else { Token::Word(word) }
            }
        });
    }
    Ok(tokens)
}
