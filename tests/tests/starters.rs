//! The built-in models, and learning from them.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::{self, format_csv};
use lexmote_train::PretrainedModel;

const LABELS: [&str; 3] = ["negative", "neutral", "positive"];

fn predict_labels(fixture: &CliFixture, model: &str, texts: &[&str]) -> Vec<String> {
    fixture.write("texts.txt", texts.join("\n"));
    let lines = fixture.run_stdout(&format!("predict {model} texts.txt"));
    lines.lines().map(|line| line.split('\t').next().unwrap().into()).collect()
}

fn get_source_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tools/xtask/starters").join(name)
}

/// Returns the texts and labels of the measuring comments of one language and `split`.
fn read_measuring_rows(code: &str, split: &str) -> Vec<(String, String)> {
    let reader = csv::Reader::from_path(get_source_path(&format!("measuring/{code}-{split}.csv")));
    let records = reader.unwrap().into_records().map(Result::unwrap);
    records.map(|record| (record[0].into(), record[1].into())).collect()
}

#[test]
fn unseen_kiosk_comments_reach_the_minimum_recalls() {
    let fixture = CliFixture::default();
    for PretrainedModel { code, .. } in PretrainedModel::ALL {
        let min_recalls = if code == "en" { [0.9, 0.6, 0.85] } else { [0.85, 0.6, 0.8] };
        let rows = read_measuring_rows(code, "valid");
        for (label, min_recall) in LABELS.into_iter().zip(min_recalls) {
            let class_rows = rows.iter().filter(|(_, row_label)| row_label == label);
            let texts: Vec<&str> = class_rows.map(|(text, _)| text.as_str()).collect();
            let predicted_labels = predict_labels(&fixture, code, &texts);
            let correct_count = predicted_labels.iter().filter(|&actual| actual == label).count();
            let recall = correct_count as f64 / texts.len() as f64;
            assert!(recall >= min_recall, "{code}, {label}: {recall}");
        }
    }
}

#[test]
fn no_training_comment_resembles_a_measuring_comment() {
    let collect_words = |text: &str| -> HashSet<String> {
        let text = text.to_lowercase().replace(['\'', '’'], "");
        let words = text.split(|character: char| !character.is_alphanumeric());
        words.filter(|word| !word.is_empty()).map(String::from).collect()
    };
    for code in ["en", "id"] {
        let rows = ["valid", "test"].map(|split| read_measuring_rows(code, split)).concat();
        let measured: Vec<_> = rows.iter().map(|(text, _)| collect_words(text)).collect();
        for label in LABELS {
            let path = get_source_path(&format!("comments/{code}/{label}.txt"));
            for comment in fs::read_to_string(path).unwrap().lines() {
                let words = collect_words(comment);
                // A Jaccard similarity of 0.6 or more.
                let is_similar = |other: &HashSet<String>| {
                    let shared_count = words.intersection(other).count();
                    8 * shared_count >= 3 * (words.len() + other.len())
                };
                assert!(!measured.iter().any(is_similar), "{code}: {comment}");
            }
        }
    }
}

#[test]
fn negation_spelling_emoji_and_gibberish_get_the_expected_labels() {
    let fixture = CliFixture::default();
    let gibberish = ["asdfghjkl", "sdkfj sldkfj", "jjjjjj", "zxcvb nmqwx", "", "..."];
    let apostrophes = ["'", "’", "`", "&#39;"].map(|mark| format!("The chai isn{mark}t great"));
    let apostrophes = apostrophes.each_ref().map(String::as_str);
    let cases: [(&str, &str, &[&str]); _] = [
        ("en", "negative", &apostrophes),
        (
            "en",
            "negative",
            &["The chai is n't great", "never coming back", "NOT GOOD", "😡", "👎🏽", ":("],
        ),
        (
            "en",
            "positive",
            &["not bad at all", "🙂🙂", "awesome!!!!", "sooo good", "Thank you!", "👍", ":-)"],
        ),
        ("en", "unknown", &gibberish),
        (
            "id",
            "negative",
            &["tidak enak", "gak bagus", "kapok ke sini", "pelayanannya lama", "😡"],
        ),
        ("id", "positive", &["enak banget", "tidak mengecewakan", "mantap!!!!", "🙂🙂"]),
        ("id", "unknown", &gibberish),
        ("es", "negative", &["no está bueno", "pesimo", "PÉSIMO", "nunca más", "😡", ":("]),
        ("es", "positive", &["nada mal", "riquisimo", "muy bueno!!!!", "👍", "🙂🙂"]),
        ("es", "unknown", &gibberish),
        ("fr", "negative", &["pas bon", "ce n’est pas propre", "tres decu", "Très déçu", "😡"]),
        ("fr", "positive", &["pas mal du tout", "delicieux", "très bon !!!", "👍", "🙂🙂"]),
        ("fr", "unknown", &gibberish),
        ("de", "negative", &["nicht gut", "enttäuschend", "enttaeuschend", "nie wieder", "😡"]),
        ("de", "positive", &["gar nicht schlecht", "schoen", "schön", "sehr gut!!!!", "👍"]),
        ("de", "unknown", &gibberish),
        ("pt", "negative", &["não gostei", "nao gostei", "pessimo", "nunca mais", "😡"]),
        ("pt", "positive", &["nada mal", "otimo", "ÓTIMO", "muito bom!!!!", "👍", "🙂🙂"]),
        ("pt", "unknown", &gibberish),
    ];
    for (model, label, texts) in cases {
        let actual = predict_labels(&fixture, model, texts);
        assert_eq!(actual, vec![label; texts.len()], "{model}: {texts:?}");
    }
}

#[test]
fn built_in_name_works_as_a_model_unless_a_file_has_it() {
    let fixture = CliFixture::default();
    fixture.write("id/notes.txt", "a directory that is not a teacher");
    assert!(PretrainedModel::list_models().all(|pretrained| pretrained.model.len() <= 32 << 10));
    for pretrained in &PretrainedModel::ALL[..3] {
        fixture.write("copy.lxm", pretrained.model);
        for line in [
            "inspect MODEL",
            "eval MODEL reviews.csv",
            "explain MODEL Good",
            "compare model.lxm MODEL reviews.csv",
        ] {
            let [named, copied] = [pretrained.code, "copy.lxm"]
                .map(|name| fixture.run_json(&line.replace("MODEL", name)));
            assert_eq!(named, copied);
        }
    }
    fixture.write("en", example::MODEL);
    assert_eq!(fixture.run_json("inspect en"), fixture.run_json("inspect model.lxm"));
}

#[test]
fn topic_model_name_works_as_a_multi_label_model() {
    let fixture = CliFixture::default();
    let cases = [
        ("en-topics", "Rude waiter and a cold soup"),
        ("id-topics", "Pelayannya kasar dan supnya dingin"),
        ("es-topics", "Camarero grosero y sopa fría"),
        ("fr-topics", "Serveur impoli et soupe froide"),
        ("de-topics", "Unfreundlicher Kellner und kalte Suppe"),
        ("pt-topics", "Garçom grosso e sopa fria"),
    ];
    for (name, text) in cases {
        let labels = predict_labels(&fixture, name, &[text, "wifi", "Wi-Fi", "internet"]);
        assert!(["food|staff", "staff|food"].contains(&&*labels[0]), "{name}: {labels:?}");
        assert_eq!(labels[1..], ["facilities"; 3], "{name}");
    }
}

#[test]
fn student_of_a_built_in_model_learns_new_words_and_keeps_the_old() {
    let fixture = CliFixture::default();
    let example_rows =
        example::read_rows().into_iter().step_by(3).take(38).map(|(text, label)| [text, label]);
    let dishes = ["soup", "tea", "cake", "salad", "pie", "toast"];
    let slang = dishes.iter().flat_map(|dish| {
        [("lekker", "positive"), ("vies", "negative")]
            .map(|(word, label)| [format!("The {dish} is {word}"), label.into()])
    });
    fixture.write(
        "few.csv",
        format_csv(
            b',',
            [["text", "label"].map(String::from)].into_iter().chain(example_rows).chain(slang),
        ),
    );
    let (_, notes) = fixture.run("train few.csv --teacher en -o student.lxm");
    assert!(notes.contains("started from the teacher's weights"), "{notes}");
    let texts = ["So lekker", "Really vies", "Dreadful", "Phenomenal", "isn't great", "😡"];
    let labels = ["positive", "negative", "negative", "positive", "negative", "negative"];
    assert_eq!(predict_labels(&fixture, "student.lxm", &texts), labels);
    assert_ne!(predict_labels(&fixture, "en", &texts), labels);

    // Other labels are related to the built-in model's, and any model may teach.
    fixture.write(
        "stars.csv",
        fixture.read_text("few.csv").replace(",negative", ",low").replace(",positive", ",high"),
    );
    fixture.run("train stars.csv --teacher en -o stars.lxm");
    assert_eq!(predict_labels(&fixture, "stars.lxm", &texts[2..4]), ["low", "high"]);
    assert!(fixture.run("train few.csv --teacher model.lxm -o student.lxm").1.contains("teacher"));
    fixture.assert_fails_with("train few.csv --teacher model.lxm -o model.lxm", "also an input");
}
