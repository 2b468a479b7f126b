//! Import and export, over HTTP.

use std::io::{Cursor, Write};

use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::format_csv;
use lexmote_tests::kiosk::{HttpResponse, KioskServer};

use crate::format_days_ago;

const FORM_RESPONSES: &str = "\
\"Timestamp\",\"Your name\",\"How would you rate your visit?\",\"What did you like?\",\"Any other comments?\"
\"2026/01/01 12:15:35 AM EST\",\"Ann Example\",\"2\",\"\",\"\"
\"2026/07/02 2:15:35 PM EDT\",\"Bob Example\",\"5\",\"Lovely soup\",\"More chairs, please\"
\"2026/07/03 2:15:35 PM EDT\",\"Cy Example\",\"1\",\"\",\"Cold chips\"
\"2026/07/04 2:15:35 PM EDT\",\"Di Example\",\"\",\"\",\"\"
";

/// Starts a kiosk in UTC, with its owner signed in.
fn start_kiosk(fixture: &CliFixture, directory: &str) -> KioskServer {
    let mut command = fixture.create_command(&format!("kiosk --listen 0 --data {directory}"));
    command.env("TZ", "UTC0");
    KioskServer::start(command).sign_in()
}

/// Returns the export's `columns`, joined by `|`, for each review.
fn list_reviews(kiosk: &KioskServer, columns: &[&str]) -> Vec<String> {
    let rows = kiosk.export_rows().into_iter();
    rows.map(|row| Vec::from_iter(columns.iter().map(|name| row[*name].as_str())).join("|"))
        .collect()
}

/// Returns each outcome on a preview or a report, with its row count.
fn list_counts(page: &HttpResponse) -> Vec<String> {
    let describe = |html: &str| {
        format!("{} {}", html.split('"').next().unwrap(), html.rsplit("<dd>").next().unwrap())
    };
    page.find_between("data-outcome=\"", "</dd>").into_iter().map(describe).collect()
}

/// Uploads a file, and returns the path of its preview.
fn upload_file(kiosk: &KioskServer, name: &str, bytes: impl AsRef<[u8]>) -> String {
    kiosk.upload(name, bytes).header("location").into()
}

/// Returns the path of each listed import's Undo, newest first.
fn list_undo_paths(kiosk: &KioskServer) -> Vec<String> {
    let page = kiosk.get("/owner/data");
    let ids = page.find_between("href=\"/owner/imports/", "\"");
    ids.iter().map(|id| format!("/owner/imports/{id}/undo")).collect()
}

#[track_caller]
fn assert_imports(
    kiosk: &KioskServer,
    file: &str,
    choices: &[(&str, &str)],
    expected_summary: &str,
) {
    assert_eq!(kiosk.import("a.csv", file, choices), format!("good: {expected_summary}"), "{file}");
}

#[test]
fn form_responses_are_previewed_counted_and_undone() {
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("Feedback.csv", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(FORM_RESPONSES.as_bytes()).unwrap();
    let path = upload_file(&kiosk, "Feedback.csv.zip", archive.finish().unwrap().into_inner());

    let preview = kiosk.get(&path);
    assert_eq!(list_counts(&preview), ["added 3", "empty 1"]);
    let texts = preview.find_between("class=\"preview-text\" dir=\"auto\">", "</p>");
    assert_eq!(texts, ["Lovely soup\nMore chairs, please", "Cold chips"]);
    assert_eq!(list_counts(&kiosk.get(&format!("{path}?text=4&stars=-"))), ["added 1", "empty 3"]);
    assert!(kiosk.export_rows().is_empty());

    let report_path = kiosk.post(&path, &[]).header("location").to_owned();
    assert_eq!(kiosk.post(&path, &[]).header("location"), report_path, "a double tap");
    assert_eq!(list_counts(&kiosk.get(&report_path)), ["added 3", "empty 1"]);
    assert_eq!(
        list_reviews(&kiosk, &["time", "stars", "text"]),
        [
            "2026-01-01 05:15:35+00:00|2|",
            "2026-07-02 18:15:35+00:00|5|Lovely soup\nMore chairs, please",
            "2026-07-03 18:15:35+00:00|1|Cold chips",
        ]
    );

    kiosk.submit_review("From a customer");
    drop(kiosk);
    let kiosk = start_kiosk(&fixture, "data");
    assert!(kiosk.post_action(&format!("{report_path}/undo"), &[]).contains("Reviews removed: 3."));
    assert_eq!(kiosk.export_column("text"), ["From a customer"]);
    assert!(kiosk.get("/owner?q=chips").get_review_texts().is_empty());
    assert_imports(&kiosk, FORM_RESPONSES, &[], "New reviews: 3. Left out: 1.");
    kiosk.post_action(&format!("{report_path}/undo"), &[]);
    assert_eq!(kiosk.export_rows().len(), 4, "a stale Undo leaves the later import alone");
}

#[test]
fn other_column_choices_update_reviews_and_undo_reverts_them() {
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    assert_imports(
        &kiosk,
        FORM_RESPONSES,
        &[("text", "2"), ("stars", "-"), ("date", "-")],
        "New reviews: 4.",
    );
    let columns = ["id", "time", "stars", "text", "pile"];
    let mut before = list_reviews(&kiosk, &columns);

    assert_imports(&kiosk, FORM_RESPONSES, &[], "New reviews: 0. Updated: 3. Left out: 1.");
    assert_eq!(kiosk.export_column("stars"), ["2", "5", "1", ""]);
    assert_imports(&kiosk, FORM_RESPONSES, &[], "New reviews: 0. Here already: 3. Left out: 1.");

    let undo_paths = list_undo_paths(&kiosk);
    assert_eq!(kiosk.post_action(&undo_paths[1], &[]), "bad: Undo the later imports first.");
    assert!(kiosk.post_action(&undo_paths[0], &[]).contains("removed: 0. Changed back: 3."));
    let mut after = list_reviews(&kiosk, &columns);
    before.sort();
    after.sort();
    assert_eq!(after, before);
    assert!(kiosk.post_action(&undo_paths[1], &[]).contains("removed: 4. Changed back: 0."));
}

#[test]
fn sheet_is_imported_once_however_it_is_saved() {
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    let rows = [
        ["Date", "Comment", "Rating"],
        ["2026-03-14 09:30:15", "Cold soup, and slow", "1"],
        ["2026-03-04 10:00:05", "Great", "5"],
        ["2026-03-04 10:00:45", "Great", "5"],
        ["2026-03-05 11:00:00", "", "3"],
    ];
    assert_imports(&kiosk, &format_csv(b',', rows), &[], "New reviews: 4.");
    let before = kiosk.export_rows();
    let without_times = "\u{FEFF}Date;Comment;Rating\r\n14/03/2026;Cold soup, and slow;1,0\r\n\
        04/03/2026;Great;5,0\r\n04/03/2026;Great;5,0\r\n05/03/2026;;3,0\r\n";
    let with_new_column = "Date,Table,Comment,Rating\n3/14/2026 9:30,7,\"Cold soup, and slow\",1\n\
        3/4/2026 10:00,8,Great,5\n3/4/2026 10:00,9,Great,5\n3/5/2026 11:00,7,,3\n";
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_row_matrix(1, 1, rows).unwrap();
    for (name, file) in [
        ("b.csv", without_times.into()),
        ("c.csv", with_new_column.into()),
        ("d.xlsx", workbook.save_to_buffer().unwrap()),
        ("export.csv", kiosk.get("/owner/reviews.csv").bytes),
    ] {
        assert_eq!(
            kiosk.import(name, file, &[]),
            "good: New reviews: 0. Here already: 4.",
            "{name}"
        );
    }
    assert_eq!(kiosk.export_rows(), before);

    kiosk.post_action(&format!("/owner/reviews/{}/delete", before[3]["id"]), &[]);
    for file in [&format_csv(b',', rows), without_times, with_new_column] {
        assert_imports(&kiosk, file, &[], "New reviews: 0. Here already: 3. Left out: 1.");
    }
}

#[test]
fn different_reviews_of_one_day_are_all_stored() {
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    let header = "Date,Name,Stars,Comment\n";
    let import_rows = |rows: &str, choices: &[(&str, &str)], expected: &str| {
        assert_imports(&kiosk, &format!("{header}{rows}"), choices, expected);
    };
    import_rows("2026-03-01 09:00,,5,\n2026-03-01 09:10,,5,Great\n", &[], "New reviews: 2.");
    import_rows("2026-03-01 15:00,,5,\n2026-03-01 15:10,,5,Great\n", &[], "New reviews: 2.");
    for row in ["2026-03-02,Ann,5,Great\n", "2026-03-02,Bob,5,Great\n", "2026-03-02,Ann,4,Great\n"]
    {
        import_rows(row, &[], "New reviews: 1.");
    }

    import_rows("2026-03-02 09:00:07,Cy,5,Great\n", &[], "New reviews: 1.");
    import_rows(
        "2026-03-02 09:00:07,Cy (edited),5,Great\n",
        &[],
        "New reviews: 0. Here already: 1.",
    );

    // With no time and no name, the other rows of the day show whether the files overlap.
    let morning = "2026-03-03,,5,\n2026-03-03,,4,Nice\n";
    let evening = "2026-03-03,,5,\n2026-03-03,,1,Cold\n";
    import_rows(morning, &[], "New reviews: 2.");
    import_rows(evening, &[], "New reviews: 2.");
    import_rows(&format!("{evening}2026-03-03,,2,Slow\n"), &[], "New reviews: 1. Here already: 2.");
    import_rows(&format!("{morning}{evening}"), &[], "New reviews: 0. Here already: 4.");
    import_rows("2026-03-03,,5,\n", &[("lookalikes", "add")], "New reviews: 1.");
    import_rows(
        "2026-03-03,,4,Nice\n2026-03-03,,3,Fine\n",
        &[("lookalikes", "skip")],
        "New reviews: 1. Here already: 1.",
    );
}

/// The released kiosk imported these two files, taking the names for the text in the first and
/// finding no date in the second. "Ask for Sam" was then deleted.
#[test]
fn reviews_imported_by_version_1_are_not_duplicated() {
    let names = "Timestamp,Your name,Rating,Anything else you want to tell us?\n\
        2026-03-01T12:00:10Z,Ann Example,5,\n2026-03-01T12:01:20Z,Bob Example,4,Lovely soup\n\
        2026-03-02T12:02:30Z,Cy Example,2,\n2026-03-03T12:03:40Z,Di Example,1,\n";
    let visits = "Date of your visit,Stars,Comments\n2026-04-01,1,\n2026-04-02,4,Friendly staff\n\
        2026-04-02,4,Friendly staff\n2026-04-03,2,Cold chips\n2026-04-04,5,Ask for Sam\n";
    let fixture = CliFixture::default();
    fixture.write("data/reviews.sqlite", include_bytes!("../../fixtures/kiosk-1-imports.sqlite"));
    let kiosk = start_kiosk(&fixture, "data");
    assert_imports(&kiosk, names, &[], "New reviews: 0. Updated: 4.");
    assert_imports(&kiosk, visits, &[], "New reviews: 0. Updated: 4. Left out: 1.");
    assert_imports(&kiosk, visits, &[], "New reviews: 0. Here already: 4. Left out: 1.");
    let expected = [
        "5|",
        "4|Lovely soup",
        "2|",
        "1|",
        "1|",
        "4|Friendly staff",
        "4|Friendly staff",
        "2|Cold chips",
    ];
    assert_eq!(list_reviews(&kiosk, &["stars", "text"]), expected);
    assert!(kiosk.export_column("time")[7].starts_with("2026-04-03"));
    let unrelated = "Stars,Comments\n4,Ask for Sam\n2,Loud music\n";
    assert_imports(&kiosk, unrelated, &[], "New reviews: 2.");

    // Reviews from an export also have no record of their rows.
    let other = start_kiosk(&fixture, "other");
    other.import("reviews.csv", kiosk.get("/owner/reviews.csv").bytes, &[]);
    assert_imports(&other, names, &[], "New reviews: 0. Here already: 4.");
    assert_imports(&other, "Date,Stars,Comments\n2026-04-01,1,Rude\n", &[], "New reviews: 1.");
}

#[test]
fn survey_with_two_header_rows_and_worded_ratings_is_read() {
    let file = "Respondent ID,Start Date,First Name,\"Overall, how would you rate the event?\",What did you like?\n\
        ,,,Response,Open-Ended Response\n\
        114500000001,03/14/2026 09:10:11 PM,Ann,Excellent,Nice food and drinks\n\
        114500000002,03/15/2026 09:11:11 AM,Bob,Poor,\n\
        114500000003,03/16/2026 09:12:11 AM,Cy,Fair,The music\n";
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    assert_imports(&kiosk, file, &[], "New reviews: 3.");
    assert_eq!(
        list_reviews(&kiosk, &["stars", "text"]),
        ["5|Nice food and drinks", "2|", "3|The music"]
    );
    assert_eq!(kiosk.export_column("time")[0], "2026-03-14 21:10:11+00:00");
}

#[test]
fn ambiguous_dates_and_ratings_need_a_choice() {
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    for (file, question, choice) in [
        ("text,date\nFine,01/02/2026\n", "its day or its month", ("order", "month")),
        ("text,stars\nPoor,4\nGood,7\n", "highest rating is 7", ("scale", "10")),
        ("text,Rating (1-10)\nBad,4\nAwful,2\n", "mentions 10", ("scale", "10")),
    ] {
        let path = upload_file(&kiosk, "a.csv", file);
        let preview = kiosk.get(&path);
        assert!(preview.text().contains(question) && !preview.text().contains("confirm-import"));
        assert!(kiosk.post_action(&path, &[]).starts_with("bad: Nothing was imported"), "{file}");
        assert!(kiosk.post_action(&path, &[choice]).starts_with("good"), "{file}");
    }
    assert!(kiosk.export_column("time")[0].starts_with("2026-01-02"));
    assert_eq!(kiosk.export_column("stars"), ["", "2", "4", "2", "1"]);
}

#[test]
fn bad_cells_and_rows_are_counted_by_row_number() {
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    let file = format!(
        "text,stars,date,label\nFine,4,\"Wednesday, March 4, 2026\",positive\nPoor,lots,last week,7\n\
         Later,Excellent,2999-01-02,\nOne,1,2026-01-01,,too,many\n{},1,2026-01-01,\nN/A,3,2026-03-05,\n",
        "long ".repeat(7000)
    );
    let path = upload_file(&kiosk, "a.csv", file);
    let report = kiosk.get(kiosk.post(&path, &[("stars", "2")]).header("location"));
    assert_eq!(list_counts(&report), ["added 4", "too_long 1", "unreadable 1"]);
    let row_lists = report.find_between("<small>", "</small>");
    assert_eq!(row_lists, ["Row 6", "Row 5", "Rows 3, 4", "Row 3", "Row 3"]);
    let expected = ["Fine|4|positive", "N/A|3|", "Poor||", "Later|5|"];
    assert_eq!(list_reviews(&kiosk, &["text", "stars", "label"]), expected);
}

#[test]
fn read_errors_offer_choices_and_keep_the_file() {
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, text) in [("March", "Cold soup"), ("April", "Warm soup")] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        sheet.write_row_matrix(0, 0, [["Comment", "Stars"], [text, "3"]]).unwrap();
    }
    let utf16: Vec<u8> = "text,stars\nCafé,4\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, file, advice, choice) in [
        ("a.xlsx", workbook.save_to_buffer().unwrap(), "choose the sheet", ("sheet", "April")),
        ("b.csv", utf16, "choose the encoding", ("encoding", "utf-16le")),
    ] {
        let path = upload_file(&kiosk, name, file);
        let page = kiosk.get(&path);
        assert!(page.text().contains(advice) && !page.text().contains("--"), "{}", page.text());
        assert!(page.text().contains(&format!("<option value=\"{}\"", choice.1)));
        assert!(!kiosk.post_action(&path, &[]).contains("--"));
        assert_eq!(kiosk.post_action(&path, &[choice]), "good: New reviews: 1.");
    }
    assert_eq!(kiosk.export_column("text"), ["Warm soup", "Café"]);

    let notice = kiosk.import("big.csv", vec![b'a'; 36 << 20], &[]);
    assert!(notice.starts_with("bad: This file is 36 MiB, and the limit is 32 MiB"), "{notice}");
}

#[test]
fn device_log_keeps_duplicate_texts_and_its_predictions_are_not_labels() {
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    fixture.run("flash en --board microbit --emulate");
    fixture.run("device type --emulate microbit Great Great =Awful");
    fixture.run("device pull log.csv --emulate microbit");
    assert_imports(&kiosk, &fixture.read_text("log.csv"), &[], "New reviews: 3.");
    assert_eq!(
        kiosk.get("/owner?pile=all&source=device").get_review_texts(),
        ["=Awful", "Great", "Great"]
    );
    assert_eq!(kiosk.export_column("label"), [""; 3]);

    let labelled = fixture.read_text("log.csv").replace("Awful,", "Awful,Negative");
    assert_imports(&kiosk, &labelled, &[], "New reviews: 0. Updated: 1. Here already: 2.");
    assert_eq!(kiosk.export_column("label"), ["", "", "negative"]);
}

#[test]
fn export_runs_no_formula_and_round_trips_to_a_kiosk_with_another_model() {
    let fixture = CliFixture::default();
    let source = fixture.start_kiosk("--model model.lxm");
    let target = fixture.start_kiosk("--data other --lang id");
    source.import("old.csv", format!("date,text\n{},Dated\n,Undated\n", format_days_ago(9)), &[]);
    let formulas = ["=HYPERLINK(\"x\")", "@cmd", "-2+3", "'=1+1"];
    let others = ["text", "N/A", "&amp; <br>", "Two\r\nlines, \"quoted\"; é", "The soup was cold"];
    for text in formulas.iter().chain(&others) {
        source.submit_review(text);
    }
    source.post("/", &[("stars", "2")]);
    assert_eq!(source.export_column("text")[2..6], formulas.map(|formula| format!("'{formula}")));
    for (id, label) in source.export_column("id").iter().zip(["spam", "neutral"]) {
        source.post_action(&format!("/owner/reviews/{id}"), &[("label", label)]);
    }
    let notice = target.import("reviews.csv", source.get("/owner/reviews.csv").bytes, &[]);
    assert_eq!(notice, "good: New reviews: 12.");
    let [target_rows, source_rows] = [&target, &source].map(|kiosk| {
        let mut rows = kiosk.export_rows();
        // Each kiosk computes these with its own models.
        for row in &mut rows {
            row.retain(|column, _| !["language", "topics"].contains(&column.as_str()));
        }
        rows
    });
    assert_eq!(target_rows, source_rows);
    assert_eq!(
        target.get("/owner?pile=all").get_review_texts(),
        source.get("/owner?pile=all").get_review_texts()
    );
}

#[test]
fn retention_is_off_until_it_is_previewed_and_set() {
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    let file = format!("date,text\n{},Old\n{},New\n", format_days_ago(400), format_days_ago(3));
    kiosk.import("a.csv", &file, &[]);
    assert!(kiosk.get("/owner/data").text().contains("kept for ever"));
    assert!(kiosk.get("/owner/retention?days=30").text().contains("<p>1 review from"));
    assert!(kiosk.post_action("/owner/retention", &[("days", "0")]).starts_with("bad: "));
    assert_eq!(kiosk.export_column("text"), ["Old", "New"]);
    kiosk.post_action("/owner/retention", &[("days", "30")]);
    let preview = kiosk.get(&upload_file(&kiosk, "a.csv", &file));
    assert_eq!(list_counts(&preview), ["already_stored 1", "expired 1"]);
    assert_eq!(kiosk.export_column("text"), ["New"]);
}

#[test]
fn trends_count_spelling_variants_as_one_word() {
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    let earlier = (0..40).map(|index| format!("{},Nice soup {index}\n", format_days_ago(20)));
    let spellings = ["wifi", "Wi-Fi", "WiFi", "wi-fi"].into_iter().cycle().take(12);
    let recent = spellings.map(|word| format!("{},{word} soup\n", format_days_ago(1)));
    kiosk.import("a.csv", format!("date,text\n{}", String::from_iter(earlier.chain(recent))), &[]);
    let page = kiosk.get("/owner/trends");
    let rising = page.find_between("id=\"rising\"", "</table>").concat().replace('-', "");
    assert_eq!(rising.matches(">wifi<").count(), 1, "{rising}");
    assert!(rising.contains(" of 12<"), "{rising}");
    assert_eq!(kiosk.get("/owner?q=wi-fi").get_review_texts().len(), 12);
}

#[test]
fn deleting_an_updated_review_also_erases_its_undo_state() {
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    let file = "Name,Comment\nZqxjkvw,Cold soup\n";
    assert_imports(&kiosk, file, &[("text", "1")], "New reviews: 1.");
    assert_imports(&kiosk, file, &[("text", "2")], "New reviews: 0. Updated: 1.");
    let is_name_on_disk = || {
        let files =
            ["data/reviews.sqlite", "data/reviews.sqlite-wal"].map(|name| fixture.read(name));
        String::from_utf8_lossy(&files.concat()).contains("qxjkvw")
    };
    assert!(is_name_on_disk());
    kiosk.post_action(&format!("/owner/reviews/{}/delete", kiosk.export_column("id")[0]), &[]);
    assert!(!is_name_on_disk());
    kiosk.post_action(&list_undo_paths(&kiosk)[0], &[]);
    assert_imports(&kiosk, file, &[("text", "1")], "New reviews: 0. Left out: 1.");
    assert!(kiosk.export_rows().is_empty());
}

/// The rows are short and repetitive, so that many are lookalikes. The second kiosk gets its
/// reviews from an export, and so has no record of their rows.
#[test]
fn no_earlier_column_choice_duplicates_or_drops_a_review() {
    let fixture = CliFixture::default();
    let kiosks = ["first", "second"].map(|directory| start_kiosk(&fixture, directory));
    let mut random = fastrand::Rng::with_seed(5);
    let mut select = |values: &[&'static str]| values[random.usize(..values.len())];
    let time_lists =
        [&[""][..], &[" 11:00", " 11:01", " 12:00"], &[" 1:00:11 PM EST", " 9:00:11 PM EST"]];
    for times in time_lists.into_iter().cycle().take(12) {
        let mut create_row = |_| {
            let date = format!("{}{}", select(&["2026-03-13", "2026-03-14"]), select(times));
            let cells =
                [&["Ann", "Bob", ""][..], &["1", "5"], &["", "Great", "Cold"], &["", "Loud"]];
            format!("{date},{}\n", cells.map(&mut select).join(","))
        };
        let rows: Vec<String> = (0..25).map(&mut create_row).collect();
        let create_file =
            |row_count| format!("Date,Name,Rating,Comments,Other\n{}", rows[..row_count].concat());
        let choices = [
            ("text", select(&["2", "4", "5"])),
            ("date", select(&["-", "1"])),
            ("stars", select(&["-", "3"])),
        ];
        kiosks[0].import("a.csv", create_file(15), &choices);
        kiosks[1].import("export.csv", kiosks[0].get("/owner/reviews.csv").bytes, &[]);

        let describe_row = |row: &String| {
            let cells: Vec<&str> = row.trim_end().split(',').collect();
            format!("{}|{}", cells[2], cells[3..].join("\n").trim())
        };
        for kiosk in &kiosks {
            for row_count in [15, 25, 25] {
                kiosk.import(
                    "a.csv",
                    create_file(row_count),
                    &[("text", "4"), ("text", "5"), ("stars", "3")],
                );
                let mut actual = list_reviews(kiosk, &["stars", "text"]);
                let mut expected: Vec<_> = rows[..row_count].iter().map(describe_row).collect();
                actual.sort();
                expected.sort();
                assert_eq!(actual, expected, "{choices:?}\n{}", create_file(row_count));
            }
            while let Some(path) = list_undo_paths(kiosk).first() {
                assert!(kiosk.post_action(path, &[]).starts_with("good"));
            }
            assert!(kiosk.export_rows().is_empty());
        }
    }
}

#[test]
fn date_filters_exclude_undated_reviews() {
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    let file = format!("date,text\n{},Dated soup\n,Undated soup\n", format_days_ago(1));
    assert_imports(&kiosk, &file, &[], "New reviews: 2.");
    for query in ["from=2020-01-01", "to=2999-01-01", "q=soup&from=2020-01-01"] {
        let page = kiosk.get(&format!("/owner?pile=all&{query}"));
        assert_eq!(page.get_review_texts(), ["Dated soup"], "{query}");
    }
    assert_eq!(kiosk.get("/owner?q=soup").get_review_texts().len(), 2);
}

/// Deletes the oldest review whose text is `text`.
fn delete_review(kiosk: &KioskServer, text: &str) {
    let row = kiosk.export_rows().into_iter().find(|row| row["text"] == text).unwrap();
    kiosk.post_action(&format!("/owner/reviews/{}/delete", row["id"]), &[]);
}

#[test]
fn deleted_review_does_not_drop_equal_texts_of_other_customers() {
    let fixture = CliFixture::default();
    for (index, (header, rows)) in [
        ("Date,Comment", ["2026-03-01 09:00,", "2026-03-01 15:00,", "2026-03-01 16:00,"]),
        ("Date,Name,Comment", ["2026-03-01,Ann,", "2026-03-01,Bob,", "2026-03-01,Cy,"]),
        ("Date,Comment", ["2026-03-01,"; 3]),
        ("Comment", [""; 3]),
    ]
    .into_iter()
    .enumerate()
    {
        let kiosk = start_kiosk(&fixture, &format!("data{index}"));
        let import_texts = |cells: &str, texts: &[&str], expected: &str| {
            let lines = String::from_iter(texts.iter().map(|text| format!("{cells}{text}\n")));
            let text_column = header.split(',').count().to_string();
            let choices = [("header", "true"), ("text", &text_column)];
            let notice = kiosk.import("a.csv", format!("{header}\n{lines}"), &choices);
            assert!(notice.starts_with(&format!("good: {expected}")), "{notice}\n{lines}");
        };
        let texts = ["Great", "Cold soup", "Slow"];
        import_texts(rows[0], &texts[..2], "New reviews: 2.");
        delete_review(&kiosk, "Great");
        import_texts(rows[0], &texts[..2], "New reviews: 0. Here already: 1. Left out: 1.");
        import_texts(rows[0], &texts, "New reviews: 1. Here already: 1. Left out: 1.");
        import_texts(rows[1], &["Great", "Loud"], "New reviews: 2.");
        import_texts(rows[2], &["Great", "Dirty"], "New reviews: 2.");
        import_texts(rows[0], &texts, "New reviews: 0.");

        // The tombstone outlives the reviews that it was imported with.
        for path in list_undo_paths(&kiosk) {
            kiosk.post_action(&path, &[]);
        }
        import_texts(rows[1], &["Great", "Loud"], "New reviews: 2.");
        import_texts(rows[0], &texts, "New reviews: 2. Left out: 1.");
    }
}

#[test]
fn tombstone_survives_a_restore_and_another_file_format() {
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    let file = "Date,Comment,Stars\n2026-03-14 09:30:15,,1\n2026-03-14 10:00:05,Great,5\n";
    assert_imports(&kiosk, file, &[], "New reviews: 2.");
    kiosk.post_action("/owner/backup", &[]);
    delete_review(&kiosk, "");
    let name =
        format!("manual{}", kiosk.get("/owner/data").find_between("value=\"manual", "\"")[0]);
    assert!(kiosk.post_action("/owner/restore", &[("name", &name)]).starts_with("good"));
    let file = "Date,Name,Comment,Stars\n3/14/2026 9:30,Ann,,1\n3/14/2026 10:00,Bob,Great,5\n";
    assert_imports(&kiosk, file, &[], "New reviews: 0. Here already: 1. Left out: 1.");
}

#[test]
fn import_replans_if_the_choices_or_the_reviews_changed_after_its_preview() {
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    let preview_file = |expected: &[&str]| {
        let path = upload_file(&kiosk, "a.csv", FORM_RESPONSES);
        assert_eq!(list_counts(&kiosk.get(&path)), expected);
        path
    };
    let path = preview_file(&["added 3", "empty 1"]);
    assert_eq!(kiosk.post_action(&path, &[("stars", "-")]), "good: New reviews: 2. Left out: 2.");

    let path = preview_file(&["added 1", "updated 2", "empty 1"]);
    delete_review(&kiosk, "Cold chips");
    assert_eq!(kiosk.post_action(&path, &[]), "good: New reviews: 1. Updated: 1. Left out: 2.");

    let path = preview_file(&["already_stored 2", "empty 1", "deleted 1"]);
    kiosk.post_action(&list_undo_paths(&kiosk)[0], &[]);
    assert_eq!(kiosk.post_action(&path, &[]), "good: New reviews: 1. Updated: 1. Left out: 2.");
}

#[test]
fn unrelated_files_that_agree_on_one_day_are_both_stored() {
    let fixture = CliFixture::default();
    let kiosk = start_kiosk(&fixture, "data");
    let create_file = |first_day: usize, ratings: &[u8]| {
        let rows =
            (first_day..).zip(ratings).map(|(day, stars)| format!("2026-03-{day},{stars},\n"));
        format!("Date,Stars,Comment\n{}", String::from_iter(rows))
    };
    let choices = [("stars", "2"), ("text", "3")];
    for (first_day, ratings, expected) in [
        (11, [5, 4, 3, 2], "New reviews: 4."),
        (11, [1, 4, 5, 5], "New reviews: 4."),
        // A later download of the first form, which starts at a later day.
        (13, [3, 2, 1, 1], "New reviews: 2. Here already: 2."),
    ] {
        assert_imports(&kiosk, &create_file(first_day, &ratings), &choices, expected);
    }
}
