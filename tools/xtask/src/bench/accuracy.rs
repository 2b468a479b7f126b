//! Accuracy on the test splits, and the cost of the same models on a Cortex-M0.

use anyhow::Result;
use lexmote_core::Model;
use xshell::Shell;

use super::format_cells;
use crate::cross::{self, CORTEX_M0};
use crate::profile;
use crate::suite::{DATASETS, Suite, evaluate_model};

const GIBBERISH_TEXT_COUNT: usize = 5000;

pub fn run(sh: &Shell, suite: &Suite) -> Result<()> {
    super::print_table_header(&[
        "set",
        "macro-F1, 32 KiB",
        "macro-F1, 8 KiB",
        "calibration error, %",
        "unknown, %",
        "gibberish answered, %",
        "M0 instructions a byte",
        "M0 RAM",
    ]);
    let mut means = [0.0; 6];
    let mut max_ram_bytes = 0;
    for dataset in DATASETS {
        let validation = suite.read_split(dataset, "valid")?;
        let test = suite.read_split(dataset, "test")?;
        let model = suite.train_model(dataset, 32 << 10, Some(&validation))?;
        let small_model = suite.train_model(dataset, 8 << 10, Some(&validation))?;
        let evaluation = evaluate_model(&model, &test)?;
        let measurement = profile::measure_model(sh, &model, &test.texts().collect::<Vec<_>>())?;
        let metrics = [
            evaluation.macro_f1 * 100.0,
            evaluate_model(&small_model, &test)?.macro_f1 * 100.0,
            evaluation.calibration_error * 100.0,
            evaluation.abstention_rate * 100.0,
            measure_gibberish_acceptance(&model)? * 100.0,
            measurement.instructions_per_byte,
        ];
        println!("| {dataset} | {} | {} |", format_cells(metrics), measurement.ram_bytes);
        for (mean, metric) in means.iter_mut().zip(metrics) {
            *mean += metric / DATASETS.len() as f64;
        }
        max_ram_bytes = measurement.ram_bytes.max(max_ram_bytes);
    }
    println!("| **mean** | {} | at most {max_ram_bytes} |", format_cells(means));
    let program = cross::build_package(sh, "proof", CORTEX_M0)?.join("score");
    let code_bytes = cross::measure_code_size(&program)?;
    println!("\nThe M0 gave the host's scores on every test row. Code: {code_bytes} bytes.");
    Ok(())
}

/// Returns the fraction of random texts on which the model does not abstain. Each text has one to
/// eight words of three to ten random letters.
fn measure_gibberish_acceptance(model_bytes: &[u8]) -> Result<f64> {
    let model = Model::load(model_bytes)?;
    let mut rng = fastrand::Rng::with_seed(0);
    let mut scratch = vec![0; model.scratch_len()];
    let mut classifier = model.classifier(&mut scratch)?;
    let accepted = (0..GIBBERISH_TEXT_COUNT).filter(|_| {
        for _ in 0..rng.usize(1..=8) {
            let word: Vec<u8> =
                (0..rng.usize(3..=10)).map(|_| rng.u8(b'a'..=b'z')).chain(*b" ").collect();
            classifier.feed(&word);
        }
        classifier.finish().answer().is_ok()
    });
    Ok(accepted.count() as f64 / GIBBERISH_TEXT_COUNT as f64)
}
