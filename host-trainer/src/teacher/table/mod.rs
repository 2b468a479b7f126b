//! A table of texts and class probabilities as a teacher, so that any model can teach.

mod columns;
mod reader;

use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{NearCopyIndex, Teacher, TeacherMetadata};
use crate::data::{Dataset, TaskSpec};
use crate::error::{Result, TeacherError};
use crate::escape::encode_hex;
use crate::export::Card;
use crate::progress::Progress;
use crate::quantize::encode;
use crate::split::compute_text_key;

/// One distinct text of a table.
#[derive(Clone, Serialize)]
pub(crate) struct TableEntry {
    key: u64,
    pub(crate) text: String,
    /// The keys of the labelled rows that the text was made from.
    pub(crate) source_keys: Vec<u64>,
    pub(crate) logits: Vec<f32>,
}

/// The predictions of another program's model. Its texts are the whole transfer set, since it cannot
/// label any other. The texts that the model was trained on are unknown.
#[derive(Clone)]
pub struct TableTeacher {
    /// By ascending key.
    entries: Vec<TableEntry>,
    skipped_rows: Vec<u64>,
    metadata: TeacherMetadata,
}

impl TableTeacher {
    /// Reads the table at `path`, which has a text column and a column of probabilities for each
    /// class of `data`, such as `p_positive`. The rows of a repeated text are averaged.
    ///
    /// # Errors
    /// The table is unreadable or empty, its probability columns are missing or ambiguous, or one of
    /// their cells is not a probability.
    pub fn read(path: &Path, data: &Dataset) -> Result<Self> {
        let reader::ParsedTable { tasks, entries, skipped_rows } =
            reader::read_table(path, data, TaskSpec::derive(data)?)?;
        let card = Card::from_task_names(tasks.iter().map(|task| task.name.as_str()));
        Ok(Self { entries, skipped_rows, metadata: TeacherMetadata::from_tasks(tasks, card) })
    }

    /// Returns the number of distinct texts.
    pub fn text_count(&self) -> usize {
        self.entries.len()
    }

    /// Returns the numbers of the rows that were skipped, since they lack a text or probabilities.
    pub fn skipped_rows(&self) -> &[u64] {
        &self.skipped_rows
    }

    pub(crate) fn entries(&self) -> &[TableEntry] {
        &self.entries
    }

    /// Returns the logits of the entry that has the same tokens as `text`.
    pub(crate) fn find_logits(&self, text: &str) -> Option<&[f32]> {
        let key = compute_text_key(text);
        let index = self.entries.binary_search_by_key(&key, |entry| entry.key).ok()?;
        Some(&self.entries[index].logits)
    }

    /// Returns a copy in which each text that copies a row of `data` has that row as a source. `index`
    /// is of the texts of `data`.
    pub(super) fn attribute_copies(&self, data: &Dataset, index: &NearCopyIndex) -> Self {
        let mut table = self.clone();
        table.entries.par_iter_mut().for_each(|entry| {
            let original = index.find_original(&entry.text);
            entry.source_keys.extend(original.map(|row| data.keys[row as usize]));
        });
        table
    }
}

impl Teacher for TableTeacher {
    fn metadata(&self) -> &TeacherMetadata {
        &self.metadata
    }

    fn compute_logits(&self, texts: &[&str], _: Progress<'_>) -> Result<Vec<f32>> {
        let find_logits = |&text: &&str| {
            self.find_logits(text).ok_or_else(|| TeacherError::TextNotInTable(text.into()))
        };
        Ok(texts.iter().map(find_logits).collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn has_known_tokens(&self, text: &str) -> bool {
        self.find_logits(text).is_some()
    }

    fn vocabulary(&self) -> Vec<String> {
        Vec::new()
    }

    fn fingerprint(&self) -> String {
        encode_hex(&Sha256::digest(encode(&self.entries)))
    }

    fn table(&self) -> Option<&TableTeacher> {
        Some(self)
    }
}

impl std::fmt::Debug for TableTeacher {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "a table of {} texts", self.entries.len())
    }
}
