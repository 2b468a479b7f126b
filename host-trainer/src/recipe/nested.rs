//! The tables of nested recipes: the members of a vote, and the candidates of a model search.

use toml::{Table, Value};

use super::built_in::merge_base;
use super::keys::is_common_key;
use crate::error::RecipeError;
use crate::intent::OpenSetParams;

/// Keys that all members of a vote share besides the common keys, since a text is read once.
const VOTE_KEYS: [&str; 9] = [
    "base",
    "terms",
    "weighting",
    "min-count",
    "lexicon-weight",
    "vote",
    "non-interpretive",
    "members",
    "candidates",
];
/// Keys that all candidates of a search share, since their scores must be comparable.
const SEARCH_KEYS: [&str; 3] = ["candidates", "non-interpretive", "personality"];

/// Iterates over the tables in the array `key` of `table`.
pub(super) fn list_nested_tables<'t>(
    table: &'t Table,
    key: &str,
) -> impl Iterator<Item = &'t Table> + use<'t> {
    table.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_table)
}

/// Returns the keys of one member: those of `member`, then the top-level ones of `vote`.
pub(super) fn merge_member(vote: &Table, member: &Table) -> Result<Table, RecipeError> {
    let is_shared = |key: &str| VOTE_KEYS.contains(&key) || key != "model" && is_common_key(key);
    reject_keys(member, is_shared, "member")?;
    let mut table = vote.clone();
    table.retain(|key, _| !["model", "members", "candidates"].contains(&key));
    table.extend(member.clone());
    Ok(table)
}

/// Returns the keys of one candidate: the top-level ones of `search`, then those of `candidate`. The
/// default model takes only the common top-level keys.
pub(super) fn merge_candidate(search: &Table, candidate: &Table) -> Result<Table, RecipeError> {
    let is_shared = |key: &str| SEARCH_KEYS.contains(&key) || OpenSetParams::KEYS.contains(&key);
    reject_keys(candidate, is_shared, "candidate")?;
    let is_default = candidate.get("model").and_then(Value::as_str) == Some("default");
    let mut overrides = search.clone();
    overrides.retain(|key, _| match key {
        "model" | "candidates" => false,
        "non-interpretive" => true,
        _ => !is_default || is_common_key(key),
    });
    let mut table = merge_base(candidate.clone())?;
    table.retain(|key, _| !is_shared(key));
    table.extend(overrides);
    Ok(table)
}

/// Returns a name for `candidate` that consists of its keys and values.
pub(super) fn format_candidate_name(candidate: &Table) -> String {
    let words =
        candidate.iter().filter(|(key, _)| *key != "members").map(|(key, value)| match value {
            Value::String(name) if key == "base" || key == "model" => name.clone(),
            _ => format!("{key}={}", value.to_string().replace(['"', ' '], "")),
        });
    words.collect::<Vec<_>>().join(" ")
}

fn reject_keys(
    table: &Table,
    is_shared: impl Fn(&str) -> bool,
    table_name: &'static str,
) -> Result<(), RecipeError> {
    let shared_key = table.keys().find(|key| is_shared(key));
    shared_key.map_or(Ok(()), |key| {
        Err(RecipeError::MisplacedKey { key: key.clone(), table: table_name })
    })
}
