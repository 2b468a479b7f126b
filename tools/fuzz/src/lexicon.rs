//! Checks that any file is either rejected or read as a lexicon that can score text. The first
//! input byte selects the file name or the lexicon kind.

#![no_main]

use lexmote_train::Options;
use lexmote_train::lexicon::{Lexicon, LexiconKind};
use lexmote_train::profile::write_profiles;

const NAMES: [&str; 13] = [
    "a.txt",
    "a.bin",
    "liwc",
    "empath",
    "mrc",
    "sentiwordnet",
    "vader",
    "weights",
    "words",
    "vectors",
    "stop-words",
    "slang",
    "lemmas",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [selector, bytes @ ..] = input else { return };
    let directory = tempfile::tempdir().unwrap();
    let name = NAMES[usize::from(*selector) % NAMES.len()];
    let path = directory.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    if let Ok(lexicon) = Lexicon::read(&path, LexiconKind::from_name(name)) {
        assert!(lexicon.entry_count() > 0);
        let options = Options { lexicons: vec![lexicon.into()], ..Options::default() };
        let rows = [(1, "A good cup of tea is not a bad idea".into())];
        _ = write_profiles(&rows, &options, Default::default(), std::io::sink());
    }
});
