//! Compares the core with a plain C classifier that has the same features and weights.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use lexmote_core::Model;
use lexmote_core::features::{Extractor, Feature};
use lexmote_core::heads::WeightTable;
use lexmote_core::text::{Token, Tokenizer};
use lexmote_train::data::Dataset;
use xshell::Shell;

use crate::cross::{self, CORTEX_M0};
use crate::{profile, setup};

/// The array sizes in `struct table` of `plain.c`.
const MAX_CLASSES: usize = 8;
const MAX_NEGATORS: usize = 64;

/// Profiles both classifiers on `test`. `model_bytes` must have been trained on `training`.
pub fn run(sh: &Shell, model_bytes: &[u8], training: &Dataset, test: &Dataset) -> Result<()> {
    setup::install_programs(sh, setup::ARM_GCC)?;
    let model = Model::load(model_bytes)?;
    let texts: Vec<&str> = test.texts().collect();
    let c_table = encode_c_table(&model, training)?;
    let c_program = cross::build_package(sh, "baseline", CORTEX_M0)?.join("baseline");
    let core_run = profile::measure_model(sh, model_bytes, &texts)?;
    let c_run = profile::run_program(sh, &c_program, &c_table, &texts)?;
    let core_classes = core_run
        .outputs
        .chunks(model.scratch_len() + 1)
        .map(|outputs| (0..outputs.len() - 1).rev().max_by_key(|&class| outputs[class]));
    let agreement_count = core_classes
        .zip(&c_run.outputs)
        .filter(|&(core_class, &c_class)| core_class == Some(c_class as usize))
        .count();
    super::print_table_header(&["on the micro:bit", "model, bytes", "instructions a byte"]);
    println!("| lexmote's core | {} | {:.0} |", model_bytes.len(), core_run.instructions_per_byte);
    println!("| plain C | {} | {:.0} |", c_table.len(), c_run.instructions_per_byte);
    println!("\nThey choose the same class for {agreement_count} of {} rows.", texts.len());
    Ok(())
}

/// Encodes `model` as the `struct table` of `plain.c`. A model stores no keys, so the feature hashes
/// are recovered from its `training` texts.
fn encode_c_table(model: &Model<'_>, training: &Dataset) -> Result<Vec<u8>> {
    let settings = model.settings();
    let head = model.head();
    let class_count = model.scratch_len();
    ensure!(
        class_count <= MAX_CLASSES && !matches!(head.weights, WeightTable::Sparse { .. }),
        "the C classifier needs dense weights and at most {MAX_CLASSES} classes"
    );
    let mut slot_by_hash = BTreeMap::new();
    let mut negators = BTreeSet::new();
    let mut record_feature = |feature: Feature| {
        let (slot, is_known) = model.index().probe(feature.hash);
        slot_by_hash.extend(is_known.then_some((feature.hash, slot)));
        is_known
    };
    let mut record_negator = |token: Token<'_>| {
        negators.extend(Some(token.hash).filter(|&hash| settings.negators.contains(hash)))
    };
    let mut extractor = Extractor::new();
    let mut tokenizer = Tokenizer::new();
    for text in training.texts() {
        extractor.feed(settings, text.as_bytes(), &mut record_feature);
        extractor.finish(settings, &mut record_feature);
        tokenizer.feed(text.as_bytes(), &mut record_negator);
        tokenizer.finish(&mut record_negator);
    }

    let mut words = vec![
        slot_by_hash.len() as u32,
        class_count as u32,
        negators.len() as u32,
        settings.ngram_length_count.into(),
    ];
    words.extend(negators.into_iter().chain(std::iter::repeat(0)).take(MAX_NEGATORS));
    let biases = head.biases.as_chunks().0.iter().map(|&bias| f32::from(i16::from_le_bytes(bias)));
    words.extend(biases.chain(std::iter::repeat(0.0)).take(MAX_CLASSES).map(f32::to_bits));
    words.extend(slot_by_hash.keys());
    let scale = u32::from_le_bytes(head.gains.try_into()?) as f32 / (1 << 20) as f32;
    for &slot in slot_by_hash.values() {
        let mut weights = vec![0; class_count - 1];
        head.weights.add_row(slot, &mut weights);
        words.extend(weights.iter().map(|&weight| (weight as f32 * scale).to_bits()));
    }
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}
