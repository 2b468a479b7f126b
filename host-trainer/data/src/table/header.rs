//! Separates a table's title rows, header rows and data. `docs/data.md` states the rules.

use std::cmp::{Ordering, Reverse};

use super::Table;
use super::row::Row;
use crate::label_keys::normalize_label;
use crate::note::Note;
use crate::profiling::cells::{Content, Profile};
use crate::profiling::names::{ColumnName, MAX_NAME_BYTES, is_question_code};
use crate::{Format, ReadOptions};

/// Rows among which the header must be.
const MAX_HEADER_SEARCH_ROWS: usize = 30;
/// Rows in which a cell is looked for again.
const MAX_RECURRENCE_ROWS: usize = 1000;
/// Rows from which the content of a column is classified.
const MAX_PROFILE_ROWS: usize = 200;
/// The second and third rows of an Orange file hold these.
const ORANGE_TYPES: [&str; 9] =
    ["string", "discrete", "continuous", "time", "text", "s", "d", "c", "t"];
const ORANGE_ROLES: [&str; 8] = ["meta", "class", "ignore", "weight", "m", "c", "i", "w"];

/// The column names of a table, and the rows that hold them.
pub(super) struct Header {
    pub(super) names: Vec<String>,
    pub(super) has_header: bool,
    pub(super) extra_header: Vec<Row>,
}

/// Removes the title and header rows from `sample`, and appends what it found to `notes`.
pub(super) fn extract_header(
    sample: &mut Vec<Row>,
    format: Option<Format>,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Header {
    // In a workbook, a row has no empty cells after its last value.
    let workbook_width = |rows: &[Row]| {
        (format == Some(Format::Workbook)).then(|| rows.iter().map(Row::width).max().unwrap_or(0))
    };
    let Some(header_index) = find_header(sample, options) else {
        notes.push(Note::NoHeader);
        let width = workbook_width(sample).unwrap_or_else(|| get_most_common_width(sample));
        return Header {
            names: vec![String::new(); width],
            has_header: false,
            extra_header: vec![],
        };
    };
    let titles = sample.drain(..header_index).filter(|row| row.width() > 0);
    let title_numbers: Vec<u64> = titles.map(|row| row.number).collect();
    if !title_numbers.is_empty() {
        notes.push(Note::SkippedTitles { rows: title_numbers });
    }
    let header = sample.remove(0);
    let extra_header: Vec<Row> = sample.drain(..count_extra_rows(&header, sample)).collect();
    for row in &extra_header {
        notes.push(Note::ExtraHeader { row: row.number });
    }
    let width = workbook_width(sample).unwrap_or(0).max(header.cells().len());
    let names = (0..width).map(|index| header.cell(index).into()).collect();
    Header { names, has_header: true, extra_header }
}

impl Table {
    /// If no header was found, the number of a first row that is as like a header as like data.
    pub(crate) fn find_ambiguous_header(&self) -> Option<u64> {
        if self.has_header || self.names.len() < 2 {
            return None;
        }
        let rows: Vec<&Row> = self.sample.iter().take(MAX_RECURRENCE_ROWS).collect();
        let index = rows.iter().position(|row| count_filled(row) >= 2)?;
        let evidence = Evidence::collect(&rows[index..], &[]);
        (evidence.header > 0 && evidence.header == evidence.data).then_some(rows[index].number)
    }
}

/// The index of the header in `sample`.
fn find_header(sample: &[Row], options: &ReadOptions) -> Option<usize> {
    if options.header == Some(false) || sample.is_empty() {
        return None;
    }
    let rows: Vec<&Row> = sample.iter().take(MAX_RECURRENCE_ROWS).collect();
    let preferred = options.preferred.text.iter().chain(&options.preferred.labels);
    let requested =
        options.text.iter().chain(&options.labels).chain(&options.group).chain(preferred);
    let requested: Vec<String> = requested.map(|name| normalize_label(name)).collect();

    let mut filled_counts: Vec<usize> = rows.iter().map(|row| count_filled(row)).collect();
    filled_counts.retain(|&count| count > 0);
    filled_counts.sort_unstable();
    let typical_count = filled_counts.get(filled_counts.len() * 3 / 4).copied().unwrap_or(1);
    let min_count = typical_count.min(2).max(typical_count.div_ceil(2));
    let searched = &rows[..rows.len().min(MAX_HEADER_SEARCH_ROWS)];
    let first_full = searched.iter().position(|row| count_filled(row) >= min_count).unwrap_or(0);

    let found = if searched.iter().all(|row| count_filled(row) <= 1) {
        find_single_column_header(searched, &requested)
    } else {
        let above_marker = searched.array_windows().position(|[above, row]| {
            count_filled(above) > 1 && row.cell(0).is_empty() && has_survey_marker(row)
        });
        above_marker
            .or_else(|| find_named_header(&rows, first_full, &requested))
            .or_else(|| find_unnamed_header(&rows, first_full, &requested))
    };
    found.or((options.header == Some(true)).then_some(first_full))
}

/// Any line of a list of texts may be a word such as `Feedback`, so a name is a header only at the
/// top, or under a title and a blank row.
fn find_single_column_header(rows: &[&Row], requested: &[String]) -> Option<usize> {
    let mut filled = rows.iter().enumerate().filter(|(_, row)| !row.is_blank());
    let first = filled.next()?;
    let under_title = filled.next().filter(|(_, row)| row.number > first.1.number + 1);
    let mut candidates = under_title.into_iter().chain([first]);
    candidates.find(|(_, row)| score_names(row, requested) > 0).map(|(index, _)| index)
}

/// The row with the most known names, above the first row that has a recurring value.
fn find_named_header(rows: &[&Row], first_full: usize, requested: &[String]) -> Option<usize> {
    let scores = (0..rows.len().min(MAX_HEADER_SEARCH_ROWS))
        .filter(|&index| count_filled(rows[index]) >= 2)
        .map(|index| (index, score_names(rows[index], requested)));
    let is_above_data = |&(index, score): &(usize, usize)| {
        score > Evidence::NAME || index < first_full || !has_recurring_cell(&rows[index..])
    };
    let is_header = |&(index, score): &(usize, usize)| {
        score > 0 && {
            let evidence = Evidence::collect(&rows[index..], requested);
            let is_certain = evidence.data == 0 && evidence.header > Evidence::NAME;
            is_certain || index == first_full && evidence.header >= evidence.data
        }
    };
    let headers = scores.take_while(is_above_data).filter(is_header);
    headers.min_by_key(|&(_, score)| Reverse(score)).map(|(index, _)| index)
}

/// The first full row unless it is like the rows below it, or else a row above it with blank names.
fn find_unnamed_header(rows: &[&Row], first_full: usize, requested: &[String]) -> Option<usize> {
    let evidence = Evidence::collect(&rows[first_full..], requested);
    if has_default_names(&rows[first_full..]) {
        return Some(first_full);
    }
    match evidence.header.cmp(&evidence.data) {
        Ordering::Greater => Some(first_full),
        Ordering::Equal => {
            (evidence.data == 0 && count_filled(rows[first_full]) >= 2).then_some(first_full)
        }
        // A short row at the top may be data without a label, so it needs evidence of its own.
        Ordering::Less => {
            rows[..first_full].iter().rposition(|row| !row.is_blank()).filter(|&index| {
                let evidence = Evidence::collect(&rows[index..], requested);
                evidence.data == 0 && evidence.header >= Evidence::STRONG
            })
        }
    }
}

/// Weighted evidence that a row is the header of the rows below it, and that it is one of them.
#[derive(Default)]
struct Evidence {
    header: usize,
    data: usize,
    /// Whether it has words above a column of numbers or dates.
    has_words_above_values: bool,
}

impl Evidence {
    /// A standard name, such as `text` or `rating`.
    const NAME: usize = 3;
    /// A name that the user or the model asks for.
    const REQUESTED_NAME: usize = 6;
    /// A cell that matches or contradicts its column's type, or that recurs in it.
    const STRONG: usize = 2;
    /// A sentence, or a value that a column of categories lacks.
    const WEAK: usize = 1;

    /// Compares the first of `rows` with the others.
    fn collect(rows: &[&Row], requested: &[String]) -> Self {
        let row = rows[0];
        let mut evidence = Self { header: score_names(row, requested), ..Self::default() };
        let mut has_typed_value = false;
        for (index, cell) in row.cells().enumerate() {
            let content = Content::classify(cell);
            if content == Content::Empty {
                continue;
            }
            let below = rows[1..].iter().take(MAX_PROFILE_ROWS).map(|other| other.cell(index));
            let profile = Profile::new(below);
            let recurs = is_recurring(rows, index);
            evidence.data += if recurs { Self::STRONG } else { 0 };
            match (profile.get_content(), content) {
                (Content::Number, Content::Number) | (Content::Date, Content::Date) => {
                    has_typed_value = true;
                }
                _ if recurs => {}
                (Content::Number | Content::Date, _) => {
                    evidence.header += Self::STRONG;
                    evidence.has_words_above_values = true;
                }
                (Content::Category, _) if profile.values.len() * 5 <= profile.filled_count => {
                    evidence.header += Self::WEAK;
                }
                (Content::Words, Content::Words) if is_statement(cell) => {
                    evidence.data += Self::WEAK
                }
                _ => {}
            }
        }
        evidence.data += if has_typed_value { Self::STRONG } else { 0 };
        evidence
    }
}

/// The weight of the known names in `row`.
fn score_names(row: &Row, requested: &[String]) -> usize {
    let score_cell = |cell: &str| {
        let has_letters = cell.contains(char::is_alphabetic);
        if has_letters && !requested.is_empty() && requested.contains(&normalize_label(cell)) {
            Evidence::REQUESTED_NAME
        } else if has_letters && ColumnName::parse(cell).is_standard() {
            Evidence::NAME
        } else {
            0
        }
    };
    row.cells().filter(|cell| cell.len() <= MAX_NAME_BYTES).map(score_cell).sum()
}

/// Whether `cell` is a sentence that is not a survey's prompt.
fn is_statement(cell: &str) -> bool {
    let name = ColumnName::parse(cell);
    name.is_prompt && !name.addresses_reader() && !cell.trim_end().ends_with(['?', ':', '*', ')'])
}

fn has_recurring_cell(rows: &[&Row]) -> bool {
    rows[0].cells().enumerate().any(|(index, cell)| !cell.is_empty() && is_recurring(rows, index))
}

/// Whether the first row's cell at `index` appears again in its column, in a row that is not a copy.
fn is_recurring(rows: &[&Row], index: usize) -> bool {
    fn normalize(cell: &str) -> &str {
        cell.trim().trim_start_matches('\u{FEFF}').trim_end_matches('.')
    }
    let row = rows[0];
    let cell = normalize(row.cell(index));
    let is_copy = |other: &Row| other.cells().map(normalize).eq(row.cells().map(normalize));
    let mut has_match = false;
    let mut has_blank = false;
    let mut has_other_value = false;
    for other in rows[1..].iter().filter(|other| !other.is_blank()) {
        match normalize(other.cell(index)) {
            "" => has_blank = true,
            value if value.eq_ignore_ascii_case(cell) => has_match |= !is_copy(other),
            _ => has_other_value = true,
        }
        if has_match && has_other_value {
            break;
        }
    }
    // A checkbox column holds its own name or nothing.
    has_match && (has_other_value || !has_blank)
}

/// Whether the first row is `0,1,2`, as pandas names columns, above a column of text.
fn has_default_names(rows: &[&Row]) -> bool {
    let names = rows[0].cells().skip_while(|cell| cell.is_empty());
    let has_text = |row: &&Row| row.cells().any(|cell| Content::classify(cell) == Content::Words);
    names.enumerate().all(|(number, cell)| cell.parse() == Ok(number))
        && rows[1..].iter().take(MAX_PROFILE_ROWS).any(has_text)
}

/// Whether `row` is SurveyMonkey's second header row or Qualtrics' third.
fn has_survey_marker(row: &Row) -> bool {
    row.cells().any(|cell| {
        cell.trim_start_matches(['{', '"', '\'']).starts_with("ImportId")
            || cell == "Open-Ended Response"
            || cell == "Response" && row.cell(0).is_empty()
    })
}

/// How many of the first rows of `sample` continue `header`.
fn count_extra_rows(header: &Row, sample: &[Row]) -> usize {
    if let Some(index) = sample.iter().take(3).rposition(has_survey_marker) {
        return index + 1;
    }
    let rows: Vec<&Row> = sample.iter().take(MAX_RECURRENCE_ROWS).collect();
    if rows.len() < 3 || count_filled(header) < 2 {
        return 0;
    }
    let orange_count = count_orange_rows(rows[0], rows[1]);
    if orange_count > 0 { orange_count } else { usize::from(is_subheader(header, &rows)) }
}

/// Orange writes a row of types and a row of roles under the names.
fn count_orange_rows(types: &Row, roles: &Row) -> usize {
    let is_type = |cell: &str| ORANGE_TYPES.contains(&cell.trim());
    let is_role = |word: &str| ORANGE_ROLES.contains(&word) || word.contains('=');
    let has_roles = roles.cells().flat_map(str::split_whitespace).all(is_role);
    // The type of a discrete column may be the list of its values.
    let has_types = types.cells().all(is_type) || has_roles && types.cells().any(is_type);
    if has_types && count_filled(types) >= 2 { 1 + usize::from(has_roles) } else { 0 }
}

/// Whether the first of `rows` has the questions for the codes in `header`, or the names for its
/// merged cells. An unusual row of data, such as one with `not rated` for a rating, has neither.
fn is_subheader(header: &Row, rows: &[&Row]) -> bool {
    let row = rows[0];
    let cells = || header.cells().zip(row.cells()).filter(|(_, cell)| !cell.trim().is_empty());
    let is_name =
        |cell: &str| cell.trim_end().ends_with('?') || ColumnName::parse(cell).is_standard();
    let has_only_names = count_filled(row) >= 2 && cells().all(|(_, cell)| is_name(cell));
    let completes_header = cells().any(|(name, cell)| {
        name.trim().is_empty()
            || is_question_code(name)
            || name != cell && normalize_label(name) == normalize_label(cell)
    });
    (has_only_names || completes_header) && {
        let evidence = Evidence::collect(rows, &[]);
        evidence.header > evidence.data
            && evidence.data < Evidence::STRONG
            && (has_only_names || evidence.has_words_above_values)
    }
}

fn count_filled(row: &Row) -> usize {
    row.cells().filter(|cell| !cell.trim().is_empty()).count()
}

fn get_most_common_width(rows: &[Row]) -> usize {
    let mut widths: Vec<usize> = rows.iter().map(|row| row.cells().len()).collect();
    widths.sort_unstable();
    widths.chunk_by(usize::eq).max_by_key(|equal| equal.len()).map_or(0, |equal| equal[0])
}
