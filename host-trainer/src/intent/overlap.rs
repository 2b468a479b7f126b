//! Removes the background texts that are probably in scope.
//!
//! A text is compared with each intent's centroid, by the cosine of their TF-IDF vectors. Unlike a
//! cross-validated classifier, that also finds a cluster of such texts, which would vouch for each
//! other.

use lexmote_core::text::Kind;
use lexmote_data::tokens::for_each_token;
use rustc_hash::FxHashMap;

use crate::linalg::{SparseEntry, dot, sparse_dot, squared_norm};

/// A background text is removed if it is nearer to an intent than the lowest `1 / this` of the
/// examples are to their own intent.
const QUANTILE_DIVISOR: usize = 4;
/// No less similar text is removed, even if the examples of an intent have few words in common.
const MIN_SIMILARITY: f32 = 0.2;

/// Removes those of `background` that resemble an intent, but at most half. `examples` has the text
/// and the class of each in-scope row.
pub(super) fn remove_in_scope_texts(background: &mut Vec<&str>, examples: &[(&str, u8)]) {
    let texts = examples.iter().map(|&(text, _)| text).chain(background.iter().copied());
    let (vectors, dimension) = compute_unit_vectors(texts);
    let (example_vectors, background_vectors) = vectors.split_at(examples.len());
    let class_count = examples.iter().map(|&(_, class)| usize::from(class) + 1).max().unwrap_or(0);
    let mut sums = vec![vec![0.0; dimension]; class_count];
    for (vector, &(_, class)) in example_vectors.iter().zip(examples) {
        vector.iter().for_each(|&(token, value)| sums[usize::from(class)][token as usize] += value);
    }
    let squared_norms: Vec<f32> = sums.iter().map(|sum| dot(sum, sum)).collect();

    // The similarity of an example to the other examples of its intent.
    let compute_leave_one_out = |(vector, &(_, class)): (&Vec<SparseEntry>, &(&str, u8))| {
        let class = usize::from(class);
        let product = sparse_dot(vector, &sums[class]);
        let self_product = squared_norm(vector);
        (product - self_product)
            / (squared_norms[class] - 2.0 * product + self_product).max(1e-3).sqrt()
    };
    let example_similarities =
        example_vectors.iter().zip(examples).map(compute_leave_one_out).collect();
    let compute_max_similarity = |vector: &Vec<SparseEntry>| {
        (sums.iter().zip(&squared_norms))
            .map(|(sum, squared_norm)| sparse_dot(vector, sum) / squared_norm.max(1e-3).sqrt())
            .fold(0.0, f32::max)
    };
    let similarities: Vec<f32> = background_vectors.iter().map(compute_max_similarity).collect();
    let max_similarity = compute_quantile(example_similarities, QUANTILE_DIVISOR)
        .max(compute_quantile(similarities.clone(), 2))
        .max(MIN_SIMILARITY);
    let mut similarities = similarities.into_iter();
    background
        .retain(|_| similarities.next().is_some_and(|similarity| similarity <= max_similarity));
}

/// Returns the `1 / divisor` quantile of `values`, or 0 if there are none.
fn compute_quantile(mut values: Vec<f32>, divisor: usize) -> f32 {
    values.sort_unstable_by(f32::total_cmp);
    values.get(values.len() / divisor).copied().unwrap_or(0.0)
}

/// Returns the L2-normalized IDF vector of the distinct words of each of `texts`, and the number of
/// distinct words in all of them.
fn compute_unit_vectors<'t>(
    texts: impl Iterator<Item = &'t str>,
) -> (Vec<Vec<SparseEntry>>, usize) {
    let mut index_by_hash = FxHashMap::default();
    let list_words = |text: &str| {
        let mut words = Vec::new();
        for_each_token(text, |token| {
            if matches!(token.kind, Kind::Word | Kind::Ideograph) {
                let next_index = index_by_hash.len() as u32;
                words.push(*index_by_hash.entry(token.hash).or_insert(next_index));
            }
        });
        words.sort_unstable();
        words.dedup();
        words
    };
    let documents: Vec<Vec<u32>> = texts.map(list_words).collect();
    let mut frequencies = vec![0usize; index_by_hash.len()];
    documents.iter().flatten().for_each(|&word| frequencies[word as usize] += 1);
    let compute_idf = |word: u32| {
        libm::logf((documents.len() + 1) as f32 / (frequencies[word as usize] + 1) as f32) + 1.0
    };
    let to_unit_vector = |words: &Vec<u32>| {
        let mut vector: Vec<SparseEntry> =
            words.iter().map(|&word| (word, compute_idf(word))).collect();
        let norm = squared_norm(&vector).sqrt();
        vector.iter_mut().for_each(|(_, value)| *value /= norm);
        vector
    };
    (documents.iter().map(to_unit_vector).collect(), frequencies.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cluster_of_in_scope_texts_is_removed() {
        let examples = [
            ("play some music", 1),
            ("play a song please", 1),
            ("put on some music", 1),
            ("play my favourite song", 1),
            ("lock the door", 2),
            ("lock the front door please", 2),
            ("is the door locked", 2),
        ];
        let in_scope = ["play some jazz music", "play some rock music", "play a song"];
        let out_of_scope = ["why is the sky blue", "feed my cat", "", "who won", "a long story"];
        let mut background = [&in_scope[..], &out_of_scope].concat();
        remove_in_scope_texts(&mut background, &examples);
        assert_eq!(background, out_of_scope);
    }
}
