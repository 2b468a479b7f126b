//! Learns, from the owner's corrections, the words that add a topic to a clause or remove it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{ContentWord, Corrections, TopicId};
use crate::significance::Proportion;
use crate::terms::hash_text;

/// The number of corrections that must share a keyword.
const MIN_CORRECTION_COUNT: usize = 2;
/// Texts without the word that are added to the baseline, so that a new kiosk can learn.
const PRIOR_TEXT_COUNT: usize = 100;

/// A review that keywords are learnt from. One with no corrections serves as the baseline.
pub(crate) struct KeywordExample {
    pub(crate) stems: BTreeSet<String>,
    /// The topics that are detected without any keywords.
    pub(crate) detected: BTreeSet<TopicId>,
    pub(crate) corrections: Corrections,
}

/// Keyed by the hash of a stem, so that no word of a deleted review remains in it.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TopicKeywords(BTreeMap<u64, BTreeMap<TopicId, bool>>);

impl TopicKeywords {
    pub(crate) fn learn(examples: &[KeywordExample]) -> Self {
        let mut keywords = Self::default();
        let topics = examples.iter().flat_map(|example| example.corrections.keys());
        for topic in topics.collect::<BTreeSet<_>>() {
            for is_added in [true, false] {
                for stem in select_stems(examples, topic, is_added) {
                    keywords.0.entry(hash_text(stem)).or_default().insert(topic.clone(), is_added);
                }
            }
        }
        keywords
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        serde_json::json!(self).to_string().into_bytes()
    }

    /// Parses the output of [`Self::encode`].
    pub(crate) fn decode(bytes: &[u8]) -> std::io::Result<Self> {
        Ok(serde_json::from_slice(bytes)?)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn count_keywords(&self) -> usize {
        self.0.len()
    }

    /// Adds and removes the `topics` of a clause with `words`. Each topic has the words that
    /// identify it.
    pub(crate) fn apply<'a>(
        &'a self,
        words: &'a [ContentWord],
        topics: &mut Vec<(&'a str, Vec<&'a ContentWord>)>,
    ) {
        if self.is_empty() {
            return;
        }
        for word in words {
            for (topic, &is_added) in self.0.get(&hash_text(&word.stem)).into_iter().flatten() {
                if !is_added {
                    topics.retain(|(id, _)| id != topic);
                } else if topics.iter().all(|(id, _)| id != topic) {
                    topics.push((topic, vec![word]));
                }
            }
        }
    }
}

/// Greedily covers the corrections that add `topic`, or remove it, with stems. A stem must be
/// significantly more frequent in them than in the baseline, and contradict no correction.
fn select_stems<'a>(examples: &'a [KeywordExample], topic: &str, is_added: bool) -> Vec<&'a str> {
    let mut errors = Vec::new();
    let mut contradictions = Vec::new();
    let mut baseline = Vec::new();
    for example in examples {
        let would_change = example.detected.contains(topic) != is_added;
        match example.corrections.get(topic).map(Option::is_some) {
            Some(has_topic) if has_topic != is_added => contradictions.push(&example.stems),
            Some(_) if would_change => errors.push(&example.stems),
            None if would_change => baseline.push(&example.stems),
            _ => {}
        }
    }
    let contradiction_counts = count_stems(&contradictions);
    let baseline_counts = count_stems(&baseline);
    let mut stems = Vec::new();
    loop {
        let mut candidates = count_stems(&errors);
        candidates.retain(|stem, count| {
            *count >= MIN_CORRECTION_COUNT && !contradiction_counts.contains_key(stem)
        });
        let test_stem = |(&stem, &count): (&&'a str, &usize)| {
            let baseline = Proportion {
                count: baseline_counts.get(stem).copied().unwrap_or(0),
                total: baseline.len() + PRIOR_TEXT_COUNT,
            };
            let proportion = Proportion { count, total: errors.len() };
            Some((proportion.test_increase(baseline, candidates.len())?, stem))
        };
        let significant = candidates.iter().filter_map(test_stem);
        let Some((_, stem)) = significant.min_by(|left, right| left.0.total_cmp(&right.0)) else {
            return stems;
        };
        errors.retain(|stems| !stems.contains(stem));
        stems.push(stem);
    }
}

/// Returns the number of `texts` that contain each stem.
fn count_stems<'a>(texts: &[&'a BTreeSet<String>]) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    for stem in texts.iter().copied().flatten() {
        *counts.entry(stem.as_str()).or_default() += 1;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::topics::TopicPolarity;

    /// `has_topic` is the owner's correction of the topic `noise`, if there is one.
    fn create_example(text: &str, is_detected: bool, has_topic: Option<bool>) -> KeywordExample {
        let correction = has_topic.map(|has_topic| has_topic.then_some(TopicPolarity::Complaint));
        KeywordExample {
            stems: text.split(' ').map(String::from).collect(),
            detected: is_detected.then(|| "noise".into()).into_iter().collect(),
            corrections: correction
                .map(|polarity| ("noise".into(), polarity))
                .into_iter()
                .collect(),
        }
    }

    #[test]
    fn keyword_is_shared_distinctive_and_uncontradicted() {
        let mut examples = Vec::from_iter((0..50).map(|_| create_example("really", false, None)));
        examples.extend([
            create_example("really jukebox again", false, Some(true)),
            create_example("really jukebox again", false, Some(true)),
            create_example("really drill", false, Some(true)),
            create_example("again loud shirt", true, Some(false)),
            create_example("bright shirt", true, Some(false)),
        ]);
        assert_eq!(select_stems(&examples, "noise", true), ["jukebox"]);
        assert_eq!(select_stems(&examples, "noise", false), ["shirt"]);
    }
}
