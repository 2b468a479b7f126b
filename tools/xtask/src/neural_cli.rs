//! Runs a build of `lexmote` with the feature `neural`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;
use xshell::{Cmd, Shell};

/// A `lexmote` program that supports transformers, with a persistent working directory.
pub struct NeuralCli<'a> {
    sh: &'a Shell,
    program: PathBuf,
    /// Caches the teachers and their predictions until it is deleted, because they are slow to compute.
    pub directory: PathBuf,
}

impl<'a> NeuralCli<'a> {
    /// Builds the program, and creates `directory` if it does not exist.
    pub fn new(sh: &'a Shell, directory: &str) -> Result<Self> {
        let program = crate::release_build::build_lexmote_with(sh, &["--features=neural"])?;
        Ok(Self { sh, program, directory: sh.create_dir(directory)? })
    }

    /// Returns a `lexmote` command with the space-separated `arguments`.
    pub fn build_command(&self, arguments: &str) -> Cmd<'a> {
        let command = self.sh.cmd(&self.program).args(arguments.split(' '));
        command.env("LEXMOTE_HOME", &self.directory).quiet()
    }

    /// Runs a training `command` with `output_name` as its output, unless that is a cached teacher.
    /// Returns the output's path.
    pub fn train_unless_cached(&self, output_name: &str, command: Cmd<'_>) -> Result<PathBuf> {
        let path = self.directory.join(output_name);
        if !path.join("teacher.json").exists() {
            let output = command.arg("-o").arg(&path).ignore_status().output()?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
        Ok(path)
    }

    /// Evaluates `model` on `data`, and returns the JSON metrics of each task.
    pub fn evaluate_tasks(&self, model: &Path, data: &Path) -> Result<Vec<Value>> {
        let json = self.build_command("eval --json").arg(model).arg(data).ignore_stderr().read()?;
        Ok(serde_json::from_value(serde_json::from_str::<Value>(&json)?["tasks"].take())?)
    }
}
