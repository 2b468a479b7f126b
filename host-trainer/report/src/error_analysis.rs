//! A report's examples: each class's most influential words, and the most confident errors.

use lexmote_train::OwnedModel;
use lexmote_train::data::Dataset;
use lexmote_train::escape::format_excerpt;
use lexmote_train::evaluation::TaskPredictions;
use lexmote_train::inference::explain_task;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

const MAX_WORDS_PER_CLASS: usize = 12;
const MAX_ERRORS: usize = 12;
/// The maximum number of rows that are explained.
const MAX_SAMPLE_ROWS: usize = 20_000;
/// The approximate bytes of text that are explained for an ensemble, which classifies a text again
/// for each of its words.
const ENSEMBLE_SAMPLE_BYTES: usize = 200_000;

/// For each word and whether it was negated: the sum of its scores, and their count.
type WordTotals = FxHashMap<(String, bool), (f64, f64)>;

/// The words that contribute most to one class.
#[derive(Serialize)]
pub(crate) struct TopWords {
    label: String,
    /// Each word, and whether it was negated.
    words: Vec<(String, bool)>,
}

#[derive(Serialize)]
pub(crate) struct Misclassification {
    row_number: u64,
    text: String,
    true_label: String,
    predicted_label: String,
    probability: f64,
}

/// Returns, for each class of `task`, the words that contribute most to its correct predictions.
/// They are taken from `data`, because `model` stores only hashes.
pub(crate) fn find_top_words(
    owned_model: &OwnedModel,
    data: &Dataset,
    task: &TaskPredictions,
) -> Vec<TopWords> {
    let model = owned_model.model();
    let Some(indexed_task) =
        model.tasks().enumerate().find(|(_, model_task)| model_task.name() == task.name)
    else {
        return Vec::new();
    };
    let mut totals = vec![WordTotals::default(); task.labels.len()];
    let mean_length = data.texts().map(str::len).sum::<usize>() / data.len().max(1);
    let sample_size = if model.ensemble().is_some() {
        (ENSEMBLE_SAMPLE_BYTES / mean_length.max(1)).clamp(20, MAX_SAMPLE_ROWS)
    } else {
        MAX_SAMPLE_ROWS
    };
    let mut seen_keys = FxHashSet::default();
    let sample = task.rows.iter().step_by(task.rows.len().div_ceil(sample_size).max(1));
    for row in sample.filter(|row| seen_keys.insert(data.keys[row.row])) {
        let explanation = owned_model
            .with_classifier(|classifier| {
                explain_task(model, classifier, indexed_task, data.text(row.row), 4)
            })
            .filter(|explanation| explanation.label == task.labels[row.true_class]);
        for word in explanation.into_iter().flat_map(|explanation| explanation.words) {
            // Punctuation is credited with half of its bigrams' scores, but is uninformative.
            let is_punctuation = word.text.len() == 1
                && !word.text.contains(|c: char| c.is_alphanumeric() || "!?".contains(c));
            if !is_punctuation {
                let (score_sum, count) = totals[row.true_class]
                    .entry((format_excerpt(&word.text.to_lowercase(), 24), word.negated))
                    .or_default();
                *score_sum += f64::from(word.score);
                *count += 1.0;
            }
        }
    }
    let classes = task.labels.iter().zip(totals);
    classes
        .map(|(label, totals)| TopWords { label: label.clone(), words: rank_words(totals) })
        .filter(|top_words| !top_words.words.is_empty())
        .collect()
}

/// Ranks words by mean score times log count, so that the score matters more than the frequency.
fn rank_words(totals: WordTotals) -> Vec<(String, bool)> {
    let mut words: Vec<_> = totals
        .into_iter()
        .map(|(word, (score_sum, count))| (score_sum / count * count.ln_1p(), word))
        .filter(|&(importance, _)| importance > 0.0)
        .collect();
    words.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    words.into_iter().take(MAX_WORDS_PER_CLASS).map(|(_, word)| word).collect()
}

/// Returns the misclassified rows of `task` with the highest confidence, without duplicate texts.
pub(crate) fn find_confident_errors(
    data: &Dataset,
    task: &TaskPredictions,
) -> Vec<Misclassification> {
    let mut rows: Vec<_> =
        task.rows.iter().filter(|row| !row.is_correct() && !row.abstained).collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.probability(row.predicted_class)));
    let mut seen_keys = FxHashSet::default();
    let errors = rows.into_iter().filter(|row| seen_keys.insert(data.keys[row.row])).map(|row| {
        Misclassification {
            row_number: data.row_number(row.row),
            text: format_excerpt(data.text(row.row), 360),
            true_label: task.labels[row.true_class].clone(),
            predicted_label: task.labels[row.predicted_class].clone(),
            probability: row.probability(row.predicted_class).to_f64(),
        }
    });
    errors.take(MAX_ERRORS).collect()
}
