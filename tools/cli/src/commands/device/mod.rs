//! `lexmote device`: one file for each group of its commands.

mod models;
mod predict;
mod reviews;
mod verify;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use lexmote_device::protocol::Command;
use lexmote_link::{Board, Key};

use crate::args::{DeviceArgs, KeyArgs};
use crate::console;

/// Communicate with a device on a serial port, or to an emulated one
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  lexmote device info --emulate microbit")]
pub enum Device {
    Info(Info),
    Predict(predict::Predict),
    Verify(verify::Verify),
    Upload(models::Upload),
    Rollback(models::Rollback),
    Type(reviews::Type),
    Pull(reviews::Pull),
    Rekey(Rekey),
    Logs(Logs),
}

impl Device {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Info(command) => command.run(),
            Self::Predict(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Upload(command) => command.run(),
            Self::Rollback(command) => command.run(),
            Self::Type(command) => command.run(),
            Self::Pull(command) => command.run(),
            Self::Rekey(command) => command.run(),
            Self::Logs(command) => {
                crate::probe::print_logs(command.board, command.probe.as_deref())
            }
        }
    }
}

/// Show a device's mode, models, keys, log and counters
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexmote device info --port /dev/ttyACM0")]
pub struct Info {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    device: DeviceArgs,
}

impl Info {
    fn run(self) -> Result<()> {
        let summary = self.device.with_connection(|connection| {
            let mode = connection.client.get_mode()?;
            let summary = console::DeviceSummary::new(&connection.client.get_info()?, mode);
            Ok(summary.with_counters(&connection.client.get_counters()?))
        })?;
        console::print_result(self.json, &summary, console::DeviceSummary::format_lines)
    }
}

/// Replace a device's keys with this computer's, authorized by its recovery key
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lexmote device rekey --recovery /media/stick/recovery.key --port /dev/ttyACM0"
)]
pub struct Rekey {
    /// The recovery key that the device currently trusts
    #[arg(long, value_name = "FILE")]
    recovery: PathBuf,
    #[command(flatten)]
    keys: KeyArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

impl Rekey {
    fn run(self) -> Result<()> {
        let recovery_key = Key::read(&self.recovery)?;
        self.keys.get_directory()?.import_recovery_public_key(&recovery_key)?;
        let directory = self.keys.create_missing_keys()?;
        let public_keys = directory.public()?;
        self.device.with_connection(|connection| {
            let client = &mut connection.client;
            ensure!(
                client.get_info()?.keys != Some(public_keys),
                "the device already obeys these keys; for new ones, pass an empty directory to --keys"
            );
            Ok(client.execute_command(Command::ReplaceKeys(public_keys), &recovery_key)?)
        })?;
        let message = format!("the device now obeys the keys in {}", directory.path().display());
        Ok(console::print_line(&message)?)
    }
}

/// Show a board's defmt log, through a debug probe
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexmote device logs --board microbit")]
pub struct Logs {
    /// The board: microbit, microbit-v2, pico or stm32f4
    #[arg(long)]
    board: &'static Board,
    /// The debug probe to use, if several are connected
    #[arg(long, value_name = "VID:PID[:SERIAL]")]
    probe: Option<String>,
}
