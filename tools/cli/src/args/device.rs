//! Options for the connection to a device, and for the owner's signing keys.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use lexmote_link::{Board, Connection, Image, Key, KeyFolder};
use lexmote_train::files::CleanupRegistry;

use super::get_home_directory;
use crate::console;

/// Returns the file that stores the flash of an emulated `board`: `explicit_path`, or the default.
pub fn resolve_flash_path(board: &Board, explicit_path: Option<&PathBuf>) -> Result<PathBuf> {
    match explicit_path {
        Some(path) => Ok(path.clone()),
        None => Ok(get_home_directory()?.join("emulated").join(board.name).with_extension("flash")),
    }
}

#[derive(Args)]
pub struct KeyArgs {
    /// Directory of the owner's signing keys [default: keys, in $LEXMOTE_HOME or your data directory]
    #[arg(long, value_name = "DIR")]
    keys: Option<PathBuf>,
}

impl KeyArgs {
    pub fn get_directory(&self) -> Result<KeyFolder> {
        let path = match &self.keys {
            Some(path) => path.clone(),
            None => get_home_directory()?.join("keys"),
        };
        Ok(KeyFolder::new(path))
    }

    /// Returns the paths of the key files, which no output may replace.
    pub fn list_files(&self) -> Result<[PathBuf; 4]> {
        let directory = self.get_directory()?;
        let names = ["working.key", "working.pub", "recovery.key", "recovery.pub"];
        Ok(names.map(|name| directory.path().join(name)))
    }

    pub fn read_working_key(&self) -> Result<Key> {
        Ok(self.get_directory()?.read_working_key()?)
    }

    /// Generates any missing keys, prints their paths, and returns the key directory.
    pub fn create_missing_keys(&self) -> Result<KeyFolder> {
        let directory = self.get_directory()?;
        // The lock delays a signal until no private key is in a temporary file.
        let registry = CleanupRegistry::lock();
        let new_paths = directory.create_missing()?;
        drop(registry);
        for path in new_paths {
            let advice = if path.ends_with("recovery.key") {
                "move it off this computer: it replaces a lost working key"
            } else {
                "it signs updates and commands"
            };
            console::print_notice("new key", &format!("{}; {advice}", path.display()));
        }
        Ok(directory)
    }
}

#[derive(Args)]
pub struct DeviceArgs {
    /// The device's serial port, such as /dev/ttyACM0 or COM3
    #[arg(long, required_unless_present = "emulate", conflicts_with = "emulate")]
    port: Option<String>,
    /// Run this board in an emulator: microbit, microbit-v2, pico, stm32f4 or rv32-virt
    #[arg(long, value_name = "BOARD")]
    emulate: Option<&'static Board>,
    /// File that stores the emulated board's flash [default: the one that `flash --emulate` writes]
    #[arg(long, value_name = "FILE", requires = "emulate")]
    flash_file: Option<PathBuf>,
}

impl DeviceArgs {
    /// Connects to the device and runs `operation`. An emulated device's flash is saved even if
    /// `operation` fails.
    pub fn with_connection<T>(
        &self,
        operation: impl FnOnce(&mut Connection) -> Result<T>,
    ) -> Result<T> {
        let mut connection = match self.emulate {
            Some(board) => Connection::open_emulated(
                board,
                &resolve_flash_path(board, self.flash_file.as_ref())?,
            )?,
            None => Connection::port(self.port.as_deref().unwrap_or_default())?,
        };
        let operation_result = operation(&mut connection);
        let save_result = connection.save_flash();
        let value = operation_result?;
        save_result?;
        Ok(value)
    }

    /// Runs `operation` as [`Self::with_connection`] does, except that `--emulate` without
    /// `--flash-file` starts a temporary board flashed with `model`.
    pub fn with_connection_for_model<T>(
        &self,
        model: &[u8],
        operation: impl FnOnce(&mut Connection) -> Result<T>,
    ) -> Result<T> {
        let (Some(board), None) = (self.emulate, &self.flash_file) else {
            return self.with_connection(operation);
        };
        let unused_key = Key::generate().public_key();
        let keys = lexmote_device::protocol::Keys { working: unused_key, recovery: unused_key };
        operation(&mut Connection::fresh(&Image::new(board, model, keys)?)?)
    }
}
