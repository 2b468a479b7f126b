//! Emulated boards, in QEMU, Renode and rp2040js.

mod qemu;
mod renode;
mod rp2040js;

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use lexmote_io::files::{CleanupGuard, CleanupRegistry};
use tempfile::TempDir;

use crate::board::Machine;
use crate::transport::READ_TIMEOUT;
use crate::{Board, Error, Layout, Result, Transport};

/// A running emulated board. Dropping it kills the emulator, like a power cut.
pub struct Emulator {
    machine: Machine,
    layout: Layout,
    process: Process,
}

impl Emulator {
    /// Starts `board` with the contents `flash`, and returns the emulator and its serial port.
    ///
    /// # Errors
    ///
    /// [`Error::Emulator`] if the board has no emulator or it cannot start, and [`Error::Timeout`]
    /// if the firmware does not start its serial port.
    pub fn start(board: &Board, flash: &[u8]) -> Result<(Self, Box<dyn Transport>)> {
        let no_emulator_error =
            || Error::Emulator(format!("there is no emulator for {}", board.name));
        let machine = board.machine.ok_or_else(no_emulator_error)?;
        let layout = board.read_layout()?;
        let directory = TempDir::new()?;
        fs::write(directory.path().join("flash.bin"), flash)?;
        let (process, transport) = match machine {
            Machine::QemuMicrobit => qemu::start_microbit(directory)?,
            Machine::QemuVirt => qemu::start_virt(directory, &flash[..layout.config.start])?,
            Machine::RenodeNrf52833 => renode::start_chip(directory, &renode::NRF52833, &layout)?,
            Machine::RenodeStm32f4 => renode::start_chip(directory, &renode::STM32F4, &layout)?,
            Machine::Rp2040js => rp2040js::start_pico(directory)?,
        };
        Ok((Self { machine, layout, process }, transport))
    }

    /// Returns the instructions executed per microsecond of emulated time.
    pub fn instructions_per_microsecond(&self) -> u64 {
        match self.machine {
            Machine::QemuMicrobit | Machine::QemuVirt => qemu::MIPS,
            Machine::RenodeNrf52833 | Machine::RenodeStm32f4 => renode::MIPS,
            Machine::Rp2040js => rp2040js::MIPS,
        }
    }

    /// Reads `len` bytes of memory at `address`, as a debug probe would.
    ///
    /// # Errors
    ///
    /// [`Error::Emulator`] if the emulator has exited or rejects the command.
    pub fn read_memory(&mut self, address: u64, len: usize) -> Result<Vec<u8>> {
        let dump_memory = match self.machine {
            Machine::QemuMicrobit | Machine::QemuVirt => qemu::dump_memory,
            Machine::RenodeNrf52833 | Machine::RenodeStm32f4 => renode::dump_memory,
            Machine::Rp2040js => rp2040js::dump_memory,
        };
        dump_memory(&mut self.process, address, len)?;
        Ok(fs::read(self.process.directory.path().join(DUMP_FILE_NAME))?)
    }

    /// Reads the board's entire flash.
    ///
    /// # Errors
    ///
    /// Any error of [`Self::read_memory`].
    pub fn read_flash(&mut self) -> Result<Vec<u8>> {
        self.read_memory(self.layout.base_address, self.layout.flash_len)
    }
}

/// A started emulator and its serial port.
type SpawnResult = Result<(Process, Box<dyn Transport>)>;

const DUMP_FILE_NAME: &str = "dump.bin";
const STDERR_FILE_NAME: &str = "errors.txt";

/// An emulator process that runs in a temporary directory, and reads commands from its standard
/// input.
struct Process {
    child: Arc<Mutex<Child>>,
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
    directory: TempDir,
    /// Kills the process and removes the directory on a signal, which skips destructors.
    _cleanup: CleanupGuard,
}

impl Process {
    /// Spawns `command` in `directory`. `package` names what to install if the program is missing.
    fn spawn(mut command: Command, directory: TempDir, package: &str) -> Result<Self> {
        command.current_dir(&directory).stdin(Stdio::piped()).stdout(Stdio::piped());
        let registry = CleanupRegistry::lock();
        let spawned =
            command.stderr(File::create(directory.path().join(STDERR_FILE_NAME))?).spawn();
        let mut child = spawned.map_err(|error| {
            let cause = if error.kind() == ErrorKind::NotFound {
                format!("not on the PATH; install {package}")
            } else {
                error.to_string()
            };
            Error::Emulator(format!("{}: {cause}", command.get_program().display()))
        })?;
        let (stdin, stdout) =
            child.stdin.take().zip(child.stdout.take()).expect("stdin and stdout are piped");
        let child = Arc::new(Mutex::new(child));
        let shared_child = child.clone();
        let directory_path = directory.path().to_owned();
        let _cleanup = registry.register(move || {
            kill_child(&shared_child);
            _ = fs::remove_dir_all(directory_path);
        });
        Ok(Self { child, stdin, stdout: BufReader::new(stdout), directory, _cleanup })
    }

    /// Sends `command`, and reads output lines until `parse_response` accepts one.
    fn send_command<T>(
        &mut self,
        command: &str,
        parse_response: impl Fn(&str) -> Option<T>,
    ) -> Result<T> {
        let write_result = writeln!(self.stdin, "{command}");
        let lines = io::BufRead::split(&mut self.stdout, b'\n').map_while(io::Result::ok);
        let response = lines
            .take_while(|_| write_result.is_ok())
            .find_map(|line| parse_response(&String::from_utf8_lossy(&line)));
        response.ok_or_else(|| {
            let stderr = fs::read_to_string(self.directory.path().join(STDERR_FILE_NAME))
                .unwrap_or_default();
            Error::Emulator(format!("the emulator stopped: {}", stderr.trim()))
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Renode may run under a wrapper script, in which case a kill would not reach it. The
        // other emulators ignore this command.
        _ = writeln!(self.stdin, "quit");
        kill_child(&self.child);
    }
}

/// Sets the options with which `stream` can serve as an emulator's serial port.
fn into_transport(stream: TcpStream) -> Result<Box<dyn Transport>> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(READ_TIMEOUT))?;
    Ok(Box::new(stream))
}

fn kill_child(child: &Mutex<Child>) {
    let mut child = child.lock().unwrap_or_else(PoisonError::into_inner);
    _ = child.kill();
    _ = child.wait();
}
