//! Crashes, a full disk, backups, restores and migration.

use std::collections::{HashMap, HashSet};
use std::sync::mpsc;
use std::time::Duration;

use lexmote_tests::cli::CliFixture;
use lexmote_tests::kiosk::KioskServer;

#[test]
fn kills_under_load_lose_no_acknowledged_review() {
    let fixture = CliFixture::default();
    let mut random = fastrand::Rng::with_seed(7);
    let mut acknowledged = Vec::new();
    for round in 0..100 {
        let kiosk = KioskServer::start(fixture.create_command("kiosk --listen 0 --rate 1000000"));
        let url = kiosk.url.clone();
        let agent = kiosk.agent.clone();
        let (sender, receiver) = mpsc::channel();
        std::thread::scope(|scope| {
            for customer in 0..4 {
                let url = &url;
                let agent = &agent;
                let sender = sender.clone();
                scope.spawn(move || {
                    for text in (0..).map(|index| format!("Fine {round} {customer} {index}")) {
                        let Ok(response) = agent.post(url).send_form([("text", &text)]) else {
                            return;
                        };
                        assert_eq!(response.status(), 200);
                        sender.send(text).unwrap();
                    }
                });
            }
            drop(sender);
            acknowledged.push(receiver.recv().unwrap());
            std::thread::sleep(Duration::from_micros(random.u64(..40_000)));
            drop(kiosk);
        });
        acknowledged.extend(receiver);
    }
    let kiosk = fixture.start_kiosk("");
    let stored: HashSet<String> = kiosk.export_column("text").into_iter().collect();
    assert!(acknowledged.iter().all(|text| stored.contains(text)));
    // The search index also survived.
    let last = acknowledged.last().unwrap();
    assert!(
        kiosk
            .get(&format!("/owner?q={}", last.replace(' ', "+")))
            .get_review_texts()
            .contains(last)
    );
    println!("{} acknowledged, {} stored", acknowledged.len(), stored.len());
}

#[cfg(unix)]
#[test]
fn full_disk_reports_failure_and_keeps_text() {
    let fixture = CliFixture::default();
    drop(fixture.start_kiosk(""));
    let kiosk =
        KioskServer::start(fixture.create_command_with_file_limit(1024, "kiosk --listen 0"))
            .sign_in();

    let format_text = |index: usize| format!("Lovely {index}");
    let (saved_count, error_page) = (0..1000)
        .map(|index| (index, kiosk.submit_review(&format_text(index))))
        .find(|(_, response)| response.status != 200)
        .unwrap();
    assert_eq!((error_page.status, error_page.get_step()), (507, "form"));
    assert!(
        error_page.text().contains("could not be saved")
            && error_page.text().contains(&format_text(saved_count))
    );
    assert!(!error_page.text().contains("Thank you"));
    assert!(kiosk.get("/owner").text().contains("Is the disk full?"));
    drop(kiosk);

    let kiosk = fixture.start_kiosk("");
    assert!(saved_count > 0 && kiosk.submit_review(&format_text(saved_count)).status == 200);
    assert_eq!(kiosk.export_column("text"), (0..=saved_count).map(format_text).collect::<Vec<_>>());
}

/// Returns the names of the backups that start with `prefix`, newest first.
fn list_backups(kiosk: &KioskServer, prefix: &str) -> Vec<String> {
    let page = kiosk.get("/owner/data");
    let names = page.find_between("<option value=\"", "\"").into_iter();
    names.filter(|name| name.starts_with(prefix)).map(String::from).collect()
}

fn wait_for_daily_backup(kiosk: &KioskServer) {
    for _ in 0..1000 {
        if !list_backups(kiosk, "daily").is_empty() {
            return;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("no daily backup was made");
}

/// Makes a manual backup, and returns its name.
fn back_up(kiosk: &KioskServer) -> String {
    assert_eq!(kiosk.post_action("/owner/backup", &[]), "good: Backed up.");
    list_backups(kiosk, "manual").remove(0)
}

#[test]
fn manual_backup_deletes_no_earlier_backup() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    wait_for_daily_backup(&kiosk);
    let mut expected = list_backups(&kiosk, "");
    expected.extend([back_up(&kiosk), back_up(&kiosk)]);
    let mut names = list_backups(&kiosk, "");
    names.sort();
    assert_eq!(names, expected);
}

#[test]
fn repeated_restore_runs_once_and_its_undo_loses_nothing() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    kiosk.submit_review("First");
    let backup = back_up(&kiosk);
    kiosk.submit_review("Second");
    let notice = kiosk.post_action("/owner/restore", &[("name", "../reviews.sqlite")]);
    assert!(notice.starts_with("bad: No backup"), "{notice}");

    let form = [("name", backup.as_str()), ("restore_count", "0")];
    assert!(kiosk.post_action("/owner/restore", &form).starts_with("good"));
    assert!(kiosk.post_action("/owner/restore", &form[..1]).starts_with("good"));
    kiosk.submit_review("Third");
    assert!(kiosk.post_action("/owner/restore", &form).contains("nothing more was changed"));
    assert_eq!(kiosk.export_column("text"), ["First", "Third"]);
    let snapshots = list_backups(&kiosk, "before-restore");
    assert_eq!(snapshots.len(), 1);
    kiosk.post_action("/owner/restore", &[("name", &snapshots[0])]);
    assert_eq!(kiosk.export_column("text"), ["First", "Second", "Third"]);

    fixture.assert_fails_with(&format!("kiosk restore {backup}"), "already running");
    drop(kiosk);
    fixture.assert_fails_with("kiosk restore reviews.csv", "not a database");
    fixture.run(&format!("kiosk restore {backup}"));
    assert_eq!(fixture.start_kiosk("").export_column("text"), ["First"]);
}

#[test]
fn restore_keeps_settings_and_model_unless_asked() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("--name Before");
    let builtin_model = kiosk.get("/owner/model.lxm").bytes;
    let backup = back_up(&kiosk);
    drop(kiosk);
    let kiosk = fixture.start_kiosk("--model model.lxm");
    let alert = format!("{}/hook", kiosk.url);
    kiosk.post_action(
        "/owner/settings",
        &[("name", "After"), ("language", "en"), ("alert", &alert)],
    );
    let assert_settings = |kiosk: &KioskServer, name: &str, has_alert: bool, model: &[u8]| {
        let page = kiosk.get("/owner/settings");
        assert!(page.text().contains(&format!("value=\"{name}\"")), "{}", page.text());
        assert_eq!(page.text().contains("hook\""), has_alert);
        assert!(kiosk.get("/owner/model.lxm").bytes == model);
    };

    assert!(
        kiosk.post_action("/owner/restore", &[("name", &backup)]).contains("models are unchanged")
    );
    assert_settings(&kiosk, "After", true, &fixture.read("model.lxm"));
    drop(kiosk);
    fixture.run(&format!("kiosk restore {backup}"));
    let kiosk = fixture.start_kiosk("");
    assert_settings(&kiosk, "After", true, &fixture.read("model.lxm"));
    kiosk.post_action("/owner/restore", &[("name", &backup), ("includes_settings", "true")]);
    assert_settings(&kiosk, "Before", false, &builtin_model);
}

#[test]
fn damaged_backups_are_set_aside_and_retention_succeeds() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    wait_for_daily_backup(&kiosk);
    kiosk.import("a.csv", format!("date,text\n{},Old\n", crate::format_days_ago(400)), &[]);
    let backup = back_up(&kiosk);
    let bytes = fixture.read(&format!("home/kiosk/backups/{backup}"));
    for (day, content) in [(1, &[7; 5000][..]), (2, &bytes[..bytes.len() / 2]), (3, &[])] {
        fixture.write(
            &format!("home/kiosk/backups/manual-2026-01-0{day}T070000+0000.sqlite"),
            content,
        );
    }
    let notice = kiosk.post_action("/owner/retention", &[("days", "30")]);
    assert_eq!(notice, "good: Reviews are kept for 30 days. Deleted now: 1.");
    assert_eq!(list_backups(&kiosk, "manual"), [backup]);

    let page = kiosk.get("/owner/data");
    assert!(!page.text().contains("notice bad"));
    let damaged = page.find_between("<p>The file ", " is damaged");
    assert_eq!(damaged.len(), 3);
    assert!(
        kiosk
            .post_action("/owner/damaged/delete", &[("name", "../reviews.sqlite")])
            .starts_with("bad")
    );
    assert!(
        kiosk.post_action("/owner/damaged/delete", &[("name", damaged[0])]).starts_with("good")
    );
    assert!(!fixture.get_path(&format!("home/kiosk/backups/{}", damaged[0])).exists());
}

#[test]
fn version_1_backup_restores_completely_into_a_new_kiosk() {
    let fixture = CliFixture::default();
    fixture.write("backup.sqlite", include_bytes!("../../fixtures/kiosk-1.sqlite"));
    fixture.run("kiosk restore backup.sqlite");
    assert_version_1_content(&fixture.start_kiosk(""));
}

#[test]
fn version_1_database_migrates_completely() {
    let fixture = CliFixture::default();
    fixture.write("home/kiosk/reviews.sqlite", include_bytes!("../../fixtures/kiosk-1.sqlite"));
    let kiosk = fixture.start_kiosk("");
    assert_eq!(list_backups(&kiosk, "before-migration").len(), 1);
    assert_version_1_content(&kiosk);
}

fn assert_version_1_content(kiosk: &KioskServer) {
    let join_cells = |row: HashMap<String, String>| {
        ["text", "stars", "label", "pile"].map(|name| row[name].clone()).join("|")
    };
    let rows: Vec<String> = kiosk.export_rows().into_iter().map(join_cells).collect();
    assert_eq!(
        rows,
        [
            "Kopinya enak 🙂|5||positive",
            "Buy pills|||spam",
            "The soup was cold|2|negative|complaints"
        ]
    );
    assert_eq!(kiosk.get("/owner?q=soup").get_review_texts(), ["The soup was cold"]);
    assert_eq!(kiosk.get("/owner/model.lxm").bytes, include_bytes!("../../fixtures/format-1.lxm"));
    assert!(kiosk.submit_review("Another").text().contains("The Corner Café"));
}

#[test]
fn failed_backup_is_reported() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("--backups reviews.csv/backups");
    assert!(kiosk.post_action("/owner/backup", &[]).starts_with("bad: "));
    let page = kiosk.get("/owner/data");
    assert!(page.text().contains("backup failed") && page.text().contains("no backup yet"));
}
