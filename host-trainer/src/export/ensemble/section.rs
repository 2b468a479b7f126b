//! Quantizes an ensemble's fitted members and encodes its sections.

use std::f32::consts::LOG2_E;

use lexmote_core::heads::Ensemble;
use lexmote_core::heads::ensemble::{Gate, Member, Vote};
use lexmote_core::model::format::tag;
use lexmote_core::vector::{TermSettings, Vector};

use super::inputs::{self, EncodedInputs};
use super::size::compute_coverage_capacity;
use super::spec::{FeatureSources, MemberSpec, VoteSpec};
use crate::calibration::Calibration;
use crate::error::{EnsembleError, Result};
use crate::export::model_file::{ByteBudget, EncodeSections, ModelMetadata};
use crate::export::sections::encode_section;
use crate::quantize::{OwnedPerfectHash, encode};

struct EncodedVote {
    is_majority: bool,
    gate: Option<Gate>,
    members: Vec<u8>,
}

/// An ensemble's quantized parameters, before calibration.
pub(crate) struct QuantizedEnsemble {
    terms: TermSettings,
    inputs: EncodedInputs,
    /// The scratch entries that evaluating any one member needs.
    workspace_len: usize,
    /// The scratch entries that hold the state of all recurrent members.
    state_len: usize,
    /// One per task.
    votes: Vec<EncodedVote>,
    /// The tokens that only count toward vocabulary coverage.
    coverage_index: OwnedPerfectHash,
}

impl QuantizedEnsemble {
    /// Quantizes `specs`, one per task.
    ///
    /// # Errors
    /// If the ensemble exceeds the format's maximum table count or input count.
    pub(crate) fn new(sources: &FeatureSources<'_>, specs: Vec<VoteSpec<'_>>) -> Result<Self> {
        let mut expressions = Vec::new();
        let mut votes = Vec::new();
        let mut workspace_len = 0;
        let mut state_len = 0;
        let mut head_keys = Vec::<u32>::new();
        for VoteSpec { members, is_majority, gate } in specs {
            let mut member_bytes = Vec::new();
            for MemberSpec { encode_head, build_expression, weight, scale } in members {
                let head = encode_head(state_len);
                state_len += head.state_len;
                head_keys.extend(head.keys);
                let log2_scale = scale * LOG2_E;
                let first_input = expressions.len();
                member_bytes.extend(encode(&Member {
                    tag: head.tag,
                    first_input: first_input as u32,
                    input_count: head.inputs.len() as u32,
                    weight,
                    scale: head.output_scale * log2_scale,
                    biases: &encode_floats(head.biases.iter().map(|bias| bias * log2_scale)),
                    body: &head.bytes,
                }));
                let cache_len = if head.caches_inputs { head.inputs.len() } else { 0 };
                workspace_len = workspace_len.max(head.biases.len() + cache_len);
                expressions.extend(head.inputs.iter().map(|weights| build_expression(weights)));
                for (expression, offset) in expressions[first_input..].iter_mut().zip(head.offsets)
                {
                    expression.offset += offset;
                }
            }
            let gate = gate.map(|(expression, class)| {
                expressions.push(expression);
                Gate { input: expressions.len() as u32 - 1, class }
            });
            votes.push(EncodedVote { is_majority, gate, members: member_bytes });
        }
        let inputs =
            inputs::encode_inputs(sources, &expressions).filter(|_| state_len <= Vector::MAX_LEN);
        let mut inputs = inputs.ok_or(EnsembleError::ExceedsFormat {
            max_table_count: Vector::MAX_TABLES,
            max_input_count: Vector::MAX_LEN,
        })?;
        inputs.keys.extend(head_keys);
        Ok(Self {
            terms: sources.terms,
            inputs,
            workspace_len,
            state_len,
            votes,
            coverage_index: OwnedPerfectHash::build_or_truncate(&mut Vec::new(), |&key| key),
        })
    }

    /// Adds as many of the leading `token_hashes` to the vocabulary as fit the unreserved part of
    /// `budget`, in a file with `metadata`.
    ///
    /// # Errors
    /// The file exceeds all of `budget` without any of them.
    pub(crate) fn add_coverage_tokens(
        &mut self,
        metadata: &ModelMetadata<'_>,
        budget: ByteBudget,
        mut token_hashes: Vec<u32>,
    ) -> Result<()> {
        let byte_count = metadata.encode_model(self).len() + metadata.compute_slack();
        if byte_count > budget.total {
            return Err(EnsembleError::ExceedsBudget { budget: budget.total, byte_count }.into());
        }
        token_hashes.retain(|hash| !self.inputs.keys.contains(hash));
        token_hashes.truncate(compute_coverage_capacity(
            (budget.total - byte_count).saturating_sub(budget.reserved),
        ));
        self.coverage_index = OwnedPerfectHash::build_or_truncate(&mut token_hashes, |&key| key);
        Ok(())
    }
}

impl EncodeSections for QuantizedEnsemble {
    fn encode_sections(&self, metadata: &ModelMetadata<'_>) -> Vec<u8> {
        let Calibration { scales, shifts, .. } = &metadata.calibration;
        let mut log2_shifts = shifts.iter().map(|shift| shift * LOG2_E);
        let mut votes = Vec::new();
        for ((vote, &scale), task) in self.votes.iter().zip(scales).zip(metadata.tasks) {
            votes.extend(encode(&Vote {
                is_majority: vote.is_majority,
                gate: vote.gate,
                scale,
                shifts: &encode_floats(log2_shifts.by_ref().take(task.labels.len())),
                members: &vote.members,
            }));
        }
        let vector = Vector {
            terms: self.terms,
            sum_count: self.inputs.accumulator_count as u32,
            tables: &self.inputs.table_bytes,
            input_terms: &self.inputs.addend_bytes,
            inputs: &self.inputs.input_bytes,
        };
        let ensemble = Ensemble {
            vector,
            work_len: self.workspace_len as u32,
            state_len: self.state_len as u32,
            votes: &votes,
        };
        let index_section = encode_section(tag::INDEX, &self.coverage_index.borrow());
        [index_section, encode_section(tag::ENSEMBLE, &ensemble)].concat()
    }
}

fn encode_floats(values: impl Iterator<Item = f32>) -> Vec<u8> {
    values.flat_map(f32::to_le_bytes).collect()
}
