//! The vectors of a static embedding model, read in place from a safetensors file.

use std::ops::Range;

use half::{bf16, f16};
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

use crate::error::EmbeddingFileError;

/// The bytes of the length prefix of a safetensors header.
const HEADER_PREFIX_BYTES: usize = 8;
/// Bounds the time and memory of training, which are quadratic in the dimension.
const MAX_DIMENSION: usize = 4096;

/// The layout of a weights file, whose bytes each method takes.
pub(super) struct VectorTable {
    vectors: Tensor,
    /// Each token's row of `vectors`, in a model whose vocabulary is quantised.
    mapping: Option<Tensor>,
    /// Each token's factor on its row.
    weights: Option<Tensor>,
}

/// A vector or a row-major matrix.
struct Tensor {
    data_type: Dtype,
    byte_range: Range<usize>,
    row_count: usize,
    column_count: usize,
}

impl VectorTable {
    /// Parses and validates the header of the file `bytes`.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, EmbeddingFileError> {
        let (header_bytes, metadata) = SafeTensors::read_metadata(bytes)
            .map_err(|error| EmbeddingFileError::Safetensors(error.to_string()))?;
        let find_tensor = |name, dimension_count| {
            Tensor::find(&metadata, HEADER_PREFIX_BYTES + header_bytes, name, dimension_count)
        };
        Ok(Self {
            vectors: (find_tensor("embeddings", 2)?.or(find_tensor("embedding.weight", 2)?))
                .ok_or(EmbeddingFileError::MissingTensor)?,
            mapping: find_tensor("mapping", 1)?,
            weights: find_tensor("weights", 1)?,
        })
    }

    /// Returns the length of a vector.
    pub(super) fn dimension(&self) -> usize {
        self.vectors.column_count
    }

    /// Adds the vector of `token_id` to `sums`.
    pub(super) fn add_vector(
        &self,
        bytes: &[u8],
        token_id: u32,
        sums: &mut [f32],
    ) -> Result<(), EmbeddingFileError> {
        let (row, factor) = self.find_row(bytes, token_id)?;
        self.vectors.add_row(bytes, row, factor, sums);
        let is_finite = crate::linalg::dot_vectorized(sums, sums).is_finite();
        is_finite.ok_or(EmbeddingFileError::NonFiniteVector(token_id))
    }

    /// Returns the row index of `token_id`, and the factor on that row.
    pub(super) fn find_row(
        &self,
        bytes: &[u8],
        token_id: u32,
    ) -> Result<(usize, f32), EmbeddingFileError> {
        let index = token_id as usize;
        let row = self.mapping.as_ref().map_or(Some(index), |mapping| {
            mapping.read_element(bytes, index).filter(|&row| row >= 0.0).map(|row| row as usize)
        });
        let factor =
            self.weights.as_ref().map_or(Some(1.0), |weights| weights.read_element(bytes, index));
        (row.filter(|&row| row < self.vectors.row_count).zip(factor))
            .ok_or(EmbeddingFileError::MissingVector(token_id))
    }
}

impl Tensor {
    /// Returns the tensor `name`, if it exists. Its offsets are relative to `data_start`.
    fn find(
        metadata: &Metadata,
        data_start: usize,
        name: &'static str,
        dimension_count: usize,
    ) -> Result<Option<Self>, EmbeddingFileError> {
        use Dtype::{BF16, F16, F32, F64, I8, I32, I64};
        let Some(info) = metadata.info(name) else { return Ok(None) };
        if !matches!(info.dtype, BF16 | F16 | F32 | F64 | I8 | I32 | I64) {
            return Err(EmbeddingFileError::DataType { name, data_type: info.dtype.to_string() });
        }
        let column_count = info.shape.get(1).copied().unwrap_or(1);
        if info.shape.len() != dimension_count || !(1..=MAX_DIMENSION).contains(&column_count) {
            return Err(EmbeddingFileError::Shape { name, shape: info.shape.clone() });
        }
        let (start, end) = info.data_offsets;
        let byte_range = data_start + start..data_start + end;
        Ok(Some(Self { data_type: info.dtype, byte_range, row_count: info.shape[0], column_count }))
    }

    fn read_element(&self, bytes: &[u8], index: usize) -> Option<f32> {
        (index < self.row_count).then(|| {
            let mut value = [0.0];
            self.add_row(bytes, index, 1.0, &mut value);
            value[0]
        })
    }

    /// Adds `factor` times the row at index `row` to `sums`.
    fn add_row(&self, bytes: &[u8], row: usize, factor: f32, sums: &mut [f32]) {
        let row_bytes = self.column_count * self.data_type.bitsize() / 8;
        let row = &bytes[self.byte_range.clone()][row * row_bytes..][..row_bytes];
        match self.data_type {
            Dtype::BF16 => add_decoded(sums, factor, row, |raw| bf16::from_le_bytes(raw).into()),
            Dtype::F16 => add_decoded(sums, factor, row, |raw| f16::from_le_bytes(raw).into()),
            Dtype::F64 => add_decoded(sums, factor, row, |raw| f64::from_le_bytes(raw) as f32),
            Dtype::I8 => add_decoded(sums, factor, row, |raw| i8::from_le_bytes(raw).into()),
            Dtype::I32 => add_decoded(sums, factor, row, |raw| i32::from_le_bytes(raw) as f32),
            Dtype::I64 => add_decoded(sums, factor, row, |raw| i64::from_le_bytes(raw) as f32),
            _ => add_decoded(sums, factor, row, f32::from_le_bytes),
        }
    }
}

fn add_decoded<const SIZE: usize>(
    sums: &mut [f32],
    factor: f32,
    bytes: &[u8],
    decode: impl Fn([u8; SIZE]) -> f32,
) {
    sums.iter_mut().zip(bytes.as_chunks().0).for_each(|(sum, &raw)| *sum += factor * decode(raw));
}

#[cfg(test)]
mod tests {
    use safetensors::tensor::TensorView;

    use super::*;

    fn serialize(tensors: &[(&str, Dtype, &[usize], Vec<u8>)]) -> Vec<u8> {
        let views = tensors.iter().map(|(name, data_type, shape, bytes)| {
            (name, TensorView::new(*data_type, shape.to_vec(), bytes).unwrap())
        });
        safetensors::serialize(views.map(|(name, view)| (*name, view)), None).unwrap()
    }

    fn read_vector(file: &[u8], token_id: u32) -> Result<[f32; 2], EmbeddingFileError> {
        let mut sums = [0.0; 2];
        VectorTable::parse(file)?.add_vector(file, token_id, &mut sums)?;
        Ok(sums)
    }

    #[test]
    fn each_element_type_decodes_to_the_same_vector() {
        let values = [1.0f32, 2.0, -3.0, 4.0];
        for (data_type, bytes) in [
            (Dtype::F32, values.map(f32::to_le_bytes).concat()),
            (Dtype::F64, values.map(|value| f64::from(value).to_le_bytes()).concat()),
            (Dtype::F16, values.map(|value| f16::from_f32(value).to_le_bytes()).concat()),
            (Dtype::BF16, values.map(|value| bf16::from_f32(value).to_le_bytes()).concat()),
            (Dtype::I8, values.map(|value| (value as i8).to_le_bytes()).concat()),
        ] {
            let file = serialize(&[("embeddings", data_type, &[2, 2], bytes)]);
            assert_eq!(read_vector(&file, 1).unwrap(), [-3.0, 4.0], "{data_type}");
        }
    }

    #[test]
    fn mapping_selects_the_row_and_weights_scale_it() {
        let file = serialize(&[
            ("embeddings", Dtype::I8, &[2, 2], vec![1, 2, 3, 4]),
            ("mapping", Dtype::I32, &[3], [1, 0, 2].map(i32::to_le_bytes).concat()),
            ("weights", Dtype::F32, &[3], [0.5, 2.0, 1.0].map(f32::to_le_bytes).concat()),
        ]);
        assert_eq!(read_vector(&file, 0).unwrap(), [1.5, 2.0]);
        assert_eq!(read_vector(&file, 1).unwrap(), [2.0, 4.0]);
        for token_id in [2, 3] {
            let error = read_vector(&file, token_id).unwrap_err();
            assert!(matches!(error, EmbeddingFileError::MissingVector(_)), "{error}");
        }
    }

    #[test]
    fn invalid_files_are_errors() {
        let read_tensor = |name, data_type, shape: &[usize], bytes| {
            read_vector(&serialize(&[(name, data_type, shape, bytes)]), 0).unwrap_err()
        };
        use EmbeddingFileError::*;
        let not_a_number = [f32::NAN, 0.0].map(f32::to_le_bytes).concat();
        assert!(matches!(read_vector(b"short", 0), Err(Safetensors(_))));
        assert!(matches!(read_tensor("other", Dtype::I8, &[1, 2], vec![0; 2]), MissingTensor));
        assert!(matches!(read_tensor("embeddings", Dtype::I8, &[2], vec![0; 2]), Shape { .. }));
        assert!(matches!(read_tensor("embeddings", Dtype::I8, &[2, 0], vec![]), Shape { .. }));
        assert!(matches!(read_tensor("embeddings", Dtype::U8, &[1, 1], vec![0]), DataType { .. }));
        let error = read_tensor("embeddings", Dtype::F32, &[1, 2], not_a_number);
        assert!(matches!(error, NonFiniteVector(0)));
    }
}
