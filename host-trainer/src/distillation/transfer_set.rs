//! The texts that a teacher labels for its student.

use super::align;
use super::augmentation::GeneratedTexts;
use super::labelled_texts::LabelledTexts;
use crate::data::TaskSpec;
use crate::error::{Result, TeacherError};
use crate::linalg::{Matrix, argmax};
use crate::note::Note;
use crate::progress::Progress;
use crate::targets::Targets;
use crate::teacher::{DistillationOptions, TeacherMetadata, TransferText};
use crate::training_set::TrainingSet;

/// The fewest rows to which a mapping from the teacher's classes is fitted.
const MIN_MAPPING_ROWS: usize = 10;
/// For a row that the teacher has not labelled, the logit of its class; the others are zero.
const TRUE_CLASS_LOGIT: f32 = 4.0;

/// The texts that a teacher has labelled. Rows are indexed as in the training set, and the added
/// texts follow its rows.
pub(super) struct TransferSet<'a> {
    added_texts: Vec<TransferText<u32>>,
    /// For each row, how much it resembles future inputs; 1 for a labelled row.
    pub(super) sample_weights: Vec<f32>,
    /// The ascending training rows that the teacher's table lacks.
    missing_rows: Vec<u32>,
    /// The number of the table's texts that were made from rows that are not training rows.
    omitted_count: usize,
    /// Each row's calibrated logits for the teacher's classes.
    teacher_logits: Matrix,
    metadata: &'a TeacherMetadata,
    training_set: &'a TrainingSet<'a>,
}

/// The part of a [`TransferSet`] that one fit may use.
pub(super) struct TransferSplit {
    /// The fit's labelled rows, then the added texts that come from no other labelled row.
    pub(super) rows: Vec<u32>,
    /// The number of labelled rows at the start of `rows`.
    pub(super) labelled_count: usize,
    /// An added text's class is the teacher's.
    pub(super) targets: Targets,
    /// The teacher's logits for the data's classes.
    pub(super) logits: Matrix,
}

impl<'a> TransferSet<'a> {
    /// Adds `generated_texts` to the rows and scores them all with the teacher, or takes the texts
    /// and their scores from the teacher's table.
    ///
    /// # Errors
    /// If the teacher or its cache fails.
    pub(super) fn new(
        training_set: &'a TrainingSet<'a>,
        distillation: &'a DistillationOptions,
        generated_texts: GeneratedTexts,
        seed: u64,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let LabelledTexts { added_texts, sample_weights, logits, missing_rows, omitted_count } =
            match distillation.teacher.table() {
                Some(table) => LabelledTexts::from_table(training_set, table),
                None => LabelledTexts::query_teacher(
                    training_set,
                    distillation,
                    generated_texts,
                    seed,
                    progress,
                )?,
            };
        let row_weights = std::iter::repeat_n(1.0, training_set.texts.len());
        let metadata = distillation.teacher.metadata();
        Ok(Self {
            added_texts,
            sample_weights: row_weights.chain(sample_weights).collect(),
            missing_rows,
            omitted_count,
            teacher_logits: metadata.calibrate_logits(&logits).values,
            metadata,
            training_set,
        })
    }

    /// Returns the text of each row, without the excluded phrases.
    pub(super) fn list_texts(&self) -> Vec<&str> {
        let mut texts = self.training_set.list_filtered_texts();
        texts.extend(self.added_texts.iter().map(|added| added.text.as_str()));
        texts
    }

    /// Returns the number of added texts.
    pub(super) fn added_count(&self) -> usize {
        self.added_texts.len()
    }

    /// Returns the subset that a fit to `labelled_rows`, which must be sorted, may use. No other
    /// row's label affects the result.
    ///
    /// # Errors
    /// The teacher's classes cannot be mapped to the data's.
    pub(super) fn split(&self, labelled_rows: &[u32]) -> Result<TransferSplit> {
        let logits = self.map_logits(labelled_rows)?;
        let added_rows = self.training_set.texts.len()..logits.row_count();
        let mut targets = self.training_set.targets.clone();
        for (outputs, classes) in targets.output_ranges.iter().zip(&mut targets.classes) {
            let predict = |row: usize| argmax(logits[row][outputs.clone()].iter().copied()) as u8;
            classes.extend(added_rows.clone().map(predict).map(Some));
        }
        let is_allowed = |source: &u32| labelled_rows.binary_search(source).is_ok();
        let allowed = added_rows
            .zip(&self.added_texts)
            .filter(|(_, added)| added.sources.iter().all(is_allowed));
        let rows =
            labelled_rows.iter().copied().chain(allowed.map(|(row, _)| row as u32)).collect();
        Ok(TransferSplit { rows, labelled_count: labelled_rows.len(), targets, logits })
    }

    /// Returns each row's logits for the data's classes. Those of `labelled_rows` that the teacher
    /// has not labelled get their smoothed labels.
    fn map_logits(&self, labelled_rows: &[u32]) -> Result<Matrix> {
        let (missing_rows, scored_rows): (Vec<u32>, Vec<u32>) =
            labelled_rows.iter().partition(|row| self.missing_rows.binary_search(row).is_ok());
        let min_row_count = MIN_MAPPING_ROWS.min(labelled_rows.len());
        if scored_rows.len() < min_row_count
            && let Some(task) = self.list_mapped_tasks().next()
        {
            let task = task.name.clone();
            let row_count = scored_rows.len();
            return Err(
                TeacherError::TooFewRowsForMapping { task, row_count, min_row_count }.into()
            );
        }
        let mut logits = align::map_logits(
            self.metadata,
            &self.teacher_logits,
            self.training_set,
            &scored_rows,
        )?;
        let targets = &self.training_set.targets;
        for row in missing_rows.into_iter().map(|row| row as usize) {
            logits[row].fill(0.0);
            for (outputs, classes) in targets.output_ranges.iter().zip(&targets.classes) {
                if let Some(class) = classes[row] {
                    logits[row][outputs.start + usize::from(class)] = TRUE_CLASS_LOGIT;
                }
            }
        }
        Ok(logits)
    }

    /// Iterates over the tasks whose labels differ from the teacher's.
    fn list_mapped_tasks(&self) -> impl Iterator<Item = &TaskSpec> {
        let tasks = &self.training_set.tasks;
        tasks
            .iter()
            .filter(|task| align::find_teacher_outputs(self.metadata, task, tasks.len()).is_none())
    }

    /// Returns notes on the teacher's labels, and on what its table lacks or has in excess.
    pub(super) fn list_notes(&self) -> Vec<Note> {
        let missing_count = self.missing_rows.len();
        (self.list_mapped_tasks().map(|task| Note::TeacherLabelMapping(task.name.clone())))
            .chain((missing_count > 0).then_some(Note::RowsMissingFromTable(missing_count)))
            .chain((self.omitted_count > 0).then_some(Note::OmittedTableTexts(self.omitted_count)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::data::{Dataset, TaskSpec};
    use crate::pretrained::PretrainedModel;
    use crate::teacher::SmallTeacher;

    #[test]
    fn split_has_teacher_classes_and_no_span_of_a_held_out_row() {
        let data = Dataset::from_examples(
            (0..12).map(|row| (format!("w{row} x{row} y{row}"), ["negative", "positive"][row % 2])),
        );
        let training_set =
            TrainingSet::new(&data, None, TaskSpec::derive(&data).unwrap(), Vec::new()).unwrap();
        let model = PretrainedModel::from_code("en").unwrap().model.into();
        let teacher = SmallTeacher::new(model, vec!["lovely".into(), "awful".into()]).unwrap();
        let options = DistillationOptions::new(Arc::new(teacher));
        let transfer_set = TransferSet::new(
            &training_set,
            &options,
            GeneratedTexts::VocabularyAndSpans,
            0,
            &|_, _| {},
        )
        .unwrap();
        let split = transfer_set.split(&[0, 1, 2, 3, 4, 5]).unwrap();

        // The vocabulary comes first, with Zipf weights.
        let texts = &transfer_set.list_texts()[12..];
        assert_eq!(texts[..2], ["lovely", "awful"]);
        assert_eq!(transfer_set.sample_weights[12..14], [1.0, 1000.0 / 1001.0]);
        assert_eq!(split.targets.classes[0][12..14], [Some(1), Some(0)]);

        let held_out_words: Vec<&str> =
            training_set.texts[6..].iter().flat_map(|text| text.split(' ')).collect();
        for (row, text) in (12..).zip(texts) {
            let is_held_out = text.split(' ').any(|word| held_out_words.contains(&word));
            assert_eq!(split.rows.contains(&row), !is_held_out, "{text}");
        }
        assert!(split.rows.len() > 8 && split.rows.len() < 6 + texts.len());
    }
}
