//! Errors in the encoding, the container or the syntax of a file.

use lexmote_io::escape::quote_excerpt;

use crate::limits;

const EXPORT_ADVICE: &str = "export the table as CSV or JSON lines";
const MAX_ROW_MIB: usize = limits::MAX_ROW_BYTES >> 20;
const MAX_DECOMPRESSED_GIB: u64 = limits::MAX_DECOMPRESSED_BYTES >> 30;

/// Why the bytes of a file cannot be decoded or split into rows and cells.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The requested encoding does not exist.
    #[error("no encoding is called {name:?}")]
    UnknownEncoding {
        /// The requested name.
        name: String,
    },
    /// A row is not valid in the file's encoding.
    #[error("the text has bytes that do not decode")]
    Undecodable,
    /// A line of plain text is not valid in the file's encoding.
    #[error("line {line_number}: {}", Self::Undecodable)]
    UndecodableLine {
        /// The line, from 1.
        line_number: u64,
    },
    /// The file is binary, or UTF-16 without a byte-order mark.
    #[error("line {line_number}: this is not text, since it has NUL bytes")]
    NulBytes {
        /// The line of the first NUL byte, from 1.
        line_number: u64,
    },
    /// The file is in a binary format that has no reader.
    #[error("this is {format}, which is not a supported format; {EXPORT_ADVICE}")]
    Unsupported {
        /// A noun phrase for the format.
        format: String,
    },
    /// The file is an archive other than gzip and zip.
    #[error(
        "this is {format}, which is not a supported format; unpack it first, or use gzip or zip"
    )]
    UnsupportedArchive {
        /// A noun phrase for the format.
        format: String,
    },
    /// The name or the start of the file suggests a text format that has no reader.
    #[error("this is {format}, which is not a supported format; {EXPORT_ADVICE}")]
    UnsupportedText {
        /// A noun phrase for the format.
        format: &'static str,
    },
    /// The file stands for one that Git LFS stores.
    #[error("this is a Git LFS pointer, not the data; run `git lfs pull` to download the file")]
    GitLfsPointer,
    /// A table was needed, and the format is one text a line.
    #[error("plain lines have no labels; give a table with a label column")]
    PlainLines,
    /// A row exceeds [`limits::MAX_ROW_BYTES`].
    #[error("longer than the limit of {MAX_ROW_MIB} MiB a row")]
    RowTooLong,
    /// A file in a directory exceeds [`limits::MAX_ROW_BYTES`].
    #[error("longer than the limit of {MAX_ROW_MIB} MiB a text")]
    TextTooLong,
    /// A row exceeds [`limits::MAX_COLUMN_COUNT`].
    #[error("more than the limit of {} columns", limits::MAX_COLUMN_COUNT)]
    TooManyColumns,
    /// A data set exceeds [`limits::MAX_ROW_COUNT`].
    #[error("more than the limit of {} rows; train on a sample", limits::MAX_ROW_COUNT)]
    TooManyRows,
    /// A file in a directory is binary.
    #[error("this is not a text file; move it out of the directory")]
    NotText,
    /// A file holds several tables, or lacks the requested one.
    #[error("{}", describe_sheet_choice(kind, requested.as_deref()))]
    UnclearSheet {
        /// What the format calls a table, such as `sheet`.
        kind: &'static str,
        /// The requested name, if any.
        requested: Option<String>,
        /// The names of the tables.
        names: Vec<String>,
    },
    /// A zip archive has no data file.
    #[error("the zip archive holds no files")]
    EmptyZip,
    /// A zip archive needs a password.
    #[error("the zip archive has a password; unzip it first")]
    EncryptedZip,
    /// A zip archive is malformed.
    #[error("the zip archive or workbook is damaged or cut short ({cause})")]
    DamagedZip {
        /// The zip library's message.
        cause: String,
    },
    /// A zip archive uses an unsupported feature.
    #[error("the zip archive cannot be read ({cause}); unzip it first")]
    UnsupportedZip {
        /// The zip library's message.
        cause: String,
    },
    /// A zip archive exceeds [`limits::MAX_DECOMPRESSED_BYTES`].
    #[error(
        "it unpacks to more than the limit of {MAX_DECOMPRESSED_GIB} GiB for a workbook or a zipped file; use a plain or gzipped CSV file"
    )]
    ZipTooLarge,
    /// Gzip data is malformed.
    #[error("the gzip data is damaged or cut short ({cause})")]
    DamagedGzip {
        /// The decoder's message.
        cause: String,
    },
    /// Gzip data exceeds [`limits::MAX_COMPRESSION_RATIO`].
    #[error(
        "it unpacks to more than the limit of {MAX_DECOMPRESSED_GIB} GiB and {} times its size; if that is right, unpack it first",
        limits::MAX_COMPRESSION_RATIO
    )]
    GzipTooLarge,
    /// A workbook is malformed or encrypted.
    #[error("the workbook is damaged or has a password ({cause})")]
    DamagedWorkbook {
        /// The parser's message.
        cause: String,
    },
    /// One sheet of a workbook is malformed.
    #[error("sheet {name:?}: {cause}")]
    DamagedSheet {
        /// The sheet's name.
        name: String,
        /// The parser's message.
        cause: String,
    },
    /// An XLS workbook exceeds [`limits::MAX_XLS_CELL_COUNT`].
    #[error(
        "its sheets span more than the limit of {} cells for XLS, empty ones included; save it as XLSX",
        limits::MAX_XLS_CELL_COUNT
    )]
    TooManyXlsCells,
    /// The lines end in a label after a separator that is never detected.
    #[error("every line ends in \"{separator}\" and a label")]
    UnusualSeparator {
        /// The apparent separator.
        separator: char,
    },
    /// A quoted cell encloses the following rows.
    #[error(
        "a cell opens a quotation mark and does not close it in this row; close it, and write a quotation mark inside a quoted cell twice"
    )]
    StrayQuote,
    /// A quoted cell does not end within [`limits::MAX_ROW_BYTES`].
    #[error("{}, because {}", Self::RowTooLong, Self::StrayQuote)]
    UnclosedQuoteTooLong,
    /// A row of delimited text is wider than the header.
    #[error("{cell_count} cells, but the table has {column_count} columns; put quotation marks around any text with \"{}\" in it", separator.escape_default())]
    ExtraCells {
        /// The row's width.
        cell_count: usize,
        /// The table's width.
        column_count: usize,
        /// The cell separator.
        separator: char,
    },
    /// A record is not valid JSON.
    #[error("not valid JSON: {cause} of this record")]
    InvalidJson {
        /// The parser's message, with the position.
        cause: String,
    },
    /// A record is a scalar.
    #[error(r#"each record must be a JSON object, as in {{"text": "...", "label": "..."}}"#)]
    NotJsonObject,
    /// A record is an array among objects.
    #[error("this record is an array, and the others are objects")]
    MixedJsonRecords,
    /// The top-level array does not end.
    #[error("the file ends inside the array; it may be cut short")]
    UnclosedJsonArray,
    /// An object exceeds [`limits::MAX_ROW_BYTES`].
    #[error(
        "this JSON object is {}; save one object a line, or an array of objects",
        Self::RowTooLong
    )]
    JsonObjectTooLong,
    /// A fastText label contains a comma, as the first cell of a CSV row would.
    #[error(
        "the label {} has a comma in it, but fastText ends a label only at a space",
        quote_excerpt(label)
    )]
    CommaInFastTextLabel {
        /// The label, up to the first space.
        label: String,
    },
}

fn describe_sheet_choice(kind: &str, requested: Option<&str>) -> String {
    match requested {
        Some(name) => format!("no {kind} is called {name:?}"),
        None => format!("it is not clear which {kind} holds the table"),
    }
}
