//! The mapping between the linear head's columns and the classes.

use super::Model;
use crate::branch::keep_branch;

impl Model<'_> {
    /// Writes the quantized weight of the feature at `slot` for each stored class to `weights`,
    /// which must have [`Self::class_count`] entries. `scratch` must have [`Self::scratch_len`].
    ///
    /// A class without a column has the weight zero, as has every class of a model that is not
    /// [linear](Self::is_linear).
    pub fn read_slot_weights(&self, slot: usize, scratch: &mut [i32], weights: &mut [i32]) {
        let row = self.get_sums(scratch);
        row.fill(0);
        self.linear.weights.add_row(slot, row);
        let columns = self.tasks().flat_map(|task| {
            (0..task.stored_class_count()).map(move |class| self.linear.get_column(&task, class))
        });
        for (weight, column) in weights.iter_mut().zip(columns) {
            *weight = self.get_weight(row, column);
        }
    }

    /// Returns the entry at `column` of the full weight matrix, for the feature whose row of the
    /// table is `row`. Returns zero if `column` is `None`.
    pub(crate) fn get_weight(&self, row: &[i32], column: Option<usize>) -> i32 {
        let Some(column) = column else { return 0 };
        #[cfg(feature = "low-rank")]
        if let Some(projection) = &self.projection {
            return projection.compute_weight(column, row);
        }
        row.get(column).copied().unwrap_or(0)
    }

    /// Returns the part of `scratch` that holds the linear head's sums, one per column. A low-rank
    /// model's follow the scores; any other model's are replaced by them.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn get_sums<'s>(&self, scratch: &'s mut [i32]) -> &'s mut [i32] {
        match self.get_rank() {
            Some(_) => scratch.get_mut(self.class_count()..),
            None => scratch.get_mut(..self.linear.column_count(&self.tasks)),
        }
        .unwrap_or_else(|| {
            keep_branch();
            &mut []
        })
    }

    /// Returns the number of columns of a low-rank model's table, or `None` for any other model.
    #[inline(always)]
    pub(super) fn get_rank(&self) -> Option<usize> {
        #[cfg(feature = "low-rank")]
        return self.projection.map(|projection| projection.rank.into());
        #[cfg(not(feature = "low-rank"))]
        None
    }
}
