//! How a label column's values become a model's classes.

mod class_weights;
mod derive;
mod ground_truth;
mod multi_label;
mod numbers;

pub use class_weights::ClassWeights;
pub use ground_truth::GroundTruth;
use serde::{Deserialize, Serialize};

use super::limits;
use super::numbers::parse_number;
use super::stars::{POLARITIES, StarScale};
use crate::label_keys::{compare_label_keys, normalize_label};
use crate::profiling::names::ColumnName;

const MBTI_AXES: [[&str; 2]; 4] = [["E", "I"], ["N", "S"], ["F", "T"], ["J", "P"]];
const PERSONALITY_TRAITS: &str = "cext cneu cagr ccon copn sext sneu sagr scon sopn extraversion \
    extroversion neuroticism agreeableness conscientiousness openness personality mbti";

/// The label of the class for texts that hold no opinion.
pub const NON_INTERPRETIVE_LABEL: &str = "non-interpretive";

/// Returns whether `label` is [`NON_INTERPRETIVE_LABEL`], ignoring case, spaces, hyphens and
/// underscores.
pub fn is_non_interpretive(label: &str) -> bool {
    label.replace(['-', '_', ' '], "").eq_ignore_ascii_case("noninterpretive")
}

/// How a value becomes a label.
// Models store the index of a variant, so new variants go last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Rule {
    /// The value is the label.
    Same,
    /// Out of five, under three stars is negative, under four neutral, and the rest positive.
    Stars,
    /// This letter, from 0, of an MBTI type.
    MbtiAxis(u8),
    /// A score belongs to the class after every cut-point that it exceeds.
    Cuts(Vec<f64>),
    /// [`Rule::Stars`] for ratings on another scale.
    StarsOutOf(StarScale),
    /// The task is one label of multi-label data, and has that label's name. Its classes are `0`
    /// and `1`, for rows without and with the label.
    MultiLabel {
        /// The character at which the cells of the training set were split, if any.
        separator: Option<char>,
    },
}

impl Rule {
    /// Returns whether the task is one label of multi-label data.
    pub fn is_multi_label(&self) -> bool {
        matches!(self, Self::MultiLabel { .. })
    }

    /// Returns the character between the labels of a cell, if the rule splits cells.
    pub fn label_separator(&self) -> Option<char> {
        if let Self::MultiLabel { separator } = *self { separator } else { None }
    }

    /// The rule for ratings on `scale`.
    pub fn from_star_scale(scale: StarScale) -> Self {
        if scale == StarScale::Five { Self::Stars } else { Self::StarsOutOf(scale) }
    }

    /// The scale of the ratings that the rule reads, if it reads ratings.
    pub fn star_scale(&self) -> Option<StarScale> {
        match *self {
            Self::Stars => Some(StarScale::Five),
            Self::StarsOutOf(scale) => Some(scale),
            _ => None,
        }
    }
}

/// One task of a model, and where its labels come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskSpec {
    /// The task's name.
    pub name: String,
    /// The name of its label column. For multi-label data, the names of all, joined by commas.
    pub column: String,
    /// How that column's values become labels.
    pub rule: Rule,
    /// Its labels, in class order.
    pub labels: Vec<String>,
}

impl TaskSpec {
    /// Adds a class for texts that hold no opinion, unless the task has one or is multi-label.
    pub fn add_non_interpretive(&mut self) {
        if !self.rule.is_multi_label()
            && self.labels.len() < limits::MAX_CLASS_COUNT
            && !self.labels.iter().any(|label| is_non_interpretive(label))
        {
            // The labels of scores are found by index, so they must stay first.
            let is_before = |label: &String| {
                matches!(self.rule, Rule::Cuts(_))
                    || compare_label_keys(&normalize_label(label), NON_INTERPRETIVE_LABEL).is_lt()
            };
            self.labels
                .insert(self.labels.partition_point(is_before), NON_INTERPRETIVE_LABEL.into());
        }
    }

    /// Whether the task is MBTI or an axis of it, or is named as a trait of the Big Five.
    pub fn is_personality(&self) -> bool {
        let column_key = normalize_label(&self.column);
        matches!(self.rule, Rule::MbtiAxis(_))
            || self.labels.iter().all(|label| get_mbti_letter(label, 0).is_some())
            || PERSONALITY_TRAITS.split(' ').chain(["agr", "opn"]).any(|name| name == column_key)
            || ColumnName::parse(&self.column).contains_any(&[PERSONALITY_TRAITS])
    }

    /// The label for a cell with this `value`, or `None` if the rule cannot read it.
    pub(crate) fn map_value_to_label(&self, value: &str) -> Option<String> {
        let label = match &self.rule {
            Rule::Same | Rule::MultiLabel { .. } => value,
            Rule::MbtiAxis(axis) => get_mbti_letter(value, usize::from(*axis))?,
            Rule::Cuts(cuts) => self.get_bin_label(cuts, parse_number(value)?)?,
            rule => match rule.star_scale()?.parse_stars(value)? {
                ..3 => POLARITIES[0],
                3 => POLARITIES[1],
                _ => POLARITIES[2],
            },
        };
        Some(label.into())
    }

    fn get_bin_label(&self, cuts: &[f64], score: f64) -> Option<&str> {
        self.labels.get(cuts.partition_point(|&cut| cut < score)).map(String::as_str)
    }
}

/// The letter of `INTJ`, `intj` or `INTJ-A` on `axis`.
pub(super) fn get_mbti_letter(value: &str, axis: usize) -> Option<&'static str> {
    let value = normalize_label(value).to_uppercase();
    let letters = value.strip_suffix("-A").or(value.strip_suffix("-T")).unwrap_or(&value);
    let get_letter = |axis: usize| {
        MBTI_AXES
            .get(axis)?
            .iter()
            .copied()
            .find(|&letter| letters.get(axis..=axis) == Some(letter))
    };
    get_letter(axis).filter(|_| letters.len() == 4 && (0..4).all(|axis| get_letter(axis).is_some()))
}
