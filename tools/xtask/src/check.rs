//! Static checks: formatting, lints, import cycles, cross builds, the no-panic proof, generated
//! files and packaging.

use anyhow::{Result, ensure};
use lexmote_link::BOARDS;
use xshell::{Shell, cmd};

use crate::cross::{self, BOARDS_MANIFEST, CORTEX_M0, MCU_TARGETS, TARGETS};
use crate::{EXCLUDE_NEURAL, c_example, cycles, exports, generate, install, scripts, setup};

const DENY_WARNINGS: [&str; 3] = ["--", "-D", "warnings"];

/// Runs the steps that lock the host's build directory last, so that CI can build the tests
/// during the others.
pub fn run(sh: &Shell) -> Result<()> {
    setup::install_programs(sh, setup::ARM_GCC)?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo fmt --all --check --manifest-path {BOARDS_MANIFEST}").run()?;
    scripts::lint_scripts(sh)?;
    lint_cross_targets(sh)?;
    generate::check_files(sh)?;
    prove_no_panic(sh)?;
    c_example::run(sh)?;
    exports::run(sh)?;
    install::check_documented_firmware(sh)?;
    cycles::check_crates(sh)?;
    lint_host_crates(sh)?;
    install::package_crates(sh).map(drop)
}

fn lint_host_crates(sh: &Shell) -> Result<()> {
    let build_clippy = || cmd!(sh, "cargo clippy --locked");
    build_clippy()
        .args(["--workspace", "--all-targets", "--all-features"])
        .args(DENY_WARNINGS)
        .run()?;
    build_clippy().args(["-p=lexmote", "--no-default-features"]).args(DENY_WARNINGS).run()?;
    let doc =
        cmd!(sh, "cargo doc --workspace --no-deps --locked --exclude lexmote {EXCLUDE_NEURAL...}");
    Ok(doc.env("RUSTDOCFLAGS", "-Dwarnings").run()?)
}

fn lint_cross_targets(sh: &Shell) -> Result<()> {
    let cross_cargo = |subcommand, package, target| {
        cross::build_cargo_command(sh, subcommand, package, target).arg("--locked")
    };
    for target in TARGETS {
        cross_cargo("build", "lexmote-core", target).run()?;
        cross_cargo("clippy", "lexmote-core", target).args(DENY_WARNINGS).run()?;
    }
    for feature in [
        "cleaning",
        "stemmers",
        "ensembles",
        "trees",
        "kernels",
        "networks",
        "low-rank",
        "recurrent",
    ] {
        cross_cargo("clippy", "lexmote-core", CORTEX_M0)
            .args(["--features", feature])
            .args(DENY_WARNINGS)
            .run()?;
    }
    for target in MCU_TARGETS {
        cross_cargo("clippy", "lexmote-device", target)
            .arg("--all-features")
            .args(DENY_WARNINGS)
            .run()?;
        cross_cargo("clippy", "lexmote-c", target).args(DENY_WARNINGS).run()?;
        // The handles' sizes are checked only in a build.
        cross_cargo("build", "lexmote-c", target)
            .args(["--profile=firmware", "--all-features"])
            .run()?;
    }
    let test_programs = ["gauge", "baseline", "proof"].map(|package| (package.into(), CORTEX_M0));
    for (package, target) in BOARDS
        .iter()
        .map(|board| (cross::get_package_name(board), board.target))
        .chain(test_programs)
    {
        cross::build_board_cargo_command(sh, "clippy", &package, target)
            .arg("--all-features")
            .args(DENY_WARNINGS)
            .run()?;
    }
    Ok(())
}

/// Links the `proof` program, which fails if a panic is reachable. A negative control must fail.
fn prove_no_panic(sh: &Shell) -> Result<()> {
    let negative_control =
        cross::build_board_cargo_command(sh, "build", "proof", CORTEX_M0).arg("--features=control");
    let stderr = negative_control.ignore_status().read_stderr()?;
    ensure!(
        stderr.contains("a_panic_is_reachable"),
        "the no-panic proof did not detect the panic in its negative control"
    );
    for target in MCU_TARGETS {
        cross::build_package_with(sh, "proof", target, Some("all-models"))?;
        cross::build_package(sh, "proof", target)?;
    }
    println!("the core cannot panic");
    Ok(())
}
