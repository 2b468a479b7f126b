//! The commands that submit reviews to a kiosk device, and download them.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use lexmote_device::Mode;
use lexmote_device::kiosk::Status;
use lexmote_link::Connection;

use crate::args::{DeviceArgs, KeyArgs};
use crate::{console, output};

/// Type on a device's keyboard: a kiosk logs each review, and a classifier answers each line
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexmote device type --emulate microbit \"Lovely coffee\"")]
pub struct Type {
    /// The texts [default: each line of standard input]
    texts: Vec<String>,
    #[command(flatten)]
    device: DeviceArgs,
}

impl Type {
    pub fn run(self) -> Result<()> {
        let stdin_lines = self.texts.is_empty().then(|| io::stdin().lines()).into_iter().flatten();
        self.device.with_connection(|connection| {
            let mode = connection.client.get_mode()?;
            for text in self.texts.iter().cloned().map(Ok).chain(stdin_lines) {
                match mode {
                    Mode::Kiosk => submit_review(connection, &text?)?,
                    Mode::Classifier => {
                        let answer = connection.client.type_review(&text?)?;
                        console::print_fields(answer.split('\t').map(String::from))?;
                    }
                }
            }
            Ok(())
        })
    }
}

/// Types `text` on a kiosk, unless it is blank, and prints the confirmation.
fn submit_review(connection: &mut Connection, text: &str) -> Result<()> {
    if text.trim().is_empty() {
        return Ok(());
    }
    let response = connection.client.type_review(text)?;
    connection.save_flash()?;
    ensure!(response.starts_with(&Status::Stored(None).to_string()), "the kiosk said: {response}");
    Ok(console::print_line(&response)?)
}

/// Append a kiosk's reviews to a CSV file; once that is on disk, the kiosk may erase them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexmote device pull reviews.csv --port /dev/ttyACM0")]
pub struct Pull {
    /// The CSV file; it may contain earlier pulls, from any device
    csv: PathBuf,
    /// Leave the reviews on the device too
    #[arg(long)]
    keep: bool,
    #[command(flatten)]
    keys: KeyArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

impl Pull {
    pub fn run(self) -> Result<()> {
        // `pull` checks the content of an existing file, and keeps its separator.
        if !self.csv.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            output::PULLED_REVIEWS.check_extension(&self.csv)?;
        }
        let key = self.keys.read_working_key()?;
        let summary = self.device.with_connection(|connection| {
            Ok(lexmote_link::pull_reviews(&mut connection.client, &key, &self.csv, !self.keep)?)
        })?;
        Ok(console::print_line(&format!(
            "reviews read: {}; new in {}: {}",
            summary.read_count,
            self.csv.display(),
            summary.added_count
        ))?)
    }
}
