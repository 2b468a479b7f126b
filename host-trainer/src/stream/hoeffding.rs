//! A Hoeffding tree (Domingos and Hulten, 2000) that splits on the presence of terms.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::example::OnlineExample;
use crate::models::trees::{HoeffdingParams, Node, Tree};

/// The number of rows between a leaf's split attempts.
const GRACE_PERIOD: u32 = 100;
/// Delta of the Hoeffding bound: the probability of choosing a split that more rows would reject.
const SPLIT_CONFIDENCE: f32 = 1e-4;
/// Once the bound is below this many bits, the two best splits count as tied and the first is used.
const TIE_THRESHOLD: f32 = 0.1;
/// The minimum total information gain of a split. Among thousands of terms, one gains about 10 bits
/// by chance.
const MIN_TOTAL_GAIN_BITS: f32 = 12.0;
/// Each split costs a device one accumulator, and each leaf costs memory for its term counts.
const MAX_LEAVES: usize = 200;
/// The maximum number of terms times classes that one leaf counts.
const MAX_COUNTS_PER_LEAF: usize = 1 << 13;

#[derive(Serialize, Deserialize)]
enum HoeffdingNode {
    /// Texts without the term go to `left_child`, and those with it to `left_child + 1`.
    Split {
        term_hash: u32,
        left_child: usize,
    },
    Leaf(Leaf),
}

#[derive(Default, Serialize, Deserialize)]
struct Leaf {
    depth: usize,
    /// Each class's rows on this side of the parent's split, from before the split.
    inherited_counts: Vec<f32>,
    /// Each class's rows that have reached this leaf.
    class_counts: Vec<f32>,
    rows_since_split_attempt: u32,
    /// For each term's hash, the part of `class_counts` that contains the term.
    term_counts: FxHashMap<u32, Vec<f32>>,
}

/// The nodes of a tree, the root first.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct HoeffdingTree(Vec<HoeffdingNode>);

fn get_count(counts: &[f32], class: usize) -> f32 {
    counts.get(class).copied().unwrap_or(0.0)
}

fn increment_count(counts: &mut Vec<f32>, class: usize) {
    counts.resize(counts.len().max(class + 1), 0.0);
    counts[class] += 1.0;
}

/// Returns the entropy of the class `counts` in bits, multiplied by their sum.
fn compute_weighted_entropy(counts: impl Iterator<Item = f32> + Clone) -> f32 {
    let total: f32 = counts.clone().sum();
    counts.filter(|&count| count > 0.0).map(|count| count * libm::log2f(total / count)).sum()
}

impl Leaf {
    /// Returns each class's count, divided by the total plus one.
    fn compute_class_fractions(&self, class_count: usize) -> Vec<f32> {
        let counts = (0..class_count).map(|class| {
            get_count(&self.inherited_counts, class) + get_count(&self.class_counts, class)
        });
        let total = counts.clone().sum::<f32>() + 1.0;
        counts.map(|count| count / total).collect()
    }

    /// Returns the class counts of the rows without a term and of those with it, given the latter.
    fn split_counts<'a>(
        &'a self,
        term_counts: &'a [f32],
    ) -> [impl Iterator<Item = f32> + Clone + 'a; 2] {
        [false, true].map(|has_term| {
            self.class_counts.iter().enumerate().map(move |(class, total)| {
                let count = get_count(term_counts, class);
                if has_term { count } else { total - count }
            })
        })
    }

    /// Returns the hash of the term with the highest information gain, or `None` if the Hoeffding
    /// bound does not yet justify a split.
    fn find_split_term(&self) -> Option<u32> {
        let row_count: f32 = self.class_counts.iter().sum();
        let entropy = compute_weighted_entropy(self.class_counts.iter().copied());
        let compute_gain = |counts: &[f32]| {
            (entropy - self.split_counts(counts).map(compute_weighted_entropy).iter().sum::<f32>())
                / row_count
        };
        let mut gains: Vec<(f32, u32)> =
            self.term_counts.iter().map(|(&hash, counts)| (compute_gain(counts), hash)).collect();
        gains.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let &(best_gain, term_hash) = gains.first()?;
        let second_gain = gains.get(1).map_or(0.0, |&(gain, _)| gain);
        let bound = libm::log2f(self.class_counts.len() as f32)
            * (-libm::logf(SPLIT_CONFIDENCE) / (2.0 * row_count)).sqrt();
        let is_decided = best_gain - second_gain > bound || bound < TIE_THRESHOLD;
        (best_gain * row_count > MIN_TOTAL_GAIN_BITS && is_decided).then_some(term_hash)
    }
}

impl HoeffdingTree {
    /// Learns `example`, and returns the class fractions of its leaf from before the update.
    pub(super) fn test_then_train(&mut self, example: &OnlineExample<'_>) -> Vec<f32> {
        let list_terms =
            || example.row.iter().map(|&(slot, _)| example.vocabulary.slots[slot as usize]);
        if self.0.is_empty() {
            self.0.push(HoeffdingNode::Leaf(Leaf::default()));
        }
        let node_count = self.0.len();
        let mut node_index = 0;
        let leaf = loop {
            match &mut self.0[node_index] {
                HoeffdingNode::Split { term_hash, left_child } => {
                    node_index =
                        *left_child + usize::from(list_terms().any(|term| term.hash == *term_hash))
                }
                HoeffdingNode::Leaf(leaf) => break leaf,
            }
        };
        let fractions = leaf.compute_class_fractions(example.class_count);
        increment_count(&mut leaf.class_counts, example.class);
        if leaf.class_counts[example.class] >= 1e6 {
            // Restart the counts before an `f32` increment loses precision.
            leaf.inherited_counts = std::mem::take(&mut leaf.class_counts);
            leaf.term_counts = FxHashMap::default();
            return fractions;
        }
        let max_leaves = MAX_LEAVES.min(example.budget / 2 / (32 + example.class_count));
        if node_count / 2 + 1 >= max_leaves
            || Some(leaf.depth) == example.get_params::<HoeffdingParams>().max_depth
        {
            leaf.term_counts = FxHashMap::default();
            return fractions;
        }
        list_terms().filter(|term| term.document_frequency > 2).for_each(|term| {
            increment_count(leaf.term_counts.entry(term.hash).or_default(), example.class)
        });
        let mut pruning_threshold = 0.0;
        while leaf.term_counts.len() * example.class_count > MAX_COUNTS_PER_LEAF {
            pruning_threshold = pruning_threshold * 2.0 + 1.0;
            leaf.term_counts.retain(|_, counts| counts.iter().sum::<f32>() > pruning_threshold);
        }
        leaf.rows_since_split_attempt = (leaf.rows_since_split_attempt + 1) % GRACE_PERIOD;
        if leaf.rows_since_split_attempt == 0
            && let Some(term_hash) = leaf.find_split_term()
        {
            let children = leaf.split_counts(&leaf.term_counts[&term_hash]).map(|counts| {
                HoeffdingNode::Leaf(Leaf {
                    depth: leaf.depth + 1,
                    inherited_counts: counts.collect(),
                    ..Leaf::default()
                })
            });
            self.0[node_index] = HoeffdingNode::Split { term_hash, left_child: node_count };
            self.0.extend(children);
        }
        fractions
    }

    /// Converts to a [`Tree`] whose columns are term hashes and whose classes follow `class_order`.
    pub(super) fn to_tree(&self, class_order: &[usize]) -> Tree {
        let convert_node = |node: &HoeffdingNode| match node {
            HoeffdingNode::Split { term_hash, left_child } => {
                Node::Split { column: *term_hash, threshold: 0.5, left_child: *left_child }
            }
            HoeffdingNode::Leaf(leaf) => {
                let fractions = leaf.compute_class_fractions(class_order.len());
                Node::Leaf(class_order.iter().map(|&class| fractions[class]).collect())
            }
        };
        Tree { first_class: 0, nodes: self.0.iter().map(convert_node).collect() }
    }
}
