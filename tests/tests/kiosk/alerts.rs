//! The staff alert, tested with a mock web hook on loopback.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};

use lexmote_tests::cli::CliFixture;
use lexmote_tests::kiosk::KioskServer;

/// A mock of the staff's web hook.
pub struct WebHook {
    pub url: String,
    requests: Receiver<String>,
}

impl WebHook {
    /// Answers one request with each of `statuses`, and then stops listening.
    pub fn start(statuses: &'static [u16]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/staff", listener.local_addr().unwrap());
        let (sender, requests) = mpsc::channel();
        std::thread::spawn(move || {
            for status in statuses {
                let mut stream = listener.accept().unwrap().0;
                let mut request = Vec::new();
                while !request.ends_with(b"}") {
                    request.push(0);
                    stream.read_exact(request.last_chunk_mut::<1>().unwrap()).unwrap();
                }
                sender.send(String::from_utf8(request).unwrap()).unwrap();
                write!(stream, "HTTP/1.1 {status} x\r\ncontent-length: 0\r\n\r\n").unwrap();
            }
        });
        Self { url, requests }
    }

    /// Returns the requests that were received since the last call.
    pub fn take_requests(&self) -> Vec<String> {
        self.requests.try_iter().collect()
    }
}

fn save_alert_url(kiosk: &KioskServer, url: &str) {
    let fields = [("name", "Nook"), ("language", "en"), ("alert", url)];
    assert_eq!(kiosk.post_action("/owner/settings", &fields), "good: Saved.");
}

/// Sends a one-star review, and returns the offer of help that follows it.
fn submit_complaint(kiosk: &KioskServer) -> String {
    let response = kiosk.post("/", &[("text", "Terrible soup @everyone"), ("stars", "1")]);
    response.find_between("name=\"offer\" value=\"", "\"")[0].into()
}

fn request_help(kiosk: &KioskServer, offer: &str) -> String {
    kiosk.post("/help", &[("offer", offer)]).get_step().into()
}

#[test]
fn each_customer_sends_exactly_one_alert() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let hook = WebHook::start(&[204; 3]);
    save_alert_url(&kiosk, &hook.url);
    let praise = kiosk.post("/", &[("text", "Don't change a thing!"), ("stars", "5")]);
    assert!(praise.get_step() == "thanks" && !praise.text().contains("/help"));
    assert_eq!(request_help(&kiosk, "r00000000000000000000000000000000"), "uncalled");

    for _ in 0..2 {
        let offer = submit_complaint(&kiosk);
        assert_eq!([&offer; 2].map(|offer| request_help(&kiosk, offer)), ["called"; 2]);
        let [alert] = hook.take_requests().try_into().unwrap();
        assert!(
            alert.contains("\"text\":\"Nook: A customer") && !alert.contains("soup"),
            "{alert}"
        );
    }
    assert!(!kiosk.get("/owner").text().contains("alert-failures"));
}

#[test]
fn failed_alerts_are_reported_until_dismissed_even_after_a_restart() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let hook = WebHook::start(&[500, 404, 204]);
    save_alert_url(&kiosk, &hook.url);
    let offer = submit_complaint(&kiosk);
    let steps = [&offer; 3].map(|offer| request_help(&kiosk, offer));
    assert_eq!(steps, ["uncalled", "uncalled", "called"]);

    drop(kiosk);
    let kiosk = fixture.start_kiosk("");
    let warning = kiosk.get("/owner").find_between("id=\"alert-failures\"", "</form>").concat();
    assert!(warning.contains("failed 2 times") && warning.contains("404 Not Found"), "{warning}");
    kiosk.post_action("/owner/alert/dismiss", &[]);
    drop(kiosk);
    assert!(!fixture.start_kiosk("").get("/owner").text().contains("alert-failures"));
}

#[test]
fn test_alert_uses_the_form_and_saves_nothing() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let saved_hook = WebHook::start(&[200]);
    let typed_hook = WebHook::start(&[200, 410]);
    save_alert_url(&kiosk, &saved_hook.url);
    let fields = [("name", "Typed"), ("language", "en"), ("alert", &typed_hook.url)];

    let notice = kiosk.post_action("/owner/alert", &fields);
    assert!(notice.starts_with("good: The address answered 200 OK. Check that"), "{notice}");
    assert!(notice.contains("not saved yet") && !notice.contains("delivered"), "{notice}");
    assert!(typed_hook.take_requests()[0].contains("Typed: This is a test"));
    assert!(kiosk.post_action("/owner/alert", &fields).contains("410 Gone"));
    assert!(kiosk.post_action("/owner/alert", &[("alert", "")]).starts_with("bad: "));
    assert!(saved_hook.take_requests().is_empty());

    assert_eq!(request_help(&kiosk, &submit_complaint(&kiosk)), "called");
    assert!(saved_hook.take_requests()[0].contains("Nook: "));
}

#[test]
fn alert_from_the_preview_sets_no_customer_cookie() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let hook = WebHook::start(&[200]);
    save_alert_url(&kiosk, &hook.url);
    let apology = kiosk.post("/owner/preview", &[("stars", "1")]);
    let action = apology.find_between("action=\"", "\"")[0].replace("&#x2f;", "/");
    let response =
        kiosk.post(&action, &[("offer", apology.find_between("name=\"offer\" value=\"", "\"")[0])]);
    assert_eq!((response.get_step(), response.header("set-cookie")), ("called", ""));
}
