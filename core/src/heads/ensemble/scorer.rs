//! The state of an ensemble during a text.

use super::Ensemble;
#[cfg(feature = "networks")]
use super::network::RecurrentMembers;
use crate::features::Settings;
use crate::perfect_hash::PerfectHash;
use crate::vector::{
    Counter, DenseExtractor, LookupContext, Tables, TermKind, TermSink, TextLength,
};

/// The token count at which all sums are halved, well before they can overflow.
const RESCALE_THRESHOLD: i32 = 1 << 20;

/// Accumulates the sums and the recurrent state of one ensemble's texts.
#[derive(Debug)]
pub(crate) struct EnsembleScorer<'a> {
    lookups: Lookups<'a>,
    extractor: DenseExtractor,
}

/// The parts of an ensemble that are read for each token, decoded once.
#[derive(Debug)]
struct Lookups<'a> {
    tables: Tables<'a>,
    #[cfg(feature = "networks")]
    recurrent_members: RecurrentMembers<'a>,
}

impl<'a> EnsembleScorer<'a> {
    /// Creates a scorer with no tables; see [`Self::decode`].
    #[inline(always)]
    pub(crate) const fn new() -> Self {
        let lookups = Lookups {
            tables: Tables::EMPTY,
            #[cfg(feature = "networks")]
            recurrent_members: RecurrentMembers::None,
        };
        Self { lookups, extractor: DenseExtractor::new() }
    }

    /// Decodes the parts of `ensemble` that are read for each token.
    pub(crate) fn decode(&mut self, ensemble: &Ensemble<'a>) {
        self.lookups.tables.decode(&ensemble.vector);
        #[cfg(feature = "networks")]
        if ensemble.state_len != 0 {
            self.lookups.recurrent_members = RecurrentMembers::decode(ensemble);
        }
    }

    /// Feeds `bytes`, and updates the buffers in `scratch`. `None` marks the end of the text, and
    /// only then is the text's length returned.
    ///
    /// `common_words` count as known although no table contains them. They distinguish real text
    /// from gibberish.
    #[inline(always)]
    pub(crate) fn feed(
        &mut self,
        ensemble: &Ensemble<'a>,
        settings: &Settings<'_>,
        common_words: &PerfectHash<'_>,
        bytes: Option<&[u8]>,
        scratch: &mut [i32],
    ) -> Option<TextLength> {
        #[cfg_attr(not(feature = "networks"), allow(unused_variables))]
        let [sums, state, _] = ensemble.split_scratch(scratch);
        let sink = &mut Accumulator {
            sums,
            lookups: &self.lookups,
            common_words,
            #[cfg(feature = "networks")]
            ensemble,
            #[cfg(feature = "networks")]
            state,
        };
        let Some(bytes) = bytes else {
            return Some(self.extractor.finish(settings, ensemble.vector.terms, sink));
        };
        self.extractor.feed(settings, ensemble.vector.terms, bytes, sink);
        None
    }
}

/// The sink that updates the sums and steps the recurrent members.
struct Accumulator<'a, 'm> {
    sums: &'a mut [i32],
    lookups: &'a Lookups<'m>,
    common_words: &'a PerfectHash<'a>,
    #[cfg(feature = "networks")]
    ensemble: &'a Ensemble<'m>,
    #[cfg(feature = "networks")]
    state: &'a mut [i32],
}

impl Accumulator<'_, '_> {
    #[cfg(feature = "networks")]
    #[inline(always)]
    fn step_members(&mut self, key: u32, is_token: bool) -> bool {
        !self.state.is_empty()
            && self.lookups.recurrent_members.step(self.ensemble, key, is_token, self.state)
    }

    #[cold]
    #[inline(never)]
    fn halve_sums(&mut self) {
        self.sums.iter_mut().for_each(|sum| *sum >>= 1);
    }
}

impl TermSink for Accumulator<'_, '_> {
    #[inline(always)]
    fn increment(&mut self, counter: Counter, amount: usize) {
        let Some(sum) = self.sums.get_mut(counter as usize) else { return };
        *sum = sum.wrapping_add(amount as i32);
        if *sum >= RESCALE_THRESHOLD
            && counter != Counter::Letters
            && counter != Counter::KnownLetters
        {
            self.halve_sums();
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn on_token(&mut self, context: &LookupContext<'_>) -> bool {
        let hash = context.token.hash;
        let is_known =
            self.lookups.tables.add_token(context, self.common_words.probe(hash).1, self.sums);
        #[cfg(feature = "networks")]
        let is_known = is_known | self.step_members(hash, true);
        is_known
    }

    #[inline(always)]
    fn on_term(&mut self, hash: u32, _: TermKind) {
        self.lookups.tables.add_term(hash, self.sums);
        #[cfg(feature = "networks")]
        self.step_members(hash, false);
    }
}
