//! Checks the Cortex-M0's instruction counts for other scripts, many classes and every model family,
//! and the trainer's estimates of them.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use lexmote_train::data::Dataset;
use lexmote_train::{Options, train};
use xshell::Shell;

use crate::profile::{self, Measurement};
use crate::suite::{self, Row, Suite};

/// Each script's name, and the letters that replace `a` to `z`. Thai is written without spaces.
const ALPHABETS: [(&str, &str); 3] = [
    ("Arabic", "ابثدعفغهيجكلمنوةقرستأحصخىز"),
    ("Cyrillic", "абцдефгхижклмнопщрстувшчыз"),
    ("Thai", "าบจดเฟกหิชคลมนอปขรสทุวงซยพ"),
];
const MAX_SCRIPT_INSTRUCTIONS: f64 = 150.0;
const MAX_INTENT_INSTRUCTIONS: f64 = 270.0;
/// The released models, and their maximum instructions per byte on the example reviews.
const MAX_INSTRUCTIONS_BY_MODEL: [(&str, f64); 20] = [
    ("bagging", 650.0),
    ("boosting", 860.0),
    ("default", 150.0),
    ("default-cleaning", 355.0),
    ("default-indonesian-stems", 180.0),
    ("feed-forward", 785.0),
    ("forest", 675.0),
    ("gru", 1605.0),
    ("hybrid-vote", 1270.0),
    ("knn", 970.0),
    ("lexical", 1080.0),
    ("lstm", 1745.0),
    ("pca", 900.0),
    ("rbf-network", 1785.0),
    ("rbf-svm", 2525.0),
    ("rlpi", 610.0),
    ("rnn", 1165.0),
    ("svm", 525.0),
    ("svm-cleaning", 700.0),
    ("tree", 580.0),
];
/// The maximum factor between the estimated and the measured instructions of a default model.
const DEFAULT_MODEL_TOLERANCE: f64 = 1.25;
const FAMILY_TOLERANCE: f64 = 1.6;

pub fn check(sh: &Shell, suite: &Suite) -> Result<()> {
    check_scripts(sh, suite)?;
    check_intents(sh, suite)?;
    check_released_models(sh)
}

/// Checks `sst2`, respelled in each script.
fn check_scripts(sh: &Shell, suite: &Suite) -> Result<()> {
    let training_rows = suite::read_rows(&suite.get_split_path("sst2", "train")?)?;
    let validation_rows = suite::read_rows(&suite.get_split_path("sst2", "valid")?)?;
    let check_script = |name: &str, respell: &dyn Fn(&str) -> String| {
        let respell_rows = |rows: &[Row]| {
            rows.iter().map(|[text, label]| [respell(text), label.clone()]).collect()
        };
        check_default_model(
            sh,
            name,
            [&training_rows[..], &validation_rows].map(respell_rows),
            MAX_SCRIPT_INSTRUCTIONS,
        )
    };
    for (name, alphabet) in ALPHABETS {
        let letters: Vec<char> = alphabet.chars().collect();
        let respell_character = |character: char| match character.to_ascii_lowercase() {
            letter @ 'a'..='z' => Some(letters[letter as usize - 'a' as usize]),
            ' ' if name == "Thai" => None,
            _ => Some(character),
        };
        check_script(name, &|text| text.chars().filter_map(respell_character).collect())?;
    }
    check_script("Chinese", &|text| text.split(' ').map(convert_to_ideographs).collect())
}

/// Maps a `word` to one or two of 3,000 ideographs, and a comma or a period to its Chinese form.
fn convert_to_ideographs(word: &str) -> String {
    match word {
        "," => "，".into(),
        "." => "。".into(),
        _ => {
            let hash = word
                .bytes()
                .fold(0u32, |hash, byte| hash.wrapping_mul(131).wrapping_add(byte.into()));
            let indices = [hash, hash / 3000].into_iter().take(if word.len() > 3 { 2 } else { 1 });
            indices.filter_map(|index| char::from_u32(0x4E00 + index % 3000)).collect()
        }
    }
}

/// Checks every fifth of CLINC150's intents.
fn check_intents(sh: &Shell, suite: &Suite) -> Result<()> {
    let directory = suite.get_data_directory()?.join("intents/clinc150");
    let mut splits = [
        suite::read_rows(&directory.join("train.csv.gz"))?,
        suite::read_rows(&directory.join("valid.csv.gz"))?,
    ];
    let labels: BTreeSet<String> = splits[0].iter().map(|[_, label]| label.clone()).collect();
    let kept_labels: BTreeSet<String> = labels.into_iter().step_by(5).collect();
    splits.iter_mut().for_each(|rows| rows.retain(|[_, label]| kept_labels.contains(label)));
    check_default_model(sh, "30 intents", splits, MAX_INTENT_INSTRUCTIONS)
}

/// Trains the default model on the first of `splits`, and checks it on the second.
fn check_default_model(
    sh: &Shell,
    name: &str,
    splits: [Vec<Row>; 2],
    max_instructions: f64,
) -> Result<()> {
    let [training_rows, validation_rows] = splits;
    let data = Dataset::from_examples(training_rows.into_iter().map(<(String, String)>::from));
    let model = train(&data, None, &Options::default())?.bytes;
    let texts: Vec<&str> = validation_rows.iter().map(|[text, _]| text.as_str()).collect();
    check_model(sh, name, &model, &texts, max_instructions, DEFAULT_MODEL_TOLERANCE)
}

/// Checks the released models, whose instructions do not depend on the trainer.
fn check_released_models(sh: &Shell) -> Result<()> {
    let rows = suite::read_rows(&sh.current_dir().join("examples/reviews.csv"))?;
    let texts: Vec<&str> = rows.iter().step_by(5).map(|[text, _]| text.as_str()).collect();
    MAX_INSTRUCTIONS_BY_MODEL.into_iter().try_for_each(|(name, max_instructions)| {
        let model = sh.read_binary_file(format!("tests/fixtures/released/models/{name}.lxm"))?;
        check_model(sh, name, &model, &texts, max_instructions, FAMILY_TOLERANCE)
    })
}

fn check_model(
    sh: &Shell,
    name: &str,
    model: &[u8],
    texts: &[&str],
    max_instructions: f64,
    tolerance: f64,
) -> Result<()> {
    let measurement = profile::measure_model(sh, model, texts).context(name.to_owned())?;
    let ratio =
        profile::check_estimate(model, texts, &measurement, tolerance).context(name.to_owned())?;
    let Measurement { instructions_per_byte, ram_bytes, .. } = measurement;
    println!(
        "  {name:24} {instructions_per_byte:6.0} instructions a byte, estimate x{ratio:.2}, RAM {ram_bytes}"
    );
    ensure!(
        instructions_per_byte <= max_instructions,
        "{name}: {instructions_per_byte:.0} instructions per byte; the maximum is {max_instructions}"
    );
    Ok(())
}
