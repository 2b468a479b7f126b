//! `lexmote device verify`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use lexmote_train::Card;
use lexmote_train::data::{ReadOptions, read_texts};

use crate::args::{DeviceArgs, FileArgs, read_model};
use crate::console;

const MAX_LISTED_MISMATCHES: usize = 10;

/// Replay a data file on a device, and compare every score with this host's
#[derive(clap::Args)]
#[command(
    after_help = "With --emulate and no --flash-file, a new board is flashed with MODEL.\n\nExample:\n  lexmote device verify reviews.lxm reviews.csv --emulate microbit"
)]
pub struct Verify {
    /// The .lxm file of the device's active model
    model: PathBuf,
    /// One text per line, or a table in any format that train reads
    data: PathBuf,
    #[command(flatten)]
    device: DeviceArgs,
    #[command(flatten)]
    input: FileArgs,
}

impl Verify {
    pub fn run(self) -> Result<()> {
        let model = read_model(&self.model)?;
        let options = ReadOptions {
            preferred: Card::from_model_bytes(&model)?.column_names(),
            ..self.input.build_read_options()
        };
        let rows = read_texts(&self.data, &options)?;
        let (mismatches, cost_per_byte) =
            self.device.with_connection_for_model(&model, |connection| {
                let start_micros = connection.client.get_info()?.busy_micros;
                let mismatches = console::with_progress(|progress| {
                    let texts = rows.iter().enumerate().map(|(index, (_, text))| {
                        progress(
                            lexmote_train::Step::Other("replaying"),
                            index as f32 / rows.len() as f32,
                        );
                        text.as_str()
                    });
                    connection.client.verify_scores(&model, texts)
                })?;
                let byte_count: usize = rows.iter().map(|(_, text)| text.len()).sum();
                let busy_micros = connection.client.get_info()?.busy_micros - start_micros;
                let micros_per_byte = busy_micros as f64 / byte_count.max(1) as f64;
                let cost_per_byte = match &connection.emulator {
                    Some(emulator) => {
                        let instructions_per_micro = emulator.instructions_per_microsecond() as f64;
                        format!("{:.0} instructions", micros_per_byte * instructions_per_micro)
                    }
                    None => format!("{micros_per_byte:.1} µs"),
                };
                Ok((mismatches, cost_per_byte))
            })?;
        for mismatch in mismatches.iter().take(MAX_LISTED_MISMATCHES) {
            console::print_line(&format!(
                "row {}: the host has {:?}, and the device {:?}",
                rows[mismatch.text_index].0, mismatch.host_scores, mismatch.device_scores
            ))?;
        }
        if !mismatches.is_empty() {
            bail!("{} of {} rows differ", mismatches.len(), rows.len());
        }
        Ok(console::print_line(&format!(
            "all {} rows have identical scores; the device took {cost_per_byte} a byte",
            rows.len()
        ))?)
    }
}
