//! The interface of an unfitted model, and its entry in the registry.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use toml::Table;

use super::fitted_model::FittedModel;
use super::student_params::StudentParams;
use crate::error::{RecipeError, Result};
use crate::feature_extraction::SequenceVocabulary;
use crate::linalg::AffineMap;
use crate::params::Params;
use crate::training_data::TrainingData;

/// A model's hyperparameters, and the algorithm that fits it.
///
/// Only [`fit`](Self::fit) is required. By default each selected feature is a separate input of the
/// model, and the model is given a part of the byte budget to fill.
pub trait Estimator: Any + Debug + Send + Sync {
    /// Fits a model to `data`. Its encoded body is at most `byte_budget` bytes, if that is given and
    /// the model has no fixed size.
    ///
    /// # Errors
    /// The model supports only online learning.
    fn fit(
        &self,
        data: &TrainingData,
        byte_budget: Option<usize>,
        seed: u64,
    ) -> Result<Box<dyn FittedModel>>;

    /// Returns `self` if the fitted model is linear, and so has no body.
    fn as_linear(&self) -> Option<&dyn LinearEstimator> {
        None
    }

    /// Returns `self` if the model reads a text as a sequence of terms, not as a feature vector.
    fn as_sequential(&self) -> Option<&dyn SequenceEstimator> {
        None
    }

    /// Returns the hyperparameters for learning from a teacher, if this model can be a student.
    fn get_student_params(&self) -> Option<StudentParams> {
        None
    }

    /// Returns the width of the linear projection that is the model's first step, if it has one.
    /// The projection is folded into the lookup tables, at one byte per term and output.
    fn count_projections(&self, _limit: SizeLimit) -> Option<usize> {
        None
    }

    /// Returns the largest variant of this model within `limit` for `input_count` inputs, or `None`
    /// if the hyperparameters do not determine the size.
    fn fix_size(&self, _input_count: usize, _limit: SizeLimit) -> Option<FixedSize> {
        None
    }

    /// Returns whether training reports how quantization changes the held-out predictions.
    fn reports_quantization_error(&self) -> bool {
        false
    }
}

impl dyn Estimator {
    /// Returns the hyperparameters, if they have the type `T`.
    pub(crate) fn downcast_ref<T: Estimator>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

/// An estimator whose scores are an affine function of the features.
pub trait LinearEstimator: Debug + Send + Sync {
    /// Returns the map from the features of `data` to one score per class.
    fn fit_linear(&self, data: &TrainingData, seed: u64) -> AffineMap;
}

impl<T: LinearEstimator + 'static> Estimator for T {
    fn fit(
        &self,
        data: &TrainingData,
        _: Option<usize>,
        seed: u64,
    ) -> Result<Box<dyn FittedModel>> {
        Ok(Box::new(self.fit_linear(data, seed)))
    }

    fn as_linear(&self) -> Option<&dyn LinearEstimator> {
        Some(self)
    }

    fn count_projections(&self, limit: SizeLimit) -> Option<usize> {
        Some(limit.class_count - 1)
    }
}

/// An estimator that reads each row's columns as a sequence.
pub trait SequenceEstimator {
    /// Fits a model to `sequences`, whose columns are indices into `vocabulary`.
    fn fit_sequences(
        &self,
        sequences: &TrainingData,
        vocabulary: SequenceVocabulary,
        seed: u64,
    ) -> Box<dyn FittedModel>;
}

/// The constraints on the size of one model.
#[derive(Clone, Copy, Debug)]
pub struct SizeLimit {
    pub(crate) class_count: usize,
    /// The maximum size of a body whose size is fixed before fitting.
    pub(crate) byte_budget: usize,
    /// Whether a dimensionality reduction or a word embedding precedes the model.
    pub(crate) has_reduction: bool,
}

/// A model whose size is known before it is fitted.
pub struct FixedSize {
    /// The estimator, with hyperparameters that fit the limit.
    pub(crate) estimator: Arc<dyn Estimator>,
    /// An upper bound on the size of the body, without per-term weights or embeddings.
    pub(crate) byte_count: usize,
    /// The number of hidden units, if the limit allows fewer than were requested.
    pub(crate) reduced_unit_count: Option<usize>,
}

/// The result of reading a model's hyperparameters.
type ParseResult = Result<Arc<dyn Estimator>, RecipeError>;

/// A model that a recipe can name.
#[derive(Debug)]
pub(crate) struct Registration {
    /// The value of the recipe key `model`.
    pub(crate) name: &'static str,
    /// The recipe keys of its hyperparameters, other than `balanced`, which every model takes.
    pub(crate) keys: &'static [&'static str],
    /// Reads the hyperparameters from a recipe's table.
    pub(crate) parse: fn(&Table) -> ParseResult,
}

/// Reads an estimator that consists only of its hyperparameters from `table`.
pub(super) fn parse_estimator<T: Estimator + Params>(table: &Table) -> ParseResult {
    Ok(Arc::new(T::from_table(table)?))
}
