//! Drops rows from a data set, and audits the rows that remain.

use rayon::prelude::*;

use super::{Dataset, select_rows};
use crate::Audit;

impl Dataset {
    /// Keeps only the row indices `rows`, without copying the texts, and audits them again.
    pub(super) fn retain_rows(self, rows: &[u32]) -> Self {
        let selection = self.select_without_texts(rows);
        let data = Self {
            spans: select_rows(&self.spans, rows),
            text: self.text,
            notes: self.notes,
            ..selection
        };
        let mut audit = Audit { duplicates: Vec::new(), conflicts: Vec::new(), ..self.audit };
        audit.record_duplicates(&data);
        let empty_rows = (0..data.len())
            .filter(|&row| data.is_multi_label() && data.labels(row).next().is_none());
        audit.empty_label_set = empty_rows.map(|row| data.row_number(row)).collect();
        Self { audit, ..data }
    }
}

impl Audit {
    /// Fills `duplicates` and `conflicts` from the rows of `data` that have equal text keys.
    fn record_duplicates(&mut self, data: &Dataset) {
        let mut keyed_rows: Vec<(u64, usize)> = data.keys.iter().copied().zip(0..).collect();
        keyed_rows.par_sort_unstable();
        for duplicates in
            keyed_rows.chunk_by(|a, b| a.0 == b.0).filter(|duplicates| duplicates.len() > 1)
        {
            let row_numbers = || duplicates.iter().map(|&(_, row)| data.row_number(row));
            self.duplicates.extend(row_numbers().skip(1));
            let has_conflict = data.columns.iter().any(|column| {
                let mut labels = duplicates.iter().filter_map(|&(_, row)| column.cells[row]);
                labels.next().is_some_and(|first| labels.any(|label| label != first))
            });
            self.conflicts.extend(row_numbers().filter(|_| has_conflict));
        }
        self.duplicates.sort_unstable();
        self.conflicts.sort_unstable();
    }
}
