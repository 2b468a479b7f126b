//! Derives a personality model's minimum text length from the training texts.

use serde::{Deserialize, Serialize};

use lexmote_data::tokens::for_each_token;

/// A personality model abstains on texts shorter than the median length divided by this.
const MEDIAN_DIVISOR: usize = 8;
/// The number of leading texts that are measured.
const MAX_SAMPLE_SIZE: usize = 500;

/// The lengths in letters of the first texts, in ascending order.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LengthSample(Vec<usize>);

impl LengthSample {
    pub(crate) fn from_texts(texts: &[&str]) -> Self {
        let mut lengths = Self::default();
        texts.iter().for_each(|text| lengths.add(text));
        lengths
    }

    /// Records the length of `text`, unless the sample is full.
    pub(crate) fn add(&mut self, text: &str) {
        if self.0.len() < MAX_SAMPLE_SIZE {
            let mut letter_count = 0;
            for_each_token(text, |token| letter_count += token.letters.len());
            self.0.insert(self.0.partition_point(|&length| length < letter_count), letter_count);
        }
    }

    /// Returns the minimum length that a model classifies, in units of 16 letters.
    pub(crate) fn compute_min_length(&self) -> u8 {
        let median = self.0.get(self.0.len() / 2).copied().unwrap_or(0);
        (median / MEDIAN_DIVISOR / 16).clamp(1, 255) as u8
    }
}
