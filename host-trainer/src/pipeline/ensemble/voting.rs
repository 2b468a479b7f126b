//! Weighted soft or hard voting, with weights fitted on validation rows.

use lexmote_core::heads::ensemble::Vote;

use crate::calibration::Logits;
use crate::linalg::{add_scaled, argmax, softmax};
use crate::metrics::ConfusionMatrix;
use crate::recipe::{EnsembleConfig, Voting};
use crate::targets::Targets;

#[derive(Clone, Copy)]
pub(super) struct MemberWeight {
    /// The member's fraction of the vote.
    pub(super) weight: f32,
    /// The factor that converts the member's outputs to logits.
    pub(super) scale: f32,
}

pub(super) struct VoteCombiner {
    /// Hard voting if true, and soft voting otherwise.
    pub(super) is_majority: bool,
    /// Indexed by task and then by member.
    pub(super) member_weights: Vec<Vec<MemberWeight>>,
}

impl VoteCombiner {
    /// Weights each member by its macro-F1, unless it has a weight. `outputs_by_split` has
    /// each member's outputs for each split's validation rows.
    pub(super) fn fit(
        config: &EnsembleConfig,
        targets: &Targets,
        outputs_by_split: &[Vec<Logits>],
    ) -> Self {
        let mut member_weights = vec![Vec::new(); targets.output_ranges.len()];
        for (member, member_config) in config.members.iter().enumerate() {
            let outputs: Vec<Logits> =
                outputs_by_split.iter().map(|outputs| outputs[member].clone()).collect();
            for (task, task_weights) in member_weights.iter_mut().enumerate() {
                let predictions = Logits::predict_classes(&outputs, targets, task);
                let confusion =
                    ConfusionMatrix::from_pairs(targets.output_ranges[task].len(), predictions);
                task_weights.push(MemberWeight {
                    weight: member_config.weight.unwrap_or((confusion.macro_f1() as f32).max(0.01)),
                    scale: Logits::fit_inverse_temperature(&outputs, targets, task).max(1e-3),
                });
            }
        }
        for task_weights in &mut member_weights {
            let total: f32 = task_weights.iter().map(|member| member.weight).sum();
            task_weights.iter_mut().for_each(|member| member.weight /= total);
        }
        Self { is_majority: config.voting == Voting::Majority, member_weights }
    }

    /// Returns the logarithm of each class's fraction of the vote, given each member's outputs.
    pub(super) fn combine_outputs(&self, targets: &Targets, member_outputs: &[Logits]) -> Logits {
        let mut combined = Logits::zeros(member_outputs[0].rows.clone(), targets.output_count());
        let soft_fraction = if self.is_majority { Vote::HARD_VOTE_SMOOTHING } else { 1.0 };
        for index in 0..combined.rows.len() {
            for (range, task_weights) in targets.output_ranges.iter().zip(&self.member_weights) {
                let votes = &mut combined.values[index][range.clone()];
                for (outputs, &MemberWeight { weight, scale }) in
                    member_outputs.iter().zip(task_weights)
                {
                    let mut probabilities: Vec<f32> = outputs.values[index][range.clone()]
                        .iter()
                        .map(|output| output * scale)
                        .collect();
                    softmax(&mut probabilities);
                    add_scaled(votes, &probabilities, weight * soft_fraction);
                    votes[argmax(probabilities.into_iter())] += weight * (1.0 - soft_fraction);
                }
                votes.iter_mut().for_each(|vote| *vote = libm::logf(*vote));
            }
        }
        combined
    }
}
