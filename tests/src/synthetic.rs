//! Models with random weights, for each kind of task, for low-rank weights and for a recurrent head.

#[path = "../../core/tests/fixture/mod.rs"]
mod fixture;
#[path = "../../core/tests/fixture/recurrent.rs"]
mod recurrent_fixture;

pub use fixture::KNOWN_TEXT;
use fixture::{ModelSpec, encode_section, get_slot_count};
use lexmote_core::TaskKind::{self, MultiLabel, OpenSet, SingleLabel};
use lexmote_core::heads::{Projection, WeightTable};
use lexmote_core::model::TaskRules;
use lexmote_core::model::format::tag;
use recurrent_fixture::RecurrentSpec;

/// Returns the name and the bytes of each synthetic model.
pub fn list_models() -> [(&'static str, Vec<u8>); 6] {
    let mut rng = fastrand::Rng::with_seed(1);
    [
        ("minimum probability", encode_model(&[(SingleLabel, 3)], None)),
        ("open set", encode_model(&[(OpenSet, 4)], None)),
        ("multi-label", encode_model(&[(MultiLabel, 5)], None)),
        ("three tasks", encode_model(&[(OpenSet, 3), (SingleLabel, 2), (SingleLabel, 3)], None)),
        ("low-rank", encode_model(&[(OpenSet, 151)], Some(44))),
        ("recurrent head", RecurrentSpec::generate(&[3, 2], 16, || rng.u8(..)).encode(&[])),
    ]
}

/// Returns a model with `tasks`, each a kind and a stored class count. Its weights are low-rank if
/// `rank` is given, and otherwise dense. Each threshold rejects some ordinary texts.
pub fn encode_model(tasks: &[(TaskKind, u8)], rank: Option<u8>) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut generate_bytes =
        |len| std::iter::repeat_with(|| rng.u8(..)).take(len).collect::<Vec<_>>();
    let class_counts: Vec<u8> = tasks.iter().map(|task| task.1).collect();
    let class_count: usize = class_counts.iter().copied().map(usize::from).sum();
    let mut extra_sections =
        encode_section(tag::THRESHOLDS, &encode_thresholds(tasks, class_count)[..]);
    let scales = generate_bytes(16);
    let row_len = rank.map_or(class_count - tasks.len(), |rank| usize::from(rank).div_ceil(8));
    let codes = generate_bytes(get_slot_count() * row_len);
    let (weights, gain) = match rank {
        Some(rank) => {
            let projection =
                Projection { rank, codes: &generate_bytes(class_count * usize::from(rank) / 2) };
            extra_sections.extend(encode_section(tag::PROJECTION, &projection));
            (WeightTable::Signs { scales: &scales, codes: &codes }, (1 << 23) / u32::from(rank))
        }
        None => (WeightTable::Bytes(&codes), 1 << 24),
    };
    let inverse_temperatures: Vec<u8> =
        generate_bytes(class_count).iter().map(|byte| 48 + byte % 32).collect();
    let biases = vec![0; class_count];
    ModelSpec {
        class_counts: &class_counts,
        inverse_temperatures: &inverse_temperatures,
        biases: &biases,
        gain,
        weights,
    }
    .encode(&extra_sections)
}

fn encode_thresholds(tasks: &[(TaskKind, u8)], class_count: usize) -> Vec<u8> {
    let encode_rules = |&(kind, _): &(TaskKind, u8)| {
        TaskRules {
            kind,
            min_probability: 6000.into(),
            min_in_scope_probability: 2000.into(),
            max_out_of_scope_probability: 3000.into(),
        }
        .to_bytes()
    };
    let mut bytes: Vec<u8> = tasks.iter().flat_map(encode_rules).collect();
    if tasks.iter().any(|task| task.0 == MultiLabel) {
        bytes.extend(
            (0..class_count as u16).flat_map(|class| (5000 + class % 4 * 1000).to_le_bytes()),
        );
    }
    bytes
}
