//! Time and memory of training on many rows.

use anyhow::Result;
use xshell::Shell;

use super::synthetic::RowGenerator;
use crate::setup;
use crate::suite::{Suite, write_rows};

pub fn run(sh: &Shell, suite: &Suite) -> Result<()> {
    setup::install_programs(sh, setup::GNU_TIME)?;
    let lexmote = super::build_lexmote(sh)?;
    let directory = sh.create_temp_dir()?;
    let generator = RowGenerator::new(suite)?;
    let _directory_guard = sh.push_dir(directory.path());
    let file = directory.path().join("rows.csv");
    super::print_table_header(&["rows", "MB", "seconds", "peak, MiB"]);
    for row_count in [50_000, 500_000, 5_000_000] {
        write_rows(&file, generator.generate(row_count, 0))?;
        let arguments = "train rows.csv -o rows.lxm --threads 1";
        let (seconds, peak_mib) = super::measure_time_and_memory(sh, &lexmote, arguments)?;
        println!(
            "| {row_count} | {} | {seconds:.1} | {peak_mib} |",
            file.metadata()?.len() / 1_000_000
        );
    }
    Ok(())
}
