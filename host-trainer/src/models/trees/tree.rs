//! A fitted decision tree, and an additive ensemble of them.

use lexmote_core::heads::ensemble::Trees;

use crate::linalg::add_scaled;

#[derive(Clone, Debug)]
pub(crate) enum Node {
    /// A row goes right if its value in `column` exceeds `threshold`, and left otherwise.
    Split {
        column: u32,
        threshold: f32,
        /// The node index of the left child. The right child has the next index.
        left_child: usize,
    },
    Leaf(Vec<f32>),
}

/// A decision tree whose leaf values are added to the scores of consecutive classes.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    /// The class that each leaf's first value belongs to.
    pub(crate) first_class: usize,
    /// The nodes, with the root at index 0.
    pub(crate) nodes: Vec<Node>,
}

/// An additive ensemble: its scores are `biases` plus the leaf values of all `trees`.
pub(crate) struct TreeEnsemble {
    pub(crate) trees: Vec<Tree>,
    pub(crate) biases: Vec<f32>,
}

impl Tree {
    /// Returns the maximum leaf count of a tree that is serialized in `byte_budget` bytes.
    /// `usize::MAX` means no budget. A tree has at least one leaf.
    pub(super) fn compute_max_leaf_count(byte_budget: usize, values_per_leaf: usize) -> usize {
        let max_bytes =
            if byte_budget == usize::MAX { byte_budget } else { byte_budget.min(u16::MAX.into()) };
        let node_bytes =
            max_bytes.saturating_sub(Trees::HEADER_LEN).saturating_add(Trees::SPLIT_LEN);
        (node_bytes / (Trees::SPLIT_LEN + 1 + values_per_leaf)).max(1)
    }

    /// Returns the values of the leaf that the dense `row` reaches.
    fn find_leaf(&self, row: &[f32]) -> &[f32] {
        let mut node_index = 0;
        loop {
            match &self.nodes[node_index] {
                Node::Split { column, threshold, left_child } => {
                    node_index = left_child + usize::from(row[*column as usize] > *threshold)
                }
                Node::Leaf(values) => return values,
            }
        }
    }
}

impl TreeEnsemble {
    /// Writes the class scores of the dense `row` to `scores`.
    pub(super) fn compute_row_scores(&self, row: &[f32], scores: &mut [f32]) {
        scores.copy_from_slice(&self.biases);
        for tree in &self.trees {
            add_scaled(&mut scores[tree.first_class..], tree.find_leaf(row), 1.0);
        }
    }
}
