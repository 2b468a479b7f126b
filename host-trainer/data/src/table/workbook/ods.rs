//! OpenDocument spreadsheets. calamine expands each of their sheets to a grid, so this reads the XML.

use std::io::{BufRead, BufReader, Read};

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::QName;

use super::{Cell, Sheet, create_damage_error, format_time, is_candidate};
use crate::error::ParseError;
use crate::limits;
use crate::table::archive::create_size_error;

/// Bounds the spaces that one `text:s` element stands for.
const MAX_SPACE_COUNT: u32 = 64;

/// Reads the sheets in a `content.xml`.
pub(super) fn read_sheets(
    content: impl Read,
    requested: Option<&str>,
) -> Result<Vec<Sheet>, ParseError> {
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(content));
    xml.config_mut().expand_empty_elements = true;
    let mut parser =
        Parser { xml, buffer: Vec::new(), remaining_bytes: limits::MAX_DECOMPRESSED_BYTES };
    let mut sheets = Vec::new();
    let mut style_name = None;
    let mut hidden_styles = Vec::new();
    loop {
        let element = match parser.read_event()? {
            Event::Start(element) => element,
            Event::Eof => return Ok(sheets),
            _ => continue,
        };
        match element.name().as_ref() {
            "style:style" => style_name = get_attribute(&element, "style:name"),
            "style:table-properties"
                if get_attribute(&element, "table:display").as_deref() == Some("false") =>
            {
                hidden_styles.extend(style_name.take());
            }
            "table:table" => {
                let name = get_attribute(&element, "table:name").unwrap_or_default();
                let style = get_attribute(&element, "table:style-name");
                let is_visible = style.is_none_or(|style| !hidden_styles.contains(&style));
                let cells = parser.read_table()?;
                let cells = is_candidate(&name, is_visible, requested).then_some(cells);
                sheets.push(Sheet { name, cells });
            }
            _ => {}
        }
    }
}

struct Parser<R> {
    xml: quick_xml::Reader<R>,
    buffer: Vec<u8>,
    /// The memory that cells may still take. A few bytes of XML can repeat a cell a billion times.
    remaining_bytes: u64,
}

impl<R: BufRead> Parser<R> {
    fn read_event(&mut self) -> Result<Event<'_>, ParseError> {
        self.buffer.clear();
        self.xml.read_event_into(&mut self.buffer).map_err(create_damage_error)
    }

    fn read_table(&mut self) -> Result<Vec<Cell>, ParseError> {
        let mut cells = Vec::new();
        let mut rows = 0..0_u32;
        let mut columns = 0..0_u32;
        loop {
            let element = match self.read_event()? {
                Event::Start(element) => element,
                Event::End(element) if element.name().as_ref() == "table:table" => {
                    return Ok(cells);
                }
                Event::Eof => return Err(create_damage_error("a sheet is cut short")),
                _ => continue,
            };
            match element.name().as_ref() {
                "table:table-row" => {
                    rows = rows.end
                        ..rows
                            .end
                            .saturating_add(get_count(&element, "table:number-rows-repeated"));
                    columns = 0..0;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let count = get_count(&element, "table:number-columns-repeated");
                    columns = columns.end..columns.end.saturating_add(count);
                    let value = Value::parse(&element);
                    let text = value.format(self.read_cell_text()?);
                    if !text.is_empty() {
                        self.reserve(rows.len() as u64 * columns.len() as u64, &text)?;
                        for row in rows.clone() {
                            cells.extend(columns.clone().map(|column| Cell {
                                row,
                                column,
                                text: text.clone(),
                            }));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn reserve(&mut self, cell_count: u64, text: &str) -> Result<(), ParseError> {
        let byte_count = cell_count.saturating_mul((size_of::<Cell>() + text.len()) as u64);
        self.remaining_bytes =
            self.remaining_bytes.checked_sub(byte_count).ok_or_else(create_size_error)?;
        Ok(())
    }

    /// Reads to the end of the current cell, and returns the text that it displays.
    fn read_cell_text(&mut self) -> Result<String, ParseError> {
        let mut paragraphs: Vec<String> = Vec::new();
        let mut depth = 0;
        loop {
            let event = self.read_event()?;
            // Text outside a paragraph is the XML's indentation.
            let mut append_text = |text: &str| {
                paragraphs.last_mut().filter(|_| depth > 0).map(|last| last.push_str(text))
            };
            match event {
                Event::Text(text) => _ = append_text(&text.xml10_content()),
                Event::GeneralRef(name) => {
                    append_text(
                        &unescape(&format!("&{};", name.xml10_content()))
                            .map_err(create_damage_error)?,
                    );
                }
                Event::Start(element) => {
                    match element.name().as_ref() {
                        "text:s" => {
                            _ =
                                append_text(&" ".repeat(
                                    get_count(&element, "text:c").min(MAX_SPACE_COUNT) as usize,
                                ))
                        }
                        "text:tab" => _ = append_text("\t"),
                        "text:line-break" => _ = append_text("\n"),
                        "text:p" | "text:h" => paragraphs.push(String::new()),
                        // A comment or a drawing.
                        name if depth == 0 && !name.starts_with("text:") => {
                            let name = name.to_owned();
                            self.xml
                                .read_to_end_into(QName(&name), &mut self.buffer)
                                .map_err(create_damage_error)?;
                            continue;
                        }
                        _ => {}
                    }
                    depth += 1;
                }
                Event::End(_) if depth == 0 => return Ok(paragraphs.join("\n")),
                Event::End(_) => depth -= 1,
                Event::Eof => return Err(create_damage_error("a cell is cut short")),
                _ => {}
            }
        }
    }
}

/// What a cell's attributes say of its value.
enum Value {
    /// The displayed text is the value.
    Displayed,
    Number(f64),
    Formatted(String),
}

impl Value {
    fn parse(cell: &BytesStart<'_>) -> Self {
        if let Some(number) =
            get_attribute(cell, "office:value").and_then(|value| value.parse().ok())
        {
            return Self::Number(number);
        }
        let time =
            get_attribute(cell, "office:time-value").and_then(|value| parse_duration(&value));
        let names = ["office:date-value", "office:boolean-value", "office:string-value"];
        let get_literal = || names.into_iter().find_map(|name| get_attribute(cell, name));
        time.map(format_time)
            .or_else(get_literal)
            .filter(|text| !text.is_empty())
            .map_or(Self::Displayed, Self::Formatted)
    }

    /// A number keeps its full precision, unless it is `displayed` as a code with leading zeros.
    fn format(self, displayed: String) -> String {
        match self {
            Self::Number(number)
                if displayed.starts_with('0')
                    && displayed
                        .replace(['-', ' '], "")
                        .parse::<u64>()
                        .is_ok_and(|code| code as f64 == number) =>
            {
                displayed
            }
            Self::Number(number) => number.to_string(),
            Self::Formatted(text) => text,
            Self::Displayed => displayed,
        }
    }
}

/// Returns the seconds in a duration such as `PT09H30M00S`.
fn parse_duration(text: &str) -> Option<f64> {
    let (hours, rest) = text.strip_prefix("PT")?.split_once('H')?;
    let (minutes, seconds) = rest.strip_suffix('S')?.split_once('M')?;
    Some(
        hours.parse::<f64>().ok()? * 3600.0
            + minutes.parse::<f64>().ok()? * 60.0
            + seconds.parse::<f64>().ok()?,
    )
}

fn get_attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    Some(unescape(&element.try_get_attribute(name).ok()??.value).ok()?.into_owned())
}

/// Returns a repeat count, which defaults to 1.
fn get_count(element: &BytesStart<'_>, name: &str) -> u32 {
    get_attribute(element, name).and_then(|count| count.parse().ok()).unwrap_or(1)
}
