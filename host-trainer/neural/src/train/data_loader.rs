//! Shuffling and batching of the tokenized rows, and the embedding rows that they use.

use lexmote_train::FineTuningData;

use crate::checkpoint::state_dict::HostTensor;
use crate::windowing::{TokenSequence, group_by_token_budget};

/// The maximum number of batches whose examples are sorted by length together. Larger buckets
/// reduce padding, and smaller ones vary the batches more between epochs.
const MAX_BATCHES_PER_BUCKET: usize = 8;

/// One training row, as it is sampled for one epoch.
#[derive(Clone)]
pub(super) struct Example<'a> {
    pub(super) row_index: u32,
    /// A random subset of the row's sequences.
    pub(super) sequences: Vec<&'a TokenSequence>,
}

impl Example<'_> {
    fn count_tokens(&self) -> usize {
        self.sequences.iter().map(|sequence| sequence.len()).sum()
    }
}

pub(super) struct DataLoader<'a> {
    fine_tuning_data: &'a FineTuningData<'a>,
    /// The sequences of each row, by row index. Validation rows are empty here.
    texts: Vec<Vec<TokenSequence>>,
    pub(super) validation_texts: Vec<Vec<TokenSequence>>,
    /// The token budget of one forward pass.
    pub(super) max_batch_tokens: usize,
}

/// Returns the random number generator `stream_id` of `seed`. Streams are independent.
pub(super) fn derive_rng(seed: u64, stream_id: u64) -> fastrand::Rng {
    let hash = |seed| fastrand::Rng::with_seed(seed).u64(..);
    fastrand::Rng::with_seed(hash(hash(seed) ^ stream_id))
}

impl<'a> DataLoader<'a> {
    /// `texts` has the sequences of each text in `fine_tuning_data`.
    pub(super) fn new(
        fine_tuning_data: &'a FineTuningData<'a>,
        mut texts: Vec<Vec<TokenSequence>>,
        max_batch_tokens: usize,
    ) -> Self {
        let validation_texts = fine_tuning_data
            .validation_rows
            .iter()
            .map(|&row_index| std::mem::take(&mut texts[row_index as usize]))
            .collect();
        Self { fine_tuning_data, texts, validation_texts, max_batch_tokens }
    }

    pub(super) fn steps_per_epoch(&self) -> usize {
        self.fine_tuning_data.training_rows.len().div_ceil(self.fine_tuning_data.config.batch)
    }

    /// Returns the shuffled batches of `epoch`. They depend only on the seed and `epoch`, so a
    /// resumed run gets the same batches.
    pub(super) fn create_batches(&self, epoch: usize) -> Vec<Vec<Example<'_>>> {
        let FineTuningData { config: recipe, seed, training_rows, .. } = self.fine_tuning_data;
        let mut rng = derive_rng(*seed, !(epoch as u64));
        let sample_example = |&row_index: &u32| {
            let mut sequences: Vec<_> = self.texts[row_index as usize].iter().collect();
            rng.shuffle(&mut sequences);
            let lengths = sequences.iter().map(|sequence| sequence.len());
            sequences.truncate(group_by_token_budget(lengths, recipe.sample)[0].end);
            Example { row_index, sequences }
        };
        let mut examples: Vec<_> = training_rows.iter().map(sample_example).collect();
        rng.shuffle(&mut examples);
        // On a small dataset, a single bucket would give the same batches in every epoch.
        let batches_per_bucket = MAX_BATCHES_PER_BUCKET.min(self.steps_per_epoch().div_ceil(4));
        for bucket in examples.chunks_mut(batches_per_bucket * recipe.batch) {
            bucket.sort_by_key(Example::count_tokens);
        }
        let mut batches: Vec<_> = examples.chunks(recipe.batch).map(<[_]>::to_vec).collect();
        rng.shuffle(&mut batches);
        batches
    }

    /// Splits `batch` into micro-batches within `max_batch_tokens`, for gradient accumulation.
    pub(super) fn split_batch<'b>(&self, batch: &'b [Example<'b>]) -> Vec<&'b [Example<'b>]> {
        let token_counts = batch.iter().map(Example::count_tokens);
        let ranges = group_by_token_budget(token_counts, self.max_batch_tokens);
        ranges.into_iter().map(|range| &batch[range]).collect()
    }
}

/// The rows of the word embedding table whose tokens occur in the data. That table holds most of a
/// small encoder's parameters, but no other row gets a gradient, so only these rows are trained.
pub(super) struct EmbeddingSubset {
    full_table: HostTensor,
    /// The original token ID of each row of the subset table.
    token_ids: Vec<u32>,
}

impl EmbeddingSubset {
    /// Returns the subset of `full_table` that `texts` use, and the subset's table. The token IDs
    /// in `texts` are remapped to row indices of that table.
    pub(super) fn extract(
        full_table: HostTensor,
        texts: &mut [Vec<TokenSequence>],
    ) -> (Self, HostTensor) {
        let hidden_size = full_table.shape[1];
        let mut subset_index_by_token_id = vec![None; full_table.shape[0]];
        let mut token_ids = Vec::new();
        for token_id in texts.iter_mut().flatten().flatten() {
            *token_id = *subset_index_by_token_id[*token_id as usize].get_or_insert_with(|| {
                token_ids.push(*token_id);
                token_ids.len() as u32 - 1
            });
        }
        let values = token_ids
            .iter()
            .flat_map(|&id| &full_table.values[id as usize * hidden_size..][..hidden_size])
            .copied()
            .collect();
        let subset_table = HostTensor { shape: vec![token_ids.len(), hidden_size], values };
        (Self { full_table, token_ids }, subset_table)
    }

    /// Returns the full table, with the rows of the trained `subset_table` written back.
    pub(super) fn merge(mut self, subset_table: &HostTensor) -> HostTensor {
        let hidden_size = self.full_table.shape[1];
        let rows = subset_table.values.chunks_exact(hidden_size);
        for (&token_id, row) in self.token_ids.iter().zip(rows) {
            let offset = token_id as usize * hidden_size;
            self.full_table.values[offset..][..hidden_size].copy_from_slice(row);
        }
        self.full_table
    }
}
