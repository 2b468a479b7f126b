//! Rankings and class probabilities in `predict`, rejection in `eval`, and `suggest`.

use lexmote_tests::cli::CliFixture;
use lexmote_tests::example;

/// Parses a line of `predict` as pairs of a label and a probability.
fn parse_pairs(line: &str) -> Vec<(&str, f64)> {
    let fields: Vec<&str> = line.split('\t').collect();
    fields
        .as_chunks()
        .0
        .iter()
        .map(|&[label, probability]| (label, probability.parse().unwrap()))
        .collect()
}

fn parse_csv(text: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn ranking_starts_with_the_answer_and_sorts_the_class_probabilities() {
    let fixture = CliFixture::default();
    fixture.write("new.txt", "Lovely staff\nRude and slow\nzxqvk\n");
    let answers = fixture.run_stdout("predict model.lxm new.txt");
    let detailed = fixture.run_stdout("predict model.lxm new.txt --top 99 --probabilities");
    assert_eq!(detailed.lines().count(), 3);
    for (answer, line) in answers.lines().zip(detailed.lines()) {
        let pairs = parse_pairs(line);
        let (ranked, classes) = pairs.split_at(3);
        assert_eq!(ranked[0], parse_pairs(answer)[0]);
        assert_eq!(
            classes.iter().map(|class| class.0).collect::<Vec<_>>(),
            ["negative", "neutral", "positive"]
        );
        assert!((classes.iter().map(|class| class.1).sum::<f64>() - 1.0).abs() < 0.001);
        let mut expected = classes.to_vec();
        expected.sort_by(|a, b| b.1.total_cmp(&a.1));
        let guesses = ranked.strip_prefix(&[("unknown", 0.0)]).unwrap_or(ranked);
        assert_eq!(guesses, &expected[..guesses.len()]);
    }
    assert!(detailed.lines().last().unwrap().starts_with("unknown\t0.0000\t"));
}

#[test]
fn table_has_the_same_ranking_as_lines_and_can_be_written_again() {
    let fixture = CliFixture::default();
    fixture.write("new.txt", "Lovely staff\n");
    fixture.write("new.csv", "id,text\n7,Lovely staff\n");
    let line = fixture.run_stdout("predict model.lxm new.txt --top 2 --probabilities");
    let fields: Vec<&str> = line.trim_end().split('\t').collect();
    for _ in 0..2 {
        fixture.run("predict model.lxm new.csv --top 2 --probabilities -o out.csv");
    }
    let rows = parse_csv(&fixture.read_text("out.csv"));
    assert_eq!(
        rows[0].join(","),
        "id,text,predicted,probability,predicted_rank_2,probability_rank_2,p_negative,p_neutral,p_positive,unknown_reason"
    );
    assert_eq!(rows[1][2..6], fields[..4]);
    assert_eq!(rows[1][6..], [fields[5], fields[7], fields[9], ""]);
    let json_line = fixture.run_stdout("predict model.lxm new.csv --probabilities --to jsonl");
    let record: serde_json::Value = serde_json::from_str(&json_line).unwrap();
    assert_eq!(record["p_positive"], fields[9].parse::<f64>().unwrap());
}

#[test]
fn out_of_scope_rows_are_scored_by_rejection_only() {
    let fixture = CliFixture::default();
    fixture.write(
        "test.csv",
        "text,label\nLovely staff,positive\nRude and slow,negative\nLovely coffee,rare\nzxqvk,positive\n\
         qqzzk jjxv,oos\nLovely cake,Out of scope\n",
    );
    let evaluation =
        fixture.run_json("eval model.lxm test.csv --report report.html --predictions rows.csv");
    let task = &evaluation["tasks"][0];
    assert_eq!(task["rows"], 4);
    assert_eq!(task["classes"][3]["label"], "rare");
    assert_eq!(task["classes"][3]["support"], 1);
    assert_eq!(task["classes"].as_array().unwrap().len(), 4);
    assert_eq!(task["answered_accuracy"], 2.0 / 3.0);
    assert_eq!(task["rejection"]["in_scope_accuracy"], 0.5);
    assert_eq!(task["rejection"]["out_of_scope_rows"], 2);
    assert_eq!(task["rejection"]["out_of_scope_rejected"], 0.5);
    assert!(
        fixture
            .read_text("report.html")
            .contains("rejected <b>50%</b> of the 2 out-of-scope texts")
    );
    assert_eq!(fixture.read_text("rows.csv").lines().count(), 7);

    fixture.write("only.csv", "text,label\nqqzzk jjxv,oos\nLovely cake,oos\n");
    let output = fixture.run_stdout("eval model.lxm only.csv --report report.html");
    assert!(
        output.contains("out-of-scope rejected (oos)") && !output.contains("macro-F1"),
        "{output}"
    );
}

#[test]
fn suggestions_skip_labelled_repeated_and_training_texts() {
    let fixture = CliFixture::default();
    let rows = example::read_rows();
    fixture.write(
        "first.csv",
        example::format_csv(
            b',',
            [["text", "label"]]
                .into_iter()
                .chain(rows.iter().step_by(2).map(|row| [&*row.0, &*row.1])),
        ),
    );
    fixture.run("train first.csv -o first.lxm");
    let pool = [
        ["text", "label"],
        [&rows[0].0, ""],
        ["The lift to the roof garden was stuck", "negative"],
        ["=cmd() parking took an hour", ""],
        ["Our waiter sang opera", ""],
        ["our waiter sang opera!", ""],
        ["...", ""],
    ];
    fixture.write("pool.csv", example::format_csv(b',', pool));
    let mut suggestions = parse_csv(&fixture.run_stdout("suggest first.lxm pool.csv"));
    suggestions[1..].sort();
    assert_eq!(
        suggestions,
        [
            ["row", "text", "label"],
            ["4", "'=cmd() parking took an hour", ""],
            ["5", "Our waiter sang opera", ""]
        ]
    );
    fixture.assert_fails_with("suggest first.lxm first.csv", "no text is left to label");
}

#[test]
fn filled_in_suggestions_train_and_are_never_replaced() {
    let fixture = CliFixture::default();
    let rows = example::read_rows();
    fixture.write("pool.txt", rows.iter().map(|row| format!("{}\n", row.0)).collect::<String>());
    for _ in 0..2 {
        fixture.run("suggest en pool.txt -n 60 -o next.csv");
    }
    let mut table = parse_csv(&fixture.read_text("next.csv"));
    assert_eq!(table.len(), 61);
    for record in &mut table[1..] {
        record[2] = rows[record[0].parse::<usize>().unwrap() - 1].1.clone();
    }
    fixture.write("next.csv", example::format_csv(b',', &table));
    fixture.assert_fails_with("suggest en pool.txt -o next.csv", "with no label filled in");
    fixture.run("train next.csv -o next.lxm");
    assert_eq!(fixture.run_json("inspect next.lxm")["training_rows"], 60);
}
