//! Per-token attribution of a prediction, in a fixed-size buffer.
//!
//! The top two classes are known only at the end of a text, so attribution takes a second pass.

use core::cmp::Reverse;

use crate::features::{Extractor, Feature, FeatureKind, FeatureSink};
use crate::heads::scale_sum;
use crate::text::Span;
use crate::{Model, Prediction, Probability, TaskKind, Unknown};

/// One token's contribution to the margin between the top two classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Contribution {
    /// The token's byte range in the text.
    pub span: Span,
    /// The contribution: positive if it favours the top class, negative if it favours the
    /// runner-up. Includes half of the weight of each bigram that contains the token. For a
    /// recurrent head, it is the change in the margin at the token, given the tokens before it.
    pub score: i32,
    /// Whether the token is in the scope of a negation.
    pub negated: bool,
}

/// A decomposition of the margin between the top two classes. `bias`, `remainder` and the scores of
/// `words` sum to `margin`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Explanation<'a> {
    /// The index of the answer's class, or of the most probable class if the model abstains.
    pub class: usize,
    /// The probability of `class`.
    pub probability: Probability,
    /// The index of the second most probable class, or `class` if `is_runner_up_hidden`.
    pub runner_up: usize,
    /// Whether `class` is compared with the task's hidden class: the label's absence in a
    /// multi-label task, or the background in an open-set task if that outscores the other labels.
    /// `margin` can then be negative.
    pub is_runner_up_hidden: bool,
    /// The reason for abstaining, or `None` if the model answers.
    pub unknown: Option<Unknown>,
    /// The score of `class` minus the score of `runner_up`.
    pub margin: i32,
    /// The difference between the two classes' biases.
    pub bias: i32,
    /// The tokens with the largest absolute contributions, in descending order.
    pub words: &'a [Contribution],
    /// The contribution of all other tokens, plus rounding error.
    pub remainder: i32,
}

/// The result of the first pass: the top two classes of one task, and their margin.
pub(crate) struct TopTwo {
    task_index: usize,
    /// The indices of the top class and the runner-up among the task's stored classes.
    stored_classes: [usize; 2],
    explanation: Explanation<'static>,
}

impl TopTwo {
    pub(crate) fn from_prediction(prediction: &Prediction<'_>) -> Self {
        let task = prediction.task();
        let answer = prediction.answer();
        let top_class = answer.unwrap_or_else(|_| prediction.most_probable_class());
        let stored_top_class = task.hidden_count() + top_class.class;
        let scores = prediction.stored_scores();
        let candidate_count = if task.kind() == TaskKind::MultiLabel { 1 } else { scores.len() };
        let candidates = scores.iter().enumerate().take(candidate_count);
        let (stored_runner_up, &runner_up_score) = candidates
            .filter(|&(class, _)| class != stored_top_class)
            .min_by_key(|&(_, &score)| Reverse(score))
            .unwrap_or((0, &0));
        let runner_up = stored_runner_up.checked_sub(task.hidden_count());
        let explanation = Explanation {
            class: top_class.class,
            probability: top_class.probability,
            runner_up: runner_up.unwrap_or(top_class.class),
            is_runner_up_hidden: runner_up.is_none(),
            unknown: answer.err(),
            margin: scores.get(stored_top_class).map_or(0, |top_score| top_score - runner_up_score),
            bias: 0,
            words: &[],
            remainder: 0,
        };
        Self {
            task_index: task.index,
            stored_classes: [stored_top_class, stored_runner_up],
            explanation,
        }
    }

    #[cfg(feature = "ensembles")]
    pub(crate) fn explain_without_words(self) -> Explanation<'static> {
        Explanation { remainder: self.explanation.margin, ..self.explanation }
    }

    /// Attributes to each token the change in the margin that its step of a recurrent head causes.
    #[cfg(feature = "recurrent")]
    pub(crate) fn explain_steps<'w>(
        self,
        model: &Model<'_>,
        scorer: &mut crate::heads::RecurrentScorer<'_>,
        scratch: &mut [i32],
        text: &[u8],
        top_words: &'w mut [Contribution],
    ) -> Explanation<'w> {
        let first_class = model.tasks.get_task(self.task_index).first_class;
        let classes = self.stored_classes.map(|class| first_class + class);
        top_words.fill(Contribution::default());
        let bias = scorer.attribute_margin(
            &model.settings,
            &model.index,
            text,
            classes,
            scratch,
            &mut |span, score| insert_word(top_words, Contribution { span, score, negated: false }),
        );
        self.complete(bias, top_words)
    }

    /// Returns the explanation with `bias` and the non-zero entries of `top_words`.
    fn complete(self, bias: i32, top_words: &[Contribution]) -> Explanation<'_> {
        let words = top_words
            .get(..top_words.iter().rposition(|word| word.score != 0).map_or(0, |last| last + 1))
            .unwrap_or_default();
        let remainder = (words.iter()).fold(self.explanation.margin - bias, |remainder, word| {
            remainder.wrapping_sub(word.score)
        });
        Explanation { bias, words, remainder, ..self.explanation }
    }

    pub(crate) fn explain<'w>(
        self,
        model: &Model<'_>,
        extractor: &mut Extractor,
        scratch: &mut [i32],
        text: &[u8],
        top_words: &'w mut [Contribution],
    ) -> Explanation<'w> {
        let task = model.tasks.get_task(self.task_index);
        let head = &model.linear;
        let classes = self.stored_classes;
        top_words.fill(Contribution::default());
        let mut explainer = Explainer {
            model,
            columns: classes.map(|class| head.get_column(&task, class)),
            row: model.get_sums(scratch),
            previous: Contribution::default(),
            current: Contribution::default(),
            top_words,
        };
        extractor.feed(&model.settings, text, &mut explainer);
        let mut stats = extractor.finish(&model.settings, &mut explainer);
        stats.squared_norm = stats.squared_norm.min(1 << 23);
        let factor =
            head.compute_scale_factor(self.task_index, stats.get_norm(model.settings.revision));
        explainer.on_token(Span::default());
        explainer.on_token(Span::default());

        top_words.iter_mut().for_each(|word| word.score = scale_sum(word.score, factor / 2));
        let [top_bias, runner_up_bias] =
            classes.map(|class| head.get_bias(task.first_class + class));
        self.complete(top_bias - runner_up_bias, top_words)
    }
}

/// Inserts `candidate` into `top_words`, which is in descending order of absolute score.
fn insert_word(top_words: &mut [Contribution], mut candidate: Contribution) {
    let mut is_inserted = false;
    for entry in top_words {
        is_inserted |= candidate.score.abs() > entry.score.abs();
        if is_inserted {
            core::mem::swap(entry, &mut candidate);
        }
    }
}

/// A sink that accumulates weights per token. Scores are doubled, so that a bigram's weight divides
/// exactly between its two tokens.
struct Explainer<'a> {
    model: &'a Model<'a>,
    columns: [Option<usize>; 2],
    row: &'a mut [i32],
    previous: Contribution,
    current: Contribution,
    top_words: &'a mut [Contribution],
}

impl FeatureSink for Explainer<'_> {
    fn on_token(&mut self, span: Span) {
        let current =
            core::mem::replace(&mut self.current, Contribution { span, ..Contribution::default() });
        insert_word(self.top_words, core::mem::replace(&mut self.previous, current));
    }

    fn on_feature(&mut self, feature: Feature) -> bool {
        self.current.negated |= feature.kind == FeatureKind::Negated;
        let (slot, true) = self.model.index.probe(feature.hash) else { return false };
        self.row.fill(0);
        self.model.linear.weights.add_row(slot, self.row);
        let [top_weight, runner_up_weight] =
            self.columns.map(|column| self.model.get_weight(self.row, column));
        // A bigram at the start or end of the text is attributed entirely to its one token.
        let is_between_tokens =
            feature.span != Span::default() && self.previous.span != Span::default();
        let previous_token_score = if feature.kind == FeatureKind::Bigram && is_between_tokens {
            top_weight - runner_up_weight
        } else {
            0
        };
        self.previous.score += previous_token_score;
        self.current.score += 2 * (top_weight - runner_up_weight) - previous_token_score;
        true
    }
}
