//! From bytes to rows of cells: quotes, JSON exports, archives, encodings and workbooks.

use std::io::{Cursor, Read, Write};

use lexmote_tests::cli::CliFixture;
use lexmote_train::data::{
    DataError, DataErrorKind, Format, FormatError, ReadOptions, Records, Source, Table, decode_html,
};
use rust_xlsxwriter::{Format as CellFormat, Workbook};
use serde_json::{Value, json};

const ROW_COUNT: usize = 40;

/// Returns distinct pairs of a text and its label.
fn create_examples() -> Vec<(String, &'static str)> {
    let create_example = |index: usize| {
        let (adjective, label) = [("lovely", "positive"), ("awful", "negative")][index % 2];
        let noun = ["soup", "tea", "bread", "music", "cake"][index / 2 % 5];
        let time = ["today", "again", "at noon", "last week"][index / 10];
        (format!("{adjective} {noun} {time}"), label)
    };
    (0..ROW_COUNT).map(create_example).collect()
}

fn format_lines(format_line: impl Fn(usize, &str, &str) -> String) -> Vec<String> {
    let examples = create_examples().into_iter().enumerate();
    examples.map(|(index, (text, label))| format_line(index, &text, label) + "\n").collect()
}

/// Returns the lines of a CSV file. The line with index `i` is row `i + 1`.
fn create_csv_lines() -> Vec<String> {
    [vec!["text,label\n".into()], format_lines(|_, text, label| format!("{text},{label}"))].concat()
}

fn create_json_lines(create_record: impl Fn(&str, &str) -> Value) -> Vec<String> {
    format_lines(|_, text, label| create_record(text, label).to_string())
}

fn create_zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn open_records(
    name: &str,
    bytes: impl Into<Vec<u8>>,
    options: &ReadOptions,
) -> Result<Records, DataError> {
    Records::new(
        Table::from_source(Source::from_bytes(name, bytes.into(), options)?, options)?,
        options,
    )
}

/// Returns the texts of the valid rows, and the row numbers of the invalid ones.
fn partition_rows(records: Records) -> (Vec<String>, Vec<u64>) {
    let mut texts = Vec::new();
    let mut bad_rows = Vec::new();
    for record in records {
        match record {
            Ok(record) => texts.push(record.text),
            Err(error) => {
                bad_rows.push(error.get_recoverable_row().unwrap_or_else(|| panic!("{error}")))
            }
        }
    }
    (texts, bad_rows)
}

fn select_text(name: &str) -> ReadOptions {
    ReadOptions { text: vec![name.into()], ..ReadOptions::default() }
}

/// A live stream that gives one chunk a read. It panics on a read that would block.
struct LiveStream(std::vec::IntoIter<Vec<u8>>);

impl Read for LiveStream {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.next().expect("the reader waits for rows that have not come").as_slice().read(buffer)
    }
}

/// Returns the row number and success of the first `count` items of a stream that then pauses.
fn read_live(chunks: Vec<Vec<u8>>, format: Format, count: usize) -> Vec<(u64, bool)> {
    let options = ReadOptions { is_live: true, format: Some(format), ..select_text("text") };
    let source = Source::from_stream("stream", LiveStream(chunks.into_iter()), &options).unwrap();
    let records = Records::new(Table::from_source(source, &options).unwrap(), &options).unwrap();
    let summarize = |record: Result<lexmote_train::data::Record, DataError>| match record {
        Ok(record) => (record.number(), true),
        Err(error) => (error.get_recoverable_row().unwrap(), false),
    };
    records.take(count).map(summarize).collect()
}

#[test]
fn stray_quote_is_reported_and_hides_no_other_row() {
    for line_ending in ["\n", "\r\n", "\r"] {
        for (opening_index, closing_index) in
            [(1, None), (1, Some(2)), (11, Some(12)), (11, Some(14)), (11, Some(35)), (40, None)]
        {
            let mut lines = create_csv_lines();
            lines[opening_index].insert(0, '"');
            if let Some(index) = closing_index {
                lines[index] = "a pizza of 12\",positive\n".into();
            }
            let file = lines.concat().replace('\n', line_ending);
            let (texts, bad_rows) =
                partition_rows(open_records("a.csv", file, &select_text("text")).unwrap());
            assert_eq!(
                (texts.len(), bad_rows),
                (ROW_COUNT - 1, vec![opening_index as u64 + 1]),
                "{opening_index} {closing_index:?}"
            );
        }
    }
}

#[test]
fn stray_quote_is_found_in_tables_without_labels() {
    for (header, has_id, closing_index) in [("id,text\n", true, 12), ("text\n", false, 35)] {
        let lines = format_lines(|index, text, _| {
            let id = if has_id { format!("{},", 100 + index) } else { String::new() };
            let opening = if index == 10 { "\"" } else { "" };
            let closing = if index == closing_index { " 12\"" } else { "" };
            format!("{id}{opening}{text}{closing}")
        });
        let records =
            open_records("a.csv", header.to_owned() + &lines.concat(), &select_text("text"));
        let (texts, bad_rows) = partition_rows(records.unwrap());
        assert_eq!((texts.len(), bad_rows), (ROW_COUNT - 1, vec![12]), "{header}");
    }
}

#[test]
fn multiline_cells_are_not_split() {
    let long_list = "Tea, then cake\n".repeat(50) + "Enough";
    for (index, text) in [
        (1, "Good, cheap\nWill return, soon"),
        (1, "Thank you,\n\nCarol"),
        (1, "A \"fine\"\n\nday, \"really\""),
        (1, &long_list),
        (11, "good,cheap\nfast,clean"),
        (11, "Paid 1,200\nfor this"),
    ] {
        let mut lines = create_csv_lines();
        lines[index] = format!("\"{}\",positive\n", text.replace('"', "\"\""));
        let (texts, bad_rows) =
            partition_rows(open_records("a.csv", lines.concat(), &select_text("text")).unwrap());
        assert_eq!((texts.len(), texts[index - 1].as_str(), bad_rows), (ROW_COUNT, text, vec![]));
    }
}

#[test]
fn live_csv_continues_after_each_kind_of_bad_row() {
    let mut chunks: Vec<Vec<u8>> = create_csv_lines().into_iter().map(Vec::from).collect();
    chunks[2] = b"bad \xFF byte,positive\n".into();
    chunks[10] = b"too,many,cells\n".into();
    chunks[30].insert(0, b'"');
    let expected: Vec<_> =
        (2..=41).map(|number| (number, ![3, 11, 31].contains(&number))).collect();
    assert_eq!(read_live(chunks, Format::Delimited, ROW_COUNT), expected);
}

#[test]
fn invalid_json_lines_are_skipped_and_reported_by_number() {
    let mut lines = create_json_lines(|text, label| json!({ "text": text, "label": label }));
    lines[3] = "{\"text\": \"half \\ud83d\", \"label\": \"negative\"}\n".into();
    lines[5] = "{\"text\": \"cut sho\n".into();
    lines[7] = "{\"text\": \n".into();
    lines[9] = "not JSON\n".into();
    lines[11] = "{\"text\": \"a \" quote\", \"label\": \"negative\"}\n".into();
    lines[13] = "{\"text\": \"NaN is awful\", \"label\": \"negative\", \"score\": NaN, }\n".into();
    let fixture = CliFixture::default();
    fixture.write("a.jsonl", lines.concat());
    let stderr = fixture.run("train a.jsonl -o a.lxm --label label").1;
    assert!(stderr.contains("35 rows") && stderr.contains("rows 4, 6, 8, 10, 12"), "{stderr}");
}

/// Trains on `file`, and asserts that the model is the one that `expected_csv` gives.
#[track_caller]
fn assert_trains_like(file: &str, arguments: &str, expected_csv: &str) {
    let fixture = CliFixture::default();
    fixture.write("export.json", file);
    fixture.write("expected.csv", expected_csv);
    fixture.run_stdout("train expected.csv -o expected.lxm");
    let stderr = fixture.run(format!("train export.json -o actual.lxm {arguments}").trim()).1;
    assert!(fixture.read("actual.lxm") == fixture.read("expected.lxm"), "{stderr}");
}

#[test]
fn pandas_orients_give_the_same_model() {
    let (texts, labels): (Vec<_>, Vec<_>) = create_examples().into_iter().unzip();
    let records: Vec<_> = create_examples()
        .iter()
        .map(|(text, label)| json!({ "text": text, "label": label }))
        .collect();
    let key_by_index = |list: Value| -> Value {
        list.as_array()
            .unwrap()
            .iter()
            .enumerate()
            .map(|(index, item)| (index.to_string(), item.clone()))
            .collect()
    };
    for document in [
        json!({ "text": key_by_index(json!(texts)), "label": key_by_index(json!(labels)) }),
        key_by_index(json!(records)),
        json!({ "columns": ["text", "label"], "index": Vec::from_iter(0..ROW_COUNT), "data": create_examples() }),
        json!({ "schema": { "fields": [{ "name": "text" }, { "name": "label" }] }, "data": records }),
        json!(create_examples()),
        json!({ "text": texts, "label": labels }),
        json!({ "rasa_nlu_data": { "regex_features": [{ "name": "zip" }], "common_examples": records } }),
    ] {
        assert_trains_like(&document.to_string(), "", &create_csv_lines().concat());
    }
    let splits = json!({ "test": records[..20], "train": records });
    assert_trains_like(&splits.to_string(), "--sheet train", &create_csv_lines().concat());
}

#[test]
fn annotation_exports_give_the_annotated_labels() {
    let annotate = |label: &str, is_cancelled: bool| json!({ "was_cancelled": is_cancelled, "result": [{ "from_name": "label", "value": { "choices": [label] } }] });
    let label_studio = create_json_lines(|text, label| {
        let annotations = [
            annotate("spam", true),
            annotate("spam", false),
            annotate(label, false),
            annotate(label, false),
        ];
        json!({ "annotations": annotations, "data": { "text": text, "score": text.len() % 5 } })
    });
    let expected = create_csv_lines().concat();
    assert_trains_like(
        &format!("[{}]", label_studio.join(",")),
        "",
        &expected.replacen("text", "data.text", 1),
    );

    let rejected = ["reject", "ignore"].map(|decision| {
        json!({ "text": "lovely", "label": "negative", "answer": decision }).to_string() + "\n"
    });
    let prodigy = create_json_lines(
        |text, label| json!({ "text": text, "label": label, "answer": "accept" }),
    );
    assert_trains_like(&(prodigy.concat() + &rejected.concat()), "", &expected);
    let choices = create_json_lines(
        |text, label| json!({ "text": text, "accept": [label], "answer": "accept" }),
    );
    assert_trains_like(&choices.concat(), "", &expected);
    let binary = create_json_lines(
        |text, label| json!({ "text": text, "label": "positive", "answer": if label == "positive" { "accept" } else { "reject" } }),
    );
    assert_trains_like(&binary.concat(), "", &expected.replace("negative", "NOT_positive"));

    let spacy = create_json_lines(
        |text, label| json!({ "text": text, "cats": { "positive": f64::from(label == "positive"), "negative": f64::from(label == "negative") } }),
    );
    assert_trains_like(&spacy.concat(), "", &expected);
}

#[test]
fn json_paths_resolve_nested_objects_and_lists() {
    let file = "{\"data\": {\"content\": \"outer\"}, \"turns\": [{\"says\": \"first\"}, {\"says\": \"second\"}]}";
    for (path, expected) in
        [("data.content", "outer"), ("turns.1.says", "second"), ("turns[0].says", "first")]
    {
        assert_eq!(
            partition_rows(open_records("a.jsonl", file, &select_text(path)).unwrap()).0,
            [expected]
        );
    }
}

#[test]
fn several_labels_on_a_row_are_an_error_in_single_label_data() {
    let mut json_lines = create_json_lines(|text, label| json!({ "text": text, "label": [label] }));
    assert_trains_like(&json_lines.concat(), "", &create_csv_lines().concat());
    json_lines[6] = "{\"text\": \"so so\", \"label\": [\"positive\", \"negative\"]}\n".into();
    let mut csv_lines = create_csv_lines();
    csv_lines[6] = "so so,\"['positive', 'negative']\"\n".into();
    let mut fasttext_lines = format_lines(|_, text, label| format!("__label__{label} {text}"));
    fasttext_lines[6].insert_str(0, "__label__food ");
    let fixture = CliFixture::default();
    for (name, lines) in [("a.jsonl", json_lines), ("a.csv", csv_lines), ("a.txt", fasttext_lines)]
    {
        fixture.write(name, lines.concat());
        fixture.assert_fails_with(
            &format!("train {name} -o a.lxm --single-label"),
            "row 7: several labels",
        );
    }
    fixture
        .write("b.txt", format_lines(|_, text, label| format!("__label__{label},{text}")).concat());
    fixture.assert_fails_with(
        "train b.txt -o a.lxm",
        "row 1: the label \"positive,lovely\" has a comma",
    );
}

#[test]
fn zip_archive_gives_its_data_file_or_asks_which() {
    let csv = create_csv_lines().concat();
    let expected: Vec<String> = create_examples().into_iter().map(|example| example.0).collect();
    let archive = create_zip(&[
        ("__MACOSX/._a.csv", b"\0\x05"),
        ("README.txt", b"Hello"),
        ("data/a.csv", csv.as_bytes()),
    ]);
    assert_eq!(
        partition_rows(open_records("a.zip", archive, &ReadOptions::default()).unwrap()).0,
        expected
    );

    let archive = create_zip(&[("test.csv", b"text\nother\n"), ("train.csv", csv.as_bytes())]);
    let error = open_records("a.zip", archive.clone(), &ReadOptions::default()).err().unwrap();
    assert!(!error.to_string().contains("--"));
    let DataErrorKind::Format(FormatError::UnclearSheet { names, .. }) = *error.kind else {
        panic!("{error}")
    };
    assert_eq!(names, ["test.csv", "train.csv"]);
    let options = ReadOptions { sheet: Some("train.csv".into()), ..ReadOptions::default() };
    assert_eq!(partition_rows(open_records("a.zip", archive, &options).unwrap()).0, expected);
}

#[test]
fn unsupported_formats_are_named() {
    let fixture = CliFixture::default();
    let word_document = create_zip(&[("[Content_Types].xml", b""), ("word/document.xml", b"")]);
    let cases: [(&str, &[u8], &str); 11] = [
        ("a.csv", b"PAR1\x15\x04\x15\0", "Parquet"),
        ("a.feather", b"ARROW1\0\0", "Arrow"),
        ("a.db", b"SQLite format 3\0\x10\0", "SQLite"),
        ("a.pdf", b"%PDF-1.7\n", "PDF"),
        ("a.docx", &word_document, "Word"),
        ("a.bin", b"\x80\x04\x95\x05\0\0", "pickle"),
        ("a.csv.xz", b"\xFD7zXZ\0\0\x04", ".xz"),
        ("nlu.yml", b"nlu:\n- intent: greet\n", "Rasa YAML"),
        ("a.xls", b"<!DOCTYPE html>\n<table>", "HTML"),
        ("a.txt", b"<?xml version=\"1.0\"?>\n<reviews/>", "XML"),
        ("b.csv", b"version https://git-lfs.github.com/spec/v1\nsize 1\n", "Git LFS"),
    ];
    for (name, bytes, format_name) in cases {
        fixture.write(name, bytes);
        fixture.assert_fails_with(&format!("train {name} -o a.lxm"), format_name);
        fixture.assert_fails_with(&format!("predict model.lxm {name}"), format_name);
    }
    fixture.write("cars.txt", "BMW is lovely\n<b>Rude</b>\n");
    assert_eq!(fixture.run_stdout("predict model.lxm cars.txt").lines().count(), 2);
}

#[test]
fn unusual_separator_is_suggested_and_works() {
    let fixture = CliFixture::default();
    fixture.write(
        "a.txt",
        format_lines(|index, text, label| {
            format!("{}{text} .@{label}", "Well , ".repeat(index % 3))
        })
        .concat(),
    );
    fixture.assert_fails_with("train a.txt -o a.lxm", "--separator @");
    assert!(fixture.run("train a.txt -o a.lxm --separator @").1.contains("40 rows"));
}

#[test]
fn bytes_that_do_not_decode_are_an_error_that_names_the_line() {
    let fixture = CliFixture::default();
    let encode_utf16 =
        |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let late_byte = ["nice cake\n".repeat(110_000).as_bytes(), b"It isn\x92t good\n"].concat();
    let lone_surrogate =
        [encode_utf16("\u{FEFF}text\nnice\n"), vec![0, 0xD8], encode_utf16(" cake\n")].concat();
    for (name, bytes, location) in [
        ("late.txt", late_byte, "line 110001"),
        ("utf16.txt", encode_utf16("nice cake\nawful tea\n"), "line 1"),
        ("surrogate.csv", lone_surrogate, "row 3"),
        ("mixed.csv", ["text\ncafé crème\n".as_bytes(), b"caf\xE9\n"].concat(), "row 3"),
    ] {
        fixture.write(name, bytes);
        for expected in [location, "--encoding"] {
            fixture.assert_fails_with(&format!("predict model.lxm {name}"), expected);
        }
    }
    assert_eq!(
        fixture.run_stdout("predict model.lxm late.txt --encoding windows-1252").lines().count(),
        110_001
    );
    assert_eq!(
        fixture.run_stdout("predict model.lxm utf16.txt --encoding utf-16le").lines().count(),
        2
    );
}

#[test]
fn uncertain_encoding_is_not_guessed_for_texts() {
    let bytes = b"text\nThe soup cost \xA35\n";
    let error = open_records("a.csv", bytes, &ReadOptions::default())
        .unwrap()
        .next()
        .unwrap()
        .err()
        .unwrap();
    assert_eq!(error.get_recoverable_row(), Some(2));
    assert!(matches!(*error.kind, DataErrorKind::Format(FormatError::Undecodable)));
    // A lexicon takes no encoding option, and one accent must not make it unreadable.
    let lexicon =
        Source::from_bytes("words.txt", b"bad\nna\xEFve\n", &ReadOptions::default()).unwrap();
    assert_eq!(std::io::read_to_string(lexicon.into_reader()).unwrap().lines().count(), 2);
}

#[test]
fn streams_split_lines_at_any_line_ending() {
    for chunks in [
        ["one\rtwo", "\r", "three"],
        ["one\r", "\ntwo\r", "\nthree\r\n"],
        ["o", "ne\rtwo\r", "three\r"],
    ] {
        let [first, second, third] = chunks.map(str::as_bytes);
        let source = Source::from_stream(
            "stream",
            first.chain(second).chain(third),
            &ReadOptions::default(),
        );
        let lines: Vec<String> =
            source.unwrap().into_lines().unwrap().map(Result::unwrap).collect();
        assert_eq!(lines, ["one", "two", "three"]);
    }
}

#[test]
fn html_references_and_line_breaks_are_decoded() {
    for (input, expected) in [
        ("isn&#39;t isn&#x27;t isn&apos;t isn&rsquo;t", "isn't isn't isn't isn’t"),
        ("isn&amp;#39;t &lt;3 fish &amp; chips", "isn't <3 fish & chips"),
        ("é<br />b<BR>c&lt;br/&gt;é", "é\nb\nc\né"),
    ] {
        assert_eq!(decode_html(input), expected);
    }
}

#[test]
fn text_that_is_not_html_is_unchanged() {
    for text in ["AT&T; R&D", "?a=1&copy=2", "good&not dear", "&notit; &; & <3 <bré <b>", "&é;"] {
        assert_eq!(decode_html(text), text);
    }
}

#[test]
fn html_is_decoded_for_the_model_and_not_in_the_output() {
    let fixture = CliFixture::default();
    let long_line = "It isn&#39;t<br />lovely ".repeat(60_000);
    let html = format!("It isn&#39;t lovely\nRude<br />staff &amp; tea\nLovely\n{long_line}\n");
    fixture.write("html.txt", &html);
    fixture.write(
        "plain.txt",
        html.replace("&#39;", "'").replace("<br />", " ").replace("&amp;", "&"),
    );
    let expected = fixture.run_stdout("predict model.lxm plain.txt");
    assert_eq!(fixture.run_stdout("predict model.lxm html.txt --threads 1"), expected);

    fixture.write("html.csv", "text\nIt isn&#39;t lovely\n");
    let prediction = expected.lines().next().unwrap().replace('\t', ",");
    assert!(
        fixture
            .run_stdout("predict model.lxm html.csv")
            .contains(&format!("It isn&#39;t lovely,{prediction}"))
    );
}

fn create_ods(rows: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content><table:table table:name=\"A\">{rows}</table:table></office:document-content>"
    );
    create_zip(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("content.xml", content.as_bytes()),
    ])
}

fn format_ods_cell(attributes: &str, text: &str) -> String {
    format!("<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>")
}

#[test]
fn workbook_codes_and_times_read_as_displayed() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet
        .write_row(0, 0, ["text", "zip", "time", "duration", "score"])
        .unwrap()
        .write(1, 0, "Tea & cake")
        .unwrap();
    let numbers = [(123.0, "00000"), (9.5 / 24.0, "h:mm"), (1.5, "[h]:mm"), (4.25, "0.0")];
    for ((value, format_code), column) in numbers.into_iter().zip(1..) {
        sheet
            .write_number_with_format(
                1,
                column,
                value,
                &CellFormat::new().set_num_format(format_code),
            )
            .unwrap();
    }
    let ods_header =
        ["text", "zip", "time", "duration", "score"].map(|name| format_ods_cell("", name));
    let ods_cells = [
        format_ods_cell("", "Tea<text:s/>&amp; <text:span>cake</text:span>").replacen(
            "<text:p>",
            "<office:annotation><text:p>Note</text:p></office:annotation><text:p>",
            1,
        ),
        format_ods_cell("office:value=\"123\"", "00123"),
        format_ods_cell("office:time-value=\"PT09H30M00S\"", "9:30 AM"),
        format_ods_cell("office:time-value=\"PT36H00M00S\"", "36:00"),
        format_ods_cell("office:value=\"4.25\"", "4,3"),
    ];
    let ods_rows = [ods_header, ods_cells]
        .map(|cells| format!("<table:table-row>{}</table:table-row>", cells.concat()));
    for bytes in [workbook.save_to_buffer().unwrap(), create_ods(&ods_rows.concat())] {
        let record =
            open_records("book", bytes, &select_text("text")).unwrap().next().unwrap().unwrap();
        let cells: Vec<_> = (0..5).map(|column| record.cell(column).unwrap()).collect();
        assert_eq!(cells, ["Tea & cake", "00123", "09:30", "36:00", "4.25"]);
    }
}

#[test]
fn sparse_sheet_is_read_and_repeated_cells_hit_the_limit() {
    let format_row = |repeat_count: u32, cells: &str| {
        format!(
            "<table:table-row table:number-rows-repeated=\"{repeat_count}\">{cells}</table:table-row>"
        )
    };
    let far_cell = "<table:table-cell table:number-columns-repeated=\"16000\"/>".to_owned()
        + &format_ods_cell("", "x");
    let rows = [
        format_row(1, &format_ods_cell("", "text")),
        format_row(2, &format_ods_cell("", "Lovely tea")),
        format_row(1_000_000, "<table:table-cell/>"),
        format_row(1, &far_cell),
    ];
    let records = open_records("a.ods", create_ods(&rows.concat()), &select_text("text")).unwrap();
    assert_eq!(
        records.map(|record| record.unwrap().number()).collect::<Vec<_>>(),
        [2, 3, 1_000_004]
    );

    let oversized_row =
        format_row(1_000_000, &format_ods_cell("table:number-columns-repeated=\"1000\"", "x"));
    let error =
        open_records("a.ods", create_ods(&oversized_row), &ReadOptions::default()).err().unwrap();
    assert!(error.to_string().contains("limit of 1 GiB"), "{error}");
}

#[test]
fn limits_are_named_when_they_are_hit() {
    let format_table = |column_count: usize| {
        format!("text{}\nLovely{}\n", ",a".repeat(column_count - 1), ",1".repeat(column_count - 1))
    };
    assert_eq!(
        open_records("a.csv", format_table(16_384), &select_text("text")).unwrap().names().len(),
        16_384
    );
    let document = format!("{{\"reviews\": [{{\"text\": \"{}\"}}]}}", "x".repeat(17 << 20));
    for (name, file, limit) in
        [("a.csv", format_table(16_385), "16384 columns"), ("a.json", document, "16 MiB")]
    {
        let message = open_records(name, file, &ReadOptions::default()).err().unwrap().to_string();
        assert!(message.contains(limit) && !message.contains("quotation"), "{message}");
    }
}
