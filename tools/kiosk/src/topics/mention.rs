//! The topics of one review, as detected and as the owner sees them. The database stores these
//! types as JSON.

use std::collections::BTreeMap;

use lexmote_core::Polarity;
use serde::{Deserialize, Serialize};

use super::TopicId;
use crate::string_enum::string_enum;

string_enum! {
    /// What a review says of one topic.
    TopicPolarity { Complaint = "complaint", Praise = "praise", Neutral = "neutral" }
}

impl From<Polarity> for TopicPolarity {
    fn from(polarity: Polarity) -> Self {
        match polarity {
            Polarity::Negative => Self::Complaint,
            Polarity::Neutral => Self::Neutral,
            Polarity::Positive => Self::Praise,
        }
    }
}

impl TopicPolarity {
    /// Where clauses disagree about a topic, the highest priority applies.
    fn get_priority(self) -> u8 {
        match self {
            Self::Neutral => 0,
            Self::Praise => 1,
            Self::Complaint => 2,
        }
    }
}

/// The owner's corrections of one review. `None` means that it is not about that topic.
pub(crate) type Corrections = BTreeMap<TopicId, Option<TopicPolarity>>;

/// One or two words that identify a topic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Phrase {
    /// The stems, separated by a space.
    pub(crate) key: String,
    /// The review's spelling, in lower case.
    pub(crate) text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mention {
    pub(crate) topic: TopicId,
    pub(crate) polarity: TopicPolarity,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_corrected: bool,
    /// Their keys are distinct.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) phrases: Vec<Phrase>,
}

/// The topics in a text, before stars, labels and corrections apply.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DetectedTopics {
    /// One for each topic.
    pub(crate) mentions: Vec<Mention>,
    /// Whether the text has a mention and only one clause.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_single_clause: bool,
}

impl DetectedTopics {
    /// Records a clause about `topic`. A complaint replaces praise, which replaces a neutral clause.
    pub(crate) fn add_clause(
        &mut self,
        topic: &str,
        polarity: TopicPolarity,
        phrases: Vec<Phrase>,
    ) {
        let Some(mention) = self.mentions.iter_mut().find(|mention| mention.topic == topic) else {
            let topic = topic.into();
            return self.mentions.push(Mention { topic, polarity, is_corrected: false, phrases });
        };
        if polarity.get_priority() > mention.polarity.get_priority() {
            mention.polarity = polarity;
            mention.phrases = phrases;
        } else if polarity == mention.polarity {
            for phrase in phrases {
                if mention.phrases.iter().all(|known| known.key != phrase.key) {
                    mention.phrases.push(phrase);
                }
            }
        }
    }

    /// Returns the mentions of a review whose category implies `review_polarity`.
    ///
    /// That polarity overrides a single clause if it `is_certain`, and otherwise applies to neutral
    /// mentions, unless another mention accounts for it. `corrections` override both.
    pub(crate) fn resolve_mentions(
        &self,
        review_polarity: TopicPolarity,
        is_certain: bool,
        corrections: &Corrections,
    ) -> Vec<Mention> {
        let mut mentions = self.mentions.clone();
        let is_explained = mentions.iter().any(|mention| mention.polarity == review_polarity);
        for mention in &mut mentions {
            if is_certain && self.is_single_clause
                || !is_explained && mention.polarity == TopicPolarity::Neutral
            {
                mention.polarity = review_polarity;
            }
        }
        for (topic, &correction) in corrections {
            let index = mentions.iter().position(|mention| mention.topic == *topic);
            let phrases = index.map(|index| mentions.remove(index).phrases).unwrap_or_default();
            if let Some(polarity) = correction {
                let mention =
                    Mention { topic: topic.clone(), polarity, is_corrected: true, phrases };
                mentions.insert(index.unwrap_or(mentions.len()), mention);
            }
        }
        mentions
    }
}

#[cfg(test)]
mod tests {
    use super::TopicPolarity::*;
    use super::*;

    #[test]
    fn review_polarity_applies_only_where_the_clauses_do_not_decide() {
        for (clauses, review_polarity, is_certain, expected) in [
            (&[Praise][..], Complaint, true, &[Complaint][..]),
            (&[Praise], Complaint, false, &[Praise]),
            (&[Praise, Neutral], Complaint, true, &[Praise, Complaint]),
            (&[Neutral, Complaint], Complaint, true, &[Neutral, Complaint]),
            (&[Praise, Complaint], Praise, true, &[Praise, Complaint]),
        ] {
            let is_single_clause = clauses.len() == 1;
            let mut detected = DetectedTopics { is_single_clause, ..Default::default() };
            for (topic, &polarity) in ["food", "staff"].into_iter().zip(clauses) {
                detected.add_clause(topic, polarity, Vec::new());
            }
            let mentions =
                detected.resolve_mentions(review_polarity, is_certain, &Corrections::new());
            let polarities: Vec<_> = mentions.iter().map(|mention| mention.polarity).collect();
            assert_eq!(polarities, expected, "{clauses:?}");
        }
    }
}
