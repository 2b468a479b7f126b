//! The Data and import pages in a browser. `cargo xtask browser` runs these.

use lexmote_tests::cli::CliFixture;
use lexmote_tests::kiosk::KioskServer;
use serde_json::json;

use crate::browser::{Browser, PHONE};

async fn open_data_page(kiosk: &KioskServer) -> Browser {
    let browser = Browser::start(PHONE).await;
    browser.sign_in(&kiosk.url).await;
    browser.tap("nav [href$=data]").await;
    browser
}

#[tokio::test]
#[ignore = "it needs Chromium"]
async fn owner_previews_changes_columns_imports_and_undoes() {
    let fixture = CliFixture::default();
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for name in ["Spring", "Autumn"] {
        let rows = [
            [
                "Timestamp",
                "Your name",
                "How would you rate your visit?",
                "What did you like?",
                "Any other comments?",
            ],
            ["1/2/2026 9:15", "Ann Example", "9", "Lovely soup", "<b>More chairs</b>"],
            ["3/2/2026 9:15", "Bob Example", "3", "", ""],
            ["4/2/2026 9:15", "Cy Example", "", "", ""],
        ];
        workbook.add_worksheet().set_name(name).unwrap().write_row_matrix(0, 0, rows).unwrap();
    }
    let file_name = "Customer_feedback_form_responses_2026.xlsx";
    fixture.write(file_name, workbook.save_to_buffer().unwrap());
    fixture.write("big.csv", vec![b'a'; 36 << 20]);
    let kiosk = fixture.start_kiosk("");
    let browser = open_data_page(&kiosk).await;

    browser.fill("[type=file]", fixture.get_path("big.csv").to_str().unwrap()).await;
    assert!(browser.get_text("#file-error:not([hidden])").await.contains("the limit is 32 MiB"));
    browser.fill("[type=file]", fixture.get_path(file_name).to_str().unwrap()).await;
    browser.tap("[action$=import] button").await;
    assert!(browser.get_text("#failure").await.contains("choose the sheet"));
    browser.check_page("import-sheet").await;
    browser.tap("[name=sheet] [value=Autumn]").await;
    assert!(browser.get_text(".question").await.contains("its day or its month"));
    browser.tap("[name=order] [value=day]").await;
    assert_eq!(browser.get_text("#confirm-import").await, "Import 2 reviews");
    assert_eq!(browser.get_text(".preview-text").await, "Lovely soup\n<b>More chairs</b>");
    browser.check_page("import-preview").await;
    browser.tap("[name=text][value='5']").await;
    assert_eq!(browser.get_text("#result:not([aria-busy]) .preview-text").await, "Lovely soup");
    assert!(kiosk.export_rows().is_empty());

    browser.run_script("const button = document.querySelector('#confirm-import'); button.click(); button.click()").await;
    assert_eq!(browser.get_text("#notice.good").await, "New reviews: 2. Left out: 1.");
    assert_eq!(kiosk.export_column("text"), ["Lovely soup", ""]);
    assert_eq!(kiosk.export_column("stars"), ["5", "2"]);
    assert!(kiosk.export_column("time")[0].starts_with("2026-02-01 09:15"));
    browser.check_page("import-report").await;
    browser.tap("nav [href$=data]").await;
    browser.tap("details:has([action$=restore]) summary").await;
    browser.check_page("import-data").await;
    browser.tap(".imports a").await;
    browser.tap("#undo-import").await;
    assert!(browser.get_text("#notice.good").await.contains("Reviews removed: 2."));
    assert!(kiosk.export_rows().is_empty());
}

#[tokio::test]
#[ignore = "it needs Chromium"]
async fn import_works_without_scripts() {
    let fixture = CliFixture::default();
    fixture.write("big.csv", vec![b'a'; 36 << 20]);
    fixture.write("small.csv", "Comment,Stars\nCold soup,1\n");
    let kiosk = fixture.start_kiosk("");
    let browser = open_data_page(&kiosk).await;
    browser.send_devtools_command("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    browser.navigate(&format!("{}/owner/data", kiosk.url)).await;
    let press_button = async |selector| browser.fill(selector, &fantoccini::key::Key::Enter).await;

    browser.fill("[type=file]", fixture.get_path("big.csv").to_str().unwrap()).await;
    press_button("[action$=import] button").await;
    assert!(browser.get_text("#notice.bad").await.contains("the limit is 32 MiB"));
    browser.fill("[type=file]", fixture.get_path("small.csv").to_str().unwrap()).await;
    press_button("[action$=import] button").await;
    press_button("#confirm-import").await;
    assert_eq!(browser.get_text("#notice.good").await, "New reviews: 1.");
}

#[tokio::test]
#[ignore = "it needs Chromium"]
async fn double_tap_on_restore_restores_once() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    kiosk.submit_review("First");
    kiosk.post_action("/owner/backup", &[]);
    kiosk.submit_review("Second");
    let browser = open_data_page(&kiosk).await;
    browser.tap("details:has([action$=restore]) summary").await;
    browser.tap("[name=name] [value^=manual]").await;
    // Two requests, as a double tap sends when the page's script is not there to drop one.
    browser
        .run_script(
            "const form = document.querySelector('[action$=restore]');
        const body = new URLSearchParams(new FormData(form));
        return fetch(form.action, { method: 'POST', body }).then(() => form.submit())",
        )
        .await;
    assert!(browser.get_text("#notice.good").await.contains("nothing more was changed"));
    assert_eq!(kiosk.export_column("text"), ["First"]);

    browser.tap("details:has([action$=restore]) summary").await;
    browser.tap("[name=name] [value^=before-restore]").await;
    browser.tap("[action$=restore] button").await;
    browser
        .wait_until("document.querySelector('#notice').textContent.includes('written since')")
        .await;
    assert_eq!(kiosk.export_column("text"), ["First", "Second"]);
}
