//! Checks the stemmers against Snowball's test vocabulary.

use std::io::read_to_string;

use anyhow::{Context, Result, ensure};
use lexmote_core::clean::Stemmer;
use lexmote_train::data::{ReadOptions, Source};

use crate::suite::Suite;

pub fn check(suite: &Suite) -> Result<()> {
    for (stemmer, language) in [(Stemmer::English, "english"), (Stemmer::Indonesian, "indonesian")]
    {
        let path = suite.get_data_directory()?.join(format!("lexicons/stems-{language}.tsv.gz"));
        let vocabulary =
            read_to_string(Source::open(&path, &ReadOptions::default())?.into_reader())?;
        for line in vocabulary.lines() {
            let (word, expected) = line
                .split_once('\t')
                .context("expected a word and its stem, separated by a tab")?;
            ensure!(
                stemmer.stem(word.as_bytes(), |stem| stem == expected.as_bytes()),
                "{word} should stem to {expected}"
            );
        }
        println!("{} {language} words have Snowball's stems", vocabulary.lines().count());
    }
    Ok(())
}
