//! A fitted ensemble: its predictions, its encoding and its description.

use lexmote_core::vector::TermSettings;

use super::gate::SubjectivityGate;
use super::member::FittedMember;
use super::voting::{MemberWeight, VoteCombiner};
use crate::calibration::Logits;
use crate::cross_fit::Feature;
use crate::data::TaskSpec;
use crate::error::Result;
use crate::export::ensemble::{FeatureSources, MemberSpec, QuantizedEnsemble, VoteSpec};
use crate::feature_extraction::{ExtractedFeatures, FeatureScaler};
use crate::linalg::{AffineMap, SparseEntry, argmax, sparse_dot};
use crate::note::Note;
use crate::targets::Targets;

pub(super) struct FittedEnsemble<'a> {
    pub(super) features: &'a ExtractedFeatures<'a>,
    pub(super) term_settings: TermSettings,
    pub(super) training_rows: Vec<u32>,
    pub(super) scaler: FeatureScaler<'a>,
    /// For each lexicon, the indices of its retained keys. Empty if there is no budget.
    pub(super) lexicon_keys: Vec<Vec<u32>>,
    /// Ordered by task and then by member.
    pub(super) members: Vec<FittedMember<'a>>,
    /// One per task.
    pub(super) gates: Vec<Option<SubjectivityGate>>,
}

impl FittedEnsemble<'_> {
    /// Returns the number of members of each task.
    fn member_count(&self) -> usize {
        self.members.len() / self.gates.len()
    }

    /// Returns each member's decision function values for `rows`, with the outputs of all tasks.
    pub(super) fn compute_member_outputs(&self, targets: &Targets, rows: &[u32]) -> Vec<Logits> {
        let mut outputs_by_member =
            vec![Logits::zeros(rows.into(), targets.output_count()); self.member_count()];
        for FittedMember { selection, reduction, model } in &self.members {
            let x = match model.vocabulary() {
                Some(vocabulary) => self.features.token_sequences.encode_rows(vocabulary, rows),
                None => self.scaler.build_matrix(&selection.columns, rows),
            };
            let outputs = model.decision_function(
                &reduction.as_ref().map(|reduction| reduction.transform(&x)).unwrap_or(x),
            );
            let values = &mut outputs_by_member[selection.member_index].values;
            for (index, outputs) in outputs.chunks(model.class_count()).enumerate() {
                values[index][targets.output_ranges[selection.task].clone()]
                    .copy_from_slice(outputs);
            }
        }
        outputs_by_member
    }

    /// Quantizes the members, with the vote weights of `combiner`.
    ///
    /// # Errors
    /// If the ensemble exceeds the format's maximum table count or input count.
    pub(super) fn quantize(&self, combiner: &VoteCombiner) -> Result<QuantizedEnsemble> {
        let lexicon_keys = self.lexicon_keys.iter().map(Vec::as_slice);
        let sources = FeatureSources {
            terms: self.term_settings,
            term_divisor: self.scaler.get_term_divisor(),
            dense_features: &self.features.dense_features,
            lexicons: self.features.counts.lexicons.iter().zip(lexicon_keys).collect(),
        };
        let build_vote_spec = |(members, gate): (_, &Option<SubjectivityGate>)| VoteSpec {
            members: self.build_member_specs(members, combiner),
            is_majority: combiner.is_majority,
            gate: gate.map(SubjectivityGate::to_expression),
        };
        let members_by_task = self.members.chunks(self.member_count());
        QuantizedEnsemble::new(
            &sources,
            members_by_task.zip(&self.gates).map(build_vote_spec).collect(),
        )
    }

    fn build_member_specs<'s>(
        &'s self,
        members: &'s [FittedMember<'_>],
        combiner: &VoteCombiner,
    ) -> Vec<MemberSpec<'s>> {
        let build_spec = |FittedMember { selection, reduction, model }: &'s FittedMember<'_>| {
            let columns = &selection.columns;
            let build_expression = move |weights: &[SparseEntry]| match reduction {
                None => self.scaler.unscale_weights(
                    weights.iter().map(|&(index, weight)| (columns[index as usize], weight)),
                    0.0,
                ),
                Some(reduction) => {
                    let project = |row| sparse_dot(weights, row);
                    self.scaler.unscale_weights(
                        columns.iter().copied().zip(reduction.weight_rows().map(project)),
                        project(&reduction.biases),
                    )
                }
            };
            let MemberWeight { weight, scale } =
                combiner.member_weights[selection.task][selection.member_index];
            MemberSpec {
                encode_head: Box::new(|state_offset| model.encode(state_offset)),
                build_expression: Box::new(build_expression),
                weight,
                scale,
            }
        };
        members.iter().map(build_spec).collect()
    }

    /// Returns the token hashes of the training rows, by descending frequency.
    pub(super) fn list_frequent_tokens(&self) -> Vec<u32> {
        self.features.counts.rank_tokens_by_frequency(&self.training_rows)
    }

    /// Returns the input features of every member.
    pub(super) fn list_features(&self, tasks: &[TaskSpec]) -> Vec<Feature> {
        let mut features = Vec::new();
        for FittedMember { selection, reduction, model } in &self.members {
            let task = &tasks[selection.task];
            let linear_model = model.as_affine_map().map(|weights| match reduction {
                Some(reduction) => reduction.compose(weights),
                None => weights.clone(),
            });
            let mut weight_rows = linear_model.iter().flat_map(AffineMap::weight_rows);
            features.extend(selection.columns.iter().map(|&column| {
                let top_label = weight_rows.next().map(|weights| {
                    let class = argmax(weights.iter().copied());
                    let mean_of_others =
                        (weights.iter().sum::<f32>() - weights[class]) / (weights.len() - 1) as f32;
                    (task.labels[class].clone(), weights[class] - mean_of_others)
                });
                Feature {
                    task: task.name.clone(),
                    member: selection.member_index,
                    name: self.scaler.get_column_name(column),
                    top_label,
                }
            }));
        }
        features
    }

    /// Returns user-facing notes on what the budget truncated, and on each gate's threshold.
    pub(super) fn list_notes(&self) -> Vec<Note> {
        let selections = self.members.iter().map(|member| &member.selection);
        let mut notes = Vec::new();
        let truncated = selections.clone().filter(|selection| selection.is_truncated);
        if let Some(count) = truncated.map(|selection| selection.columns.len()).min() {
            notes.push(Note::TruncatedFeatures(count));
        }
        let fixed_sizes = selections.filter_map(|selection| selection.fixed_size.as_ref());
        if let Some(count) = fixed_sizes.filter_map(|size| size.reduced_unit_count).min() {
            notes.push(Note::ReducedUnits(count));
        }
        notes.extend(
            self.gates.iter().flatten().map(|gate| Note::SubjectivityThreshold(gate.threshold)),
        );
        notes
    }
}
