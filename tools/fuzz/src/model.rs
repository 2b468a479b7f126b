//! Checks that arbitrary sections with a valid checksum are either rejected or can be scored,
//! explained and inspected.

#![no_main]

use lexmote_core::model::format::Header;
use lexmote_train::OwnedModel;
use lexmote_train::inference::{Inspection, explain};

const TEXT: &str =
    "Not sooo g00d :) 🙂 #best_café @you, the soup was cold. I don't love it! 好吃 qzxv";

libfuzzer_sys::fuzz_target!(|sections: &[u8]| {
    let bytes: Vec<u8> =
        Header::from_sections(sections).to_bytes().chain(sections.iter().copied()).collect();
    let Ok(model) = OwnedModel::new(bytes) else { return };
    model.with_classifier(|classifier| {
        let expected_scores = classifier.classify(TEXT).scores().to_vec();
        TEXT.as_bytes().chunks(3).for_each(|chunk| classifier.feed(chunk));
        let predictions = classifier.finish();
        assert_eq!(predictions.scores(), expected_scores);
        for prediction in predictions.iter() {
            assert_eq!(prediction.ranked().next(), Some(prediction.most_probable_class()));
            assert_eq!(prediction.ranked().count(), prediction.probabilities().count());
            assert_eq!(prediction.selected().next().is_some(), prediction.answer().is_ok());
        }
    });
    explain(&model, "Not cold", 3);
    Inspection::from_model(model.bytes()).unwrap();
});
