//! Selects, among several models, the one that knows a text's language.

use super::language_identifier::{
    LANGUAGE_COUNT, LANGUAGE_IDENTIFIER, PerLanguage, compute_zipf_probability,
};
use crate::Language;
use crate::owned_model::OwnedModel;
use crate::pretrained::PretrainedModel;

/// The prior odds of a language that some model knows, against one that none knows.
const KNOWN_LANGUAGE_ODDS: f64 = 20.0;
/// The prior odds of a language of the first model. They decide words that languages share.
const FIRST_LANGUAGE_ODDS: f64 = 3.0 * KNOWN_LANGUAGE_ODDS;
/// A model knows a language if it knows this fraction of the occurrences of its marker words.
const MIN_MARKER_COVERAGE: f64 = 0.4;
/// It must also know this fraction of what it knows of its best language, since a large training
/// set contains a few foreign texts.
const MIN_RELATIVE_MARKER_COVERAGE: f64 = 0.8;
/// The vocabulary coverage at which a model of no identified language gets a text that a later
/// model knows the language of.
const MIN_UNIDENTIFIED_MODEL_COVERAGE: f64 = 0.6;
/// The vocabulary coverage at which a user's model gets a text that is in no model's language, as
/// jargon can seem to be.
const MIN_JARGON_COVERAGE: f64 = 0.9;

/// The result of [`ModelSelector::select`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selection {
    /// The model's index among those given to [`ModelSelector::new`].
    pub index: usize,
    /// The text's language, or `None` if the model was selected by its vocabulary alone.
    pub language: Option<Language>,
}

/// Assigns each text to the first of several models that knows it.
#[derive(Debug)]
pub struct ModelSelector {
    candidates: Vec<Candidate>,
    prior_odds: PerLanguage<f64>,
}

#[derive(Debug)]
struct Candidate {
    model: OwnedModel,
    is_built_in: bool,
    knows_language: PerLanguage<bool>,
    /// The languages of `knows_language` that have a [`Language`].
    languages: Vec<Language>,
}

impl ModelSelector {
    /// Creates a selector among `models`, which are in descending order of preference. The
    /// languages of a model that is not built in are inferred from its vocabulary.
    pub fn new<'a>(models: impl IntoIterator<Item = &'a OwnedModel>) -> Self {
        let candidates: Vec<Candidate> = models.into_iter().map(Candidate::new).collect();
        let prior_odds = std::array::from_fn(|language| {
            match candidates.iter().position(|candidate| candidate.knows_language[language]) {
                Some(0) => FIRST_LANGUAGE_ODDS,
                Some(_) => KNOWN_LANGUAGE_ODDS,
                None => 1.0,
            }
        });
        Self { candidates, prior_odds }
    }

    /// Returns the languages that the model at `index` knows.
    ///
    /// # Panics
    /// `index` is not less than the number of models.
    pub fn get_languages(&self, index: usize) -> &[Language] {
        &self.candidates[index].languages
    }

    /// Returns the first model that knows the language of `text` and does not abstain on it, or
    /// `None` if there is none. A text without words, such as an emoji, suits every language.
    pub fn select(&self, text: &str) -> Option<Selection> {
        let language = self.identify_language(text);
        self.candidates.iter().enumerate().find_map(|(index, candidate)| {
            let min_coverage = self.get_min_coverage(candidate, language)?;
            let known_language = language.filter(|&language| candidate.knows_language[language]);
            (candidate.compute_coverage(text)? >= min_coverage)
                .then(|| Selection { index, language: known_language.and_then(to_language) })
        })
    }

    fn identify_language(&self, text: &str) -> Option<usize> {
        let likelihoods = LANGUAGE_IDENTIFIER.compute_likelihoods(text)?;
        let compute_odds = |language: usize| likelihoods[language] * self.prior_odds[language];
        (0..LANGUAGE_COUNT).max_by(|&a, &b| compute_odds(a).total_cmp(&compute_odds(b)))
    }

    /// Returns the vocabulary coverage that `candidate` needs for a text in `language`, or `None`
    /// if no coverage suffices.
    fn get_min_coverage(&self, candidate: &Candidate, language: Option<usize>) -> Option<f64> {
        let Some(language) = language.filter(|&language| !candidate.knows_language[language])
        else {
            return Some(0.0);
        };
        let has_other_model = self.candidates.iter().any(|other| other.knows_language[language]);
        if candidate.knows_language.contains(&true) {
            (!candidate.is_built_in && !has_other_model).then_some(MIN_JARGON_COVERAGE)
        } else {
            Some(if has_other_model { MIN_UNIDENTIFIED_MODEL_COVERAGE } else { 0.0 })
        }
    }
}

impl Candidate {
    fn new(model: &OwnedModel) -> Self {
        let pretrained = PretrainedModel::from_model(model.bytes());
        let knows_language = match pretrained {
            Some(pretrained) => {
                std::array::from_fn(|index| LANGUAGE_IDENTIFIER.get_code(index) == pretrained.code)
            }
            None => infer_languages(model),
        };
        let indices = (0..LANGUAGE_COUNT).filter(|&language| knows_language[language]);
        Self {
            model: model.clone(),
            is_built_in: pretrained.is_some(),
            knows_language,
            languages: indices.filter_map(to_language).collect(),
        }
    }

    /// Returns the fraction of the letters of `text` that the model knows, or `None` if it abstains
    /// because of the text's length or vocabulary.
    fn compute_coverage(&self, text: &str) -> Option<f64> {
        self.model.with_classifier(|classifier| {
            let predictions = classifier.classify(text);
            let coverage = f64::from(predictions.text_stats().vocabulary_coverage()) / 256.0;
            predictions.text_unknown().is_none().then_some(coverage)
        })
    }
}

/// Returns, for each language, whether `model` knows enough of its marker words.
fn infer_languages(model: &OwnedModel) -> PerLanguage<bool> {
    let coverages: PerLanguage<f64> = model.with_classifier(|classifier| {
        std::array::from_fn(|language| {
            let mut known_weight = 0.0;
            let mut total_weight = f64::MIN_POSITIVE;
            for (word, rank) in LANGUAGE_IDENTIFIER.list_marker_words(language).iter().zip(1..) {
                let stats = classifier.classify(word).text_stats();
                // A word that the model's cleaning removes has no letters, and does not count.
                if stats.letter_count > 0 {
                    total_weight += compute_zipf_probability(rank);
                    if stats.known_letter_count == stats.letter_count {
                        known_weight += compute_zipf_probability(rank);
                    }
                }
            }
            known_weight / total_weight
        })
    });
    let max_coverage = coverages.into_iter().fold(0.0, f64::max);
    let min_coverage = MIN_MARKER_COVERAGE.max(MIN_RELATIVE_MARKER_COVERAGE * max_coverage);
    coverages.map(|coverage| coverage >= min_coverage)
}

fn to_language(index: usize) -> Option<Language> {
    LANGUAGE_IDENTIFIER.get_code(index).parse().ok()
}
