//! `teacher texts`, and tables of probabilities as teachers, through the command line.

use std::collections::HashSet;

use lexmote_tests::cli::CliFixture;

const TRAIN: &str = "train rows.csv -o new.lxm --budget 8KiB --teacher";

/// Returns the random word with `index`. Words at even indices are positive.
fn generate_word(index: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(index as u64);
    (0..7).map(|_| rng.lowercase()).collect()
}

fn generate_text(index: usize) -> String {
    format!(
        "the {} was {}",
        ["soup", "tea", "cake", "stew", "rice"][index % 5],
        generate_word(index)
    )
}

/// Returns a table with `header`, and a row for each of `indices` from `format_row`, which is given the
/// text and whether it is positive.
fn format_table(
    header: &str,
    indices: std::ops::Range<usize>,
    format_row: impl Fn(String, bool) -> String,
) -> String {
    let rows = indices.map(|index| format_row(generate_text(index), index % 2 == 0) + "\n");
    format!("{header}\n{}", rows.collect::<String>())
}

fn format_labelled_rows(indices: std::ops::Range<usize>) -> String {
    format_table("review,label", indices, |text, is_positive| {
        format!("{text},{}", if is_positive { "good" } else { "bad" })
    })
}

/// Returns a teacher's table of the rows, and of other texts with the words of `test.csv`.
fn format_probabilities(header: &str, negative_cells: &str, positive_cells: &str) -> String {
    let rows = (0..200).flat_map(|index| {
        let texts = [generate_text(index), format!("{} indeed", generate_word(index))];
        let cells = [positive_cells, negative_cells][index % 2];
        texts.map(|text| cells.replace("TEXT", &text) + "\n")
    });
    format!("{header}\n{}", rows.collect::<String>())
}

fn create_fixture() -> CliFixture {
    let fixture = CliFixture::default();
    fixture.write("rows.csv", format_labelled_rows(0..100));
    fixture.write("test.csv", format_labelled_rows(100..200).replace("the ", "a "));
    fixture.write(
        "table.csv",
        format_probabilities("text,p_bad,p_good", "TEXT,0.75,0.25", "TEXT,0,1"),
    );
    fixture
}

fn measure_accuracy(fixture: &CliFixture) -> f64 {
    fixture.run_json("eval new.lxm test.csv")["tasks"][0]["accuracy"].as_f64().unwrap()
}

#[test]
fn every_notation_of_a_table_gives_the_same_student() {
    let fixture = create_fixture();
    let (_, stderr) = fixture.run(&format!("{TRAIN} table.csv"));
    assert!(
        stderr.contains("400 texts with probabilities") && stderr.contains("no held-out score"),
        "{stderr}"
    );
    assert!(measure_accuracy(&fixture) > 0.95);
    let expected = fixture.read("new.lxm");
    for (name, header, negative_cells, positive_cells) in [
        ("commas.csv", "Review;GOOD;BAD", "TEXT;0,25;0,75", "TEXT;1,000;0"),
        ("percent.tsv", "id\tbad score\tgood score\ttext", "1\t75%\t25 %\tTEXT", "2\t\t100%\tTEXT"),
        ("votes.csv", "text,bad,good", "TEXT,3,1", "TEXT,0,5"),
        ("single.csv", "text,p_good", "TEXT,25", "TEXT,100"),
        (
            "repeats.csv",
            "text,p_bad,p_good",
            "TEXT,1,0\nTEXT,0.5,0.5\nTEXT,,",
            "TEXT,0,1\ntext,p_bad,p_good",
        ),
        (
            "nested.jsonl",
            "",
            r#"{"text": "TEXT", "scores": {"bad": 0.75, "good": 2.5e-1}}"#,
            r#"{"text": "TEXT", "scores": {"good": 1}}"#,
        ),
    ] {
        fixture.write(name, format_probabilities(header, negative_cells, positive_cells));
        fixture.run(&format!("{TRAIN} {name}"));
        assert!(fixture.read("new.lxm") == expected, "{name}");
    }
}

#[test]
fn invalid_tables_and_inapplicable_options_are_errors() {
    let fixture = create_fixture();
    for (table, expected_message) in [
        ("text,predicted\nfine,good\n", "\"p_bad\", \"p_good\"; `lexmote predict --probabilities`"),
        ("text,p_bad,p_good\nfine,1,0\nawful,2.5,-1.5\n", "row 3: \"-1.5\" in column \"p_good\""),
        ("text,p_bad,p_good\nfine,0,0\n", "no row has both"),
        ("text,p_bad,p_good,Source Keys\nfine,0,1,17\n", "not a list of keys"),
        ("text,p_sad,p_glad\nfine,0,1\n", "only 0 of the training texts"),
    ] {
        fixture.write("invalid.csv", table);
        fixture.assert_fails_with(&format!("{TRAIN} invalid.csv"), expected_message);
    }
    for (arguments, expected_message) in [
        ("table.csv --unlabelled test.csv", "whole transfer set"),
        ("table.csv --model gru --transfer-size 100", "whole transfer set"),
        ("table.csv --device cpu", "names a transformer"),
        ("absent.csv", "absent.csv: "),
        ("en --transfer-size 100", "`model` to be gru"),
        ("en --model gru --keep 100", "model `gru` with a teacher"),
    ] {
        fixture.assert_fails_with(&format!("{TRAIN} {arguments}"), expected_message);
    }
}

#[test]
fn training_rows_that_the_table_lacks_keep_their_labels() {
    let fixture = create_fixture();
    let table = format_table("text,p_good", 100..200, |text, is_positive| {
        format!("{text},{}", u8::from(is_positive))
    });
    fixture.write("partial.csv", table);
    let (_, stderr) = fixture.run(&format!("{TRAIN} partial.csv --model gru"));
    assert!(stderr.contains("lacks 100 of the training rows"), "{stderr}");
    fixture.write("test.csv", format_labelled_rows(0..100));
    assert!(measure_accuracy(&fixture) > 0.9);
}

#[test]
fn held_out_rows_are_not_learnt_from_the_table() {
    let fixture = create_fixture();
    // Each row has its own word, so a student can classify a held-out row only by a leak.
    fixture.run("teacher texts rows.csv -n 2000 -o texts.csv");
    let words: Vec<String> = (0..100).map(generate_word).collect();
    let label_line = |line: &str| {
        let index = words.iter().position(|word| line.contains(word));
        format!("{line},{}\n", index.map_or("0.5", |index| ["1", "0"][index % 2]))
    };
    let rows: String = fixture.read_text("texts.csv").lines().skip(1).map(label_line).collect();
    fixture.write("variants.csv", format!("text,kind,source_keys,p_good\n{rows}"));
    fixture.write(
        "copies.csv",
        format_table("text,p_good", 0..100, |text, is_positive| {
            format!("{text},{}", u8::from(is_positive))
        }),
    );
    for table in ["variants.csv", "copies.csv"] {
        let command = format!("cv rows.csv --folds 2 --budget 8KiB --teacher {table}");
        fixture.assert_fails_with(&command, "--assume-unseen");
        let results = fixture.run_json(&format!("{command} --assume-unseen"));
        let accuracy = results["tasks"][0]["accuracy"].as_f64().unwrap();
        assert!(accuracy < 0.7, "{table}: {accuracy}");
    }
}

#[test]
fn output_of_predict_teaches_several_tasks_and_several_labels() {
    let fixture = create_fixture();
    let format_rows = |is_multi_label: bool, indices| match is_multi_label {
        true => format_table("text,tags", indices, |text, is_positive| {
            let dish = if text.contains("tea") { "drink" } else { "food" };
            format!("{text},{dish}{}", if is_positive { "|praise" } else { "" })
        }),
        false => format_table("text,drink,praise", indices, |text, is_positive| {
            format!("{text},{},{is_positive}", text.contains("tea"))
        }),
    };
    fixture.write("more.csv", format_table("text", 0..200, |text, _| text));
    for (is_multi_label, labels) in
        [(true, "--multi-label"), (false, "--label drink --label praise")]
    {
        fixture.write("rows.csv", format_rows(is_multi_label, 0..100));
        fixture.write("all.csv", format_rows(is_multi_label, 0..200));
        fixture.run(&format!("train all.csv -o teacher.lxm {labels}"));
        fixture.run("predict teacher.lxm more.csv --probabilities -o predicted.jsonl");
        let (_, stderr) = fixture.run(&format!("{TRAIN} predicted.jsonl {labels}"));
        assert!(stderr.contains("the teacher labelled 100 more texts"), "{stderr}");
    }
}

#[test]
fn transfer_texts_are_nested_and_omit_validation_rows() {
    let fixture = create_fixture();
    let long_text = "we waited an hour for a table by the window and then the soup came";
    fixture.write("valid.csv", format!("review,label\n{long_text} cold,bad\nsuperb,good\n"));
    fixture.write("more.txt", format!("SUPERB\n{long_text} late\n=1+1\nnew words\n"));
    let generate_lines = |count: usize| -> Vec<String> {
        fixture.run(&format!(
            "teacher texts rows.csv --valid valid.csv --unlabelled more.txt -n {count} -o texts.csv"
        ));
        fixture.read_text("texts.csv").lines().skip(1).map(String::from).collect()
    };
    let large = generate_lines(1000);
    assert_eq!(large.len(), 1000);
    assert!(large[..100].iter().all(|line| line.contains(",training,k")));
    assert!(large.contains(&"'=1+1,unlabelled,".into()));
    assert!(!large.iter().any(|line| line.contains("SUPERB") || line.contains("waited")));
    let large: HashSet<String> = large.into_iter().collect();
    assert!(generate_lines(300).iter().all(|line| large.contains(line)));

    fixture.write("texts.csv", "text,kind,source_keys,p_good\nfine,span,,1\n");
    fixture.assert_fails_with("teacher texts rows.csv -o texts.csv", "texts.csv");
}
