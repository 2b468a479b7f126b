//! A file or a stream, decompressed and transcoded to UTF-8.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};

use super::archive::{self, GzipReader, ZipContent};
use super::encoding::{self, Detection, LineEndingReader, Reader, Transcoder};
use super::html::decode_html;
use super::sheets::Sheets;
use super::unsupported;
use crate::error::{FormatError, ParseError, Result};
use crate::note::Note;
use crate::{Format, ReadOptions};

/// The number of leading bytes from which the encoding and the format are detected.
const HEAD_BYTES: u64 = 1 << 20;

/// Input as UTF-8 bytes, with its format if the options, the name or the content give one.
pub struct Source {
    /// The file, or the name of a stream.
    pub path: PathBuf,
    pub(crate) format: Option<Format>,
    pub(super) notes: Vec<Note>,
    pub(super) encoding: &'static Encoding,
    /// A detected encoding that has too little evidence to be applied to texts.
    uncertain_encoding: Option<&'static Encoding>,
    /// The files of the zip archive that this came from, if it had several.
    pub(super) sheets: Sheets,
    /// Why the input is neither a table nor lines of text. Lexicons and recipes ignore it.
    unsupported: Option<ParseError>,
    pub(super) head: Vec<u8>,
    rest: Reader,
}

impl Source {
    /// Opens the file at `path`.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        let open_file = || {
            let file = File::open(path)?;
            let metadata = file.metadata()?;
            Self::new(path, Box::new(file), metadata.is_file().then_some(metadata.len()), options)
        };
        open_file().map_err(|error| error.in_file(path))
    }

    /// Creates a source from `reader`, such as standard input, without waiting for the end of the
    /// stream. `name` appears in errors.
    pub fn from_stream(
        name: &str,
        reader: impl Read + Send + 'static,
        options: &ReadOptions,
    ) -> Result<Self> {
        Self::new(name.as_ref(), Box::new(reader), None, options)
            .map_err(|error| error.in_file(name.as_ref()))
    }

    /// Creates a source from the `bytes` of a file. `name` gives its extension and appears in errors.
    pub fn from_bytes(
        name: &str,
        bytes: impl AsRef<[u8]> + Send + 'static,
        options: &ReadOptions,
    ) -> Result<Self> {
        let size = Some(bytes.as_ref().len() as u64);
        Self::new(name.as_ref(), Box::new(Cursor::new(bytes)), size, options)
            .map_err(|error| error.in_file(name.as_ref()))
    }

    /// Returns whether it is a table, rather than one text a line.
    pub fn is_table(&self) -> bool {
        self.format.is_some_and(|format| format != Format::Lines)
    }

    /// Returns what was detected and should be shown to the user, such as a legacy encoding.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Returns the bytes, which are UTF-8 except where the input does not decode. It is for files
    /// that take no encoding option, such as lexicons, so it applies even an uncertain detection.
    pub fn into_reader(mut self) -> impl Read + Send + use<> {
        let reader = self.take_reader();
        match self.uncertain_encoding {
            Some(encoding) => Box::new(Transcoder::new(reader, encoding)),
            None => reader,
        }
    }

    /// Returns the bytes. Any that are not UTF-8 did not decode, which the caller must report.
    pub fn into_strict_reader(self) -> impl Read + Send + use<> {
        Cursor::new(self.head).chain(self.rest)
    }

    /// Returns the text of each line, blank lines included, with its HTML decoded.
    ///
    /// # Errors
    /// Fails if the input is in an unsupported format. A line that does not decode is an `Err` item.
    pub fn into_lines(self) -> Result<impl Iterator<Item = Result<String>> + Send> {
        self.check_supported()?;
        let path = self.path.clone();
        let decode_line = |line: io::Result<Vec<u8>>, line_number| {
            let line = String::from_utf8(line?)
                .map_err(|_| ParseError::new(FormatError::UndecodableLine { line_number }))?;
            Ok(decode_html(&line).into_owned())
        };
        let lines = BufReader::new(self.into_strict_reader()).split(b'\n').zip(1..);
        Ok(lines.map(move |(line, number)| {
            decode_line(line, number).map_err(|error: ParseError| error.in_file(&path))
        }))
    }

    /// Fails, naming the format, if the input is neither a table nor lines of text.
    pub fn check_supported(&self) -> Result<()> {
        self.unsupported.clone().map_or(Ok(()), |error| Err(error.in_file(&self.path)))
    }

    /// Extends `head` to the end of the first line, of which a live stream may have sent a part.
    pub(super) fn wait_for_first_line(&mut self) -> io::Result<()> {
        while !self.head.trim_ascii_start().contains(&b'\n')
            && self.head.len() < HEAD_BYTES as usize
        {
            if self.extend_head()? == 0 {
                break;
            }
        }
        Ok(())
    }

    /// `size` is the length in bytes of a file, and `None` for a stream.
    fn new(
        path: &Path,
        reader: Reader,
        size: Option<u64>,
        options: &ReadOptions,
    ) -> std::result::Result<Self, ParseError> {
        let mut source = Self {
            path: path.into(),
            format: None,
            notes: Vec::new(),
            encoding: UTF_8,
            uncertain_encoding: None,
            sheets: Sheets::default(),
            unsupported: None,
            head: Vec::new(),
            rest: reader,
        };
        let is_table = options.describes_table()
            || options.format.is_some_and(|format| format != Format::Lines);
        let may_wait = size.is_some() || !options.is_live && is_table;
        source.add_layer(may_wait, |reader| reader)?;
        let name = source.decompress(size, options.sheet.as_deref())?.to_lowercase();
        if source.head.starts_with(archive::ZIP_MAGIC)
            || source.head.starts_with(archive::OLE_MAGIC)
        {
            source.format = Some(Format::Workbook);
            return Ok(source);
        }
        let extension = name.trim_end_matches(".gz").rsplit_once('.').map_or("", |parts| parts.1);
        let binary_format = unsupported::identify_binary(&source.head);
        source.transcode(may_wait, options.encoding.as_deref())?;
        let is_rasa = extension.parse::<Format>().is_err() && is_rasa_yaml(&source.head);
        let declared_format = options.format.or(is_rasa.then_some(Format::Rasa));
        let text_format = || {
            unsupported::identify_text(&source.head, extension)
                .filter(|_| declared_format.is_none())
        };
        source.unsupported = binary_format
            .or_else(|| encoding::check_is_text(&source.head).err())
            .or_else(text_format);

        // Some programs save CSV under a workbook's name. A stream is lines unless told otherwise.
        let named_format = extension
            .parse()
            .ok()
            .map(|format| if format == Format::Workbook { Format::Delimited } else { format });
        let detected_format =
            || detect_format(&source.head).filter(|_| size.is_some() || options.is_live);
        source.format = declared_format.or(named_format).or_else(detected_format);
        Ok(source)
    }

    /// Removes a gzip layer, then a zip layer that is not a workbook. Returns the innermost name.
    fn decompress(
        &mut self,
        size: Option<u64>,
        member: Option<&str>,
    ) -> std::result::Result<String, ParseError> {
        let mut name = self.path.to_string_lossy().into_owned();
        self.gunzip(size)?;
        if self.head.starts_with(archive::ZIP_MAGIC) {
            let bytes = archive::read_to_limit(self.take_reader())?;
            let bytes = match archive::open_zip(&bytes, member)? {
                ZipContent::Workbook => bytes,
                ZipContent::Member { bytes, files } => {
                    name = files.selected.clone().unwrap_or_default();
                    self.notes.extend(files.describe("file"));
                    self.sheets = files;
                    bytes
                }
            };
            let size = bytes.len() as u64;
            self.rest = Box::new(Cursor::new(bytes));
            self.add_layer(true, |reader| reader)?;
            self.gunzip(Some(size))?;
        }
        Ok(name)
    }

    fn gunzip(&mut self, size: Option<u64>) -> io::Result<()> {
        if self.head.starts_with(archive::GZIP_MAGIC) {
            self.add_layer(true, |reader| Box::new(GzipReader::new(reader, size)))?;
        }
        Ok(())
    }

    /// Converts the input to UTF-8 with line feeds. `label` is the encoding that the user named.
    fn transcode(
        &mut self,
        may_wait: bool,
        label: Option<&str>,
    ) -> std::result::Result<(), ParseError> {
        let named = label.map(encoding::parse_label).transpose()?;
        let byte_order_mark = Encoding::for_bom(&self.head);
        let declared = byte_order_mark.map(|(encoding, _)| encoding).or(named);
        let encoding = declared.unwrap_or_else(|| match encoding::detect_legacy(&self.head) {
            Some(Detection::Confident(encoding)) => encoding,
            Some(Detection::Uncertain(encoding)) => {
                self.uncertain_encoding = Some(encoding);
                UTF_8
            }
            None => UTF_8,
        });
        self.head.drain(..byte_order_mark.map_or(0, |(_, length)| length));
        if encoding != UTF_8 {
            self.encoding = encoding;
            self.notes.push(Note::Encoding { name: encoding.name() });
            self.add_layer(may_wait, |reader| Box::new(Transcoder::new(reader, encoding)))?;
        }
        if !self.head.is_empty() && !self.head.contains(&b'\n') {
            self.add_layer(may_wait, |reader| Box::new(LineEndingReader::new(reader)))?;
        }
        Ok(())
    }

    fn take_reader(&mut self) -> Reader {
        let rest = std::mem::replace(&mut self.rest, Box::new(io::empty()));
        Box::new(Cursor::new(std::mem::take(&mut self.head)).chain(rest))
    }

    /// Wraps the input in `layer`, and reads the head again through it.
    fn add_layer(
        &mut self,
        may_wait: bool,
        layer: impl FnOnce(Reader) -> Reader,
    ) -> io::Result<()> {
        self.rest = layer(self.take_reader());
        if may_wait {
            (&mut self.rest).take(HEAD_BYTES).read_to_end(&mut self.head)?;
        } else {
            self.extend_head()?;
        }
        Ok(())
    }

    /// Appends the result of one read to `head`, and returns its length.
    fn extend_head(&mut self) -> io::Result<usize> {
        let mut reader = BufReader::with_capacity(1 << 16, &mut self.rest);
        let bytes = reader.fill_buf()?;
        self.head.extend_from_slice(bytes);
        Ok(bytes.len())
    }
}

/// Detects the formats that no plain text starts like.
fn detect_format(head: &[u8]) -> Option<Format> {
    let mut lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let first_line = lines.find(|line| !line.is_empty() && !line.starts_with(b"%"))?;
    if memchr::memmem::find(first_line, b"__label__").is_some() {
        return Some(Format::FastText);
    }
    first_line.get(..10)?.eq_ignore_ascii_case(b"@relation ").then_some(Format::Arff)
}

/// Returns whether `head` has the top-level key `nlu`, with an intent after it.
fn is_rasa_yaml(head: &[u8]) -> bool {
    let mut keys = memchr::memmem::find_iter(head, b"nlu:");
    keys.find(|&offset| offset == 0 || head[offset - 1] == b'\n')
        .is_some_and(|offset| memchr::memmem::find(&head[offset..], b"intent:").is_some())
}
