//! Character n-grams, which represent an out-of-vocabulary word.

use super::{Feature, FeatureKind, FeatureSink};
use crate::hash;
use crate::text::Span;

/// Sends the character n-grams of `<word>` to `sink`, for `length_count` lengths from 4 downward.
///
/// Returns the number of letters to count as known. A single match counts as none, because it may
/// be a false positive.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
pub(crate) fn emit_char_ngrams(
    word: &[u8],
    salt: u32,
    mut length_count: u8,
    span: Span,
    sink: &mut impl FeatureSink,
) -> u32 {
    let mut known_letter_count = 0;
    let mut mask = u32::MAX;
    // The n-gram lengths are 4, 3 and 2 bytes, which `mask` covers in turn.
    while length_count != 0 && mask > 0xFF {
        let mut window = u32::from(b'<');
        let mut letters = word.iter();
        while window <= mask >> 16
            && let Some(&letter) = letters.next()
        {
            window = window << 8 | u32::from(letter);
        }
        if window > mask >> 16 && !word.is_empty() {
            let mut match_count = 0u32;
            let mut emit_ngram = |letter: u8| {
                window = (window << 8 | u32::from(letter)) & mask;
                let hash = hash::mix(hash::mix(window)) ^ salt;
                let feature = Feature { hash, kind: FeatureKind::CharNgram, span };
                match_count += u32::from(sink.on_feature(feature));
            };
            letters.for_each(|&letter| emit_ngram(letter));
            emit_ngram(b'>');
            if mask == u32::MAX && match_count != 0 {
                known_letter_count = (match_count - 1) * 2;
            }
        }
        (mask, length_count) = (mask >> 8, length_count - 1);
    }
    known_letter_count.min(word.len() as u32)
}
