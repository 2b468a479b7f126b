//! Calls the rest of the core's API that a device can use.

#![no_std]
#![no_main]

use core::hint::black_box;

use lexmote_core::{Contribution, Model};
use proof::get_opaque_bytes;

#[unsafe(no_mangle)]
extern "C" fn _start() {
    let Ok(model) = black_box(Model::load(get_opaque_bytes())) else { return };
    let mut scratch = [0; 8];
    let mut contributions = [Contribution::default(); 4];
    let Ok(mut classifier) = model.classifier(black_box(&mut scratch[..])) else { return };
    let predictions = classifier.classify(get_opaque_bytes());
    black_box((predictions.scores(), predictions.text_stats().vocabulary_coverage()));
    for prediction in predictions.iter() {
        let _ = black_box((prediction.answer(), prediction.task().name()));
        black_box((prediction.most_probable_class(), prediction.out_of_scope_probability()));
        black_box((prediction.task().rules(), prediction.task().label_threshold(black_box(0))));
        prediction
            .ranked()
            .chain(prediction.selected_by_rank())
            .for_each(|answer| _ = black_box(answer));
        for pair in prediction.task().labels().zip(prediction.probabilities()) {
            black_box((pair.0, pair.1.percent()));
        }
    }
    black_box(classifier.explain(
        get_opaque_bytes(),
        black_box(0),
        black_box(&mut contributions[..]),
    ));
}
