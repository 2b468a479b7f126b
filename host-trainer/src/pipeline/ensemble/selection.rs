//! Feature selection for one ensemble member.

use lexmote_core::heads::ensemble::Kernel;

use super::task_rows::TaskRows;
use crate::decomposition::Reduction;
use crate::export::ensemble::size::count_input_bytes;
use crate::feature_extraction::{Column, FeatureScaler};
use crate::feature_selection::{DEFAULT_SUBSET_SIZE, Selector, select_features, select_from_model};
use crate::models::linear::UnprunedModel;
use crate::models::{Estimator, FixedSize, SizeLimit};
use crate::recipe::{EnsembleConfig, MemberConfig};

/// The default `keep` of a ranking selector, if the features are folded.
const DEFAULT_FOLDED_FEATURE_COUNT: usize = 500;
/// The default `keep` if each feature is a separate input. A device has an accumulator for each.
const DEFAULT_UNFOLDED_FEATURE_COUNT: usize = 200;
/// Bounds the sum of the default `keep` over all non-linear members and tasks.
const DEFAULT_TOTAL_UNFOLDED_FEATURE_COUNT: usize = 300;
/// The typical size of a feature that is a separate input: the input, and a row of a sparse table.
const UNFOLDED_FEATURE_BYTES: usize = count_input_bytes(1, 1) + 7;
/// The maximum percentage of a member's budget for a body of fixed size.
const MAX_FIXED_BODY_PERCENT: usize = 40;

/// The byte budget of an ensemble, and the number of models that divide it.
#[derive(Clone, Copy)]
pub(super) struct EnsembleBudget {
    /// `None` means no limit.
    byte_budget: Option<usize>,
    /// The number of members times the number of tasks.
    model_count: usize,
    nonlinear_count: usize,
}

impl EnsembleBudget {
    pub(super) fn new(
        byte_budget: Option<usize>,
        config: &EnsembleConfig,
        task_count: usize,
    ) -> Self {
        let nonlinear_members =
            config.members.iter().filter(|member| member.estimator.as_linear().is_none());
        Self {
            byte_budget,
            model_count: task_count * config.members.len(),
            nonlinear_count: task_count * nonlinear_members.count(),
        }
    }

    fn get_size_limit(self, member: &MemberConfig, class_count: usize) -> SizeLimit {
        let get_body_budget =
            |budget: usize| budget / self.model_count * MAX_FIXED_BODY_PERCENT / 100;
        SizeLimit {
            class_count,
            byte_budget: self.byte_budget.map_or(usize::MAX, get_body_budget),
            has_reduction: member.reduction.method != Reduction::None,
        }
    }

    /// Returns the unfolded features per model that fit in `1 / divisor` of the budget.
    fn count_unfolded_features(self, divisor: usize) -> usize {
        let bytes = self.byte_budget.unwrap_or(usize::MAX) / divisor;
        (bytes / UNFOLDED_FEATURE_BYTES / self.nonlinear_count.max(1)).max(1)
    }
}

/// One member's features for one task.
pub(super) struct FeatureSelection<'a> {
    pub(super) member: &'a MemberConfig,
    pub(super) member_index: usize,
    pub(super) task: usize,
    pub(super) class_count: usize,
    /// By descending importance, unless all of them fit the budget.
    pub(super) columns: Vec<Column>,
    /// The number of linear combinations into which the columns are folded, or a sequence model's
    /// embedding size; `None` if each column is a separate input.
    pub(super) folded_width: Option<usize>,
    /// The maximum number of columns; `None` if only the budget limits it.
    pub(super) max_count: Option<usize>,
    /// Whether the budget allowed fewer features than were requested.
    pub(super) is_truncated: bool,
    /// The model of all features, if one was fitted to rank them.
    pub(super) unpruned_model: Option<UnprunedModel>,
    /// The model's size, if its hyperparameters determine it.
    pub(super) fixed_size: Option<FixedSize>,
}

impl<'a> FeatureSelection<'a> {
    /// Starts a selection from all `candidates`, and decides how many of them `member` may keep.
    pub(super) fn new(
        member: &'a MemberConfig,
        member_index: usize,
        task_rows: &TaskRows,
        candidates: Vec<Column>,
        budget: EnsembleBudget,
    ) -> Self {
        let limit = budget.get_size_limit(member, task_rows.class_count);
        let folded_width =
            member.estimator.count_projections(limit).or(member.reduction.count_components());
        let selector = member.selection.selector;
        let requested_count = member.selection.feature_count.or_else(|| match folded_width {
            _ if selector.is_subset_search() => Some(DEFAULT_SUBSET_SIZE),
            Some(_) => (selector != Selector::None).then_some(DEFAULT_FOLDED_FEATURE_COUNT),
            None => Some(
                DEFAULT_UNFOLDED_FEATURE_COUNT
                    .min(DEFAULT_TOTAL_UNFOLDED_FEATURE_COUNT / budget.nonlinear_count)
                    .min(budget.count_unfolded_features(4))
                    .max(2),
            ),
        });
        let capacity = match folded_width {
            Some(_) => usize::MAX,
            None => budget.count_unfolded_features(2).min(Kernel::MAX_INPUTS),
        };
        Self {
            member,
            member_index,
            task: task_rows.task,
            class_count: task_rows.class_count,
            is_truncated: requested_count
                .is_some_and(|count| capacity < count.min(candidates.len())),
            columns: candidates,
            folded_width,
            max_count: requested_count.map(|count| count.min(capacity)),
            unpruned_model: None,
            fixed_size: None,
        }
    }

    /// Sorts the columns by importance on `task_rows`, and keeps at most `max_count`. Does nothing
    /// if all columns are requested and take under a third of `budget`.
    pub(super) fn rank_columns(
        &mut self,
        scaler: &FeatureScaler<'_>,
        task_rows: &TaskRows,
        budget: EnsembleBudget,
        seed: u64,
    ) {
        let all_terms_bytes =
            scaler.terms.len() * (3 + self.folded_width.unwrap_or(0) * budget.model_count);
        if self.max_count.is_none()
            && budget.byte_budget.is_none_or(|bytes| all_terms_bytes <= bytes / 3)
        {
            return;
        }
        let member = self.member;
        let data = task_rows.to_training_data(|rows| scaler.build_matrix(&self.columns, rows));
        let max_count = self.max_count.unwrap_or(usize::MAX);
        let ranking = match member.estimator.as_linear() {
            Some(estimator)
                if self.max_count.is_none() && member.reduction.method == Reduction::None =>
            {
                let model = estimator.fit_linear(&data, seed);
                let ranking = select_from_model(&model, &data, max_count);
                self.unpruned_model = Some(UnprunedModel::new(model, &self.columns, &data.x));
                ranking
            }
            _ => select_features(
                &member.selection,
                &data,
                max_count,
                |data| member.get_ranker().fit_linear(data, seed),
                seed,
            ),
        };
        self.columns = ranking.into_iter().map(|index| self.columns[index as usize]).collect();
    }

    /// Sizes the model for the selected columns, if its hyperparameters determine its size.
    pub(super) fn fix_size(&mut self, budget: EnsembleBudget) {
        let input_count = self.folded_width.unwrap_or(self.columns.len());
        if self.member.is_sequential() {
            self.folded_width = Some(input_count);
        }
        let limit = budget.get_size_limit(self.member, self.class_count);
        self.fixed_size = self.member.estimator.fix_size(input_count, limit);
    }

    /// Returns the member's estimator, with any hyperparameters that the budget lowered.
    pub(super) fn get_estimator(&self) -> &dyn Estimator {
        &**self.fixed_size.as_ref().map_or(&self.member.estimator, |size| &size.estimator)
    }

    /// Returns whether the model's body grows to fill a budget.
    pub(super) fn is_elastic(&self) -> bool {
        self.fixed_size.is_none() && self.member.estimator.as_linear().is_none()
    }

    /// Returns the indices of the selected terms.
    pub(super) fn terms(&self) -> impl Iterator<Item = u32> {
        self.columns
            .iter()
            .filter_map(|column| if let Column::Term(term) = column { Some(*term) } else { None })
    }

    /// Returns the indices of the selected dense features.
    pub(super) fn dense_features(&self) -> impl Iterator<Item = usize> {
        self.columns.iter().filter_map(|column| match column {
            Column::Dense(index) => Some(*index),
            Column::Term(_) => None,
        })
    }
}
