//! Installs the tools that the tasks need. Except for `rustup target add`, it changes nothing outside `target`.

mod debian;
mod targets;

use std::env::{join_paths, split_paths};
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use targets::{add_target, build_cross_cargo_command, build_cross_command, install_targets};
use xshell::{Shell, cmd};

/// Programs, each with the Debian package that provides it.
type Programs = &'static [(&'static str, &'static str)];

pub const QEMU: Programs =
    &[("qemu-system-arm", "qemu-system-arm"), ("qemu-system-riscv32", "qemu-system-misc")];
pub const ARM_GCC: Programs =
    &[("arm-none-eabi-gcc", "gcc-arm-none-eabi"), ("arm-none-eabi-ar", "binutils-arm-none-eabi")];
pub const RISCV_GCC: Programs = &[("riscv64-unknown-elf-gcc", "gcc-riscv64-unknown-elf")];
pub const CHROMIUM: Programs = &[("chromium", "chromium"), ("chromedriver", "chromium-driver")];
pub const SHELLCHECK: Programs = &[("shellcheck", "shellcheck")];
pub const FASTTEXT: Programs = &[("fasttext", "fasttext")];
pub const GNU_TIME: Programs = &[("time", "time")];
/// The Pico's emulator. `.cargo/config.toml` puts the installed packages in `NODE_PATH`.
pub const RP2040JS: &str = "rp2040js@1";

fn get_tools_directory() -> PathBuf {
    crate::get_workspace_root().join("target/tools")
}

/// Waits for other tasks' installations, and excludes them until the returned file is dropped.
fn lock_tools_directory(sh: &Shell) -> Result<File> {
    let file = File::create(sh.create_dir(get_tools_directory())?.join("lock"))?;
    file.lock()?;
    Ok(file)
}

/// Installs those of `required` that are not on the PATH.
pub fn install_programs(sh: &Shell, required: Programs) -> Result<()> {
    let _lock = lock_tools_directory(sh)?;
    add_to_path(sh, &get_tools_directory().join("bin"))?;
    let (programs, packages): (Vec<_>, Vec<_>) =
        required.iter().copied().filter(|(program, _)| !is_on_path(sh, program)).unzip();
    if programs.is_empty() {
        return Ok(());
    }
    debian::unpack_packages(sh, &programs, &packages).with_context(|| {
        format!("put {} on the PATH (in Debian and Ubuntu: apt install {}; in Homebrew, QEMU is `qemu`)", programs.join(" and "), packages.join(" "))
    })
}

pub fn install_renode(sh: &Shell) -> Result<()> {
    let _lock = lock_tools_directory(sh)?;
    let directory = get_tools_directory().join("renode");
    if !is_on_path(sh, "renode") {
        create_conda_environment(sh, &directory, &["renode-cli"])
            .context("put Renode on the PATH, as `renode`")?;
        let environment = r#"CONDA_PREFIX="$tools/renode" DOTNET_ROOT="$tools/renode/lib/dotnet""#;
        write_wrapper_script(
            sh,
            "renode",
            &format!(r#"{environment} exec "$tools/renode/bin/renode""#),
        )?;
    }
    Ok(())
}

/// Installs Mesa's software Vulkan driver, and returns the environment variables that select only it.
pub fn install_software_vulkan(sh: &Shell) -> Result<[(&'static str, PathBuf); 2]> {
    let _lock = lock_tools_directory(sh)?;
    let directory = get_tools_directory().join("vulkan");
    let driver =
        directory.join(format!("share/vulkan/icd.d/lvp_icd.{}.json", std::env::consts::ARCH));
    if !driver.exists() {
        create_conda_environment(sh, &directory, &["mesa-lavapipe", "libvulkan-loader"])
            .context("this needs Linux and micromamba, to fetch a Vulkan driver")?;
    }
    Ok([("VK_DRIVER_FILES", driver), ("LD_LIBRARY_PATH", directory.join("lib"))])
}

/// Installs `packages` into a private virtual environment, and returns the path of its interpreter.
pub fn install_python_packages(sh: &Shell, packages: &[&str]) -> Result<PathBuf> {
    let _lock = lock_tools_directory(sh)?;
    let directory = get_tools_directory().join("python");
    let python = directory.join("bin/python");
    if !python.exists() {
        cmd!(sh, "python3 -m venv {directory}")
            .run()
            .context("install Python 3, with its venv module")?;
    }
    cmd!(sh, "{python} -m pip install -q --disable-pip-version-check {packages...}").run()?;
    Ok(python)
}

/// Installs `packages` privately, and returns the directory that contains their `node_modules`.
pub fn install_npm_packages(sh: &Shell, packages: &[&str]) -> Result<PathBuf> {
    let _lock = lock_tools_directory(sh)?;
    let directory = sh.create_dir(get_tools_directory().join("node"))?;
    cmd!(sh, "npm install --silent --no-audit --no-fund --prefix {directory} {packages...}")
        .run()
        .context("install Node.js 26 or later, with npm")?;
    Ok(directory)
}

/// Installs `program` from crates.io, unless it is on the PATH.
pub fn install_cargo_program(sh: &Shell, program: &str) -> Result<()> {
    let _lock = lock_tools_directory(sh)?;
    if !is_on_path(sh, program) {
        cmd!(sh, "cargo install -q --debug --locked {program} --root")
            .arg(get_tools_directory())
            .run()?;
    }
    Ok(())
}

/// Puts a script called `program` on the PATH. It runs `command_line`, in which `$tools` is the
/// tools directory, with its arguments appended.
fn write_wrapper_script(sh: &Shell, program: &str, command_line: &str) -> Result<()> {
    let script = get_tools_directory().join("bin").join(program);
    sh.write_file(
        &script,
        format!("#!/bin/sh\ntools=\"$(dirname \"$0\")/..\"\n{command_line} \"$@\"\n"),
    )?;
    Ok(cmd!(sh, "chmod +x {script}").quiet().run()?)
}

fn create_conda_environment(sh: &Shell, directory: &Path, arguments: &[&str]) -> Result<()> {
    Ok(cmd!(sh, "micromamba create -q -y -p {directory} -c conda-forge {arguments...}").run()?)
}

fn list_path_directories(sh: &Shell) -> Vec<PathBuf> {
    split_paths(&sh.var_os("PATH").unwrap_or_default()).collect()
}

fn is_on_path(sh: &Shell, program: &str) -> bool {
    list_path_directories(sh).iter().any(|directory| {
        directory.join(program).with_extension(std::env::consts::EXE_EXTENSION).is_file()
    })
}

/// Appends `directory` to this process's PATH, so that both shell commands and emulators find it.
#[allow(unsafe_code)]
fn add_to_path(sh: &Shell, directory: &Path) -> Result<()> {
    let path = join_paths(list_path_directories(sh).into_iter().chain([directory.into()]))?;
    // SAFETY: other threads of xtask read the environment only through `std`, which locks it.
    unsafe { std::env::set_var("PATH", path) };
    Ok(())
}
