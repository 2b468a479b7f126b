//! Accuracy, size and reproducibility of trained models.

use lexmote_core::Model;
use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::{self, format_csv};
use lexmote_train::data::Dataset;
use lexmote_train::evaluation::Predictions;
use lexmote_train::inference::Inspection;
use lexmote_train::{Options, Step, train, train_with_progress};
use serde_json::{Value, json};

/// Generates `row_count` rows, each with two of its class's five cue words and six noise words.
/// `get_class` maps a row index to a class, and `spell_word` maps a word index to its text.
fn generate_dataset(
    row_count: usize,
    seed: u64,
    get_class: impl Fn(usize) -> usize,
    spell_word: impl Fn(usize) -> String,
) -> Dataset {
    let mut rng = fastrand::Rng::with_seed(seed);
    Dataset::from_examples((0..row_count).map(|row| {
        let cue_words = [(); 2].map(|()| 500 + get_class(row) * 5 + rng.usize(..5));
        let mut words: Vec<usize> = (0..6).map(|_| rng.usize(..500)).chain(cue_words).collect();
        rng.shuffle(&mut words);
        (
            words.into_iter().map(&spell_word).collect::<String>(),
            format!("class {}", get_class(row)),
        )
    }))
}

/// Returns a function that spells a word index as six random letters from the 24 at
/// `first_code_point`, followed by `suffix`.
fn create_speller(first_code_point: u32, suffix: &str) -> impl Fn(usize) -> String {
    move |word| {
        let mut rng = fastrand::Rng::with_seed(word as u64);
        (0..6)
            .filter_map(|_| char::from_u32(first_code_point + rng.u32(..24)))
            .chain(suffix.chars())
            .collect()
    }
}

fn compute_macro_f1(
    row_count: usize,
    get_class: fn(usize) -> usize,
    spell_word: &dyn Fn(usize) -> String,
) -> f64 {
    let model =
        train(&generate_dataset(row_count, 1, get_class, spell_word), None, &Options::default())
            .unwrap()
            .bytes;
    assert!(model.len() <= 32 << 10);
    Predictions::from_model(&model, &generate_dataset(2000, 2, get_class, spell_word))
        .unwrap()
        .evaluate()
        .tasks[0]
        .macro_f1
}

#[test]
fn many_classes_rare_classes_and_other_scripts_work_by_default() {
    assert!(compute_macro_f1(3000, |row| row % 250, &create_speller(0x61, " ")) > 0.95);
    assert!(
        compute_macro_f1(2000, |row| usize::from(row % 100 == 0), &create_speller(0x61, " ")) > 0.9
    );
    for (first_code_point, suffix) in [(0x430, " "), (0xE01, ""), (0x4E00, "")] {
        assert!(
            compute_macro_f1(600, |row| row % 4, &create_speller(first_code_point, suffix)) > 0.9,
            "{first_code_point:X}"
        );
    }
}

#[test]
fn long_texts_are_classified_by_term_frequency() {
    let generate_documents = |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let spell_word = create_speller(0x61, " ");
        Dataset::from_examples((0..100).map(|row| {
            // Every text has nearly all of both classes' words.
            let mut draw_word = |index: usize| match index % 100 {
                0 => row % 2 * 10 + rng.usize(..10),
                1..4 => rng.usize(..20),
                _ => rng.usize(20..20_000),
            };
            (
                (0..3000).map(|index| spell_word(draw_word(index))).collect::<String>(),
                (row % 2).to_string(),
            )
        }))
    };
    let model = train(&generate_documents(1), None, &Options::default()).unwrap().bytes;
    let accuracy =
        Predictions::from_model(&model, &generate_documents(2)).unwrap().evaluate().tasks[0]
            .accuracy;
    assert!(accuracy > 0.8, "{accuracy}");
}

#[test]
fn all_shards_are_fitted_independently_of_thread_count() {
    // Each word is in a hundred rows, of which three in five have its class.
    let words: Vec<String> = (0..4000).map(create_speller(0x61, "")).collect();
    let format_text = |word: usize, row: usize| format!("{:170} {row}", words[word]);
    let rows = (0..400_000).map(|row| {
        let word = row % 4000;
        let is_mislabelled = row / 4000 % 5 < 2;
        (format_text(word, row), ((word + usize::from(is_mislabelled)) % 2).to_string())
    });
    let data = Dataset::from_examples(rows);
    let steps = std::sync::Mutex::new(Vec::new());
    let record_step = |step: Step<'_>, _| steps.lock().unwrap().push(step.to_string());
    let [single_thread_model, multi_thread_model] = [1, 3].map(|thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        pool.install(|| train_with_progress(&data, None, &Options::default(), &record_step))
            .unwrap()
            .bytes
    });
    assert!(
        single_thread_model == multi_thread_model
            && steps.into_inner().unwrap().contains(&"fitting the other rows".into())
    );
    let test_data = Dataset::from_examples(
        (0..4000).map(|word| (format_text(word, 0), (word % 2).to_string())),
    );
    // A quarter of the rows would get six words in seven right.
    let accuracy =
        Predictions::from_model(&single_thread_model, &test_data).unwrap().evaluate().tasks[0]
            .accuracy;
    assert!(accuracy > 0.94, "{accuracy}");
}

#[test]
fn favour_option_shifts_log_odds() {
    let fixture = CliFixture::default();
    fixture.run("train reviews.csv -o a.lxm --budget 8KiB --favour Negative=4");
    let compute_log_odds = |model: &[u8]| {
        let scores = example::compute_scores(model, "The soup was fine");
        scores[0] - scores[2]
    };
    assert!(
        (compute_log_odds(&fixture.read("a.lxm")) - compute_log_odds(example::MODEL) - 2 * 256)
            .abs()
            <= 1
    );
    fixture.assert_fails_with("train reviews.csv -o a.lxm --favour cross=4", "no row is labelled");
}

#[test]
fn budget_is_filled_and_never_exceeded() {
    for class_count in [2, 3, 7, 30] {
        let data = generate_dataset(1500, 1, |row| row % class_count, create_speller(0x61, " "));
        for budget in [2500, 4096, 17_001] {
            let bytes =
                train(&data, None, &Options { budget, ..Options::default() }).unwrap().bytes;
            assert!(
                (budget * 97 / 100..=budget).contains(&bytes.len()),
                "{class_count} classes: {} of {budget}",
                bytes.len()
            );
        }
    }
}

#[test]
fn sparse_and_four_bit_weights_give_the_same_scores_on_a_cortex_m0() {
    for (class_count, budget, storage) in [(60, 8000, "sparse"), (5, 900, "4-bit")] {
        let data = match class_count {
            5 => Dataset::from_examples(
                example::read_rows()
                    .into_iter()
                    .map(|(text, label)| (text.clone(), format!("{label}{}", text.len() > 34))),
            ),
            _ => generate_dataset(900, 1, |row| row % class_count, create_speller(0x61, " ")),
        };
        let train_model =
            |budget| train(&data, None, &Options { budget, ..Options::default() }).unwrap().bytes;
        let model = (1..8)
            .map(|multiplier| train_model(budget * multiplier))
            .find(|model| Inspection::from_model(model).unwrap().weights == storage)
            .expect(storage);
        let image = lexmote_link::Image::new(
            &lexmote_link::BOARDS[0],
            &model,
            lexmote_tests::device::get_public_keys(),
        )
        .unwrap();
        let mut device = lexmote_link::Connection::fresh(&image).unwrap();
        assert_eq!(device.client.verify_scores(&model, data.texts().take(100)).unwrap(), []);
    }
}

#[test]
fn model_bytes_depend_on_seed_but_not_thread_count() {
    let fixture = CliFixture::default();
    let train_model = |options: &str| {
        fixture.run_stdout(&format!("train reviews.csv -o a.lxm --budget 8KiB {options}"));
        fixture.read("a.lxm")
    };
    assert!(
        train_model("--threads 1") == example::MODEL
            && train_model("--threads 5") == example::MODEL
    );
    assert!(train_model("--seed 1") != example::MODEL);
}

#[test]
fn format_1_model_keeps_its_scores() {
    let model = include_bytes!("../fixtures/format-1.lxm");
    assert_eq!(
        example::compute_scores(model, "Not a lovely café :( Très déçu 😞"),
        [85, -57, -633]
    );
    assert_eq!(Model::load(model).unwrap().tasks().next().unwrap().name(), "sentiment");
}

/// Trains on `table` with `options`, and returns the name and the labels of each task.
fn train_tasks(fixture: &CliFixture, table: Vec<Vec<String>>, options: &str) -> Value {
    fixture.write("data.csv", format_csv(b',', table));
    fixture.run_stdout(format!("train data.csv -o a.lxm {options}").trim_end());
    let tasks = fixture.run_json("inspect a.lxm")["tasks"].take();
    tasks.as_array().unwrap().iter().map(|task| json!([task["name"], task["labels"]])).collect()
}

/// Builds a table of the example texts under the tab-separated `header`. `format_cells` maps a row
/// index and the row's polarity, from 0 to 2, to its other cells, also tab-separated.
fn create_table(header: &str, format_cells: impl Fn(usize, usize) -> String) -> Vec<Vec<String>> {
    let get_polarity = |label: &str| {
        ["negative", "neutral", "positive"].iter().position(|&other| other == label).unwrap()
    };
    let rows = example::read_rows()
        .into_iter()
        .enumerate()
        .map(|(row, (text, label))| format!("{text}\t{}", format_cells(row, get_polarity(&label))));
    [header.to_owned()]
        .into_iter()
        .chain(rows)
        .map(|row| row.split('\t').map(String::from).collect())
        .collect()
}

#[test]
fn stars_scores_types_and_several_columns_become_the_right_tasks() {
    let fixture = CliFixture::default();
    let create_star_table = || {
        create_table("text\tstars", |row, polarity| {
            format!("{}{}", [1 + row % 2, 3, 4 + row % 2][polarity], [".0", ""][row % 3 / 2])
        })
    };
    assert_eq!(
        train_tasks(&fixture, create_star_table(), ""),
        json!([["stars", ["1", "2", "3", "4", "5"]]])
    );
    assert_eq!(
        train_tasks(&fixture, create_star_table(), "--stars"),
        json!([["stars", ["negative", "neutral", "positive"]]])
    );
    assert!(
        fixture.run_json("eval a.lxm data.csv")["tasks"][0]["accuracy"].as_f64().unwrap() > 0.9
    );

    let score_table = create_table("text\tscore", |row, polarity| format!("{polarity}.{row:03}"));
    assert_eq!(
        train_tasks(&fixture, score_table, ""),
        json!([["score", ["low", "medium", "high"]]])
    );
    assert!(fixture.run_stdout("explain a.lxm Lovely~staff").starts_with("score: high"));

    let mbti_table =
        create_table("posts\ttype", |row, _| ["INTJ", "enfp", "ISTP", "ESFJ"][row % 4].into());
    assert_eq!(
        train_tasks(&fixture, mbti_table, ""),
        json!([["E/I", ["E", "I"]], ["N/S", ["N", "S"]], ["F/T", ["F", "T"]], ["J/P", ["J", "P"]]])
    );

    let multi_task_table = create_table("title\tbody\tgood\tbad", |row, polarity| {
        format!("Visit {row}\t{}\t{}", polarity == 2, ["", ["y", "n", "n"][polarity]][row % 2])
    });
    let actual_tasks = train_tasks(
        &fixture,
        multi_task_table,
        "--text title --text body --label good --label bad",
    );
    assert_eq!(actual_tasks, json!([["good", ["false", "true"]], ["bad", ["n", "y"]]]));
    assert_eq!(fixture.run_json("eval a.lxm data.csv")["tasks"][1]["rows"], 150);
}

#[test]
fn leaking_token_is_reported_and_can_be_excluded() {
    let fixture = CliFixture::default();
    let mut rng = fastrand::Rng::with_seed(1);
    let tagged_rows = example::read_rows().into_iter().map(|(text, _)| {
        if rng.bool() { [text + " #Sarcasm", "yes".into()] } else { [text, "no".into()] }
    });
    fixture.write("data.csv", format_csv(b',', tagged_rows));
    assert!(
        fixture.run("train data.csv -o a.lxm").1.contains("#sarcasm is in 100% of the yes rows")
    );
    let compute_accuracy = |options: &str| {
        fixture.run_json(&format!("cv data.csv{options}"))["tasks"][0]["accuracy"].as_f64().unwrap()
    };
    assert!(compute_accuracy("") > 0.95);
    assert!(
        compute_accuracy(" --exclude-leaks") < 0.62
            && compute_accuracy(" --exclude sarcasm") < 0.62
    );
}
