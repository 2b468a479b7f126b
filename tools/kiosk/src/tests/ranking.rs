//! What to fix: the ranking, its phrases and stations, and its alarms.

use jiff::{SignedDuration, Timestamp};

use super::*;
use crate::analytics::{Change, WordTrends};

const WIFI_COMPLAINTS: [&str; 5] = [
    "The wifi is terrible",
    "Awful WIFI, it never works",
    "Lovely coffee, but the wifi was useless",
    "The WiFi was slow and kept dropping",
    "Really poor wifi again today",
];

/// Adds five random reviews for each of the last `day_count` days.
fn add_random_reviews(kiosk: &KioskFixture, seed: u64, day_count: i64) {
    let mut rng = fastrand::Rng::with_seed(seed);
    kiosk.add_texts(
        (0..5 * day_count).map(|_| (generate_text(&mut rng), rng.i64(0..day_count), None)),
    );
}

#[test]
fn chronic_problem_is_named_with_its_phrase_and_station() {
    let kiosk = KioskFixture::new();
    let [upstairs, bar] = ["Upstairs", "Bar"].map(|name| kiosk.add_station(name).ok());
    add_random_reviews(&kiosk, 1, 35);
    let get_station = |day| if day % 4 == 0 { bar } else { upstairs };
    kiosk.add_texts((0..35).map(|day| (WIFI_COMPLAINTS[day as usize % 5], day, get_station(day))));
    kiosk.finish_backfill();

    for day_count in [14, 35] {
        let first = kiosk.rank_days(Some(day_count)).remove(0);
        let phrase = &first.phrases[0];
        assert_eq!((first.topic.as_str(), first.change), ("facilities", Change::Steady));
        assert_eq!((phrase.key.as_str(), phrase.main_station), ("wifi", upstairs), "{first:?}");
        // A daylight saving change may move a review across midnight.
        assert!(phrase.complaint_count.abs_diff(day_count as u32) <= 1, "{first:?}");
    }
    let first = kiosk.rank_days(None).remove(0);
    let count_matches = |phrase, station| {
        let filter = ReviewFilter { station, ..create_complaint_filter("facilities", phrase) };
        kiosk.find_reviews("", &filter).len() as u32
    };
    assert_eq!(count_matches(None, None), first.complaint_count);
    assert_eq!([count_matches(Some("wifi"), None), first.phrases[0].complaint_count], [35, 35]);
    assert_eq!([count_matches(None, upstairs), first.stations[0].complaint_count], [26, 26]);
}

#[test]
fn new_problem_is_rising_but_only_once_its_baseline_has_topics() {
    let kiosk = KioskFixture::new();
    add_random_reviews(&kiosk, 2, 14);
    kiosk.add_texts((0..25).map(|index| (WIFI_COMPLAINTS[index % 5], index as i64 % 5, None)));
    let first = kiosk.rank_days(Some(7)).remove(0);
    assert_eq!((first.change, first.previous_complaint_count), (Change::Steady, None));

    kiosk.finish_backfill();
    let first = kiosk.rank_days(Some(7)).remove(0);
    assert_eq!((first.topic.as_str(), first.change), ("facilities", Change::Rising), "{first:?}");
}

#[test]
fn random_reviews_raise_no_alarm() {
    for seed in 0..8 {
        let kiosk = KioskFixture::new();
        add_random_reviews(&kiosk, seed, 35);
        kiosk.finish_backfill();
        for summary in [7, 14].into_iter().flat_map(|day_count| kiosk.rank_days(Some(day_count))) {
            assert!(summary.previous_complaint_count.is_some());
            assert_eq!(summary.change, Change::Steady, "seed {seed}: {summary:?}");
        }
        let end = Timestamp::now() + SignedDuration::from_secs(1);
        let words = WordTrends::compute(&kiosk.store, &kiosk.get_config().models, end).unwrap();
        let expected = serde_json::json!({ "is_enough": true, "rising": [], "drift": null });
        assert_eq!(serde_json::json!(words), expected, "seed {seed}");
    }
}
