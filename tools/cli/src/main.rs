//! The `lexmote` program.

fn main() -> std::process::ExitCode {
    lexmote::run()
}
