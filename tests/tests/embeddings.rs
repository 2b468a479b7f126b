//! Training with pretrained embeddings, and the low-rank table for many classes.
//!
//! The embedding model is synthetic: each topic has a random direction, and its words scatter around it.

use std::ops::Range;

use lexmote_core::Model;
use lexmote_tests::cli::CliFixture;
use lexmote_train::data::{Dataset, ReadOptions};
use lexmote_train::embeddings::{EmbeddingOptions, StaticEmbeddings};
use lexmote_train::error::OptionsError;
use lexmote_train::evaluation::Predictions;
use lexmote_train::{Error, Note, Options, Trained, train};
use serde_json::json;

const DIMENSION: usize = 32;
const WORDS_PER_TOPIC: usize = 200;
/// The indices of each topic's words that training rows have.
const SEEN_WORDS: Range<usize> = 0..100;
const UNSEEN_WORDS: Range<usize> = 100..WORDS_PER_TOPIC;

/// Returns a word of random letters, so that character n-grams do not reveal its topic.
fn spell_word(topic: usize, index: usize) -> String {
    let mut rng = fastrand::Rng::with_seed((topic * WORDS_PER_TOPIC + index) as u64);
    (0..8).map(|_| rng.lowercase()).collect()
}

/// Returns a fixture with a model of `topic_count` topics in the directory `vectors`. Each vector is
/// `scale` times the sum of its topic's direction and noise.
fn create_fixture(topic_count: usize, scale: f32) -> CliFixture {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut create_vector = || [(); DIMENSION].map(|()| rng.f32() - 0.5);
    let directions: Vec<_> = (0..topic_count).map(|_| create_vector()).collect();
    let mut vocabulary = serde_json::Map::new();
    let mut values = Vec::new();
    for index in 0..WORDS_PER_TOPIC {
        for (topic, direction) in directions.iter().enumerate() {
            vocabulary.insert(spell_word(topic, index), vocabulary.len().into());
            let elements = direction.iter().zip(create_vector());
            values.extend(
                elements.flat_map(|(mean, noise)| (scale * (mean + noise / 2.0)).to_le_bytes()),
            );
        }
    }
    let shape = [vocabulary.len(), DIMENSION];
    let header =
        json!({"embeddings": {"dtype": "F32", "shape": shape, "data_offsets": [0, values.len()]}});
    let header = header.to_string().into_bytes();
    let fixture = CliFixture::default();
    let weights = [&(header.len() as u64).to_le_bytes()[..], &header, &values].concat();
    fixture.write("vectors/model.safetensors", weights);
    let tokenizer = json!({"model": {"type": "WordPiece", "vocab": vocabulary}});
    fixture.write("vectors/tokenizer.json", tokenizer.to_string());
    fixture
}

fn create_text(topic: usize, words: Range<usize>, rng: &mut fastrand::Rng) -> String {
    [(); 3].map(|()| spell_word(topic, rng.usize(words.clone()))).join(" ")
}

/// Returns texts and labels, whose words are those of one topic with an index in `words`.
fn create_rows(topic_count: usize, row_count: usize, words: Range<usize>) -> Vec<(String, String)> {
    let mut rng = fastrand::Rng::with_seed(row_count as u64);
    let create_row = |topic| (create_text(topic, words.clone(), &mut rng), format!("t{topic}"));
    (0..topic_count).cycle().take(row_count).map(create_row).collect()
}

fn create_dataset(topic_count: usize, row_count: usize, words: Range<usize>) -> Dataset {
    Dataset::from_examples(create_rows(topic_count, row_count, words))
}

fn format_csv(rows: Vec<(String, String)>) -> String {
    let lines = rows.into_iter().map(|(text, label)| format!("{text},{label}\n"));
    "text,label\n".to_owned() + &lines.collect::<String>()
}

fn load_embeddings(fixture: &CliFixture) -> EmbeddingOptions {
    EmbeddingOptions::new(StaticEmbeddings::load(fixture.get_path("vectors"), &|_, _| {}).unwrap())
}

fn create_options(fixture: &CliFixture) -> Options {
    Options { embeddings: Some(load_embeddings(fixture).into()), ..Options::default() }
}

fn compute_macro_f1(trained: &Trained, data: &Dataset) -> f64 {
    Predictions::from_model(&trained.bytes, data).unwrap().evaluate().tasks[0].macro_f1
}

/// Returns each task's selected classes for `text`.
fn select_classes(trained: &Trained, text: &str) -> Vec<Vec<usize>> {
    let model = Model::load(&trained.bytes).unwrap();
    let mut scratch = vec![0; model.scratch_len()];
    let mut classifier = model.classifier(&mut scratch).unwrap();
    let predictions = classifier.classify(text);
    predictions.iter().map(|task| task.selected().map(|answer| answer.class).collect()).collect()
}

#[test]
fn embeddings_classify_words_that_no_training_row_has() {
    let data = create_dataset(3, 60, SEEN_WORDS);
    let test = create_dataset(3, 300, UNSEEN_WORDS);
    let baseline = train(&data, None, &Options::default()).unwrap();
    let trained = train(&data, None, &create_options(&create_fixture(3, 1.0))).unwrap();
    assert!(compute_macro_f1(&baseline, &test) < 0.5);
    assert!(compute_macro_f1(&trained, &test) > 0.95);
    assert!(trained.notes.iter().any(|note| matches!(note, Note::EmbeddingsUsed { .. })));
}

#[test]
fn uninformative_embeddings_leave_the_model_unchanged() {
    let data = create_dataset(3, 90, 0..20);
    let trained = train(&data, None, &create_options(&create_fixture(3, 0.0))).unwrap();
    assert!(trained.notes.contains(&Note::EmbeddingsRejected), "{:?}", trained.notes);
    assert_eq!(trained.bytes, train(&data, None, &Options::default()).unwrap().bytes);
}

#[test]
fn unlabelled_texts_select_the_stored_words() {
    let fixture = create_fixture(3, 1.0);
    let rare_words = 180..WORDS_PER_TOPIC;
    let data = create_dataset(3, 30, SEEN_WORDS);
    let test = create_dataset(3, 300, rare_words.clone());
    let score_with = |unlabelled_texts| {
        let embeddings = EmbeddingOptions { unlabelled_texts, ..load_embeddings(&fixture) };
        let options =
            Options { budget: 900, embeddings: Some(embeddings.into()), ..Options::default() };
        let trained = train(&data, None, &options).unwrap();
        assert!(trained.bytes.len() <= options.budget);
        compute_macro_f1(&trained, &test)
    };
    let unlabelled_texts = create_rows(3, 600, rare_words).into_iter().map(|(text, _)| text);
    assert!(score_with(Vec::new()) < 0.7);
    assert!(score_with(unlabelled_texts.collect()) > 0.95);
}

#[test]
fn excluded_words_get_no_pretrained_weights() {
    let data = create_dataset(3, 60, SEEN_WORDS);
    let word = spell_word(2, UNSEEN_WORDS.start);
    let options = create_options(&create_fixture(3, 1.0));
    assert_eq!(select_classes(&train(&data, None, &options).unwrap(), &word), [[2]]);
    let options = Options { exclude: vec![word.clone()], ..options };
    assert!(select_classes(&train(&data, None, &options).unwrap(), &word)[0].is_empty());
}

#[test]
fn embeddings_combine_with_weighted_multi_label_rows() {
    let fixture = create_fixture(3, 1.0);
    let mut rng = fastrand::Rng::with_seed(0);
    let mut create_line = |topics: &[usize]| {
        let texts: Vec<_> =
            topics.iter().map(|&topic| create_text(topic, SEEN_WORDS, &mut rng)).collect();
        let labels: Vec<_> = topics.iter().map(|topic| format!("t{topic}")).collect();
        format!("{}\n", json!({"text": texts.join(" "), "labels": labels, "weight": topics.len()}))
    };
    let topic_sets: [&[usize]; 6] = [&[0], &[1], &[2], &[0, 1], &[0, 2], &[1, 2]];
    let lines: String = topic_sets.into_iter().cycle().take(120).map(&mut create_line).collect();
    fixture.write("rows.jsonl", lines);
    fixture.run("train rows.jsonl --weight weight --embeddings vectors -o tags.lxm");
    let [first, last] = [0, 2].map(|topic| create_text(topic, UNSEEN_WORDS, &mut rng));
    fixture.write("text.txt", format!("{first} {last}\n"));
    let output = fixture.run_stdout("predict tags.lxm text.txt");
    assert!(output.starts_with("t0|t2\t") || output.starts_with("t2|t0\t"), "{output}");
}

#[test]
fn many_classes_get_a_reproducible_low_rank_table_within_the_budget() {
    const TOPIC_COUNT: usize = 24;
    let data = create_dataset(TOPIC_COUNT, 10 * TOPIC_COUNT, 0..20);
    let options = Options { budget: 6000, ..create_options(&create_fixture(TOPIC_COUNT, 1.0)) };
    let [trained, parallel] = [1, 3].map(|thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        pool.install(|| train(&data, None, &options).unwrap())
    });
    assert_eq!(trained.bytes, parallel.bytes);
    assert!(trained.bytes.len() <= options.budget);
    let test = create_dataset(TOPIC_COUNT, 1000, 20..35);
    assert!(Model::load(&trained.bytes).unwrap().projection().is_some());
    assert!(compute_macro_f1(&trained, &test) > 0.7);
}

#[test]
fn command_line_matches_the_library_and_cross_validates() {
    let fixture = create_fixture(3, 1.0);
    fixture.write("rows.csv", format_csv(create_rows(3, 60, SEEN_WORDS)));
    fixture.run("train rows.csv --embeddings vectors -o topics.lxm");
    let data = Dataset::read(fixture.get_path("rows.csv"), &ReadOptions::default()).unwrap();
    assert_eq!(
        fixture.read("topics.lxm"),
        train(&data, None, &create_options(&fixture)).unwrap().bytes
    );

    let get_score =
        |arguments| fixture.run_json(arguments)["tasks"][0]["macro_f1"].as_f64().unwrap();
    let scores = ["cv rows.csv", "cv rows.csv --embeddings vectors"].map(get_score);
    assert!(scores[1] > 0.95 && scores[1] > scores[0] + 0.05, "{scores:?}");
}

#[test]
fn inapplicable_options_and_invalid_models_are_errors() {
    let fixture = create_fixture(2, 1.0);
    fixture.write("partial/tokenizer.json", fixture.read("vectors/tokenizer.json"));
    fixture.write("truncated/tokenizer.json", fixture.read("vectors/tokenizer.json"));
    fixture.write("truncated/model.safetensors", &fixture.read("vectors/model.safetensors")[..500]);
    fixture
        .write("other/tokenizer.json", r#"{"model": {"type": "WordPiece", "vocab": {"a": 400}}}"#);
    fixture.write("other/model.safetensors", fixture.read("vectors/model.safetensors"));
    for (options, expected_message) in [
        ("--embeddings vectors --teacher en", "cannot be used with"),
        ("--embeddings vectors --model svm", "support only the default model"),
        ("--unlabelled reviews.csv", "--embeddings"),
        ("--embeddings ./absent", "neither a directory nor a hub repository"),
        ("--embeddings reviews.csv", "neither a directory nor a hub repository"),
        ("--embeddings partial", "it has no model.safetensors"),
        ("--embeddings truncated", "invalid safetensors file"),
        ("--embeddings other", "no vector for the tokenizer's token ID 400"),
    ] {
        fixture.assert_fails_with(
            &format!("train reviews.csv -o new.lxm {options}"),
            expected_message,
        );
    }

    let teacher = lexmote_train::PretrainedModel::from_path("en".as_ref()).unwrap().to_teacher();
    let distillation =
        lexmote_train::teacher::DistillationOptions::new(std::sync::Arc::new(teacher));
    let options = Options { distillation: Some(distillation.into()), ..create_options(&fixture) };
    let error = train(&create_dataset(2, 40, SEEN_WORDS), None, &options).unwrap_err();
    assert!(matches!(error, Error::Options(OptionsError::EmbeddingsWithTeacher)), "{error}");
}
