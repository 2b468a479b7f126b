//! Chips in Renode: the nRF52833, and the STM32F4, whose flash can be written, unlike QEMU's.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use super::{DUMP_FILE_NAME, Process, SpawnResult};
use crate::transport::open_port;
use crate::{Layout, Result};

/// Renode's default CPU speed, in millions of instructions per second.
pub(super) const MIPS: u64 = 100;

/// The model of a chip.
pub(super) struct Platform {
    /// The platform description, in which the serial port is called `uart`.
    description: &'static str,
    /// Monitor commands that set the registers for which Renode has no model.
    setup_commands: &'static [&'static str],
}

pub(super) static NRF52833: Platform = Platform {
    description: include_str!("nrf52833.repl"),
    setup_commands: &[
        // `NVMC.READY`.
        "sysbus WriteDoubleWord 0x4001E400 1",
        // `FICR.DEVICEID[0]`.
        "sysbus WriteDoubleWord 0x10000060 0x52833",
    ],
};

pub(super) static STM32F4: Platform = Platform {
    description: include_str!("stm32f4.repl"),
    // The flash's size, in KiB.
    setup_commands: &["sysbus WriteWord 0x1FFF7A22 1024"],
};

pub(super) fn start_chip(directory: TempDir, platform: &Platform, layout: &Layout) -> SpawnResult {
    fs::write(directory.path().join("board.repl"), platform.description)?;
    let base_address = layout.base_address;
    let directory_path = directory.path().display().to_string();
    let mut command = Command::new("renode");
    command.args(["--disable-gui", "--console", "--plain", "--hide-log"]);
    let mut process = Process::spawn(command, directory, "Renode (in conda-forge, renode-cli)")?;
    let script = [
        "mach create".into(),
        format!("machine LoadPlatformDescription \"{directory_path}/board.repl\""),
        format!("sysbus LoadBinary \"{directory_path}/flash.bin\" {base_address:#x}"),
        platform.setup_commands.join("\n"),
        format!("cpu VectorTableOffset {base_address:#x}"),
        format!("emulation CreateUartPtyTerminal \"terminal\" \"{directory_path}/serial\""),
        "connector Connect sysbus.uart terminal".into(),
        "start".into(),
    ];
    run_commands(&mut process, &script.join("\n"))?;
    Ok((process, open_port(&format!("{directory_path}/serial"))?))
}

pub(super) fn dump_memory(process: &mut Process, address: u64, len: usize) -> Result<()> {
    let path = process.directory.path().join(DUMP_FILE_NAME);
    let read_expression = format!("monitor.Machine.SystemBus.ReadBytes({address}, {len})");
    run_commands(
        process,
        &format!(
            "python \"import System; System.IO.File.WriteAllBytes(r'{}', {read_expression})\"",
            path.display()
        ),
    )
}

/// Runs `commands` in the monitor and waits for them. Renode echoes its input, so the completion
/// marker is a computed sum, which the echo does not contain.
fn run_commands(process: &mut Process, commands: &str) -> Result<()> {
    process.send_command(&format!("{commands}\npython \"print 123456 + 654321\""), |line| {
        line.contains("777777").then_some(())
    })
}
