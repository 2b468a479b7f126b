//! Scores a file of texts with the model that QEMU loaded, and measures the time and RAM used.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use gauge::{Harness, measure_peak_stack};
use lexmote_core::Model;

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut harness = Harness::connect();
    let mut scratch = [0; 1536];
    let mut scratch_len = MaybeUninit::uninit();
    let stack_bytes =
        measure_peak_stack(&mut || _ = scratch_len.write(score_texts(&mut harness, &mut scratch)));
    // SAFETY: the closure has run.
    harness.finish(stack_bytes + unsafe { scratch_len.assume_init() } * size_of::<i32>())
}

/// Scores every text, and returns the scratch entries that the model needs. The model and the
/// classifier are locals, so they count as stack usage.
#[inline(never)]
fn score_texts(harness: &mut Harness, scratch: &mut [i32]) -> usize {
    let Ok(model) = Model::load(gauge::get_loaded_data()) else {
        gauge::exit_with_error("the model cannot be loaded")
    };
    let Ok(mut classifier) = model.classifier(scratch) else {
        gauge::exit_with_error("the scratch buffer is too short for the model")
    };
    while harness.start_next_text() {
        while let Some(chunk) = harness.read_chunk() {
            classifier.feed(chunk);
        }
        let predictions = classifier.finish();
        let probability = predictions.answer().map(|answer| answer.probability.per_ten_thousand());
        harness.write_result(predictions.scores(), probability.unwrap_or(0));
    }
    model.scratch_len()
}
