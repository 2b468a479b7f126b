//! QEMU's machines.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{DUMP_FILE_NAME, Process, SpawnResult, into_transport};
use crate::{Error, Result};

/// With `-icount shift=0`, each instruction takes one nanosecond of emulated time.
pub(super) const MIPS: u64 = 1000;

pub(super) fn start_microbit(directory: TempDir) -> SpawnResult {
    let mut command = Command::new("qemu-system-arm");
    command.args(["-M", "microbit", "-device", "loader,file=flash.bin,addr=0,force-raw=on"]);
    start_qemu(command, directory, "QEMU (in Debian, qemu-system-arm)")
}

pub(super) fn start_virt(directory: TempDir, firmware: &[u8]) -> SpawnResult {
    fs::write(directory.path().join("firmware.bin"), firmware)?;
    File::options().write(true).open(directory.path().join("flash.bin"))?.set_len(32 << 20)?;
    let mut command = Command::new("qemu-system-riscv32");
    command.args([
        "-M",
        "virt",
        "-bios",
        "none",
        "-drive",
        "if=pflash,unit=1,format=raw,file=flash.bin",
    ]);
    command.args(["-device", "loader,file=firmware.bin,addr=0x80000000,force-raw=on,cpu-num=0"]);
    start_qemu(command, directory, "QEMU (in Debian, qemu-system-misc)")
}

fn start_qemu(mut command: Command, directory: TempDir, package: &str) -> SpawnResult {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    command.args([
        "-nodefaults",
        "-display",
        "none",
        "-icount",
        "shift=0",
        "-qmp",
        "stdio",
        "-serial",
    ]);
    command.arg(format!("tcp:{},nodelay=on", listener.local_addr()?));
    let mut process = Process::spawn(command, directory, package)?;
    // QEMU connects before it answers, so `accept` cannot block if QEMU has failed.
    execute_qmp_command(&mut process, json!({ "execute": "qmp_capabilities" }))?;
    let (stream, _) = listener.accept()?;
    // QEMU's UART stalls if it is initialized with input pending, so wait for the firmware's first
    // byte.
    stream.set_read_timeout(Some(Duration::from_secs(60)))?;
    stream.peek(&mut [0]).map_err(|_| Error::Timeout)?;
    Ok((process, into_transport(stream)?))
}

pub(super) fn dump_memory(process: &mut Process, address: u64, len: usize) -> Result<()> {
    let arguments = json!({ "val": address, "size": len, "filename": DUMP_FILE_NAME });
    execute_qmp_command(process, json!({ "execute": "memsave", "arguments": arguments }))
}

fn execute_qmp_command(process: &mut Process, command: Value) -> Result<()> {
    process.send_command(&command.to_string(), |line| {
        let reply: Value = serde_json::from_str(line).ok()?;
        let error = reply
            .get("error")
            .map(|error| Err(Error::Emulator(format!("QEMU: {}", error["desc"]))));
        error.or(reply.get("return").map(|_| Ok(())))
    })?
}
