//! Active learning: selects the unlabelled texts that are most worth labelling next.
//!
//! A text's gain is its uncertainty times the weight of its words, over its length. A word weighs
//! more if it is common in the pool, and half as much each time that a selected text has it. So a
//! greedy selection is uncertain, typical of the pool and varied.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Detail, Predictor, TaskPrediction};
use crate::data::tokens::for_each_token;
use crate::error::Result;
use crate::progress::Progress;
use crate::split::compute_text_key;

/// The number of texts that one thread scores at a time.
const BATCH_SIZE: usize = 1024;
/// The exponent of a text's word count, which divides its gain.
const LENGTH_EXPONENT: f32 = 0.7;
/// The factor on a word's weight if the model knows it, and for each selected text that has it.
const COVERED_WORD_FACTOR: f32 = 0.5;
/// Added to the weight of a text's words, so that uncertainty ranks texts that share none.
const BASE_WEIGHT: f32 = 0.01;

/// Returns the indices of at most `count` of `texts`, the most informative first. It omits texts
/// without words, texts with the same words as an earlier one, and texts that `predictor` was trained on.
///
/// # Errors
/// A teacher fails.
pub fn suggest(
    predictor: &dyn Predictor,
    texts: &[&str],
    count: usize,
    progress: Progress<'_>,
) -> Result<Vec<usize>> {
    let is_training_text = predictor.find_training_texts(texts);
    let mut keys = FxHashSet::default();
    let indices: Vec<usize> = (0..texts.len())
        .filter(|&index| !is_training_text[index] && keys.insert(compute_text_key(texts[index])))
        .collect();
    let pool: Vec<&str> = indices.iter().map(|&index| texts[index]).collect();
    let uncertainties = compute_uncertainties(predictor, &pool, progress)?;
    let words = PoolWords::new(&pool);
    let weights = words.compute_weights(predictor);
    let selected = select_greedily(&words.words_by_text, weights, &uncertainties, count);
    Ok(selected.into_iter().map(|index| indices[index]).collect())
}

/// Returns, for each of `texts`, one minus the margin between the two most probable classes of its
/// least certain task.
fn compute_uncertainties(
    predictor: &dyn Predictor,
    texts: &[&str],
    progress: Progress<'_>,
) -> Result<Vec<f32>> {
    let compute_uncertainty = |task: &TaskPrediction| {
        let mut probabilities = task.probabilities.clone();
        probabilities.sort_unstable_by_key(|&probability| Reverse(probability));
        let runner_up = probabilities.get(1).copied().unwrap_or_default();
        (1.0 - probabilities[0].to_f64() + runner_up.to_f64()) as f32
    };
    let predict_batch = |batch: &[&str]| {
        let mut uncertainties = Vec::new();
        predictor.predict(batch, Detail::PROBABILITIES, progress, &mut |_, prediction| {
            uncertainties
                .push(prediction.tasks.iter().map(compute_uncertainty).fold(0.0, f32::max));
            Ok(())
        })?;
        Ok(uncertainties)
    };
    let batches = texts.par_chunks(predictor.choose_batch_size(BATCH_SIZE, texts.len()));
    Ok(batches.map(predict_batch).collect::<Result<Vec<_>>>()?.concat())
}

/// The words and emoji of a pool of texts.
struct PoolWords<'a> {
    /// The first spelling of each word, and the number of texts that have it.
    vocabulary: Vec<(&'a str, u32)>,
    /// The distinct words of each text, as indices into `vocabulary`.
    words_by_text: Vec<Vec<usize>>,
}

impl<'a> PoolWords<'a> {
    fn new(texts: &[&'a str]) -> Self {
        let mut vocabulary = Vec::new();
        let mut index_by_hash = FxHashMap::default();
        let list_words = |text: &&'a str| {
            let mut words = Vec::new();
            for_each_token(text, |token| {
                let spelling = text
                    .get(token.span.start as usize..token.span.end as usize)
                    .unwrap_or_default();
                if !spelling.bytes().all(|byte| byte.is_ascii_punctuation()) {
                    words.push(*index_by_hash.entry(token.hash).or_insert_with(|| {
                        vocabulary.push((spelling, 0));
                        vocabulary.len() - 1
                    }));
                }
            });
            words.sort_unstable();
            words.dedup();
            words.iter().for_each(|&word| vocabulary[word].1 += 1);
            words
        };
        let words_by_text = texts.iter().map(list_words).collect();
        Self { vocabulary, words_by_text }
    }

    /// Weighs each word by the root of its document frequency, times its IDF. A label for a word
    /// that occurs once would help no other text.
    fn compute_weights(&self, predictor: &dyn Predictor) -> Vec<f32> {
        let text_count = self.words_by_text.len() as f32;
        let compute_weight = |&(spelling, frequency): &(&str, u32)| {
            if frequency < 2 {
                return 0.0;
            }
            let is_known = predictor.as_model().is_some_and(|model| {
                let stats =
                    model.with_classifier(|classifier| classifier.classify(spelling).text_stats());
                stats.known_letter_count == stats.letter_count
            });
            let weight = (frequency as f32).sqrt() * libm::logf(text_count / frequency as f32);
            if is_known { weight * COVERED_WORD_FACTOR } else { weight }
        };
        self.vocabulary.par_iter().map(compute_weight).collect()
    }
}

/// Returns `count` texts, each of which has the highest gain after those before it. Gains only
/// fall, so a text is scored again only when it reaches the top of the heap.
fn select_greedily(
    words_by_text: &[Vec<usize>],
    mut weights: Vec<f32>,
    uncertainties: &[f32],
    count: usize,
) -> Vec<usize> {
    // The bits of non-negative floats order as the floats do.
    let compute_key = |index: usize, weights: &[f32]| {
        let words = &words_by_text[index];
        let weight = BASE_WEIGHT + words.iter().map(|&word| weights[word]).sum::<f32>();
        let length = libm::powf(words.len() as f32 + 1.0, LENGTH_EXPONENT);
        ((uncertainties[index].sqrt() * weight / length).to_bits(), Reverse(index))
    };
    let mut word_sets = FxHashSet::default();
    let candidates = (0..words_by_text.len()).filter(|&index| {
        !words_by_text[index].is_empty() && word_sets.insert(&words_by_text[index])
    });
    let mut heap: BinaryHeap<_> = candidates.map(|index| compute_key(index, &weights)).collect();
    let mut selected = Vec::new();
    while selected.len() < count
        && let Some((_, Reverse(index))) = heap.pop()
    {
        let key = compute_key(index, &weights);
        if heap.peek().is_some_and(|next_key| *next_key > key) {
            heap.push(key);
            continue;
        }
        words_by_text[index].iter().for_each(|&word| weights[word] *= COVERED_WORD_FACTOR);
        selected.push(index);
    }
    selected
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_texts_are_ranked_by_uncertainty() {
        let words_by_text = [vec![0], vec![1], vec![2], vec![]];
        assert_eq!(
            select_greedily(&words_by_text, vec![1.0; 3], &[0.2, 0.9, 0.5, 1.0], 9),
            [1, 2, 0]
        );
    }

    #[test]
    fn text_with_new_words_precedes_more_uncertain_repeat() {
        let words_by_text = [vec![0, 1], vec![0, 4], vec![2, 3]];
        assert_eq!(select_greedily(&words_by_text, vec![1.0; 5], &[1.0, 0.8, 0.6], 2), [0, 2]);
    }
}
