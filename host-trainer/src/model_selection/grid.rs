//! Expands the axes of a grid search into validated combinations.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::Folds;
use crate::error::{ModelSelectionError, Result};
use crate::pipeline::Options;

const MAX_COMBINATIONS: usize = 1000;

/// One parameter of a grid search, and the values to try.
#[derive(Clone, Debug)]
pub enum Axis {
    /// A recipe key, with its values as the user wrote them.
    Recipe(String, Vec<String>),
    /// [`Folds::count`].
    FoldCount(Vec<usize>),
    /// [`Folds::training_percentage`].
    TrainingPercentage(Vec<u8>),
}

impl Axis {
    /// Returns the name of the axis in the results.
    fn get_key(&self) -> &str {
        match self {
            Self::Recipe(key, _) => key,
            Self::FoldCount(_) => "folds",
            Self::TrainingPercentage(_) => "share",
        }
    }

    fn format_values(&self) -> Vec<String> {
        match self {
            Self::Recipe(_, values) => values.clone(),
            Self::FoldCount(counts) => counts.iter().map(usize::to_string).collect(),
            Self::TrainingPercentage(percentages) => {
                percentages.iter().map(u8::to_string).collect()
            }
        }
    }
}

/// One value from each axis.
#[derive(Clone)]
pub struct Combination {
    /// The value on each axis that has several values.
    pub settings: Map<String, Value>,
    /// The training options.
    pub options: Options,
    /// The splitting strategy.
    pub folds: Folds,
}

/// The Cartesian product of the axes, with the last axis changing fastest.
pub struct Grid {
    /// The combinations; never empty.
    pub combinations: Vec<Combination>,
    /// The options that apply to only some of the combinations.
    pub skipped_options: Vec<SkippedOption>,
}

/// An option that was removed from the combinations that it does not apply to.
pub struct SkippedOption {
    /// The option's name.
    pub name: String,
    /// The number of each such combination, from 1.
    pub run_numbers: Vec<usize>,
}

impl Grid {
    /// Applies each combination of `axes` to `options` and `folds`.
    ///
    /// # Errors
    /// A value is invalid, an option applies to no combination, or there are over 1,000 of them.
    pub fn new(options: &Options, folds: Folds, axes: &[Axis]) -> Result<Self> {
        let mut combinations =
            vec![Combination { settings: Map::new(), options: options.clone(), folds }];
        for (index, axis) in axes.iter().enumerate() {
            let key = axis.get_key();
            let value_count = axis.format_values().len();
            if axes[..index].iter().any(|other| other.get_key() == key) {
                return Err(ModelSelectionError::DuplicateAxis(key.into()).into());
            } else if value_count == 0 {
                return Err(ModelSelectionError::EmptyAxis(key.into()).into());
            } else if combinations.len() * value_count > MAX_COMBINATIONS {
                return Err(
                    ModelSelectionError::TooManyCombinations { limit: MAX_COMBINATIONS }.into()
                );
            }
            combinations = combinations
                .iter()
                .flat_map(|base| (0..value_count).map(|index| base.apply_value(axis, index)))
                .collect::<Result<_>>()?;
        }
        let skipped_options = remove_invalid_options(&mut combinations)?;
        Ok(Self { combinations, skipped_options })
    }
}

impl Combination {
    /// Returns a copy that has the value at `index` on `axis`.
    fn apply_value(&self, axis: &Axis, index: usize) -> Result<Self> {
        let mut combination = self.clone();
        match axis {
            Axis::Recipe(key, values) => {
                combination.options.recipe = self.options.recipe.with(key, &values[index])?
            }
            Axis::FoldCount(counts) => combination.folds.count = counts[index],
            Axis::TrainingPercentage(percentages) => {
                combination.folds.training_percentage = Some(percentages[index])
            }
        }
        let mut values = axis.format_values();
        if values.len() > 1 {
            combination.settings.insert(axis.get_key().into(), values.swap_remove(index).into());
        }
        Ok(combination)
    }
}

/// Removes each option from the combinations that it does not apply to, and returns those options.
/// An option that applies to none is an error.
fn remove_invalid_options(combinations: &mut [Combination]) -> Result<Vec<SkippedOption>> {
    let mut run_numbers_by_option = BTreeMap::<String, Vec<usize>>::new();
    let combination_count = combinations.len();
    for (index, combination) in combinations.iter_mut().enumerate() {
        for option in combination.options.remove_invalid_options()? {
            let run_numbers = run_numbers_by_option.entry(option.name).or_default();
            run_numbers.push(index + 1);
            if run_numbers.len() == combination_count {
                return Err(option.error.into());
            }
        }
    }
    let options = run_numbers_by_option.into_iter();
    Ok(options.map(|(name, run_numbers)| SkippedOption { name, run_numbers }).collect())
}
