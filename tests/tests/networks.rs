//! Small networks, from the command line to the bytes that the core runs.

use lexmote_core::heads::ensemble::network::Network;
use lexmote_core::model::format::{Header, tag};
use lexmote_core::{Error, Model};
use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::{compute_scores, format_csv};
use serde_json::json;

const MODELS: [&str; 5] = ["feed-forward", "rbf-network", "rnn", "gru", "lstm"];

/// Writes `text.csv` and `valid.csv`, in which each text has two cue words, `up` or `down`, among
/// fillers. Label `last` is the second cue, and `both` is whether the cues differ. Also writes
/// `vectors.txt`, with an embedding for every word.
fn create_fixture() -> CliFixture {
    let fixture = CliFixture::default();
    let mut rng = fastrand::Rng::with_seed(1);
    let fillers: Vec<String> = (0..60).map(|number| format!("w{number}")).collect();
    for (name, row_count) in [("text.csv", 1000), ("valid.csv", 1500)] {
        let generate_row = |_| {
            let mut words: Vec<&str> = (0..6).map(|_| &*fillers[rng.usize(..60)]).collect();
            let [first, last] = [(); 2].map(|()| ["up", "down"][rng.usize(..2)]);
            (words[rng.usize(..3)], words[rng.usize(3..6)]) = (first, last);
            [words.join(" "), last.into(), (first != last).to_string()]
        };
        let header = ["text", "last", "both"].map(String::from);
        fixture.write(
            name,
            format_csv(b',', [header].into_iter().chain((0..row_count).map(generate_row))),
        );
    }
    let format_vector = |word: &String| format!("{word} 0 {} {}\n", rng.f32(), rng.f32());
    let vectors: String = fillers.iter().map(format_vector).collect();
    fixture.write("vectors.txt", format!("up 3 0 2\ndown -3 2 0\nupward 3 0 2\n{vectors}"));
    fixture
}

/// Trains `a.lxm` with `options`, and returns its bytes and the stderr of training.
fn train_model(fixture: &CliFixture, options: &str) -> (Vec<u8>, String) {
    let arguments =
        format!("train text.csv --valid valid.csv -o a.lxm --set terms=words {options}");
    let stderr = fixture.run(&arguments).1;
    (fixture.read("a.lxm"), stderr)
}

fn compute_accuracy(fixture: &CliFixture, file_name: &str) -> f64 {
    fixture.run_json(&format!("eval a.lxm {file_name}"))["tasks"][0]["accuracy"].as_f64().unwrap()
}

#[test]
fn each_network_reaches_expected_accuracy_with_each_reduction_after_quantization() {
    let fixture = create_fixture();
    let valid_rows = fixture.read_text("valid.csv");
    let untied_rows: Vec<_> = valid_rows.lines().filter(|row| !row.ends_with(",true")).collect();
    fixture.write("untied.csv", untied_rows.join("\n"));
    let reductions = [
        "--select chi2 --keep 20",
        "--reduce rlpi --set dimensions=8",
        "--reduce embedding --lexicon vectors.txt",
    ];
    for (model, reduction) in
        MODELS.iter().flat_map(|model| reductions.map(|reduction| (model, reduction)))
    {
        let options = format!("--label last --model {model} {reduction} --epochs 25");
        let stderr = train_model(&fixture, &options).1;
        // A model that ignores word order is at chance on the half of the texts whose cues differ.
        let expected = if MODELS[..2].contains(model) { 0.68..0.8 } else { 0.95..1.01 };
        let actual_accuracy = compute_accuracy(&fixture, "valid.csv");
        assert!(expected.contains(&actual_accuracy), "{options}: {actual_accuracy}");

        let note = stderr.split_once("accuracy from ").unwrap().1;
        let parse_percentage =
            |index| note.split(['%', ' ']).nth(index).unwrap().parse::<f64>().unwrap();
        let float_accuracy = parse_percentage(0);
        let quantized_accuracy = parse_percentage(3);
        assert!(
            (quantized_accuracy - 100.0 * actual_accuracy).abs() < 0.1,
            "{options}: {actual_accuracy}, {stderr}"
        );
        if MODELS[..2].contains(model) {
            // Rounding decides the tied texts at random, so only the others measure the
            // quantization loss.
            let untied_accuracy = compute_accuracy(&fixture, "untied.csv");
            assert!(untied_accuracy >= 0.995, "{options}: {untied_accuracy}");
        } else {
            assert!((float_accuracy - quantized_accuracy).abs() <= 0.5, "{options}: {stderr}");
        }
    }
    // `upward` occurs only in the embeddings.
    let model = fixture.read("a.lxm");
    assert_eq!(compute_scores(&model, "down upward w1"), compute_scores(&model, "down up w1"));
}

#[test]
fn small_budget_reduces_unit_count() {
    let fixture = create_fixture();
    for model in MODELS {
        let options = format!("--label last --model {model} --set units=64 --epochs 25");
        let arguments = format!("train text.csv -o a.lxm --set terms=words {options}");
        let stderr = fixture.run(&format!("{arguments} --budget 2000")).1;
        let size = fixture.read("a.lxm").len();
        let held_out_accuracy = compute_accuracy(&fixture, "valid.csv");
        // Chance is 0.5, and a model that ignores word order reaches 0.75.
        let min_accuracy = if MODELS[..2].contains(&model) { 0.68 } else { 0.95 };
        assert!(size <= 2000, "{model}: {size} bytes");
        assert!(held_out_accuracy > min_accuracy, "{model}: {held_out_accuracy}");
        assert!(stderr.contains("of a network's `units`"), "{model}: {stderr}");
        let small_budget_arguments =
            format!("train reviews.csv -o a.lxm --model {model} --epochs 15 --budget 300");
        fixture.assert_fails_with(
            &format!("{small_budget_arguments} --set units=64"),
            "raise --budget",
        );
    }
    fixture.assert_fails_with("train reviews.csv -o a.lxm --model gru --set units=257", "`units`");
    fixture.assert_fails_with(
        "train reviews.csv -o a.lxm --model gru --set terms=none",
        "no feature is left",
    );
}

#[test]
fn multi_task_network_ensemble_is_independent_of_thread_count() {
    let fixture = create_fixture();
    let members = MODELS.map(|model| format!("[[members]]\nmodel = '{model}'\n")).concat();
    fixture.write("vote.toml", format!("epochs = 6\n{members}reduce = 'embedding'\n[[members]]"));
    let options = "--label last --label both --recipe vote.toml --lexicon vectors.txt --threads";
    assert!(
        train_model(&fixture, &format!("{options} 1")).0
            == train_model(&fixture, &format!("{options} 3")).0
    );
    for task in fixture.run_json("eval a.lxm valid.csv")["tasks"].as_array().unwrap() {
        assert!(task["accuracy"].as_f64().unwrap() > 0.9, "{task}");
    }
    let model = fixture.run_json("inspect a.lxm");
    assert_eq!(model["members"], json!(["feed-forward", "kernel", "rnn", "gru", "lstm", "linear"]));
    assert_eq!(model["cargo_features"], json!(["ensembles", "kernels", "networks"]));
    let explanation = &fixture.run_json("explain a.lxm w1~up~w2~w3~down~w4")["tasks"][0];
    assert_eq!([&explanation["label"], &explanation["words"][0]["text"]], ["down"; 2]);
}

#[test]
fn recurrent_network_classifies_megabytes_in_constant_memory() {
    let fixture = create_fixture();
    let model = train_model(&fixture, "--label last --model lstm --set units=4").0;
    let [short_scores, long_scores] = [2000, 550_000]
        .map(|repeat_count| compute_scores(&model, &"up down ".repeat(repeat_count)));
    assert_eq!(short_scores, long_scores);
    assert!(short_scores[0] > short_scores[1], "`down` comes last: {short_scores:?}");
    // Two scores, the counters, the state of four units and a row, and two outputs.
    assert_eq!(Model::load(&model).unwrap().scratch_len(), 2 + 23 + (3 * 4 + 4) + 2);
}

#[test]
fn network_with_inconsistent_fields_is_rejected() {
    let bytes = train_model(&create_fixture(), "--label last --model gru --epochs 1").0;
    let model = Model::load(&bytes).unwrap();
    let body = model.ensemble().unwrap().votes().next().unwrap().members().next().unwrap().body;
    let get_offset = |part: &[u8]| bytes.subslice_range(part).unwrap().start - Header::LEN;
    let output = Network::read(body).unwrap().output_layer.0;
    let units_offset = get_offset(body);
    let cell_offset = get_offset(output) + output.len() + 1;
    for (case, offset, value) in [
        ("no units", units_offset, 0),
        ("more units than weights", units_offset, 17),
        ("a cell with more gates", cell_offset, 2),
        ("an unknown cell", cell_offset, 3),
        ("state past the end", cell_offset + 2, 1),
        ("narrower rows", cell_offset + 3, 15),
    ] {
        let mut sections = bytes[Header::LEN..].to_vec();
        sections[offset] = value;
        let corrupted: Vec<u8> =
            Header::from_sections(&sections).to_bytes().chain(sections).collect();
        let error = Model::load(&corrupted).err();
        assert_eq!(error, Some(Error::Malformed { tag: tag::NETWORK }), "{case}");
    }
}

/// Writes `teacher.csv`, which has the rows of `text.csv` and a probability for each class of both
/// tasks. Returns the command that trains its student `a.lxm` on them.
fn write_teacher_table(fixture: &CliFixture) -> &'static str {
    let rows = fixture.read_text("text.csv");
    let format_row = |row: &str| {
        let [text, last, both] = row.split(',').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let format_task = |is_first| if is_first { "0.99,0.01" } else { "0.01,0.99" };
        format!("{text},{},{}\n", format_task(last == "up"), format_task(both == "true"))
    };
    let table: String = rows.lines().skip(1).map(format_row).collect();
    fixture.write(
        "teacher.csv",
        format!("text,p_last_up,p_last_down,p_both_true,p_both_false\n{table}"),
    );
    "train text.csv --valid valid.csv --label last --label both --teacher teacher.csv --assume-unseen \
     --model gru -o a.lxm"
}

#[test]
fn student_learns_word_order_for_two_tasks_at_any_thread_count() {
    let fixture = create_fixture();
    let command = write_teacher_table(&fixture);
    let [bytes, other_bytes] = [1, 3].map(|thread_count| {
        fixture.run(&format!("{command} --threads {thread_count}"));
        fixture.read("a.lxm")
    });
    assert!(bytes == other_bytes);
    let evaluation = fixture.run_json("eval a.lxm valid.csv");
    for task_index in 0..2 {
        let accuracy = evaluation["tasks"][task_index]["accuracy"].as_f64().unwrap();
        assert!(accuracy > 0.97, "task {task_index} has accuracy {accuracy}");
    }
    let inspection = fixture.run_json("inspect a.lxm");
    assert_eq!(inspection["members"], json!(["gru"]));
    assert_eq!(inspection["cargo_features"], json!(["recurrent"]));
    assert!(inspection["ram_bytes"].as_u64().unwrap() <= 2048);
}

#[test]
fn student_fits_smallest_budget_and_rejects_unsupported_units() {
    let fixture = create_fixture();
    let command = format!("{} --epochs 1", write_teacher_table(&fixture));
    let output = fixture.create_command(&format!("{command} --budget 1000")).output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    let (_, needed) = error.split_once("need at least ").expect(&error);
    let min_budget: usize =
        needed.split(|digit: char| !digit.is_ascii_digit()).next().unwrap().parse().unwrap();
    fixture.run(&format!("{command} --budget {min_budget}"));
    assert!(fixture.read("a.lxm").len() <= min_budget);
    fixture.assert_fails_with(&format!("{command} --set units=12"), "8, 16, 24 or 32");
}
