//! The teacher of a training run, and which rows can score its student.

use std::path::PathBuf;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::{NearCopyIndex, Teacher};
use crate::data::Dataset;
use crate::error::{DatasetError, Result, TeacherExposure};
use crate::escape::encode_hex;
use crate::models::hashed_linear::compute_slot_coverage;
use crate::quantize::encode;

/// The fewest unseen rows on which a student is scored, unless all rows are unseen.
const MIN_UNSEEN_ROWS: usize = 10;
/// Data supersedes a teacher if it has this fraction of the teacher's row count,
const MIN_SUPERSEDING_ROW_FRACTION: f64 = 0.95;
/// and this fraction of its features.
const MIN_SUPERSEDING_COVERAGE: f64 = 0.98;

/// The teacher and the unlabelled texts that a student is distilled from.
#[derive(Clone, Debug)]
pub struct DistillationOptions {
    /// The model that labels every text, and variations of them.
    pub teacher: Arc<dyn Teacher>,
    /// More texts like the labelled ones, for the teacher to label.
    pub unlabelled_texts: Vec<String>,
    /// A directory that caches the teacher's outputs, under digests of their texts.
    pub cache_directory: Option<PathBuf>,
}

impl DistillationOptions {
    /// Creates options for `teacher`, with no unlabelled texts and no cache.
    pub fn new(teacher: Arc<dyn Teacher>) -> Self {
        Self { teacher, unlabelled_texts: Vec::new(), cache_directory: None }
    }

    /// Returns a copy without the unlabelled texts that copy a row of `test_data`. A table keeps
    /// such texts, but only for the fits that train on that row.
    pub(crate) fn remove_copies_of(&self, test_data: &Dataset) -> Self {
        let mut options = self.clone();
        let index = NearCopyIndex::new(&test_data.texts().collect::<Vec<_>>());
        options.unlabelled_texts.retain(|text| index.find_original(text).is_none());
        if let Some(table) = self.teacher.table() {
            options.teacher = Arc::new(table.attribute_copies(test_data, &index));
        }
        options
    }

    /// Returns whether the teacher adds nothing to `data`: it is a default model that had no teacher,
    /// and `data` has as many rows and all of its features, as the teacher's training file does.
    pub(crate) fn is_superseded_by(&self, data: &Dataset) -> bool {
        let metadata = self.teacher.metadata();
        let record = &metadata.training_texts;
        let Some(model) = self.teacher.model() else { return false };
        self.unlabelled_texts.is_empty()
            && !record.has_teacher()
            && !record.is_built_in()
            && metadata.card.rows > 0
            && data.len() as f64 >= metadata.card.rows as f64 * MIN_SUPERSEDING_ROW_FRACTION
            && compute_slot_coverage(&model, &data.texts().collect::<Vec<_>>())
                >= MIN_SUPERSEDING_COVERAGE
    }

    /// Returns, for each row of `data`, whether it can test a student in cross-validation.
    ///
    /// # Errors
    /// If the teacher may have seen nearly all of them.
    pub(crate) fn find_testable(&self, data: &Dataset, assume_unseen: bool) -> Result<Vec<bool>> {
        let metadata = self.teacher.metadata();
        let texts: Vec<&str> = data.texts().collect();
        let is_fitted = metadata.find_fitted(&texts, assume_unseen);
        let rows = is_fitted.into_iter().zip(metadata.find_validated(&texts));
        let is_testable: Vec<bool> =
            rows.map(|(fitted, validated)| !fitted && !validated).collect();
        if is_testable.iter().filter(|&&is_testable| is_testable).count() < MIN_UNSEEN_ROWS {
            let exposure = self.get_exposure(assume_unseen);
            return Err(DatasetError::SeenByTeacher(exposure).in_file(data.path()));
        }
        Ok(is_testable)
    }

    /// Returns the indices of the `texts` that the teacher was not fitted to; none if they are too
    /// few to score a student.
    pub(crate) fn find_unseen(&self, texts: &[&str], assume_unseen: bool) -> Vec<usize> {
        let is_fitted = self.teacher.metadata().find_fitted(texts, assume_unseen);
        let unseen: Vec<usize> = (0..texts.len()).filter(|&index| !is_fitted[index]).collect();
        if unseen.len() >= MIN_UNSEEN_ROWS.min(texts.len()) { unseen } else { Vec::new() }
    }

    /// Returns the reason why too few rows are unseen.
    pub(crate) fn get_exposure(&self, assume_unseen: bool) -> TeacherExposure {
        if assume_unseen {
            TeacherExposure::Conclusive
        } else if self.teacher.metadata().has_unknown_training_texts() {
            TeacherExposure::Unrecorded
        } else {
            TeacherExposure::Possible
        }
    }

    /// Returns a digest of everything here that a student depends on.
    pub(crate) fn compute_digest(&self) -> String {
        let teacher = (self.teacher.fingerprint(), self.teacher.metadata());
        encode_hex(&Sha256::digest(encode(&(teacher, &self.unlabelled_texts))))
    }
}
