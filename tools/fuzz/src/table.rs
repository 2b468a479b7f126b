//! Checks that any file is either rejected or read as a valid table. The first input byte selects
//! the file extension.

#![no_main]

use lexmote_train::data::{Dataset, ReadOptions};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [selector, bytes @ ..] = input else { return };
    let directory = tempfile::tempdir().unwrap();
    let path =
        directory.path().join(["a.arff", "a.csv", "a.json", "a.txt"][usize::from(selector % 4)]);
    std::fs::write(&path, bytes).unwrap();
    if let Ok(dataset) = Dataset::read(path, &ReadOptions::default()) {
        assert!(!dataset.is_empty() && dataset.texts().all(|text| !text.is_empty()));
    }
});
