//! The core's explanations, with owned words and labels.

use lexmote_core::{Classifier, Contribution, Explanation, Model, Task, TaskKind, Unknown};
use serde::Serialize;

use crate::owned_model::OwnedModel;
use lexmote_data::tokens::for_each_token;

/// The maximum number of distinct tokens that are occluded in turn, the most frequent first.
const MAX_OCCLUDED_TOKENS: usize = 256;

/// The explanation of one task's prediction. `bias`, `remainder` and the scores of `words` sum to
/// `margin`. A score of 256 roughly doubles the odds.
#[derive(Clone, Debug, Serialize)]
pub struct TaskExplanation {
    /// The task's name.
    pub name: String,
    /// The most probable label.
    pub label: String,
    /// The probability of `label`.
    pub probability: f64,
    /// The probability of each label, in the task's order.
    #[serde(skip)]
    pub probabilities: Vec<f64>,
    /// The second most probable label. For a multi-label model it is `not LABEL`, and for an open-set
    /// model it may be `out-of-scope`.
    #[serde(rename = "rival")]
    pub runner_up: String,
    /// The reason for abstaining, if the model abstains.
    pub unknown: Option<&'static str>,
    /// The score of `label` minus the score of `runner_up`.
    pub margin: i32,
    /// The tokens that contribute most to `margin`, by descending magnitude.
    pub words: Vec<WordContribution>,
    /// The contribution of all other tokens, and of rounding.
    pub remainder: i32,
    /// The margin before any text is read.
    pub bias: i32,
}

/// One token's contribution to a prediction.
#[derive(Clone, Debug, Serialize)]
pub struct WordContribution {
    /// The token as it was written.
    pub text: String,
    /// The token's byte offset in the text.
    pub start: u32,
    /// Whether the token is in the scope of a negator.
    pub negated: bool,
    /// Positive if the token favours the predicted label, negative if it favours the runner-up.
    pub score: i32,
}

/// Explains the prediction of `model` for `text` on every task, with at most `max_words` words
/// each.
pub fn explain(model: &OwnedModel, text: &str, max_words: usize) -> Vec<TaskExplanation> {
    model.with_classifier(|classifier| {
        let tasks = model.model().tasks().enumerate();
        tasks
            .filter_map(|task| explain_task(model.model(), classifier, task, text, max_words))
            .collect()
    })
}

/// Explains the prediction for `text` on one task of `model`, given with its index. Returns `None`
/// if `classifier` has no such task.
pub fn explain_task(
    model: &Model<'_>,
    classifier: &mut Classifier<'_>,
    (index, task): (usize, Task<'_>),
    text: &str,
    max_words: usize,
) -> Option<TaskExplanation> {
    let mut words = vec![Contribution::default(); max_words.min(text.len())];
    let mut probabilities = Vec::new();
    let mut explanation = classifier.explain_with(text, index, &mut words, |prediction| {
        probabilities.extend(prediction.probabilities().map(|probability| probability.to_f64()));
    })?;
    let contributions;
    if model.ensemble().is_some() {
        contributions = explain_by_occlusion(classifier, index, &explanation, text, max_words);
        explanation.remainder -= contributions.iter().map(|word| word.score).sum::<i32>();
        explanation.words = &contributions;
    }
    let to_word = |&Contribution { span, score, negated }: &Contribution| {
        let text = text.get(span.start as usize..span.end as usize).unwrap_or_default().into();
        WordContribution { text, start: span.start, negated, score }
    };
    let label = task.labels().nth(explanation.class)?;
    Some(TaskExplanation {
        name: task.name().into(),
        label: label.into(),
        probability: explanation.probability.to_f64(),
        probabilities,
        runner_up: match task.kind() {
            TaskKind::MultiLabel => format!("not {label}"),
            _ if explanation.is_runner_up_hidden => Unknown::OutOfScope.to_string(),
            _ => task.labels().nth(explanation.runner_up)?.into(),
        },
        unknown: explanation.unknown.map(|reason| reason.as_str()),
        margin: explanation.margin,
        words: explanation.words.iter().map(to_word).collect(),
        remainder: explanation.remainder,
        bias: explanation.bias,
    })
}

/// Attributes by occlusion, because an ensemble's margin is not additive: a token's contribution is
/// the drop in the margin when all of its occurrences are replaced by spaces.
fn explain_by_occlusion(
    classifier: &mut Classifier<'_>,
    task: usize,
    explanation: &Explanation<'_>,
    text: &str,
    max_words: usize,
) -> Vec<Contribution> {
    let mut tokens = Vec::new();
    for_each_token(text, |token| tokens.push((token.hash, token.span)));
    tokens.sort_by_key(|&(hash, _)| hash);
    let mut groups: Vec<_> = tokens.chunk_by(|a, b| a.0 == b.0).collect();
    groups.sort_by_key(|occurrences| (!occurrences.len(), occurrences[0].1.start));
    let compute_contribution = |occurrences: &[(u32, lexmote_core::text::Span)]| {
        let mut occluded_text = text.as_bytes().to_vec();
        occurrences
            .iter()
            .for_each(|(_, span)| occluded_text[span.start as usize..span.end as usize].fill(b' '));
        let scores = classifier.classify(occluded_text).iter().nth(task)?.scores();
        let score =
            explanation.margin - (scores[explanation.class] - scores[explanation.runner_up]);
        (score != 0).then_some(Contribution { span: occurrences[0].1, score, negated: false })
    };
    let mut words: Vec<Contribution> =
        groups.into_iter().take(MAX_OCCLUDED_TOKENS).filter_map(compute_contribution).collect();
    words.sort_by_key(|word| !word.score.unsigned_abs());
    words.truncate(max_words);
    words
}
