//! Compares two models' predictions on the same reviews.

use lexmote_train::metrics::sign_test;

use super::examples::Example;
use crate::locale::{Message, message};
use crate::review::Label;

/// The level of the one-sided sign test.
const SIGNIFICANCE_LEVEL: f64 = 0.05;
/// The gain in detected complaints that counts as an improvement, if accuracy does not fall. With
/// few complaints, no test on them alone could be significant.
const MIN_COMPLAINT_GAIN: usize = 3;

#[derive(Clone, Copy, Default)]
struct Scores {
    correct_count: usize,
    /// Reviews that only this model got right.
    win_count: usize,
    /// Complaints that this model predicted as negative.
    true_positive_count: usize,
}

#[derive(Default)]
pub(super) struct Comparison {
    review_count: usize,
    complaint_count: usize,
    old: Scores,
    new: Scores,
}

impl Scores {
    fn record_prediction(&mut self, is_correct: bool, is_other_correct: bool, is_complaint: bool) {
        self.correct_count += usize::from(is_correct);
        self.win_count += usize::from(is_correct && !is_other_correct);
        self.true_positive_count += usize::from(is_correct && is_complaint);
    }

    fn is_significantly_above(self, other: Self) -> bool {
        self.win_count > other.win_count
            && sign_test(self.win_count, other.win_count) / 2.0 < SIGNIFICANCE_LEVEL
    }
}

impl Comparison {
    /// Scores `old_labels` and `new_labels` on the `examples` for which `is_included` holds.
    pub(super) fn new(
        examples: &[Example],
        old_labels: &[Option<Label>],
        new_labels: &[Option<Label>],
        is_included: impl Fn(&Example) -> bool,
    ) -> Self {
        let mut comparison = Self::default();
        let rows = examples.iter().zip(old_labels.iter().zip(new_labels));
        for (example, (&old_label, &new_label)) in rows.filter(|row| is_included(row.0)) {
            let is_complaint = example.label == Label::Negative;
            let is_old_correct = old_label == Some(example.label);
            let is_new_correct = new_label == Some(example.label);
            comparison.review_count += 1;
            comparison.complaint_count += usize::from(is_complaint);
            comparison.old.record_prediction(is_old_correct, is_new_correct, is_complaint);
            comparison.new.record_prediction(is_new_correct, is_old_correct, is_complaint);
        }
        comparison
    }

    pub(super) fn has_lower_recall(&self) -> bool {
        self.new.true_positive_count < self.old.true_positive_count
    }

    pub(super) fn is_improvement(&self) -> bool {
        let has_higher_recall =
            self.new.true_positive_count >= self.old.true_positive_count + MIN_COMPLAINT_GAIN;
        self.new.is_significantly_above(self.old)
            || has_higher_recall && self.new.correct_count >= self.old.correct_count
    }

    pub(super) fn is_regression(&self) -> bool {
        self.old.is_significantly_above(self.new)
    }

    /// Returns the figures as a sentence for the owner. `old_name` names the old model.
    pub(super) fn describe(&self, old_name: Message) -> Message {
        message!(
            "retrain-figures",
            correct = self.new.correct_count,
            total = self.review_count,
            caught = self.new.true_positive_count,
            complaints = self.complaint_count,
            baseline = old_name,
            old_correct = self.old.correct_count,
            old_caught = self.old.true_positive_count,
        )
    }
}

/// Counts the complaints among `examples` that `labels` predicts as negative.
pub(super) fn count_true_positives(examples: &[Example], labels: &[Option<Label>]) -> usize {
    let is_true_positive = |(example, label): &(&Example, &Option<Label>)| {
        example.label == Label::Negative && **label == Some(Label::Negative)
    };
    examples.iter().zip(labels).filter(is_true_positive).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `old_counts` and `new_counts` hold each model's correct predictions among 10 complaints and
    /// among 10 positive reviews.
    fn compare_models(old_counts: [usize; 2], new_counts: [usize; 2]) -> Comparison {
        let classes = [Label::Negative, Label::Positive];
        let first_seen = jiff::Timestamp::UNIX_EPOCH;
        let examples = classes.into_iter().flat_map(|label| [label; 10]);
        let examples: Vec<_> =
            examples.map(|label| Example { text: String::new(), label, first_seen }).collect();
        let [old_labels, new_labels] = [old_counts, new_counts].map(|counts| {
            let get_label =
                |index: usize| (index % 10 < counts[index / 10]).then(|| classes[index / 10]);
            (0..20).map(get_label).collect::<Vec<_>>()
        });
        Comparison::new(&examples, &old_labels, &new_labels, |_| true)
    }

    #[test]
    fn improvement_needs_significance_or_more_complaints_at_equal_accuracy() {
        for (old_counts, new_counts, expected) in [
            ([8, 0], [8, 5], true),
            ([8, 0], [8, 4], false),
            ([8, 5], [8, 0], false),
            ([5, 9], [8, 6], true),
            ([5, 9], [8, 5], false),
            ([5, 9], [7, 9], false),
        ] {
            let comparison = compare_models(old_counts, new_counts);
            assert_eq!(comparison.is_improvement(), expected, "{old_counts:?} {new_counts:?}");
        }
    }

    #[test]
    fn one_missed_complaint_is_detected_despite_higher_accuracy() {
        let comparison = compare_models([8, 0], [7, 10]);
        assert!(comparison.has_lower_recall());
        assert!(
            comparison
                .describe("it".into())
                .to_string()
                .contains("17 of 20 right and caught 7 of 10")
        );
    }
}
