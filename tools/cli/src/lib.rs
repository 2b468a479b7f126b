//! The `lexmote` command line. Each command parses, calls the library and prints.

mod advice;
mod args;
mod commands;
mod console;
mod interrupt;
mod output;
mod probe;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// A transformer allocates and frees megabytes at every step. The system allocator would return them
/// to the kernel each time.
#[cfg(feature = "neural")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Trains text classifiers of a few kilobytes, for microcontrollers and kiosks.
#[derive(Parser)]
#[command(
    version,
    bin_name = "lexmote",
    after_help = "Examples:\n  echo 'Lovely coffee' | lexmote predict en\n  lexmote train reviews.csv -o reviews.lxm\n  lexmote kiosk"
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Number of threads; results do not depend on it [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// Parses the arguments of the process, runs the command, and returns its exit code.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    // This thread is one of the workers, so `--threads 1` starts no other.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(cli.threads.map_or(0, usize::from))
        .use_current_thread();
    let result = pool.build_global().map_err(Into::into).and_then(|()| cli.command.run());
    // An error after a signal is usually its consequence, such as an emulator that it also ended.
    interrupt::exit_if_signalled();
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            console::print_notice("error", &advice::format_error(&error));
            ExitCode::FAILURE
        }
    }
}

/// Whether `error` means that the reader closed the output pipe, as `head` does.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(lexmote_train::Error::Output(cause)) => Some(cause),
        _ => error.downcast_ref::<std::io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
}
