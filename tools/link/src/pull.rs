//! Moves reviews from a device to a CSV file.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use lexmote_device::protocol::{Command, Review};
use lexmote_io::escape::escape_spreadsheet_cell;

use crate::error::to_file_error;
use crate::{Client, Key, Result};

/// The CSV columns. `label` is left empty for a person to fill in, since a model must not be
/// trained on its own predictions.
const COLUMNS: [&str; 8] =
    ["device", "sequence", "model", "predicted", "probability", "unknown_reason", "text", "label"];

/// The result of [`pull_reviews`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PullSummary {
    /// Number of reviews that the device sent.
    pub read_count: usize,
    /// Number of reviews that were not yet in the file.
    pub added_count: usize,
}

/// Appends the device's reviews to the CSV file at `path`, and syncs it. Only then, and only if
/// `should_clear` is set, is the device allowed to erase them. `key` is the working key.
///
/// # Errors
///
/// [`Error::File`](crate::Error::File) if the file cannot be parsed or written, or any error of
/// [`Client::read_log`].
pub fn pull_reviews(
    client: &mut Client,
    key: &Key,
    path: &Path,
    should_clear: bool,
) -> Result<PullSummary> {
    let mut review_file = ReviewFile::open(path).map_err(to_file_error(path))?;
    let mut rows = Vec::new();
    let mut last_sequence = None;
    client.read_log(key, |review| {
        last_sequence = Some(review.sequence);
        rows.push(format_row(&review));
    })?;
    let added_count = review_file.append(&rows, path).map_err(to_file_error(path))?;
    if let Some(through) = last_sequence.filter(|_| should_clear) {
        client.execute_command(Command::ClearLog { through }, key)?;
    }
    Ok(PullSummary { read_count: rows.len(), added_count })
}

/// Formats `review` as the cells of [`COLUMNS`]. Ids start with `0x`, so that a spreadsheet does
/// not parse them as numbers.
fn format_row(review: &Review<'_>) -> [String; 8] {
    let answers =
        if review.verdict.unknown_reason.is_some() { &[] } else { &review.verdict.answers[..] };
    let labels: Vec<&str> = answers.iter().map(|answer| answer.label).collect();
    let probabilities = answers
        .iter()
        .map(|answer| lexmote_core::Probability::from(answer.per_ten_thousand).to_string());
    [
        format!("{:#018x}", review.device_id),
        review.sequence.to_string(),
        review.model_checksum.map(|checksum| format!("{checksum:#010x}")).unwrap_or_default(),
        if labels.is_empty() { "unknown".into() } else { labels.join(" | ") },
        probabilities.collect::<Vec<_>>().join(" | "),
        review.verdict.unknown_reason.unwrap_or_default().into(),
        review.text.into(),
        String::new(),
    ]
    .map(|cell| escape_spreadsheet_cell(&cell).into())
}

/// The locked CSV file, which may have been edited in a spreadsheet since the last pull.
struct ReviewFile {
    file: File,
    /// The header or line ending that must precede the first new row.
    prefix: String,
    separator: u8,
    /// For each column of the file, its index in [`COLUMNS`], if any.
    column_indices: Vec<Option<usize>>,
    /// The device id, sequence number and text of each row. The text is needed because an erased
    /// chip restarts its sequence at 1.
    existing_keys: HashSet<[String; 3]>,
}

impl ReviewFile {
    fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        let mut contents = String::new();
        let create_format_error =
            |cause: &str| io::Error::other(format!("{cause}; repair it, or pull into a new file"));
        if !file.metadata()?.is_file() {
            return Err(io::Error::other(
                "not a regular file, so reviews cannot be saved durably in it",
            ));
        }
        file.lock()?;
        file.read_to_string(&mut contents)
            .map_err(|_| create_format_error("it was not saved as CSV in UTF-8"))?;
        let prefix = match contents.as_str() {
            // The byte order mark tells spreadsheets that the file is UTF-8.
            "" => format!("\u{FEFF}{}\n", COLUMNS.join(",")),
            // A crash truncated the last row inside a quoted field.
            contents if contents.matches('"').count() % 2 == 1 => "\"\n".into(),
            contents if !contents.ends_with(['\n', '\r']) => "\n".into(),
            _ => String::new(),
        };
        contents.push_str(&prefix);

        let header = contents.lines().next().unwrap_or_default();
        let separator = (*b"\t;,")
            .into_iter()
            .max_by_key(|&byte| header.matches(char::from(byte)).count())
            .unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .flexible(true)
            .from_reader(contents.as_bytes());
        let find_column_index =
            |name: &str| COLUMNS.iter().position(|column| column.eq_ignore_ascii_case(name.trim()));
        let column_indices: Vec<_> = reader.headers()?.iter().map(find_column_index).collect();
        let [Some(device), Some(sequence), Some(text)] =
            ["device", "sequence", "text"].map(|name| {
                column_indices.iter().position(|&column| column == find_column_index(name))
            })
        else {
            return Err(create_format_error(
                "its first row does not name the columns device, sequence and text",
            ));
        };
        let get_row_key = |row: csv::StringRecord| {
            [device, sequence, text].map(|index| row.get(index).unwrap_or_default().into())
        };
        let existing_keys =
            reader.records().map(|row| row.map(get_row_key)).collect::<csv::Result<_>>()?;
        Ok(Self { file, prefix, separator, column_indices, existing_keys })
    }

    /// Appends the `rows` that the file lacks, syncs it, and returns their number.
    fn append(&mut self, rows: &[[String; 8]], path: &Path) -> io::Result<usize> {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.separator)
            .from_writer(self.prefix.as_bytes().to_vec());
        let mut added_count = 0;
        for row @ [device, sequence, .., text, _] in rows {
            if self.existing_keys.insert([device, sequence, text].map(String::clone)) {
                writer.write_record(
                    self.column_indices.iter().map(|column| column.map_or("", |index| &row[index])),
                )?;
                added_count += 1;
            }
        }
        let bytes = writer.into_inner().map_err(csv::IntoInnerError::into_error)?;
        let original_len = self.file.metadata()?.len();
        self.file.write_all(&bytes).inspect_err(|_| _ = self.file.set_len(original_len))?;
        self.file.sync_all()?;
        lexmote_io::files::sync_parent_directory(path)?;
        Ok(added_count)
    }
}
