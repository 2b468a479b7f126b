//! The message files, and the language of each page.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use lexmote_tests::cli::CliFixture;
use lexmote_tests::kiosk::{HttpResponse, KioskServer};

use crate::station_pages::add_station;

const BUILT_IN_CODES: [&str; 6] = ["de", "en", "es", "fr", "id", "pt"];

/// Returns the variables that each message of the built-in language `code` prints.
fn read_messages(code: &str) -> BTreeMap<String, BTreeSet<String>> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tools/kiosk/locales");
    let source = std::fs::read_to_string(directory.join(format!("{code}.ftl"))).unwrap();
    let mut messages: Vec<(String, BTreeSet<String>)> = Vec::new();
    for line in source.lines().filter(|line| !line.starts_with('#') && !line.is_empty()) {
        if line.starts_with(char::is_alphabetic) {
            messages.push((line.split_once(" =").unwrap().0.into(), BTreeSet::new()));
        }
        let placeables = line.split("{ $").skip(1).filter_map(|text| text.split_once(" }"));
        messages.last_mut().unwrap().1.extend(placeables.map(|(name, _)| name.into()));
    }
    messages.into_iter().collect()
}

fn get_page(kiosk: &KioskServer, path: &str, accepted_languages: &str) -> HttpResponse {
    kiosk.send("GET", path, &[("accept-language", accepted_languages)], b"")
}

fn get_language(page: &HttpResponse) -> &str {
    page.find_between("<html lang=\"", "\"")[0]
}

fn write_locale(fixture: &CliFixture, file_name: &str, source: impl AsRef<[u8]>) {
    std::fs::create_dir_all(fixture.get_path("home/kiosk/locales")).unwrap();
    fixture.write(&format!("home/kiosk/locales/{file_name}"), source);
}

#[test]
fn every_built_in_file_has_every_message_with_the_same_variables() {
    let english = read_messages("en");
    assert!(english["retention-saved"].iter().eq(["count", "deleted"]));
    for code in BUILT_IN_CODES {
        let messages = read_messages(code);
        assert_eq!(messages.len(), english.len(), "{code}");
        for (id, variables) in &english {
            assert_eq!(messages.get(id), Some(variables), "{code}: {id}");
        }
    }
}

#[test]
fn every_message_id_in_the_sources_is_defined() {
    let english = read_messages("en");
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tools/kiosk");
    let sources = ["src", "templates"]
        .map(|name| crate::access::read_sources(&directory.join(name)))
        .concat();
    for marker in ["message!(", " t("] {
        let literals = sources
            .split(marker)
            .skip(1)
            .filter_map(|text| text.trim_start().strip_prefix('"')?.split('"').next());
        // A literal that ends in a hyphen is the prefix of a computed id.
        let ids: Vec<_> = literals.filter(|id| !id.ends_with('-')).collect();
        assert!(ids.len() > 100);
        for id in ids {
            assert!(english.contains_key(id), "{id}");
        }
    }
}

#[test]
fn owner_pages_follow_the_browser_or_the_choice_with_plurals_and_numbers() {
    let fixture = CliFixture::default();
    let mut kiosk = fixture.start_kiosk("");
    kiosk.import("a.csv", "date,text,stars\n2020-03-04,The soup was cold,1\n", &[]);
    for code in BUILT_IN_CODES {
        for path in
            ["", "/trends", "/model", "/data", "/settings", "/topics", "/stations", "/login"]
        {
            let page = get_page(&kiosk, &format!("/owner{path}"), code);
            assert_eq!(page.status, 200, "{code} {path}: {}", page.text());
            assert_eq!(get_language(&page), code);
        }
    }
    for (path, code, expected_text) in [
        ("/owner", "de", "4. März 2020"),
        ("/owner/retention?days=1", "de", "Bewertungen 1 Tag aufbewahren?"),
        ("/owner/retention?days=1500", "de", "Bewertungen 1.500 Tage aufbewahren?"),
        ("/owner/retention?days=1500", "en", "Keep reviews for 1,500 days?"),
        ("/owner?q=%21", "es", "Una búsqueda necesita una palabra"),
    ] {
        assert!(get_page(&kiosk, path, code).text().contains(expected_text), "{expected_text}");
    }

    let response = kiosk.post("/owner/language", &[("language", "fr")]);
    kiosk.cookie += &format!("; {}", response.header("set-cookie").split(';').next().unwrap());
    assert_eq!(get_language(&get_page(&kiosk, "/owner", "de")), "fr");
    assert_eq!(kiosk.post_action("/owner/backup", &[]), "good: Sauvegarde faite.");
}

#[test]
fn tablet_starts_in_the_kiosk_language_and_phone_in_the_browser_language() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("--lang id");
    for (path, header, expected_code) in [
        ("/", "de", "id"),
        ("/?lang=es", "de", "es"),
        ("/?lang=xx&lang=%ff", "de", "id"),
        ("/?device=phone", "nl, en;q=0.5, pt-BR;q=0.8", "pt"),
        ("/?device=phone", "nl, de;q=0, *", "id"),
        ("/?device=phone", ";;q=x,,", "id"),
        ("/?device=phone&lang=fr", "de", "fr"),
    ] {
        assert_eq!(get_language(&get_page(&kiosk, path, header)), expected_code, "{path} {header}");
    }

    let home_path = format!("/?station={}", add_station(&kiosk, "Door"));
    let links = kiosk.get(&home_path).find_links(&home_path);
    assert_eq!(links, BUILT_IN_CODES.map(|code| format!("{home_path}&lang={code}")));
    let thanks = kiosk.post(&links[0], &[("stars", "5")]);
    assert!(thanks.text().contains("Vielen Dank!"));
    assert_eq!(thanks.find_links(&home_path), [home_path]);

    kiosk.post_action("/owner/settings", &[("languages", ""), ("languages", "de")]);
    assert_eq!(kiosk.get("/").find_between("hreflang=\"", "\""), ["de", "id"]);
    assert_eq!(get_language(&get_page(&kiosk, "/?device=phone&lang=en", "en")), "id");
}

#[test]
fn question_is_set_for_each_language_and_stays_text() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let get_question = |code: &str| {
        kiosk.get(&format!("/?lang={code}")).find_between("dir=\"auto\">", "</h1>")[0].to_owned()
    };
    let fields =
        [("question-en", "How was your <b>appointment?"), ("question-de", "Wie war Ihr Termin?")];
    assert_eq!(kiosk.post_action("/owner/settings", &fields), "good: Saved.");
    let expected_questions =
        ["How was your &lt;b&gt;appointment?", "Wie war Ihr Termin?", "¿Qué tal su visita?"];
    assert_eq!(["en", "de", "es"].map(get_question), expected_questions);
    kiosk.post_action("/owner/settings", &[("question-en", " ")]);
    assert_eq!(["en", "de"].map(get_question), ["How was your visit?", "Wie war Ihr Termin?"]);
}

#[test]
fn owner_files_add_and_override_languages_and_missing_messages_fall_back() {
    let fixture = CliFixture::default();
    write_locale(
        &fixture,
        "nl.ftl",
        "\u{feff}language-name = Nederlands\rcustomer-send = <Verstuur>\r\n",
    );
    write_locale(
        &fixture,
        "de.ftl",
        "customer-send = Abschicken\ncustomer-limit = { $typo }\ncustomer-sned = x\n",
    );
    write_locale(&fixture, "pt-PT.ftl", "language-name = Português europeu\n");
    write_locale(&fixture, "ar.ftl", "language-name = العربية\n");
    write_locale(&fixture, "notes.txt", "{");
    let kiosk = fixture.start_kiosk("--lang nl");
    for (path, expected_texts) in [
        ("/", ["&lt;Verstuur&gt;", "How was your visit?", ">Nederlands<"]),
        ("/?lang=de", ["Abschicken", "Wie war Ihr Besuch?", "Höchstens 2.000 Zeichen"]),
        ("/?device=phone", ["<html lang=\"pt-PT\"", "Como foi a sua visita?", "Enviar"]),
        ("/?lang=ar", ["<html lang=\"ar\"", "dir=\"rtl\"", "Send"]),
    ] {
        let page = get_page(&kiosk, path, "pt-pt");
        assert!(expected_texts.iter().all(|text| page.text().contains(text)), "{}", page.text());
    }
    let page = kiosk.get("/owner/settings");
    let [warning] = page.find_between("notice unusable\">", "<").try_into().unwrap();
    assert!(warning.contains("de.ftl") && warning.ends_with("customer-limit, customer-sned"));

    drop(kiosk);
    std::fs::remove_file(fixture.get_path("home/kiosk/locales/nl.ftl")).unwrap();
    assert_eq!(get_language(&fixture.start_kiosk("").get("/")), "en");
}

#[test]
fn invalid_file_stops_the_start_with_its_name_and_line() {
    for (file_name, source, expected_error) in [
        ("de.ftl", &b"save = Gut\n\ncancel Halt\n"[..], "de.ftl: line 3: invalid Fluent syntax"),
        ("de.ftl", b"save = A\nsave = B\n", "de.ftl: save is defined twice"),
        ("de.ftl", b"save = \xff\n", "UTF-8"),
        ("nl.ftl", b"save = Opslaan\n", "nl.ftl: a new language must define language-name"),
        ("dutch.ftl", b"language-name = Nederlands\n", "dutch.ftl: the file name must be"),
    ] {
        let fixture = CliFixture::default();
        write_locale(&fixture, file_name, source);
        fixture.assert_fails_with("kiosk --listen 0", expected_error);
    }
}
