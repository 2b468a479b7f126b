//! Builds the `lexmote` program that the benchmarks run.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

/// Builds `lexmote` in release mode with its default features, and returns its path.
pub fn build_lexmote(sh: &Shell) -> Result<PathBuf> {
    build_lexmote_with(sh, &[])
}

/// Builds `lexmote` in release mode with extra `cargo_arguments`, and returns its path.
pub fn build_lexmote_with(sh: &Shell, cargo_arguments: &[&str]) -> Result<PathBuf> {
    cmd!(sh, "cargo build -q --release --locked --target-dir target {cargo_arguments...}")
        .quiet()
        .run()?;
    Ok(sh.current_dir().join("target/release/lexmote"))
}
