//! The limits that a file size budget puts on the perfect hash and the weights.

use super::StorageFormat;
use crate::error::{Error, Result};
use crate::export::{ByteBudget, ModelMetadata};
use crate::targets::Targets;

/// The minimum features per class of a useful model, which determines the smallest valid budget.
const MIN_FEATURES_PER_CLASS: usize = 8;

pub(crate) struct TableBudget {
    /// The maximum size of the file, excluding the record of its training texts.
    file_bytes: usize,
    /// The storage formats in which a minimal model fits.
    pub(crate) storages: Vec<StorageFormat>,
    /// The most features that fit in any of `storages`.
    pub(crate) max_feature_count: usize,
}

impl TableBudget {
    /// Leaves the reserved part of `budget` unused, unless the smallest useful model needs it.
    ///
    /// # Errors
    /// [`Error::Budget`] if that model exceeds `budget`.
    pub(crate) fn new(
        targets: &Targets,
        metadata: &ModelMetadata<'_>,
        budget: ByteBudget,
    ) -> Result<Self> {
        let overhead = metadata.compute_overhead();
        let min_count = MIN_FEATURES_PER_CLASS * targets.count_stored_classes();
        let compute_size = |storage: &StorageFormat| {
            overhead + storage.compute_size(min_count, min_count, targets)
        };
        let mut storages = StorageFormat::list_candidates(targets);
        let min_bytes = storages.iter().map(compute_size).min().unwrap_or(0);
        if min_bytes > budget.total {
            return Err(Error::Budget { budget: budget.total, needed: min_bytes });
        }
        let file_bytes = (budget.total - budget.reserved).max(min_bytes);
        storages.retain(|storage| compute_size(storage) <= file_bytes);
        let capacities =
            storages.iter().map(|storage| storage.compute_capacity(file_bytes - overhead, targets));
        Ok(Self { file_bytes, max_feature_count: capacities.max().unwrap_or(0), storages })
    }

    /// Returns the bytes that remain for the perfect hash and the weights in a file with `metadata`.
    pub(super) fn compute_table_bytes(&self, metadata: &ModelMetadata<'_>) -> usize {
        self.file_bytes - metadata.compute_overhead()
    }
}
