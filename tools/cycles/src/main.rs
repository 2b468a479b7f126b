//! Finds import cycles among sibling modules. The arguments are the root source files of crates.
//!
//! A module depends on a sibling if it, or a descendant, names an item of that sibling or of a
//! descendant, directly or through re-exports. Code counts whatever its `cfg`. References between a
//! module and its ancestors are not dependencies.

mod graph;
mod parse;
mod resolve;
#[cfg(test)]
mod tests;
mod tree;

use std::path::PathBuf;

use anyhow::{Result, ensure};

fn main() -> Result<()> {
    let root_files: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    ensure!(!root_files.is_empty(), "expected the root source file of at least one crate");
    let mut cycle_count = 0;
    for root_file in &root_files {
        for cycle in graph::find_cycles(&parse::parse_crate(root_file)?) {
            println!("{}: {cycle}", root_file.display());
            cycle_count += 1;
        }
    }
    ensure!(cycle_count == 0, "import cycles found: {cycle_count}");
    println!("no import cycle in {} crates", root_files.len());
    Ok(())
}
