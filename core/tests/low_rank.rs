//! Property tests of low-rank models, against a floating-point reference.

#![cfg(feature = "low-rank")]

mod fixture;

use fixture::{KNOWN_TEXT, ModelSpec, encode_section, get_slot_count};
use lexmote_core::features::{Extractor, Feature};
use lexmote_core::heads::{Projection, WeightTable};
use lexmote_core::model::format::tag;
use lexmote_core::{Contribution, Error, Model};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CLASS_COUNTS: [u8; 2] = [5, 2];
const BIASES: [i16; 7] = [0, 10, -20, 30, -40, 50, -60];
const GAIN: u32 = 1 << 21;

/// The two factors of a weight matrix.
#[derive(Clone, Debug)]
struct Factors {
    rank: usize,
    scales: Vec<u8>,
    row_codes: Vec<u8>,
    projection_codes: Vec<u8>,
}

impl Factors {
    fn create_uniform(rank: usize, byte: u8) -> Self {
        Self {
            rank,
            scales: vec![byte; 16],
            row_codes: vec![byte; get_slot_count() * (rank + 4).div_ceil(8)],
            projection_codes: vec![byte; BIASES.len() * rank / 2],
        }
    }

    fn encode_projection(&self) -> Vec<u8> {
        encode_section(
            tag::PROJECTION,
            &Projection { rank: self.rank as u8, codes: &self.projection_codes },
        )
    }

    fn get_weights(&self) -> WeightTable<'_> {
        WeightTable::Signs { scales: &self.scales, codes: &self.row_codes }
    }

    fn encode_model(&self) -> Vec<u8> {
        encode_model(self.get_weights(), GAIN, &self.encode_projection())
    }

    /// Returns the entry of the full matrix for `slot` and `class`, as `docs/format.md` defines it.
    fn compute_weight(&self, slot: usize, class: usize) -> f64 {
        let row = &self.row_codes[slot * (self.rank + 4) / 8..];
        let terms = (0..self.rank).map(|column| {
            let sign = f64::from(row[(column + 4) / 8] >> ((column + 4) % 8) & 1) * 2.0 - 1.0;
            let index = class * self.rank + column;
            let code = self.projection_codes[index / 2] >> (index % 2 * 4) & 15;
            sign * (2.0 * f64::from(code) - 15.0)
        });
        terms.sum::<f64>() * f64::from(self.scales[usize::from(row[0] & 15)])
    }

    /// Returns the unrounded scores of `text`, with one lookup per feature.
    fn compute_scores(&self, model: &Model<'_>, text: &str) -> Vec<f64> {
        let mut slots = Vec::new();
        let mut sink = |feature: Feature| {
            let (slot, is_known) = model.index().probe(feature.hash);
            slots.extend(is_known.then_some(slot));
            is_known
        };
        let mut extractor = Extractor::new();
        extractor.feed(model.settings(), text.as_bytes(), &mut sink);
        let norm =
            extractor.finish(model.settings(), &mut sink).get_norm(model.settings().revision);
        let compute_score = |(class, &bias): (usize, &i16)| {
            let sum: f64 = slots.iter().map(|&slot| self.compute_weight(slot, class)).sum();
            f64::from(bias) + sum * f64::from(GAIN / norm) / 65_536.0
        };
        BIASES.iter().enumerate().map(compute_score).collect()
    }
}

fn encode_model(weights: WeightTable<'_>, gain: u32, extra_sections: &[u8]) -> Vec<u8> {
    ModelSpec {
        class_counts: &CLASS_COUNTS,
        inverse_temperatures: &[64; 7],
        biases: &BIASES,
        gain,
        weights,
    }
    .encode(extra_sections)
}

fn generate_factors() -> impl Strategy<Value = Factors> {
    prop::sample::select(&[4usize, 12, 44][..]).prop_flat_map(|rank| {
        let generate_bytes = |len| vec(any::<u8>(), len).no_shrink();
        let lens = [16, get_slot_count() * (rank + 4) / 8, BIASES.len() * rank / 2];
        lens.map(generate_bytes).prop_map(move |[scales, row_codes, projection_codes]| Factors {
            rank,
            scales,
            row_codes,
            projection_codes,
        })
    })
}

fn generate_text() -> impl Strategy<Value = String> {
    vec("good|not|food|service|awful|Lovely|coffee|[a-z]{1,20}|[.!é🙂]", 1..200)
        .prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn scores_match_reference_for_any_chunking(factors in generate_factors(), text in generate_text(), chunk_len in 1..40usize) {
        let bytes = factors.encode_model();
        let model = Model::load(&bytes).unwrap();
        let expected: Vec<_> = factors.compute_scores(&model, &text).iter().map(|score| score.floor() as i32).collect();
        let mut scratch = vec![0; model.scratch_len()];
        let mut classifier = model.classifier(&mut scratch).unwrap();
        prop_assert_eq!(classifier.classify(&text).scores(), &expected);
        text.as_bytes().chunks(chunk_len).for_each(|chunk| classifier.feed(chunk));
        prop_assert_eq!(classifier.finish().scores(), &expected);
    }

    #[test]
    fn slot_weights_are_the_product_of_the_factors(factors in generate_factors(), slot in 0..get_slot_count()) {
        let bytes = factors.encode_model();
        let model = Model::load(&bytes).unwrap();
        let mut weights = [0; BIASES.len()];
        model.read_slot_weights(slot, &mut vec![1; model.scratch_len()], &mut weights);
        prop_assert_eq!(weights.map(f64::from), std::array::from_fn(|class| factors.compute_weight(slot, class)));
    }

    #[test]
    fn complete_explanation_leaves_only_rounding_error(factors in generate_factors(), text in generate_text(), task_index in 0..2usize) {
        let bytes = factors.encode_model();
        let model = Model::load(&bytes).unwrap();
        let mut scratch = vec![0; model.scratch_len()];
        let mut words = [Contribution::default(); 400];
        let explanation = model.classifier(&mut scratch).unwrap().explain(&text, task_index, &mut words).unwrap();
        // Halving the scale factor drops its lowest bit, which is a relative error below 1/500 here.
        let tolerance = explanation.words.len() as i32 + 4 + (explanation.margin - explanation.bias).abs() / 500;
        prop_assert!(explanation.remainder.abs() <= tolerance, "{explanation:?}");
    }
}

#[test]
fn long_text_with_maximum_weights_does_not_overflow() {
    let factors = Factors::create_uniform(252, 0xFF);
    let bytes = encode_model(factors.get_weights(), 1 << 24, &factors.encode_projection());
    let model = Model::load(&bytes).unwrap();
    let mut scratch = vec![0; model.scratch_len()];
    let mut classifier = model.classifier(&mut scratch).unwrap();
    let [short_score, long_score] = [2_000, 20_000].map(|count| {
        let text: String = (0..count).map(|index| format!("{KNOWN_TEXT} {index} ")).collect();
        f64::from(classifier.classify(text).scores()[0])
    });
    assert!((0.6..1.4).contains(&(long_score / short_score)), "{long_score} and {short_score}");
}

#[test]
fn reports_scratch_length_and_cargo_feature() {
    let bytes = Factors::create_uniform(12, 1).encode_model();
    let model = Model::load(&bytes).unwrap();
    assert_eq!(model.scratch_len(), BIASES.len() + 12);
    assert_eq!(model.list_cargo_features().collect::<Vec<_>>(), ["low-rank"]);
}

#[test]
fn rejects_inconsistent_factors() {
    let valid = Factors::create_uniform(12, 1);
    let dense_weights = vec![0; get_slot_count() * 12];
    for (case, bytes, tag) in [
        ("no projection", encode_model(valid.get_weights(), GAIN, &[]), tag::LINEAR),
        (
            "dense rows",
            encode_model(WeightTable::Bytes(&dense_weights), GAIN, &valid.encode_projection()),
            tag::LINEAR,
        ),
        ("unaligned rank", Factors::create_uniform(8, 1).encode_model(), tag::LINEAR),
        ("zero rank", Factors::create_uniform(0, 1).encode_model(), tag::LINEAR),
        (
            "short scales",
            Factors { scales: vec![1; 15], ..valid.clone() }.encode_model(),
            tag::LINEAR,
        ),
        (
            "short rows",
            Factors { row_codes: vec![1; 2], ..valid.clone() }.encode_model(),
            tag::LINEAR,
        ),
        (
            "short projection",
            Factors { projection_codes: vec![1; 6], ..valid.clone() }.encode_model(),
            tag::PROJECTION,
        ),
    ] {
        assert_eq!(Model::load(&bytes).err(), Some(Error::Malformed { tag }), "{case}");
    }
}
