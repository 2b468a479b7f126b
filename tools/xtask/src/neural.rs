//! The tasks that build burn, which `cargo xtask test` excludes.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup;

/// Runs the transformers' tests on the CPU, and on a software Vulkan driver.
pub fn run_tests(sh: &Shell) -> Result<()> {
    let environment = setup::install_software_vulkan(sh)?;
    let packages = ["-p=lexmote-kernels", "-p=lexmote-neural", "-p=lexmote", "-p=lexmote-tests"];
    let features = "--features=lexmote/vulkan,lexmote-tests/neural";
    for targets in [&["--lib", "--test=help", "--test=teachers"][..], &["--doc"]] {
        let command = cmd!(sh, "cargo test --locked {packages...} {features}");
        command.args(targets).envs(environment.clone()).run()?;
    }
    Ok(())
}

/// Compares the outputs of `device` with those of the CPU and of `transformers`, then benchmarks
/// `encoder` against PyTorch on `row_count` rows of `data`.
pub fn benchmark_device(
    sh: &Shell,
    device: &str,
    encoder: &str,
    data: &Path,
    row_count: usize,
) -> Result<()> {
    let python = setup::install_python_packages(sh, &["torch", "transformers"])?;
    // Uses the same features as the program, so that cargo reuses the build.
    let feature = format!("--features=lexmote/{}", if device == "cpu" { "neural" } else { device });
    let bench =
        cmd!(sh, "cargo bench -q --locked -p lexmote -p lexmote-neural {feature} --bench peer --");
    Ok(bench
        .arg(python)
        .args([device, encoder])
        .arg(data)
        .arg(row_count.to_string())
        .quiet()
        .run()?)
}
