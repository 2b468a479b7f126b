//! What to fix, topic corrections, the owner's topics and resolutions, over HTTP.

use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::format_csv;
use lexmote_tests::kiosk::KioskServer;
use serde_json::{Value, json};

use crate::format_days_ago;
use crate::station_pages::add_station;

/// Returns a file in the kiosk's export format. Each row has a time, a text, stars and a station.
pub fn create_export(rows: impl Iterator<Item = [String; 4]>) -> String {
    let header =
        ["time", "text", "stars", "station", "id", "pile", "unknown_reason"].map(String::from);
    let rows = rows.enumerate().map(|(index, [time, text, stars, station])| {
        [time, text, stars, station, format!("r{index:032x}"), String::new(), String::new()]
    });
    format_csv(b',', [header].into_iter().chain(rows))
}

/// Adds one of the owner's topics, and returns its id.
fn add_topic(kiosk: &KioskServer, name: &str, examples: &str) -> String {
    let notice = kiosk.post_action("/owner/topics", &[("name", name), ("examples", examples)]);
    assert!(notice.starts_with("good"), "{notice}");
    kiosk
        .get("/owner/topics")
        .find_between("action=\"/owner/topics/", "\"")
        .into_iter()
        .rfind(|path| !path.contains('/'))
        .unwrap()
        .into()
}

/// Returns the HTML of the entry of `topic` in the ranking at `path`, or an empty string.
fn get_ranking_entry(kiosk: &KioskServer, path: &str, topic: &str) -> String {
    kiosk.get(path).find_between(&format!("data-topic=\"{topic}\">"), "</p>").concat()
}

#[test]
fn home_names_a_chronic_problem_for_any_period_and_links_to_its_reviews() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let upstairs = add_station(&kiosk, "Upstairs");
    let topic = add_topic(&kiosk, "<b>Internet", "wifi");
    let rows = (0..35).map(|day_count| {
        let station = if day_count % 5 == 0 { "Bar" } else { "Upstairs" };
        let text = format!(
            "The wifi is {}",
            ["awful", "terrible", "useless", "bad", "broken"][day_count as usize % 5]
        );
        [
            format!("{}T12:00", &format_days_ago(day_count + 2)[..10]),
            text,
            "1".into(),
            station.into(),
        ]
    });
    kiosk.import("a.csv", create_export(rows), &[]);

    let entry = get_ranking_entry(&kiosk, "/owner?days=90", &topic);
    for expected_text in
        ["&lt;b&gt;Internet", "35 complaints", "“wifi” 35 times", "on 35 days", "mostly Upstairs"]
    {
        assert!(entry.contains(expected_text), "{expected_text}: {entry}");
    }
    let [from, to] = [11, 7].map(|day_count| format_days_ago(day_count)[..10].to_owned());
    let home_path = format!("/owner?from={from}&to={to}");
    let entry = get_ranking_entry(&kiosk, &home_path, &topic);
    assert!(entry.contains("5 complaints") && entry.contains("steady\">5 before"), "{entry}");
    let links = kiosk
        .get(&home_path)
        .find_links(&format!("/owner?pile=all&from={from}&to={to}&topic={topic}"));
    let count_reviews = |link: &String| kiosk.get(link).get_review_texts().len();
    // The topic, its phrase, and its main station.
    assert_eq!(Vec::from_iter(links.iter().map(count_reviews)), [5, 5, 4], "{links:?}");
    assert!(
        get_ranking_entry(&kiosk, &format!("/owner?days=all&station={upstairs}"), &topic)
            .contains("28 complaints")
    );

    for (query, is_valid) in [
        ("from=0001-01-01&to=9999-12-31", true),
        ("to=0001-01-01&days=65535", true),
        ("station=7&topic=none", true),
        ("from=2020-01-02&to=2020-01-01", false),
        ("days=0", false),
        ("station=x", false),
    ] {
        let page = kiosk.get(&format!("/owner?{query}"));
        assert_eq!((page.status, !page.text().contains("notice bad")), (200, is_valid), "{query}");
    }
}

#[test]
fn corrections_and_resolutions_change_the_card_the_ranking_and_the_filters() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let topic = add_topic(&kiosk, "Parking", "parking");
    kiosk.post("/", &[("text", "Nowhere to leave my bike"), ("stars", "1")]);
    let path = format!("/owner/reviews/{}", kiosk.export_column("id")[0]);
    let count_matches =
        |query: &str| kiosk.get(&format!("/owner?{query}")).get_review_texts().len();
    for (button, expected_counts) in [
        ("praise", [0, 1]),
        ("remove", [0, 0]),
        ("complaint", [1, 0]),
        ("reset", [0, 0]),
        ("complaint", [1, 0]),
    ] {
        assert_eq!(kiosk.post_action(&format!("{path}/topics"), &[(button, &topic)]), "");
        let counts = ["complaint", "praise"]
            .map(|polarity| count_matches(&format!("topic={topic}&polarity={polarity}")));
        assert_eq!(counts, expected_counts, "{button}");
    }
    assert!(kiosk.post_action(&format!("{path}/topics"), &[("praise", "none")]).starts_with("bad"));
    assert!(kiosk.get("/owner/model").text().contains("corrected the topics of 1 review."));

    let resolution_path = format!("{path}/resolution");
    assert!(
        kiosk
            .post_action(&resolution_path, &[("note", &"n".repeat(501))])
            .contains("501 characters")
    );
    assert_eq!(kiosk.post_action(&resolution_path, &[("note", "\"><b>Rack ordered")]), "");
    let page = kiosk.get(&path);
    assert!(page.text().contains("&lt;b&gt;Rack ordered") && !page.text().contains("<b>"));
    assert!(get_ranking_entry(&kiosk, "/owner", &topic).contains("1 resolved"));
    assert_eq!(["resolved=true", "resolved=false"].map(count_matches), [1, 0]);
    kiosk.post_action(&resolution_path, &[("note", "Rack"), ("reopen", "true")]);
    assert_eq!(["resolved=true", "resolved=false"].map(count_matches), [0, 1]);
}

#[test]
fn owner_topic_is_edited_and_removed_and_appears_in_the_api() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let classify = || {
        let body = br#"{"text": "The parking here is really terrible"}"#;
        let response =
            kiosk.send("POST", "/api/classify", &[("content-type", "application/json")], body);
        serde_json::from_slice::<Value>(&response.bytes).unwrap()
    };
    let topic = add_topic(&kiosk, "Bikes", "bicycle");
    let mention = json!({ "topic": topic, "name": "Travel", "polarity": "complaint" });
    let has_mention = || classify()["topics"].as_array().unwrap().contains(&mention);
    let path = format!("/owner/topics/{topic}");
    kiosk.post(&path, &[("name", ""), ("examples", "typed </textarea>")]);
    let page = kiosk.get("/owner/topics");
    assert!(page.text().contains("needs a name") && page.text().contains("typed &lt;"));
    assert!(!has_mention());

    kiosk.post_action(&path, &[("name", "Travel"), ("examples", "bicycle\r\nparking")]);
    assert!(has_mention());
    assert_eq!(classify()["language"], "en");
    assert_eq!(kiosk.post_action(&format!("{path}/remove"), &[]), "good: Removed.");
    assert!(!has_mention());
}
