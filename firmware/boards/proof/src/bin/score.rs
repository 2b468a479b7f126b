//! Calls only the scoring API: load, feed, finish and answer. This program's size is reported as
//! the core's code size.

#![no_std]
#![no_main]

use core::hint::black_box;

use lexmote_core::Model;
use proof::get_opaque_bytes;

#[unsafe(no_mangle)]
extern "C" fn _start() {
    let Ok(model) = Model::load(get_opaque_bytes()) else { return };
    let mut scratch = [0; 8];
    let Ok(mut classifier) = model.classifier(black_box(&mut scratch[..])) else { return };
    while black_box(true) {
        classifier.feed(get_opaque_bytes());
    }
    let _ = black_box(classifier.finish().answer());
}
