//! An on-disk cache of a teacher's outputs, so that each text is processed once.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result, TeacherError};
use crate::escape::encode_hex;
use crate::files::{AtomicFile, read_checksummed};
use crate::progress::{ItemProgress, Progress, Step, start_time_estimator};
use crate::quantize::encode;
use crate::teacher::DistillationOptions;

/// The bytes of text that are processed and saved in one batch.
const BATCH_BYTES: usize = 1 << 18;

/// A truncated SHA-256 digest.
type CacheKey = [u8; 16];
/// The contents of one cache file: each input's key, and the outputs in row-major order.
type Batch<Output> = (Vec<CacheKey>, Vec<Output>);

fn compute_key(bytes: impl AsRef<[u8]>) -> CacheKey {
    let digest = Sha256::digest(bytes);
    std::array::from_fn(|index| digest[index])
}

/// Returns the teacher's raw logits for `texts`, in row-major order, computing the uncached ones.
///
/// # Errors
/// If the cache directory is not writable, or the teacher fails or returns a non-finite logit.
pub(super) fn get_or_compute_logits(
    distillation: &DistillationOptions,
    texts: &[&str],
    progress: Progress<'_>,
) -> Result<Vec<f32>> {
    let teacher = &distillation.teacher;
    let cache = Cache::new(distillation, "", teacher.metadata().output_count());
    let logits = cache.get_or_compute(
        texts,
        |text| (compute_key(text), text.len()),
        |batch, progress| teacher.compute_logits(batch, progress),
        &|items, fraction| progress(Step::Labelling(items), fraction),
    )?;
    let logits = logits.filter(|logits| logits.iter().all(|logit| logit.is_finite()));
    Ok(logits.ok_or(TeacherError::InvalidLogits)?)
}

/// Returns `texts` with their masks filled by the teacher, computing the uncached ones.
///
/// # Errors
/// If the cache directory is not writable, or the teacher fails or returns too few texts.
pub(super) fn get_or_fill_masks(
    distillation: &DistillationOptions,
    texts: &[Vec<Option<&str>>],
    seed: u64,
    progress: Progress<'_>,
) -> Result<Vec<String>> {
    let filled_texts = Cache::new(distillation, &format!(" masks {seed}"), 1).get_or_compute(
        texts,
        |words| {
            let bytes = encode(words);
            (compute_key(&bytes), bytes.len())
        },
        |batch, progress| {
            Ok(distillation.teacher.fill_masks(batch, seed, progress)?.unwrap_or_default())
        },
        &|items, fraction| progress(Step::FillingMasks(items), fraction),
    )?;
    Ok(filled_texts.ok_or(TeacherError::UnfilledMasks)?)
}

/// The outputs of one function of one teacher.
struct Cache {
    directory: Option<PathBuf>,
    /// The number of outputs for each input.
    output_count: usize,
}

impl Cache {
    /// `namespace` distinguishes the teacher's functions.
    fn new(distillation: &DistillationOptions, namespace: &str, output_count: usize) -> Self {
        let directory = distillation.cache_directory.as_ref().map(|root| {
            root.join(encode_hex(&compute_key(distillation.teacher.fingerprint() + namespace)))
        });
        Self { directory, output_count }
    }

    /// Returns the outputs for `inputs`, calling `compute_batch` for the uncached ones; `None` if it
    /// returns another number of outputs. `measure_input` returns an input's key and size in bytes.
    fn get_or_compute<Input: Clone + Sync, Output: Clone + Serialize + DeserializeOwned>(
        &self,
        inputs: &[Input],
        measure_input: impl Fn(&Input) -> (CacheKey, usize) + Sync + Send,
        compute_batch: impl Fn(&[Input], Progress<'_>) -> Result<Vec<Output>>,
        progress: &(dyn Fn(ItemProgress, f32) + Sync),
    ) -> Result<Option<Vec<Output>>> {
        let mut batches: Vec<Batch<Output>> =
            self.directory.as_deref().map(read_batches).transpose()?.unwrap_or_default();
        let (keys, sizes): (Vec<CacheKey>, Vec<usize>) =
            inputs.par_iter().map(measure_input).unzip();
        let mut seen_keys: FxHashSet<CacheKey> =
            batches.iter().flat_map(|(keys, _)| keys).copied().collect();
        let uncached_indices: Vec<usize> =
            (0..inputs.len()).filter(|&index| seen_keys.insert(keys[index])).collect();

        let total_bytes: usize = uncached_indices.iter().map(|&index| sizes[index]).sum();
        let estimate_remaining = start_time_estimator();
        let mut pending_indices = &uncached_indices[..];
        let mut completed_bytes = 0;
        while !pending_indices.is_empty() {
            let completed_count = inputs.len() - pending_indices.len();
            let mut batch_inputs = Vec::new();
            let mut batch_keys = Vec::new();
            let mut batch_bytes = 0;
            while batch_bytes < BATCH_BYTES
                && let Some(&index) = pending_indices.split_off_first()
            {
                batch_inputs.push(inputs[index].clone());
                batch_keys.push(keys[index]);
                batch_bytes += sizes[index];
            }
            let batch_length = batch_keys.len();
            let count = inputs.len();
            let report_fraction = |batch_fraction: f32| {
                let bytes = completed_bytes as f32 + batch_bytes as f32 * batch_fraction;
                let fraction = bytes / total_bytes.max(1) as f32;
                let completed_count =
                    completed_count + (batch_length as f32 * batch_fraction) as usize;
                let remaining = estimate_remaining(fraction);
                progress(ItemProgress { completed_count, count, remaining }, fraction);
            };
            report_fraction(0.0);
            let outputs = compute_batch(&batch_inputs, &|_, fraction| report_fraction(fraction))?;
            if outputs.len() != batch_length * self.output_count {
                return Ok(None);
            }
            let batch: Batch<Output> = (batch_keys, outputs);
            if let Some(directory) = &self.directory {
                let file_name = encode_hex(&compute_key(batch.0.as_flattened()));
                AtomicFile::create(&directory.join(file_name), &[])?.save_checksummed(&batch)?;
            }
            batches.push(batch);
            completed_bytes += batch_bytes;
        }

        let outputs_by_key: FxHashMap<&CacheKey, &[Output]> = batches
            .iter()
            .flat_map(|(keys, outputs)| keys.iter().zip(outputs.chunks_exact(self.output_count)))
            .collect();
        let outputs: Option<Vec<&[Output]>> =
            keys.iter().map(|key| outputs_by_key.get(key).copied()).collect();
        Ok(outputs.map(|outputs| outputs.concat()))
    }
}

/// Reads the cache files in `directory`, creating it if necessary. A corrupt file is skipped, so its
/// inputs are processed again.
fn read_batches<Output: DeserializeOwned>(directory: &Path) -> Result<Vec<Batch<Output>>> {
    let entries = fs::create_dir_all(directory).and_then(|()| fs::read_dir(directory));
    let entries = entries.map_err(|error| Error::in_file(directory, error))?;
    Ok(entries
        .flatten()
        .filter_map(|entry| read_checksummed(&entry.path()).ok().flatten())
        .collect())
}
