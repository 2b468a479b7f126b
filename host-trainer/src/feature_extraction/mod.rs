//! Converts texts to indexed features, with the core's extractors.
//!
//! A [`Corpus`] is the input of the default model. [`ExtractedFeatures`], scaled by a
//! [`FeatureScaler`], are the input of all other models.

mod config;
mod corpus;
mod counts;
mod dense;
mod extracted;
mod lengths;
mod params;
mod scaler;
mod sequences;

pub(crate) use config::FeatureConfig;
pub(crate) use corpus::Corpus;
pub(crate) use counts::DocumentCounts;
pub(crate) use dense::{AccumulatorId, DenseFeature, RowAccumulators};
pub(crate) use extracted::{DenseSource, ExtractedFeatures, FeatureInput};
pub(crate) use lengths::LengthSample;
pub(crate) use params::{DenseParams, TermParams, Weighting};
pub(crate) use scaler::{Column, FeatureScaler, LinearExpression};
pub(crate) use sequences::SequenceVocabulary;
