//! Training options.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::thresholds::Threshold;
use crate::Language;
use crate::data::{ClassWeights, Dataset};
use crate::embeddings::EmbeddingOptions;
use crate::error::{OptionsError, Result};
use crate::escape::encode_hex;
use crate::lexicon::{Lexicon, LexiconKind};
use crate::quantize::encode;
use crate::recipe::{InvalidOption, Recipe};
use crate::teacher::DistillationOptions;

/// Training options. The same data and options give the same bytes, on any number of threads.
#[derive(Clone, Debug)]
pub struct Options {
    /// The maximum size of the model file, in bytes.
    pub budget: usize,
    /// Seeds the validation splits and the order in which rows are fitted.
    pub seed: u64,
    /// The languages whose negation words are marked. If empty, they are detected from the text.
    pub languages: Vec<Language>,
    /// Words, hashtags or phrases to remove from the training texts.
    pub exclude: Vec<String>,
    /// Also exclude what [`find_leaks`](crate::data::find_leaks) finds in the training rows.
    pub exclude_leaks: bool,
    /// Labels with a factor on their odds, which trades precision against recall.
    pub favour: Vec<(String, f32)>,
    /// The weight of each class in the loss. By default it is the inverse square root of the class's
    /// frequency, and the biases are tuned for macro-F1. Row weights are part of the [`Dataset`].
    pub class_weights: Option<ClassWeights>,
    /// The minimum probability of an answer. By default there is none, and each label of multi-label
    /// data gets a threshold that is tuned for F1.
    pub threshold: Option<Threshold>,
    /// The pipeline's stages and hyperparameters.
    pub recipe: Recipe,
    /// Lexicons and word maps. If some have scores and the recipe names no model, the recipe
    /// is based on `lexical`.
    pub lexicons: Vec<Arc<Lexicon>>,
    /// Pretrained embeddings for the default model to learn from.
    pub embeddings: Option<Arc<EmbeddingOptions>>,
    /// A teacher for the default model or `gru` to learn from.
    pub distillation: Option<Arc<DistillationOptions>>,
    /// Asserts that the teacher was not fitted to the rows, where its record cannot tell. Rows that
    /// the record identifies are still not scored on.
    pub assume_unseen: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            budget: 32 * 1024,
            seed: 0,
            languages: Vec::new(),
            exclude: Vec::new(),
            exclude_leaks: false,
            favour: Vec::new(),
            class_weights: None,
            threshold: None,
            recipe: Recipe::default(),
            lexicons: Vec::new(),
            embeddings: None,
            distillation: None,
            assume_unseen: false,
        }
    }
}

impl Options {
    /// Checks that every recipe key and scoring lexicon applies to the model. Training calls this
    /// first.
    ///
    /// # Errors
    /// An option would have no effect. The error names it, and lists the keys that apply.
    pub fn validate(&self) -> Result<()> {
        let invalid_options = self.clone().remove_invalid_options()?;
        invalid_options.into_iter().next().map_or(Ok(()), |option| Err(option.error.into()))
    }

    /// Checks that every overridden key applies to cleaning, for work that fits no model.
    ///
    /// # Errors
    /// A key would have no effect. The error names it, and lists the keys that apply.
    pub fn validate_for_cleaning(&self) -> Result<()> {
        self.recipe.validate_for_cleaning(&self.lexicons)
    }

    /// Removes the keys and lexicons that do not apply, and returns them.
    pub(crate) fn remove_invalid_options(&mut self) -> Result<Vec<InvalidOption>> {
        let mut recipe = self.resolve_recipe()?;
        let invalid_options = recipe.remove_invalid_options(&mut self.lexicons)?;
        if !invalid_options.is_empty() {
            self.recipe = recipe;
        }
        Ok(invalid_options)
    }

    /// Returns the recipe to train with, based on `lexical` if a lexicon has scores and the recipe
    /// names no model.
    ///
    /// # Errors
    /// If the recipe is for a transformer, or `assume_unseen` is set without a teacher, or the
    /// teacher is a table and other texts are requested.
    pub(crate) fn resolve_recipe(&self) -> Result<Recipe> {
        if self.recipe.teacher().is_some() {
            return Err(OptionsError::TransformerRecipe.into());
        }
        if self.assume_unseen && self.distillation.is_none() {
            return Err(OptionsError::AssumeUnseenWithoutTeacher.into());
        }
        if self.embeddings.is_some() && self.distillation.is_some() {
            return Err(OptionsError::EmbeddingsWithTeacher.into());
        }
        if let Some(distillation) = &self.distillation
            && distillation.teacher.table().is_some()
        {
            if !distillation.unlabelled_texts.is_empty() {
                return Err(OptionsError::TextsForTableTeacher("unlabelled texts").into());
            } else if self.recipe.transfer_size().is_some() {
                return Err(OptionsError::TextsForTableTeacher("`transfer-size`").into());
            }
        }
        let has_no_explicit_model =
            self.recipe.is_default_model() && !self.recipe.has_explicit_model();
        if has_no_explicit_model && self.lexicons.iter().any(|lexicon| lexicon.kind().has_scores())
        {
            return self.recipe.with_base("lexical");
        }
        self.distillation
            .as_ref()
            .map_or_else(|| Ok(self.recipe.clone()), |_| self.recipe.to_student())
    }

    /// Returns these options without their teacher if `data` includes all
    /// of the teacher's training rows. Every row can then be held out.
    pub(crate) fn remove_superseded_teacher(&self, data: &Dataset) -> Option<Self> {
        let is_default_model = self.resolve_recipe().ok()?.is_default_model();
        self.distillation
            .as_ref()
            .filter(|options| is_default_model && options.is_superseded_by(data))?;
        Some(Self { distillation: None, assume_unseen: false, ..self.clone() })
    }

    /// Returns the lexicon kinds that `recipe` lists and that `self.lexicons` does not include.
    pub(crate) fn list_missing_lexicons(&self, recipe: &Recipe) -> Vec<LexiconKind> {
        let is_missing =
            |&kind: &LexiconKind| self.lexicons.iter().all(|lexicon| lexicon.kind() != kind);
        recipe.text().lexicon_kinds.iter().copied().filter(is_missing).collect()
    }

    /// Returns whether these options train the default model or a recurrent student.
    ///
    /// # Errors
    /// As for [`Self::resolve_recipe`].
    pub(super) fn supports_multi_label(&self) -> Result<bool> {
        let recipe = self.resolve_recipe()?;
        Ok(recipe.is_default_model() || self.distillation.is_some() && recipe.is_student())
    }

    pub(crate) fn list_lexicons(&self) -> Vec<&Lexicon> {
        self.lexicons.iter().map(Arc::as_ref).collect()
    }

    /// Returns a hexadecimal digest of every option that affects the model.
    pub(crate) fn compute_digest(&self) -> String {
        let Self {
            budget,
            seed,
            languages,
            exclude,
            exclude_leaks,
            favour,
            class_weights,
            threshold,
            recipe,
            lexicons,
            embeddings,
            distillation,
            assume_unseen,
        } = self;
        let languages: Vec<_> = languages.iter().map(|language| language.code()).collect();
        let lexicons: Vec<_> = lexicons.iter().map(|lexicon| lexicon.metadata()).collect();
        let teacher = distillation.as_ref().map(|options| options.compute_digest());
        let embeddings = embeddings.as_ref().map(|options| options.compute_digest());
        let row_options =
            (seed, exclude, exclude_leaks, assume_unseen, format!("{class_weights:?}"));
        let model_options = (
            budget,
            languages,
            recipe.describe(),
            lexicons,
            embeddings,
            teacher,
            favour,
            threshold,
        );
        encode_hex(&Sha256::digest(encode(&(row_options, model_options))))
    }
}
