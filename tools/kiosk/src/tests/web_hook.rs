//! What leaves the kiosk: the staff alert and the daily summary, with a mock web hook on loopback.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};

use super::*;
use crate::summary::send_summary_if_due;

/// Sets the kiosk's web hook to one that answers with each of `statuses`. Returns its messages.
fn start_web_hook(kiosk: &Kiosk, statuses: &'static [u16]) -> Receiver<String> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    kiosk.save_settings(|settings| settings.alert_url = Some(url)).unwrap();
    let (sender, messages) = mpsc::channel();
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
    messages
}

#[test]
fn review_text_is_sent_only_if_the_owner_shares_it() {
    let kiosk = KioskFixture::new();
    let messages = start_web_hook(&kiosk, &[200; 4]);
    let station = kiosk.add_station("Upstairs").ok();
    for (day_count, shares_review_text) in [(1, false), (2, true)] {
        kiosk.add_texts([("The wifi was terrible", 1 - day_count, station); 2]);
        let enable_summary = |settings: &mut crate::store::Settings| {
            settings.shares_review_text = shares_review_text;
            settings.summary_hour = Some(0);
        };
        kiosk.save_settings(enable_summary).unwrap();
        let id = kiosk
            .submit_text("Terrible wifi @everyone <!channel> `https://example.com`", station)
            .id;
        kiosk.alerts.create_offer(id);
        kiosk.request_help(id).unwrap();
        send_summary_if_due(&kiosk, (get_today() + day_count.days()).at(9, 0, 0, 0)).unwrap();

        let [alert, summary] = &Vec::from_iter(messages.try_iter())[..] else {
            panic!("expected 2")
        };
        assert!(summary.contains("facilities"), "{summary}");
        for message in [alert, summary] {
            assert!(message.contains("Upstairs"), "{message}");
            assert_eq!(message.contains("wifi"), shares_review_text, "{message}");
            assert!(!["@", "<!", "://"].iter().any(|markup| message.contains(markup)), "{message}");
        }
    }
}

#[test]
fn summary_is_sent_once_a_day_across_restarts_and_failures() {
    let mut kiosk = KioskFixture::new();
    assert!(kiosk.save_settings(|settings| settings.summary_hour = Some(8)).is_err());
    let messages = start_web_hook(&kiosk, &[500, 200, 200]);
    send_summary_if_due(&kiosk, "2027-03-01T09:00".parse().unwrap()).unwrap();
    kiosk.save_settings(|settings| settings.summary_hour = Some(8)).unwrap();
    for (time, expected_period, is_success) in [
        ("2027-03-02T07:59", None, true),
        ("2027-03-02T08:00", Some("2027-03-01."), false),
        ("2027-03-02T08:10", Some("2027-03-01."), true),
        ("2027-03-02T23:00", None, true),
        ("2027-03-05T12:00", Some("2027-03-02 to 2027-03-04."), true),
    ] {
        kiosk = kiosk.restart();
        assert_eq!(
            send_summary_if_due(&kiosk, time.parse().unwrap()).is_ok(),
            is_success,
            "{time}"
        );
        let message = messages.try_recv().ok();
        assert_eq!(message.is_some(), expected_period.is_some(), "{time}");
        assert!(
            message.zip(expected_period).is_none_or(|(message, period)| message.contains(period))
        );
    }
}
