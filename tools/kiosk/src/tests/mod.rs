//! Tests of a whole kiosk, without its web server.

mod languages;
mod ranking;
mod storage;
mod topics;
mod web_hook;

use std::ops::Deref;

use jiff::ToSpan;
use tempfile::TempDir;

use crate::analytics::{TopicSummary, get_today, rank_topics};
use crate::kiosk::{Retraining, RetrainingOutcome, Submission};
use crate::review::tests::create_review;
use crate::review::{Review, ReviewId};
use crate::station::StationId;
use crate::store::{ReviewFilter, TopicFilter};
use crate::topics::TopicPolarity;
use crate::{Folders, Kiosk};

/// A kiosk in a temporary directory.
struct KioskFixture {
    kiosk: std::sync::Arc<Kiosk>,
    directory: TempDir,
}

impl Deref for KioskFixture {
    type Target = Kiosk;

    fn deref(&self) -> &Kiosk {
        &self.kiosk
    }
}

impl KioskFixture {
    fn new() -> Self {
        Self::open(TempDir::new().unwrap())
    }

    fn open(directory: TempDir) -> Self {
        Self { kiosk: Kiosk::open(&Folders::at(directory.path())).unwrap().into(), directory }
    }

    fn restart(self) -> Self {
        drop(self.kiosk);
        Self::open(self.directory)
    }

    fn submit_text(&self, text: &str, station: Option<StationId>) -> Review {
        let submission = Submission { text: text.into(), stars: None, is_burst: false, station };
        self.submit_review(&crate::names::generate_id().to_string(), submission).unwrap()
    }

    /// Stores a review for each text, number of days ago and station.
    fn add_texts<T: AsRef<str>>(
        &self,
        rows: impl IntoIterator<Item = (T, i64, Option<StationId>)>,
    ) {
        let config = self.get_config();
        let reviews = Vec::from_iter(rows.into_iter().map(|(text, days_ago, station)| {
            let id = ReviewId::from_parts(&[&crate::names::generate_id().to_string()]);
            let mut review = Review { id, station, ..create_review(text.as_ref(), days_ago) };
            config.models.analyze(&review.text).apply_to(&mut review);
            review
        }));
        self.store.add_reviews(&reviews).unwrap();
    }

    fn finish_backfill(&self) {
        while self.advance_backfill().unwrap() {}
    }

    fn retrain_models(&self) -> Vec<RetrainingOutcome> {
        crate::retrain::start_retraining(self.kiosk.clone()).unwrap();
        loop {
            if let Retraining::Finished(outcomes) = &*self.retraining.lock() {
                return outcomes.clone();
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }

    /// Ranks the topics of the last `day_count` days, or of all reviews.
    fn rank_days(&self, day_count: Option<i64>) -> Vec<TopicSummary> {
        let days = day_count.map(|count| get_today() - (count - 1).days()..=get_today());
        rank_topics(&self.store, &self.get_config(), days, None).unwrap()
    }

    fn find_reviews(&self, words: &str, filter: &ReviewFilter) -> Vec<Review> {
        let found = self.store.prepare_search(words).unwrap().list_reviews(filter, 10_000);
        found.unwrap().into_iter().map(|stored| stored.review).collect()
    }

    /// Returns the mentions of the review `id`, as in `food:praise`, sorted.
    fn format_mentions(&self, id: ReviewId) -> Vec<String> {
        let config = self.get_config();
        let mentions = config.list_mentions(&self.store.find_review(id).unwrap().unwrap());
        let mut names = Vec::from_iter(mentions.iter().map(|mention| {
            let name = config.find_topic(&mention.topic).unwrap().get_name();
            format!("{name}:{}", mention.polarity.as_str())
        }));
        names.sort();
        names
    }
}

fn create_complaint_filter(topic: &str, phrase: Option<&str>) -> ReviewFilter {
    let polarity = Some(TopicPolarity::Complaint);
    let topic = TopicFilter { topic: topic.into(), polarity, phrase: phrase.map(String::from) };
    ReviewFilter { topic: Some(topic), ..ReviewFilter::default() }
}

/// Returns a seeded random review: an opinion of one subject, and a rarer remark.
fn generate_text(rng: &mut fastrand::Rng) -> String {
    let subjects =
        ["coffee", "soup", "waiter", "staff", "toilets", "music", "room", "prices", "view"];
    let opinions = ["lovely", "excellent", "great", "terrible", "awful"];
    let remark: String = (0..2)
        .map(|_| rng.choice(["ka", "lo", "mi", "tu", "ren", "sa", "vo", "ni"]).unwrap())
        .collect();
    let subject = rng.choice(subjects).unwrap();
    format!("The {subject} was {} when we came with {remark}", rng.choice(opinions).unwrap())
}
