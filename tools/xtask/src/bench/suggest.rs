//! Rows that `suggest` selects in rounds, compared with random rows.

use anyhow::Result;
use lexmote_train::data::Dataset;
use lexmote_train::inference::suggest;
use lexmote_train::{Options, OwnedModel, train};

use super::{format_cells, print_table_header};
use crate::suite::{Row, Suite, evaluate_model, read_rows};

const DIRECTORIES: [&str; 7] = [
    "bench/restaurants",
    "bench/sst2",
    "bench/emotion",
    "bench/tweets",
    "bench/smsa",
    "intents/snips",
    "intents/clinc150",
];
/// A set with more classes keeps this many, evenly spaced in sorted order.
const MAX_CLASS_COUNT: usize = 30;
const DRAW_COUNT: u64 = 3;
const POOL_SIZE: usize = 5000;
const INITIAL_ROW_COUNT: usize = 60;
const ROUND_ROW_COUNT: usize = 60;
const FINAL_ROW_COUNT: usize = 300;

pub fn run(suite: &Suite) -> Result<()> {
    print_table_header(&["set", "300 random", "300 suggested", "450 random"]);
    let mut means = [0.0; 3];
    for name in DIRECTORIES {
        let directory = suite.get_data_directory()?.join(name);
        let mut training = read_rows(&directory.join("train.csv.gz"))?;
        let mut test = read_rows(&directory.join("test.csv.gz"))?;
        let mut labels: Vec<String> = training.iter().map(|row| row[1].clone()).collect();
        labels.sort();
        labels.dedup();
        let labels: Vec<&String> =
            labels.iter().step_by(labels.len().div_ceil(MAX_CLASS_COUNT)).collect();
        for rows in [&mut training, &mut test] {
            rows.retain(|row| labels.contains(&&row[1]));
        }
        let test = Dataset::from_examples(test.iter().map(|[text, label]| (text, label)));
        let mut scores = [0.0; 3];
        for seed in 0..DRAW_COUNT {
            fastrand::Rng::with_seed(seed).shuffle(&mut training);
            let pool = &training[..training.len().min(POOL_SIZE)];
            let samples = [
                &pool[..FINAL_ROW_COUNT],
                &select_in_rounds(pool)?,
                &pool[..FINAL_ROW_COUNT * 3 / 2],
            ];
            for (score, rows) in scores.iter_mut().zip(samples) {
                *score += 100.0 * evaluate_model(&train_model(rows)?, &test)?.macro_f1
                    / DRAW_COUNT as f64;
            }
        }
        println!(
            "| {} | {} |",
            directory.file_name().unwrap_or_default().display(),
            format_cells(scores)
        );
        for (mean, score) in means.iter_mut().zip(scores) {
            *mean += score / DIRECTORIES.len() as f64;
        }
    }
    println!("| **mean** | {} |", format_cells(means));
    Ok(())
}

/// Starts with the first rows of `pool`, and adds those that each new model suggests.
fn select_in_rounds(pool: &[Row]) -> Result<Vec<Row>> {
    let (initial, remaining) = pool.split_at(INITIAL_ROW_COUNT);
    let mut selected = initial.to_vec();
    let texts: Vec<&str> = remaining.iter().map(|row| row[0].as_str()).collect();
    for _ in 0..(FINAL_ROW_COUNT - INITIAL_ROW_COUNT) / ROUND_ROW_COUNT {
        let model = OwnedModel::new(train_model(&selected)?)?;
        let indices = suggest(&model, &texts, ROUND_ROW_COUNT, &|_, _| {})?;
        selected.extend(indices.into_iter().map(|index| remaining[index].clone()));
    }
    Ok(selected)
}

fn train_model(rows: &[Row]) -> Result<Vec<u8>> {
    let data = Dataset::from_examples(rows.iter().map(|[text, label]| (text, label)));
    Ok(train(&data, None, &Options::default())?.bytes)
}
