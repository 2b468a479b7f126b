//! Counts each row's terms, lexicon matches and style counters with the core's dense extractor.

use lexmote_core::features::Settings;
use lexmote_core::vector::{
    Counter, DenseExtractor, LookupContext, TermKind, TermSettings, TermSink,
};
use rustc_hash::FxHashMap;

use crate::lexicon::HashedLexicon;
use crate::ragged::RaggedArray;

/// The index of a term, token or lexicon key, and its count in one row.
pub(crate) type IndexCount = (u32, u32);

/// The raw counts of a set of texts. They may include held-out rows without leakage, since every
/// statistic is computed over an explicit list of rows.
pub(crate) struct DocumentCounts<'a> {
    /// Each row's terms.
    pub(crate) terms: RaggedArray<IndexCount>,
    /// Each row's cleaned tokens.
    pub(crate) tokens: RaggedArray<IndexCount>,
    /// For each lexicon, the keys that each row matches.
    pub(crate) lexicon_matches: Vec<RaggedArray<IndexCount>>,
    /// Each row's value of every [`Counter`].
    pub(crate) counters: Vec<[u32; Counter::COUNT]>,
    /// Each row's value of [`Counter::Terms`] as a divisor.
    pub(crate) squared_term_norms: Vec<f32>,
    pub(crate) lexicons: Vec<HashedLexicon<'a>>,
    /// Each term's hash and kind, and the indices of its previous and its last token.
    term_names: Vec<(u32, TermKind, [u32; 2])>,
    /// Each token's hash and spelling.
    token_names: Vec<(u32, Box<str>)>,
}

/// Counts the indices of one row at a time. Draining `entries` resets it in constant time.
#[derive(Default)]
struct SparseCounter {
    entries: Vec<IndexCount>,
    /// Each index's position in `entries`. A position is stale if that entry has another index.
    positions: Vec<u32>,
}

impl SparseCounter {
    fn increment(&mut self, index: u32) {
        if self.positions.len() <= index as usize {
            self.positions.resize(2 * index as usize + 1, 0);
        }
        let position = &mut self.positions[index as usize];
        match self.entries.get_mut(*position as usize) {
            Some(entry) if entry.0 == index => entry.1 += 1,
            _ => {
                *position = self.entries.len() as u32;
                self.entries.push((index, 1));
            }
        }
    }
}

/// Assigns an index to each term and token, and counts those of the current row.
struct VocabularyBuilder<'a, 'b> {
    counts: DocumentCounts<'a>,
    text: &'b str,
    term_index_by_hash: FxHashMap<u32, u32>,
    token_index_by_hash: FxHashMap<u32, u32>,
    /// The indices of the previous and the current token.
    recent_tokens: [u32; 2],
    terms: SparseCounter,
    tokens: SparseCounter,
    lexicon_matches: Vec<SparseCounter>,
    counters: [u32; Counter::COUNT],
}

impl<'a> DocumentCounts<'a> {
    /// Counts the tokens of `texts`, their terms of the kinds in `terms`, and their matches in
    /// `lexicons`.
    pub(crate) fn new(
        texts: &[&str],
        settings: &Settings<'_>,
        terms: TermSettings,
        lexicons: Vec<HashedLexicon<'a>>,
    ) -> Self {
        let mut builder = VocabularyBuilder {
            lexicon_matches: lexicons.iter().map(|_| SparseCounter::default()).collect(),
            counts: Self {
                terms: RaggedArray::default(),
                tokens: RaggedArray::default(),
                lexicon_matches: vec![RaggedArray::default(); lexicons.len()],
                counters: Vec::new(),
                squared_term_norms: Vec::new(),
                lexicons,
                term_names: Vec::new(),
                token_names: Vec::new(),
            },
            text: "",
            term_index_by_hash: FxHashMap::default(),
            token_index_by_hash: FxHashMap::default(),
            recent_tokens: [0; 2],
            terms: SparseCounter::default(),
            tokens: SparseCounter::default(),
            counters: [0; _],
        };
        let mut extractor = DenseExtractor::new();
        for text in texts {
            builder.text = text;
            extractor.feed(settings, terms, text.as_bytes(), &mut builder);
            let length = extractor.finish(settings, terms, &mut builder);
            let term_count = builder.counters[Counter::Terms as usize] as f32;
            let counts = &mut builder.counts;
            counts
                .squared_term_norms
                .push(length.get_squared_term_norm(term_count, settings.revision));
            counts.terms.push(builder.terms.entries.drain(..));
            counts.tokens.push(builder.tokens.entries.drain(..));
            for (matches, counter) in
                counts.lexicon_matches.iter_mut().zip(&mut builder.lexicon_matches)
            {
                matches.push(counter.entries.drain(..));
            }
            counts.counters.push(std::mem::replace(&mut builder.counters, [0; _]));
        }
        builder.counts
    }

    /// Returns, for each index below `index_count`, how many of `rows` contain it in `row_counts`.
    pub(crate) fn compute_document_frequencies(
        row_counts: &RaggedArray<IndexCount>,
        index_count: usize,
        rows: &[u32],
    ) -> Vec<u32> {
        let mut frequencies = vec![0; index_count];
        rows.iter()
            .flat_map(|&row| &row_counts[row as usize])
            .for_each(|&(index, _)| frequencies[index as usize] += 1);
        frequencies
    }

    pub(crate) fn term_count(&self) -> usize {
        self.term_names.len()
    }

    pub(super) fn get_term_hash(&self, term: u32) -> u32 {
        self.term_names[term as usize].0
    }

    pub(super) fn format_term(&self, term: u32) -> String {
        let (_, kind, tokens) = self.term_names[term as usize];
        let [previous, last] = tokens.map(|token| &self.token_names[token as usize].1);
        match kind {
            TermKind::Unigram => last.to_string(),
            TermKind::Negated => format!("{last} (negated)"),
            TermKind::Bigram => format!("{previous} {last}"),
        }
    }

    /// Returns the hashes of the tokens in `rows`, by descending document frequency.
    pub(crate) fn rank_tokens_by_frequency(&self, rows: &[u32]) -> Vec<u32> {
        let frequencies =
            Self::compute_document_frequencies(&self.tokens, self.token_names.len(), rows);
        let tokens =
            frequencies.iter().zip(&self.token_names).filter(|&(&frequency, _)| frequency > 0);
        let mut ranked: Vec<(u32, u32)> =
            tokens.map(|(frequency, &(hash, _))| (!frequency, hash)).collect();
        ranked.sort_unstable_by_key(|&(rank, hash)| {
            (rank, crate::quantize::compute_tie_breaker(hash))
        });
        ranked.into_iter().map(|(_, hash)| hash).collect()
    }
}

impl TermSink for VocabularyBuilder<'_, '_> {
    fn increment(&mut self, counter: Counter, amount: usize) {
        self.counters[counter as usize] += amount as u32;
    }

    fn on_token(&mut self, context: &LookupContext<'_>) -> bool {
        let token = context.token;
        let names = &mut self.counts.token_names;
        let index = *self.token_index_by_hash.entry(token.hash).or_insert_with(|| {
            let get_source_text =
                || self.text.get(token.span.start as usize..token.span.end as usize);
            let name = match token.kind {
                // A generic name, because the source text could identify a person.
                lexmote_core::text::Kind::Placeholder
                    if get_source_text().is_some_and(|text| text.starts_with('@')) =>
                {
                    Some("@mention")
                }
                lexmote_core::text::Kind::Placeholder => Some("(link)"),
                _ => str::from_utf8(token.letters)
                    .ok()
                    .filter(|word| !word.is_empty() && word.is_ascii())
                    .or_else(get_source_text),
            };
            names.push((token.hash, name.unwrap_or_default().to_lowercase().into()));
            names.len() as u32 - 1
        });
        self.recent_tokens = [self.recent_tokens[1], index];
        self.tokens.increment(index);
        for (lexicon, counter) in self.counts.lexicons.iter().zip(&mut self.lexicon_matches) {
            context.visit_keys(lexicon.key_kinds, |key| {
                lexicon
                    .index_by_key
                    .get(&key)
                    .inspect(|&&key_index| counter.increment(key_index))
                    .is_some()
            });
        }
        true
    }

    fn on_term(&mut self, hash: u32, term: TermKind) {
        let names = &mut self.counts.term_names;
        self.terms.increment(*self.term_index_by_hash.entry(hash).or_insert_with(|| {
            names.push((hash, term, self.recent_tokens));
            names.len() as u32 - 1
        }));
    }
}
