//! Applies the rules of a model's tasks to the numeric labels of another data set.

use super::Rule;
use crate::{Dataset, Numbers};

impl Dataset {
    /// Takes the interpretation of numeric labels and the rating scale from the `rules` of a
    /// model's tasks, where they are unset, so that models trained on these rows get its classes.
    pub fn read_numbers_as<'a>(&mut self, rules: impl Iterator<Item = &'a Rule> + Clone) {
        self.star_scale = self.star_scale.or(rules.clone().find_map(Rule::star_scale));
        let mut numeric_modes = rules.filter_map(|rule| match rule {
            Rule::Cuts(cuts) => Some(Numbers::Bins(cuts.len() + 1)),
            rule => rule.star_scale().map(|_| Numbers::Stars),
        });
        if self.numbers == Numbers::Auto {
            self.numbers = numeric_modes.next().unwrap_or(Numbers::Classes);
        }
    }
}
