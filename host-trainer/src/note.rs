//! Diagnostics from training that are not errors.

use lexmote_core::Probability;
use serde::{Deserialize, Serialize};

use crate::data::Finding;
use crate::error::TeacherExposure;
use crate::escape::quote_excerpt;
use crate::lexicon::LexiconKind;

/// The maximum number of labels that a note displays.
const MAX_LISTED_LABELS: usize = 8;
/// The maximum number of row numbers that a note displays.
const MAX_LISTED_ROWS: usize = 10;

/// A fact about a training run that its user should know. It displays as one lower-case sentence,
/// which may quote users' text.
#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Note {
    /// These labels have too few rows to learn well.
    #[error(
        "fewer than {min_row_count} rows are labelled {}: too few to learn well",
        format_labels(labels)
    )]
    RareLabels {
        /// The labels.
        labels: Vec<String>,
        /// The row count that none of them reaches.
        min_row_count: usize,
    },
    /// Validation rows with these labels were ignored, since no training row has them.
    #[error("validation rows labelled {} were not used: no training row has that label", format_labels(.0))]
    UnknownValidationLabels(Vec<String>),
    /// These labels of multi-label validation rows were ignored, since no training row has them.
    #[error("the validation labels {} were ignored: no training row has them", format_labels(.0))]
    UnscoredValidationLabels(Vec<String>),
    /// The validation rows with these row numbers were ignored, since their text is in training.
    #[error("{}", describe_duplicates(.0))]
    DuplicateValidationRows(Vec<u64>),
    /// No stage of the recipe reads a lexicon.
    #[error("this recipe has no use for {name} ({kind})")]
    UnusedLexicon {
        /// The lexicon's name.
        name: String,
        /// The lexicon's kind.
        kind: LexiconKind,
    },
    /// The recipe lists these kinds of lexicon, which were not supplied.
    #[error("the recipe's paper also had {}, which this run lacks", join(.0))]
    MissingLexicons(Vec<LexiconKind>),
    /// The model marks the negation words of the languages with these codes.
    #[error("negations marked for: {}", join(.0))]
    NegationLanguages(Vec<String>),

    /// The effect of a task's minimum probability on the held-out rows.
    #[error(
        "at a minimum probability of {min_probability}, {} gave {answer_count} answers on {row_count} \
         held-out rows, with a precision of {:.1}% (at least {:.1}%, with 95% confidence)",
        quote_excerpt(task), 100.0 * precision, 100.0 * precision_bound
    )]
    MinProbability {
        /// The task's name.
        task: String,
        /// The threshold that the model stores.
        min_probability: Probability,
        /// The number of held-out rows.
        row_count: usize,
        /// The number of answers, or of a multi-label task's labels, that reach the threshold.
        answer_count: usize,
        /// The fraction of those that are correct.
        precision: f64,
        /// The lower 95% confidence bound of `precision`.
        precision_bound: f64,
    },

    /// Pretrained embeddings reduced the validation loss.
    #[error("the embeddings have {:.0}% of the weight, as chosen on held-out rows", 100.0 * fraction)]
    EmbeddingsUsed {
        /// Their fraction of the logits' prior variance, from 0 to 1.
        fraction: f32,
    },
    /// Pretrained embeddings were not used, since they did not reduce the validation loss.
    #[error("the embeddings did not help on held-out rows, so they were not used")]
    EmbeddingsRejected,

    /// The validation loss of a candidate of a model search.
    #[error("held-out loss {loss:.4}: {name}")]
    CandidateLoss {
        /// The candidate's name.
        name: String,
        /// Its class-weighted log loss.
        loss: f32,
    },
    /// A candidate of a model search could not be trained.
    #[error("left out {name}: {cause}")]
    CandidateSkipped {
        /// The candidate's name.
        name: String,
        /// The message of its error.
        cause: String,
    },
    /// The named candidate had the lowest validation loss.
    #[error("kept {0}")]
    CandidateSelected(String),

    /// An open-set model learnt to reject a built-in background of general text.
    #[error(
        "it learnt to reject {row_count} built-in texts ({}), after removing {removed_count} that \
         resemble an intent{}", join(language_codes),
        if *is_fallback { "; no language with a background was detected, so these may not suit the rows" } else { "" }
    )]
    Background {
        /// The codes of the background's languages.
        language_codes: Vec<String>,
        /// Whether English was used because no language of the rows has a background.
        is_fallback: bool,
        /// The number of background texts that were used.
        row_count: usize,
        /// The number that were removed as probably in scope.
        removed_count: usize,
    },
    /// The threshold of an open-set model, and its effect on the held-out rows.
    #[error(
        "a text is out of scope if no intent has a probability of {:.3}; held out, and with \
         rejections as errors, in-scope accuracy is {:.1}%{}",
        min_probability, 100.0 * in_scope_accuracy,
        match out_of_scope_count {
            0 => String::new(),
            _ => format!(", and {rejected_count} of {out_of_scope_count} out-of-scope rows are rejected"),
        }
    )]
    Rejection {
        /// The minimum probability of the most probable intent.
        min_probability: f64,
        /// The fraction of the in-scope rows that are answered correctly.
        in_scope_accuracy: f64,
        /// The number of the user's rows that are labelled as out of scope.
        out_of_scope_count: usize,
        /// The number of those that are rejected.
        rejected_count: usize,
    },
    /// The rows look like commands, and the model answers every text with one of its labels.
    #[error(
        "these rows look like commands, and this model gives an intent even to an unrelated text"
    )]
    LooksLikeCommands,

    /// The budget limited a member to this many features.
    #[error("the budget allows only {0} of the features that `keep` asks for")]
    TruncatedFeatures(usize),
    /// The budget limited a network to this many units.
    #[error("the budget allows only {0} of a network's `units`")]
    ReducedUnits(usize),
    /// The subjectivity at or below which a text is non-interpretive.
    #[error("a text is non-interpretive if its subjectivity is at most {0:.4}")]
    SubjectivityThreshold(f32),
    /// The effect of quantisation on a network's out-of-fold predictions.
    #[error(
        "packing changed {changed_count} of {total_count} held-out answers, and accuracy from \
         {:.2}% to {:.2}%", 100.0 * float_accuracy, 100.0 * quantized_accuracy
    )]
    QuantizationError {
        /// The number of predictions that changed.
        changed_count: usize,
        /// The number of predictions.
        total_count: usize,
        /// The accuracy before quantisation, from 0 to 1.
        float_accuracy: f32,
        /// The accuracy after quantisation, from 0 to 1.
        quantized_accuracy: f32,
    },

    /// The teacher was not used, since the rows include its training set.
    #[error("these rows include all that the teacher learnt from, so it was not used")]
    TeacherSuperseded,
    /// The teacher was not used, since it did not reduce the validation loss.
    #[error("the teacher did not help on held-out rows, so it was not used")]
    TeacherRejected,
    /// The student keeps these labels of its teacher, which no row has.
    #[error("it keeps the teacher's labels that no row has: {} in all, such as {}", .0.len(), quote_excerpt(.0.first().map_or("", String::as_str)))]
    InheritedLabels(Vec<String>),
    /// The student started from the teacher's weights.
    #[error("it started from the teacher's weights")]
    WarmStart,
    /// The student could not keep the teacher's index, so it has only the weights of the features
    /// in its rows and in this many added texts.
    #[error(
        "it started from the teacher's weights, but kept only those of the words in these rows and \
         in {0} more texts"
    )]
    PartialWarmStart(usize),
    /// The student was fitted to the teacher's soft targets for this many added texts.
    #[error("the teacher labelled {0} more texts")]
    SoftTargets(usize),
    /// An `.lxm` teacher's weights do not suit the student, which was fitted to its soft targets
    /// for this many added texts.
    #[error(
        "the teacher labelled {0} more texts; its weights could not be copied, since it has \
         another kind of model, other labels or other cleaning"
    )]
    IncompatibleTeacherWeights(usize),
    /// The teacher lacks the labels of the named task, so a mapping from its logits was fitted.
    #[error("the teacher has other labels than {}, so a mapping was fitted on the training rows", quote_excerpt(.0))]
    TeacherLabelMapping(String),
    /// The student has no validation scores, since its teacher may have seen the rows.
    #[error("these rows give no held-out score: {0}")]
    NoHeldOutScore(TeacherExposure),
    /// A cross-validation did not test the rows that the teacher may have seen.
    #[error(
        "{untested_count} of {row_count} rows were not tested, since the teacher may have seen them"
    )]
    UntestedRows {
        /// The number of such rows.
        untested_count: usize,
        /// The number of all rows.
        row_count: usize,
    },
    /// A teacher's table lacks this many training rows, so their labels replaced its probabilities.
    #[error("the teacher's table lacks {0} of the training rows, so only their labels were used")]
    RowsMissingFromTable(usize),
    /// This many texts of a teacher's table were not used.
    #[error(
        "{0} texts of the teacher's table were left out, since they were made from rows that are not training rows"
    )]
    OmittedTableTexts(usize),
}

fn join(values: &[impl ToString]) -> String {
    values.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

fn format_labels(labels: &[String]) -> String {
    let listed: Vec<String> =
        labels.iter().take(MAX_LISTED_LABELS).map(|label| quote_excerpt(label)).collect();
    match labels.len() - listed.len() {
        0 => join(&listed),
        omitted_count => format!("{} and {omitted_count} more", join(&listed)),
    }
}

fn describe_duplicates(rows: &[u64]) -> String {
    let description = "of the validation file with a training text, left out";
    Finding { description, rows }.describe(MAX_LISTED_ROWS)
}
