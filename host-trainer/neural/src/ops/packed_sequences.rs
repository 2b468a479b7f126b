//! Variable-length sequences, concatenated without padding along the rows of a tensor.

use std::cell::OnceCell;
use std::iter::repeat_n;

use burn_tensor::backend::Backend;
use burn_tensor::{IndexingUpdateOp, Int, Tensor, TensorData};

use super::Tensor2;

/// The additive attention mask value of a padding position.
const MASKED_SCORE: f32 = -1e9;

/// The sequence boundaries in a packed tensor, which has one row per sequence element.
pub(crate) struct PackedSequences<B: Backend> {
    /// The row count of each sequence. All are non-zero.
    pub(crate) lengths: Vec<usize>,
    device: B::Device,
    padded_layout: OnceCell<PaddedLayout<B>>,
}

/// The mapping between packed rows and a padded `[batch_size, max_length]` layout.
pub(crate) struct PaddedLayout<B: Backend> {
    /// The packed row index of each padded position. Padding repeats the sequence's last row.
    pub(crate) pad_indices: Tensor<B, 1, Int>,
    /// The flattened padded position of each packed row.
    pub(super) unpad_indices: Tensor<B, 1, Int>,
    /// The additive mask of each padded position: 0 for a token, and [`MASKED_SCORE`] for padding.
    pub(crate) attention_mask: Tensor2<B>,
}

pub(crate) fn create_index_tensor<B: Backend>(
    indices: impl IntoIterator<Item = usize>,
    device: &B::Device,
) -> Tensor<B, 1, Int> {
    let indices: Vec<i32> = indices.into_iter().map(|index| index as i32).collect();
    let shape = [indices.len()];
    Tensor::from_data(TensorData::new(indices, shape), device)
}

impl<B: Backend> PackedSequences<B> {
    pub(crate) fn new(lengths: Vec<usize>, device: &B::Device) -> Self {
        Self { lengths, device: device.clone(), padded_layout: OnceCell::new() }
    }

    /// Returns the index of each sequence's first row.
    fn start_offsets(&self) -> impl Iterator<Item = usize> {
        self.lengths.iter().scan(0, |end, length| Some(std::mem::replace(end, *end + length)))
    }

    /// Returns the first row of each sequence in `packed`.
    pub(crate) fn pool_first(&self, packed: Tensor2<B>) -> Tensor2<B> {
        packed.select(0, create_index_tensor(self.start_offsets(), &self.device))
    }

    /// Returns the mean row of each sequence in `packed`.
    pub(crate) fn pool_mean(&self, packed: Tensor2<B>) -> Tensor2<B> {
        let batch_size = self.lengths.len();
        let device = &self.device;
        let sequence_indices =
            self.lengths.iter().enumerate().flat_map(|(index, &length)| repeat_n(index, length));
        let inverse_lengths = self.lengths.iter().map(|&length| (length as f32).recip()).collect();
        let zeros = Tensor::zeros([batch_size, packed.dims()[1]], device);
        let sequence_indices = create_index_tensor(sequence_indices, device);
        zeros.select_assign(0, sequence_indices, packed, IndexingUpdateOp::Add)
            * Tensor::from_data(TensorData::new(inverse_lengths, [batch_size, 1]), device)
    }

    /// Returns the padded layout, which is computed on first use.
    pub(crate) fn padded_layout(&self) -> &PaddedLayout<B> {
        self.padded_layout.get_or_init(|| {
            let lengths = self.lengths.iter().copied();
            let max_length = lengths.clone().max().unwrap_or(0);
            let pad_indices =
                self.start_offsets().zip(lengths.clone()).flat_map(|(start, length)| {
                    (0..max_length).map(move |position| start + position.min(length - 1))
                });
            let unpad_indices = (lengths.clone().enumerate())
                .flat_map(|(index, length)| index * max_length..index * max_length + length);
            let mask_values = lengths.flat_map(|length| {
                repeat_n(0.0, length).chain(repeat_n(MASKED_SCORE, max_length - length))
            });
            let mask = TensorData::new(mask_values.collect(), [self.lengths.len(), max_length]);
            PaddedLayout {
                pad_indices: create_index_tensor(pad_indices, &self.device),
                unpad_indices: create_index_tensor(unpad_indices, &self.device),
                attention_mask: Tensor::from_data(mask, &self.device),
            }
        })
    }
}
