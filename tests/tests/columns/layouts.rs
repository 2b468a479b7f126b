//! The text and label columns of each export in `layouts.txt` are found, or asked for.

use lexmote_tests::example::{self, format_csv};
use lexmote_train::data::{
    ColumnCandidates, ColumnError, ColumnRole, DataErrorKind, Dataset, Note, Numbers, ReadOptions,
    Source, Table,
};

const ROW_COUNT: usize = 60;

/// Returns the cell in `row` for the generator called `spec`, or for its `/`-separated values.
fn generate_cell(spec: &str, row: usize, texts: &[String]) -> String {
    let first_name = ["Ana", "Budi", "Chen", "Dora", "Emil", "Fay", "Gus", "Hana"][row % 8];
    let last_name =
        ["Okafor", "Silva", "Tanaka", "Weber", "Young", "Zola", "Novak", "Lund"][row / 8];
    match spec {
        "text" => texts[row].clone(),
        "sparse" if row % 4 == 1 => texts[row].clone(),
        "sparse" | "empty" => String::new(),
        "long" => texts[row + 1..row + 7].join(" "),
        "title" => texts[row + 9].split(' ').take(3).collect::<Vec<_>>().join(" "),
        "product" => {
            format!("Stainless kettle with a glass lid and a long cord, model {}", row % 3)
        }
        "person" => format!("{first_name} {last_name}"),
        "user" => format!("{first_name}{last_name}").to_lowercase(),
        "email" => format!("{first_name}.{last_name}@example.com"),
        "url" => format!("https://example.com/reviews/{first_name}/{last_name}"),
        "id" => (1000 + row).to_string(),
        "hash" => format!("r{:x}", (row as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15)),
        "date" => format!("2026-03-{:02} 10:{row:02}:00", 1 + row % 28),
        "stars" => (1 + row % 5).to_string(),
        "ten" => (1 + row % 10).to_string(),
        "count" => (row * row % 23).to_string(),
        "real" => format!("0.{:04}", row * 137),
        "polarity" => ["negative", "neutral", "positive"][row % 3].into(),
        "json" => {
            serde_json::json!({ "id": row, "body": texts[row..row + 5].join(" ") }).to_string()
        }
        values => values.split('/').cycle().nth(row).unwrap().into(),
    }
}

/// Generates a CSV file from `columns`, which are written as in `layouts.txt`.
pub fn generate_csv(columns: &str, has_header: bool) -> String {
    let texts: Vec<String> = example::read_rows().into_iter().map(|(text, _)| text).collect();
    let (names, specs): (Vec<&str>, Vec<&str>) =
        columns.split(" | ").map(|column| column.split_once('=').unwrap()).unzip();
    let rows = (0..ROW_COUNT)
        .map(|row| specs.iter().map(|spec| generate_cell(spec, row, &texts)).collect::<Vec<_>>());
    format_csv(b',', has_header.then_some(names)) + &format_csv(b',', rows)
}

pub fn open_table(file: &str) -> Table {
    let options = ReadOptions::default();
    let source = Source::from_bytes("data.csv", file.as_bytes().to_vec(), &options).unwrap();
    Table::from_source(source, &options).unwrap()
}

/// Returns the columns selected in `file`, in the notation of `layouts.txt`.
fn describe_choice(file: &str, options: &ReadOptions) -> String {
    let path = tempfile::Builder::new().suffix(".csv").tempfile().unwrap().into_temp_path();
    std::fs::write(&path, file).unwrap();
    let read_note = |options: &ReadOptions| match Dataset::read(&path, options) {
        Ok(data) => {
            assert_eq!(data.len() + data.audit().without_text.len(), ROW_COUNT, "{file}");
            Ok(data
                .notes()
                .iter()
                .find(|note| matches!(note, Note::Columns { .. }))
                .unwrap()
                .to_string())
        }
        Err(error) => match *error.kind {
            DataErrorKind::Column(ColumnError::Unresolved { role, .. }) => Err(role),
            _ => panic!("{error}: {file}"),
        },
    };
    let table = open_table(file);
    let format_column_names = |list: &str| {
        let indices = (0..table.column_names().len()).filter(|&index| {
            let description = table.describe_column(index);
            list == description || description.starts_with('"') && list.contains(&description)
        });
        let format_column_name = |index: usize| match table.column_names()[index].as_str() {
            "" => (index + 1).to_string(),
            name => name.into(),
        };
        indices.map(format_column_name).collect::<Vec<_>>().join(", ")
    };
    let split_note = |note: String| {
        let (text, labels) = note["text from ".len()..].split_once("; labels from ").unwrap();
        [text, labels].map(format_column_names)
    };
    let candidates = ColumnCandidates::find(&table);
    match read_note(options) {
        Ok(note) => split_note(note).join(" | "),
        Err(ColumnRole::Label) => {
            format!("{} | ?", format_column_names(&table.describe_column(candidates.text[0])))
        }
        Err(ColumnRole::Text) if candidates.text.is_empty() => "? | ?".into(),
        Err(ColumnRole::Text) => {
            let text = candidates.text.iter().map(|index| (index + 1).to_string()).collect();
            let note = read_note(&ReadOptions { text, ..options.clone() });
            format!("? | {}", note.map_or("?".into(), |note| split_note(note)[1].clone()))
        }
        Err(role) => format!("asks for {role:?}"),
    }
}

#[test]
fn columns_of_common_exports_are_found_or_asked_for() {
    let cases: Vec<Vec<&str>> = (include_str!("layouts.txt").split("\n\n").skip(1))
        .map(|case| case.lines().collect())
        .collect();
    assert!(cases.len() > 80);
    let mut failures = Vec::new();
    for case in cases {
        let [description, columns, expected] = case[..] else { panic!("{case:?}") };
        let file = generate_csv(columns, !description.ends_with("without a header"));
        let numbers = if description.ends_with("--stars") { Numbers::Stars } else { Numbers::Auto };
        let actual = describe_choice(&file, &ReadOptions { numbers, ..ReadOptions::default() });
        if actual != expected {
            failures.push(format!("{description}: expected {expected}, found {actual}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn candidates_give_each_role_of_a_review_sheet() {
    // The indices of the text, star, sentiment and date columns.
    let cases: [(&str, [&[usize]; 4]); 7] = [
        (
            "Timestamp=date | How would you rate your visit?=stars | Any comments for us?=sparse",
            [&[2], &[1], &[], &[0]],
        ),
        (
            "Timestamp=date | Your name=person | Rating=stars | Anything else you want to tell us?=empty",
            [&[3], &[2], &[], &[0]],
        ),
        ("Date of your visit=date | Your name=person | Stars=stars", [&[], &[2], &[], &[0]]),
        (
            "content=text | score=stars | reviewCreatedVersion=1.2.3 | at=date | replyContent=long | repliedAt=date",
            [&[0], &[1], &[], &[3]],
        ),
        (
            "liked=text | disliked=sparse | food rating=stars | staff rating=stars | sentiment=polarity",
            [&[0, 1], &[2, 3], &[4], &[]],
        ),
        (
            "Comment=text | How many were in your party?=stars | Waiting time=count | When=date",
            [&[0], &[], &[], &[3]],
        ),
        (
            "text=text | label=empty | sentiment_score=real | Date of birth=date",
            [&[0], &[], &[1], &[]],
        ),
    ];
    for (columns, expected) in cases {
        let candidates = ColumnCandidates::find(&open_table(&generate_csv(columns, true)));
        assert_eq!(
            [&candidates.text, &candidates.stars, &candidates.sentiment, &candidates.date],
            expected,
            "{columns}"
        );
    }
}
