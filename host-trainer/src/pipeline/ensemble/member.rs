//! Fits one ensemble member for one task: dimensionality reduction, and then the model.

use super::budget::BudgetAllocation;
use super::selection::FeatureSelection;
use super::task_rows::TaskRows;
use super::vocabulary;
use crate::decomposition::fit_projection;
use crate::error::Result;
use crate::feature_extraction::{ExtractedFeatures, FeatureScaler};
use crate::linalg::AffineMap;
use crate::models::FittedModel;

pub(super) struct FittedMember<'a> {
    pub(super) selection: FeatureSelection<'a>,
    /// `None` for a sequence model, whose embeddings include any reduction.
    pub(super) reduction: Option<AffineMap>,
    pub(super) model: Box<dyn FittedModel>,
}

impl<'a> FittedMember<'a> {
    /// Fits the member of `selection` to `task_rows`. `allocation` is `None` if there is no budget.
    pub(super) fn fit(
        mut selection: FeatureSelection<'a>,
        features: &ExtractedFeatures<'_>,
        scaler: &FeatureScaler<'_>,
        task_rows: &TaskRows,
        allocation: Option<&BudgetAllocation>,
        seed: u64,
    ) -> Result<Self> {
        let mut data =
            task_rows.to_training_data(|rows| scaler.build_matrix(&selection.columns, rows));
        let reduction = fit_projection(&data, &selection.member.reduction, seed);
        if let Some(estimator) = selection.get_estimator().as_sequential() {
            let vocabulary = if selection.member.is_embedding() {
                let lexicon_keys =
                    allocation.map_or(&[][..], |allocation| &allocation.lexicon_keys);
                vocabulary::build_from_word_vectors(features, &selection, lexicon_keys)
            } else {
                vocabulary::build_from_terms(scaler, &selection, reduction.as_ref())
            };
            let sequences = task_rows
                .to_training_data(|rows| features.token_sequences.encode_rows(&vocabulary, rows));
            let model = estimator.fit_sequences(&sequences, vocabulary, seed);
            return Ok(Self { selection, reduction: None, model });
        }
        if let Some(reduction) = &reduction {
            data.x = reduction.transform(&data.x);
        }
        let body_budget = allocation.map(|allocation| allocation.body_budget);
        let model = match selection.unpruned_model.take() {
            Some(unpruned_model) => Box::new(unpruned_model.prune(&selection.columns, &data.x)),
            None => selection.get_estimator().fit(&data, body_budget, seed)?,
        };
        Ok(Self { selection, reduction, model })
    }
}
