//! The customer's and the owner's pages in a browser. `cargo xtask browser` runs these.

use fantoccini::key::Key;
use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::{self, format_csv};
use lexmote_tests::kiosk::{KioskServer, PASSPHRASE};
use serde_json::json;

use crate::alerts::WebHook;
use crate::browser::{Browser, PHONE, TABLET};
use crate::format_days_ago;
use crate::station_pages::add_station;
use crate::topic_pages::create_export;

/// Returns a CSV file with five weeks of example reviews, and wifi complaints in the last week.
fn create_history_csv() -> String {
    let mut random = fastrand::Rng::with_seed(3);
    let baseline_rows = example::read_rows().into_iter().map(|(text, label)| {
        let stars = match label.as_str() {
            "negative" => random.u8(1..=2),
            "neutral" => 3,
            _ => random.u8(4..=5),
        };
        [format_days_ago(random.i64(0..35)), text, stars.to_string()]
    });
    let recent_rows = [
        "The wifi is terrible today",
        "Could not get on the wifi, very annoying",
        "No wifi again",
        "Good tea, but the wifi kept dropping",
        "Slow wifi and nobody cared",
        "The wifi was useless",
    ];
    let recent_rows = recent_rows
        .into_iter()
        .zip(0..)
        .map(|(text, day_count)| [format_days_ago(day_count), text.into(), "2".into()]);
    format_csv(
        b',',
        [["date", "text", "stars"].map(String::from)]
            .into_iter()
            .chain(baseline_rows)
            .chain(recent_rows),
    )
}

#[tokio::test]
#[ignore = "it needs Chromium"]
async fn customer_submits_on_tablet_and_owner_manages_on_phone() {
    let fixture = CliFixture::default();
    let kiosk =
        KioskServer::start(fixture.create_command("kiosk --listen 0 --https 0 --host shop.test"));
    let url = kiosk.url.replace("127.0.0.1", "shop.test");
    let tablet = Browser::start(TABLET).await;
    let phone = Browser::start(PHONE).await;

    phone.navigate(&format!("{url}/owner")).await;
    assert_eq!(phone.client.current_url().await.unwrap().scheme(), "https");
    phone.check_page("set-up").await;
    phone.fill("[name=code]", &kiosk.startup_output["set-up code"]).await;
    phone.fill("[name=passphrase]", PASSPHRASE).await;
    phone.fill("[name=again]", &format!("{PASSPHRASE}\n")).await;
    phone.fill("[name=name]", "The Corner Café").await;
    phone.fill("[name=alert]", &format!("{}/nobody\n", kiosk.url)).await;
    assert_eq!(phone.get_text("#notice").await, "Saved.");
    phone.check_page("settings").await;
    fixture.write("history.csv", create_history_csv());
    phone.tap("nav [href$=data]").await;
    phone.fill("[type=file]", fixture.get_path("history.csv").to_str().unwrap()).await;
    phone.tap("[action$=import] button").await;
    phone.tap("#confirm-import").await;
    assert!(phone.get_text("#notice.good").await.starts_with("New reviews"));
    phone.check_page("data").await;

    tablet.navigate(&url).await;
    tablet.tap("[name=stars][value='2']").await;
    tablet.fill("textarea", "We waited forty minutes, and the soup was cold and bland.").await;
    tablet.check_page("customer").await;
    tablet
        .run_script("const send = document.querySelector('button'); send.click(); send.click()")
        .await;
    assert_eq!(tablet.get_text("[data-step=sorry]:not([style*=none]) h1").await, "We’re sorry");
    tablet.check_page("apology").await;
    tablet.tap("button").await;
    assert!(tablet.get_text("[data-step=uncalled]").await.contains("in person"));

    phone.tap("header nav a").await;
    phone.tap("#alert-failures button").await;
    phone.find("main:not(:has(#alert-failures)) [name=alert]").await;
    phone.tap("header nav a").await;
    assert!(phone.get_text("article .text").await.starts_with("We waited forty"));
    assert!(!phone.get_text("article + article .text").await.starts_with("We waited forty"));
    phone.check_page("owner").await;
    phone.tap("article [data-toggle=neutral]").await;
    assert_eq!(phone.get_text("article:has(.labels [aria-pressed=true]) .pile").await, "Neutral");
    assert_eq!(phone.run_script("return document.activeElement.dataset.toggle").await, "neutral");
    phone.tap("article .confirm summary").await;
    phone.tap("article .confirm button").await;
    assert!(phone.get_text("#notice.good").await.contains("deleted"));
    phone.tap("nav [href$=trends]").await;
    assert!(phone.get_text("#rising").await.contains("wifi"));
    phone.check_page("trends").await;
    phone.tap("nav [href$=model]").await;
    phone.tap("#retrain button").await;
    assert!(phone.get_text("#retrain:not([data-running]) .notice").await.contains("model"));
    phone.check_page("model").await;

    // Showing the customer's page ends the owner's session in that browser.
    tablet.navigate(&format!("{url}/owner")).await;
    tablet.fill("[name=passphrase]", &format!("{PASSPHRASE}\n")).await;
    tablet.find("article").await;
    tablet.check_page("owner-tablet").await;
    tablet.navigate(&url).await;
    tablet.client.back().await.unwrap();
    assert!(tablet.get_text(".login .notice").await.contains("signed out"));
}

#[tokio::test]
#[ignore = "it needs Chromium"]
async fn customer_page_supports_keyboard_and_resets_when_idle() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("--lang id --name Kedai~Kopi");
    let browser = Browser::start(PHONE).await;
    let press_keys = async |keys: &str| {
        browser.client.active_element().await.unwrap().send_keys(keys).await.unwrap()
    };
    let get_form_input = "return document.querySelector('textarea').value + document.querySelectorAll(':checked').length";
    // Captures the page's idle timers, so that `fireTimer()` runs the pending one.
    let fake_timers = "const realSetTimeout = setTimeout; window.setTimeout = (callback, delay) =>
        delay >= 8000 && delay !== 20000 ? (window.fireTimer = callback, 0) : realSetTimeout(callback, delay)";
    browser.send_devtools_command(
        "Page.addScriptToEvaluateOnNewDocument",
        json!({ "source": fake_timers }),
    );
    browser.navigate(&kiosk.url).await;
    browser.check_page("customer-phone").await;

    for keys in [
        &*Key::Tab,
        &Key::Right,
        &Key::Right,
        &Key::Right,
        &Key::Tab,
        "Kopinya enak",
        &Key::Tab,
        &Key::Enter,
    ] {
        press_keys(keys).await;
    }
    assert_eq!(browser.get_text("[data-step=thanks] h1:focus").await, "Terima kasih!");
    assert_eq!(kiosk.export_column("text"), ["Kopinya enak"]);
    assert_eq!(kiosk.export_column("stars"), ["4"]);
    browser.check_page("thanks").await;
    browser.run_script("fireTimer()").await;
    browser.find("[data-step=form]").await;
    assert_eq!(browser.run_script(get_form_input).await, "0");

    browser.fill("textarea", "Ditinggal pergi").await;
    browser.run_script("fireTimer()").await;
    assert!(browser.get_text("[role=alert]").await.starts_with("Masih di sana?"));

    // With the server down, the page shows an error and keeps the text until the idle timeout.
    drop(kiosk);
    browser.tap("button").await;
    browser.find("form:not([aria-busy])").await;
    assert!(browser.get_text("[role=alert]").await.starts_with("Maaf, belum terkirim"));
    assert_eq!(browser.run_script(get_form_input).await, "Ditinggal pergi0");
    browser.run_script("fireTimer(); fireTimer()").await;
    browser.find("[role=alert]:empty").await;
    assert_eq!(
        browser.run_script(&format!("document.execCommand('undo'); {get_form_input}")).await,
        "0"
    );
}

#[tokio::test]
#[ignore = "it needs Chromium"]
async fn review_html_is_escaped_and_pages_work_without_scripts() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let browser = Browser::start(PHONE).await;
    let text = format!(
        "Awful </p></textarea><img src=x onerror=alert(1)> {{{{ 7*7 }}}} {}",
        "w".repeat(300)
    );
    browser.send_devtools_command("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    browser.navigate(&kiosk.url).await;
    browser.fill("textarea", &text).await;
    browser.fill("button", &Key::Enter).await;
    browser.find("[data-step=sorry], [data-step=thanks]").await;

    browser.sign_in(&kiosk.url).await;
    browser.navigate(&format!("{}/owner?pile=all", kiosk.url)).await;
    browser.fill("[name=q]", "awful\n").await;
    browser.find("[name=q][value=awful]").await;
    browser.fill("[data-toggle=spam]", &Key::Enter).await;
    assert_eq!(browser.get_text("article.spam .text").await, text);
    browser
        .send_devtools_command("Emulation.setScriptExecutionDisabled", json!({ "value": false }));
    browser.check_page("hostile").await;
}

#[tokio::test]
#[ignore = "it needs Chromium"]
async fn customer_clears_stars_sees_the_counter_and_retries() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk(&format!("--name {}", "W".repeat(80)));
    let browser = Browser::start(PHONE).await;
    let get_rating = "return new FormData(document.forms[0]).get('stars') || ''";
    browser.navigate(&kiosk.url).await;
    for selector in ["[name=stars][value='1']", ".clear input"] {
        browser.tap("[name=stars][value='1']").await;
        assert_eq!(browser.run_script(get_rating).await, "1");
        // A second tap in the same spot would otherwise count as a double tap.
        browser.tap("h1").await;
        browser.tap(selector).await;
        assert_eq!(browser.run_script(get_rating).await, "", "{selector}");
    }

    browser.tap("textarea").await;
    browser.send_devtools_command("Input.insertText", json!({ "text": "🙂".repeat(2001) }));
    assert_eq!(browser.get_text("#counter").await, "2,001 / 2,000");
    browser.tap("button").await;
    assert!(browser.get_text("[role=alert]").await.contains("shorten"));
    browser.check_page("too-long").await;
    browser.fill("textarea", &Key::Backspace).await;
    assert_eq!(browser.get_text("#counter").await, "2,000 / 2,000");
    browser.find("[role=alert]:empty").await;
    assert!(kiosk.export_rows().is_empty());

    // The first request is stored, but its response is lost.
    browser.navigate(&kiosk.url).await;
    browser.run_script("const realFetch = fetch;
        window.fetch = async (...args) => { window.fetch = realFetch; await fetch(...args); throw Error(); }").await;
    browser.fill("textarea", "Don't change a thing!").await;
    browser.tap("button").await;
    browser.find("[role=alert]:not(:empty)").await;
    assert_eq!(kiosk.export_column("stars"), [""]);
    browser.tap("[name=stars][value='5']").await;
    browser.tap("button").await;
    browser.find("[data-step=thanks]").await;
    assert_eq!(kiosk.export_column("stars"), ["5"]);
}

#[tokio::test]
#[ignore = "it needs Chromium"]
async fn owner_keeps_category_and_search_and_counts_update() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk(&format!("--name {}", "W".repeat(80)));
    let long_word = "w".repeat(120);
    let baseline_rows = (1..=20).map(|day| format!("2019-02-{day:02},Lovely cake {day},5\n"));
    let recent_rows =
        (1..=12).map(|index| format!("2019-03-04,Lovely tea {index} {long_word},5\n"));
    let rows: String = baseline_rows.chain(recent_rows).collect();
    kiosk.import("old.csv", format!("date,text,stars\n{rows}"), &[]);
    let browser = Browser::start(PHONE).await;
    let wait_for_tab = async |category: &str, text: &str| {
        let tab = format!("document.querySelector('#piles [href*={category}]')");
        browser.wait_until(&format!("{tab}.textContent === '{text}'")).await;
    };
    browser.sign_in(&kiosk.url).await;
    browser.tap("#piles [href*=positive]").await;
    browser.find("#piles [href*=positive][aria-current]").await;
    browser.fill("[name=q]", "tea\n").await;
    wait_for_tab("positive", "Positive 12").await;
    browser.tap(".search summary").await;
    browser.tap("[name=stars] [value='5']").await;
    browser.tap(".search details button").await;
    browser.find("#piles [href*='positive&q=tea&stars=5'][aria-current]").await;
    browser.check_page("filtered").await;

    browser.tap("article [data-toggle=negative]").await;
    wait_for_tab("complaints", "Complaints 1").await;
    browser.tap("article.positive .confirm summary").await;
    browser.check_page("deleting").await;
    browser.tap("article.positive .confirm button").await;
    wait_for_tab("positive", "Positive 10").await;
    browser.find("#piles [href*='positive&q=tea&stars=5'][aria-current]").await;
    assert_eq!(kiosk.export_rows().len(), 31);

    browser.tap("nav [href$=model]").await;
    assert!(browser.get_text("#readiness").await.contains("needs 4 more complaints"));
    browser.find("#retrain button:disabled").await;
    browser.check_page("model-shortfall").await;
    browser.tap("nav [href$=trends]").await;
    browser.tap("[rel=prev]").await;
    browser.find("[rel=next]").await;
    browser.run_script("document.querySelector('[name=to]').value = '2019-03-04'").await;
    browser.tap("details:has([name=to]) summary").await;
    browser.tap("details:has([name=to]) button").await;
    assert!(browser.get_text("#rising").await.contains("tea"));
    browser
        .run_script("document.querySelectorAll('details').forEach(details => details.open = true)")
        .await;
    browser.check_page("trends-past").await;
}

#[tokio::test]
#[ignore = "it needs Chromium"]
async fn owner_tests_the_alert_and_open_tabs_close_at_sign_out() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let hook = WebHook::start(&[200, 500]);
    let browser = Browser::start(PHONE).await;
    browser.sign_in(&kiosk.url).await;
    browser.tap("nav [href$=settings]").await;
    browser.fill("[name=alert]", &hook.url).await;
    browser.tap("[formaction]").await;
    assert!(browser.get_text("#notice").await.contains("not saved yet"));
    browser.tap(".primary").await;
    browser.wait_until("document.querySelector('#notice').textContent === 'Saved.'").await;

    browser.tap("[href$=preview]").await;
    browser.tap("[name=stars][value='1']").await;
    browser.tap("button").await;
    browser.tap("[data-step=sorry]:not([style*=none]) button").await;
    browser.find("[data-step=uncalled]").await;
    assert_eq!(hook.take_requests().len(), 2);
    browser.tap(".preview a").await;
    assert!(browser.get_text("#alert-failures").await.contains("failed 1 time"));
    browser.check_page("alert-failed").await;

    let first_tab = browser.client.window().await.unwrap();
    let second_tab = browser.client.new_window(true).await.unwrap().handle;
    browser.client.switch_to_window(second_tab).await.unwrap();
    browser.navigate(&format!("{}/owner", kiosk.url)).await;
    browser.tap("[action$=logout] button").await;
    browser.find(".login").await;
    browser.client.switch_to_window(first_tab).await.unwrap();
    browser.find(".login").await;
}

#[tokio::test]
#[ignore = "it needs Chromium"]
async fn tablet_keeps_input_and_station_and_returns_to_the_kiosk_language() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("--name Praxis~am~Park");
    let station = add_station(&kiosk, "Upstairs");
    let browser = Browser::start(PHONE).await;
    let switch_to_german = async || {
        browser.tap("[hreflang=de]").await;
        browser.find("html[lang=de] [hreflang=de][aria-current]").await;
    };
    browser.navigate(&format!("{}/?station={station}", kiosk.url)).await;
    browser.tap("[name=stars][value='2']").await;
    browser.fill("textarea", "Das Wartezimmer war schmutzig.").await;
    switch_to_german().await;
    assert_eq!(browser.get_text("#counter").await, "30 / 2.000");
    browser.check_page("customer-german").await;
    browser.tap("button").await;
    assert_eq!(
        browser.get_text("[data-step=sorry]:not([style*=none]) h1").await,
        "Das tut uns leid"
    );
    browser.tap("main a").await;
    browser.find("html[lang=en] [data-step=form]").await;

    // With the network down, the next form comes from the cache, and is sent once it is back.
    switch_to_german().await;
    browser.tap("[name=stars][value='5']").await;
    browser.tap("button").await;
    browser.find("[data-step=thanks]:not([style*=none])").await;
    browser
        .run_script("window.realFetch = fetch; window.fetch = () => Promise.reject(Error())")
        .await;
    browser.tap("main a").await;
    browser.fill("html[lang=en] textarea", "Written offline").await;
    browser.tap("button").await;
    browser.find("[role=alert]:not(:empty)").await;
    browser.run_script("window.fetch = realFetch").await;
    browser.tap("button").await;
    browser.find("main:not([data-step=form])").await;
    assert_eq!(
        kiosk.export_column("text"),
        ["Das Wartezimmer war schmutzig.", "", "Written offline"]
    );
    assert_eq!(kiosk.export_column("stars"), ["2", "5", ""]);
    assert_eq!(kiosk.export_column("station"), ["Upstairs"; 3]);
}

#[tokio::test]
#[ignore = "it needs Chromium"]
async fn owner_follows_up_a_topic_and_every_page_fits_in_german() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("--name The~Corner~Café --host kiosk.test");
    let upstairs = add_station(&kiosk, "Upstairs");
    kiosk.post_action("/owner/address", &[("url", "http://kiosk.test:8080")]);
    kiosk.post_action("/owner/topics", &[("name", "Housekeeping"), ("examples", "cleaner\nmop")]);
    let wifi_texts =
        ["The wifi is terrible", "The wifi keeps dropping", "Slow wifi, very annoying"];
    let wifi_rows = (0..11).map(|index| {
        let station = if index < 8 { "Upstairs" } else { "Counter" };
        [&format_days_ago(1 + 2 * index as i64), wifi_texts[index % 3], "2", station]
            .map(String::from)
    });
    let other_rows = [
        (2, "We waited forty minutes for a table", "1"),
        (5, "Long queue, we waited far too long", "2"),
        (9, "The queue was much too slow", "2"),
        (3, "Delicious cake and friendly staff", "5"),
        (8, "Great coffee", "5"),
        (40, "The wifi was useless", "1"),
        (45, "Excellent breakfast", "5"),
    ];
    let other_rows = other_rows.map(|(day_count, text, stars)| {
        [&format_days_ago(day_count), text, stars, "Counter"].map(String::from)
    });
    kiosk.import("history.csv", create_export(wifi_rows.chain(other_rows)), &[]);
    let mixed_text = "Lovely coffee, but the toilets were filthy";
    kiosk.post(&format!("/?station={upstairs}"), &[("text", mixed_text), ("stars", "2")]);
    let browser = Browser::start(PHONE).await;
    browser.sign_in(&kiosk.url).await;
    let first_topic = browser.get_text(".ranking li").await;
    assert!(
        first_topic.contains("wifi” 11 times") && first_topic.contains("mostly Upstairs"),
        "{first_topic}"
    );
    browser.check_page("home").await;

    browser.tap(".phrases a").await;
    browser.find("#scope").await;
    assert_eq!(browser.run_script("return document.querySelectorAll('article').length").await, 11);
    browser.check_page("phrase").await;
    browser.tap("#scope a").await;
    browser.tap(".fix ~ article .correct summary").await;
    browser.tap("[data-toggle^='complaint:own-']").await;
    browser.find(".correct[open] [data-toggle^='complaint:own-'][aria-pressed=true]:focus").await;
    browser.find(".ranking [data-topic^=own-]").await;
    browser.check_page("correcting").await;
    browser.tap("article .resolve summary").await;
    browser.fill("article [name=note]", "Now cleaned hourly\n").await;
    assert!(browser.get_text(".resolution").await.ends_with("Now cleaned hourly"));
    browser.run_script("document.querySelector('article').scrollIntoView()").await;
    browser.check_page("resolved").await;

    browser.tap("nav [href$=settings]").await;
    browser.tap("[action$=language] [value=de]").await;
    browser.tap("[action$=language] button").await;
    browser.find("html[lang=de]").await;
    let card_path = format!("/stations/{upstairs}/card");
    for (name, path) in [
        ("home", ""),
        ("list", "?pile=all&topic=cleanliness"),
        ("trends", "/trends"),
        ("model", "/model"),
        ("data", "/data"),
        ("settings", "/settings"),
        ("topics", "/topics"),
        ("stations", "/stations"),
        ("card", &card_path),
    ] {
        browser.navigate(&format!("{}/owner{path}", kiosk.url)).await;
        let open_details = "document.querySelectorAll('details:not(.confirm, .resolve)')
            .forEach(details => details.open = true)";
        browser.run_script(open_details).await;
        browser.check_page(&format!("german-{name}")).await;
        let has_one_row = "const links = [...document.querySelectorAll('header nav a')];
            return links.every(link => link.offsetTop === links[0].offsetTop)";
        assert_eq!(browser.run_script(has_one_row).await, true, "{name}");
    }
    assert_eq!(
        browser.run_script("return document.querySelector('img').naturalWidth > 0").await,
        true
    );
    browser.send_devtools_command("Emulation.setEmulatedMedia", json!({ "media": "print" }));
    assert!(!browser.get_text("body").await.contains("Abmelden"));
    browser.check_layout("card-print").await;
}
