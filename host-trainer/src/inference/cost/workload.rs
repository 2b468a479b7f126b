//! The operations that a model performs on an average text.

use lexmote_core::Model;
use lexmote_core::features::{Extractor, Feature, FeatureKind};
use lexmote_core::heads::ensemble::network::Network;
use lexmote_core::heads::{Ensemble, WeightTable};
use lexmote_core::model::format::tag;
use lexmote_core::text::{Kind, Token, Tokenizer};
use lexmote_core::vector::{Counter, DenseExtractor, LookupContext, Table, TermKind, TermSink};

/// The length of the text that is assumed without a sample.
const ASSUMED_TEXT_BYTES: f64 = 100.0;

/// Mean counts per text.
#[derive(Clone, Debug, Default)]
pub(super) struct Workload {
    pub(super) byte_count: f64,
    /// Tokens before cleaning.
    pub(super) token_count: f64,
    /// Words with letters, and their letters.
    pub(super) word_count: f64,
    pub(super) letter_count: f64,
    /// Words that contain a non-ASCII character, and those of their characters that the core finds in
    /// a directly indexed table.
    pub(super) multibyte_word_count: f64,
    pub(super) indexed_character_count: f64,
    /// Non-ASCII characters that the core searches for: kana, Hangul, emoji and punctuation.
    pub(super) searched_character_count: f64,
    /// Tokens after cleaning, for an ensemble.
    pub(super) cleaned_token_count: f64,
    /// Probes of a perfect hash, those that find a row, and the weights in those rows.
    pub(super) lookup_count: f64,
    pub(super) hit_count: f64,
    pub(super) weight_count: f64,
    /// The lookups that are for character n-grams.
    pub(super) ngram_count: f64,
    /// Steps of a recurrent head, or of each recurrent member.
    pub(super) step_count: f64,
    /// For each of an ensemble's sums, the probability that it is not zero.
    pub(super) nonzero_fractions: Vec<f64>,
}

impl Workload {
    /// Counts the operations of `model` on `texts`, which must not be empty.
    pub(super) fn measure(model: &Model<'_>, texts: &[&str]) -> Self {
        let mut workload = Self::default();
        let increment = 1.0 / texts.len() as f64;
        for text in texts {
            workload.count_tokens(model, text, increment);
            match model.ensemble() {
                Some(ensemble) => workload.count_terms(model, ensemble, text, increment),
                None if model.is_linear() => workload.count_features(model, text, increment),
                None => workload.count_steps(model, text, increment),
            }
        }
        workload
    }

    /// Returns the operations of `model` on [`ASSUMED_TEXT_BYTES`] of ASCII text, with the token
    /// and hit rates of English reviews.
    pub(super) fn assume(model: &Model<'_>) -> Self {
        let mut workload = Self {
            byte_count: ASSUMED_TEXT_BYTES,
            token_count: 21.0,
            word_count: 18.0,
            letter_count: 78.0,
            cleaned_token_count: if model.settings().cleaning.is_enabled() { 14.0 } else { 21.0 },
            ..Self::default()
        };
        if model.recurrent().is_some() {
            return Self { step_count: workload.cleaned_token_count, ..workload };
        }
        let Some(ensemble) = model.ensemble() else {
            workload.ngram_count = 12.0 * f64::from(model.settings().ngram_length_count);
            let lookup_count = 40.0 + workload.ngram_count;
            let slot_count = model.index().fingerprints.len();
            let row_len = estimate_row_len(&model.head().weights, slot_count, count_columns(model));
            workload.add_lookups(lookup_count, 0.5, row_len);
            return workload;
        };
        let token_count = workload.cleaned_token_count;
        let terms = ensemble.vector.terms;
        let term_count =
            token_count * f64::from(u8::from(terms.unigrams) + u8::from(terms.bigrams));
        workload.nonzero_fractions = vec![0.5; Counter::COUNT];
        workload.nonzero_fractions.resize(ensemble.vector.sum_count as usize, 0.0);
        for table in ensemble.vector.tables() {
            let (lookup_count, hit_rate) = match table.key_kinds {
                Some(kinds) => (token_count * f64::from(kinds.max_phrase_len.max(1)), 0.15),
                None => (term_count, 0.3),
            };
            let sum_count = table.sum_count as usize;
            let row_len = estimate_row_len(&table.weights, table.keys.check_bytes.len(), sum_count);
            workload.add_lookups(lookup_count, hit_rate, row_len);
            let fraction = (lookup_count * hit_rate * row_len / sum_count as f64).min(0.8);
            workload.nonzero_fractions[table.first_sum as usize..][..sum_count].fill(fraction);
        }
        workload.step_count = 0.5 * token_count;
        workload
    }

    fn add_lookups(&mut self, lookup_count: f64, hit_rate: f64, row_len: f64) {
        self.lookup_count += lookup_count;
        self.hit_count += lookup_count * hit_rate;
        self.weight_count += lookup_count * hit_rate * row_len;
    }

    /// Adds `increment` lookups that found `slot` in `weights`, or nothing.
    fn add_lookup(
        &mut self,
        increment: f64,
        slot: Option<usize>,
        weights: &WeightTable<'_>,
        column_count: usize,
    ) -> bool {
        let row_len = slot.map_or(0, |slot| weights.count_row_weights(slot, column_count));
        self.add_lookups(increment, slot.map_or(0.0, |_| 1.0), row_len as f64);
        slot.is_some()
    }

    fn count_tokens(&mut self, model: &Model<'_>, text: &str, increment: f64) {
        self.byte_count += increment * text.len() as f64;
        let mut sink = |token: Token<'_>| {
            let letter_count = increment * token.letters.len() as f64;
            self.token_count += increment;
            self.word_count += if token.kind == Kind::Word { increment } else { 0.0 };
            self.letter_count += letter_count;
            let source =
                text.get(token.span.start as usize..token.span.end as usize).unwrap_or_default();
            if token.kind == Kind::Word && !source.is_ascii() {
                self.multibyte_word_count += increment;
            }
            for character in source.chars() {
                match character {
                    // These have a fast path.
                    ..='\x7F' | '\u{4000}'..='\u{9FFF}' => {}
                    ..'\u{2000}' if token.kind == Kind::Word => {
                        self.indexed_character_count += increment
                    }
                    _ => self.searched_character_count += increment,
                }
            }
        };
        let mut tokenizer = Tokenizer::new();
        tokenizer.set_revision(model.settings().revision);
        tokenizer.feed(text.as_bytes(), &mut sink);
        tokenizer.finish(&mut sink);
    }

    fn count_features(&mut self, model: &Model<'_>, text: &str, increment: f64) {
        let column_count = count_columns(model);
        let mut sink = |feature: Feature| {
            if feature.kind == FeatureKind::CharNgram {
                self.ngram_count += increment;
            }
            let (slot, is_known) = model.index().probe(feature.hash);
            self.add_lookup(
                increment,
                is_known.then_some(slot),
                &model.head().weights,
                column_count,
            )
        };
        let mut extractor = Extractor::new();
        extractor.feed(model.settings(), text.as_bytes(), &mut sink);
        extractor.finish(model.settings(), &mut sink);
    }

    fn count_steps(&mut self, model: &Model<'_>, text: &str, increment: f64) {
        let settings = model.settings();
        let sink = &mut |_: Token<'_>| self.step_count += increment;
        settings.cleaning.tokenize_with_revision(settings.revision, text.as_bytes(), sink);
    }

    fn count_terms(
        &mut self,
        model: &Model<'_>,
        ensemble: &Ensemble<'_>,
        text: &str,
        increment: f64,
    ) {
        let sums = vec![0; ensemble.vector.sum_count as usize];
        let mut sink = TermCounter { workload: self, ensemble, increment, sums };
        let mut extractor = DenseExtractor::new();
        extractor.feed(model.settings(), ensemble.vector.terms, text.as_bytes(), &mut sink);
        extractor.finish(model.settings(), ensemble.vector.terms, &mut sink);
        let sums = sink.sums;
        self.nonzero_fractions.resize(sums.len(), 0.0);
        for (fraction, _) in
            self.nonzero_fractions.iter_mut().zip(sums).filter(|&(_, sum)| sum != 0)
        {
            *fraction += increment;
        }
    }
}

/// Returns the number of columns of a linear model's weights.
pub(super) fn count_columns(model: &Model<'_>) -> usize {
    model
        .projection()
        .map_or(model.class_count() - model.tasks().len(), |projection| projection.rank.into())
}

/// Returns the mean length of the rows that a text finds. Frequent features keep more sparse weights,
/// so each row is weighted by its length.
fn estimate_row_len(weights: &WeightTable<'_>, slot_count: usize, column_count: usize) -> f64 {
    let lengths = (0..slot_count).map(|slot| weights.count_row_weights(slot, column_count) as f64);
    lengths.clone().map(|len| len * len).sum::<f64>() / lengths.sum::<f64>().max(1.0)
}

/// A sink that counts an ensemble's operations on one text, and accumulates its sums.
struct TermCounter<'a> {
    workload: &'a mut Workload,
    ensemble: &'a Ensemble<'a>,
    increment: f64,
    sums: Vec<i32>,
}

impl TermCounter<'_> {
    fn look_up(&mut self, table: &Table<'_>, key: u32) -> bool {
        let slot = table.keys.find_slot(key);
        let sums = &mut self.sums[table.first_sum as usize..][..table.sum_count as usize];
        slot.inspect(|&slot| table.weights.add_row(slot, sums));
        self.workload.add_lookup(self.increment, slot, &table.weights, sums.len())
    }

    /// Counts a step if the first recurrent member reads `key`, which is a token's or a term's.
    fn count_step(&mut self, key: u32, is_token: bool) {
        let members = self.ensemble.votes().flat_map(|vote| vote.members());
        let mut networks = members.filter(|member| member.tag == tag::NETWORK);
        if let Some(recurrence) = networks.find_map(|member| Network::read(member.body)?.recurrence)
            && recurrence.reads_tokens == is_token
            && recurrence.keys.find_slot(key).is_some()
        {
            self.workload.step_count += self.increment;
        }
    }
}

impl TermSink for TermCounter<'_> {
    fn increment(&mut self, counter: Counter, amount: usize) {
        self.sums[counter as usize] |= i32::from(amount != 0);
    }

    fn on_token(&mut self, context: &LookupContext<'_>) -> bool {
        self.workload.cleaned_token_count += self.increment;
        self.count_step(context.token.hash, true);
        for table in self.ensemble.vector.tables() {
            if let Some(key_kinds) = table.key_kinds {
                context.visit_keys(key_kinds, |key| self.look_up(&table, key));
            }
        }
        true
    }

    fn on_term(&mut self, hash: u32, _: TermKind) {
        self.count_step(hash, false);
        for table in self.ensemble.vector.tables().filter(|table| table.key_kinds.is_none()) {
            self.look_up(&table, hash);
        }
    }
}
