//! Provides a cross-compiling toolchain: the active one with rustup's targets, or else a fallback
//! from conda-forge.

use std::env::join_paths;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result};
use wait_timeout::ChildExt;
use xshell::{Cmd, Shell, cmd};

/// Without a network, rustup may hang.
const RUSTUP_TIMEOUT: Duration = Duration::from_secs(120);
/// The latest Rust on conda-forge. `core` builds only with the compiler of the same version.
const FALLBACK_VERSION: &str = "1.96.0";

/// The `bin` directory of the fallback toolchain, if that is in use.
static FALLBACK_BIN_DIRECTORY: OnceLock<PathBuf> = OnceLock::new();

/// Returns a `cargo` command of the toolchain that [`install_targets`] selected.
pub fn build_cross_cargo_command(sh: &Shell) -> Cmd<'_> {
    build_cross_command(sh, "cargo")
}

/// Returns a command for a `program` of the toolchain that [`install_targets`] selected.
pub fn build_cross_command<'a>(sh: &'a Shell, program: &str) -> Cmd<'a> {
    let fallback = FALLBACK_BIN_DIRECTORY.get().cloned();
    let path = join_paths(fallback.into_iter().chain(super::list_path_directories(sh)));
    sh.cmd(program).env("PATH", path.expect("the directories contain no PATH separator"))
}

/// Makes `targets` available: with rustup if possible, or else in the fallback toolchain. Installing
/// that toolchain removes `build_directory`, the output of earlier cross builds.
pub fn install_targets(sh: &Shell, targets: &[&str], build_directory: &Path) -> Result<()> {
    let _lock = super::lock_tools_directory(sh)?;
    let active_sysroot = PathBuf::from(cmd!(sh, "rustc --print sysroot").read()?);
    let fallback_sysroot = super::get_tools_directory().join(format!("rust-{FALLBACK_VERSION}"));
    if !has_all_targets(&active_sysroot, targets)
        && !has_all_targets(&fallback_sysroot, targets)
        && let Ok(mut rustup) = Command::new("rustup").args(["target", "add"]).args(targets).spawn()
        && rustup.wait_timeout(RUSTUP_TIMEOUT)?.is_none()
    {
        rustup.kill()?;
        rustup.wait()?;
    }
    if has_all_targets(&active_sysroot, targets) {
        return Ok(());
    }
    FALLBACK_BIN_DIRECTORY.get_or_init(|| fallback_sysroot.join("bin"));
    if !has_all_targets(&fallback_sysroot, targets) {
        eprintln!("rustup installed no cross targets, so Rust {FALLBACK_VERSION} cross-compiles");
        install_fallback_toolchain(sh, &fallback_sysroot, targets, build_directory)
            .with_context(|| format!("run `rustup target add {}`", targets.join(" ")))?;
    }
    Ok(())
}

/// Adds `target` to the toolchain that [`install_targets`] selected, unless it is installed.
pub fn add_target(sh: &Shell, target: &str) -> Result<()> {
    let _lock = super::lock_tools_directory(sh)?;
    let sysroot = build_cross_command(sh, "rustc").arg("--print=sysroot").read()?;
    let library_directory = get_library_directory(Path::new(&sysroot), target);
    match FALLBACK_BIN_DIRECTORY.get() {
        _ if library_directory.is_dir() => Ok(()),
        Some(_) => build_core(sh, target, &library_directory),
        None => Ok(cmd!(sh, "rustup target add {target}").run()?),
    }
}

fn get_library_directory(sysroot: &Path, target: &str) -> PathBuf {
    sysroot.join("lib/rustlib").join(target).join("lib")
}

fn has_all_targets(sysroot: &Path, targets: &[&str]) -> bool {
    targets.iter().all(|target| get_library_directory(sysroot, target).is_dir())
}

/// Installs Rust from conda-forge into `sysroot`, and builds its `core` for each of `targets`.
fn install_fallback_toolchain(
    sh: &Shell,
    sysroot: &Path,
    targets: &[&str],
    build_directory: &Path,
) -> Result<()> {
    let host = cmd!(sh, "rustc --print host-tuple").read()?;
    let [compiler, sources, host_std] = ["rust", "rust-src", &format!("rust-std-{host}")]
        .map(|name| format!("{name}={FALLBACK_VERSION}"));
    sh.remove_path(sysroot)?;
    // Cargo would not detect that these artifacts were built against another `core`.
    sh.remove_path(build_directory)?;
    super::create_conda_environment(sh, sysroot, &["--no-deps", &compiler, &sources, &host_std])?;
    targets
        .iter()
        .try_for_each(|target| build_core(sh, target, &get_library_directory(sysroot, target)))
}

/// Builds Rust's `core` for `target`, and copies the artifacts into `library_directory`.
fn build_core(sh: &Shell, target: &str, library_directory: &Path) -> Result<()> {
    let build_directory = sh.create_temp_dir()?;
    let _directory_guard = sh.push_dir(build_directory.path());
    sh.write_file("Cargo.toml", "[package]\nname = \"empty\"\nedition = \"2024\"\n[workspace]\n")?;
    sh.write_file("src/lib.rs", "#![no_std]\n")?;
    build_cross_cargo_command(sh)
        .args(["build", "-q", "--release", "--target", target, "--target-dir=built"])
        .args(["-Zbuild-std=core", "-Zbuild-std-features=compiler-builtins-mem"])
        .envs([("RUSTC_BOOTSTRAP", "1"), ("RUSTFLAGS", "-Cembed-bitcode=yes")])
        .run()?;
    sh.create_dir(library_directory)?;
    let artifacts = sh.read_dir(format!("built/{target}/release/deps"))?;
    Ok(artifacts.iter().try_for_each(|file| sh.copy_file(file, library_directory))?)
}
