//! The checks that every output path passes before a command starts its work.

use std::path::{Path, PathBuf};

use same_file::Handle;

use super::atomic::AtomicFile;
use super::error::{FileErrorKind, Result};
use super::kind::OutputKind;
use super::paths::{identify_file, resolve_path};

/// The extensions of the files that commands read or write, which no output directory may have.
const FILE_EXTENSIONS: &str =
    "csv tsv tab psv json jsonl ndjson arff fasttext lines xlsx xlsm xlsb xls ods html lxm";

/// The output files of one command.
///
/// An output never replaces an input, another output, or an existing file of another kind. Files
/// are compared by identity, so links and other spellings of a path make no difference.
#[derive(Debug)]
pub struct Outputs {
    inputs: Vec<Handle>,
    standard_output: Option<Handle>,
    /// The resolved path of each output so far.
    reserved_paths: Vec<PathBuf>,
}

impl Outputs {
    /// Protects the files in `inputs`. Paths that do not exist are ignored.
    pub fn new(inputs: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        let inputs = inputs.into_iter().filter_map(|path| identify_file(path.as_ref())).collect();
        Self { inputs, standard_output: None, reserved_paths: Vec::new() }
    }

    /// Also protects the files that standard input and standard output are redirected to.
    ///
    /// # Errors
    /// Standard output is redirected to an input.
    pub fn with_standard_streams(mut self) -> Result<Self> {
        let is_file =
            |handle: &Handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file());
        self.inputs.extend(Handle::stdin().ok().filter(is_file));
        self.standard_output = Handle::stdout().ok().filter(is_file);
        if self.standard_output.as_ref().is_some_and(|output| self.inputs.contains(output)) {
            return Err(FileErrorKind::RedirectedToInput.in_file("standard output".as_ref()));
        }
        Ok(self)
    }

    /// [Reserves](Self::reserve) `path`, and starts the file.
    pub fn create(&mut self, path: &Path, kind: &OutputKind) -> Result<AtomicFile> {
        self.reserve(path, kind)?;
        AtomicFile::create(path, &[])
    }

    /// Checks that a file of `kind` may be written to `path`, whose directory need not exist yet.
    /// A device or a pipe passes every check.
    ///
    /// # Errors
    /// `path` is an input or another output, has an extension that `kind` cannot be written with,
    /// or holds a non-empty file of another kind.
    pub fn reserve(&mut self, path: &Path, kind: &OutputKind) -> Result<()> {
        if path.is_dir() {
            return Err(FileErrorKind::IsDirectory.in_file(path));
        } else if path.exists() && !path.is_file() {
            return Ok(());
        }
        self.check_not_input(path)?;
        let resolved_path = resolve_path(path);
        if self.reserved_paths.contains(&resolved_path) || self.is_standard_output(path) {
            return Err(FileErrorKind::DuplicateOutput.in_file(path));
        }
        kind.check_extension(path)?;
        kind.check_replaceable(path)?;
        self.reserved_paths.push(resolved_path);
        Ok(())
    }

    /// Checks that `path` can be the output directory of a command. It need not exist yet.
    ///
    /// # Errors
    /// `path` is an input or a file, or is new and has the extension of a file format.
    pub fn check_directory(&self, path: &Path) -> Result<()> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let has_file_extension = FILE_EXTENSIONS.split(' ').any(|known| known == extension);
        if !path.is_dir() && (path.exists() || has_file_extension) {
            return Err(FileErrorKind::NotDirectory.in_file(path));
        }
        self.check_not_input(path)
    }

    fn check_not_input(&self, path: &Path) -> Result<()> {
        if identify_file(path).is_some_and(|file| self.inputs.contains(&file)) {
            return Err(FileErrorKind::OutputIsInput.in_file(path));
        }
        Ok(())
    }

    /// `/dev/stdout` asks for standard output by name, which is no conflict.
    fn is_standard_output(&self, path: &Path) -> bool {
        path != "/dev/stdout"
            && self.standard_output.is_some()
            && self.standard_output == identify_file(path)
    }
}
