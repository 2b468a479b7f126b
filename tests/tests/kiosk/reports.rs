//! The wording and layout of the HTML evaluation report.

use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::format_csv;

use crate::browser::{Browser, PHONE};

const COMPLAINT: &str = "Terrible rude staff and disgusting food";
const PRAISE: &str = "Excellent friendly staff and delicious food";

/// Evaluates `en` on groups of a text, its label and a row count, and returns the report.
fn create_report(fixture: &CliFixture, groups: &[(&str, &str, usize)]) -> String {
    let rows = groups.iter().flat_map(|&(text, label, row_count)| vec![(text, label); row_count]);
    let rows =
        rows.zip(0..).map(|((text, label), index)| [format!("{text} {index}"), label.into()]);
    fixture.write(
        "test.csv",
        format_csv(b',', [["text", "label"].map(String::from)].into_iter().chain(rows)),
    );
    // Too few training rows for the size and learning curves, which are slow to measure.
    fixture.write("few.csv", "text,label\nVery bad,negative\nVery good,positive\n");
    fixture.run("eval en test.csv --train few.csv --report report.html");
    fixture.read_text("report.html")
}

fn get_headline(report: &str) -> &str {
    report.split_once("<p class=\"lead").unwrap().1.split_once("</p>").unwrap().0
}

#[test]
fn headline_is_green_only_above_the_baseline() {
    let fixture = CliFixture::default();
    let complaints = (COMPLAINT, "negative", 40);
    let report = create_report(&fixture, &[complaints, (PRAISE, "positive", 300)]);
    assert_eq!(
        get_headline(&report),
        "\">It catches all complaints, and is right about all texts."
    );

    // The macro-F1 beats its baseline, and the accuracy does not.
    let groups = [complaints, (PRAISE, "positive", 240), (COMPLAINT, "positive", 60)];
    let report = create_report(&fixture, &groups);
    let headline = get_headline(&report);
    assert!(headline.starts_with(" doubt") && headline.contains("always answering"), "{headline}");
}

#[test]
fn extreme_recalls_are_worded_correctly() {
    let groups = [(PRAISE, "negative", 9), (PRAISE, "positive", 300), (COMPLAINT, "positive", 1)];
    let report = create_report(&CliFixture::default(), &groups);
    assert!(report.contains("Catches <b>no texts</b> with this label."));
    assert!(report.contains("Catches <b>nearly all texts</b> with this label."));
    assert!(!report.contains("<td>100%</td>"), "a recall of 300 in 301 is not 100%");
}

#[tokio::test]
#[ignore = "it needs Chromium"]
async fn report_fits_a_phone() {
    let fixture = CliFixture::default();
    let long_word = "w".repeat(150);
    let groups =
        [(COMPLAINT, "negative", 40), (PRAISE, "positive", 60), (&long_word, &long_word, 5)];
    create_report(&fixture, &groups);
    let browser = Browser::start(PHONE).await;
    browser.navigate(&format!("file://{}", fixture.get_path("report.html").display())).await;
    browser.check_layout("report").await;
}
