//! Unpacks Debian packages into `target/tools`. That needs no root, and conflicts with nothing.

use std::env::consts::ARCH;

use anyhow::Result;
use xshell::{Shell, cmd};

/// Unpacks `packages` and their missing dependencies, and writes a wrapper for each of `programs`.
pub(super) fn unpack_packages(sh: &Shell, programs: &[&str], packages: &[&str]) -> Result<()> {
    let tools_directory = super::get_tools_directory();
    let downloads = sh.create_temp_dir()?;
    let lists = tools_directory.join("lists");
    let root = tools_directory.join("debian");
    sh.create_dir(lists.join("partial"))?;
    let directory_options = [
        format!("-oDir::State::Lists={}", lists.display()),
        format!("-oDir::Cache={}", downloads.path().display()),
    ];
    let build_apt_command =
        || cmd!(sh, "apt-get -oAPT::Sandbox::User=root").args(&directory_options).quiet();
    eprintln!("fetching {} into {}", packages.join(" "), root.display());
    // One unreachable package source must not fail the installation.
    build_apt_command().args(["update", "-qq"]).ignore_status().run()?;

    // A dry run lists the missing packages. It removes qemu-utils, a newer version of which conflicts.
    let dry_run = build_apt_command()
        .args(["install", "-s", "--no-install-recommends", "qemu-utils-"])
        .args(packages)
        .read()?;
    let missing_packages =
        dry_run.lines().filter_map(|line| line.strip_prefix("Inst ")?.split(' ').next());
    let _directory_guard = sh.push_dir(downloads.path());
    build_apt_command().args(["download", "-qq"]).args(missing_packages).run()?;
    for file in
        sh.read_dir(".")?.into_iter().filter(|file| file.extension() == Some("deb".as_ref()))
    {
        cmd!(sh, "dpkg-deb -x {file} {root}").quiet().run()?;
    }

    let library_path = [("usr/lib", ""), ("lib", ""), ("usr/lib", "/pulseaudio")]
        .map(|(lib, subdirectory)| format!("$tools/debian/{lib}/{ARCH}-linux-gnu{subdirectory}"))
        .join(":");
    programs.iter().try_for_each(|program| {
        // If the program is in `usr/lib`, then `usr/bin` has only a script with an absolute path to it.
        let lib_file = format!("usr/lib/{program}/{program}");
        let file =
            if root.join(&lib_file).is_file() { lib_file } else { format!("usr/bin/{program}") };
        let command_line =
            format!("LD_LIBRARY_PATH=\"{library_path}\" exec \"$tools/debian/{file}\"");
        super::write_wrapper_script(sh, program, &command_line)
    })
}
