//! Runs the import cycle check of `tools/cycles` on every crate.

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::cross::BOARDS_MANIFEST;

/// Checks every library, program, test and example of both workspaces.
pub fn check_crates(sh: &Shell) -> Result<()> {
    let mut root_files = list_root_files(sh, "Cargo.toml")?;
    root_files.extend(list_root_files(sh, BOARDS_MANIFEST)?);
    cmd!(sh, "cargo run -q --locked -p cycles -- {root_files...}").quiet().run()?;
    Ok(())
}

/// Returns the root source file of each cargo target in the workspace of `manifest`.
fn list_root_files(sh: &Shell, manifest: &str) -> Result<Vec<String>> {
    let json = cmd!(sh, "cargo metadata --no-deps --format-version 1 --manifest-path {manifest}")
        .read()?;
    let metadata: Value = serde_json::from_str(&json)?;
    let mut root_files = Vec::new();
    for package in metadata["packages"].as_array().context("cargo metadata has no `packages`")? {
        for target in package["targets"].as_array().context("a package has no `targets`")? {
            root_files
                .push(target["src_path"].as_str().context("a target has no `src_path`")?.into());
        }
    }
    Ok(root_files)
}
