//! Rasa's NLU training data.

use std::fs;

use lexmote_data::DataErrorKind::{InDirectory, Rasa};
use lexmote_data::{Dataset, Note, RasaError, ReadOptions};

use crate::{assert_error, list_labels, read_file};

const YAML: &str = r#"version: "3.1"
nlu:   # Model-written examples.
- intent: lights/on
  metadata: &shared
    text: not an example
  examples: |

    - light up the [hall](room)
    # a comment

    - lamp #2: on, in the [den]{"entity": "room", "value": "study"}
- synonym: study
  examples: |
    - den
- regex: digits
  examples: |
    [0-9]+
- examples:
  - text: |
      I am [Bond](name)
    metadata: *shared
  - shaken please
  intent: 007
- intent: unused
  examples:

stories:
- story: greeting
  steps:
  - intent: greet
    examples: not NLU data
"#;

const JSON: &str = r#"{"rasa_nlu_data": {
  "entity_synonyms": [{"value": "study", "synonyms": ["den"]}],
  "common_examples": [
    {"text": "dim the hall", "intent": "dim", "entities": [{"start": 8, "end": 12, "entity": "room"}], "metadata": {"sentiment": "calm"}},
    {"text": "darker please", "intent": "dim", "entities": [], "metadata": {"sentiment": "tired"}}
  ]}}"#;

#[test]
fn yaml_gives_each_intent_example_without_annotations() {
    for content in [YAML.into(), YAML.replace('\n', "\r\n"), format!("\u{FEFF}---\n{YAML}")] {
        let data = read_file("nlu.yml", &content, &ReadOptions::default()).unwrap();
        assert_eq!(
            data.texts().collect::<Vec<_>>(),
            ["light up the hall", "lamp #2: on, in the den", "I am Bond", "shaken please"]
        );
        assert_eq!(list_labels(&data), ["lights/on", "lights/on", "007", "007"]);
        for row in 0..data.len() {
            let line = content.lines().nth(data.row_number(row) as usize - 1).unwrap();
            assert!(line.contains(&data.text(row)[..4]), "{line}");
        }
    }
}

#[test]
fn json_takes_its_labels_from_the_intent() {
    let data = read_file("nlu.json", JSON, &ReadOptions::default()).unwrap();
    assert_eq!(data.texts().collect::<Vec<_>>(), ["dim the hall", "darker please"]);
    assert_eq!(list_labels(&data), ["dim", "dim"]);
}

#[test]
fn project_directory_gives_only_its_nlu_files() {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("data")).unwrap();
    for (name, content) in [
        ("data/a.yaml", YAML),
        ("data/b.json", JSON),
        (
            "data/synonyms.json",
            r#"{"rasa_nlu_data": {"common_examples": [], "regex_features": [{"name": "zip"}]}}"#,
        ),
        ("data/rules.yml", "rules:\n- rule: greet\n  steps:\n  - intent: greet\n"),
        ("domain.yml", "intents:\n- greet\n"),
        ("endpoints.yml", "nlu:\n  url: elsewhere\n"),
        ("model.bin", "\0\0\0"),
    ] {
        fs::write(directory.path().join(name), content).unwrap();
    }
    let data = Dataset::read(directory.path(), &ReadOptions::default()).unwrap();
    assert_eq!(list_labels(&data), ["lights/on", "lights/on", "007", "007", "dim", "dim"]);
    assert_eq!(
        data.notes()[0],
        Note::RasaFiles { paths: vec!["data/a.yaml".into(), "data/b.json".into()] }
    );

    fs::write(directory.path().join("data/c.yml"), "nlu:\n- intent: [greet\n").unwrap();
    let error = Dataset::read(directory.path(), &ReadOptions::default()).unwrap_err();
    assert!(matches!(*error.kind, InDirectory(error) if error.path == *"data/c.yml"));
}

#[test]
fn malformed_yaml_is_an_error() {
    let read_yaml = |examples: &str| {
        read_file(
            "a.yml",
            &format!("nlu:\n- intent: &a greet\n  examples: {examples}\n"),
            &ReadOptions::default(),
        )
    };
    assert_eq!(
        assert_error!(
            read_yaml("|\n    - hello\n    hi there"),
            Rasa(RasaError::MissingHyphen { .. })
        ),
        Some(5)
    );
    assert_eq!(assert_error!(read_yaml("*a"), Rasa(RasaError::Alias)), Some(3));
    assert_error!(read_yaml("\"- hello"), Rasa(RasaError::InvalidYaml { .. }));
    assert_error!(read_yaml(""), Rasa(RasaError::NoExamples));
}
