//! Tests the help texts, manual pages and shell completions.

use std::process::Command;

/// Runs `lexmote` with `arguments`, asserts that it succeeds, and returns its standard output.
fn run_lexmote(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_lexmote")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{arguments:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Asserts that the help of `command` and of each of its subcommands has an example. Returns the
/// number of commands checked.
fn assert_help_has_examples(command: &[&str]) -> usize {
    let help = run_lexmote(&[command, &["--help"]].concat());
    let examples = help.split_once("Example").unwrap_or_default().1;
    assert!(examples.contains(&format!("lexmote {}", command.join(" "))), "{help}");
    let subcommand_section = help.split_once("Commands:\n").unwrap_or_default().1;
    let subcommand_count: usize = subcommand_section
        .lines()
        .map_while(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .map(|name| assert_help_has_examples(&[command, &[name]].concat()))
        .sum();
    1 + subcommand_count
}

#[test]
fn every_command_has_help_example_and_manual_page() {
    let command_count = assert_help_has_examples(&[]);
    let temp_directory = tempfile::tempdir().unwrap();
    let page_directory = temp_directory.path().join("man1");
    run_lexmote(&["man", page_directory.to_str().unwrap()]);
    assert!(command_count > 20);
    assert_eq!(page_directory.read_dir().unwrap().count(), command_count);
    let page = std::fs::read_to_string(page_directory.join("lexmote-device-pull.1")).unwrap();
    assert!(page.contains("emulate") && page.contains("Example"), "{page}");
}

#[test]
fn completions_include_options_for_every_shell() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(run_lexmote(&["completions", shell]).contains("exclude-leaks"), "{shell}");
    }
}
