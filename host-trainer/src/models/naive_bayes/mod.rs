//! Multinomial naive Bayes. The fitted model is linear, and is encoded as one.

mod counts;
mod fit;
mod params;

pub(crate) use counts::NaiveBayes;
pub(crate) use params::NaiveBayesParams;

use super::estimator::{Registration, parse_estimator};

pub(super) const MODELS: &[Registration] = &[Registration {
    name: "naive-bayes",
    keys: &["alpha"],
    parse: parse_estimator::<NaiveBayesParams>,
}];
