//! The streaming classifier: `feed` each chunk of a text, then call `finish`.

use core::marker::PhantomData;

use crate::explain::TopTwo;
use crate::features::{Extractor, Settings, TextStats};
use crate::heads::{LookupQueue, Scorer, Vocabulary};
use crate::{Contribution, Error, Explanation, Model, Prediction, Predictions};

/// The number of bytes between overflow checks. The count starts at the beginning of the text, so
/// the checks occur at the same offsets for any chunking.
const RESCALE_INTERVAL_BYTES: usize = 1 << u16::BITS;
/// The squared norm at which the sums are halved, well before they can overflow.
const RESCALE_THRESHOLD: u32 = 1 << 20;

/// Classifies texts in sequence, in constant memory. Created by [`Model::classifier`].
// The small fields stay first, within the reach of a Cortex-M0's immediate offsets.
#[derive(Debug)]
#[repr(C)]
pub struct Classifier<'a> {
    model: &'a Model<'a>,
    /// The weight sums while a text is being fed, and its scores after `finish`.
    scratch: &'a mut [i32],
    holds_scores: bool,
    /// The length of the text so far, modulo [`RESCALE_INTERVAL_BYTES`].
    interval_offset: u16,
    pipeline: Pipeline<'a>,
}

/// The state of the model's family. The families share their memory.
#[derive(Debug)]
#[cfg_attr(
    any(feature = "ensembles", feature = "recurrent"),
    allow(clippy::large_enum_variant, reason = "there is no allocator")
)]
enum Pipeline<'a> {
    Linear {
        extractor: Extractor,
        queue: LookupQueue,
        lifetime: PhantomData<&'a ()>,
    },
    #[cfg(feature = "ensembles")]
    Ensemble(crate::heads::EnsembleScorer<'a>),
    #[cfg(feature = "recurrent")]
    Recurrent(crate::heads::RecurrentScorer<'a>),
}

impl Model<'_> {
    /// Creates a classifier that uses `scratch` as its working memory.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Scratch`] if `scratch` is shorter than [`Self::scratch_len`].
    #[inline(always)]
    pub fn classifier<'s>(&'s self, scratch: &'s mut [i32]) -> Result<Classifier<'s>, Error> {
        let needed = self.scratch_len();
        let found = scratch.len();
        match scratch.get_mut(..needed) {
            Some(scratch) => Ok(Classifier::new(self, scratch)),
            None => Err(Error::Scratch { needed, found }),
        }
    }
}

impl<'a> Classifier<'a> {
    #[inline(always)]
    fn new(model: &'a Model<'a>, scratch: &'a mut [i32]) -> Self {
        let pipeline = Pipeline::Linear {
            extractor: Extractor::new(),
            queue: LookupQueue::EMPTY,
            lifetime: PhantomData,
        };
        Self { model, scratch, holds_scores: true, interval_offset: 0, pipeline }
    }

    /// Returns the model that this classifier runs.
    pub fn model(&self) -> &'a Model<'a> {
        self.model
    }

    /// Feeds the next `bytes` of the text. A chunk may have any length, may end inside a character,
    /// and need not be valid UTF-8.
    #[inline]
    pub fn feed(&mut self, bytes: &[u8]) {
        #[cfg(feature = "ensembles")]
        if let Some(ensemble) = &self.model.ensemble {
            self.feed_ensemble(ensemble, Some(bytes));
            return;
        }
        #[cfg(feature = "recurrent")]
        if self.model.recurrent.is_some() {
            return self.feed_recurrent(Some(bytes));
        }
        self.feed_linear(bytes);
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn feed_linear(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let bytes_until_check = RESCALE_INTERVAL_BYTES - usize::from(self.interval_offset);
            let (chunk, remaining_bytes) = bytes.split_at(bytes_until_check.min(bytes.len()));
            self.interval_offset = self.interval_offset.wrapping_add(chunk.len() as u16);
            let is_check_due = self.interval_offset == 0;
            let Some((extractor, settings, mut scorer)) = self.borrow_pipeline() else { return };
            extractor.feed(settings, chunk, &mut scorer);
            if is_check_due && extractor.stats_mut().squared_norm >= RESCALE_THRESHOLD {
                let (sums, known_letter_count) = scorer.flush();
                let stats = extractor.stats_mut();
                sums.iter_mut().for_each(|sum| *sum >>= 1);
                stats.known_letter_count += known_letter_count;
                stats.halve_norm(settings.revision);
            }
            bytes = remaining_bytes;
        }
    }

    /// Ends the text and returns its predictions. The next [`Self::feed`] starts a new text.
    #[inline]
    pub fn finish(&mut self) -> Predictions<'_> {
        #[cfg(feature = "ensembles")]
        if let Some(ensemble) = &self.model.ensemble {
            // Two calls in sequence, so that their stack frames are not live together.
            let length = self.feed_ensemble(ensemble, None).unwrap_or_default();
            return self.finish_ensemble(ensemble, &length);
        }
        #[cfg(feature = "recurrent")]
        if self.model.recurrent.is_some() {
            self.feed_recurrent(None);
            return self.finish_recurrent();
        }
        self.finish_linear()
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn finish_linear(&mut self) -> Predictions<'_> {
        let stats = self.finish_features().unwrap_or(TextStats::INITIAL);
        let norm = stats.get_norm(self.model.settings.revision);
        let scores = &mut *self.scratch;
        #[cfg(feature = "low-rank")]
        let (scores, norm) = match &self.model.projection {
            Some(projection) => {
                let (scores, sums) =
                    scores.split_at_mut_checked(self.model.class_count()).unwrap_or_default();
                let shift = projection.project(sums, scores);
                (scores, norm >> shift)
            }
            None => (scores, norm),
        };
        self.model.linear.compute_scores(&self.model.tasks, norm, scores);
        (self.holds_scores, self.interval_offset) = (true, 0);
        Predictions::new(&self.model.tasks, scores, stats)
    }

    /// Feeds all of `text` and returns its predictions.
    pub fn classify(&mut self, text: impl AsRef<[u8]>) -> Predictions<'_> {
        self.feed(text.as_ref());
        self.finish()
    }

    /// Classifies `text`, and fills `words` with the tokens that contributed most to the prediction
    /// for `task_index`. Discards any text in progress. Returns `None` if the task does not exist.
    ///
    /// An ensemble's margin is not a sum over tokens, so all of it is reported as the remainder.
    pub fn explain<'w>(
        &mut self,
        text: impl AsRef<[u8]>,
        task_index: usize,
        words: &'w mut [Contribution],
    ) -> Option<Explanation<'w>> {
        self.explain_with(text, task_index, words, |_| {})
    }

    /// Runs [`Self::explain`], and calls `on_prediction` with the prediction that it explains.
    pub fn explain_with<'w>(
        &mut self,
        text: impl AsRef<[u8]>,
        task_index: usize,
        words: &'w mut [Contribution],
        on_prediction: impl FnOnce(&Prediction<'_>),
    ) -> Option<Explanation<'w>> {
        self.finish();
        let prediction = self.classify(&text).iter().nth(task_index)?;
        on_prediction(&prediction);
        let top_two = TopTwo::from_prediction(&prediction);
        match &mut self.pipeline {
            Pipeline::Linear { extractor, .. } => {
                Some(top_two.explain(self.model, extractor, self.scratch, text.as_ref(), words))
            }
            #[cfg(feature = "ensembles")]
            Pipeline::Ensemble(_) => Some(top_two.explain_without_words()),
            #[cfg(feature = "recurrent")]
            Pipeline::Recurrent(scorer) => {
                let state = self.scratch.get_mut(self.model.class_count()..)?;
                Some(top_two.explain_steps(self.model, scorer, state, text.as_ref(), words))
            }
        }
    }

    /// Completes the sums of a linear model, and returns the text's statistics.
    #[inline(always)]
    fn finish_features(&mut self) -> Option<TextStats> {
        let (extractor, settings, mut scorer) = self.borrow_pipeline()?;
        let mut stats = extractor.finish(settings, &mut scorer);
        stats.known_letter_count += scorer.flush().1;
        Some(stats)
    }

    /// Borrows the stages of the linear pipeline, and zeroes the scratch at the start of a text.
    /// Returns `None` for any other pipeline.
    #[inline(always)]
    fn borrow_pipeline(&mut self) -> Option<(&mut Extractor, &Settings<'a>, Scorer<'_>)> {
        #[allow(irrefutable_let_patterns, reason = "the default build has one pipeline")]
        let Pipeline::Linear { extractor, queue, .. } = &mut self.pipeline else { return None };
        if core::mem::take(&mut self.holds_scores) {
            self.scratch.fill(0);
        }
        let Model { settings, index, linear, .. } = self.model;
        let sums = self.model.get_sums(self.scratch);
        let vocabulary = Vocabulary { index, weights: &linear.weights, settings };
        Some((extractor, settings, Scorer::new(vocabulary, queue, sums)))
    }
}

/// For an ensemble, the scratch holds the scores, followed by the ensemble's buffers.
#[cfg(feature = "ensembles")]
impl<'a> Classifier<'a> {
    /// Feeds `bytes` to the dense extractor. `None` marks the end of the text, and only then is the
    /// text's length returned.
    #[inline(never)]
    fn feed_ensemble(
        &mut self,
        ensemble: &crate::heads::Ensemble<'a>,
        bytes: Option<&[u8]>,
    ) -> Option<crate::vector::TextLength> {
        if core::mem::take(&mut self.holds_scores) {
            self.scratch.fill(0);
        }
        let Model { settings, index, .. } = self.model;
        if !matches!(self.pipeline, Pipeline::Ensemble(_)) {
            self.start_ensemble(ensemble);
        }
        let Pipeline::Ensemble(scorer) = &mut self.pipeline else { return None };
        let scratch = self.scratch.get_mut(self.model.class_count()..)?;
        scorer.feed(ensemble, settings, index, bytes, scratch)
    }

    /// Replaces the pipeline with that of `ensemble`. It is decoded in place on first use, because
    /// the constructor would copy it through the stack.
    #[inline(never)]
    fn start_ensemble(&mut self, ensemble: &crate::heads::Ensemble<'a>) {
        self.pipeline = const { Pipeline::Ensemble(crate::heads::EnsembleScorer::new()) };
        if let Pipeline::Ensemble(scorer) = &mut self.pipeline {
            scorer.decode(ensemble);
        }
    }

    /// Evaluates `ensemble` on the finished text of `length`, and returns its predictions.
    #[inline(never)]
    fn finish_ensemble(
        &mut self,
        ensemble: &crate::heads::Ensemble<'a>,
        length: &crate::vector::TextLength,
    ) -> Predictions<'_> {
        self.holds_scores = true;
        let (scores, ensemble_scratch) =
            self.scratch.split_at_mut_checked(self.model.class_count()).unwrap_or_default();
        let Model { tasks, settings, .. } = self.model;
        let stats =
            ensemble.compute_scores(tasks, settings.revision, length, ensemble_scratch, scores);
        Predictions::new(tasks, scores, stats)
    }
}

/// For a recurrent head, the scratch holds the scores, followed by the head's state.
#[cfg(feature = "recurrent")]
impl Classifier<'_> {
    /// Feeds `bytes` to the recurrent head. `None` marks the end of the text.
    #[inline(never)]
    fn feed_recurrent(&mut self, bytes: Option<&[u8]>) {
        if core::mem::take(&mut self.holds_scores) {
            self.scratch.fill(0);
        }
        if !matches!(self.pipeline, Pipeline::Recurrent(_)) {
            self.start_recurrent();
        }
        if let Pipeline::Recurrent(scorer) = &mut self.pipeline
            && let Some(state) = self.scratch.get_mut(self.model.class_count()..)
        {
            scorer.feed(&self.model.settings, &self.model.index, bytes, state);
        }
    }

    /// Replaces the pipeline with that of the recurrent head. Not inlined, so that the stack holds no
    /// copy of it during a text.
    #[inline(never)]
    fn start_recurrent(&mut self) {
        if let Some(head) = self.model.recurrent() {
            self.pipeline = Pipeline::Recurrent(crate::heads::RecurrentScorer::new(head));
        }
    }

    /// Returns the predictions of the text that has ended.
    #[inline(never)]
    fn finish_recurrent(&mut self) -> Predictions<'_> {
        self.holds_scores = true;
        let (scores, state) =
            self.scratch.split_at_mut_checked(self.model.class_count()).unwrap_or_default();
        let stats = match &mut self.pipeline {
            Pipeline::Recurrent(scorer) => scorer.compute_scores(state, scores),
            _ => TextStats::INITIAL,
        };
        Predictions::new(&self.model.tasks, scores, stats)
    }
}
