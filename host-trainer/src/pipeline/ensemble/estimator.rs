//! Fits every member of every task: feature selection, budget allocation, reduction, and the model.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::budget::BudgetAllocation;
use super::fitted::FittedEnsemble;
use super::gate::SubjectivityGate;
use super::member::FittedMember;
use super::selection::{EnsembleBudget, FeatureSelection};
use super::task_rows::TaskRows;
use crate::cross_fit::Feature;
use crate::data::Dataset;
use crate::error::{EnsembleError, Result};
use crate::feature_extraction::{
    Column, DenseSource, ExtractedFeatures, FeatureInput, FeatureScaler,
};
use crate::lexicon::get_function_words;
use crate::pipeline::prepare::Preparation;
use crate::recipe::{EnsembleConfig, MemberConfig};
use crate::training_data::TrainingData;
use crate::training_set::TrainingSet;

/// Extracts the features that `config` reads from the rows of `training_set`, followed by those of
/// `test_data`.
pub(crate) fn extract_features<'a>(
    config: &EnsembleConfig,
    preparation: &Preparation<'a>,
    training_set: &'a TrainingSet<'_>,
    test_data: Option<&'a Dataset>,
) -> ExtractedFeatures<'a> {
    let mut input = FeatureInput {
        texts: training_set.list_filtered_texts(),
        precomputed_features: training_set.precomputed_features.clone(),
        precomputed_names: &training_set.data.precomputed_feature_names,
        score_lexicons: &preparation.score_lexicons,
        style_lexicon: get_function_words(&preparation.languages)
            .filter(|_| config.reads_source(DenseSource::Style)),
    };
    input.precomputed_features.resize(input.texts.len(), &[]);
    if let Some(test_data) = test_data {
        input.texts.extend(test_data.texts());
        input
            .precomputed_features
            .extend((0..test_data.len()).map(|row| test_data.get_precomputed_features(row)));
    }
    let settings = preparation.metadata.features.settings();
    let needs_sequences = config.members.iter().any(MemberConfig::is_sequential);
    ExtractedFeatures::new(input, &settings, config.terms.to_settings(), needs_sequences)
}

/// An ensemble's configuration, bound to the rows whose subsets it is fitted to.
#[derive(Clone, Copy)]
pub(crate) struct EnsembleEstimator<'a> {
    pub(crate) config: &'a EnsembleConfig,
    pub(crate) training_set: &'a TrainingSet<'a>,
    /// From [`extract_features`].
    pub(crate) features: &'a ExtractedFeatures<'a>,
    /// If not empty, replaces feature selection.
    pub(crate) preselected: &'a [Feature],
    pub(crate) seed: u64,
}

impl<'a> EnsembleEstimator<'a> {
    /// Fits the ensemble to `rows`, with sections of at most `byte_budget` bytes, or without a size
    /// limit if it is `None`.
    ///
    /// # Errors
    /// A member has no feature, or supports only online learning.
    pub(super) fn fit(
        &self,
        rows: &[u32],
        byte_budget: Option<usize>,
    ) -> Result<FittedEnsemble<'a>> {
        let Self { config, features, training_set, seed, .. } = *self;
        let mut scaler = self.fit_scaler(rows);
        let tasks: Vec<_> = (0..training_set.tasks.len())
            .map(|task| TaskRows::new(&training_set.targets, task, rows))
            .collect();
        let budget = EnsembleBudget::new(byte_budget, config, tasks.len());
        let member_count = config.members.len();
        let mut selections = (0..tasks.len() * member_count)
            .into_par_iter()
            .map(|index| {
                self.select_features(
                    &scaler,
                    &tasks[index / member_count],
                    index % member_count,
                    budget,
                )
            })
            .collect::<Result<Vec<_>>>()?;

        let gate_feature =
            SubjectivityGate::find_feature(config.non_interpretive, &features.dense_features);
        let allocation = byte_budget.map(|byte_budget| {
            BudgetAllocation::compute(features, &mut selections, gate_feature, rows, byte_budget)
        });
        if let Some(allocation) =
            allocation.as_ref().filter(|allocation| !allocation.lexicon_keys.is_empty())
        {
            // The members are fitted to the values that a device computes from the pruned lexicons.
            scaler.replace_dense_values(
                features.compute_pruned_dense_values(&allocation.lexicon_keys),
                rows,
            );
        }

        let fit_member = |selection: FeatureSelection<'a>| {
            let task_rows = &tasks[selection.task];
            FittedMember::fit(selection, features, &scaler, task_rows, allocation.as_ref(), seed)
        };
        let members = selections.into_par_iter().map(fit_member).collect::<Result<_>>()?;
        let fit_gate = |task: usize| {
            SubjectivityGate::fit(
                config.non_interpretive,
                gate_feature?,
                &scaler,
                training_set,
                task,
                rows,
            )
        };
        Ok(FittedEnsemble {
            features,
            term_settings: config.terms.to_settings(),
            training_rows: rows.into(),
            gates: (0..tasks.len()).map(fit_gate).collect(),
            scaler,
            lexicon_keys: allocation.map_or_default(|allocation| allocation.lexicon_keys),
            members,
        })
    }

    /// Returns the first member's selected features for the first task: for the training rows, and
    /// for the validation rows.
    ///
    /// # Errors
    /// The member has no feature.
    pub(crate) fn extract_first_member_data(&self) -> Result<[TrainingData; 2]> {
        let row_sets =
            [self.training_set.list_training_rows(), self.training_set.list_validation_rows()];
        let scaler = self.fit_scaler(&row_sets[0]);
        let tasks = row_sets.map(|rows| TaskRows::new(&self.training_set.targets, 0, &rows));
        let budget = EnsembleBudget::new(None, self.config, self.training_set.tasks.len());
        let selection = self.select_features(&scaler, &tasks[0], 0, budget)?;
        Ok(tasks.map(|task_rows| {
            task_rows.to_training_data(|rows| scaler.build_matrix(&selection.columns, rows))
        }))
    }

    fn fit_scaler(&self, rows: &[u32]) -> FeatureScaler<'a> {
        self.features
            .fit_scaler(rows, &self.config.terms, |source| self.config.reads_source(source))
    }

    fn select_features(
        &self,
        scaler: &FeatureScaler<'_>,
        task_rows: &TaskRows,
        member_index: usize,
        budget: EnsembleBudget,
    ) -> Result<FeatureSelection<'a>> {
        let member = &self.config.members[member_index];
        let dense_indices = (self.features.dense_sources.iter().enumerate())
            .filter(|&(index, &source)| scaler.has_variance(index) && member.reads_source(source))
            .map(|(index, _)| Column::Dense(index));
        let terms = scaler.terms.iter().filter(|_| !member.is_embedding());
        let candidates: Vec<Column> =
            dense_indices.chain(terms.copied().map(Column::Term)).collect();
        if candidates.is_empty() {
            return Err(EnsembleError::NoFeatures.into());
        }
        let mut selection =
            FeatureSelection::new(member, member_index, task_rows, candidates, budget);
        if self.preselected.is_empty() {
            selection.rank_columns(scaler, task_rows, budget, self.seed);
        } else {
            let task_name = &self.training_set.tasks[task_rows.task].name;
            let names: FxHashSet<&str> = (self.preselected.iter())
                .filter(|feature| feature.task == *task_name && feature.member == member_index)
                .map(|feature| feature.name.as_str())
                .collect();
            selection
                .columns
                .retain(|&column| names.contains(scaler.get_column_name(column).as_str()));
        }
        selection.fix_size(budget);
        Ok(selection)
    }
}
