//! The Raspberry Pi Pico in the npm package rp2040js, on Node.js.

use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use super::{DUMP_FILE_NAME, Process, SpawnResult, into_transport};
use crate::Result;

/// The script gives each instruction one cycle at 125 MHz.
pub(super) const MIPS: u64 = 125;

const SCRIPTS: [(&str, &str); 3] = [
    ("pico.cjs", include_str!("pico.cjs")),
    ("boot-rom.cjs", include_str!("boot-rom.cjs")),
    ("usb-host.cjs", include_str!("usb-host.cjs")),
];

pub(super) fn start_pico(directory: TempDir) -> SpawnResult {
    for (name, source) in SCRIPTS {
        fs::write(directory.path().join(name), source)?;
    }
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let mut command = Command::new("node");
    command.arg("pico.cjs").arg(listener.local_addr()?.port().to_string()).arg(env::current_dir()?);
    let mut process = Process::spawn(command, directory, "Node.js 26 or later")?;
    // The script connects before it answers, so `accept` cannot block if it has failed.
    run_command(&mut process, "start")?;
    Ok((process, into_transport(listener.accept()?.0)?))
}

pub(super) fn dump_memory(process: &mut Process, address: u64, len: usize) -> Result<()> {
    run_command(process, &format!("dump {address} {len} {DUMP_FILE_NAME}"))
}

fn run_command(process: &mut Process, command: &str) -> Result<()> {
    process.send_command(command, |line| (line == "ok").then_some(()))
}
