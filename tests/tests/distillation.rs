//! Distillation from a mock teacher that scores a fixed vocabulary.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use lexmote_train::data::Dataset;
use lexmote_train::evaluation::Predictions;
use lexmote_train::model_selection::{CrossValidation, Folds};
use lexmote_train::recipe::Recipe;
use lexmote_train::teacher::{DistillationOptions, Teacher, TeacherMetadata};
use lexmote_train::{Card, FineTuningData, Note, Options, Progress, Result, Trained, train};

/// Returns the random word with `index`. Words at even indices are positive.
fn generate_word(index: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(index as u64);
    (0..7).map(|_| rng.lowercase()).collect()
}

const VOCABULARY_SIZE: usize = 400;

fn generate_reviews(word_indices: std::ops::Range<usize>) -> Dataset {
    let dishes = ["soup", "tea", "cake", "stew", "rice"];
    Dataset::from_examples(word_indices.map(|index| {
        (
            format!("the {} was {}", dishes[index % 5], generate_word(index)),
            ["positive", "negative"][index % 2],
        )
    }))
}

#[derive(Debug)]
struct MockTeacher {
    metadata: TeacherMetadata,
    /// What a positive word adds to the second logit. A negative word subtracts it.
    word_weight: f32,
    fingerprint: String,
    /// The number of texts passed to `compute_logits`.
    scored_text_count: AtomicUsize,
    /// The concatenation of the texts passed to `compute_logits`.
    scored_texts: Mutex<String>,
    /// The number of texts passed to `fill_masks`.
    filled_text_count: AtomicUsize,
}

impl Teacher for MockTeacher {
    fn metadata(&self) -> &TeacherMetadata {
        &self.metadata
    }

    fn compute_logits(&self, texts: &[&str], _: Progress<'_>) -> Result<Vec<f32>> {
        self.scored_text_count.fetch_add(texts.len(), Ordering::Relaxed);
        self.scored_texts.lock().unwrap().push_str(&texts.join("\n"));
        let words = self.vocabulary();
        let get_polarity = |token: &str| {
            words.iter().position(|word| word == token).map(|index| [1.0, -1.0][index % 2])
        };
        let sum_polarities = |text: &str| text.split(' ').filter_map(get_polarity).sum::<f32>();
        Ok(texts.iter().flat_map(|text| [0.0, sum_polarities(text) * self.word_weight]).collect())
    }

    fn fill_masks(
        &self,
        texts: &[Vec<Option<&str>>],
        _: u64,
        _: Progress<'_>,
    ) -> Result<Option<Vec<String>>> {
        self.filled_text_count.fetch_add(texts.len(), Ordering::Relaxed);
        let fill_text = |words: &Vec<Option<&str>>| {
            words.iter().map(|word| word.unwrap_or("sampled")).collect::<Vec<_>>().join(" ")
        };
        Ok(Some(texts.iter().map(fill_text).collect()))
    }

    fn has_known_tokens(&self, _: &str) -> bool {
        true
    }

    fn vocabulary(&self) -> Vec<String> {
        (0..VOCABULARY_SIZE).map(generate_word).collect()
    }

    fn fingerprint(&self) -> String {
        self.fingerprint.clone()
    }
}

fn create_teacher_with_metadata(metadata: TeacherMetadata, word_weight: f32) -> Arc<MockTeacher> {
    Arc::new(MockTeacher {
        metadata,
        word_weight,
        fingerprint: format!("listed {word_weight}"),
        scored_text_count: 0.into(),
        scored_texts: Mutex::default(),
        filled_text_count: 0.into(),
    })
}

fn create_teacher(labels: [&str; 2], word_weight: f32) -> Arc<MockTeacher> {
    let metadata = TeacherMetadata::from_labels(labels.map(String::from).into());
    create_teacher_with_metadata(metadata.with_training_texts(&[]), word_weight)
}

fn create_distillation_options(
    teacher: &Arc<MockTeacher>,
    unlabelled: &[&str],
    cache: Option<&std::path::Path>,
) -> Options {
    let unlabelled = unlabelled.iter().map(|&text| text.into()).collect();
    let distillation = DistillationOptions {
        unlabelled_texts: unlabelled,
        cache_directory: cache.map(Into::into),
        ..DistillationOptions::new(teacher.clone())
    };
    Options { distillation: Some(distillation.into()), budget: 4096, ..Options::default() }
}

/// Returns the accuracy of `trained` on the words from index 100, which no training row contains.
fn compute_accuracy(trained: &Trained) -> f64 {
    Predictions::from_model(&trained.bytes, &generate_reviews(100..VOCABULARY_SIZE))
        .unwrap()
        .evaluate()
        .tasks[0]
        .accuracy
}

fn has_note(trained: &Trained, phrase: &str) -> bool {
    trained.notes.iter().any(|note| note.to_string().contains(phrase))
}

#[test]
fn student_learns_words_absent_from_labelled_rows() {
    let data = generate_reviews(0..100);
    assert!(compute_accuracy(&train(&data, None, &Options::default()).unwrap()) < 0.6);
    // Labels are matched by name, or else by a mapping fitted on the training rows.
    for (labels, word_weight, expects_label_mapping) in [
        (["NEGATIVE", "POSITIVE"], 4.0, false),
        (["positive", "negative"], -4.0, false),
        (["LABEL_0", "LABEL_1"], -4.0, true),
    ] {
        let student = train(
            &data,
            None,
            &create_distillation_options(&create_teacher(labels, word_weight), &[], None),
        )
        .unwrap();
        assert!(compute_accuracy(&student) > 0.95, "{labels:?}: {}", compute_accuracy(&student));
        assert!(student.bytes.len() <= 4096);
        assert_eq!(has_note(&student, "other labels"), expects_label_mapping);
    }
}

#[test]
fn teacher_that_lowers_accuracy_is_ignored() {
    let rows = (0..200).map(|index| {
        (format!("{} {index}", generate_word(index % 20)), ["positive", "negative"][index % 2])
    });
    let data = Dataset::from_examples(rows);
    let inverted_teacher = create_teacher(["negative", "positive"], -4.0);
    let student =
        train(&data, None, &create_distillation_options(&inverted_teacher, &[], None)).unwrap();
    assert!(has_note(&student, "did not help"), "{:?}", student.notes);
    let baseline = train(&data, None, &Options { budget: 4096, ..Options::default() }).unwrap();
    assert!(student.bytes == baseline.bytes);
}

#[test]
fn cached_teacher_logits_give_identical_model_bytes() {
    let cache = tempfile::tempdir().unwrap();
    let data = generate_reviews(0..100);
    let train_student = |unlabelled: &[&str], thread_count| {
        let teacher = create_teacher(["negative", "positive"], 4.0);
        let options = create_distillation_options(&teacher, unlabelled, Some(cache.path()));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        let bytes = pool.install(|| train(&data, None, &options)).unwrap().bytes;
        (teacher.scored_text_count.load(Ordering::Relaxed), bytes)
    };
    let (scored_text_count, expected_bytes) = train_student(&["a fine day", "more soup"], 1);
    assert!(scored_text_count > VOCABULARY_SIZE);
    assert!(train_student(&["more soup", "a fine day"], 3) == (0, expected_bytes.clone()));
    assert_eq!(train_student(&["more soup", "something new"], 1).0, 1);

    let teacher_cache_directory = cache.path().read_dir().unwrap().next().unwrap().unwrap().path();
    teacher_cache_directory
        .read_dir()
        .unwrap()
        .for_each(|file| std::fs::write(file.unwrap().path(), "torn").unwrap());
    assert!(train_student(&["a fine day", "more soup"], 1) == (scored_text_count, expected_bytes));
}

/// Returns `options` with the built-in recipe `name`, its `model` if any, and a small transfer set.
fn select_student(
    options: Options,
    name: &str,
    model: Option<&str>,
    transfer_size: usize,
) -> Options {
    let recipe =
        Recipe::open(name).unwrap().with("transfer-size", &transfer_size.to_string()).unwrap();
    let recipe = model.map_or(Ok(recipe.clone()), |model| recipe.with("model", model)).unwrap();
    Options { recipe, budget: 16 << 10, ..options }
}

#[test]
fn recurrent_student_learns_from_cached_variants_and_masked_words() {
    let cache = tempfile::tempdir().unwrap();
    let data = generate_reviews(0..100);
    let train_student = |transfer_size| {
        let teacher = create_teacher(["negative", "positive"], 4.0);
        let options = create_distillation_options(&teacher, &[], Some(cache.path()));
        let options = select_student(options, "default", Some("gru"), transfer_size);
        (train(&data, None, &options).unwrap(), teacher)
    };
    let (student, teacher) = train_student(4000);
    assert!(compute_accuracy(&student) > 0.9, "{}", compute_accuracy(&student));
    assert!(student.bytes.len() <= 16 << 10 && count_held_out_rows(&student) > 0);
    assert!(teacher.scored_texts.lock().unwrap().contains("sampled"));
    assert!(teacher.scored_text_count.load(Ordering::Relaxed) <= 4100);

    let (_, teacher) = train_student(1000);
    assert_eq!(teacher.scored_text_count.load(Ordering::Relaxed), 0);
    assert_eq!(teacher.filled_text_count.load(Ordering::Relaxed), 0);
}

#[test]
fn auto_recipe_compares_both_students_and_skips_one_that_does_not_fit() {
    let data = generate_reviews(0..100);
    let options =
        create_distillation_options(&create_teacher(["negative", "positive"], 4.0), &[], None);
    let options = select_student(options, "auto", None, 1000);
    let student = train(&data, None, &options).unwrap();
    let losses: Vec<(f32, &str)> = (student.notes.iter())
        .filter_map(|note| match note {
            Note::CandidateLoss { name, loss } => Some((*loss, name.as_str())),
            _ => None,
        })
        .collect();
    let [(linear_loss, "default"), (recurrent_loss, "gru")] = losses[..] else {
        panic!("{losses:?}")
    };
    assert!(has_note(
        &student,
        if linear_loss <= recurrent_loss { "kept default" } else { "kept gru" }
    ));

    let student = train(&data, None, &Options { budget: 1024, ..options }).unwrap();
    assert!(has_note(&student, "left out gru") && has_note(&student, "kept default"));
}

#[test]
fn excluded_tokens_are_not_sent_to_teacher() {
    let teacher = create_teacher(["negative", "positive"], 4.0);
    let excluded_word = generate_word(301);
    let options = Options {
        exclude: vec![excluded_word.clone()],
        ..create_distillation_options(&teacher, &[&excluded_word], None)
    };
    train(&generate_reviews(0..100), None, &options).unwrap();
    let scored_texts = teacher.scored_texts.lock().unwrap();
    assert!(scored_texts.contains(&generate_word(300)) && !scored_texts.contains(&excluded_word));
}

fn count_held_out_rows(trained: &Trained) -> usize {
    Card::from_model_bytes(&trained.bytes).unwrap().tasks[0].held_out.rows as usize
}

#[test]
fn student_is_scored_only_on_rows_that_its_teacher_was_not_fitted_to() {
    let data = generate_reviews(0..100);
    let validation_data = generate_reviews(100..130);
    // The first files of teacher format 1 have exact keys, and no filter.
    for has_filter in [true, false] {
        let count_rows = |teacher_validation, student_validation| {
            let metadata = FineTuningData::new(&data, teacher_validation, &Options::default())
                .unwrap()
                .metadata;
            let mut json = serde_json::to_value(metadata).unwrap();
            assert!(json["learnt"].is_array() && json["validated"].is_array());
            json.as_object_mut().unwrap().retain(|key, _| has_filter || key != "training_texts");
            let options = create_distillation_options(
                &create_teacher_with_metadata(serde_json::from_value(json).unwrap(), 4.0),
                &[],
                None,
            );
            let error = CrossValidation::new(&data, &options).run(&|_, _| {}).err().unwrap();
            assert!(error.to_string().contains("has seen"));
            let student = train(&data, student_validation, &options).unwrap();
            assert!(compute_accuracy(&student) > 0.95);
            assert_eq!(has_note(&student, "no held-out score"), count_held_out_rows(&student) == 0);
            count_held_out_rows(&student)
        };
        assert_eq!(count_rows(None, None), 10);
        assert_eq!(count_rows(Some(&validation_data), Some(&validation_data)), 30);
        assert_eq!(count_rows(Some(&validation_data), None), 0);
    }
}

#[test]
fn teacher_with_unknown_training_texts_distills_without_held_out_score() {
    let data = generate_reviews(0..100);
    let metadata = TeacherMetadata::from_labels(vec!["negative".into(), "positive".into()]);
    let options =
        create_distillation_options(&create_teacher_with_metadata(metadata, 4.0), &[], None);
    let student = train(&data, Some(&generate_reviews(100..130)), &options).unwrap();
    assert!(compute_accuracy(&student) > 0.95 && count_held_out_rows(&student) == 0);
    let error = CrossValidation::new(&data, &options).run(&|_, _| {}).err().unwrap();
    assert!(error.to_string().contains("does not record its training texts"), "{error}");
    let student = train(&data, None, &Options { assume_unseen: true, ..options }).unwrap();
    assert_eq!(count_held_out_rows(&student), 100);
}

#[test]
fn teacher_that_is_tuned_from_another_inherits_its_training_texts() {
    let create_metadata = |rows| {
        FineTuningData::new(&generate_reviews(rows), None, &Options::default()).unwrap().metadata
    };
    let mut metadata = create_metadata(200..300);
    metadata.inherit_training_texts(&create_metadata(0..100));
    let options =
        create_distillation_options(&create_teacher_with_metadata(metadata, 4.0), &[], None);
    assert!(count_held_out_rows(&train(&generate_reviews(0..100), None, &options).unwrap()) <= 10);
}

#[test]
fn short_and_similar_fingerprints_get_separate_caches_and_checkpoints() {
    let directory = tempfile::tempdir().unwrap();
    let data = generate_reviews(0..40);
    for fingerprint in ["v1", "my-teacher-1", "my-teacher-2", "модель-3"] {
        let teacher = Arc::into_inner(create_teacher(["negative", "positive"], 4.0)).unwrap();
        let teacher = Arc::new(MockTeacher { fingerprint: fingerprint.into(), ..teacher });
        let options =
            create_distillation_options(&teacher, &[], Some(&directory.path().join("cache")));
        let checkpoints = directory.path().join("checkpoints");
        let folds = Folds { count: 2, ..Folds::default() };
        let cross_validation = CrossValidation {
            checkpoint_directory: Some(&checkpoints),
            folds,
            ..CrossValidation::new(&data, &options)
        };
        cross_validation.run(&|_, _| {}).unwrap();
        assert!(
            teacher.scored_text_count.load(Ordering::Relaxed) > VOCABULARY_SIZE,
            "{fingerprint}"
        );
    }
}

#[test]
fn validation_fraction_is_held_out_exactly() {
    let data = generate_reviews(0..200);
    for (fraction, expected) in [("0.4", 80), ("0.15", 30), ("0.3", 60), ("0.5", 100)] {
        let recipe = Options::default().recipe.with_teacher("validation", fraction).unwrap();
        let options = Options { recipe, ..Options::default() };
        let row_count = FineTuningData::new(&data, None, &options).unwrap().validation_rows.len();
        assert!(row_count.abs_diff(expected) <= 2, "{fraction}: {row_count}");
    }
}

#[cfg(not(feature = "neural"))]
#[test]
fn build_without_transformers_names_neural_feature() {
    let fixture = lexmote_tests::cli::CliFixture::default();
    fixture.write("teacher/config.json", "{}");
    for command in [
        "teacher train reviews.csv --encoder teacher -o new",
        "train reviews.csv --teacher teacher -o student.lxm",
        "eval teacher reviews.csv",
    ] {
        fixture.assert_fails_with(command, "--features neural");
    }
}
