//! The commands that change a device's active model.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use lexmote_device::Mode;
use lexmote_device::protocol::Command;
use lexmote_link::{Client, Update};

use crate::args::{DeviceArgs, KeyArgs, UpdateArgs, read_model};
use crate::console;

/// Replace a device's model; the old one stays active until the new one is validated
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexmote device upload reviews.lxm --port /dev/ttyACM0")]
pub struct Upload {
    /// An .lxm file or a built-in model; or an .lxu file from `lexmote sign`, which needs no key
    file: PathBuf,
    #[command(flatten)]
    update: UpdateArgs,
    #[command(flatten)]
    keys: KeyArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

impl Upload {
    pub fn run(self) -> Result<()> {
        // A path that is not a file may name a built-in model.
        if self.file.is_file()
            && let Some(signed_update) = Update::read_signed(&self.file)?
        {
            ensure!(
                !self.update.has_any_option(),
                "a signed update cannot be changed; pass those options to `lexmote sign`"
            );
            return self.device.with_connection(|connection| {
                install_update(&mut connection.client, &signed_update)
            });
        }
        let update = self.update.build_update(&read_model(&self.file)?)?;
        let key = self.keys.read_working_key()?;
        self.device.with_connection(|connection| {
            let challenge = connection.client.get_info()?.challenge;
            install_update(&mut connection.client, &update.sign(&key, Some(challenge)))
        })
    }
}

fn install_update(client: &mut Client, signed_update: &[u8]) -> Result<()> {
    console::with_progress(|progress| {
        client.install(signed_update, |sent, total| {
            progress(lexmote_train::Step::Other("uploading"), sent as f32 / total as f32)
        })
    })?;
    print_active_model(client)
}

/// Reactivate the previous model; a second rollback undoes the first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexmote device rollback --port /dev/ttyACM0")]
pub struct Rollback {
    #[command(flatten)]
    keys: KeyArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

impl Rollback {
    pub fn run(self) -> Result<()> {
        let key = self.keys.read_working_key()?;
        self.device.with_connection(|connection| {
            connection.client.execute_command(Command::RollBack, &key)?;
            print_active_model(&mut connection.client)
        })
    }
}

fn print_active_model(client: &mut Client) -> Result<()> {
    let mode_suffix = match client.get_mode()? {
        Mode::Kiosk => "",
        Mode::Classifier => ", as a classifier that logs nothing",
    };
    Ok(console::print_line(&format!(
        "the device serves model {:08x}{mode_suffix}",
        client.get_info()?.model_checksum.unwrap_or(0)
    ))?)
}
