//! Property tests over arbitrary texts and model files. The seed is fixed, so every run uses the
//! same cases.

use lexmote_core::model::format::{Header, Sections, tag};
use lexmote_core::text::{Revision, Token, Tokenizer};
use lexmote_core::{Contribution, Error, Model};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

static MODEL: &[u8] = include_bytes!("../examples/reviews.lxm");

/// Generates texts that consist mostly of fragments with special tokenization rules.
fn generate_text() -> impl Strategy<Value = Vec<u8>> {
    let pieces = "not|good|Lovely|awful|coffee|http|www|ooo|111|abcdefghijklmno| | | |'|’|:|-|)|D|<|3|^|_|@|@a|a'b|.|/|!\
        |\n|é|\u{301}|ß|🙂|\u{FE0F}|好|か|\u{3099}|맛|ก|İ|：|…|`|n|N|t| n| n'| n't|\t|\u{AD}";
    let piece = prop::sample::select(pieces.split('|').collect::<Vec<_>>());
    let part = prop_oneof![12 => piece.prop_map(|piece| piece.into()), 1 => vec(any::<u8>(), 1..4)];
    vec(part, 0..60).prop_map(|parts: Vec<Vec<u8>>| parts.concat())
}

fn compute_scores<'a>(model: &Model<'_>, chunks: impl IntoIterator<Item = &'a [u8]>) -> Vec<i32> {
    let mut scratch = vec![0; model.scratch_len()];
    let mut classifier = model.classifier(&mut scratch).unwrap();
    // The classifier must retain no state from a previous text.
    classifier.classify(b"not :-\xE2");
    chunks.into_iter().for_each(|chunk| classifier.feed(chunk));
    let predictions = classifier.finish();
    [predictions.scores(), &[predictions.text_stats().vocabulary_coverage() as i32]].concat()
}

/// Returns the example model, with its revision section set to `revision`.
fn encode_with_revision(revision: Revision) -> Vec<u8> {
    let mut sections = Vec::new();
    for section in Sections::open(MODEL).unwrap().map(Result::unwrap) {
        if section.0 != tag::REVISION {
            sections.extend_from_slice(postcard::to_slice(&section, &mut [0; 1 << 14]).unwrap());
        }
    }
    sections.extend(revision.to_section_body().iter().flat_map(|&body| [tag::REVISION, 1, body]));
    prepend_header(&sections)
}

fn collect_tokens<'a>(revision: Revision, chunks: impl Iterator<Item = &'a [u8]>) -> Vec<String> {
    let mut tokenizer = Tokenizer::new();
    tokenizer.set_revision(revision);
    let mut tokens = Vec::new();
    let mut sink = |token: Token<'_>| tokens.push(format!("{token:?}"));
    chunks.for_each(|chunk| tokenizer.feed(chunk, &mut sink));
    tokenizer.finish(&mut sink);
    tokens
}

fn prepend_header(sections: &[u8]) -> Vec<u8> {
    Header::from_sections(sections).to_bytes().chain(sections.iter().copied()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn tokens_and_scores_are_independent_of_chunking(text in generate_text(), chunk_len in 1..40usize) {
        for revision in [Revision::First, Revision::Second] {
            let bytes = encode_with_revision(revision);
            let model = Model::load(&bytes).unwrap();
            for chunk_len in [1, chunk_len] {
                prop_assert_eq!(collect_tokens(revision, text.chunks(chunk_len)), collect_tokens(revision, [&text[..]].into_iter()));
                prop_assert_eq!(compute_scores(&model, text.chunks(chunk_len)), compute_scores(&model, [&text[..]]));
            }
        }
    }

    #[test]
    fn probabilities_sum_to_one_for_any_bytes(text in vec(any::<u8>(), 0..300)) {
        let model = Model::load(MODEL).unwrap();
        let mut scratch = [0; 3];
        let mut classifier = model.classifier(&mut scratch).unwrap();
        let prediction = classifier.classify(text).iter().next().unwrap();
        let total: u16 = prediction.probabilities().map(|probability| probability.per_ten_thousand()).sum();
        prop_assert!(total.abs_diff(10_000) <= 2);
    }

    #[test]
    fn complete_explanation_leaves_only_rounding_error(text in generate_text()) {
        let model = Model::load(MODEL).unwrap();
        let mut scratch = [0; 3];
        let mut words = [Contribution::default(); 256];
        let explanation = model.classifier(&mut scratch).unwrap().explain(&text, 0, &mut words).unwrap();
        let attributed_score: i32 = explanation.words.iter().map(|word| word.score).sum();
        prop_assert_eq!(explanation.bias + attributed_score + explanation.remainder, explanation.margin);
        let is_empty = collect_tokens(Revision::Second, [&text[..]].into_iter()).is_empty();
        prop_assert!(is_empty || explanation.remainder.unsigned_abs() as usize <= explanation.words.len() + 4);
        prop_assert!(explanation.words.is_sorted_by(|a, b| a.score.abs() + 1 >= b.score.abs()));
        prop_assert!(explanation.words.iter().all(|word| word.span.end as usize <= text.len()));
    }

    /// The edits are near both ends of the file, where the lengths and the scalar fields are
    /// stored.
    #[test]
    fn corrupt_sections_with_valid_checksum_are_rejected_or_score_consistently(
        edits in vec((-600..300isize, any::<u8>()), 1..4),
        text in generate_text(),
    ) {
        let mut sections = MODEL[Header::LEN..].to_vec();
        for (offset, byte) in edits {
            let offset = offset.rem_euclid(sections.len() as isize);
            sections[offset as usize] = byte;
        }
        match Model::load(&prepend_header(&sections)) {
            Ok(model) => prop_assert_eq!(compute_scores(&model, text.chunks(3)), compute_scores(&model, [&text[..]])),
            Err(error) => prop_assert!(matches!(error, Error::Malformed { .. } | Error::Unsupported { .. }), "{error}"),
        }
    }
}

#[test]
fn rejects_every_truncation_and_bit_flip() {
    let mut bytes = MODEL.to_vec();
    for offset in 0..bytes.len() {
        assert!(Model::load(&bytes[..offset]).is_err(), "truncated to {offset} bytes");
        for bit in 0..8 {
            bytes[offset] ^= 1 << bit;
            assert!(Model::load(&bytes).is_err(), "bit {bit} of byte {offset}");
            bytes[offset] ^= 1 << bit;
        }
    }
}

#[test]
fn loads_at_any_alignment_with_trailing_bytes() {
    let expected = compute_scores(&Model::load(MODEL).unwrap(), [&b"Lovely"[..]]);
    for offset in 0..8 {
        let flash = [&vec![0; offset], MODEL, &[0xFF; 9]].concat();
        assert_eq!(
            compute_scores(&Model::load(&flash[offset..]).unwrap(), [&b"Lovely"[..]]),
            expected
        );
    }
}

#[test]
fn skips_optional_sections_and_reports_unsupported_ones() {
    let append_section = |tag: u8| prepend_header(&[&MODEL[Header::LEN..], &[tag, 1, 0]].concat());
    assert_eq!(Sections::open(&append_section(200)).unwrap().last(), Some(Ok((200, &[0][..]))));
    assert!(Model::load(&append_section(200)).is_ok());
    assert_eq!(Model::load(&append_section(99)).err(), Some(Error::Unsupported { tag: 99 }));
    assert_eq!(Model::load(&append_section(3)).err(), Some(Error::Malformed { tag: 3 }));
    assert_eq!(
        Model::load(&append_section(tag::REVISION)).err(),
        Some(Error::Unsupported { tag: 6 })
    );
    let newer_version = [&MODEL[..4], &[2, 0], &MODEL[6..]].concat();
    assert_eq!(Model::load(&newer_version).err(), Some(Error::Version { found: 2 }));
    let scratch_error = Model::load(MODEL).unwrap().classifier(&mut [0; 2]).err();
    assert_eq!(scratch_error, Some(Error::Scratch { needed: 3, found: 2 }));
}

#[test]
fn multi_megabyte_text_does_not_overflow_for_any_chunking() {
    let text: String = (0..400_000).map(|count| format!("lovely {count} ")).collect();
    for bytes in [Revision::First, Revision::Second].map(encode_with_revision) {
        let model = Model::load(&bytes).unwrap();
        assert_eq!(
            compute_scores(&model, text.as_bytes().chunks(777)),
            compute_scores(&model, [text.as_bytes()])
        );
    }
}

#[test]
fn scores_are_invariant_under_repetition() {
    let bytes = encode_with_revision(Revision::Second);
    let model = Model::load(&bytes).unwrap();
    let long_sentence = (0..150).map(|index| format!("good w{index} ")).collect::<String>() + "! ";
    for sentence in
        ["The food was good but the service was slow. ", "Not bad, not good!", &long_sentence]
    {
        let expected = compute_scores(&model, [sentence.as_bytes()]);
        for count in [2, 20, 1000] {
            assert_eq!(
                compute_scores(&model, [sentence.repeat(count).as_bytes()]),
                expected,
                "{count}"
            );
        }
    }
}
