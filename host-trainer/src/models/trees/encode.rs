//! Scores, quantizes and encodes a fitted tree ensemble.

use std::collections::BTreeMap;
use std::ops::Range;

use lexmote_core::heads::ensemble::Trees;
use lexmote_core::model::format::tag;

use super::tree::{Node, Tree, TreeEnsemble};
use crate::export::ensemble::EncodedHead;
use crate::linalg::{SparseEntry, SparseMatrix};
use crate::models::fitted_model::FittedModel;
use crate::quantize::{MAX_INT8, MAX_INT16, compute_scale, round_to_byte};

impl FittedModel for TreeEnsemble {
    fn class_count(&self) -> usize {
        self.biases.len()
    }

    fn compute_scores(
        &self,
        x: &SparseMatrix,
        rows: Range<usize>,
        buffer: &mut Vec<f32>,
        scores: &mut [f32],
    ) {
        for (row, row_scores) in rows.zip(scores.chunks_mut(self.class_count())) {
            self.compute_row_scores(x.densify_row(row, buffer), row_scores);
        }
    }

    /// Makes one input per column that a split uses, scaled so that its thresholds fit an `i16`.
    fn encode(&self, _: usize) -> EncodedHead {
        let mut thresholds_by_column = BTreeMap::<u32, Vec<f32>>::new();
        let mut leaf_values = Vec::new();
        for node in self.trees.iter().flat_map(|tree| &tree.nodes) {
            match node {
                Node::Split { column, threshold, .. } => {
                    thresholds_by_column.entry(*column).or_default().push(*threshold)
                }
                Node::Leaf(values) => leaf_values.extend(values),
            }
        }
        let create_input = |(column, thresholds): (u32, Vec<f32>)| {
            (column, compute_scale(thresholds, MAX_INT16).max(1e-9).recip())
        };
        let encoder = TreeEncoder {
            inputs: thresholds_by_column.into_iter().map(create_input).collect(),
            leaf_scale: compute_scale(leaf_values, MAX_INT8),
        };
        EncodedHead {
            tag: tag::TREES,
            inputs: encoder.inputs.iter().map(|&input| vec![input]).collect(),
            output_scale: encoder.leaf_scale,
            biases: self.biases.clone(),
            bytes: self.trees.iter().flat_map(|tree| encoder.encode_tree(tree)).collect(),
            ..EncodedHead::default()
        }
    }
}

struct TreeEncoder {
    /// Each input's column and multiplier, sorted by column.
    inputs: Vec<SparseEntry>,
    leaf_scale: f32,
}

impl TreeEncoder {
    /// Encodes `tree` in pre-order. Uses an explicit stack, since a tree on sparse term features can
    /// be thousands of nodes deep.
    fn encode_tree(&self, tree: &Tree) -> Vec<u8> {
        let mut bytes = vec![tree.first_class as u8, 0, 0, 0];
        // A node and, for a right child, the end offset of the parent split to backpatch.
        let mut stack = vec![(0, None)];
        // Stores the distance from `end` to the end of `bytes` in the two bytes before `end`.
        let backpatch = |bytes: &mut Vec<u8>, end: usize| {
            let length = (bytes.len() - end) as u16;
            bytes[end - 2..end].copy_from_slice(&length.to_le_bytes());
        };
        while let Some((node, parent_end)) = stack.pop() {
            parent_end.inspect(|&end| backpatch(&mut bytes, end));
            match &tree.nodes[node] {
                Node::Leaf(values) => {
                    bytes[1] = values.len() as u8;
                    bytes.push(Trees::LEAF_TAG);
                    bytes.extend(values.iter().map(|value| round_to_byte(value / self.leaf_scale)));
                }
                Node::Split { column, threshold, left_child } => {
                    let input = self.inputs.partition_point(|input| input.0 < *column);
                    let threshold = (threshold * self.inputs[input].1).floor() as i16;
                    bytes.extend(
                        [(input as u16).to_be_bytes(), threshold.to_le_bytes(), [0; 2]]
                            .as_flattened(),
                    );
                    stack.extend([(left_child + 1, Some(bytes.len())), (*left_child, None)]);
                }
            }
        }
        backpatch(&mut bytes, Trees::HEADER_LEN);
        bytes
    }
}
