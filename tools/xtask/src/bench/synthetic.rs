//! Generates any number of synthetic rows, from texts on which no hyperparameter was tuned.

use anyhow::Result;

use crate::suite::{Row, Suite, read_rows};

/// Recombines tweets of five classes.
pub struct RowGenerator {
    rows_by_class: Vec<Vec<Row>>,
}

impl RowGenerator {
    pub fn new(suite: &Suite) -> Result<Self> {
        let mut rows =
            read_rows(&suite.get_data_directory()?.join("papers/five_class_tweets.csv.gz"))?;
        rows.sort_by(|[_, left_label], [_, right_label]| left_label.cmp(right_label));
        let classes = rows.chunk_by(|[_, left_label], [_, right_label]| left_label == right_label);
        Ok(Self { rows_by_class: classes.map(Vec::from).collect() })
    }

    /// Returns `row_count` rows, each a prefix of one tweet and a suffix of another of its class.
    /// One word in fifty has a letter replaced, so that the vocabulary grows as in real text.
    pub fn generate(&self, row_count: usize, seed: u64) -> impl Iterator<Item = Row> {
        let mut rng = fastrand::Rng::with_seed(seed);
        self.rows_by_class.iter().cycle().take(row_count).map(move |class_rows| {
            let [first_words, second_words] = [(); 2].map(|()| {
                let [text, _] = &class_rows[rng.usize(..class_rows.len())];
                text.split_whitespace().collect::<Vec<_>>()
            });
            let prefix = &first_words[..rng.usize(1..=first_words.len())];
            let suffix = &second_words[rng.usize(..second_words.len())..];
            let words = prefix.iter().chain(suffix).map(|&word| {
                let mut word = word.to_owned();
                if word.is_ascii() && rng.u8(..50) == 0 {
                    let offset = rng.usize(..word.len());
                    word.replace_range(offset..=offset, &rng.lowercase().to_string());
                }
                word
            });
            let [_, label] = &class_rows[0];
            [words.collect::<Vec<_>>().join(" "), label.clone()]
        })
    }
}
