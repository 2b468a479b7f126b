//! Several languages in one kiosk, and the owner's own model.

use jiff::{SignedDuration, Timestamp};
use lexmote_train::data::{Dataset, ReadOptions};
use lexmote_train::{Options, train};

use super::*;
use crate::analytics::WordTrends;
use crate::review::Category;

const SPANISH_COMPLAINT: &str = "La comida estaba fría y era horrible";

#[test]
fn review_goes_to_the_model_that_knows_it() {
    let kiosk = KioskFixture::new();
    kiosk.apply_startup_options(None, Some("id"), None, None).unwrap();
    for (text, language, category) in [
        ("The food was cold and horrible", Some("en"), Category::Complaints),
        ("Makanannya tidak enak dan mengecewakan", Some("id"), Category::Complaints),
        (SPANISH_COMPLAINT, Some("es"), Category::Complaints),
        ("Das Essen war kalt und schlecht", Some("de"), Category::Complaints),
        ("Le repas était froid et très mauvais", Some("fr"), Category::Complaints),
        ("A comida estava fria e muito ruim", Some("pt"), Category::Complaints),
        ("Jedzenie było zimne i okropne", None, Category::Unsure),
    ] {
        let review = kiosk.submit_text(text, None);
        assert_eq!(
            (review.language.as_deref(), review.get_category()),
            (language, category),
            "{text}"
        );
    }
    assert_eq!(kiosk.find_reviews("", &create_complaint_filter("food", None)).len(), 6);

    kiosk.apply_startup_options(None, None, Some(&["de".into(), "en".into()]), None).unwrap();
    assert_eq!(kiosk.get_config().settings.list_languages(), ["de", "en"]);
    assert_eq!(kiosk.submit_text(SPANISH_COMPLAINT, None).get_category(), Category::Unsure);
    assert!(kiosk.apply_startup_options(None, None, Some(&["xx".into()]), None).is_err());
}

#[test]
fn change_in_the_mix_of_languages_is_neither_drift_nor_rising_words() {
    let kiosk = KioskFixture::new();
    let english = "The staff were very friendly";
    let spanish = "Los camareros de Zugarramurdi fueron muy amables";
    for (text, days_ago, count) in
        [(english, 20, 60), (spanish, 20, 10), (english, 1, 10), (spanish, 1, 60)]
    {
        kiosk.add_texts(vec![(text, days_ago, None); count]);
    }
    let end = Timestamp::now() + SignedDuration::from_secs(1);
    let words = WordTrends::compute(&kiosk.store, &kiosk.get_config().models, end).unwrap();
    let expected = serde_json::json!({ "is_enough": true, "rising": [], "drift": null });
    assert_eq!(serde_json::json!(words), expected);
}

#[test]
fn retraining_changes_only_the_language_of_the_labelled_reviews() {
    let kiosk = KioskFixture::new();
    let nouns = ["tabla", "rampa", "rueda", "pista", "clase", "tienda", "camiseta", "barra"];
    let reviews = Vec::from_iter((0..48).map(|index| {
        let (opinion, stars) =
            if index < 16 { ("es una maravilla de chapuza", 1) } else { ("es la leche", 5) };
        let text = format!("La {} del día {} {opinion}", nouns[index % 8], index / 8);
        Review { stars: Some(stars), ..create_review(&text, 0) }
    }));
    kiosk.store.add_reviews(&reviews).unwrap();
    kiosk.finish_backfill();
    let english_model = kiosk.get_config().get_model_bytes("en");

    let [outcome] = &kiosk.retrain_models()[..] else { panic!("expected one outcome") };
    assert_eq!((outcome.target.as_str(), &outcome.reason), ("es", &None));
    assert_eq!(kiosk.get_config().get_model_bytes("en"), english_model);
    for text in ["La piscina es una maravilla de chapuza", SPANISH_COMPLAINT] {
        let review = kiosk.submit_text(text, None);
        assert_eq!(
            (review.language.as_deref(), review.get_category()),
            (Some("es"), Category::Complaints),
            "{text}: {:?}",
            review.prediction
        );
    }
}

#[test]
fn model_with_a_topic_task_adds_its_topic() {
    let kiosk = KioskFixture::new();
    let mut csv = String::from("text,sentiment,kennel\n");
    for index in 0..120 {
        let (subject, is_kennel) = [("kennel", "yes"), ("bicycle", "no")][index % 2];
        let (opinion, label) = [("awful", "negative"), ("lovely", "positive")][index / 2 % 2];
        csv += &format!("The {subject} was {opinion} {index},{label},{is_kennel}\n");
    }
    let path = kiosk.directory.path().join("reviews.csv");
    std::fs::write(&path, csv).unwrap();
    let options =
        ReadOptions { labels: vec!["kennel".into(), "sentiment".into()], ..Default::default() };
    let model = train(&Dataset::read(path, &options).unwrap(), None, &Options::default()).unwrap();
    kiosk.apply_startup_options(None, None, None, Some(("model.lxm".into(), model.bytes))).unwrap();

    let review = kiosk.submit_text("The kennel was awful", None);
    assert_eq!(review.get_category(), Category::Complaints);
    assert!(kiosk.format_mentions(review.id).contains(&"kennel:complaint".into()));
}
