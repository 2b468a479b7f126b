//! Checks the machine-independent metrics against their limits: accuracy, code size, RAM and
//! instruction count.

use anyhow::{Result, ensure};
use lexmote_core::Model;
use lexmote_train::data::Dataset;
use lexmote_train::inference::Inspection;
use lexmote_train::{Options, train};
use xshell::Shell;

use crate::cross::{self, CORTEX_M0};
use crate::profile::{self, Measurement};
use crate::suite::{self, DATASETS, Suite};

const MAX_CODE_BYTES: u64 = 14 << 10;
/// The limit for a model with eight classes.
const MAX_RAM_BYTES: usize = 1 << 10;
/// The limit on the mean over the data sets, at the default budget.
const MAX_INSTRUCTIONS_PER_BYTE: f64 = 90.0;
/// The minimum mean macro-F1 on the `valid` splits, which training does not use here.
const MIN_F1_BY_BUDGET: [(usize, f64); 2] = [(32 << 10, 71.4), (8 << 10, 70.6)];

pub fn run(sh: &Shell, suite: &Suite) -> Result<()> {
    crate::stemmers::check(suite)?;
    crate::starters::check_scores(suite)?;
    let program = cross::build_package(sh, "proof", CORTEX_M0)?.join("score");
    let code_bytes = cross::measure_code_size(&program)?;
    println!("Cortex-M0 code: {code_bytes} bytes");
    ensure!(
        code_bytes <= MAX_CODE_BYTES,
        "the code size is {code_bytes} bytes; the maximum is {MAX_CODE_BYTES}"
    );
    check_sparse_model(sh)?;
    crate::speed_limits::check(sh, suite)?;
    MIN_F1_BY_BUDGET
        .into_iter()
        .try_for_each(|(budget, min_f1)| check_datasets(sh, suite, budget, min_f1))
}

/// Sparse weights need the most stack, and no data set of the suite has enough classes to get them.
fn check_sparse_model(sh: &Shell) -> Result<()> {
    let rows = (0..2000).map(|row| {
        (format!("unheard{row}x word{} class{}", row % 97, row % 50), (row % 50).to_string())
    });
    let data = Dataset::from_examples(rows);
    let model = train(&data, None, &Options { budget: 4096, ..Options::default() })?.bytes;
    ensure!(
        Inspection::from_model(&model)?.weights == "sparse",
        "expected sparse weights for a model with 50 classes"
    );
    measure_and_check_ram(sh, &model, &data).map(drop)
}

/// Trains on each data set within `budget`, and checks the mean macro-F1 and instruction count.
fn check_datasets(sh: &Shell, suite: &Suite, budget: usize, min_f1: f64) -> Result<()> {
    let mut mean_f1 = 0.0;
    let mut mean_instructions = 0.0;
    for dataset in DATASETS {
        let model = suite.train_model(dataset, budget, None)?;
        let validation = suite.read_split(dataset, "valid")?;
        ensure!(
            model.len() <= budget,
            "{dataset}: the model has {} bytes; the budget is {budget}",
            model.len()
        );
        let f1 = suite::evaluate_model(&model, &validation)?.macro_f1 * 100.0;
        let Measurement { instructions_per_byte, ram_bytes, .. } =
            measure_and_check_ram(sh, &model, &validation)?;
        println!(
            "  {dataset:12} macro-F1 {f1:.1}, {instructions_per_byte:.1} instructions a byte, RAM {ram_bytes}"
        );
        mean_f1 += f1 / DATASETS.len() as f64;
        mean_instructions += instructions_per_byte / DATASETS.len() as f64;
    }
    println!(
        "{budget} bytes: mean macro-F1 {mean_f1:.2}, {mean_instructions:.1} instructions a byte"
    );
    ensure!(mean_f1 >= min_f1, "the mean macro-F1 is {mean_f1:.2}; the minimum is {min_f1}");
    let is_default_budget = budget == Options::default().budget;
    ensure!(
        !is_default_budget || mean_instructions <= MAX_INSTRUCTIONS_PER_BYTE,
        "the mean is {mean_instructions:.1} instructions per byte; the maximum is {MAX_INSTRUCTIONS_PER_BYTE}"
    );
    Ok(())
}

/// Profiles `model_bytes` on `data`, and checks its RAM, extrapolated to eight classes.
fn measure_and_check_ram(sh: &Shell, model_bytes: &[u8], data: &Dataset) -> Result<Measurement> {
    let measurement = profile::measure_model(sh, model_bytes, &data.texts().collect::<Vec<_>>())?;
    let model = Model::load(model_bytes)?;
    let class_count = model.class_count();
    let ram_bytes = model.device_ram() + 8usize.saturating_sub(class_count) * size_of::<i32>();
    ensure!(
        class_count > 8 || ram_bytes <= MAX_RAM_BYTES,
        "eight classes need {ram_bytes} bytes of RAM; the maximum is {MAX_RAM_BYTES}"
    );
    Ok(measurement)
}
