//! Runs the `lexmote` program in a temporary directory.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::example;
use crate::kiosk::KioskServer;

/// A temporary working directory for the `lexmote` program.
pub struct CliFixture(TempDir);

impl Default for CliFixture {
    /// Creates a directory that contains the example `reviews.csv` and `model.lxm`.
    fn default() -> Self {
        let fixture = Self(TempDir::new().unwrap());
        fixture.write("reviews.csv", example::CSV);
        fixture.write("model.lxm", example::MODEL);
        fixture
    }
}

impl CliFixture {
    /// Returns the path of the file `name` in the working directory.
    pub fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes `bytes` to the file `name`, creating its parent directories.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.get_path(name).parent().unwrap()).unwrap();
        fs::write(self.get_path(name), bytes).unwrap();
    }

    /// Returns the bytes of the file `name`.
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.get_path(name)).unwrap()
    }

    /// Returns the contents of the UTF-8 file `name`.
    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Builds a `lexmote` command. `arguments` is split at spaces, and `~` escapes a space.
    pub fn create_command(&self, arguments: &str) -> Command {
        let program = std::env::var_os("CARGO_BIN_EXE_lexmote-under-test");
        let mut command = Command::new(program.expect("run the tests with `cargo test`"));
        command.args(arguments.split(' ').map(|argument| argument.replace('~', " ")));
        command.current_dir(&self.0).env("LEXMOTE_HOME", "home");
        command
    }

    /// Builds a `lexmote` command whose files are limited to `max_blocks` by `ulimit -f`, which
    /// simulates a full disk without privileges.
    pub fn create_command_with_file_limit(&self, max_blocks: usize, arguments: &str) -> Command {
        let program_command = self.create_command(arguments);
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("trap '' XFSZ; ulimit -f {max_blocks}; exec \"$@\""), "sh"]);
        shell.arg(program_command.get_program()).args(program_command.get_args());
        shell.current_dir(&self.0).env("LEXMOTE_HOME", "home");
        shell
    }

    /// Starts `lexmote kiosk` with `options`, and logs in as the owner.
    pub fn start_kiosk(&self, options: &str) -> KioskServer {
        KioskServer::start(self.create_command(format!("kiosk --listen 0 {options}").trim()))
            .sign_in()
    }

    /// Runs `lexmote` with `arguments`, asserts success, and returns its stdout and stderr.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.create_command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(status.success(), "{arguments}: {stderr}");
        (stdout, stderr)
    }

    /// Runs `lexmote` with `arguments`, asserts success, and returns its stdout.
    #[track_caller]
    pub fn run_stdout(&self, arguments: &str) -> String {
        self.run(arguments).0
    }

    /// Runs `lexmote` with `arguments` and `--json`, asserts success, and parses its stdout.
    #[track_caller]
    pub fn run_json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run_stdout(&format!("{arguments} --json"))).unwrap()
    }

    /// Runs `lexmote` with `arguments`, and asserts that it exits with code 1 or 2 and an error
    /// message that contains `expected_message`.
    #[track_caller]
    pub fn assert_fails_with(&self, arguments: &str, expected_message: &str) {
        let output = self.create_command(arguments).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(1 | 2)),
            "{arguments}: {}: {stderr}",
            output.status
        );
        let error = stderr.split_once("error: ").map_or("", |parts| parts.1);
        assert!(
            error.contains(expected_message),
            "{arguments}: expected {expected_message:?} in: {stderr}"
        );
    }
}
