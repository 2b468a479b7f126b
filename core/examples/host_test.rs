//! Example unit tests for a model. They run on the host, and a microcontroller gives identical
//! scores.
//!
//! Run them with `cargo test -p lexmote-core --example host_test`.

use lexmote_core::{Model, Unknown};

static MODEL: &[u8] = include_bytes!("reviews.lxm");

fn predict_label(text: &str) -> Result<String, Unknown> {
    let model = Model::load(MODEL).expect("a valid model");
    let mut scratch = vec![0; model.scratch_len()];
    let mut classifier = model.classifier(&mut scratch).expect("enough scratch");
    classifier.classify(text).answer().map(|answer| answer.label.into())
}

#[test]
fn classifies_complaints_as_negative() {
    for text in ["Cold soup and a rude waiter", "TERRIBLE, never again!!!"] {
        assert_eq!(predict_label(text).as_deref(), Ok("negative"), "{text}");
    }
}

#[test]
fn abstains_on_gibberish() {
    assert_eq!(predict_label("sdfkjh qwpoeiru"), Err(Unknown::Unfamiliar));
}

#[test]
fn labels_have_expected_order() {
    let model = Model::load(MODEL).unwrap();
    let labels: Vec<&str> = model.tasks().flat_map(|task| task.labels()).collect();
    assert_eq!(labels, ["negative", "neutral", "positive"]);
}

fn main() {
    println!("{:?}", predict_label("Lovely coffee"));
}
