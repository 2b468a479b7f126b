//! Adds the built-in background to the training rows of an open-set task.

use super::TrainingSet;
use crate::Language;
use crate::intent::{Background, OpenSetParams};
use crate::split::compute_text_key;
use crate::targets::Targets;

/// A row of a training set with one task.
#[derive(Clone, Copy)]
struct Row<'a> {
    text: &'a str,
    class: Option<u8>,
    weight: f32,
    group: Option<u32>,
    is_background: bool,
}

impl TrainingSet<'_> {
    /// Returns a copy with the background of `languages` as training rows of the hidden class. The
    /// only task must have that class, and there must be no precomputed features.
    pub(crate) fn with_background(&self, params: OpenSetParams, languages: &[Language]) -> Self {
        let get_row = |(row, &text)| Row {
            text,
            class: self.targets.classes[0][row],
            weight: self.targets.get_row_weight(row),
            group: self.groups.get(row).copied().flatten(),
            is_background: false,
        };
        let mut rows: Vec<Row<'_>> = self.texts.iter().enumerate().map(get_row).collect();
        let validation_rows = rows.split_off(self.training_row_count());
        let examples: Vec<(&str, u8)> = (rows.iter())
            .filter_map(|row| Some((row.text, row.class.filter(|&class| class > 0)?)))
            .collect();
        let Background { texts, note } = Background::select(languages, &self.texts, &examples);
        rows.extend(texts.into_iter().map(|text| Row {
            text,
            class: Some(0),
            weight: params.background_weight,
            group: None,
            is_background: true,
        }));
        // In hash order, any prefix of the training rows is a uniform sample.
        rows.sort_by_cached_key(|row| compute_text_key(row.text));
        let groups = rows.iter().map(|row| row.group).filter(|_| !self.groups.is_empty()).collect();
        rows.extend(validation_rows);
        let training_set = Self {
            data: self.data,
            tasks: self.tasks.clone(),
            targets: Targets {
                classes: vec![rows.iter().map(|row| row.class).collect()],
                row_weights: rows.iter().map(|row| row.weight).collect(),
                ..self.targets.clone()
            },
            logit_offsets: self.logit_offsets.clone(),
            texts: rows.iter().map(|row| row.text).collect(),
            filtered_texts: Vec::new(),
            exclusions: Default::default(),
            excluded_phrases: Vec::new(),
            groups,
            source_indices: self.source_indices.clone(),
            background_rows: (0..)
                .zip(&rows)
                .filter_map(|(index, row)| row.is_background.then_some(index))
                .collect(),
            open_set: Some(params),
            precomputed_features: Vec::new(),
            notes: self.notes.iter().cloned().chain([note]).collect(),
        };
        training_set.with_exclusions(self.excluded_phrases.clone())
    }

    /// Returns whether `row` is from the built-in background.
    pub(crate) fn is_background(&self, row: u32) -> bool {
        self.background_rows.binary_search(&row).is_ok()
    }

    /// Returns the texts of the user's training rows, with the excluded phrases removed.
    pub(crate) fn list_user_training_texts(&self) -> Vec<&str> {
        let rows = (0..self.training_row_count()).filter(|&row| !self.is_background(row as u32));
        rows.map(|row| self.get_filtered_text(row)).collect()
    }
}
