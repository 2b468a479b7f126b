//! The typed configuration that a recipe's table is parsed into.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use toml::Table;

use crate::Language;
use crate::decomposition::{Reduction, ReductionParams};
use crate::error::RecipeError;
use crate::feature_extraction::{DenseParams, DenseSource, TermParams};
use crate::feature_selection::SelectionParams;
use crate::lexicon::LexiconKind;
use crate::models::linear::{LinearClassifier, LinearParams};
use crate::models::{Estimator, LinearEstimator, Registration};
use crate::params::{Params, check_range};
use crate::preprocessing::CleaningParams;

/// Returns the name that a recipe uses for the enum variant `choice`.
pub fn format_choice(choice: impl Serialize) -> String {
    let value = serde_json::to_value(choice).unwrap_or_default();
    value.as_str().unwrap_or_default().into()
}

/// The parameters that every model has.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct TextParams {
    /// Whether the model predicts personality, and so must abstain on short texts.
    #[serde(rename = "personality")]
    pub(crate) is_personality: bool,
    /// The code of the language to assume if none is requested or detected.
    #[serde(rename = "lang")]
    pub(crate) fallback_language: Option<String>,
    /// The kinds of lexicon that the recipe expects.
    #[serde(rename = "lexicons")]
    pub(crate) lexicon_kinds: Vec<LexiconKind>,
    #[serde(skip)]
    pub(crate) cleaning: CleaningParams,
}

impl Params for TextParams {
    fn from_table(table: &Table) -> Result<Self, RecipeError> {
        let params: Self = crate::params::deserialize_table(table)?;
        params.fallback_language.as_deref().map(str::parse::<Language>).transpose()?;
        Ok(Self { cleaning: CleaningParams::from_table(table)?, ..params })
    }
}

/// What a recipe trains. `Candidate` is the type of a nested recipe.
#[derive(Clone, Debug, Default)]
pub(crate) enum ModelConfig<Candidate> {
    /// The default model, which selects its features and hyperparameters automatically.
    #[default]
    Default,
    /// One model, or a vote of several.
    Ensemble(EnsembleConfig),
    /// The candidate with the lowest validation loss.
    Search(Vec<Candidate>),
}

/// The configuration of a voting ensemble of one or more members.
#[derive(Clone, Debug)]
pub(crate) struct EnsembleConfig {
    pub(crate) terms: TermParams,
    pub(crate) voting: Voting,
    pub(crate) non_interpretive: NonInterpretive,
    /// Never empty.
    pub(crate) members: Vec<MemberConfig>,
}

impl EnsembleConfig {
    /// Returns whether any member reads the dense features of `source`.
    pub(crate) fn reads_source(&self, source: DenseSource) -> bool {
        self.members.iter().any(|member| member.reads_source(source))
    }
}

/// The stages of one member, from its features to its vote.
#[derive(Clone, Debug)]
pub(crate) struct MemberConfig {
    pub(super) dense: DenseParams,
    pub(crate) selection: SelectionParams,
    pub(crate) reduction: ReductionParams,
    pub(super) model: &'static Registration,
    pub(crate) estimator: Arc<dyn Estimator>,
    /// The logistic regression that ranks features if `estimator` is not linear.
    fallback_ranker: LinearClassifier,
    /// The voting weight; by default, the member's macro-F1 on held-out rows.
    pub(crate) weight: Option<f32>,
}

/// A member's key in the vote.
#[derive(Deserialize)]
struct WeightParams {
    weight: Option<f32>,
}

impl Params for WeightParams {
    fn validate(&self) -> Result<(), RecipeError> {
        check_range("weight", self.weight, 1e-6..=1e6)
    }
}

impl MemberConfig {
    /// Reads a member with this `model` from `table`.
    pub(super) fn from_table(
        model: &'static Registration,
        table: &Table,
    ) -> Result<Self, RecipeError> {
        Ok(Self {
            dense: DenseParams::from_table(table)?,
            selection: SelectionParams::from_table(table)?,
            reduction: ReductionParams::from_table(table)?,
            model,
            estimator: (model.parse)(table)?,
            fallback_ranker: LinearClassifier::logistic(LinearParams::from_table(table)?),
            weight: WeightParams::from_table(table)?.weight,
        })
    }

    /// Returns the linear model whose weights rank the member's features.
    pub(crate) fn get_ranker(&self) -> &dyn LinearEstimator {
        self.estimator.as_linear().unwrap_or(&self.fallback_ranker)
    }

    /// Returns whether the member reads a text as a sequence.
    pub(crate) fn is_sequential(&self) -> bool {
        self.estimator.as_sequential().is_some()
    }

    /// Returns whether pretrained word vectors are the member's only input.
    pub(crate) fn is_embedding(&self) -> bool {
        self.reduction.method == Reduction::Embedding
    }

    /// Returns whether the member reads the dense features of `source`.
    pub(crate) fn reads_source(&self, source: DenseSource) -> bool {
        match source {
            _ if self.is_embedding() => source == DenseSource::WordVector,
            // Dense features are defined per text, not per time step.
            _ if self.is_sequential() => false,
            DenseSource::Style => self.dense.uses_style,
            DenseSource::Score | DenseSource::WordVector => self.dense.uses_scores,
            DenseSource::Precomputed => true,
        }
    }
}

/// How an ensemble combines its members' predictions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Voting {
    /// Soft voting, on the members' probabilities.
    #[default]
    Soft,
    /// Hard voting, on the members' most probable classes.
    Majority,
}

/// Whether texts with low subjectivity get a separate class, and at which threshold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case", expecting = "off, learnt or a number")]
pub enum NonInterpretive {
    /// No separate class.
    #[default]
    Off,
    /// The threshold is fitted to the training rows.
    Learnt,
    /// A fixed subjectivity threshold.
    #[serde(untagged)]
    Threshold(f32),
}

impl NonInterpretive {
    /// The class's label.
    pub const LABEL: &str = crate::data::NON_INTERPRETIVE_LABEL;

    /// Returns whether `label` is [`Self::LABEL`], ignoring case, spaces, hyphens and underscores.
    pub fn is_label(label: &str) -> bool {
        crate::data::is_non_interpretive(label)
    }
}
