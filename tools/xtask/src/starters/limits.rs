//! Checks the built-in models' scores on the `valid` files against their minimums.

use anyhow::{Result, ensure};

use super::languages::LANGUAGES;
use super::metrics::{LanguageScores, score_languages, score_rejection};
use crate::suite::Suite;

/// The minimums of every language.
const MIN_SCORES: LanguageScores = LanguageScores {
    sentence_accuracy: 80.0,
    comment_accuracy: 85.0,
    sentence_topic_f1: 72.0,
    clause_topic_f1: 72.0,
    sentence_selection_accuracy: 97.0,
    comment_selection_accuracy: 97.0,
};
const MIN_REJECTION_RATE: f64 = 93.0;

pub fn check_scores(suite: &Suite) -> Result<()> {
    let mut checks = vec![(
        "rejection of other languages".into(),
        score_rejection("valid")?,
        MIN_REJECTION_RATE,
    )];
    for (language, scores) in LANGUAGES.iter().zip(score_languages(suite, "valid")?) {
        println!("built-in {}: {:.1?}", language.code, scores.to_array());
        let names = LanguageScores::NAMES.map(|name| format!("{}: {name}", language.code));
        let values = scores.to_array().into_iter().zip(MIN_SCORES.to_array());
        checks.extend(names.into_iter().zip(values).map(|(name, (score, min))| (name, score, min)));
    }
    for (name, score, min_score) in checks {
        ensure!(score >= min_score, "{name}: the score is {score:.1}; the minimum is {min_score}");
    }
    Ok(())
}
