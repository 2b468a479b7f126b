//! The Settings form, and the command-line options that set the same values.

use lexmote_tests::cli::CliFixture;
use lexmote_tests::kiosk::KioskServer;

/// Returns the kiosk's name and language, as the customer's page shows them.
fn get_settings(kiosk: &KioskServer) -> [String; 2] {
    let page = kiosk.get("/");
    [
        page.find_between("<title>", "<")[0].into(),
        page.find_between("<html lang=\"", "\"")[0].into(),
    ]
}

#[test]
fn saved_settings_override_repeated_options_but_not_new_ones() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("--name First --lang id");
    assert_eq!(get_settings(&kiosk), ["First", "id"]);
    kiosk.post_action("/owner/settings", &[("name", "Saved"), ("language", "en"), ("alert", "")]);
    drop(kiosk);
    for options in ["--name First --lang id", "", "--name First --lang id"] {
        assert_eq!(get_settings(&fixture.start_kiosk(options)), ["Saved", "en"], "{options}");
    }
    assert_eq!(get_settings(&fixture.start_kiosk("--name Second --lang id")), ["Second", "en"]);
}

#[test]
fn undone_model_stays_undone_when_the_option_is_repeated() {
    let fixture = CliFixture::default();
    let uses_custom_model = |options| {
        fixture.start_kiosk(options).get("/owner/model.lxm").bytes == fixture.read("model.lxm")
    };
    let notice = fixture
        .start_kiosk("--model model.lxm")
        .post_action("/owner/model/undo", &[("depth", "1")]);
    assert!(notice.starts_with("good"), "{notice}");
    let runs = ["--model model.lxm", "", "--model model.lxm", ""];
    assert_eq!(runs.map(uses_custom_model), [false, false, true, true]);
}

#[test]
fn invalid_form_saves_nothing_and_keeps_its_input() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("--name Before");
    let long_name = "n".repeat(81);
    for [name, language, alert] in
        [["After", "id", "not a URL"], ["After", "xx", ""], [&long_name, "id", ""]]
    {
        kiosk.post("/owner/settings", &[("name", name), ("language", language), ("alert", alert)]);
        let page = kiosk.get("/owner/settings");
        assert!(page.text().contains("notice bad"));
        assert_eq!(page.find_between("name=\"name\" value=\"", "\""), [name]);
        assert_eq!(get_settings(&kiosk), ["Before", "en"]);
    }
    drop(kiosk);
    fixture.assert_fails_with("kiosk --listen 0 --name After --model reviews.csv", "");
    assert_eq!(get_settings(&fixture.start_kiosk("")), ["Before", "en"]);
}
