//! Decides whether the label columns hold one label a row, lists of labels, or 0/1 indicators.
//! `docs/data.md` states the rules.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Dataset;
use crate::error::{LabelError, Result};
use crate::label_keys::normalize_label;
use crate::label_lists::{
    BAR, BracketedList, MIN_INDICATOR_FRACTION, compute_indicator_fraction, parse_indicator,
    split_labels,
};
use crate::labels::Spellings;
use crate::missing::is_missing;
use crate::note::Note;
use crate::options::{Numbers, ReadOptions};

/// The characters that may separate the labels in a cell, in order of precedence.
const SEPARATORS: [char; 3] = [BAR, ';', ','];

/// How the label columns are read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LabelLayout {
    /// Each column is a task, with one label a row.
    Single,
    /// Each column is a label, and says whether the row has it.
    IndicatorColumns,
    /// Each cell is a list of indicators, whose positions are the labels.
    IndicatorVectors,
    /// Each cell is a list of labels, in brackets or with this separator.
    Lists(Option<char>),
}

impl Dataset {
    /// Decides the layout of the label `columns`, and notes any other plausible one.
    pub(super) fn resolve_label_layout(
        &mut self,
        columns: &[Spellings],
        options: &ReadOptions,
    ) -> Result<LabelLayout> {
        let is_inferable =
            columns.len() == 1 && matches!(options.numbers, Numbers::Auto | Numbers::Classes);
        let layout = match options.resolve_multi_label() {
            Some(true) => self.resolve_multi_label_layout(columns, options)?,
            None if is_inferable => self.infer_layout(&columns[0])?,
            _ => LabelLayout::Single,
        };
        if layout != LabelLayout::Single {
            return Ok(layout);
        }
        columns.iter().try_for_each(|column| self.check_single_labels(column))?;
        if options.resolve_multi_label().is_none()
            && columns.len() > 1
            && columns.iter().all(|column| compute_indicator_fraction(column.iter_counts()) == 1.0)
        {
            self.notes.push(Note::IndicatorTasks { column_count: columns.len() });
        }
        Ok(layout)
    }

    /// Chooses among the layouts for `columns` that are known to be multi-label.
    fn resolve_multi_label_layout(
        &self,
        columns: &[Spellings],
        options: &ReadOptions,
    ) -> Result<LabelLayout> {
        if !matches!(options.numbers, Numbers::Auto | Numbers::Classes) {
            return Err(self.create_error(LabelError::NumericMultiLabel));
        }
        let cells: Vec<&str> = columns.iter().flat_map(Spellings::list_distinct).collect();
        let (lists, plain_cells): (Vec<&str>, Vec<&str>) =
            cells.iter().partition(|cell| BracketedList::parse(cell).is_some());
        let is_used = |separator: &char| plain_cells.iter().any(|cell| cell.contains(*separator));
        Ok(match options.label_separator {
            Some(separator) if is_used(&separator) => LabelLayout::Lists(Some(separator)),
            Some(separator) if options.is_for_training() => {
                return Err(self.create_error(LabelError::UnusedSeparator { separator }));
            }
            _ if columns.len() > 1 && columns.iter().any(has_indicators) => {
                LabelLayout::IndicatorColumns
            }
            _ if columns.len() == 1 && are_indicator_vectors(&cells) => {
                LabelLayout::IndicatorVectors
            }
            _ if !lists.is_empty() => LabelLayout::Lists(None),
            _ if options.is_for_training() => {
                LabelLayout::Lists(SEPARATORS.into_iter().find(is_used))
            }
            _ => LabelLayout::Lists(
                options.preferred.label_separator.into_iter().chain([BAR]).find(is_used),
            ),
        })
    }

    /// Infers the layout of the only label `column` of a training set from its cells.
    fn infer_layout(&mut self, column: &Spellings) -> Result<LabelLayout> {
        let cells = column.list_distinct();
        let lists: Vec<(&str, BracketedList)> =
            cells.iter().filter_map(|&cell| Some((cell, BracketedList::parse(cell)?))).collect();
        let is_list = |list: &BracketedList| {
            list.has_several_strings()
                || list.items.len() > 1
                    && lists.iter().any(|(_, other)| other.items.len() != list.items.len())
        };
        if lists.iter().any(|(_, list)| is_list(list)) {
            let are_vectors = are_indicator_vectors(&cells);
            let Some((cell, _)) =
                lists.iter().find(|(_, list)| are_vectors || has_repeated_item(list))
            else {
                return Ok(LabelLayout::Lists(None));
            };
            let error = LabelError::AmbiguousList { cell: (*cell).into() };
            return Err(self.create_row_error(column.find_first_row(cell), error));
        }
        if let Some((label, _)) = lists.iter().find(|(_, list)| list.items.len() > 1) {
            self.notes.push(Note::UnsplitLabel { label: (*label).into(), separator: None });
            return Ok(LabelLayout::Single);
        }
        for separator in SEPARATORS {
            let Some(&label) = cells.iter().find(|cell| cell.contains(separator)) else { continue };
            let are_sets = are_label_sets(&cells, separator);
            if separator == BAR && are_sets {
                return Ok(LabelLayout::Lists(Some(BAR)));
            } else if separator == BAR || are_sets {
                self.notes
                    .push(Note::UnsplitLabel { label: label.into(), separator: Some(separator) });
                break;
            }
        }
        Ok(LabelLayout::Single)
    }

    /// Fails at the first cell of `column` that is a list of several labels.
    fn check_single_labels(&self, column: &Spellings) -> Result<()> {
        for cell in column.list_distinct() {
            if let Some(list) =
                BracketedList::parse(cell).filter(BracketedList::has_several_strings)
            {
                let error = LabelError::SeveralLabels { labels: list.items };
                return Err(self.create_row_error(column.find_first_row(cell), error));
            }
        }
        Ok(())
    }
}

fn has_indicators(column: &Spellings) -> bool {
    compute_indicator_fraction(column.iter_counts()) > MIN_INDICATOR_FRACTION
}

/// Returns whether `cells` are lists of one length above 1, whose items are all indicators.
fn are_indicator_vectors(cells: &[&str]) -> bool {
    let vectors: Vec<Vec<String>> = cells
        .iter()
        .filter(|cell| !is_missing(cell))
        .map(|cell| split_labels(cell, None))
        .collect();
    vectors.first().is_some_and(|first| {
        first.len() > 1 && vectors.iter().all(|vector| vector.len() == first.len())
    }) && vectors.iter().flatten().all(|item| parse_indicator(item).is_some())
}

fn has_repeated_item(list: &BracketedList) -> bool {
    list.items.iter().collect::<FxHashSet<_>>().len() < list.items.len()
}

/// Returns whether some part of the `cells` occurs at two positions, as `b` does in `a|b` and `b`.
/// In a hierarchy such as `food|pizza`, each part has one position.
fn are_label_sets(cells: &[&str], separator: char) -> bool {
    let mut position_by_key = FxHashMap::default();
    let mut parts =
        cells.iter().flat_map(|cell| split_labels(cell, Some(separator)).into_iter().enumerate());
    parts.any(|(position, part)| {
        *position_by_key.entry(normalize_label(&part)).or_insert(position) != position
    })
}
