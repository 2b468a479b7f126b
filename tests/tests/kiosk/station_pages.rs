//! Stations, their QR cards, and the settings of the web hook's messages, over HTTP.

use lexmote_tests::cli::CliFixture;
use lexmote_tests::kiosk::KioskServer;
use qrcode::QrCode;
use qrcode::render::svg;

use crate::alerts::WebHook;

/// Adds a station, and returns its id.
pub fn add_station(kiosk: &KioskServer, name: &str) -> String {
    assert_eq!(kiosk.post_action("/owner/stations", &[("name", name)]), "good: Saved.");
    kiosk.get("/owner/stations").find_between("&amp;station=", "\"").pop().unwrap().into()
}

#[test]
fn station_is_shown_and_filtered_through_a_rename_and_its_removal() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let [door, bar] = ["Door", "Bar"].map(|name| add_station(&kiosk, name));
    for (station, text) in [(&*door, "One"), (&bar, "Two"), ("7", "Three"), ("x", "Four")] {
        assert_eq!(kiosk.post(&format!("/?station={station}"), &[("text", text)]).status, 200);
    }
    let path = format!("/owner/stations/{door}");
    assert!(kiosk.post_action(&path, &[("name", "bar")]).starts_with("bad: There is already"));
    kiosk.post(&path, &[("name", &"n".repeat(41))]);
    assert!(kiosk.get("/owner/stations").text().contains(&format!("value=\"{}\"", "n".repeat(41))));
    assert_eq!(kiosk.post_action(&path, &[("name", "<i>Gate")]), "good: Saved.");
    assert_eq!(kiosk.post_action(&format!("{path}/remove"), &[]), "good: Removed.");
    kiosk.post(&format!("/?station={door}"), &[("text", "Five")]);

    let page = kiosk.get(&format!("/owner?pile=all&station={door}"));
    assert_eq!(page.get_review_texts(), ["One"]);
    assert_eq!(page.find_between("class=\"station\">", "<"), ["&lt;i&gt;Gate"]);
    assert!(!page.text().contains("<i>") && !kiosk.get("/owner/stations").text().contains("Gate"));
    assert_eq!(kiosk.export_column("station"), ["<i>Gate", "Bar", "", "", ""]);
}

#[test]
fn qr_card_needs_an_address_that_a_phone_can_reach() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("--host kiosk.test");
    let station = add_station(&kiosk, "Door");
    let [card_path, image_path] =
        ["card", "qr.svg"].map(|name| format!("/owner/stations/{station}/{name}"));
    for path in [&card_path, &image_path] {
        let response = kiosk.get(path);
        assert!(response.status == 400 && response.text().contains("--listen 0.0.0.0:8080"));
    }
    for (url, expected_error) in [
        (kiosk.url.as_str(), "Phones cannot reach"),
        ("http://localhost:8080", "Phones cannot reach"),
        ("http://other.test", "--host other.test"),
        ("http://kiosk.test/path", "is not an address"),
        ("http://user@kiosk.test", "is not an address"),
        ("http://kiosk.test:99999", "is not an address"),
        ("kiosk.test", "is not an address"),
    ] {
        let notice = kiosk.post_action("/owner/address", &[("url", url)]);
        assert!(notice.starts_with("bad") && notice.contains(expected_error), "{url}: {notice}");
    }

    assert_eq!(
        kiosk.post_action("/owner/address", &[("url", "http://kiosk.test:81/")]),
        "good: Saved."
    );
    let code =
        QrCode::new(format!("http://kiosk.test:81/?station={station}&device=phone")).unwrap();
    assert_eq!(kiosk.get(&image_path).text(), code.render::<svg::Color>().build());
    let card = kiosk.get(&format!("{card_path}?lang=de"));
    assert!(card.text().contains("Wie war Ihr Besuch?") && card.text().contains("Print"));
    assert_eq!(kiosk.get("/owner/stations/7/card").status, 400);

    drop(kiosk);
    assert!(fixture.start_kiosk("").get(&card_path).text().contains("--host kiosk.test"));
}

#[test]
fn alert_names_the_station_and_quotes_the_review_only_while_the_box_is_checked() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let hook = WebHook::start(&[200; 3]);
    let station = add_station(&kiosk, "Empfang");
    let save_settings = |fields: &[(&str, &str)]| kiosk.post_action("/owner/settings", fields);
    assert!(save_settings(&[("summary_hour", "8")]).contains("needs the staff alert"));
    assert!(save_settings(&[("summary_hour", "noon")]).contains("not one of the choices"));
    assert_eq!(save_settings(&[("alert", &hook.url), ("language", "de")]), "good: Saved.");
    let [unchecked, checked] = [("share_text", "false"), ("share_text", "true")];
    for (fields, is_shared) in
        [(&[][..], false), (&[unchecked, checked], true), (&[unchecked], false)]
    {
        save_settings(fields);
        let apology =
            kiosk.post(&format!("/?station={station}"), &[("text", "Kalte Suppe"), ("stars", "1")]);
        kiosk.post("/help", &[("offer", apology.find_between("name=\"offer\" value=\"", "\"")[0])]);
        let [alert] = hook.take_requests().try_into().unwrap();
        assert!(alert.contains("(Empfang) bittet jemand um Hilfe"), "{alert}");
        assert_eq!(alert.contains("Kalte Suppe"), is_shared);
    }
    save_settings(&[("summary_hour", "23")]);
    assert!(kiosk.get("/owner/settings").text().contains("value=\"23\" selected>At 23:00"));
}
