//! Derives the tasks of a training set from its label columns.

use super::{MBTI_AXES, Rule, TaskSpec, get_mbti_letter};
use crate::error::{LabelError, Result};
use crate::labels::LabelColumn;
use crate::numbers::parse_number;
use crate::profiling::names::ColumnName;
use crate::stars::{MAX_SCALE_POINTS, POLARITIES, parse_bare_rating};
use crate::{Dataset, Numbers, StarScale, limits};

const DEFAULT_BIN_COUNT: usize = 3;
const SCORE_NAMES: &str = "score rating percent total age points";
const CLASS_NAMES: &str = "label class category intent topic id code target";

impl TaskSpec {
    /// Derives the tasks from the label columns of `data`. Cut-points come from its rows alone.
    pub fn derive(data: &Dataset) -> Result<Vec<Self>> {
        if let Some(source) = &data.multi_label {
            let rule = Rule::MultiLabel { separator: source.separator };
            let create_task =
                |column: &LabelColumn| Self::from_label(&column.name, &source.column, rule.clone());
            return Ok(data.columns.iter().map(create_task).collect());
        }
        let mut tasks = Vec::new();
        for column in &data.columns {
            let is_mbti = column.values.iter().all(|value| get_mbti_letter(value, 0).is_some());
            if column.values.len() > 2 && is_mbti {
                tasks.extend((0..).zip(&MBTI_AXES).map(|(axis, letters)| Self {
                    name: letters.join("/"),
                    ..Self::from_column(column, Rule::MbtiAxis(axis), letters)
                }));
            } else {
                tasks.push(Self::derive_single(column, data)?);
            }
        }
        if tasks.len() > limits::MAX_TASK_COUNT {
            return Err(data.create_error(LabelError::TooManyTasks { task_count: tasks.len() }));
        }
        Ok(tasks)
    }

    fn derive_single(column: &LabelColumn, data: &Dataset) -> Result<Self> {
        Ok(
            match resolve_numbers(column, data.numbers).map_err(|error| data.create_error(error))? {
                Numbers::Stars => {
                    let rule = Rule::from_star_scale(resolve_star_scale(column, data)?);
                    let mut task = Self::from_column(column, rule, &POLARITIES);
                    let present: Vec<String> = column
                        .values
                        .iter()
                        .filter_map(|value| task.map_value_to_label(value))
                        .collect();
                    task.labels.retain(|label| present.contains(label));
                    task
                }
                Numbers::Bins(bin_count) => {
                    let cuts = compute_cuts(column, &parse_scores(column, data)?, bin_count);
                    let labels = name_bins(cuts.len() + 1);
                    Self::from_column(column, Rule::Cuts(cuts), &labels)
                }
                Numbers::Auto | Numbers::Classes => {
                    Self::from_column(column, Rule::Same, &column.values)
                }
            },
        )
    }

    fn from_column(column: &LabelColumn, rule: Rule, labels: &[impl ToString]) -> Self {
        let labels = labels.iter().map(ToString::to_string).collect();
        Self { name: column.name.clone(), column: column.name.clone(), rule, labels }
    }
}

/// What the numbers in `column` mean. Among several columns, `requested` is for those that it fits.
fn resolve_numbers(
    column: &LabelColumn,
    requested: Numbers,
) -> std::result::Result<Numbers, LabelError> {
    let numbers: Vec<f64> = column.values.iter().filter_map(|value| parse_number(value)).collect();
    let value_count = column.values.len();
    let name = ColumnName::parse(&column.name);
    let is_numeric = numbers.len() * 10 >= value_count * 9;
    // Values are sorted, and 3.1 beside 3.10 suggests versions or codes.
    let has_equal_numbers = numbers.array_windows().any(|[left, right]| left == right);
    let has_fractions = numbers.iter().any(|number| number.fract() != 0.0);
    let resolved = match requested {
        Numbers::Stars if column.has_ratings() => Numbers::Stars,
        Numbers::Bins(bin_count) if !numbers.is_empty() => Numbers::Bins(bin_count),
        Numbers::Classes => Numbers::Classes,
        _ if !is_numeric || value_count <= MAX_SCALE_POINTS => Numbers::Classes,
        _ if value_count > limits::MAX_CLASS_COUNT
            || has_fractions && !has_equal_numbers
            || name.contains_any(&[SCORE_NAMES]) =>
        {
            Numbers::Bins(DEFAULT_BIN_COUNT)
        }
        _ if name.contains_any(&[CLASS_NAMES]) && !has_fractions => Numbers::Classes,
        _ => {
            return Err(LabelError::AmbiguousNumbers { column: column.name.clone(), value_count });
        }
    };
    if resolved == Numbers::Classes && value_count > limits::MAX_CLASS_COUNT {
        return Err(LabelError::TooManyClasses {
            column: column.name.clone(),
            label_count: value_count,
        });
    }
    Ok(resolved)
}

/// The scale that the user gave, or else the one that the ratings in `column` imply.
pub(super) fn resolve_star_scale(column: &LabelColumn, data: &Dataset) -> Result<StarScale> {
    let inferred = column.star_scale.unwrap_or(Ok(StarScale::Five));
    data.star_scale.map_or(inferred, Ok).map_err(|ambiguity| {
        let error = LabelError::AmbiguousScale { column: column.name.clone(), ambiguity };
        let is_highest = |value: &String| parse_bare_rating(value) == Some(ambiguity.max_rating);
        match column.values.iter().position(is_highest) {
            Some(index) => data.create_row_error(column.find_first_row(index), error),
            None => data.create_error(error),
        }
    })
}

/// The number for each of the values of `column`.
pub(super) fn parse_scores(column: &LabelColumn, data: &Dataset) -> Result<Vec<Option<f64>>> {
    match &column.number_format {
        Ok(format) => Ok(column.values.iter().map(|value| format.parse(value)).collect()),
        Err(value) => Err(data.create_error(LabelError::AmbiguousComma {
            column: column.name.clone(),
            value: value.clone(),
        })),
    }
}

/// Cut-points at the quantiles of the rows' scores. There are fewer where many scores tie.
fn compute_cuts(column: &LabelColumn, value_scores: &[Option<f64>], bin_count: usize) -> Vec<f64> {
    let mut scores: Vec<f64> =
        column.cells.iter().filter_map(|&cell| value_scores[cell? as usize]).collect();
    scores.sort_by(f64::total_cmp);
    let boundaries: Vec<usize> =
        (1..scores.len()).filter(|&index| scores[index - 1] < scores[index]).collect();
    let bin_count = bin_count.min(limits::MAX_CLASS_COUNT);
    let find_cut = |bin: usize| {
        let get_distance =
            |&&boundary: &&usize| (boundary * bin_count).abs_diff(bin * scores.len());
        boundaries.iter().min_by_key(get_distance).map(|boundary| scores[boundary - 1])
    };
    let mut cuts: Vec<f64> = (1..bin_count).filter_map(find_cut).collect();
    cuts.dedup();
    cuts
}

fn name_bins(bin_count: usize) -> Vec<String> {
    match bin_count {
        2 => vec!["low".into(), "high".into()],
        3 => vec!["low".into(), "medium".into(), "high".into()],
        _ => (1..=bin_count).map(|bin| format!("level {bin}")).collect(),
    }
}
