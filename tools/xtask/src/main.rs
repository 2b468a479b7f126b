//! lexmote's development tasks. Each installs its tools under `target/tools`, or reports what is missing.

mod bench;
mod c_example;
mod check;
mod cross;
mod cycles;
mod exports;
mod families;
mod fuzz;
mod generate;
mod guard;
mod install;
mod neural;
mod neural_cli;
mod prebuilt;
mod profile;
mod release_build;
mod scripts;
mod setup;
mod speed_limits;
mod starters;
mod stemmers;
mod suite;
mod unicode;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use xshell::{Shell, cmd};

/// Cargo arguments that exclude the crates which `cargo xtask neural` tests.
const EXCLUDE_NEURAL: [&str; 2] = ["--exclude=lexmote-kernels", "--exclude=lexmote-neural"];

/// lexmote's development tasks
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    suite: suite::Suite,
}

#[derive(Subcommand)]
enum Command {
    /// Run every test, on the host and on emulated boards
    Test,
    /// Test the kiosk's pages in headless Chromium
    Browser {
        /// Save a screenshot of each page in this directory
        #[arg(long, value_name = "DIR")]
        screenshots: Option<PathBuf>,
    },
    /// Build the transformers, and test them on the CPU and on Vulkan
    Neural,
    /// Compare a GPU's outputs with the CPU's, then benchmark BERT-base on it against PyTorch
    Gpu {
        #[arg(default_value = "cuda", value_parser = ["cuda", "vulkan"])]
        device: String,
    },
    /// Check formatting, lints, import cycles, every target and feature, the no-panic proof, and packaging
    Check,
    /// Check that no crate has an import cycle among sibling modules
    Cycles,
    /// Compile exported libraries with GCC, CMake and cargo, and run them on the host and in QEMU
    Exports,
    /// Install lexmote from git and from its packages, and build a new firmware from the docs
    Install,
    /// Fuzz the parsers with cargo-fuzz
    Fuzz {
        /// The fuzz targets to run [default: all]
        #[arg(value_parser = fuzz::TARGETS)]
        targets: Vec<String>,
        /// Duration of each target's run
        #[arg(long, default_value_t = 60)]
        seconds: u32,
    },
    /// Check accuracy, code size, RAM and instruction count against their limits
    Guard,
    /// Rebuild the generated files: Unicode tables, example model, C header and libraries, firmware images
    Generate,
    /// Retrain the built-in models
    Starters {
        /// Names of the models [default: all]
        #[arg(value_parser = Vec::from_iter(lexmote_train::PretrainedModel::list_models().map(|model| model.name)))]
        names: Vec<String>,
    },
    /// Run the board tests on the STM32F4, in Renode
    Stm32f4,
    /// Run the board tests on the micro:bit v2, in Renode
    MicrobitV2,
    /// Run benchmarks; see docs/benchmarks.md
    Bench {
        /// The benchmarks to run [default: all]
        parts: Vec<bench::Part>,
        #[command(flatten)]
        students: bench::teachers::StudentArgs,
    },
}

fn main() -> ExitCode {
    let Err(error) = run(Cli::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn get_workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask is in tools/")
}

fn run(Cli { command, suite }: Cli) -> Result<()> {
    std::env::set_current_dir(get_workspace_root())?;
    let sh = &Shell::new()?;
    setup::install_targets(sh, &cross::TARGETS, &cross::get_target_directory())?;
    setup::install_programs(sh, setup::QEMU)?;
    match command {
        Command::Test => {
            setup::install_npm_packages(sh, &[setup::RP2040JS])?;
            cmd!(sh, "cargo test --workspace {EXCLUDE_NEURAL...} --locked").run()?;
            let (model, data) = generate::train_example_model()?;
            profile::measure_model(sh, &model, &data.texts().collect::<Vec<_>>())?;
            families::run(sh, &data)?;
            println!("the core gives the host's scores on an emulated Cortex-M0");
        }
        Command::Browser { screenshots } => {
            setup::install_programs(sh, setup::CHROMIUM)?;
            let directory = screenshots.map(|path| sh.create_dir(path)).transpose()?;
            cmd!(
                sh,
                "cargo test --workspace {EXCLUDE_NEURAL...} --locked --test kiosk -- --ignored"
            )
            .envs(directory.map(|path| ("SCREENSHOTS", path)))
            .run()?;
        }
        Command::Starters { names } => starters::write_models(sh, &suite, &names)?,
        Command::Neural => neural::run_tests(sh)?,
        Command::Gpu { device } => {
            neural::benchmark_device(
                sh,
                &device,
                "untrained",
                &suite.get_split_path("tweets", "train")?,
                8000,
            )?;
        }
        Command::Check => check::run(sh)?,
        Command::Cycles => cycles::check_crates(sh)?,
        Command::Exports => exports::run(sh)?,
        Command::Install => install::run(sh)?,
        Command::Fuzz { targets, seconds } => fuzz::run(sh, &targets, seconds)?,
        Command::Guard => guard::run(sh, &suite)?,
        Command::Generate => generate::write_files(sh)?,
        Command::Stm32f4 => run_renode_tests(sh, "stm32f4")?,
        Command::MicrobitV2 => run_renode_tests(sh, "microbit_v2")?,
        Command::Bench { parts, students } => bench::run(sh, &suite, &parts, &students)?,
    }
    Ok(())
}

/// Runs the board tests that need Renode and have `filter` in their names.
fn run_renode_tests(sh: &Shell, filter: &str) -> Result<()> {
    setup::install_renode(sh)?;
    let selection = ["--test=boards", "--", "--ignored", filter];
    Ok(cmd!(sh, "cargo test --workspace {EXCLUDE_NEURAL...} --locked {selection...}").run()?)
}
