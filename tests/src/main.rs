//! The `lexmote` program, as a target of this package: Cargo rebuilds it before any of the tests
//! run, with their profile and features, and gives them its path.

fn main() -> std::process::ExitCode {
    lexmote::run()
}
