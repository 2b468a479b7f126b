//! Generates a transfer set for a teacher that is not part of lexmote.

use super::options::Options;
use super::prepare::build_training_set;
use crate::data::Dataset;
use crate::distillation::export_transfer_texts;
use crate::error::Result;
use crate::teacher::TransferText;

/// Returns at most `count` texts for another model to label: the rows of `data`, and then a mix of
/// `unlabelled_texts` and variants of the rows, any prefix of which is a fair sample. A smaller
/// `count` gives a subset. No text copies a row of `valid`. Of `options`, the seed and the exclusions
/// apply.
///
/// # Errors
/// If `data` has too few rows or classes.
pub fn generate_transfer_texts(
    data: &Dataset,
    valid: Option<&Dataset>,
    unlabelled_texts: &[String],
    count: usize,
    options: &Options,
) -> Result<Vec<TransferText>> {
    let training_set = build_training_set(data, valid, options)?;
    Ok(export_transfer_texts(&training_set, unlabelled_texts, count, options.seed))
}
