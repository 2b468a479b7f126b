//! The instructions of an ensemble's members and votes.

use std::collections::BTreeMap;

use lexmote_core::heads::Ensemble;
use lexmote_core::heads::ensemble::network::Network;
use lexmote_core::heads::ensemble::{Kernel, Member, Trees};
use lexmote_core::model::format::tag;
use lexmote_core::vector::{InputTerm, Normalization};

use super::workload::Workload;

/// The instructions of a product and a sum in software floating point.
const MULTIPLY_ADD: f64 = 115.0;
const EXP2: f64 = 650.0;
const LOG2: f64 = 1050.0;
/// The instructions to convert two sums and divide them.
const QUOTIENT: f64 = 200.0;
/// The instructions of one product in an integer dot product or distance.
const INTEGER_PRODUCT: f64 = 5.8;
/// The instructions of one output of a network's layer, besides its products.
const LAYER_OUTPUT: f64 = 115.0;
/// The number of normalized sums that the core caches.
const CACHED_QUOTIENT_COUNT: usize = 16;
/// The number of inputs that the core caches while it evaluates trees.
const CACHED_TREE_INPUT_COUNT: f64 = 16.0;

/// Returns the instructions per text of all of `ensemble`'s members and votes.
pub(super) fn estimate_votes(ensemble: &Ensemble<'_>, workload: &Workload) -> f64 {
    let mut total = estimate_quotients(ensemble, workload);
    for vote in ensemble.votes() {
        let class_count = (vote.shifts.len() / size_of::<f32>()) as f64;
        total += class_count * (LOG2 + 2.5 * MULTIPLY_ADD);
        for member in vote.members() {
            total += 300.0 + class_count * 4.0 * MULTIPLY_ADD + (class_count - 1.0) * EXP2;
            total += estimate_member(ensemble, &member, class_count, workload);
        }
    }
    total
}

/// Returns the instructions that normalize the sums.
fn estimate_quotients(ensemble: &Ensemble<'_>, workload: &Workload) -> f64 {
    let vector = &ensemble.vector;
    let terms = (0..vector.input_count()).flat_map(|input| vector.list_input_terms(input));
    let mut use_counts = BTreeMap::new();
    for term in terms {
        *use_counts.entry((term.normalization, term.dividend, term.divisor)).or_insert(0.0) += 1.0;
    }
    let miss_rate = if use_counts.len() > CACHED_QUOTIENT_COUNT { 0.3 } else { 0.0 };
    let root = LOG2 + EXP2 + QUOTIENT;
    let has_root_divisor = use_counts.keys().any(|key| key.0 == Normalization::ByRoot);
    let costs = use_counts.into_iter().map(|((normalization, dividend, _), use_count)| {
        let root_cost = if normalization == Normalization::CubeRoot { root } else { 0.0 };
        let miss_count = 1.0 + miss_rate * (use_count - 1.0);
        workload.nonzero_fractions[usize::from(dividend)] * miss_count * (QUOTIENT + root_cost)
    });
    costs.sum::<f64>() + if has_root_divisor { root } else { 0.0 }
}

fn estimate_member(
    ensemble: &Ensemble<'_>,
    member: &Member<'_>,
    class_count: f64,
    workload: &Workload,
) -> f64 {
    let estimate_term = |term: InputTerm| {
        15.0 + workload.nonzero_fractions[usize::from(term.dividend)] * (MULTIPLY_ADD + 80.0)
    };
    let inputs = member.first_input as usize..(member.first_input + member.input_count) as usize;
    let input_count = f64::from(member.input_count);
    let terms = inputs.flat_map(|input| ensemble.vector.list_input_terms(input));
    let inputs_cost = 65.0 * input_count + terms.map(estimate_term).sum::<f64>();
    match member.tag {
        tag::TREES => {
            let (tree_count, split_count) = count_tree_visits(Trees(member.body));
            let miss_count =
                if input_count > CACHED_TREE_INPUT_COUNT { 0.7 * split_count } else { input_count };
            80.0 * tree_count
                + 35.0 * split_count
                + miss_count * (40.0 + inputs_cost / input_count.max(1.0))
        }
        tag::KERNEL => {
            inputs_cost
                + Kernel::read(member.body)
                    .map_or(0.0, |kernel| estimate_kernel(&kernel, input_count, class_count))
        }
        tag::NETWORK => {
            inputs_cost
                + Network::read(member.body)
                    .map_or(0.0, |network| estimate_network(&network, class_count, workload))
        }
        _ => inputs_cost,
    }
}

fn estimate_kernel(kernel: &Kernel<'_>, input_count: f64, class_count: f64) -> f64 {
    let point_count = kernel.points.len() as f64 / input_count;
    let distance = 60.0 + (INTEGER_PRODUCT + 1.5) * input_count;
    let point_cost = match kernel.neighbor_count {
        0 => distance + EXP2 + 130.0 + class_count * MULTIPLY_ADD,
        // Most distances are abandoned about half way.
        _ => 40.0 + 0.5 * distance,
    };
    MULTIPLY_ADD * input_count + point_count * point_cost
}

fn estimate_network(network: &Network<'_>, class_count: f64, workload: &Workload) -> f64 {
    let unit_count = f64::from(network.unit_count);
    let estimate_layer = |output_count: f64, input_count: f64| {
        output_count * (LAYER_OUTPUT + INTEGER_PRODUCT * input_count)
    };
    let hidden_cost = network.recurrence.map_or(unit_count * MULTIPLY_ADD, |recurrence| {
        let [input_outputs, hidden_outputs] =
            recurrence.cell.gate_ranges().map(|gates| gates.len() as f64 * unit_count);
        // The first step has no hidden products.
        let step_count = workload.step_count;
        let nonzero_state_fraction = step_count / (step_count + 1.0);
        step_count
            * (estimate_layer(input_outputs, recurrence.embedding_dim.into())
                + estimate_layer(hidden_outputs, unit_count * nonzero_state_fraction)
                + 55.0 * input_outputs)
    });
    hidden_cost + estimate_layer(class_count, unit_count)
}

/// Returns the number of `trees`, and the total of their mean leaf depths.
fn count_tree_visits(mut trees: Trees<'_>) -> (f64, f64) {
    let mut tree_count = 0.0;
    let mut split_count = 0.0;
    while let Some((classes, mut nodes)) = trees.pop_tree() {
        let mut pending_depths = vec![0u32];
        let mut leaf_depths = Vec::new();
        while let Some((depth, &first_byte)) = pending_depths.pop().zip(nodes.first()) {
            if first_byte == Trees::LEAF_TAG {
                leaf_depths.push(f64::from(depth));
                nodes = &nodes[1 + classes.len()..];
            } else {
                pending_depths.extend([depth + 1; 2]);
                nodes = &nodes[Trees::SPLIT_LEN..];
            }
        }
        tree_count += 1.0;
        split_count += leaf_depths.iter().sum::<f64>() / leaf_depths.len().max(1) as f64;
    }
    (tree_count, split_count)
}
