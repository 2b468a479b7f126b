//! A recipe: its table of keys, where each came from, and the configuration that they give.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Table, Value};

use super::built_in::{load_student_candidates, merge_base};
use super::config::{
    EnsembleConfig, MemberConfig, ModelConfig, NonInterpretive, TextParams, Voting,
};
use super::keys::{TEXT_KEYS, check_known_keys, is_common_key};
use super::nested::{format_candidate_name, merge_candidate, merge_member};
use super::teacher::TeacherKeys;
use crate::error::{RecipeError, Result};
use crate::feature_extraction::TermParams;
use crate::intent::OpenSetParams;
use crate::models::network::StudentParams;
use crate::models::{Estimator, Registration, registry};
use crate::params::{Params, deserialize_table};

const DEFAULT_MODEL: &str = "default";
const VOTE_MODEL: &str = "vote";
const SEARCH_MODEL: &str = "best";
/// The model of a member, or of a recipe with keys beyond the common ones, that names none.
const IMPLIED_MODEL: &str = "logistic";

/// Keys that hold lists, which a command line joins with `+`.
const LIST_KEYS: [&str; 4] = ["clean", "terms", "lexicons", "heads"];

/// Where a key came from, which decides whether it may go unused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeyOrigin {
    /// A built-in recipe, which also holds keys for its paper's other models.
    BuiltIn,
    /// A file in which the key applies. Overriding another key may leave it unused.
    File,
    /// [`Recipe::with`], or a file in which the key does not apply. The key must apply in training.
    Override,
}

/// The keys that decide what a recipe trains.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct StructureKeys {
    model: Option<String>,
    vote: Voting,
    non_interpretive: NonInterpretive,
    members: Vec<Table>,
    candidates: Vec<Table>,
    teacher: Option<TeacherKeys>,
    transfer_size: Option<usize>,
}

/// A recipe whose keys and values are valid. `Recipe::default()` trains the default model.
///
/// Keys may be set in any order, so whether they apply to the model is checked when training
/// starts, by [`Options::validate`](crate::Options::validate).
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    name: String,
    pub(super) table: Table,
    /// The origin of each key that is not from a built-in recipe. A key of the `[teacher]` table
    /// has the prefix `teacher.`.
    pub(super) origins: BTreeMap<String, KeyOrigin>,
    /// Whether the source has keys beyond the common ones, which select [`IMPLIED_MODEL`] if it names
    /// no model.
    has_implied_model: bool,
    text: TextParams,
    open_set: OpenSetParams,
    non_interpretive: NonInterpretive,
    model: ModelConfig<Self>,
    is_vote: bool,
    teacher: Option<TeacherKeys>,
    /// Whether the model is distilled from a teacher.
    is_distilled: bool,
    transfer_size: Option<usize>,
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
            && self.table == other.table
            && self.model_name() == other.model_name()
    }
}

impl Recipe {
    pub(super) fn from_table(name: &str, table: Table) -> Result<Self, RecipeError> {
        let has_implied_model = table.keys().any(|key| !is_common_key(key));
        Self { name: name.into(), has_implied_model, ..Self::default() }.replace_table(table)
    }

    /// Replaces the table, and parses it.
    fn replace_table(self, table: Table) -> Result<Self, RecipeError> {
        check_known_keys(&table)?;
        let keys: StructureKeys = deserialize_table(&table)?;
        let model_name = match &keys.model {
            _ if keys.teacher.is_some() => DEFAULT_MODEL,
            Some(name) => name,
            None if !keys.candidates.is_empty() => SEARCH_MODEL,
            None if !keys.members.is_empty() => VOTE_MODEL,
            None if self.has_implied_model => IMPLIED_MODEL,
            None => DEFAULT_MODEL,
        };
        if let Some(teacher) = &keys.teacher {
            teacher.validate()?;
            check_keys_outside_teacher(&table)?;
        }
        let mut model = parse_model(model_name, &keys, &table)?;
        if let ModelConfig::Search(candidates) = &mut model {
            candidates.iter_mut().for_each(|candidate| candidate.is_distilled = self.is_distilled);
        }
        Ok(Self {
            text: TextParams::from_table(&table)?,
            open_set: OpenSetParams::from_table(&table)?,
            non_interpretive: keys.non_interpretive,
            model,
            is_vote: model_name == VOTE_MODEL,
            teacher: keys.teacher,
            transfer_size: keys.transfer_size,
            table,
            ..self
        })
    }

    /// Returns a copy with `key` set to `value`, in its members too. As on a command line, `+`
    /// joins a list and `none` is an empty one. Only the key `model` changes the model.
    ///
    /// # Errors
    /// `key` is unknown, or `value` is invalid for it.
    pub fn with(&self, key: &str, value: &str) -> Result<Self> {
        let mut table = self.table.clone();
        if let Some(Value::Array(members)) = table.get_mut("members")
            && key != "model"
        {
            for member in members.iter_mut().filter_map(Value::as_table_mut) {
                member.remove(key);
            }
        }
        table.insert(key.into(), parse_value(key, value));
        let mut recipe = self.clone();
        recipe.origins.insert(key.into(), KeyOrigin::Override);
        Ok(recipe.replace_table(table)?)
    }

    /// Like [`with`](Self::with), but keys that are not about the text go in the `[teacher]` table.
    ///
    /// # Errors
    /// `key` is unknown, or `value` is invalid for it.
    pub fn with_teacher(&self, key: &str, value: &str) -> Result<Self> {
        if TEXT_KEYS.contains(&key) {
            return self.with(key, value);
        }
        let mut table = self.table.clone();
        if let Value::Table(teacher) = table.entry("teacher").or_insert(Table::new().into()) {
            teacher.insert(key.into(), parse_value(key, value));
        }
        let mut recipe = self.clone();
        recipe.origins.insert(format!("teacher.{key}"), KeyOrigin::Override);
        Ok(recipe.replace_table(table)?)
    }

    /// Returns the recipe as it applies with a teacher: `gru` is then the recurrent student, which has
    /// other keys, and `auto` compares the two students. Training calls this if it has a teacher.
    ///
    /// # Errors
    /// A value is invalid for a student.
    pub fn to_student(&self) -> Result<Self> {
        let mut table = self.table.clone();
        if table.contains_key("candidates") && self.get_origin("candidates") == KeyOrigin::BuiltIn {
            table.extend(load_student_candidates());
        }
        let mut student = Self { is_distilled: true, ..self.clone() }.replace_table(table)?;
        // A file's key that only the teacher makes inapplicable must not go unused.
        let student_keys = student.list_applicable_keys(true);
        for key in self.list_applicable_keys(true) {
            if self.get_origin(key) == KeyOrigin::File && !student_keys.contains(&key) {
                student.origins.insert(key.into(), KeyOrigin::Override);
            }
        }
        Ok(student)
    }

    /// Returns whether the recipe trains a model that can learn from a teacher, or searches among
    /// such models.
    pub(crate) fn is_student(&self) -> bool {
        match &self.model {
            ModelConfig::Search(candidates) => candidates.iter().all(Self::is_student),
            _ => self.is_default_model() || self.is_recurrent_student(),
        }
    }

    pub(super) fn is_recurrent_student(&self) -> bool {
        self.get_student_params().is_some()
    }

    /// Returns the network's hyperparameters, if the recipe trains a recurrent student.
    pub(crate) fn get_student_params(&self) -> Option<StudentParams> {
        self.estimator().filter(|_| self.is_distilled)?.get_student_params()
    }

    /// Returns the number of texts to add to a recurrent student's rows, if the recipe sets it.
    pub(crate) fn transfer_size(&self) -> Option<usize> {
        self.transfer_size
    }

    /// Returns a copy without `key`.
    pub(crate) fn remove_key(&self, key: &str) -> Result<Self> {
        let mut table = self.table.clone();
        table.remove(key);
        Ok(self.clone().replace_table(table)?)
    }

    /// Returns the name of the built-in recipe, or the stem of the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Iterates over the keys that are set explicitly.
    pub fn explicit_keys(&self) -> impl Iterator<Item = &str> {
        self.table.keys().map(String::as_str)
    }

    pub(crate) fn get_origin(&self, key: &str) -> KeyOrigin {
        self.origins.get(key).copied().unwrap_or(KeyOrigin::BuiltIn)
    }

    /// Formats the explicit keys and their values, sorted, on one line. Stream states store this
    /// text.
    pub(crate) fn describe(&self) -> String {
        let mut pairs: Vec<String> =
            self.table.iter().map(|(key, value)| format!("{key} = {value}")).collect();
        pairs.sort_unstable();
        pairs.join(", ")
    }

    /// Returns the built-in recipe `base`, overridden by this recipe's keys.
    pub(crate) fn with_base(&self, base: &str) -> Result<Self> {
        let mut table = self.table.clone();
        table.insert("base".into(), base.into());
        Ok(Self { name: base.into(), ..self.clone() }.replace_table(merge_base(table)?)?)
    }

    /// Returns the value of the key `model`, or the one that the other keys imply.
    pub fn model_name(&self) -> &'static str {
        match &self.model {
            ModelConfig::Default => DEFAULT_MODEL,
            ModelConfig::Ensemble(_) if self.is_vote => VOTE_MODEL,
            ModelConfig::Ensemble(ensemble) => ensemble.members[0].model.name,
            ModelConfig::Search(_) => SEARCH_MODEL,
        }
    }

    /// Returns whether the recipe trains the default model.
    pub fn is_default_model(&self) -> bool {
        matches!(self.model, ModelConfig::Default)
    }

    /// Returns the estimator, or `None` for the default model, a vote or a model search.
    pub fn estimator(&self) -> Option<&dyn Estimator> {
        self.members().first().filter(|_| !self.is_vote).map(|member| &*member.estimator)
    }

    /// Returns the estimator's hyperparameters, if they have the type `T`.
    pub(crate) fn find_params<T: Estimator + Copy>(&self) -> Option<T> {
        self.estimator()?.downcast_ref().copied()
    }

    /// Returns the settings of the `[teacher]` table, if the recipe fine-tunes a transformer.
    pub fn teacher(&self) -> Option<&TeacherKeys> {
        self.teacher.as_ref()
    }

    /// Returns the code of the language to assume if none is requested or detected.
    pub fn fallback_language(&self) -> Option<&str> {
        self.text.fallback_language.as_deref()
    }

    pub(crate) fn has_explicit_model(&self) -> bool {
        self.table.contains_key("model")
    }

    pub(super) fn is_vote(&self) -> bool {
        self.is_vote
    }

    pub(crate) fn text(&self) -> &TextParams {
        &self.text
    }

    /// Returns the parameters of rejection, if the model rejects texts that are out of scope.
    pub(crate) fn open_set(&self) -> Option<OpenSetParams> {
        self.open_set.is_enabled.then_some(self.open_set)
    }

    pub(crate) fn model(&self) -> &ModelConfig<Self> {
        &self.model
    }

    /// Returns whether texts with low subjectivity get a separate class.
    pub(crate) fn has_non_interpretive_class(&self) -> bool {
        self.non_interpretive != NonInterpretive::Off
    }

    /// Returns the ensemble, or `None` for the default model or a model search.
    pub(crate) fn ensemble(&self) -> Option<&EnsembleConfig> {
        if let ModelConfig::Ensemble(ensemble) = &self.model { Some(ensemble) } else { None }
    }

    /// Returns the members of the ensemble; none for the default model or a model search.
    pub(crate) fn members(&self) -> &[MemberConfig] {
        self.ensemble().map_or(&[], |ensemble| &ensemble.members)
    }

    /// Returns whether a word in the scope of a negator is a separate feature.
    pub(crate) fn marks_negation(&self) -> bool {
        self.ensemble().is_none_or(|ensemble| ensemble.terms.marks_negation())
    }
}

/// Parses the model called `name` from `table`, whose structure is `keys`.
fn parse_model(
    name: &str,
    keys: &StructureKeys,
    table: &Table,
) -> Result<ModelConfig<Recipe>, RecipeError> {
    let parse_candidate = |candidate: &Table| {
        Recipe::from_table(&format_candidate_name(candidate), merge_candidate(table, candidate)?)
    };
    let members = match name {
        DEFAULT_MODEL => return Ok(ModelConfig::Default),
        SEARCH_MODEL if keys.candidates.is_empty() => return Err(RecipeError::NoCandidates),
        SEARCH_MODEL => {
            let candidates = keys.candidates.iter().map(parse_candidate);
            return Ok(ModelConfig::Search(candidates.collect::<Result<_, _>>()?));
        }
        VOTE_MODEL if keys.members.is_empty() => return Err(RecipeError::NoMembers),
        VOTE_MODEL => keys
            .members
            .iter()
            .map(|member| parse_member(table, member))
            .collect::<Result<_, _>>()?,
        _ => vec![MemberConfig::from_table(find_model(name)?, table)?],
    };
    Ok(ModelConfig::Ensemble(EnsembleConfig {
        terms: TermParams::from_table(table)?,
        voting: keys.vote,
        non_interpretive: keys.non_interpretive,
        members,
    }))
}

fn parse_member(vote: &Table, member: &Table) -> Result<MemberConfig, RecipeError> {
    let table = merge_member(vote, member)?;
    check_known_keys(&table)?;
    let keys: StructureKeys = deserialize_table(&table)?;
    match keys.model.as_deref().unwrap_or(IMPLIED_MODEL) {
        model @ (DEFAULT_MODEL | VOTE_MODEL | SEARCH_MODEL) => {
            Err(RecipeError::InvalidMember { model: model.into() })
        }
        model => MemberConfig::from_table(find_model(model)?, &table),
    }
}

fn find_model(name: &str) -> Result<&'static Registration, RecipeError> {
    registry::find_model(name).ok_or_else(|| {
        let registered_names = registry::list_models().map(|model| model.name);
        let known_names =
            [DEFAULT_MODEL].into_iter().chain(registered_names).chain([VOTE_MODEL, SEARCH_MODEL]);
        RecipeError::UnknownModel { name: name.into(), known_names: known_names.collect() }
    })
}

/// Checks that the keys of `table` outside `[teacher]` are only about the text.
pub(super) fn check_keys_outside_teacher(table: &Table) -> Result<(), RecipeError> {
    let is_valid = |key: &str| key == "teacher" || key != "model" && TEXT_KEYS.contains(&key);
    let invalid_key = table.keys().find(|key| !is_valid(key));
    invalid_key.map_or(Ok(()), |key| Err(RecipeError::KeyOutsideTeacher { key: key.clone() }))
}

/// Parses a value as a command line gives it.
fn parse_value(key: &str, value: &str) -> Value {
    match value.trim() {
        "none" if LIST_KEYS.contains(&key) => Value::Array(Vec::new()),
        list if LIST_KEYS.contains(&key) => {
            list.split('+').map(str::trim).collect::<Vec<_>>().into()
        }
        value => value.parse().unwrap_or_else(|_| value.into()),
    }
}
