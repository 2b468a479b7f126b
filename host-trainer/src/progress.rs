//! Progress reporting for long operations.

use std::fmt;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// The minimum time between estimates, so that a display is steady.
const UPDATE_INTERVAL: Duration = Duration::from_secs(15);
/// The time before the first estimate.
const INITIAL_DELAY: Duration = Duration::from_secs(3);

/// A callback that receives each [`Step`] as it starts, and the approximate completed fraction.
pub type Progress<'a> = &'a (dyn Fn(Step<'_>, f32) + Sync);

/// A step of a long operation. It displays as a short lower-case phrase.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Step<'a> {
    /// Validating, ordering and splitting the rows.
    #[error("splitting the rows")]
    Splitting,
    /// Tuning the regularisation strength.
    #[error("selecting regularisation")]
    SelectingRegularization,
    /// Tuning the character n-gram lengths.
    #[error("selecting character n-grams")]
    SelectingCharNgrams,
    /// Testing whether negation marking helps.
    #[error("selecting negation marking")]
    SelectingNegation,
    /// Tuning the weight of pretrained embeddings.
    #[error("selecting the weight of the embeddings")]
    SelectingEmbeddingWeight,
    /// Fitting the folds in each storage format.
    #[error("selecting quantisation")]
    SelectingQuantization,
    /// Refining the weights on each shard after the first.
    #[error("fitting the other rows")]
    FittingShards,
    /// Extracting an ensemble's features.
    #[error("extracting features")]
    ExtractingFeatures,
    /// Selecting the features of an ensemble's members, and fitting them.
    #[error("selecting and fitting")]
    FittingMembers,
    /// Quantising an ensemble.
    #[error("quantising")]
    Quantizing,
    /// Fitting the calibration and the thresholds to the out-of-fold scores.
    #[error("calibrating")]
    Calibrating,
    /// Fitting the final model.
    #[error("fitting all rows")]
    Refitting,
    /// A step in training a candidate of a model search.
    #[error("trying {name}: {step}")]
    TryingCandidate {
        /// The candidate's name.
        name: &'a str,
        /// The step within its training.
        step: &'a Step<'a>,
    },
    /// Computing a teacher's logits.
    #[error("asking the teacher{0}")]
    QueryingTeacher(RemainingTime),
    /// Sampling masked words for a transfer set.
    #[error("sampling masked words: {0}")]
    FillingMasks(ItemProgress),
    /// Computing a teacher's logits for a transfer set.
    #[error("labelling with the teacher: {0}")]
    Labelling(ItemProgress),
    /// Fitting a recurrent student to a transfer set.
    #[error("fitting the student{0}")]
    FittingStudent(RemainingTime),
    /// Classifying the texts of a file.
    #[error("predicting: {0}")]
    Predicting(ItemProgress),
    /// Fine-tuning a transformer.
    #[error("epoch {number} of {count}{remaining}")]
    Epoch {
        /// The epoch, from 1.
        number: usize,
        /// The maximum number of epochs.
        count: usize,
        /// The estimate for all remaining epochs.
        remaining: RemainingTime,
    },
    /// Downloading the named file.
    #[error("fetching {0}")]
    Downloading(&'a str),
    /// A step in a fold of a cross-validation whose folds run one at a time.
    #[error("fold {number} of {count}: {step}")]
    InFold {
        /// The fold, from 1.
        number: usize,
        /// The number of folds in all repeats.
        count: usize,
        /// The step within the fold.
        step: &'a Step<'a>,
    },
    /// A fold of a cross-validation has finished.
    #[error("fold {finished_count} of {count} done")]
    FoldFinished {
        /// The number of finished folds.
        finished_count: usize,
        /// The number of folds in all repeats.
        count: usize,
    },
    /// A step in one of several runs of a grid search.
    #[error("run {number} of {count}: {step}")]
    GridRun {
        /// The run, from 1.
        number: usize,
        /// The number of runs.
        count: usize,
        /// The step within the run.
        step: &'a Step<'a>,
    },
    /// Training the models of the size and learning curves.
    #[error("measuring curves")]
    MeasuringCurves,
    /// A step that another crate defines, and its description.
    #[error("{0}")]
    Other(&'a str),
}

/// The state of a step that processes many texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{completed_count} of {count} texts{remaining}")]
pub struct ItemProgress {
    /// The number of finished texts, cached ones included.
    pub completed_count: usize,
    /// The number of all texts.
    pub count: usize,
    /// The estimate for the other texts.
    pub remaining: RemainingTime,
}

/// An estimate of the remaining time. It displays as a suffix such as ", about 3 min left", which
/// is empty if there is no estimate yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RemainingTime(pub Option<Duration>);

impl fmt::Display for RemainingTime {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(seconds) = self.0.map(|duration| duration.as_secs_f64()) else { return Ok(()) };
        match seconds {
            ..90.0 => write!(formatter, ", about {} s left", (seconds / 5.0).ceil() * 5.0),
            ..7200.0 => write!(formatter, ", about {:.0} min left", seconds / 60.0),
            _ => write!(formatter, ", about {:.1} h left", seconds / 3600.0),
        }
    }
}

/// Extrapolates the remaining time from the mean rate so far.
pub struct EtaEstimator {
    total_count: usize,
    start: Instant,
    /// The time after `start` at which `estimate` expires.
    next_update: Duration,
    estimate: RemainingTime,
}

impl EtaEstimator {
    /// Starts timing an operation of `total_count` work items.
    pub fn new(total_count: usize) -> Self {
        Self {
            total_count,
            start: Instant::now(),
            next_update: INITIAL_DELAY,
            estimate: RemainingTime::default(),
        }
    }

    /// Returns the estimated time for the `remaining_count` of work items. The estimate changes at
    /// most every 15 seconds.
    pub fn estimate_remaining(&mut self, remaining_count: usize) -> RemainingTime {
        let elapsed = self.start.elapsed();
        if elapsed >= self.next_update && remaining_count < self.total_count {
            let ratio = remaining_count as f64 / (self.total_count - remaining_count) as f64;
            self.estimate = RemainingTime(Some(elapsed.mul_f64(ratio)));
            self.next_update = elapsed + UPDATE_INTERVAL;
        }
        self.estimate
    }
}

/// Starts timing an operation, and returns a function from its completed fraction to its remaining
/// time, which any thread may call.
pub(crate) fn start_time_estimator() -> impl Fn(f32) -> RemainingTime + Sync {
    const RESOLUTION: usize = 1 << 20;
    let estimator = Mutex::new(EtaEstimator::new(RESOLUTION));
    move |fraction| {
        let remaining_count = ((1.0 - fraction) * RESOLUTION as f32) as usize;
        estimator
            .lock()
            .map_or_default(|mut estimator| estimator.estimate_remaining(remaining_count))
    }
}
