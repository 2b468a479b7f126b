//! The model families, in floating point, and their encodings.
//!
//! A family is a directory with its parameters, an [`Estimator`], a [`FittedModel`] and a list of
//! registrations, which `registry` names. The default model, `hashed_linear`, is multi-task and
//! has its own feature extraction, so it is not an [`Estimator`].
//!
//! ```
//! use lexmote_train::models::{SparseMatrix, TrainingData};
//! use lexmote_train::recipe::Recipe;
//!
//! let x = SparseMatrix::new(2, (0..40).map(|row| [(row % 2, 1.0)]));
//! let data = TrainingData::new(x, (0..40).map(|row| row % 2).collect(), 2);
//! let recipe = Recipe::parse("", "model = 'forest'")?;
//! let model = recipe.estimator().expect("a single model").fit(&data, None, 0)?;
//! assert_eq!(model.predict(&data.x), data.y);
//! # Ok::<(), lexmote_train::Error>(())
//! ```

mod estimator;
mod fitted_model;
pub(crate) mod hashed_linear;
mod kernel;
pub(crate) mod linear;
pub(crate) mod naive_bayes;
pub(crate) mod network;
pub(crate) mod registry;
mod student_params;
pub(crate) mod trees;

pub use estimator::Estimator;
pub(crate) use estimator::{FixedSize, LinearEstimator, Registration, SizeLimit};
pub use fitted_model::FittedModel;

pub use crate::linalg::SparseMatrix;
pub use crate::training_data::TrainingData;
