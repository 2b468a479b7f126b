//! Cross-compiles for microcontrollers and WebAssembly.

use std::path::{Path, PathBuf};

use anyhow::Result;
use lexmote_link::Board;
use object::{Object, ObjectSection, SectionKind};
use xshell::{Cmd, Shell};

use crate::setup;

pub const CORTEX_M0: &str = "thumbv6m-none-eabi";
pub const CORTEX_M4F: &str = "thumbv7em-none-eabihf";
pub const RV32: &str = "riscv32imc-unknown-none-elf";
pub const MCU_TARGETS: [&str; 3] = [CORTEX_M0, CORTEX_M4F, RV32];
pub const TARGETS: [&str; 4] = [CORTEX_M0, CORTEX_M4F, RV32, "wasm32-unknown-unknown"];

pub const BOARDS_MANIFEST: &str = "firmware/boards/Cargo.toml";

/// Returns the name of the cargo package of `board`'s firmware.
pub fn get_package_name(board: &Board) -> String {
    format!("board-{}", board.name)
}

/// Returns `cargo SUBCOMMAND` for `package` and `target`, in the shell's current directory.
pub fn build_cargo_command<'a>(
    sh: &'a Shell,
    subcommand: &str,
    package: &str,
    target: &str,
) -> Cmd<'a> {
    setup::build_cross_cargo_command(sh)
        .args([subcommand, "-q", "-p", package, "--target", target])
        .arg("--target-dir")
        .arg(get_target_directory())
        .quiet()
}

/// Returns `cargo SUBCOMMAND --release` for `target` and a `package` of the boards' workspace.
pub fn build_board_cargo_command<'a>(
    sh: &'a Shell,
    subcommand: &str,
    package: &str,
    target: &str,
) -> Cmd<'a> {
    let arguments = ["--release", "--locked", "--manifest-path", BOARDS_MANIFEST];
    build_cargo_command(sh, subcommand, package, target).args(arguments)
}

/// Returns the cargo target directory of all cross builds.
pub fn get_target_directory() -> PathBuf {
    crate::get_workspace_root().join("target/boards")
}

/// Builds a `package` of the boards' workspace for `target`, and returns its output directory.
pub fn build_package(sh: &Shell, package: &str, target: &str) -> Result<PathBuf> {
    build_package_with(sh, package, target, None)
}

/// Builds as [`build_package`] does, with the package's cargo `feature`, if there is one.
pub fn build_package_with(
    sh: &Shell,
    package: &str,
    target: &str,
    feature: Option<&str>,
) -> Result<PathBuf> {
    build_board_cargo_command(sh, "build", package, target)
        .args(feature.map(|name| format!("--features={name}")))
        .run()?;
    Ok(get_target_directory().join(target).join("release"))
}

/// Returns the size in bytes of the code and read-only data of the ELF file `program`.
pub fn measure_code_size(program: &Path) -> Result<u64> {
    let bytes = std::fs::read(program)?;
    let is_code = |kind| {
        matches!(kind, SectionKind::Text | SectionKind::ReadOnlyData | SectionKind::ReadOnlyString)
    };
    let file = object::File::parse(&*bytes)?;
    let code_sections = file.sections().filter(|section| is_code(section.kind()));
    Ok(code_sections.map(|section| section.size()).sum())
}
