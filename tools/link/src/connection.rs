//! A client connected to a physical or an emulated device.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use lexmote_io::files::AtomicFile;

use crate::error::to_file_error;
use crate::transport::open_port;
use crate::{Board, Client, Emulator, Error, Image, Result};

/// A connection to a device. Dropping it powers an emulated device off.
pub struct Connection {
    /// The protocol client.
    pub client: Client,
    /// The emulator, or `None` for a physical device.
    pub emulator: Option<Emulator>,
    file: Option<FlashFile>,
}

impl Connection {
    /// Opens the serial port `name`.
    ///
    /// # Errors
    ///
    /// [`Error::File`] if the port cannot be opened.
    pub fn port(name: &str) -> Result<Self> {
        Ok(Self { client: Client::new(open_port(name)?), emulator: None, file: None })
    }

    /// Starts an emulated board that is flashed with `image`. Its flash is discarded on drop.
    ///
    /// # Errors
    ///
    /// [`Error::Emulator`] if the emulator cannot start, and [`Error::Timeout`] if the firmware
    /// does not respond.
    pub fn fresh(image: &Image) -> Result<Self> {
        Self::start(image.board, &image.apply_to(Vec::new()), None)
    }

    /// Starts an emulated `board` with the flash in the file at `path`, which [`Self::save_flash`]
    /// updates.
    ///
    /// # Errors
    ///
    /// [`Error::NotFlashed`] if the file is missing, [`Error::File`] if it is locked or of the wrong
    /// length, or any error of [`Self::fresh`].
    pub fn open_emulated(board: &'static Board, path: &Path) -> Result<Self> {
        let (file, flash) = FlashFile::open(board, path)?;
        if flash.is_empty() {
            return Err(Error::NotFlashed { board: board.name, path: path.into() });
        }
        Self::start(board, &flash, Some(file))
    }

    /// Writes `image` to the emulated board's flash file at `path`, creating it if needed.
    ///
    /// # Errors
    ///
    /// [`Error::File`] if the file is locked or of the wrong length, and [`Error::Emulator`] if it
    /// cannot be written.
    pub fn flash_emulated(image: &Image, path: &Path) -> Result<()> {
        let (file, flash) = FlashFile::open(image.board, path)?;
        file.write(&image.apply_to(flash))
    }

    fn start(board: &'static Board, flash: &[u8], file: Option<FlashFile>) -> Result<Self> {
        let (emulator, transport) = Emulator::start(board, flash)?;
        let mut client = Client::new(transport);
        // The emulator is slow on a loaded host.
        client.timeout = Duration::from_secs(90);
        client.retry_interval /= 10;
        client.get_info()?;
        client.retry_interval *= 30;
        Ok(Self { client, emulator: Some(emulator), file })
    }

    /// Writes an emulated board's flash to its file. Does nothing if there is no flash file.
    ///
    /// # Errors
    ///
    /// [`Error::Emulator`] if the flash cannot be read or saved.
    pub fn save_flash(&mut self) -> Result<()> {
        let (Some(emulator), Some(file)) = (&mut self.emulator, &self.file) else { return Ok(()) };
        file.write(&emulator.read_flash()?)
    }
}

/// An emulated board's flash file. It is locked, since two emulators on one file would lose
/// reviews.
struct FlashFile {
    path: PathBuf,
    _lock: File,
}

impl FlashFile {
    /// Locks the flash file of `board` at `path`, and returns it with its contents, which are empty
    /// if it does not exist.
    fn open(board: &Board, path: &Path) -> Result<(Self, Vec<u8>)> {
        fs::create_dir_all(path.parent().unwrap_or(path)).map_err(to_file_error(path))?;
        let lock = File::create(path.with_added_extension("lock")).map_err(to_file_error(path))?;
        lock.try_lock()
            .map_err(|_| to_file_error(path)("another lexmote is running this emulated board"))?;
        let flash =
            if path.exists() { fs::read(path).map_err(to_file_error(path))? } else { Vec::new() };
        if ![0, board.read_layout()?.flash_len].contains(&flash.len()) {
            return Err(to_file_error(path)(format!(
                "this is not the flash of an emulated {}",
                board.name
            )));
        }
        Ok((Self { path: path.into(), _lock: lock }, flash))
    }

    fn write(&self, flash: &[u8]) -> Result<()> {
        let result = AtomicFile::create(&self.path, &[]).and_then(|file| file.save(flash));
        result.map_err(|error| Error::Emulator(error.to_string()))
    }
}
