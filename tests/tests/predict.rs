//! `predict` as a filter and on tables.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use lexmote_tests::cli::CliFixture;
use lexmote_tests::example;

#[test]
fn each_input_line_gives_one_output_line_for_any_thread_count() {
    let fixture = CliFixture::default();
    let long_line = "Lovely staff ".repeat(200_000);
    fixture.write(
        "odd.txt",
        [b"Lovely staff\r\n\nzxqvk\n\0Rude\n", long_line.as_bytes(), b"\nAwful"].concat(),
    );
    let labels: Vec<String> = fixture
        .run_stdout("predict model.lxm odd.txt --reasons")
        .lines()
        .map(|line| line.replace(|character: char| !character.is_alphabetic(), ""))
        .collect();
    assert_eq!(
        labels,
        ["positive", "unknownempty", "unknownunfamiliar", "negative", "positive", "negative"]
    );

    let texts: String = example::read_rows().into_iter().map(|row| row.0 + "\n").collect();
    fixture.write("once.txt", &texts);
    fixture.write("many.txt", texts.repeat(300));
    assert!(
        fixture.run_stdout("predict model.lxm many.txt --threads 3")
            == fixture.run_stdout("predict model.lxm once.txt --threads 1").repeat(300)
    );
}

#[test]
fn each_line_is_flushed_immediately_and_broken_pipe_is_not_an_error() {
    let fixture = CliFixture::default();
    let mut child = fixture
        .create_command("predict model.lxm")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output_lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for (text, expected_prefix) in
        [("", "unknown"), ("Lovely staff", "positive\t0."), ("Rude", "negative\t0.")]
    {
        writeln!(input, "{text}").unwrap();
        let output_line = output_lines.next().unwrap().unwrap();
        assert!(output_line.starts_with(expected_prefix), "{output_line}");
    }
    drop(output_lines);
    while writeln!(input, "More").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn table_output_preserves_rows_and_columns() {
    let fixture = CliFixture::default();
    fixture.write(
        "new.csv",
        "id;review;predicted\n007;\"Lovely;\nstaff\";x\n-2;;\n3;=HYPERLINK(1) rude;y\n",
    );
    let stdout = fixture.run_stdout("predict model.lxm new.csv");
    let mut reader =
        csv::ReaderBuilder::new().delimiter(b';').has_headers(false).from_reader(stdout.as_bytes());
    let rows: Vec<Vec<String>> = reader.deserialize().map(Result::unwrap).collect();
    assert_eq!(
        rows[0],
        ["id", "review", "predicted", "predicted_2", "probability", "unknown_reason"]
    );
    assert_eq!(rows[1][..4], ["007", "Lovely;\nstaff", "x", "positive"]);
    assert_eq!(rows[2], ["-2", "", "", "unknown", "0.0000", "empty"]);
    assert_eq!((rows.len(), rows[3][1].as_str()), (4, "'=HYPERLINK(1) rude"));

    fixture.write("new.jsonl", "{\"review\":\"Rude\",\"more\":{\"n\":[1.5,null]}}\n");
    assert!(fixture.run_stdout("predict model.lxm new.jsonl").starts_with(
        "{\"review\":\"Rude\",\"more\":{\"n\":[1.5,null]},\"predicted\":\"negative\""
    ));
}

#[test]
fn prediction_columns_are_not_selected_as_labels() {
    let fixture = CliFixture::default();
    fixture.write(
        "new.csv",
        example::format_csv(
            b',',
            [["review".into()]]
                .into_iter()
                .chain(example::read_rows().into_iter().map(|row| [row.0])),
        ),
    );
    fixture.run_stdout("predict model.lxm new.csv -o answers.csv");
    fixture.assert_fails_with("train answers.csv -o a.lxm", "no labels");
}
