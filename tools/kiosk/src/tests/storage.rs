//! Topics, stations and resolutions through migration, export, restore and erasure.

use lexmote_train::data::ReadOptions;

use super::*;
use crate::review::Label;
use crate::sheets::{Choices, Mapping, Plan, Sheet, export_reviews, import_sheet};
use crate::store::tests::{create_old_database, is_on_disk};
use crate::store::{BackupKind, RestoreScope};
use crate::topics::Topic;

fn export_csv(kiosk: &Kiosk) -> String {
    let mut bytes = Vec::new();
    export_reviews(kiosk, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Returns the import's id, unless it changed nothing.
fn import_csv(kiosk: &Kiosk, csv: &str) -> crate::Result<Option<i64>> {
    let sheet = Sheet::read("a.csv", csv.to_owned().into(), &ReadOptions::default()).unwrap();
    let mapping = Mapping::resolve(&sheet, &Choices::default());
    Ok(import_sheet(kiosk, "a.csv", &sheet, &mapping, Default::default(), Plan::default())?.1)
}

/// Adds a station and a topic, and gives the review that it returns both, and a resolution.
fn add_annotated_review(kiosk: &KioskFixture) -> ReviewId {
    let station = kiosk.add_station("=Upstairs").ok();
    let topic = kiosk.add_topic("Pets: dogs", "barking dogs\nzqxjkvw").unwrap();
    let id = kiosk.submit_text("Lovely coffee, but the zqxjkvw was terrible", station).id;
    kiosk.correct_topic(id, "food", None).unwrap();
    kiosk.correct_topic(id, &topic, Some(TopicPolarity::Complaint)).unwrap();
    kiosk.resolve_review(id, "=Told wvkjxqz,\nwho apologised").unwrap();
    id
}

#[test]
fn export_and_import_lose_nothing() {
    let source = KioskFixture::new();
    source.submit_text("La sopa estaba muy fría", None);
    let id = add_annotated_review(&source);
    let csv = export_csv(&source);
    assert!(
        csv.contains(",'=Upstairs,food:none|Pets: dogs:complaint,") && csv.contains("'=Told"),
        "{csv}"
    );

    let target = KioskFixture::new();
    assert!(import_csv(&target, &csv.replace("examples", "other")).is_err());
    assert!(import_csv(&target, &csv).unwrap().is_some());
    assert_eq!(export_csv(&target), csv);
    assert_eq!(import_csv(&target, &csv).unwrap(), None);

    // An import supplies what a stored review lacks, and its undo takes only that away.
    target.reopen_review(id).unwrap();
    let reopened_csv = export_csv(&target);
    let import_id = import_csv(&target, &csv).unwrap().unwrap();
    assert_eq!(export_csv(&target), csv);
    target.store.undo_import(import_id).unwrap();
    assert_eq!(export_csv(&target), reopened_csv);
}

#[test]
fn restore_keeps_annotations_and_later_stations() {
    let kiosk = KioskFixture::new();
    let id = add_annotated_review(&kiosk);
    let csv = export_csv(&kiosk);
    kiosk.save_settings(|settings| settings.shares_review_text = true).unwrap();
    kiosk.store.back_up(BackupKind::Manual).unwrap();
    let backup = kiosk.store.list_backups().unwrap().remove(0).path;
    kiosk.save_settings(|settings| settings.shares_review_text = false).unwrap();
    kiosk.reopen_review(id).unwrap();
    let later_station = kiosk.add_station("Bar").unwrap();

    for scope in [RestoreScope::Reviews, RestoreScope::ReviewsAndSettings] {
        kiosk.update_config(|store, _| store.restore(&backup, scope)).unwrap();
        assert_eq!(export_csv(&kiosk), csv);
        let config = kiosk.get_config();
        assert!(
            config.find_station(later_station).is_some() && !config.settings.shares_review_text
        );
    }
    let directory = TempDir::new().unwrap();
    Kiosk::restore(&Folders::at(directory.path()), &backup).unwrap();
    assert_eq!(export_csv(&KioskFixture::open(directory)), csv);
}

#[test]
fn erasure_leaves_no_phrase_or_note() {
    let kiosk = KioskFixture::new();
    let id = kiosk.submit_text("Terrible qqzzxxjj", None).id;
    let topic = kiosk.add_topic("Other", "terrible qqzzxxjj thing").unwrap();
    kiosk.finish_backfill();
    assert_eq!(kiosk.find_reviews("", &create_complaint_filter(&topic, None)).len(), 1);
    kiosk.update_topic(&topic, "Other", "something else").unwrap();
    kiosk.resolve_review(id, "Told wvkjxqz").unwrap();
    kiosk.store.back_up(BackupKind::Manual).unwrap();
    let traces = ["qzzxxj", &lexmote_train::escape::encode_hex(b"zzxxjj"), "vkjxqz"];
    let find_traces = || traces.map(|trace| is_on_disk(&kiosk.store.directories, trace));
    assert_eq!(find_traces(), [true; 3]);

    kiosk.store.erase_review(id).unwrap();
    assert_eq!(find_traces(), [false; 3]);
    assert!(kiosk.rank_days(None).is_empty());
}

#[test]
fn old_database_gains_topics_across_a_restart() {
    for version in [1, 2] {
        let directory = TempDir::new().unwrap();
        let texts =
            (0..600).map(|index| if index % 30 == 0 { "The wifi was terrible" } else { "" });
        create_old_database(&Folders::at(directory.path()), version, texts);
        let kiosk = KioskFixture::open(directory);
        assert_eq!(kiosk.store.list_backups().unwrap()[0].kind, BackupKind::BeforeMigration);
        assert!(kiosk.rank_days(None).is_empty());
        assert!(kiosk.advance_backfill().unwrap() && kiosk.advance_backfill().unwrap());

        let kiosk = kiosk.restart();
        assert_eq!(kiosk.get_backfill_progress().unwrap(), Some(500.0 / 600.0));
        kiosk.finish_backfill();
        assert_eq!(kiosk.rank_days(None)[0].phrases[0].complaint_count, 20);
        let found =
            kiosk.find_reviews("terrible", &create_complaint_filter("facilities", Some("wifi")));
        assert_eq!((found.len(), kiosk.store.count_reviews(None).unwrap().review_count), (20, 600));
        kiosk.store.erase_review(found[0].id).unwrap();
        assert_eq!(kiosk.rank_days(None)[0].complaint_count, 19);
    }
}

#[test]
fn counts_and_filters_match_the_reviews_after_random_edits() {
    let kiosk = KioskFixture::new();
    let stations = [None, kiosk.add_station("Bar").ok(), kiosk.add_station("Hall").ok()];
    let mut rng = fastrand::Rng::with_seed(3);
    kiosk.add_texts(
        (0..80).map(|index| (generate_text(&mut rng), index, stations[index as usize % 3])),
    );
    let topic = kiosk.add_topic("Own", "soup").unwrap();
    let ids = Vec::from_iter(
        kiosk.find_reviews("", &ReviewFilter::default()).iter().map(|review| review.id),
    );
    for step in 0..60 {
        let id = ids[rng.usize(..ids.len())];
        let label = rng.choice([Label::Negative, Label::Positive, Label::Spam]);
        let polarity = rng.choice([None, Some(TopicPolarity::Complaint)]).unwrap();
        match step % 4 {
            0 => kiosk.store.update_reviews(&[id], |review| review.label = label),
            1 => kiosk.correct_topic(id, rng.choice(["food", &topic]).unwrap(), polarity),
            2 => kiosk.resolve_review(id, ""),
            _ if step % 12 == 3 => {
                kiosk.update_topic(&topic, "Own", ["waiter", "music\nsoup"][step / 12 % 2])
            }
            _ => kiosk.advance_backfill().and_then(|_| kiosk.advance_backfill()).map(drop),
        }
        .unwrap();
    }
    assert!(kiosk.store.delete_expired(Some(70)).unwrap() >= 9);
    // A restore checks the integrity of the search index.
    kiosk.store.back_up(BackupKind::Manual).unwrap();
    let backup = kiosk.store.list_backups().unwrap().remove(0).path;
    kiosk.store.restore(&backup, RestoreScope::Reviews).unwrap();

    let reviews = kiosk.find_reviews("", &ReviewFilter::default());
    let ranking = kiosk.rank_days(None);
    for Topic { id: topic, .. } in &kiosk.get_config().topics {
        let summary = ranking.iter().find(|summary| summary.topic == *topic);
        let check_count = |count: u32, phrase: Option<&str>, is_resolved: Option<bool>| {
            let is_match = |review: &&Review| {
                is_resolved.is_none_or(|is_resolved| is_resolved == review.resolution.is_some())
                    && review.list_mentions().iter().any(|mention| {
                        (&mention.topic, mention.polarity) == (topic, TopicPolarity::Complaint)
                            && phrase.is_none_or(|key| {
                                mention.phrases.iter().any(|phrase| phrase.key == key)
                            })
                    })
            };
            let expected = Vec::from_iter(reviews.iter().filter(is_match).map(|review| review.id));
            let found = kiosk.find_reviews(
                "",
                &ReviewFilter { is_resolved, ..create_complaint_filter(topic, phrase) },
            );
            assert_eq!(Vec::from_iter(found.iter().map(|review| review.id)), expected, "{topic}");
            assert_eq!(count as usize, expected.len(), "{topic}");
        };
        check_count(summary.map_or(0, |summary| summary.complaint_count), None, None);
        check_count(summary.map_or(0, |summary| summary.unresolved_count), None, Some(false));
        for phrase in summary.iter().flat_map(|summary| &summary.phrases) {
            check_count(phrase.complaint_count, Some(&phrase.key), None);
        }
    }
}

#[test]
fn removed_station_keeps_its_reviews_and_gets_no_more() {
    let kiosk = KioskFixture::new();
    let id = kiosk.add_station("Bar").unwrap();
    kiosk.submit_text("Good", Some(id));
    assert!(kiosk.add_station(" bar ").is_err() && kiosk.rename_station(id, " ").is_err());
    kiosk.rename_station(id, "Terrace").unwrap();
    kiosk.remove_station(id).unwrap();
    assert_eq!([id, StationId(7)].map(|id| kiosk.submit_text("Good", Some(id)).station), [None; 2]);
    assert_eq!(kiosk.store.count_station_reviews(None, Some(id)).unwrap().review_count, 1);
    assert_eq!(kiosk.add_station("Terrace").unwrap(), id);
}
