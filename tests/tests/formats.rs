//! Every supported file format gives the same model, and malformed files give specific errors.

use std::io::Write;

use flate2::write::GzEncoder;
use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::{self, format_csv};
use serde_json::json;

/// Returns 60 labelled rows. Some contain accents, quotation marks, separators and a line break,
/// which exercise the encoding and quoting of each format.
fn create_rows() -> Vec<[String; 2]> {
    let mut rows: Vec<_> = example::read_rows()
        .into_iter()
        .filter(|row| row.0.is_ascii())
        .take(60)
        .map(Into::<[String; 2]>::into)
        .collect();
    rows[3][0] = "The café’s “crème brûlée”, für €5; \"superb\"".into();
    rows[9][0] = "Déjà vu.\nSame naïve menu | it's dull".into();
    rows
}

fn format_table(separator: u8) -> String {
    format_csv(separator, [["text".into(), "label".into()]].into_iter().chain(create_rows()))
}

fn format_lines(format_line: impl Fn(&str, &str) -> String) -> String {
    create_rows().iter().map(|[text, label]| format_line(text, label) + "\n").collect()
}

fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn create_xlsx() -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 1, "Our reviews").unwrap().write_row(2, 1, ["text", "label"]).unwrap();
    sheet.write_row_matrix(3, 1, create_rows()).unwrap();
    workbook.save_to_buffer().unwrap()
}

fn create_ods() -> Vec<u8> {
    let format_row = |text: &str, label: &str| {
        let format_cell = |text: &str| {
            format!(
                "<table:table-cell office:value-type=\"string\"><text:p>{}</text:p></table:table-cell>",
                text.replace('\n', "</text:p><text:p>")
            )
        };
        format!("<table:table-row>{}{}</table:table-row>", format_cell(text), format_cell(label))
    };
    let content = format!(
        "<office:document-content><table:table table:name=\"A\">{}{}</table:table></office:document-content>",
        format_row("text", "label"),
        format_lines(format_row).replace('\n', "")
    );
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let parts = [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ];
    for (name, body) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(body.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn every_file_format_gives_identical_model() {
    let fixture = CliFixture::default();
    let reference_csv = format_table(b',');
    let encode_utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{}", format_table(b'\t'))
            .encode_utf16()
            .flat_map(to_bytes)
            .collect::<Vec<u8>>()
    };
    let json_lines = format_lines(|text, label| {
        json!({ "id": text.len(), "text": text, "label": label }).to_string()
    });
    let arff = format_lines(|text, label| {
        format!("'{}', {label}", text.replace('\'', "\\'").replace('\n', "\\n"))
    });
    let survey_header = "text,label\nWhat did you think?,Overall\n\"{\"\"ImportId\"\":\"\"QID1\"\"}\",\"{\"\"ImportId\"\":\"\"QID2\"\"}\"\n";
    let irregular_rows = create_rows().into_iter().enumerate().map(|(index, [text, label])| {
        [text, if index % 9 == 0 { format!(" {}. ", label.to_uppercase()) } else { label }]
    });
    let files: [(&str, Vec<u8>); 22] = [
        ("semicolons.csv", format_table(b';').into()),
        ("bars.txt", format_table(b'|').into()),
        ("tabs.tsv", format_table(b'\t').into()),
        ("excel.csv", format!("\u{FEFF}sep=;\n{}", format_table(b';')).replace('\n', "\r\n").into()),
        ("old-mac.csv", reference_csv.replace('\n', "\r").into()),
        ("little.txt", encode_utf16(u16::to_le_bytes)),
        ("big.txt", encode_utf16(u16::to_be_bytes)),
        ("windows.csv", encoding_rs::WINDOWS_1252.encode(&reference_csv).0.into()),
        ("titled.csv", format!("Our reviews,\n,\n{}\n,\n", reference_csv.replace("positive\n", "positive\n\n")).into()),
        ("headless.csv", format_csv(b',', create_rows()).into()),
        ("reversed.csv", format_csv(b',', create_rows().into_iter().rev().map(|[text, label]| [label, text])).into()),
        ("untidy.csv", format_csv(b',', irregular_rows).into()),
        ("joined.csv", reference_csv.replacen("neutral\n", "neutral\ntext,label\n", 1).into()),
        ("survey.csv", format!("{survey_header}{}", format_csv(b',', create_rows())).into()),
        ("packed.csv.gz", compress_gzip(reference_csv.as_bytes())),
        ("lines.jsonl", json_lines.clone().into()),
        ("array.json", format!("[\n{}\n]", json_lines.trim_end().replace('\n', ",\n")).into()),
        ("weka.arff", format!("% reviews\n@RELATION r\n@attribute 'text' string\n@attribute label {{positive, neutral,negative}}\n@data\n{arff}").into()),
        ("fasttext.txt", format_lines(|text, label| format!("__label__{label} {}", text.replace('\n', " "))).replace('\n', "\r").into()),
        ("book.xlsx", create_xlsx()),
        ("book.xlsx.gz", compress_gzip(&create_xlsx())),
        ("book.ods", create_ods()),
    ];
    files.iter().for_each(|(name, bytes)| fixture.write(name, bytes));
    create_rows().iter().enumerate().for_each(|(index, [text, label])| {
        fixture.write(&format!("directory/{label}/{index}.txt"), text)
    });
    fixture.write("clean.csv", &reference_csv);
    fixture.run_stdout("train clean.csv -o clean.lxm");
    for name in files.iter().map(|file| file.0).chain(["directory"]) {
        let stderr = fixture.run(&format!("train {name} -o other.lxm")).1;
        assert!(fixture.read("other.lxm") == fixture.read("clean.lxm"), "{name}: {stderr}");
    }
}

#[test]
fn malformed_file_error_names_the_cause() {
    let fixture = CliFixture::default();
    let reference_csv = format_table(b',');
    let compressed = compress_gzip(reference_csv.as_bytes());
    let insert_after_row_20 = |extra: &str| {
        format_csv(b',', &create_rows()[..20]) + extra + &format_csv(b',', &create_rows()[20..])
    };
    let cases: [(&str, Vec<u8>, &str); 12] = [
        ("empty.csv", vec![], "no rows"),
        ("three.csv", format_csv(b',', &create_rows()[..3]).into(), "at least 10"),
        (
            "one.csv",
            format_csv(b',', create_rows().into_iter().map(|[text, _]| [text, "good".into()]))
                .into(),
            "only one class",
        ),
        ("comma.csv", insert_after_row_20("Good, really,positive\n").into(), "row 21: 3 cells"),
        (
            "quote.csv",
            insert_after_row_20("\"Good,positive\n").into(),
            "row 21: a cell opens a quotation mark",
        ),
        ("cut.csv.gz", compressed[..compressed.len() - 20].into(), "cut short"),
        ("cut.xlsx", create_xlsx()[..900].into(), "cut.xlsx"),
        ("noise.csv", vec![0; 5000], "not text"),
        ("bad.jsonl", "{'text': 'a', 'label': 1}\n".into(), "row 1: not valid JSON"),
        ("wide.csv", format!("a,b\n{}", ",".repeat(20_000)).into(), "limit"),
        (
            "long.csv",
            format!("{reference_csv}\"{}", "x".repeat(17 << 20)).into(),
            "limit of 16 MiB",
        ),
        (
            "two.csv",
            format_csv(
                b',',
                [["text", "food", "service"].map(String::from)].into_iter().chain(
                    create_rows().into_iter().map(|[text, label]| [text, label.clone(), label]),
                ),
            )
            .into(),
            "name one with --label",
        ),
    ];
    for (name, bytes, expected_message) in cases {
        fixture.write(name, bytes);
        fixture.assert_fails_with(&format!("train {name} -o model.lxm"), expected_message);
    }
    fixture.assert_fails_with("train reviews.csv -o model.lxm --text nothing", "2  sentiment");
    fixture.assert_fails_with("train reviews.csv -o model.lxm --budget 100", "raise --budget");
    fixture.assert_fails_with("train reviews.csv -o reviews.csv", "would be lost");
    fixture.assert_fails_with("inspect reviews.csv", "not a lexmote model");
    assert!(
        fixture.read("model.lxm") == example::MODEL
            && fixture.read_text("reviews.csv") == example::CSV
    );
}

#[test]
fn skipped_duplicate_and_conflicting_rows_are_reported_by_number() {
    let fixture = CliFixture::default();
    fixture.write(
        "data.csv",
        format!("{}\n,positive\nNo label,\nGreat,positive\nGREAT,negative\n", format_table(b',')),
    );
    let stderr = fixture.run("train data.csv -o a.lxm").1;
    for finding in [
        "without text, left out: row 63",
        "without a label, left out: row 64",
        "any split: row 66",
        "kept: rows 65, 66",
    ] {
        assert!(stderr.contains(finding), "{finding}: {stderr}");
    }
}
