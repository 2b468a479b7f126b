//! Models and stream states that the first release wrote. `fixtures/released/README.md` lists them.

use std::fs;
use std::path::{Path, PathBuf};

use lexmote_core::Model;
use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::{self, format_csv};

const TEXTS: &str = include_str!("../fixtures/released/texts.txt");
const EXPECTED_SCORES: &str = include_str!("../fixtures/released/scores.tsv");

fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/released").join(name)
}

/// Formats the prediction and raw scores of `model_bytes` for `text`, as in `scores.tsv`.
fn format_prediction(model_bytes: &[u8], text: &str) -> String {
    let model = Model::load(model_bytes).unwrap();
    let mut scratch = vec![0; model.scratch_len()];
    let mut classifier = model.classifier(&mut scratch).unwrap();
    let prediction = classifier.classify(text);
    let answer = match prediction.answer() {
        Ok(answer) => format!("{} {}", answer.label, answer.probability),
        Err(reason) => format!("{reason:?}"),
    };
    format!("{answer}\t{:?}", prediction.scores())
}

fn list_model_names() -> Vec<&'static str> {
    let mut names: Vec<_> =
        EXPECTED_SCORES.lines().filter_map(|line| line.split('\t').next()).collect();
    names.dedup();
    names
}

#[test]
fn released_models_keep_their_scores() {
    let mut expected_lines = EXPECTED_SCORES.lines();
    for name in list_model_names() {
        let model_bytes = fs::read(get_fixture_path(name)).unwrap();
        for (index, text) in TEXTS.lines().enumerate() {
            let actual = format!("{name}\t{index}\t{}", format_prediction(&model_bytes, text));
            assert_eq!(Some(actual.as_str()), expected_lines.next());
        }
    }
    assert_eq!(expected_lines.next(), None);
}

#[test]
fn released_models_keep_their_cards() {
    let fixture = CliFixture::default();
    for name in list_model_names() {
        fixture.write("released.lxm", fs::read(get_fixture_path(name)).unwrap());
        let evaluation = fixture.run_json("eval released.lxm reviews.csv");
        assert_eq!(evaluation["tasks"][0]["name"], "sentiment", "{name}");
        assert_eq!(evaluation["tasks"][0]["rows"], 300, "{name}");
    }
}

#[test]
fn released_stream_states_resume_with_the_same_metrics() {
    let fixture = CliFixture::default();
    let rows = example::read_rows();
    let next_rows = (60..120).map(|index| &rows[index * 7 % rows.len()]);
    let next_rows = next_rows.map(|(text, label)| [text.as_str(), label.as_str()]);
    fixture.write("next.csv", format_csv(b',', [["text", "label"]].into_iter().chain(next_rows)));
    for learner in ["sgd", "naive-bayes", "hoeffding"] {
        let read_fixture =
            |suffix: &str| fs::read(get_fixture_path(&format!("streams/{learner}.{suffix}")));
        fixture.write("live.lxm", read_fixture("lxm").unwrap());
        fixture.write("live.lxm.state", read_fixture("lxm.state").unwrap());
        let expected: serde_json::Value =
            serde_json::from_slice(&read_fixture("resumed.json").unwrap()).unwrap();
        let actual = fixture
            .run_json(&format!("learn next.csv -o live.lxm --model {learner} --budget 3KiB"));
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&actual[key], value, "{learner}: {key}");
        }
    }
}
