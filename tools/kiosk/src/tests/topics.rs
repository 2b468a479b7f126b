//! Mentions, the owner's corrections, and the owner's topics.

use super::*;
use crate::review::Label;
use crate::topics::TOPIC_MODEL_KEY;

#[test]
fn corrections_survive_reclassification_and_relabelling() {
    let kiosk = KioskFixture::new();
    let id = kiosk.submit_text("Lovely coffee, but the toilets were filthy", None).id;
    let detected = kiosk.format_mentions(id);
    assert!(
        ["cleanliness:complaint", "food:praise"]
            .iter()
            .all(|name| detected.contains(&name.to_string()))
    );

    kiosk.correct_topic(id, "food", None).unwrap();
    kiosk.correct_topic(id, "staff", Some(TopicPolarity::Complaint)).unwrap();
    assert!(kiosk.correct_topic(id, "unknown", None).is_err());
    let corrected = kiosk.format_mentions(id);
    assert!(
        corrected.contains(&"staff:complaint".into()) && !corrected.contains(&"food:praise".into())
    );
    kiosk.add_topic("Parking", "parking").unwrap();
    kiosk.finish_backfill();
    kiosk.store.update_reviews(&[id], |review| review.label = Some(Label::Positive)).unwrap();
    assert_eq!(kiosk.format_mentions(id), corrected);

    kiosk.clear_topic_corrections(id).unwrap();
    assert_eq!(kiosk.format_mentions(id), detected);
}

#[test]
fn owner_topic_applies_to_past_reviews_until_it_is_removed() {
    let kiosk = KioskFixture::new();
    let texts =
        ["Parking was a terrible nightmare", "The waiter was slow and rude", "Awful garage"];
    let ids = texts.map(|text| kiosk.submit_text(text, None).id);
    kiosk.finish_backfill();
    let topic = kiosk
        .add_topic(" Car  park ", "slow car park barrier\nslow to park\n\nno parking spaces")
        .unwrap();
    let list_texts = || {
        kiosk.finish_backfill();
        let reviews = kiosk.find_reviews("", &create_complaint_filter(&topic, None));
        Vec::from_iter(reviews.into_iter().map(|review| review.text))
    };
    assert_eq!(kiosk.get_backfill_progress().unwrap(), Some(0.0));
    assert_eq!(list_texts(), [texts[0]]);
    assert_eq!(kiosk.get_backfill_progress().unwrap(), None);
    assert!(kiosk.format_mentions(ids[0]).contains(&"Car park:complaint".into()));

    for (name, examples) in
        [("car PARK", "car"), ("Food", "soup"), ("", "car"), ("A", ""), ("A", "it is")]
    {
        assert!(kiosk.add_topic(name, examples).is_err(), "{name}: {examples}");
    }
    assert!(kiosk.remove_topic("food").is_err());
    kiosk.update_topic(&topic, "Garage", "garages").unwrap();
    assert_eq!(list_texts(), [texts[2]]);
    kiosk.remove_topic(&topic).unwrap();
    assert!(kiosk.rank_days(None).iter().all(|summary| summary.topic != topic));
    assert!(list_texts().is_empty());
}

#[test]
fn retraining_learns_from_corrections() {
    let kiosk = KioskFixture::new();
    let past_id = kiosk.submit_text("I hate the tombola", None).id;
    let has_price = |id| kiosk.format_mentions(id).contains(&"price:complaint".into());
    for text in ["The tombola was terrible", "Awful tombola again", "What a bad tombola"] {
        let id = kiosk.submit_text(text, None).id;
        kiosk.correct_topic(id, "price", Some(TopicPolarity::Complaint)).unwrap();
    }
    assert!(!has_price(past_id));

    let [outcome] = &kiosk.retrain_models()[..] else { panic!("expected one outcome") };
    assert_eq!((outcome.target.as_str(), &outcome.reason), (TOPIC_MODEL_KEY, &None));
    kiosk.finish_backfill();
    assert!(has_price(past_id) && has_price(kiosk.submit_text("Horrible tombola", None).id));
    assert!(!has_price(kiosk.submit_text("The waiter was terrible", None).id));
    assert!(!kiosk.retrain_models()[0].is_adopted);

    kiosk.update_config(|store, _| store.remove_latest_model(TOPIC_MODEL_KEY)).unwrap();
    kiosk.finish_backfill();
    assert!(!has_price(past_id));
}
