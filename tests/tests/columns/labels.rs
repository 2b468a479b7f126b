//! Ratings, numbers and ambiguous labels.

use lexmote_tests::cli::CliFixture;
use lexmote_train::data::{Dataset, ReadOptions};
use serde_json::{Value, json};

use crate::layouts::generate_csv;

/// Writes 36 rows whose labels cycle through the `|`-separated `labels`. The word in each text
/// depends on the third of the list that its label is in.
fn write_rows(fixture: &CliFixture, name: &str, labels: &str) {
    let labels: Vec<&str> = labels.split('|').collect();
    let rows = (0..36).map(|row| {
        let index = row % labels.len();
        let word = ["awful", "average", "lovely"][index * 3 / labels.len()];
        format!("{word} soup at table {row},\"{}\"\n", labels[index])
    });
    fixture.write(name, format!("text,score\n{}", rows.collect::<String>()));
}

/// Trains `a.lxm` on `labels`, and returns the description of its task.
fn train_task(fixture: &CliFixture, labels: &str, options: &str) -> Value {
    write_rows(fixture, "data.csv", labels);
    fixture.run(format!("train data.csv -o a.lxm {options}").trim());
    fixture.run_json("inspect a.lxm")["tasks"][0].clone()
}

/// Returns the true labels that `eval` reads from rows with `labels`.
fn read_true_labels(fixture: &CliFixture, labels: &str, options: &str) -> Vec<String> {
    write_rows(fixture, "test.csv", labels);
    fixture.run(format!("eval a.lxm test.csv --predictions out.csv {options}").trim());
    let output = fixture.read_text("out.csv");
    let rows = output.lines().skip(1).take(labels.split('|').count());
    rows.map(|row| row.split(',').nth(2).unwrap().into()).collect()
}

#[test]
fn model_records_the_scale_of_its_ratings() {
    let fixture = CliFixture::default();
    let expected = ["negative", "neutral", "positive"];
    for (training, options, test) in [
        ("1|4|5|6|7|10", "--stars", "4|5|7"),
        ("10|30|50", "--stars", "20|30|40"),
        ("20|60|100", "--stars", "40|50|70"),
        ("2|5|7", "--stars --out-of 10", "4|6|9"),
        ("2/10|5/10|9/10", "--stars", "2|3|4"),
    ] {
        assert_eq!(
            train_task(&fixture, training, options)["labels"],
            json!(expected),
            "{training}"
        );
        assert_eq!(read_true_labels(&fixture, test, ""), expected, "{training}");
    }
    assert_eq!(read_true_labels(&fixture, "4|5|7", "--stars --out-of 10"), expected);
    fixture.assert_fails_with(
        "eval a.lxm test.csv",
        "row 4: \"7\" in \"score\" is not a rating out of 5",
    );
}

#[test]
fn stars_option_is_never_ignored() {
    let fixture = CliFixture::default();
    for (labels, options, expected_message) in [
        ("2|5|7", "--stars", "--out-of"),
        ("1|2|3|4|5|1|2|3|4|5|1|9", "--stars", "row 13"),
        ("2|5|9", "--stars --out-of 5", "not a rating out of 5"),
        ("bad|fair|good", "--stars", "--stars needs ratings"),
        ("200|400|900", "--stars", "--stars needs ratings"),
        ("bad|fair|good", "--bins 3", "--bins needs numbers"),
        ("1|3|5", "--out-of 10", "--stars"),
    ] {
        write_rows(&fixture, "data.csv", labels);
        fixture.assert_fails_with(&format!("cv data.csv {options}"), expected_message);
    }
    fixture.write("data.csv", generate_csv("text=text | label=polarity | age=count", true));
    fixture.assert_fails_with("cv data.csv --stars", "--stars needs ratings");
    train_task(&fixture, "1|3|5", "");
    fixture.assert_fails_with("eval a.lxm data.csv --stars", "the model's labels");
}

#[test]
fn labels_keep_their_spelling() {
    let fixture = CliFixture::default();
    let cases: [(&str, &[&str]); 7] = [
        ("1E2|2E1|3E4", &["1E2", "2E1", "3E4"]),
        ("3.0|3.1|3.10", &["3.0", "3.1", "3.10"]),
        ("007|07|7", &["007", "07", "7"]),
        ("4.0|5|5.0", &["4", "5", "5"]),
        ("EU|NA|APAC", &["EU", "NA", "APAC"]),
        ("Mild|None|none|None", &["Mild", "None", "None", "None"]),
        ("good|NA|null|bad", &["good", "bad", "good", "bad"]),
    ];
    for (labels, expected) in cases {
        write_rows(&fixture, "data.csv", labels);
        let data = Dataset::read(fixture.get_path("data.csv"), &ReadOptions::default()).unwrap();
        let actual: Vec<&str> = (0..expected.len()).filter_map(|row| data.label(row)).collect();
        assert_eq!(actual, expected);
    }
    train_task(&fixture, "1|2|3", "");
    assert_eq!(read_true_labels(&fixture, "01|02|03", ""), ["1", "2", "3"]);
}

#[test]
fn thousands_separator_is_not_a_decimal_comma() {
    let fixture = CliFixture::default();
    let task = train_task(&fixture, "100|200|600|1,200|2,400|3,000", "--bins 3");
    assert_eq!(task["cut_points"], json!([200.0, 1200.0]));
    write_rows(&fixture, "data.csv", "1,200|2,400|3,100");
    fixture.assert_fails_with(
        "train data.csv -o a.lxm --bins 3",
        "may separate thousands or decimals",
    );
}

#[test]
fn options_keep_or_drop_ambiguous_labels() {
    let fixture = CliFixture::default();
    assert_eq!(
        train_task(&fixture, "bad|None|good", "--drop-label none")["labels"],
        json!(["bad", "good"])
    );
    assert!(fixture.run("train data.csv -o a.lxm").1.contains("\"None\" is read as a class"));
    let task = train_task(&fixture, "bad|null|good", "--keep-label null");
    assert_eq!(task["labels"], json!(["bad", "good", "null"]));
    assert_eq!(read_true_labels(&fixture, "bad|null|good", ""), ["bad", "null", "good"]);
    assert!(fixture.run("train data.csv -o a.lxm").1.contains("\"null\" is read as no label"));
    fixture.assert_fails_with(
        "train data.csv -o a.lxm --drop-label nul",
        "no row is labelled \"nul\"",
    );
}

#[test]
fn class_called_unknown_differs_from_abstention() {
    let fixture = CliFixture::default();
    train_task(&fixture, "bad|unknown|good", "");
    fixture.write("new.csv", "id,text\n1,average soup\n2,\n");
    fixture.write("new.txt", "average soup\n\n");
    let table = fixture.run_stdout("predict a.lxm new.csv");
    let labels: Vec<_> = table.lines().skip(1).filter_map(|row| row.split(',').nth(2)).collect();
    assert_eq!(labels, ["unknown", "abstained"]);
    let lines = fixture.run_stdout("predict a.lxm new.txt");
    let labels: Vec<_> = lines.lines().filter_map(|line| line.split('\t').next()).collect();
    assert_eq!(labels, ["unknown", "abstained"]);
}

#[test]
fn stream_reads_the_scale_from_its_first_rows() {
    let fixture = CliFixture::default();
    write_rows(&fixture, "data.csv", "1|4|5|6|7|10");
    fixture.run("learn data.csv -o a.lxm --stars");
    assert_eq!(read_true_labels(&fixture, "4|5|7", ""), ["negative", "neutral", "positive"]);

    let late_rows = "lovely tea,9\n".repeat(600);
    fixture
        .write("late.csv", format!("text,rating\n{}{late_rows}", "bad,1\nfair,5\n".repeat(2600)));
    fixture.assert_fails_with("learn late.csv -o b.lxm --stars", "--out-of");
}
