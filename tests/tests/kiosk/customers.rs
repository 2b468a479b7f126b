//! The customer's page and the classification API.

use lexmote_tests::cli::CliFixture;
use serde_json::{Value, json};

#[test]
fn submission_shows_thanks_or_apology_by_sentiment() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("--name Ann's~<Café>");
    for (text, stars, expected_step) in [
        ("Lovely coffee and friendly staff", "", "thanks"),
        ("Rude staff, never coming back", "", "sorry"),
        ("Rude staff, never coming back", "5", "thanks"),
        ("Lovely coffee", "2", "sorry"),
        ("", "4", "thanks"),
        ("asdfghjkl", "", "thanks"),
    ] {
        let response = kiosk.post("/", &[("text", text), ("stars", stars)]);
        assert_eq!((response.status, response.get_step()), (200, expected_step), "{text}");
        assert!(!response.text().contains("/help") && !response.text().contains("Rude"));
    }
    let categories = ["positive", "complaints", "unsure", "complaints", "positive", "unsure"];
    assert_eq!(kiosk.export_column("pile"), categories);
    let page = kiosk.get("/");
    assert!(page.text().contains("&lt;Café&gt;") && !page.text().contains("owner"));
    assert_eq!(page.header("cache-control"), "no-store");
}

#[test]
fn indonesian_language_persists_across_restarts() {
    let fixture = CliFixture::default();
    drop(fixture.start_kiosk("--lang id"));
    let kiosk = fixture.start_kiosk("");
    assert!(kiosk.get("/").text().contains("<html lang=\"id\">"));
    assert!(
        kiosk.submit_review("Makanannya tidak enak, saya kecewa").text().contains("Mohon maaf")
    );
    assert!(
        kiosk.submit_review("Enak banget, pelayanannya ramah").text().contains("Terima kasih!")
    );
}

#[test]
fn duplicate_submissions_store_one_review_per_ticket() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    for _ in 0..2 {
        let form = kiosk.get("/");
        let fields =
            [("text", "Great"), ("ticket", form.find_between("name=\"ticket\" value=\"", "\"")[0])];
        std::thread::scope(|scope| {
            (0..4).for_each(|_| {
                _ = scope.spawn(|| assert_eq!(kiosk.post("/", &fields).get_step(), "thanks"))
            });
        });
    }
    assert_eq!(kiosk.export_column("text"), ["Great", "Great"]);
}

#[test]
fn retry_with_changes_updates_one_review() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    for (text, stars, category) in [
        ("Lovely coffee", "", "positive"),
        ("Lovely coffee", "1", "complaints"),
        ("Lovely coffee, thanks!", "5", "positive"),
        ("Lovely coffee, thanks!", "", "positive"),
    ] {
        kiosk.post("/", &[("text", text), ("stars", stars), ("ticket", "same")]);
        let stored = ["text", "stars", "pile"].map(|name| kiosk.export_column(name));
        assert_eq!(stored, [[text], [stars], [category]]);
    }
    // The next customer may find the form still open, and must not overwrite the first.
    for stars in ["", "2"] {
        kiosk.post("/", &[("text", "Dirty table"), ("stars", stars), ("ticket", "same")]);
    }
    assert_eq!(kiosk.export_column("text"), ["Lovely coffee, thanks!", "Dirty table"]);
    assert_eq!(kiosk.export_column("stars"), ["", "2"]);
}

#[test]
fn next_customer_on_a_ticket_does_not_replace_a_stars_only_review() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    // Three customers, each of whom retries once.
    for (text, stars) in
        [("", "1"), ("", "1"), ("", "5"), ("Lovely", "5"), ("Cold soup", ""), ("Cold soup", "1")]
    {
        kiosk.post("/", &[("text", text), ("stars", stars), ("ticket", "same")]);
    }
    assert_eq!(kiosk.export_column("text"), ["", "Lovely", "Cold soup"]);
    assert_eq!(kiosk.export_column("stars"), ["1", "5", "1"]);
    for index in 0..40 {
        kiosk.post("/", &[("stars", ["2", "3"][index % 2]), ("ticket", "same")]);
    }
    assert_eq!(kiosk.export_rows().len(), 43);
}

#[test]
fn submission_on_the_ticket_of_a_deleted_review_is_stored_once() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    for text in ["Cold soup", "Dirty table", "Dirty table"] {
        for _ in 0..2 {
            kiosk.post("/", &[("text", text), ("ticket", "same")]);
        }
        assert_eq!(kiosk.export_column("text"), [text]);
        kiosk.post_action(&format!("/owner/reviews/{}/delete", kiosk.export_column("id")[0]), &[]);
    }
}

#[test]
fn invalid_submission_shows_error_and_keeps_text() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    assert!(kiosk.submit_review(" \r\n").text().contains("write a few words"));
    assert_eq!(kiosk.post("/", &[("text", "Hi"), ("stars", "6")]).status, 422);
    let long_response = kiosk.submit_review(&"é".repeat(2001));
    assert!(long_response.status == 413 && long_response.text().contains(&"é".repeat(2001)));
    assert!(kiosk.submit_review(&"x".repeat(40_000)).text().contains(&"x".repeat(40_000)));
    assert!(kiosk.export_rows().is_empty());
    assert_eq!(kiosk.submit_review(&"🙂".repeat(2000)).status, 200);
}

#[test]
fn flood_is_flagged_as_burst_and_next_review_is_accepted() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("--rate 60");
    let stored_count = (0..200)
        .take_while(|index| kiosk.submit_review(&format!("Awful {index}")).status == 200)
        .count();
    assert!((60..200).contains(&stored_count), "{stored_count}");
    // Roughly the time that the next customer takes to type two words.
    std::thread::sleep(std::time::Duration::from_secs(3));
    assert_eq!(kiosk.submit_review("Wonderful service").get_step(), "thanks");

    let categories = kiosk.export_column("pile");
    let burst_count = categories.iter().filter(|category| *category == "burst").count();
    assert!(
        burst_count > 10
            && categories.len() == stored_count + 1
            && categories[stored_count] == "positive"
    );
    assert_eq!(
        kiosk.post_action("/owner/bursts", &[("label", "spam")]),
        format!("good: Marked as spam: {burst_count}.")
    );
    assert!(!kiosk.export_column("pile").contains(&"burst".into()));
}

#[test]
fn classify_api_matches_predict_and_stores_nothing() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let classify = |body: Value| {
        let headers = [("content-type", "application/json")];
        let response = kiosk.send("POST", "/api/classify", &headers, body.to_string().as_bytes());
        (response.status, serde_json::from_slice::<Value>(&response.bytes).unwrap())
    };
    fixture.write("text.txt", "The waiter was rude");
    let (_, single_result) = classify(json!({ "text": "The waiter was rude" }));
    let probability = single_result["probability"].as_f64().unwrap();
    assert_eq!(fixture.run_stdout("predict en text.txt"), format!("negative\t{probability:.4}\n"));
    assert!(single_result["words"].as_array().unwrap().contains(&json!("rude")));

    let (_, batch_result) = classify(json!({ "texts": ["The waiter was rude", ""] }));
    let empty_result = json!({ "label": "unknown", "probability": 0.0, "reason": "empty", "words": [], "language": null, "topics": [] });
    assert_eq!(batch_result["answers"], json!([single_result, empty_result]));
    for (body, expected_status) in
        [(json!({}), 422), (json!({ "txet": "" }), 422), (json!({ "texts": vec![""; 1001] }), 413)]
    {
        let (actual_status, response_body) = classify(body);
        assert!(
            actual_status == expected_status && response_body["error"].is_string(),
            "{response_body}"
        );
    }
    assert!(kiosk.export_rows().is_empty());
}

#[test]
fn non_sentiment_models_are_rejected() {
    let fixture = CliFixture::default();
    for (column, expected_error) in
        [("extraversion", "does not profile"), ("topic", "a kiosk needs negative")]
    {
        let rows = lexmote_tests::example::CSV
            .replacen("sentiment", column, 1)
            .replace(",positive", ",high");
        fixture.write("other.csv", rows);
        fixture.run(&format!("train other.csv --label {column} -o other.lxm --budget 2KiB"));
        fixture.assert_fails_with("kiosk --listen 0 --model other.lxm", expected_error);
    }
    assert_eq!(
        fixture.start_kiosk("--model model.lxm").get("/owner/model.lxm").bytes,
        fixture.read("model.lxm")
    );
}
