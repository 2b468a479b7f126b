//! The accuracy of scikit-learn and fastText on the benchmark suite.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{format_cells, print_table_header};
use crate::setup;
use crate::suite::{DATASETS, Suite};

pub fn run(sh: &Shell, suite: &Suite) -> Result<()> {
    setup::install_programs(sh, setup::FASTTEXT)?;
    let python = setup::install_python_packages(sh, &["scikit-learn"])?;
    print_table_header(&[
        "set",
        "scikit-learn",
        "fastText",
        "fastText, 32 KiB",
        "fastText, 8 KiB",
        "scikit-learn, MB",
        "fastText, MB",
    ]);
    let mut means = [0.0; 6];
    for dataset in DATASETS {
        let paths = ["train", "valid", "test"].map(|split| suite.get_split_path(dataset, split));
        let paths = paths.into_iter().collect::<Result<Vec<_>>>()?;
        let output =
            cmd!(sh, "{python} tools/xtask/src/bench/peer_accuracy.py {paths...}").read()?;
        let figures: [f64; 6] = serde_json::from_str(&output)?;
        println!("| {dataset} | {} |", format_cells(figures));
        for (mean, figure) in means.iter_mut().zip(figures) {
            *mean += figure / DATASETS.len() as f64;
        }
    }
    println!("| **mean** | {} |", format_cells(means));
    Ok(())
}
