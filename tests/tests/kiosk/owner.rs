//! The owner's review lists, search and trends, over HTTP.

use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::{self, format_csv};

use crate::format_days_ago;

#[test]
fn home_lists_highlighted_complaints_and_labels_change_category() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    for text in ["The waiter was rude", "Delicious cake", "qzxwv kjhgf"] {
        kiosk.submit_review(text);
    }
    let home = kiosk.get("/owner");
    assert_eq!(home.get_review_texts(), ["The waiter was rude"]);
    assert!(home.find_between("<mark class=\"negative\">", "<").contains(&"rude"));
    assert_eq!(kiosk.get("/owner?pile=unsure").get_review_texts(), ["qzxwv kjhgf"]);

    let review_path = format!("/owner/reviews/{}", kiosk.export_column("id")[1]);
    assert_eq!(kiosk.post_action(&review_path, &[("label", "negative")]), "");
    assert_eq!(kiosk.get("/owner").get_review_texts(), ["Delicious cake", "The waiter was rude"]);
    kiosk.post_action(&review_path, &[("label", "")]);
    assert_eq!(kiosk.get("/owner?pile=positive").get_review_texts(), ["Delicious cake"]);
    assert!(kiosk.post_action(&format!("{review_path}/delete"), &[]).starts_with("good"));
    assert!(
        kiosk.get(&review_path).status == 400
            && kiosk.get("/owner?q=cake").get_review_texts().is_empty()
    );
}

#[test]
fn search_and_filters_combine_and_pagination_is_complete() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let create_row = |index: usize| {
        let text = format!("The {} {index}", ["soup", "tea"][index % 2]);
        [format!("2026-03-{:02}", 1 + index / 10), text, (1 + index % 5).to_string()]
    };
    let header = ["date", "text", "stars"].map(String::from);
    kiosk.import(
        "a.csv",
        format_csv(b',', [header].into_iter().chain((0..100).map(create_row))),
        &[],
    );
    let search = |query: &str| {
        let mut texts = Vec::new();
        let mut path = format!("/owner?{query}");
        loop {
            let page = kiosk.get(&path);
            texts.extend(page.get_review_texts());
            let Some(next) = page.find_between("rel=\"next\" href=\"", "\"").pop() else {
                return texts;
            };
            path = next.replace("&amp;", "&");
        }
    };
    let select_expected = |predicate: fn(&usize) -> bool| {
        (0..100)
            .rev()
            .filter(predicate)
            .map(|index| create_row(index)[1].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(search("pile=all"), select_expected(|_| true));
    assert_eq!(search("q=SOUPS"), select_expected(|index| index % 2 == 0));
    assert_eq!(
        search("q=tea&stars=4&from=2026-03-02&to=2026-03-03"),
        select_expected(|index| [13, 23].contains(index))
    );
    assert_eq!(search("q=%22%27%29+OR+1%3D1+--"), select_expected(|_| false));
    assert!(kiosk.get("/owner?from=soon").text().contains("is not a date"));
}

#[test]
fn trends_show_daily_counts_rising_words_and_drift() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let baseline_rows = example::read_rows().into_iter().take(90).zip(0..);
    let baseline_rows = baseline_rows.map(|((text, _), index)| [format_days_ago(index % 30), text]);
    let header = ["date", "text"].map(String::from);
    kiosk.import("a.csv", format_csv(b',', [header.clone()].into_iter().chain(baseline_rows)), &[]);
    assert!(!kiosk.get("/owner").text().contains("id=\"drift\""));

    let recent_rows =
        (0..15).map(|index| [format_days_ago(0), format!("Terrible zxqwifi xkcdrouter {index}")]);
    kiosk.import("b.csv", format_csv(b',', [header].into_iter().chain(recent_rows)), &[]);
    assert!(kiosk.get("/owner").find_between("id=\"drift\"", "</p>")[0].contains(">zxqwifi<"));
    let get_bar_counts = |by: &str| {
        let page = kiosk.get(&format!("/owner/trends?by={by}"));
        assert!(page.find_between("id=\"rising\"", "</table>")[0].contains(">zxqwifi<"));
        let bars = page.find_between("<g><title>", " review").into_iter();
        bars.map(|bar| bar.split_once(": ").unwrap().1.parse().unwrap()).collect::<Vec<usize>>()
    };
    // A daylight saving change may move a review across midnight.
    let daily_counts = get_bar_counts("day");
    assert!(
        daily_counts.len() == 28
            && daily_counts[27] >= 18
            && daily_counts.iter().sum::<usize>().abs_diff(99) <= 3,
        "{daily_counts:?}"
    );
    assert_eq!(get_bar_counts("week").iter().sum::<usize>(), 105);
}

#[test]
fn trends_accept_any_end_date() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let baseline_rows = (1..=20).map(|day| format!("2019-02-{day:02},Nice tea {day}\n"));
    let recent_rows = (1..=12).map(|index| format!("2019-03-04,Loud drilling {index}\n"));
    kiosk.import(
        "old.csv",
        "date,text\n".to_owned() + &baseline_rows.chain(recent_rows).collect::<String>(),
        &[],
    );
    for (step, bar) in [("day", "4 Mar 2019"), ("week", "4 Mar 2019"), ("month", "Mar 2019")] {
        let page = kiosk.get(&format!("/owner/trends?by={step}&to=2019-03-04"));
        assert_eq!(page.find_between("<g><title>", " review").pop().unwrap(), format!("{bar}: 12"));
        assert!(page.find_between("id=\"rising\"", "</table>")[0].contains(">drilling<"));
    }

    // The Earlier links reach every review once, and end at the oldest.
    let mut next_path = Some("/owner/trends?by=week".to_owned());
    let mut review_count = 0;
    while let Some(path) = next_path {
        let page = kiosk.get(&path);
        for bar in page.find_between("<g><title>", " review") {
            review_count += bar.split_once(": ").unwrap().1.parse::<usize>().unwrap();
        }
        next_path = page
            .find_between("rel=\"prev\" href=\"", "\"")
            .pop()
            .map(|href| href.replace("&amp;", "&"));
    }
    assert_eq!(review_count, 32);
    for (date, status) in
        [("0001-01-01", 200), ("9999-12-31", 200), ("-009999-01-01", 400), ("x", 400)]
    {
        assert_eq!(
            kiosk.get(&format!("/owner/trends?by=month&to={date}")).status,
            status,
            "{date}"
        );
    }
}

#[test]
fn actions_and_tabs_preserve_category_and_search() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    for (text, stars) in
        [("Lovely tea", "5"), ("Great tea", "5"), ("Great cake", "5"), ("Bad tea", "1")]
    {
        kiosk.post("/", &[("text", text), ("stars", stars)]);
    }
    let page = kiosk.get("/owner?pile=positive&q=tea");
    assert_eq!(page.find_between("<option value=\"positive\"", ">"), [" selected"]);
    assert_eq!(
        page.find_between("?pile=complaints&amp;q=tea\">", "</a>"),
        ["Complaints <span>1</span>"]
    );

    let actions = page.find_between("action=\"", "\"");
    let delete = actions.into_iter().find(|action| action.contains("/delete")).unwrap();
    let response = kiosk.post(&delete.replace("&amp;", "&"), &[]);
    assert_eq!(response.header("location"), "/owner?pile=positive&q=tea");
    assert_eq!(kiosk.get(response.header("location")).get_review_texts(), ["Lovely tea"]);

    let invalid = kiosk.get("/owner?pile=positive&q=tea&from=soon");
    assert!(invalid.text().contains("is not a date") && invalid.text().contains("value=\"tea\""));
}
