//! Students of `.lxm` teachers: held-out scores exclude the teacher's training rows, and the
//! teacher's accuracy is retained.

use std::ops::Range;
use std::sync::Arc;

use lexmote_core::model::format::{Header, Sections, tag};
use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::format_csv;
use lexmote_train::data::Dataset;
use lexmote_train::evaluation::Predictions;
use lexmote_train::inference::Inspection;
use lexmote_train::model_selection::{CrossValidation, Folds};
use lexmote_train::teacher::{DistillationOptions, SmallTeacher};
use lexmote_train::{Card, Options, PretrainedModel, Result, ValidationMetrics, train};

type Row = (String, String);

fn generate_word(seed: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(seed as u64);
    (0..7).map(|_| rng.lowercase()).collect()
}

/// Rows of eight unique words with random labels, which a model can only memorise.
fn generate_noise(rows: Range<usize>) -> Vec<Row> {
    let generate_row = |row: usize| {
        let words: Vec<String> = (0..8).map(|index| generate_word(row * 8 + index)).collect();
        let is_red = fastrand::Rng::with_seed(!(row as u64)).bool();
        (words.join(" "), if is_red { "red" } else { "blue" }.into())
    };
    rows.map(generate_row).collect()
}

/// Rows of three words from `words`. A word's class is its number modulo `class_count`.
fn generate_signal(
    words: Range<usize>,
    class_count: usize,
    row_count: usize,
    seed: u64,
) -> Vec<Row> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let generate_row = |row: usize| {
        let class = row % class_count;
        let mut draw_word =
            || generate_word(rng.usize(words.clone()) / class_count * class_count + class);
        ([draw_word(), draw_word(), draw_word()].join(" "), format!("class{class:02}"))
    };
    (0..row_count).map(generate_row).collect()
}

fn to_dataset(rows: &[Row]) -> Dataset {
    Dataset::from_examples(rows.iter().map(|(text, label)| (text, label)))
}

fn create_options(budget: usize, teacher: Option<&[u8]>) -> Options {
    let teacher =
        teacher.map(|bytes| Arc::new(SmallTeacher::new(bytes.into(), Vec::new()).unwrap()));
    let distillation = teacher.map(|teacher| DistillationOptions::new(teacher).into());
    Options { budget, distillation, ..Options::default() }
}

fn train_model(rows: &[Row], budget: usize, teacher: Option<&[u8]>) -> Vec<u8> {
    let bytes = train(&to_dataset(rows), None, &create_options(budget, teacher)).unwrap().bytes;
    assert!(bytes.len() <= budget);
    bytes
}

/// Returns the model as the first release wrote it: with no record of its training texts.
fn remove_training_text_record(model: &[u8]) -> Vec<u8> {
    let mut sections = Sections::open(model).unwrap().flatten();
    let (_, card) = sections.find(|section| section.0 == tag::CARD).unwrap();
    let body = &model[Header::LEN..model.subslice_range(card).unwrap().end];
    Header::from_sections(body).to_bytes().chain(body.iter().copied()).collect()
}

fn get_held_out(model: &[u8]) -> ValidationMetrics {
    Card::from_model_bytes(model).unwrap().tasks[0].held_out
}

fn compute_accuracy(model: &[u8], rows: &[Row]) -> f64 {
    Predictions::from_model(model, &to_dataset(rows)).unwrap().evaluate().tasks[0].accuracy
}

/// Returns the number of tested rows, and the accuracy on them.
fn cross_validate(rows: &[Row], options: &Options) -> Result<(usize, f64)> {
    let data = to_dataset(rows);
    let folds = Folds { count: 2, ..Folds::default() };
    let outcome =
        CrossValidation { folds, ..CrossValidation::new(&data, options) }.run(&|_, _| {})?;
    let task = outcome.predictions.evaluate().tasks.remove(0);
    Ok((task.rows, task.accuracy))
}

/// Asserts that there is no score, or that it is within three standard errors of one half.
#[track_caller]
fn assert_chance(case: &str, row_count: usize, accuracy: f64) {
    let limit = 0.5 + 1.5 / (row_count as f64).sqrt();
    assert!(row_count == 0 || accuracy < limit, "{case}: {accuracy} on {row_count} rows");
}

const NOISE_BUDGET: usize = 16 << 10;

#[test]
fn memorized_rows_never_raise_held_out_score() {
    let old_rows = generate_noise(0..150);
    let teacher = train_model(&old_rows, NOISE_BUDGET, None);
    assert!(compute_accuracy(&teacher, &old_rows) > 0.9);
    let chained = train_model(&generate_noise(1000..1030), NOISE_BUDGET, Some(&teacher));
    assert!(compute_accuracy(&chained, &old_rows) > 0.85);

    let edit_rows = |edit: fn(&str) -> String| -> Vec<Row> {
        old_rows.iter().map(|(text, label)| (edit(text), label.clone())).collect()
    };
    let replaced = edit_rows(|text| format!("{}changed{}", &text[..24], &text[31..]));
    let cases = [
        ("word replaced, and added", [replaced.clone(), generate_noise(150..250)].concat()),
        ("reordered", old_rows.iter().rev().cloned().collect()),
        ("removed", old_rows[..60].into()),
        ("added", generate_noise(0..200)),
        ("added and removed", generate_noise(50..200)),
        ("word appended", edit_rows(|text| format!("{text} indeed"))),
        ("word replaced", replaced),
    ];
    for teacher in [remove_training_text_record(&teacher), teacher, chained] {
        for (case, rows) in &cases {
            let held_out = get_held_out(&train_model(rows, NOISE_BUDGET, Some(&teacher)));
            assert_chance(case, held_out.rows as usize, held_out.accuracy.into());
            match cross_validate(rows, &create_options(NOISE_BUDGET, Some(&teacher))) {
                Ok((row_count, accuracy)) => assert_chance(case, row_count, accuracy),
                Err(error) => assert!(error.to_string().contains("has seen"), "{case}: {error}"),
            }
        }
        let options = create_options(NOISE_BUDGET, Some(&teacher));
        let data = to_dataset(&generate_noise(500..560));
        let student = train(&data, Some(&to_dataset(&old_rows)), &options).unwrap();
        let held_out = get_held_out(&student.bytes);
        assert_chance("validation set", held_out.rows as usize, held_out.accuracy.into());
    }
}

#[test]
fn new_rows_are_scored_if_the_record_or_the_user_rules_out_overlap() {
    let teacher = train_model(&generate_noise(0..150), NOISE_BUDGET, None);
    let rows = generate_noise(100..200);
    let held_out_count = get_held_out(&train_model(&rows, NOISE_BUDGET, Some(&teacher))).rows;
    assert!((47..=50).contains(&held_out_count), "{held_out_count}");
    let (tested_count, _) =
        cross_validate(&rows, &create_options(NOISE_BUDGET, Some(&teacher))).unwrap();
    assert_eq!(tested_count, held_out_count as usize);

    let released = remove_training_text_record(&teacher);
    let new_rows = &rows[50..];
    assert_eq!(get_held_out(&train_model(new_rows, NOISE_BUDGET, Some(&released))).rows, 0);
    let assume_unseen =
        |teacher| Options { assume_unseen: true, ..create_options(NOISE_BUDGET, teacher) };
    assert_eq!(cross_validate(new_rows, &assume_unseen(Some(&released))).unwrap().0, 50);
    assert!(cross_validate(&rows, &assume_unseen(Some(&teacher))).unwrap().0 <= 50);
    let error = cross_validate(&rows, &assume_unseen(None)).unwrap_err();
    assert!(error.to_string().contains("only if there is a teacher"), "{error}");
}

#[test]
fn retraining_on_a_grown_file_gives_the_model_of_that_file() {
    let rows = generate_signal(0..300, 3, 400, 1);
    let teacher = train_model(&rows[..300], 4096, None);
    let expected = train_model(&rows, 4096, None);
    assert_eq!(get_held_out(&expected).rows, 400);
    for teacher in [remove_training_text_record(&teacher), teacher] {
        assert!(train_model(&rows, 4096, Some(&teacher)) == expected);
    }
}

#[test]
fn student_keeps_old_words_and_learns_new_ones_with_every_storage() {
    for (class_count, budget, storage) in
        [(2, 2048, "8-bit"), (6, 4096, "4-bit"), (50, 6144, "sparse")]
    {
        let old_words = 0..900;
        let teacher =
            train_model(&generate_signal(old_words.clone(), class_count, 1500, 1), budget, None);
        assert_eq!(Inspection::from_model(&teacher).unwrap().weights, storage);
        let old_rows = generate_signal(old_words.clone(), class_count, 1000, 2);
        let teacher_accuracy = compute_accuracy(&teacher, &old_rows);

        // Ten new words, in rows that lack most classes.
        let create_row =
            |word: usize| (generate_word(9000 + word), format!("class{:02}", word % 2));
        let new_words: Vec<Row> = (0..10).map(create_row).collect();
        let mut rows = generate_signal(old_words, class_count, 10, 3);
        rows.extend((0..100).map(|row| {
            let (word, label) = &new_words[row % 10];
            (format!("{word} {}", generate_word(20_000 + row)), label.clone())
        }));
        let released = remove_training_text_record(&teacher);
        for (teacher, budget) in
            [(&teacher, budget), (&released, released.len()), (&teacher, 4 * budget)]
        {
            let student = train_model(&rows, budget, Some(teacher));
            let accuracy = compute_accuracy(&student, &old_rows);
            assert!(
                accuracy > teacher_accuracy - 0.02,
                "{storage}: {teacher_accuracy} to {accuracy}"
            );
            // A word's slot may hold a feature of higher saliency.
            let accuracy = compute_accuracy(&student, &new_words);
            assert!(accuracy >= 0.9, "{storage}, {budget}: {accuracy}");
        }
    }
}

#[test]
fn rows_that_contradict_the_teacher_do_not_discard_it() {
    let teacher = train_model(&generate_signal(0..900, 2, 1500, 1), 8192, None);
    let swap_label = |(text, label): Row| {
        (text, if label == "class00" { "class01" } else { "class00" }.to_string())
    };
    let corrections: Vec<Row> =
        generate_signal(0..20, 2, 200, 2).into_iter().map(swap_label).collect();
    let student = train_model(&corrections, 8192, Some(&teacher));
    assert!(
        compute_accuracy(&student, &corrections) > compute_accuracy(&teacher, &corrections) + 0.25
    );
    assert!(compute_accuracy(&student, &generate_signal(20..900, 2, 500, 3)) > 0.95);
}

#[test]
fn student_keeps_its_teachers_cleaning_and_gains_a_class() {
    let recipe = Options::default().recipe.with("clean", "hashtags").unwrap();
    let options = Options { recipe, ..create_options(8192, None) };
    let teacher =
        train(&to_dataset(&generate_signal(0..600, 3, 900, 1)), None, &options).unwrap().bytes;
    let new_row =
        |row: usize| (format!("refund {}", generate_word(20_000 + row)), "billing".to_string());
    let rows = [generate_signal(0..600, 3, 30, 2), (0..15).map(new_row).collect()].concat();
    let student = train_model(&rows, 16 << 10, Some(&teacher));
    assert_eq!(
        Card::from_model_bytes(&student).unwrap().cleaning,
        Card::from_model_bytes(&teacher).unwrap().cleaning
    );
    assert!(compute_accuracy(&student, &generate_signal(0..600, 3, 600, 3)) > 0.95);
    assert!(compute_accuracy(&student, &(100..120).map(new_row).collect::<Vec<_>>()) > 0.9);
}

#[test]
fn built_in_teacher_gives_held_out_score_on_new_rows() {
    let subjects =
        ["bicycle repair", "haircut at noon", "parcel locker", "yoga lesson", "tyre change"];
    let opinions = [
        ("superb", "positive"),
        ("dreadful", "negative"),
        ("excellent", "positive"),
        ("horrible", "negative"),
    ];
    let create_row = |row: usize| {
        let (adjective, label) = opinions[row % 4];
        let text = format!(
            "{} {adjective} {} {}",
            generate_word(row),
            generate_word(row + 100),
            subjects[row % 5]
        );
        (text, label.to_string())
    };
    let rows: Vec<Row> = (0..40).map(create_row).collect();
    let english = PretrainedModel::from_code("en").unwrap().model;
    let student = train_model(&rows, 32 << 10, Some(english));
    let held_out = get_held_out(&student);
    assert!(held_out.rows >= 38 && held_out.accuracy > 0.9, "{held_out:?}");
    assert!(cross_validate(&rows, &create_options(32 << 10, Some(english))).unwrap().0 >= 38);
    assert!(cross_validate(&rows, &create_options(32 << 10, Some(&student))).is_err());
}

#[test]
fn eval_reports_training_data() {
    let fixture = CliFixture::default();
    let write_rows = |name: &str, rows: Vec<Row>| {
        let rows = rows.into_iter().rev().map(|(text, label)| [text, label]);
        fixture.write(
            name,
            format_csv(b',', [["text", "label"].map(String::from)].into_iter().chain(rows)),
        );
    };
    let model = train_model(&generate_noise(0..200), 8192, None);
    fixture.write("new.lxm", &model);
    fixture.write("released.lxm", remove_training_text_record(&model));
    write_rows("same.csv", generate_noise(0..200));
    write_rows("most.csv", generate_noise(60..260));
    write_rows("other.csv", generate_noise(200..400));
    let get_overlap = |arguments: &str| {
        fixture.run_json(&format!("eval {arguments}"))["training_overlap"].as_f64()
    };
    assert!(get_overlap("new.lxm same.csv").unwrap() > 0.99);
    assert!((get_overlap("new.lxm most.csv").unwrap() - 0.7).abs() < 0.05);
    assert_eq!(get_overlap("released.lxm same.csv"), Some(1.0));
    assert_eq!(
        [get_overlap("new.lxm other.csv"), get_overlap("released.lxm other.csv")],
        [None; 2]
    );
    assert!(
        fixture.run_stdout("eval new.lxm same.csv").contains("trained on about 100% of these rows")
    );
}

#[test]
fn teacher_options_that_cannot_apply_are_errors() {
    let fixture = CliFixture::default();
    for (options, expected_message) in [
        ("--unlabelled reviews.csv", "--teacher"),
        ("--assume-unseen", "--teacher"),
        ("--device cpu", "names a transformer"),
        ("--teacher en --exact", "names a transformer"),
        ("--teacher en --lang de", "--lang does not apply"),
        ("--teacher model.lxm --model svm", "only the models `default` and `gru`"),
    ] {
        fixture.assert_fails_with(
            &format!("train reviews.csv -o new.lxm {options}"),
            expected_message,
        );
    }
}

#[test]
fn student_of_repetitive_rows_keeps_the_built_in_vocabulary() {
    let fixture = CliFixture::default();
    let nouns = ["tabla", "rampa", "rueda", "pista", "clase", "tienda", "camiseta", "barra"];
    let rows = (0..48).map(|row| {
        let opinion =
            if row < 16 { "una maravilla de chapuza,negative" } else { "la leche,positive" };
        format!("La {} del día {} es {opinion}\n", nouns[row % 8], row / 8)
    });
    fixture.write("rows.csv", format!("text,label\n{}", rows.collect::<String>()));
    fixture.run("train rows.csv --teacher es -o student.lxm");
    fixture.write("new.txt", "Camareros groseros y comida horrible");
    let prediction = fixture.run_stdout("predict student.lxm new.txt");
    assert!(prediction.starts_with("negative"), "{prediction}");
}
