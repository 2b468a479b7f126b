//! The names of a recipe's keys, and the conditions under which a stage's keys apply.

use toml::Table;

use super::config::MemberConfig;
use crate::decomposition::Reduction;
use crate::error::{KeyRequirement, RecipeError};
use crate::feature_extraction::TermParams;
use crate::feature_selection::Selector;
use crate::intent::OpenSetParams;
use crate::models::registry;

/// The keys that every model takes.
pub(crate) const TEXT_KEYS: [&str; 6] =
    ["model", "clean", "keep-negations", "lang", "personality", "lexicons"];
/// Returns whether `key` applies to any model, and so implies none.
pub(super) fn is_common_key(key: &str) -> bool {
    TEXT_KEYS.contains(&key) || OpenSetParams::KEYS.contains(&key)
}

/// The keys of a vote.
const VOTE_KEYS: [&str; 3] = ["vote", "weight", "members"];

const TRANSFER_SIZE_KEY: &str = "transfer-size";
/// The keys of a recurrent student, besides [`TEXT_KEYS`].
pub(super) const RECURRENT_STUDENT_KEYS: [&str; 5] =
    ["units", "rate", "epochs", "dropout", TRANSFER_SIZE_KEY];

/// A key of a stage before the model, the requirement for it to apply, and that as a predicate.
type StageKey = (&'static str, KeyRequirement, fn(&MemberConfig, &TermParams) -> bool);

const TERM_COLUMNS: KeyRequirement =
    KeyRequirement::Condition("a model other than `default`, with `terms` and no embedding");
const DENSE_FEATURES: KeyRequirement = KeyRequirement::Condition(
    "a model other than `default` that is not recurrent, and no embedding",
);
const RLPI: KeyRequirement = KeyRequirement::Condition("`reduce` to be rlpi");

static STAGE_KEYS: [StageKey; 16] = [
    ("terms", KeyRequirement::NamedModel, |_, _| true),
    ("weighting", TERM_COLUMNS, reads_term_values),
    ("min-count", TERM_COLUMNS, reads_term_values),
    ("style", DENSE_FEATURES, accepts_dense_features),
    ("scores", DENSE_FEATURES, accepts_dense_features),
    (
        "lexicon-weight",
        KeyRequirement::Condition("a model that reads `style`, `scores` or an embedding"),
        |member, _| {
            !member.is_sequential()
                && (member.dense.uses_style || member.dense.uses_scores || member.is_embedding())
        },
    ),
    ("select", KeyRequirement::NamedModel, |_, _| true),
    ("keep", KeyRequirement::NamedModel, |_, _| true),
    ("shortlist", KeyRequirement::Condition("`select` to be lfspti"), |member, _| {
        member.selection.selector == Selector::Lfspti
    }),
    ("memetic", KeyRequirement::Condition("`select` to be genetic or lfspti"), |member, _| {
        member.selection.selector.is_subset_search()
    }),
    ("reduce", KeyRequirement::NamedModel, |_, _| true),
    ("dimensions", KeyRequirement::Condition("`reduce` to be pca or rlpi"), |member, _| {
        member.reduction.count_components().is_some()
    }),
    ("supervised", RLPI, |member, _| member.reduction.method == Reduction::Rlpi),
    ("links", RLPI, |member, _| member.reduction.method == Reduction::Rlpi),
    ("balanced", KeyRequirement::NamedModel, |_, _| true),
    ("non-interpretive", KeyRequirement::NamedModel, |_, _| true),
];

fn reads_term_values(member: &MemberConfig, terms: &TermParams) -> bool {
    !terms.kinds.is_empty() && !member.is_embedding()
}

fn accepts_dense_features(member: &MemberConfig, _: &TermParams) -> bool {
    !member.is_sequential() && !member.is_embedding()
}

/// Iterates over the stage keys and hyperparameters that affect `member`.
pub(super) fn list_member_keys(
    member: &MemberConfig,
    terms: &TermParams,
) -> impl Iterator<Item = &'static str> {
    let stage_keys = STAGE_KEYS.iter().filter(|(_, _, applies)| applies(member, terms));
    stage_keys.map(|&(key, ..)| key).chain(member.model.keys.iter().copied())
}

/// Returns the names of the models that have the hyperparameter `key`.
pub(super) fn list_models_with_key(key: &str) -> Vec<&'static str> {
    registry::list_models()
        .filter(|model| model.keys.contains(&key))
        .map(|model| model.name)
        .collect()
}

/// Returns what `key` needs in order to apply, if that is known.
pub(super) fn find_requirement(key: &str) -> Option<KeyRequirement> {
    match list_models_with_key(key) {
        names if !names.is_empty() => Some(KeyRequirement::Models(names)),
        _ if key == TRANSFER_SIZE_KEY => {
            Some(KeyRequirement::Condition("a teacher, and `model` to be gru"))
        }
        _ if key == "keep-negations" => {
            Some(KeyRequirement::Condition("the cleaning stage stop-words"))
        }
        _ if OpenSetParams::KEYS[1..].contains(&key) => {
            Some(KeyRequirement::Condition("`out-of-scope`, as in the recipe intent"))
        }
        _ if VOTE_KEYS.contains(&key) => Some(KeyRequirement::Condition("a vote of [[members]]")),
        _ => STAGE_KEYS.iter().find(|rule| rule.0 == key).map(|rule| rule.1.clone()),
    }
}

/// Checks that some stage or model has each key of `table`.
pub(super) fn check_known_keys(table: &Table) -> Result<(), RecipeError> {
    let mut known_keys: Vec<_> = (TEXT_KEYS
        .into_iter()
        .chain(VOTE_KEYS)
        .chain(OpenSetParams::KEYS)
        .chain(["candidates", "teacher", TRANSFER_SIZE_KEY]))
    .chain(STAGE_KEYS.iter().map(|&(key, ..)| key))
    .chain(registry::list_models().flat_map(|model| model.keys.iter().copied()))
    .collect();
    let Some(key) = table.keys().find(|key| !known_keys.contains(&key.as_str())) else {
        return Ok(());
    };
    known_keys.sort_unstable();
    known_keys.dedup();
    Err(RecipeError::UnknownKey { key: key.clone(), known_keys })
}
