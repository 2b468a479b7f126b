//! Property tests of the recurrent head, against a floating-point reference.

#![cfg(all(feature = "recurrent", feature = "cleaning"))]

mod fixture;
#[path = "fixture/recurrent.rs"]
mod recurrent_fixture;

use fixture::{KNOWN_TEXT, encode_section};
use lexmote_core::clean::{Cleaning, step};
use lexmote_core::features::TextStats;
use lexmote_core::heads::{Linear, TokenKeys, WeightTable};
use lexmote_core::model::format::tag;
use lexmote_core::text::{Kind, Revision, Span, Token};
use lexmote_core::{Contribution, Error, Model, Unknown};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use recurrent_fixture::RecurrentSpec;

const CLASS_COUNTS: [u8; 2] = [3, 2];

fn create_spec(unit_count: u8, mut seed: u32) -> RecurrentSpec {
    RecurrentSpec::generate(&CLASS_COUNTS, unit_count, || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 24) as u8
    })
}

fn compute_scores(bytes: &[u8], chunks: &[&[u8]]) -> Vec<i32> {
    let model = Model::load(bytes).unwrap();
    let mut scratch = vec![-1; model.scratch_len()];
    let mut classifier = model.classifier(&mut scratch).unwrap();
    // An earlier text must leave no state.
    classifier.classify("an earlier #text");
    chunks.iter().for_each(|chunk| classifier.feed(chunk));
    classifier.finish().scores().into()
}

/// Scores `text` as `docs/format.md` specifies, without rounding.
fn compute_reference_scores(spec: &RecurrentSpec, model: &Model<'_>, text: &str) -> Vec<f64> {
    let unit_count = usize::from(spec.unit_count);
    let tanh = |x: f64| x.clamp(-2.0, 2.0) * (1.0 - x.abs().min(2.0) / 4.0);
    let sigmoid = |x: f64| (1.0 + tanh(x / 2.0)) / 2.0;
    let [mut hidden, mut maxima, mut sums, mut gated_sums] =
        [(); 4].map(|()| vec![0.0; unit_count]);
    let mut embedding_sums = vec![0.0; 8];
    let mut stats = TextStats::INITIAL;
    Cleaning::default().tokenize(text.as_bytes(), &mut |token: Token<'_>| {
        let keys = TokenKeys::new(&token);
        stats.add_token(true, keys.letter_count, 0);
        let mut probes =
            (0..4).filter_map(|level| keys.get_key(level)).map(|key| model.index().probe(key));
        let code =
            probes.find(|probe| probe.1).map_or(spec.default_code, |probe| spec.codes[probe.0]);
        let embedding = spec.codebook[8 * usize::from(code)..][..8].iter();
        let inputs: Vec<f64> =
            embedding.map(|&byte| f64::from(byte as i8) / 32.0).chain(hidden.clone()).collect();
        let mut records = &spec.gates[..];
        for group in 0..unit_count / 4 {
            let gates = [&inputs[..8], &inputs[..8], &inputs, &inputs[8..]].map(|inputs| {
                let record = records.split_off(..4 + 4 * inputs.len()).unwrap();
                [0, 1, 2, 3].map(|unit| {
                    let get_weight =
                        |input: usize| f64::from(record[4 + input / 2 * 8 + 2 * unit + input % 2]);
                    let products =
                        inputs.iter().enumerate().map(|(input, x)| (get_weight(input) - 128.0) * x);
                    (f64::from(record[unit]) - 128.0) / 16.0 + products.sum::<f64>() / 32.0
                })
            });
            for (lane, unit) in (4 * group..4 * group + 4).enumerate() {
                let [input_term, reset, update, hidden_term] = gates.map(|gate| gate[lane]);
                let candidate = tanh(input_term + sigmoid(reset) * hidden_term);
                gated_sums[unit] += hidden[unit] * inputs[unit % 8];
                hidden[unit] = candidate + sigmoid(update) * (hidden[unit] - candidate);
                maxima[unit] = hidden[unit].max(maxima[unit]);
                sums[unit] += hidden[unit];
            }
        }
        embedding_sums.iter_mut().zip(inputs).for_each(|(sum, input)| *sum += input);
    });
    let factor = 32.0 / f64::from(stats.get_norm(Revision::Second));
    let normalized =
        [sums, gated_sums, embedding_sums].concat().into_iter().map(|sum| sum * factor);
    let features = [hidden, maxima, normalized.collect()].concat();
    let compute_score = |record: &[u8]| {
        let [gain, bias] =
            [0, 1].map(|field| f64::from(i32::from_le_bytes(record.as_chunks().0[field])));
        let products =
            record[8..].iter().zip(&features).map(|(&weight, x)| f64::from(weight as i8) * x);
        (bias + products.sum::<f64>() * gain / 1024.0) / 16.0
    };
    spec.output_layer.chunks(8 + features.len()).map(compute_score).collect()
}

fn generate_text() -> impl Strategy<Value = String> {
    let word = prop_oneof!["(the|food|good|slow|not|!|😀|#tag)", "(serv|good|deli)?[a-zé]{1,6}"];
    vec(word, 0..90).prop_map(|words| words.join(" "))
}

fn generate_spec() -> impl Strategy<Value = RecurrentSpec> {
    (1..=4u8, any::<u32>()).prop_map(|(factor, seed)| create_spec(8 * factor, seed))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn scores_match_reference(spec in generate_spec(), text in generate_text()) {
        let bytes = spec.encode(&[]);
        let expected = compute_reference_scores(&spec, &Model::load(&bytes).unwrap(), &text);
        for (actual, expected) in compute_scores(&bytes, &[text.as_bytes()]).into_iter().zip(expected) {
            prop_assert!((f64::from(actual) - expected).abs() < 16.0, "{actual} and {expected}");
        }
    }

    #[test]
    fn chunking_changes_no_score(spec in generate_spec(), text in generate_text(), len in 1..9usize) {
        let bytes = spec.encode(&[]);
        let chunks: Vec<&[u8]> = text.as_bytes().chunks(len).collect();
        prop_assert_eq!(compute_scores(&bytes, &chunks), compute_scores(&bytes, &[text.as_bytes()]));
    }

    #[test]
    fn explanation_attributes_whole_margin(spec in generate_spec(), text in generate_text()) {
        let bytes = spec.encode(&[]);
        let model = Model::load(&bytes).unwrap();
        let mut scratch = vec![0; model.scratch_len()];
        let mut classifier = model.classifier(&mut scratch).unwrap();
        let mut words = [Contribution::default(); 200];
        let explanation = classifier.explain(&text, 1, &mut words).unwrap();
        let scores = compute_scores(&bytes, &[text.as_bytes()]);
        prop_assert_eq!(explanation.margin, (scores[3] - scores[4]).abs());
        prop_assert_eq!(explanation.remainder, 0);
        prop_assert!(explanation.words.is_sorted_by_key(|word| -word.score.abs()));
        prop_assert_eq!(classifier.classify(&text).scores(), scores);
    }
}

#[test]
fn sub_word_keys_are_shared_by_prefix_and_suffix() {
    let list_keys = |letters: &str| {
        let token =
            Token { kind: Kind::Word, hash: 1, letters: letters.as_bytes(), span: Span::default() };
        [1, 2, 3].map(|level| TokenKeys::new(&token).get_key(level))
    };
    // Stored models depend on these values.
    assert_eq!(list_keys("delicious"), [0xC4DB_9A65, 0xECB9_2D7B, 0x9AA1_8D6D].map(Some));
    assert_eq!(list_keys("deliciously")[..2], list_keys("delicious")[..2]);
    assert_eq!(list_keys("deli")[..2], [None, list_keys("delicious")[1]]);
    assert_eq!(list_keys("famous")[2], list_keys("delicious")[2]);
    assert_eq!(list_keys("bad"), [None; 3]);
}

#[test]
fn long_text_scores_as_mean() {
    let bytes = create_spec(16, 1).encode(&[]);
    // The sums of the longer text are halved many times.
    let [short_scores, long_scores] = [500, 20_000]
        .map(|count| compute_scores(&bytes, &[format!("{KNOWN_TEXT} ").repeat(count).as_bytes()]));
    for (short_score, long_score) in short_scores.into_iter().zip(long_scores) {
        assert!((short_score - long_score).abs() < 40, "{short_score} and {long_score}");
    }
}

#[test]
fn cleaning_applies_before_steps() {
    let spec = create_spec(8, 1);
    let cleaning = Cleaning { steps: step::HASHTAGS | step::PUNCTUATION, ..Cleaning::default() };
    let cleaned = spec.encode(&encode_section(tag::CLEANING, &cleaning));
    let expected = compute_scores(&spec.encode(&[]), &[b"good food"]);
    assert_eq!(compute_scores(&cleaned, &[b"good, #slow food!"]), expected);
    assert_ne!(compute_scores(&spec.encode(&[]), &[b"good, #slow food!"]), expected);
}

#[test]
fn abstains_on_empty_and_unfamiliar_text() {
    let bytes = create_spec(16, 1).encode(&[]);
    let model = Model::load(&bytes).unwrap();
    assert_eq!(model.list_cargo_features().collect::<Vec<_>>(), ["recurrent"]);
    assert!(!model.is_linear());
    let mut scratch = vec![0; model.scratch_len()];
    let mut classifier = model.classifier(&mut scratch).unwrap();
    assert_eq!(classifier.classify(" ... ").unknown(), Some(Unknown::Empty));
    assert_eq!(classifier.classify("zxqvk wqpzj").unknown(), Some(Unknown::Unfamiliar));
    assert_eq!(classifier.classify(KNOWN_TEXT).unknown(), None);
}

#[test]
fn rejects_inconsistent_heads() {
    let valid = create_spec(16, 1);
    let shorten = |bytes: &[u8]| bytes[1..].to_vec();
    let small_codebook =
        RecurrentSpec { codebook: vec![0; 64], codes: vec![7; valid.codes.len()], ..valid.clone() };
    assert!(Model::load(&small_codebook.encode(&[])).is_ok());
    for (case, spec) in [
        ("no units", create_spec(0, 1)),
        ("unaligned units", create_spec(12, 1)),
        ("too many units", create_spec(40, 1)),
        ("short codes", RecurrentSpec { codes: shorten(&valid.codes), ..valid.clone() }),
        ("short gates", RecurrentSpec { gates: shorten(&valid.gates), ..valid.clone() }),
        (
            "short outputs",
            RecurrentSpec { output_layer: shorten(&valid.output_layer), ..valid.clone() },
        ),
        ("long codebook", RecurrentSpec { codebook: vec![0; 257 * 8], ..valid.clone() }),
        ("partial embedding", RecurrentSpec { codebook: vec![0; 65], ..small_codebook.clone() }),
        ("absent default", RecurrentSpec { default_code: 8, ..small_codebook.clone() }),
        ("absent code", RecurrentSpec { codes: valid.codes.clone(), ..small_codebook.clone() }),
    ] {
        let expected = Error::Malformed { tag: tag::RECURRENT };
        assert_eq!(Model::load(&spec.encode(&[])).err(), Some(expected), "{case}");
    }
    let linear = Linear { gains: &[], biases: &[], weights: WeightTable::Bytes(&[]) };
    let two_heads = valid.encode(&encode_section(tag::LINEAR, &linear));
    assert_eq!(Model::load(&two_heads).err(), Some(Error::Malformed { tag: tag::LINEAR }));
}
