//! The models that the export checks use.

use std::path::Path;

use anyhow::{Context, Result};
use lexmote_core::model::TaskRules;
use lexmote_core::model::format::{Header, tag};
use lexmote_core::{Model, TaskKind};
use lexmote_tests::example;
use lexmote_train::data::{Dataset, ReadOptions};
use lexmote_train::{Options, train};
use xshell::Shell;

/// Labels that are not identifiers, that collide as identifiers, or that need escapes in a literal.
pub const UNUSUAL_LABELS: [&str; 12] = [
    "say \"hi\" \\",
    "*/ what??/",
    "{{ name }} %s",
    "Self",
    "a l l",
    "on-off",
    "on off!",
    "1.5 stars",
    "-1 star",
    "好吃",
    "é1\u{202e}",
    "...",
];

/// Trains a model with an open-set task that has [`UNUSUAL_LABELS`], a multi-label task, and a task
/// with a minimum probability. The training file is written to `directory`.
pub fn train_multi_task_model(sh: &Shell, directory: &Path) -> Result<Vec<u8>> {
    let task_names = ["2nd */ task", "label", "label!"];
    let rows = example::read_rows();
    let records = rows.iter().enumerate().map(|(index, (text, label))| {
        // The first class is the hidden one, and "!" sorts first.
        let unusual_label = UNUSUAL_LABELS.get(index % (UNUSUAL_LABELS.len() + 1)).unwrap_or(&"!");
        [text, *unusual_label, label, label]
    });
    let header = ["text", task_names[0], task_names[1], task_names[2]];
    let path = directory.join("tasks.csv");
    sh.write_file(&path, example::format_csv(b',', [header].into_iter().chain(records)))?;
    let labels = task_names.map(String::from).into();
    let data = Dataset::read(&path, &ReadOptions { labels, ..ReadOptions::default() })?;
    let model = train(&data, None, &Options { budget: 8 << 10, ..Options::default() })?.bytes;
    let rules = [
        TaskRules {
            kind: TaskKind::OpenSet,
            max_out_of_scope_probability: 770.into(),
            ..TaskRules::default()
        },
        TaskRules { kind: TaskKind::MultiLabel, ..TaskRules::default() },
        TaskRules { min_probability: 8000.into(), ..TaskRules::default() },
    ];
    Ok(add_thresholds(&model, &rules))
}

/// Returns the example model, with its task marked as multi-label.
pub fn create_multi_label_model() -> Vec<u8> {
    add_thresholds(
        example::MODEL,
        &[TaskRules { kind: TaskKind::MultiLabel, ..TaskRules::default() }],
    )
}

/// Returns `model` with a thresholds section of `rules`, in which every class's threshold is 0.5.
fn add_thresholds(model: &[u8], rules: &[TaskRules]) -> Vec<u8> {
    let class_count = Model::load(model).expect("the model is valid").class_count();
    let mut body: Vec<u8> = rules.iter().flat_map(|rules| rules.to_bytes()).collect();
    body.extend(5000_u16.to_le_bytes().repeat(class_count));
    // Both lengths are varints of one byte.
    assert!(body.len() < 127);
    let section_header = [tag::THRESHOLDS, body.len() as u8 + 1, body.len() as u8];
    let sections = [&model[Header::LEN..], &section_header, &body].concat();
    Header::from_sections(&sections).to_bytes().chain(sections.iter().copied()).collect()
}

/// Returns the name and the bytes of the stored model of each family.
pub fn read_released_models(sh: &Shell) -> Result<Vec<(String, Vec<u8>)>> {
    let read_model = |path: &Path| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok((name, sh.read_binary_file(path)?))
    };
    sh.read_dir("tests/fixtures/released/models")?.iter().map(|path| read_model(path)).collect()
}

/// Returns the one of `models` that needs the most of `features`, and no other feature.
pub fn find_most_demanding<'a>(
    models: &'a [(String, Vec<u8>)],
    features: &[&str],
) -> Result<&'a (String, Vec<u8>)> {
    let count_features = |bytes: &[u8]| {
        Model::load(bytes)
            .ok()?
            .list_cargo_features()
            .try_fold(0, |count, feature| features.contains(&feature).then_some(count + 1))
    };
    models.iter().max_by_key(|(_, bytes)| count_features(bytes)).context("there are no models")
}
