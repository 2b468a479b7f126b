//! Opens recipes, and rejects keys and lexicons that would have no effect.

use std::path::Path;
use std::sync::Arc;

use toml::{Table, Value};

use super::applicability::list_vote_member_keys;
use super::built_in::{find_built_in, list_built_in_names, merge_base};
use super::config::ModelConfig;
use super::keys::{find_requirement, list_models_with_key};
use super::nested::list_nested_tables;
use super::recipe_file::{KeyOrigin, Recipe, check_keys_outside_teacher};
use super::teacher::TeacherKeys;
use crate::error::{KeySubject, RecipeError, Result};
use crate::files::read_text;
use crate::lexicon::{Lexicon, LexiconKind};

/// An option that does not apply to the model.
pub(crate) struct InvalidOption {
    /// The recipe key, or the lexicon's name.
    pub(crate) name: String,
    pub(crate) error: RecipeError,
}

impl Recipe {
    /// Opens the built-in recipe called `name`, or else the file at that path.
    ///
    /// # Errors
    /// `name` is neither, or the file is unreadable or invalid.
    pub fn open(name: &str) -> Result<Self> {
        if let Some(table) = find_built_in(name) {
            return Ok(Self::from_table(name, table)?);
        }
        let path = Path::new(name);
        if !path.exists() {
            return Err(RecipeError::NotFound {
                name: name.into(),
                built_in_names: list_built_in_names(),
            }
            .into());
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::parse_file(&stem, &read_text(path)?)
            .map_err(|cause| RecipeError::InFile { path: path.into(), cause: cause.into() }.into())
    }

    /// Parses the TOML in `text`, as a recipe called `name`.
    ///
    /// # Errors
    /// A key or a value is invalid, or a hyperparameter does not apply to the model named with it.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        Ok(Self::parse_file(name, text)?)
    }

    fn parse_file(name: &str, text: &str) -> Result<Self, RecipeError> {
        let file: Table = text.parse().map_err(|error: toml::de::Error| {
            RecipeError::InvalidValue { cause: error.to_string() }
        })?;
        let mut recipe = Self::from_table(name, merge_base(file.clone())?)?;
        recipe.validate_file(&file)?;
        let get_origin = |applies| if applies { KeyOrigin::File } else { KeyOrigin::Override };
        let applicable_keys = recipe.list_applicable_keys(false);
        for key in file.keys().filter(|key| *key != "base") {
            recipe.origins.insert(key.clone(), get_origin(applicable_keys.contains(&key.as_str())));
        }
        let teacher_keys =
            recipe.teacher().map_or_default(|teacher| teacher.list_applicable_keys(false));
        for key in list_teacher_keys(&file) {
            recipe
                .origins
                .insert(format!("teacher.{key}"), get_origin(teacher_keys.contains(&key)));
        }
        Ok(recipe)
    }

    /// Checks the keys of `file` that no later override can make valid: the hyperparameters of a
    /// model that it names, and the keys of each member and candidate.
    fn validate_file(&self, file: &Table) -> Result<(), RecipeError> {
        if self.has_explicit_model() {
            let mut table = file.clone();
            table.retain(|key, _| self.is_default_model() || !list_models_with_key(key).is_empty());
            validate_table(&table, self.model_name(), self.list_applicable_keys(true))?;
        }
        self.validate_nested_recipes()
    }

    fn validate_nested_recipes(&self) -> Result<(), RecipeError> {
        match self.model() {
            ModelConfig::Ensemble(ensemble) if self.is_vote() => {
                for (member, table) in
                    ensemble.members.iter().zip(list_nested_tables(&self.table, "members"))
                {
                    validate_table(
                        table,
                        member.model.name,
                        list_vote_member_keys(member, &ensemble.terms).collect(),
                    )?;
                }
            }
            ModelConfig::Search(candidates) => {
                for (candidate, table) in
                    candidates.iter().zip(list_nested_tables(&self.table, "candidates"))
                {
                    validate_table(
                        table,
                        candidate.model_name(),
                        candidate.list_applicable_keys(true),
                    )?;
                    candidate.validate_nested_recipes()?;
                }
            }
            ModelConfig::Default | ModelConfig::Ensemble(_) => {}
        }
        Ok(())
    }

    /// Removes the keys of this recipe and the `lexicons` that do not apply, and returns them.
    pub(crate) fn remove_invalid_options(
        &mut self,
        lexicons: &mut Vec<Arc<Lexicon>>,
    ) -> Result<Vec<InvalidOption>> {
        let valid_keys = self.list_applicable_keys(has_stop_word_list(lexicons));
        let mut invalid_options = Vec::new();
        for key in self.explicit_keys().filter(|key| !valid_keys.contains(key)) {
            if self.get_origin(key) == KeyOrigin::Override || self.is_default_model() {
                let error = match self.is_recurrent_student() {
                    true => RecipeError::InapplicableKey {
                        key: key.into(),
                        subject: KeySubject::RecurrentStudent,
                        requirement: None,
                        valid_keys: valid_keys.clone(),
                    },
                    false => create_model_error(key, self.model_name(), valid_keys.clone()),
                };
                invalid_options.push(InvalidOption { name: key.into(), error });
            }
        }
        for option in &invalid_options {
            *self = self.remove_key(&option.name)?;
        }
        for lexicon in lexicons.extract_if(.., |lexicon| !self.reads_lexicon(lexicon.kind())) {
            let name = lexicon.metadata().name.clone();
            let kind = lexicon.kind();
            invalid_options.push(InvalidOption {
                name: format!("lexicon {name} ({kind})"),
                error: RecipeError::InapplicableLexicon { name, kind, model: self.model_name() },
            });
        }
        Ok(invalid_options)
    }

    /// Checks that every overridden key applies to cleaning with `lexicons`.
    pub(crate) fn validate_for_cleaning(&self, lexicons: &[Arc<Lexicon>]) -> Result<()> {
        let mut valid_keys = self.list_text_keys(has_stop_word_list(lexicons));
        valid_keys.retain(|key| ["clean", "keep-negations", "lang"].contains(key));
        let is_invalid =
            |key: &&str| self.get_origin(key) == KeyOrigin::Override && !valid_keys.contains(key);
        let Some(key) = self.explicit_keys().find(is_invalid) else { return Ok(()) };
        Err(RecipeError::InapplicableKey {
            key: key.into(),
            subject: KeySubject::Cleaning,
            requirement: None,
            valid_keys,
        }
        .into())
    }

    /// Splits into the `[teacher]` table and a recipe of the keys about the text.
    ///
    /// # Errors
    /// A key would have no effect on fine-tuning with `lexicons`, given `has_validation_set`.
    pub(crate) fn split_teacher(
        &self,
        lexicons: &[Arc<Lexicon>],
        has_validation_set: bool,
    ) -> Result<(TeacherKeys, Self)> {
        check_keys_outside_teacher(&self.table)?;
        let mut table = self.table.clone();
        table.remove("teacher");
        let teacher = self.teacher().cloned().unwrap_or_default();
        let mut valid_keys = self.list_text_keys(has_stop_word_list(lexicons));
        valid_keys.retain(|&key| key != "model");
        valid_keys.extend(teacher.list_applicable_keys(has_validation_set));
        valid_keys.sort_unstable();
        let is_override = |key: &str| self.get_origin(key) == KeyOrigin::Override;
        let text_keys = table.keys().map(String::as_str).filter(|key| is_override(key));
        let teacher_keys =
            list_teacher_keys(&self.table).filter(|key| is_override(&format!("teacher.{key}")));
        if let Some(key) = text_keys.chain(teacher_keys).find(|key| !valid_keys.contains(key)) {
            let requirement = TeacherKeys::find_requirement(key).or_else(|| find_requirement(key));
            return Err(RecipeError::InapplicableKey {
                key: key.into(),
                subject: KeySubject::Teacher,
                requirement,
                valid_keys,
            }
            .into());
        }
        Ok((teacher, Self::from_table(self.name(), table)?))
    }
}

/// Returns whether `lexicons` turn on the stage `stop-words` when `clean` is not given.
pub(crate) fn has_stop_word_list(lexicons: &[Arc<Lexicon>]) -> bool {
    lexicons.iter().any(|lexicon| lexicon.kind() == LexiconKind::StopWords)
}

/// Iterates over the keys of the `[teacher]` table in `table`.
fn list_teacher_keys(table: &Table) -> impl Iterator<Item = &str> {
    table
        .get("teacher")
        .and_then(Value::as_table)
        .into_iter()
        .flat_map(Table::keys)
        .map(String::as_str)
}

fn validate_table(
    table: &Table,
    model: &'static str,
    valid_keys: Vec<&'static str>,
) -> Result<(), RecipeError> {
    let invalid_key =
        table.keys().find(|key| *key != "base" && !valid_keys.contains(&key.as_str()));
    invalid_key.map_or(Ok(()), |key| Err(create_model_error(key, model, valid_keys)))
}

fn create_model_error(
    key: &str,
    model: &'static str,
    valid_keys: Vec<&'static str>,
) -> RecipeError {
    RecipeError::InapplicableKey {
        key: key.into(),
        subject: KeySubject::Model(model),
        requirement: find_requirement(key),
        valid_keys,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::linear::SgdParams;

    /// Returns the `rate` of each member that is an SGD model.
    fn list_rates(recipe: &Recipe) -> Vec<Option<f32>> {
        let params =
            recipe.members().iter().map(|member| member.estimator.downcast_ref::<SgdParams>());
        params.map(|params| params.map(|params| params.learning_rate)).collect()
    }

    #[test]
    fn members_inherit_keys_and_overrides_reach_them() {
        let text = "rate = 3\n[[members]]\n[[members]]\nmodel = 'sgd'\n[[members]]\nmodel = 'sgd'\nrate = 0.5";
        let vote = Recipe::parse("", text).unwrap();
        assert_eq!(vote.members()[0].model.name, "logistic");
        assert_eq!(list_rates(&vote), [None, Some(3.0), Some(0.5)]);
        assert_eq!(list_rates(&vote.with("rate", "4").unwrap()), [None, Some(4.0), Some(4.0)]);
    }

    #[test]
    fn members_replace_the_model_of_the_base() {
        let vote = Recipe::parse("", "base = 'lexical'\n[[members]]\nmodel = 'sgd'").unwrap();
        assert_eq!((vote.model_name(), list_rates(&vote)), ("vote", vec![Some(0.01)]));
        assert!(vote.members()[0].dense.uses_style);
    }

    #[test]
    fn teacher_rejects_keys_without_effect() {
        let split = |recipe: &str, key: &str, value: &str, has_validation_set: bool| {
            let recipe = Recipe::open(recipe).unwrap().with_teacher(key, value).unwrap();
            recipe
                .split_teacher(&[], has_validation_set)
                .map(drop)
                .map_err(|error| error.to_string())
        };
        assert!(split("default", "state", "8", false).unwrap_err().contains("a recurrent head"));
        assert!(split("default", "validation", "0.2", true).unwrap_err().contains("`validation`"));
        assert!(
            split("default", "keep-negations", "false", false).unwrap_err().contains("stop-words")
        );
        assert_eq!(split("default", "validation", "0.2", false), Ok(()));
        assert_eq!(split("bert-rnn", "state", "8", false), Ok(()));
        // A built-in recipe's `summary` may go unused.
        assert_eq!(split("bert-rnn", "heads", "gru", false), Ok(()));
        let file = Recipe::parse("", "[teacher]\nheads = ['gru']\nsummary = 'first'").unwrap();
        assert!(file.split_teacher(&[], false).unwrap_err().to_string().contains("`summary`"));
    }

    #[test]
    fn parse_errors_name_the_key() {
        list_built_in_names().iter().for_each(|name| _ = Recipe::open(name).unwrap());
        for (text, expected) in [
            ("modle = 'svm'", "modle"),
            ("model = 'svn'", "svn"),
            ("c = -1", "`c`"),
            ("model = 'default'\nkeep = 3", "`keep`"),
            ("model = 'svm'\ndepth = 3", "`depth`"),
            ("[[members]]\nclean = []", "`clean`"),
            ("[[members]]\nmodel = 'svm'\ntrees = 3", "`trees`"),
            ("[[members]]\nmodel = 'vote'", "members"),
            ("[[candidates]]\nbase = 'nothing'", "nothing"),
            ("[[candidates]]\nbase = 'lexical'\nlinks = 3", "`links`"),
        ] {
            let error = Recipe::parse("", text).unwrap_err().to_string();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }
}
