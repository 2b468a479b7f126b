//! Retraining from the Model page.

use std::time::Duration;

use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::{self, format_csv};
use lexmote_tests::kiosk::KioskServer;

/// Runs a retraining to its end, and returns the outcome on the Model page.
fn run_retraining(kiosk: &KioskServer) -> String {
    assert_eq!(kiosk.post_action("/owner/model", &[]), "");
    for _ in 0..3000 {
        assert_eq!(kiosk.post("/", &[("text", "Served meanwhile"), ("ticket", "one")]).status, 200);
        let page = kiosk.get("/owner/model");
        if !page.text().contains("data-running") {
            return page.find_between("role=\"status\">English: <strong>", "</p>")[0].into();
        }
        std::thread::sleep(Duration::from_millis(200));
    }
    panic!("retraining did not finish");
}

/// Returns `row_count` reviews in a skate park's slang, which the built-in model misreads. The
/// first `complaint_count` are complaints.
fn create_slang_csv(row_count: usize, complaint_count: usize) -> String {
    let nouns =
        ["deck", "ramp", "wheel", "helmet", "rail", "lesson", "board", "shoe", "bowl", "shirt"];
    let rows = (0..row_count).map(|index| {
        let (word, rating) = match index < complaint_count {
            true => ("totally cooked", "1"),
            false => (["sick", "gnarly"][index / 10 % 2], "5"),
        };
        [format!("The {} was {word} on day {}", nouns[index % 10], index / 10), rating.into()]
    });
    format_csv(b',', [["text", "stars"].map(String::from)].into_iter().chain(rows))
}

fn get_model(kiosk: &KioskServer) -> Vec<u8> {
    kiosk.get("/owner/model.lxm").bytes
}

#[test]
fn five_complaints_improve_the_model_on_one_thread() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("--threads 1");
    let pretrained = get_model(&kiosk);
    kiosk.import("a.csv", create_slang_csv(200, 5), &[]);
    let outcome = run_retraining(&kiosk);
    assert!(outcome.contains("now in use"), "{outcome}");
    assert!(kiosk.get("/owner/model").text().contains("caught 5 of 5 complaints"));
    let retrained = get_model(&kiosk);
    assert!(retrained != pretrained && retrained.len() <= 32 << 10);
    for (text, step) in [
        ("The new quarter pipe was sick", "thanks"),
        ("The vending machine was totally cooked", "sorry"),
        ("Rude staff and a filthy floor", "sorry"),
        ("Lovely coffee and friendly staff", "thanks"),
    ] {
        assert_eq!(kiosk.submit_review(text).get_step(), step, "{text}");
    }

    // Each language has its own model. The download defaults to that of the kiosk's language.
    for (language, is_retrained) in [("id", false), ("en", true)] {
        kiosk.post_action("/owner/settings", &[("language", language)]);
        assert_eq!(get_model(&kiosk) == retrained, is_retrained);
        assert_eq!(kiosk.get("/owner/model.lxm?language=en").bytes, retrained);
        assert_eq!(
            kiosk.get("/owner/model").find_between("name=\"target\" value=\"", "\""),
            ["en"]
        );
    }
    assert_eq!(kiosk.get("/owner/model.lxm?language=xx").status, 400);
    let outcome = run_retraining(&kiosk);
    assert!(outcome.contains("already learnt"), "{outcome}");

    drop(kiosk);
    let kiosk = fixture.start_kiosk("");
    assert_eq!(get_model(&kiosk), retrained);
    assert!(kiosk.post_action("/owner/model/undo", &[("depth", "1")]).starts_with("good"));
    assert!(kiosk.post_action("/owner/model/undo", &[("depth", "1")]).starts_with("bad"));
    assert_eq!(get_model(&kiosk), pretrained);
}

#[test]
fn model_page_reports_missing_training_examples() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let get_readiness =
        || kiosk.get("/owner/model").find_between("id=\"readiness\">", "</p>").concat();
    kiosk.import("unlabelled.csv", example::CSV, &[("label", "-")]);
    assert!(get_readiness().contains("needs 5 more complaints and 25 more positive or neutral"));

    kiosk.import("rated.csv", create_slang_csv(100, 4), &[]);
    kiosk.post("/", &[("text", "the DECK was totally cooked on day 0!"), ("stars", "1")]);
    kiosk.post("/", &[("stars", "1")]);
    assert!(get_readiness().contains("needs 1 more complaint, with"));
    assert!(run_retraining(&kiosk).contains("needs 1 more complaint, with"));

    kiosk.post("/", &[("text", "Buy cheap watches"), ("stars", "1")]);
    assert!(!get_readiness().contains("needs"));
    let page = kiosk.get("/owner?q=watches");
    let path = format!("/owner/reviews/{}", page.find_between("action=\"/owner/reviews/", "/")[0]);
    kiosk.post_action(&path, &[("label", "spam")]);
    assert!(get_readiness().contains("needs 1 more complaint, with"));
}

#[test]
fn model_page_counts_a_sample_unless_it_has_too_few_complaints() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let import_rows = |name: &str, stars: u8, row_count: usize| {
        let rows = (0..row_count).map(|row| format!("The {name} visit was number {row},{stars}\n"));
        let csv = format!("review,stars\n{}", rows.collect::<String>());
        kiosk.import(&format!("{name}.csv"), csv, &[]);
        kiosk.get("/owner/model").find_between("id=\"readiness\">", "</p>").concat()
    };
    import_rows("first", 1, 5);
    let readiness = import_rows("second", 5, 2100);
    assert!(readiness.contains("have 5 complaints and 2,100 other reviews"), "{readiness}");
    let readiness = import_rows("third", 1, 200);
    assert!(readiness.contains("have at least") && !readiness.contains("needs"), "{readiness}");
}
