//! Errors in the training rows and the training options.

use crate::escape::quote_excerpt;
use crate::lexicon::LexiconKind;

/// Why a data set cannot be trained on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DatasetError {
    /// A task has too few labelled rows to split.
    #[error(
        "only {row_count} rows have a text and a label in {}; training needs at least \
         {min_row_count}, and a few hundred make a useful model",
        quote_excerpt(task)
    )]
    TooFewRows {
        /// The task's name.
        task: String,
        /// The number of its labelled rows.
        row_count: usize,
        /// The minimum.
        min_row_count: usize,
    },
    /// All rows of a task have the same label.
    #[error(
        "{} has only one class, {}; a classifier needs examples of at least two",
        quote_excerpt(task),
        quote_excerpt(label)
    )]
    SingleClass {
        /// The task's name.
        task: String,
        /// The only label.
        label: String,
    },
    /// No label of multi-label data is both present in and absent from at least two rows.
    #[error(
        "no label is in at least two rows and missing from two others; a classifier needs examples of both"
    )]
    ConstantLabels,
    /// Multi-label data has more labels than a model file holds.
    #[error("there are {count} labels; the maximum of a multi-label model is {max_count}")]
    TooManyLabels {
        /// The number of labels.
        count: usize,
        /// The maximum.
        max_count: usize,
    },
    /// Most labels of the named task occur once, as in a column of identifiers.
    #[error("too few labels in {} occur more than once; each class needs several examples", quote_excerpt(.0))]
    UniqueLabels(String),
    /// The task names and the labels do not fit a model file.
    #[error("the labels total {byte_count} bytes, over the limit of 64 KiB")]
    LabelsTooLong {
        /// Their total length.
        byte_count: usize,
    },
    /// No validation row has one of the training labels of the named task.
    #[error("no row has one of the training labels of {}", quote_excerpt(.0))]
    NoTrainingLabel(String),
    /// [`Options::favour`](crate::Options::favour) names a label that no row has.
    #[error("no row is labelled {}", quote_excerpt(.0))]
    UnknownFavouredLabel(String),
    /// Rejection was requested for data that does not have exactly one named label per row.
    #[error("rejecting out-of-scope texts needs one column of intent names, with one intent a row")]
    NotIntents,
    /// Rejection was requested, and every row is labelled as out of scope.
    #[error("every row is labelled as out of scope; a classifier needs examples of an intent")]
    OnlyOutOfScope,
    /// No row can be held out, since all rows belong to one group.
    #[error("every row has the same text or group, so none can be held out")]
    SingleGroup,
    /// The teacher may have seen nearly all rows, so they cannot test its student.
    #[error("these rows cannot test a student: {0}")]
    SeenByTeacher(TeacherExposure),
}

/// Why rows cannot be assumed to be new to a teacher.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize,
)]
pub enum TeacherExposure {
    /// The teacher has no record of its training texts.
    #[error("the teacher does not record its training texts, so perhaps it has seen them")]
    Unrecorded,
    /// The teacher's record matches the rows, possibly by chance.
    #[error("the teacher has seen them or near copies, or its record cannot rule that out")]
    Possible,
    /// The teacher's record matches the rows, even with
    /// [`Options::assume_unseen`](crate::Options::assume_unseen).
    #[error("the teacher has seen them or near copies")]
    Conclusive,
}

/// Why training [`Options`](crate::Options) are invalid, alone or for the data.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionsError {
    /// The recipe has a `[teacher]` table, which only fine-tuning takes.
    #[error("this recipe fine-tunes a transformer")]
    TransformerRecipe,
    /// `assume_unseen` is set without a teacher.
    #[error("rows can be assumed unseen only if there is a teacher")]
    AssumeUnseenWithoutTeacher,
    /// A teacher was given for another model than the default one and `gru`.
    #[error("distillation supports only the models `default` and `gru`")]
    TeacherForOtherModel,
    /// The named option adds texts to a transfer set, which a table cannot label.
    #[error("a teacher's table is the whole transfer set, so {0} cannot apply")]
    TextsForTableTeacher(&'static str),
    /// Rejection was requested together with something that does not support it.
    #[error("recipe key `out-of-scope` cannot be combined with {0}")]
    OpenSetConflict(&'static str),
    /// Embeddings were given for another model than the default one.
    #[error("pretrained embeddings support only the default model")]
    EmbeddingsForOtherModel,
    /// Both embeddings and a teacher were given.
    #[error("a model learns from pretrained embeddings or from a teacher, not from both")]
    EmbeddingsWithTeacher,
    /// The languages differ from those of the teacher whose weights the student starts from.
    #[error("the student keeps its teacher's negation words, which are for other languages")]
    TeacherLanguageMismatch,
    /// A factor in `favour` is outside 0.001 to 1000.
    #[error("a factor on a label's odds must be from 0.001 to 1000, not {0}")]
    OddsFactorOutOfRange(f32),
    /// A minimum probability is not above 0 and at most 1.
    #[error("a minimum probability must be above 0 and at most 1, not {0}")]
    MinProbabilityOutOfRange(f64),
    /// A target precision is not between 0 and 1, exclusive.
    #[error("a target precision must be above 0 and below 1, not {0}")]
    TargetPrecisionOutOfRange(f64),
    /// No minimum probability gives the target precision with 95% confidence.
    #[error(
        "no minimum probability gives {} a precision of {target} with 95% confidence; its \
         {row_count} held-out rows support at most {:.3}",
        quote_excerpt(task), (max_precision * 1000.0).floor() / 1000.0
    )]
    UnreachablePrecision {
        /// The task's name.
        task: String,
        /// The requested precision.
        target: f64,
        /// The highest lower confidence bound of any threshold.
        max_precision: f64,
        /// The number of held-out rows.
        row_count: usize,
    },
    /// A target precision was requested, and the teacher may have seen every validation row.
    #[error("a target precision needs held-out rows that the teacher has not seen")]
    PrecisionWithoutHeldOutRows,
    /// The data is multi-label, and the model is neither the default one nor a student.
    #[error(
        "only the default model, or a student of a teacher, can be trained on multi-label data"
    )]
    MultiLabelUnsupported,
    /// The recipe requires a kind of lexicon that was not supplied.
    #[error("{dependent} needs a lexicon of the kind {kind}")]
    MissingLexicon {
        /// The part of the recipe that requires it.
        dependent: &'static str,
        /// The required kind.
        kind: LexiconKind,
    },
    /// The recipe reads lexicon scores, and none of these kinds was supplied.
    #[error(
        "this recipe was given no lexicon that it can use (its paper had {})",
        .0.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
    )]
    NoUsableLexicon(Vec<LexiconKind>),
    /// The data has precomputed features, such as the named one, which no device can compute.
    #[error(
        "cannot export a model with precomputed features, such as {}; they are supported only in \
         cross-validation", quote_excerpt(.0)
    )]
    PrecomputedExport(String),
    /// The data has precomputed features, and the model cannot read them.
    #[error(
        "precomputed features need a model other than `default` and `best`, with no teacher, \
         minimum probability or non-interpretive class"
    )]
    PrecomputedUnsupported,
    /// The named field of the options is set, and does not apply to fine-tuning.
    #[error("option `{0}` does not apply to fine-tuning a transformer")]
    NotForTransformer(&'static str),
    /// The recipe stems the input of a transformer.
    #[error("a transformer reads whole words; drop `stem`")]
    StemmedTransformerInput,
}
