//! In-scope accuracy and out-of-scope rejection on 30 intents of CLINC150, with few examples.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use lexmote_train::data::Dataset;
use lexmote_train::embeddings::{EmbeddingOptions, StaticEmbeddings};
use lexmote_train::recipe::Recipe;
use lexmote_train::{Options, train};
use xshell::{Shell, cmd};

use super::{format_cells, print_table_header};
use crate::setup;
use crate::suite::{Row, Suite, evaluate_model, read_rows, write_rows};

/// CLINC150's domains `home` and `utility`.
const INTENTS: &str = "calendar calendar_update next_song order order_status play_music reminder \
    reminder_update shopping_list shopping_list_update smart_home todo_list todo_list_update \
    update_playlist what_song alarm calculator date definition find_phone flip_coin make_call \
    measurement_conversion roll_dice share_location spelling text time timer weather";
const ROWS_PER_INTENT: usize = 20;
const DRAW_COUNT: u64 = 3;
const EMBEDDING_MODEL: &str = "minishlab/potion-base-8M";

/// The percentages of in-scope accuracy without rejection, in-scope accuracy with rejections as
/// errors, and rejection of out-of-scope rows.
type Scores = [f64; 3];

pub fn run(sh: &Shell, suite: &Suite) -> Result<()> {
    let directory = suite.get_data_directory()?.join("intents/clinc150");
    let read_split = |name: &str| -> Result<Vec<Row>> {
        let mut rows = read_rows(&directory.join(format!("{name}.csv.gz")))?;
        rows.retain(|[_, label]| {
            label == "oos" || INTENTS.split(' ').any(|intent| intent == label)
        });
        Ok(rows)
    };
    let pool = read_split("train")?;
    let test_rows = [read_split("test")?, read_split("oos_test")?].concat();
    let test_data = to_dataset(&test_rows);
    let python = setup::install_python_packages(sh, &["scikit-learn", "model2vec"])?;
    let work_directory = sh.create_temp_dir()?;
    let [training_path, test_path] =
        ["train.csv", "test.csv"].map(|name| work_directory.path().join(name));
    write_rows(&test_path, &test_rows)?;

    let intent = Options { recipe: Recipe::open("intent")?, ..Options::default() };
    let embeddings = EmbeddingOptions::new(StaticEmbeddings::load(EMBEDDING_MODEL, &|_, _| {})?);
    let with_embeddings = Options { embeddings: Some(embeddings.into()), ..intent.clone() };
    let variants = [
        ("lexmote", Options::default()),
        ("lexmote --recipe intent", intent),
        ("lexmote --recipe intent --embeddings", with_embeddings),
    ];
    let mut scores_by_model = BTreeMap::<String, Vec<Scores>>::new();
    for seed in 0..DRAW_COUNT {
        let rows = draw_rows(&pool, seed);
        for (name, options) in &variants {
            let model = train(&to_dataset(&rows), None, options)?.bytes;
            scores_by_model
                .entry(name.to_string())
                .or_default()
                .push(score_model(&model, &test_data)?);
        }
        write_rows(&training_path, &rows)?;
        for (name, scores) in score_peers(sh, &python, &training_path, &test_path)? {
            scores_by_model.entry(name).or_default().push(scores);
        }
    }
    print_table_header(&[
        "model",
        "in scope, without rejection",
        "in scope",
        "out of scope rejected",
    ]);
    for (name, draws) in scores_by_model {
        let compute_mean =
            |index| draws.iter().map(|scores| scores[index]).sum::<f64>() / draws.len() as f64;
        println!("| {name} | {} |", format_cells([0, 1, 2].map(compute_mean)));
    }
    Ok(())
}

/// Returns [`ROWS_PER_INTENT`] random rows of each intent in `pool`.
fn draw_rows(pool: &[Row], seed: u64) -> Vec<Row> {
    let mut shuffled = pool.to_vec();
    fastrand::Rng::with_seed(seed).shuffle(&mut shuffled);
    let take_rows =
        |intent| shuffled.iter().filter(move |[_, label]| label == intent).take(ROWS_PER_INTENT);
    INTENTS.split(' ').flat_map(take_rows).cloned().collect()
}

fn to_dataset(rows: &[Row]) -> Dataset {
    Dataset::from_examples(rows.iter().map(|[text, label]| (text, label)))
}

fn score_model(model: &[u8], test_data: &Dataset) -> Result<Scores> {
    let evaluation = evaluate_model(model, test_data)?;
    let rejection =
        evaluation.rejection.as_ref().context("the test rows have no out-of-scope row")?;
    let fractions =
        [Some(evaluation.accuracy), rejection.in_scope_accuracy, rejection.out_of_scope_rejected];
    Ok(fractions.map(|fraction| 100.0 * fraction.unwrap_or(f64::NAN)))
}

fn score_peers(
    sh: &Shell,
    python: &Path,
    training_path: &Path,
    test_path: &Path,
) -> Result<BTreeMap<String, Scores>> {
    let background =
        ["requests", "sentences"].map(|kind| format!("host-trainer/background/en-{kind}.txt"));
    let command = cmd!(
        sh,
        "{python} tools/xtask/src/bench/intents.py {EMBEDDING_MODEL} {training_path} {test_path} {background...}"
    );
    Ok(serde_json::from_str(&command.read()?)?)
}
