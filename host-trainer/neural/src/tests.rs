//! Tests of int8 inference and of masked-word sampling, on the smallest pretrained BERT.

use std::path::Path;

use lexmote_train::data::Dataset;
use lexmote_train::teacher::Teacher;
use lexmote_train::{FineTuningData, Options, Result};

use crate::{Device, Transformer, train};

const PRETRAINED_ENCODER: &str = "google/bert_uncased_L-2_H-128_A-2";

fn train_teacher(encoder: impl AsRef<Path>, output_directory: &Path) -> Transformer {
    let examples = (0..40).map(|row| (format!("order number {row}"), ["even", "odd"][row % 2]));
    let dataset = Dataset::from_examples(examples);
    let mut options = Options::default();
    options.recipe = options.recipe.with_teacher("epochs", "1").unwrap();
    let data = FineTuningData::new(&dataset, None, &options).unwrap();
    train(&data, encoder, output_directory, &Device::cpu(), &|_, _| {}).unwrap();
    Transformer::open(output_directory, &Device::cpu(), &|_, _| {}).unwrap()
}

/// Fills the words of `texts` that are an underscore.
fn fill_masks(teacher: &Transformer, texts: &[&str], seed: u64) -> Result<Option<Vec<String>>> {
    let texts: Vec<Vec<_>> = (texts.iter())
        .map(|text| text.split(' ').map(|word| (word != "_").then_some(word)).collect())
        .collect();
    teacher.fill_masks(&texts, seed, &|_, _| {})
}

#[test]
fn default_precision_is_close_to_f32_and_independent_of_the_batch() {
    let directory = tempfile::tempdir().unwrap();
    let teacher = train_teacher(PRETRAINED_ENCODER, directory.path());
    let exact_device = Device::cpu().with_f32_precision();
    let exact_teacher = Transformer::open(directory.path(), &exact_device, &|_, _| {}).unwrap();
    let texts = ["The soup was cold, and nobody seemed to care", "", "Lovely!"];
    let [logits, expected] = [&teacher, &exact_teacher]
        .map(|teacher| teacher.compute_logits(&texts, &|_, _| {}).unwrap());
    assert!(logits.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 0.05), "{logits:?}");
    assert!(logits != expected || !Device::cpu().has_int8_inference());
    let single_logits = teacher.compute_logits(&texts[2..], &|_, _| {}).unwrap();
    assert!(single_logits.iter().zip(&logits[4..]).all(|(a, b)| (a - b).abs() < 1e-5));
}

#[test]
fn masks_are_sampled_from_the_pretrained_head_if_there_is_one() {
    let directory = tempfile::tempdir().unwrap();
    let teacher = train_teacher(PRETRAINED_ENCODER, directory.path());
    let texts = ["she lives in new _ city .", "No mask, or [MASK]", "the _ was very _ ."];
    let completed = fill_masks(&teacher, &texts, 1).unwrap().unwrap();
    assert_eq!(completed[..2], ["she lives in new york city .", texts[1]]);
    assert!(completed[2].split(' ').count() == 6 && !completed[2].contains('_'), "{completed:?}");
    assert_eq!(fill_masks(&teacher, &texts[2..], 1).unwrap().unwrap(), completed[2..]);
    assert_ne!(fill_masks(&teacher, &texts[2..], 2).unwrap().unwrap(), completed[2..]);

    let path = directory.path().join("masked-lm.safetensors");
    std::fs::write(&path, "truncated").unwrap();
    assert!(fill_masks(&teacher, &texts, 1).unwrap_err().to_string().contains("SHA-256"));
    let classifier = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/bert");
    let teacher = train_teacher(classifier, directory.path());
    assert!(fill_masks(&teacher, &texts, 1).unwrap().is_none() && !path.exists());
}
