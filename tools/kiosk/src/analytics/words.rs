//! Compares the word frequencies of the last week with those of the four weeks before, in
//! each language.

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use crate::error::Result;
use crate::models::{LanguageModel, ModelSet};
use crate::significance::Proportion;
use crate::store::Store;
use crate::terms::for_each_word;
use crate::topics::is_stop_word;

const WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);
/// The maximum number of reviews that are read from each period.
const MAX_SAMPLE_SIZE: usize = 2000;
/// The minimum number of reviews in each period for a comparison.
const MIN_SAMPLE_SIZE: usize = 10;
/// The minimum number of recent reviews that contain a rising word.
const MIN_REVIEW_COUNT: usize = 3;
/// The minimum fraction of recent reviews that contain a rising word.
const MIN_FREQUENCY: f64 = 0.01;
/// The increase in the fraction of out-of-vocabulary letters that is reported as drift.
const DRIFT_THRESHOLD: f64 = 0.08;
const MAX_LISTED_WORDS: usize = 12;

/// The words that became more frequent, and any vocabulary drift.
#[derive(Default, Serialize)]
pub(crate) struct WordTrends {
    /// Whether both periods have at least `MIN_SAMPLE_SIZE` reviews.
    #[serde(rename = "is_enough")]
    has_enough_reviews: bool,
    #[serde(rename = "rising")]
    rising_words: Vec<WordStats>,
    drift: Option<Drift>,
}

#[derive(Clone, Default, Serialize)]
struct WordStats {
    text: String,
    #[serde(rename = "reviews")]
    review_count: usize,
    #[serde(rename = "complaints")]
    complaint_count: usize,
    /// The fraction of recent reviews that contain the word.
    #[serde(rename = "share")]
    frequency: f64,
    #[serde(rename = "earlier_share")]
    earlier_frequency: f64,
    /// The number, from 1, of the last review that was counted.
    #[serde(skip)]
    last_review_number: usize,
}

impl WordStats {
    /// Counts review `number` once, however often the word occurs in it.
    fn count_review(&mut self, number: usize, is_complaint: bool) {
        if std::mem::replace(&mut self.last_review_number, number) != number {
            self.review_count += 1;
            self.complaint_count += usize::from(is_complaint);
        }
    }
}

/// An increase in the fraction of letters that are outside their models' vocabulary.
#[derive(Serialize)]
struct Drift {
    #[serde(rename = "unknown")]
    unknown_fraction: f64,
    /// The earlier fraction of each language, weighted by its recent letters.
    #[serde(rename = "earlier_unknown")]
    earlier_unknown_fraction: f64,
    #[serde(rename = "words")]
    unknown_words: Vec<String>,
}

/// The word statistics of one period's reviews in one language.
#[derive(Default)]
struct PeriodStats {
    /// Keyed by normalized spelling.
    words: HashMap<String, WordStats>,
    review_count: usize,
    letter_count: u32,
    /// The number of letters that are outside the model's vocabulary.
    unknown_letter_count: u32,
}

impl PeriodStats {
    /// Returns the statistics for each language code. A text that no model knows counts for the
    /// default one. `texts` holds each review's text, and whether it is a complaint.
    fn compute<'a>(texts: &[(String, bool)], models: &'a ModelSet) -> HashMap<&'a str, Self> {
        let mut stats = HashMap::<_, Self>::new();
        for (text, is_complaint) in texts {
            let model = models.select_or_default(text);
            stats.entry(model.language.as_str()).or_default().add_review(
                text,
                *is_complaint,
                model,
            );
        }
        stats
    }

    fn add_review(&mut self, text: &str, is_complaint: bool, model: &LanguageModel) {
        self.review_count += 1;
        for_each_word(text, |occurrence| match self.words.get_mut(&occurrence.joined) {
            Some(word) => word.count_review(self.review_count, is_complaint),
            None if occurrence.joined.is_empty() => {}
            None => {
                let spelling = text.get(occurrence.span.clone()).unwrap_or_default();
                let mut word = WordStats { text: spelling.to_lowercase(), ..WordStats::default() };
                word.count_review(self.review_count, is_complaint);
                self.words.insert(occurrence.joined.clone(), word);
            }
        });
        let stats = model.sentiment.compute_text_stats(text);
        self.letter_count += stats.letter_count;
        self.unknown_letter_count += stats.letter_count.saturating_sub(stats.known_letter_count);
    }

    fn get_unknown_fraction(&self) -> f64 {
        f64::from(self.unknown_letter_count) / f64::from(self.letter_count.max(1))
    }

    fn get_proportion(&self, word: &str) -> Proportion {
        let count = self.words.get(word).map_or(0, |word| word.review_count);
        Proportion { count, total: self.review_count }
    }
}

/// The two periods of a language that has enough earlier reviews to compare with.
struct Comparison<'a> {
    model: &'a LanguageModel,
    recent: PeriodStats,
    earlier: PeriodStats,
}

impl WordTrends {
    /// Compares the 7 days before `end` (exclusive) with the 4 weeks before those. Each language
    /// is compared with itself, so that a change in the mix of languages is not reported.
    pub(crate) fn compute(store: &Store, models: &ModelSet, end: Timestamp) -> Result<Self> {
        let recent = store.list_recent_texts(end - WEEK..end, MAX_SAMPLE_SIZE)?;
        let earlier = store.list_recent_texts(end - WEEK * 5..end - WEEK, MAX_SAMPLE_SIZE)?;
        if recent.len().min(earlier.len()) < MIN_SAMPLE_SIZE {
            return Ok(Self::default());
        }
        let mut recent = PeriodStats::compute(&recent, models);
        let mut earlier = PeriodStats::compute(&earlier, models);
        let comparisons = Vec::from_iter(models.list().iter().filter_map(|model| {
            let earlier = earlier.remove(model.language.as_str())?;
            let recent = recent.remove(model.language.as_str())?;
            (earlier.review_count >= MIN_SAMPLE_SIZE).then_some(Comparison {
                model,
                recent,
                earlier,
            })
        }));
        Ok(Self {
            has_enough_reviews: !comparisons.is_empty(),
            rising_words: find_rising_words(&comparisons),
            drift: Drift::find(&comparisons),
        })
    }
}

impl Drift {
    fn find(comparisons: &[Comparison<'_>]) -> Option<Self> {
        let letter_count: u32 =
            comparisons.iter().map(|comparison| comparison.recent.letter_count).sum();
        let mut unknown_fraction = 0.0;
        let mut earlier_unknown_fraction = 0.0;
        for Comparison { recent, earlier, .. } in comparisons {
            let weight = f64::from(recent.letter_count) / f64::from(letter_count.max(1));
            unknown_fraction += weight * recent.get_unknown_fraction();
            earlier_unknown_fraction += weight * earlier.get_unknown_fraction();
        }
        (unknown_fraction >= earlier_unknown_fraction + DRIFT_THRESHOLD).then(|| Self {
            unknown_fraction,
            earlier_unknown_fraction,
            unknown_words: find_unknown_words(comparisons),
        })
    }
}

/// Returns the words whose frequency has at least doubled, significantly; the lowest p-value first.
fn find_rising_words(comparisons: &[Comparison<'_>]) -> Vec<WordStats> {
    let mut candidates = Vec::new();
    for Comparison { model, recent, earlier } in comparisons {
        for (key, word) in &recent.words {
            if word.review_count >= MIN_REVIEW_COUNT && !is_stop_word(key, &model.language) {
                candidates.push((word, recent.get_proportion(key), earlier.get_proportion(key)));
            }
        }
    }
    let test_word = |&(word, recent, earlier): &(&WordStats, Proportion, Proportion)| {
        let frequency = recent.to_fraction();
        let earlier_frequency = earlier.to_fraction();
        if frequency < MIN_FREQUENCY.max(2.0 * earlier_frequency) {
            return None;
        }
        let p_value = recent.test_increase(earlier, candidates.len())?;
        Some((p_value, WordStats { frequency, earlier_frequency, ..word.clone() }))
    };
    let mut words: Vec<_> = candidates.iter().filter_map(test_word).collect();
    words.sort_by(|left, right| {
        left.0.total_cmp(&right.0).then_with(|| left.1.text.cmp(&right.1.text))
    });
    words.into_iter().take(MAX_LISTED_WORDS).map(|(_, word)| word).collect()
}

/// Returns the most frequent recent words that are not fully in their model's vocabulary.
fn find_unknown_words(comparisons: &[Comparison<'_>]) -> Vec<String> {
    let mut words = Vec::from_iter(comparisons.iter().flat_map(|comparison| {
        comparison.recent.words.values().map(|word| (word, &comparison.model.sentiment))
    }));
    words.sort_by_key(|(word, _)| (std::cmp::Reverse(word.review_count), &word.text));
    let unknown_words = words.into_iter().filter(|(word, model)| {
        let stats = model.compute_text_stats(&word.text);
        stats.known_letter_count < stats.letter_count
    });
    unknown_words.take(MAX_LISTED_WORDS).map(|(word, _)| word.text.clone()).collect()
}
