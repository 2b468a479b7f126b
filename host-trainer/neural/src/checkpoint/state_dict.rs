//! Named tensors in host memory, and their safetensors serialization.

use std::collections::{BTreeMap, HashMap};

use burn_tensor::{bf16, f16};
use lexmote_train::error::TeacherError;
use lexmote_train::{Error, Result};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::LoadedFile;

/// The key of lexmote's entry in the metadata of a safetensors header.
const METADATA_KEY: &str = "note";

/// A row-major `f32` tensor in host memory.
#[derive(Clone, Debug)]
pub(crate) struct HostTensor {
    pub(crate) shape: Vec<usize>,
    pub(crate) values: Vec<f32>,
}

/// Tensors by parameter name, like PyTorch's `state_dict`.
pub(crate) type StateDict = BTreeMap<String, HostTensor>;

/// Returns the `f32`, `f16` and `bf16` tensors of the safetensors `file` as `f32`, and the header's
/// [`METADATA_KEY`] entry if there is one. Tensors of other types are skipped.
///
/// # Errors
///
/// Fails if `file` is corrupt or truncated.
pub(crate) fn deserialize(file: &LoadedFile) -> Result<(StateDict, Option<String>)> {
    let to_error = |error| file.create_error(format!("the file is damaged or truncated: {error}"));
    let (_, header) = SafeTensors::read_metadata(&file.bytes).map_err(to_error)?;
    let views = SafeTensors::deserialize(&file.bytes).map_err(to_error)?;
    let tensors = views.iter().filter_map(|(name, view)| {
        let byte_pairs = || view.data().as_chunks().0.iter().copied();
        let values = match view.dtype() {
            Dtype::F32 => {
                view.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
            }
            Dtype::F16 => byte_pairs().map(|bytes| f16::from_le_bytes(bytes).into()).collect(),
            Dtype::BF16 => byte_pairs().map(|bytes| bf16::from_le_bytes(bytes).into()).collect(),
            _ => return None,
        };
        Some((name.into(), HostTensor { shape: view.shape().into(), values }))
    });
    let metadata =
        header.metadata().as_ref().and_then(|entries| entries.get(METADATA_KEY).cloned());
    Ok((tensors.collect(), metadata))
}

/// Returns `tensors` in safetensors format, rounded to `f16`.
///
/// # Errors
///
/// Fails if a tensor's shape does not match its value count.
pub(crate) fn serialize_as_f16(tensors: &[(String, &HostTensor)]) -> Result<Vec<u8>> {
    let encode = |tensor: &HostTensor| -> Vec<u8> {
        tensor.values.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect()
    };
    let buffers: Vec<_> = tensors.iter().map(|(_, tensor)| encode(tensor)).collect();
    let tensors = tensors.iter().zip(&buffers);
    let tensors = tensors.map(|((name, tensor), bytes)| (name, &tensor.shape, &bytes[..]));
    serialize_bytes(tensors, Dtype::F16, None)
}

/// Returns `state_dict` in safetensors format, with `metadata` under [`METADATA_KEY`].
///
/// # Errors
///
/// Fails if a tensor's shape does not match its value count.
pub(crate) fn serialize(state_dict: &StateDict, metadata: Option<String>) -> Result<Vec<u8>> {
    let tensors = state_dict.iter();
    let tensors =
        tensors.map(|(name, tensor)| (name, &tensor.shape, bytemuck::cast_slice(&tensor.values)));
    serialize_bytes(tensors, Dtype::F32, metadata)
}

/// Serializes `tensors`, each of which is a name, a shape, and elements of type `dtype`.
fn serialize_bytes<'a>(
    tensors: impl Iterator<Item = (&'a String, &'a Vec<usize>, &'a [u8])>,
    dtype: Dtype,
    metadata: Option<String>,
) -> Result<Vec<u8>> {
    let views = tensors
        .map(|(name, shape, bytes)| Ok((name, TensorView::new(dtype, shape.clone(), bytes)?)));
    let header_entry = match metadata {
        Some(metadata) => (METADATA_KEY.into(), metadata),
        // The `transformers` library expects this entry in model weights.
        None => ("format".into(), "pt".into()),
    };
    (views.collect::<std::result::Result<Vec<_>, _>>())
        .and_then(|views| safetensors::serialize(views, Some(HashMap::from([header_entry]))))
        .map_err(|error| Error::Teacher(TeacherError::Serialization(error.into())))
}
