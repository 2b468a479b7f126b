//! The state of the recurrent head during a text.

use super::state::State;
use super::{Recurrent, TokenKeys, kernel};
#[cfg(feature = "cleaning")]
use crate::clean::HashtagState;
use crate::features::{PerfectHash, Settings, TextStats};
use crate::heads::network::Fixed;
use crate::text::{Revision, Span, Token, TokenSink, Tokenizer};

/// The squared norm at which the sums are halved. A token adds at least 2 to it, and at most 2^12 to
/// a sum.
const RESCALE_THRESHOLD: u32 = 1 << 16;
/// The norm is always that of this revision, in which a long text scores as a mean.
const NORM_REVISION: Revision = Revision::Second;
/// The score of a base-2 logit of 1.
const SCORE_ONE: i32 = 256;

/// Scores a text that is fed in chunks.
#[derive(Clone, Debug)]
pub(crate) struct RecurrentScorer<'a> {
    sequence: Sequence<'a>,
    reader: TokenReader,
    /// The norm of the last text that was scored.
    last_norm: u32,
}

/// Converts bytes to cleaned tokens.
#[derive(Clone, Debug)]
struct TokenReader {
    tokenizer: Tokenizer,
    #[cfg(feature = "cleaning")]
    hashtag: HashtagState,
}

/// Converts tokens to steps of the GRU.
#[derive(Clone, Debug)]
struct Sequence<'a> {
    head: Recurrent<'a>,
    stats: TextStats,
    /// The first `queue_len` are the codes of the tokens that have not had their steps.
    queue: [u8; kernel::QUEUE_CAPACITY],
    queue_len: usize,
}

impl<'a> RecurrentScorer<'a> {
    /// Creates a scorer at the start of a text.
    #[inline(always)]
    pub(crate) fn new(head: Recurrent<'a>) -> Self {
        Self {
            sequence: Sequence { head, stats: TextStats::INITIAL, queue: [0; _], queue_len: 0 },
            reader: TokenReader {
                tokenizer: Tokenizer::new(),
                #[cfg(feature = "cleaning")]
                hashtag: HashtagState::NONE,
            },
            last_norm: 0,
        }
    }

    /// Returns the number of entries that the `scratch` of the other methods needs for `head`. They
    /// must be zero at the start of a text.
    pub(crate) fn count_scratch_entries(head: &Recurrent<'_>) -> usize {
        State::count_entries(head.unit_count.into())
    }

    /// Feeds the next `bytes` of the text. `None` marks its end.
    pub(crate) fn feed(
        &mut self,
        settings: &Settings<'_>,
        index: &PerfectHash<'_>,
        bytes: Option<&[u8]>,
        scratch: &mut [i32],
    ) {
        let sequence = &mut self.sequence;
        self.reader.feed(settings, bytes, &mut |token: Token<'_>| {
            sequence.rescale_if_due(scratch);
            sequence.push_token(index, &token, scratch);
        });
    }

    /// Writes the `scores` of the text that has ended, resets the scorer, and returns the text's
    /// statistics.
    pub(crate) fn compute_scores(&mut self, scratch: &mut [i32], scores: &mut [i32]) -> TextStats {
        let sequence = &mut self.sequence;
        sequence.flush(scratch);
        let stats = core::mem::replace(&mut sequence.stats, TextStats::INITIAL);
        self.last_norm = stats.get_norm(NORM_REVISION);
        let features = State::normalize(scratch, sequence.head.unit_count.into(), self.last_norm);
        for (class, score) in scores.iter_mut().enumerate() {
            *score = sequence.compute_score(class, features);
        }
        stats
    }

    /// Reads all of `text`, which must be the last text that was scored, and calls `on_token` with each token's span
    /// and its change to the margin between the two stored `classes`. Returns the margin before the
    /// first token.
    pub(crate) fn attribute_margin(
        &mut self,
        settings: &Settings<'_>,
        index: &PerfectHash<'_>,
        text: &[u8],
        classes: [usize; 2],
        scratch: &mut [i32],
        on_token: &mut dyn FnMut(Span, i32),
    ) -> i32 {
        let sequence = &mut self.sequence;
        let norm = self.last_norm;
        scratch.fill(0);
        let initial_margin = sequence.compute_margin(classes, norm, scratch);
        let mut margin = initial_margin;
        let mut sink = |token: Token<'_>| {
            if sequence.rescale_if_due(scratch) {
                margin = sequence.compute_margin(classes, norm, scratch);
            }
            sequence.push_token(index, &token, scratch);
            sequence.flush(scratch);
            let previous_margin = margin;
            margin = sequence.compute_margin(classes, norm, scratch);
            on_token(token.span, margin - previous_margin);
        };
        self.reader.feed(settings, Some(text), &mut sink);
        self.reader.feed(settings, None, &mut sink);
        sequence.stats = TextStats::INITIAL;
        initial_margin
    }
}

impl TokenReader {
    /// Sends the tokens that `bytes` complete to `sink`. `None` marks the end of the text.
    fn feed(&mut self, settings: &Settings<'_>, bytes: Option<&[u8]>, sink: &mut dyn TokenSink) {
        self.tokenizer.set_revision(settings.revision);
        let mut tokenize = |sink: &mut dyn TokenSink| match bytes {
            Some(bytes) => self.tokenizer.feed_dyn(bytes, sink),
            None => self.tokenizer.finish_dyn(sink),
        };
        #[cfg(feature = "cleaning")]
        if settings.cleaning.is_enabled() {
            tokenize(&mut |token: Token<'_>| {
                let emit = &mut |cleaned: &Token<'_>| sink.on_token(*cleaned);
                settings.cleaning.clean_token(settings.revision, &mut self.hashtag, &token, emit);
            });
            if bytes.is_none() {
                self.hashtag = HashtagState::NONE;
            }
            return;
        }
        tokenize(sink);
    }
}

impl Sequence<'_> {
    #[inline(always)]
    fn push_token(&mut self, index: &PerfectHash<'_>, token: &Token<'_>, scratch: &mut [i32]) {
        let keys = TokenKeys::new(token);
        let (code, known_letter_count) = keys
            .find_slot(index)
            .and_then(|(slot, letter_count)| Some((*self.head.codes.get(slot)?, letter_count)))
            .unwrap_or((self.head.default_code, 0));
        self.stats.add_token(true, keys.letter_count, known_letter_count);
        if let Some(entry) = self.queue.get_mut(self.queue_len) {
            *entry = code;
            self.queue_len += 1;
        }
        if self.queue_len == self.queue.len() {
            self.flush(scratch);
        }
    }

    /// Runs the steps of the queued tokens.
    fn flush(&mut self, scratch: &mut [i32]) {
        if let Some(codes @ [_, ..]) = self.queue.get(..core::mem::take(&mut self.queue_len)) {
            kernel::run_steps(&self.head, codes, scratch);
        }
    }

    /// Halves the sums and the norm of a long text, before they can overflow. Returns whether it did.
    #[inline(always)]
    fn rescale_if_due(&mut self, scratch: &mut [i32]) -> bool {
        let is_due = self.stats.squared_norm >= RESCALE_THRESHOLD;
        if is_due {
            self.flush(scratch);
            let sums = State::get_sums(scratch, self.head.unit_count.into());
            sums.iter_mut().for_each(|sum| *sum >>= 1);
            self.stats.halve_norm(NORM_REVISION);
        }
        is_due
    }

    fn compute_score(&self, class: usize, features: &[i32]) -> i32 {
        self.head.output_layer.compute_output(class, features).0 / (Fixed::ONE / SCORE_ONE)
    }

    /// Returns the difference between the scores of `classes`, if a text with `norm` ended here.
    #[inline(never)]
    fn compute_margin(&self, classes: [usize; 2], norm: u32, scratch: &[i32]) -> i32 {
        let mut copy = [0; State::get_feature_range(Recurrent::MAX_UNITS).end];
        copy.iter_mut().zip(scratch).for_each(|(copied, &entry)| *copied = entry);
        let features = State::normalize(&mut copy, self.head.unit_count.into(), norm);
        let [first, second] = classes.map(|class| self.compute_score(class, features));
        first - second
    }
}
