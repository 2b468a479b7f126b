//! The built-in recipes, and inheritance from them.

use toml::{Table, Value};

use crate::error::RecipeError;

const BUILT_IN_RECIPES: [(&str, &str); 9] = [
    ("default", ""),
    ("auto", include_str!("../../recipes/auto.toml")),
    ("intent", include_str!("../../recipes/intent.toml")),
    ("lexical", include_str!("../../recipes/lexical.toml")),
    ("lfspti", include_str!("../../recipes/lfspti.toml")),
    ("rlpi", include_str!("../../recipes/rlpi.toml")),
    ("sgd-stream", include_str!("../../recipes/sgd-stream.toml")),
    ("hybrid-vote", include_str!("../../recipes/hybrid-vote.toml")),
    ("bert-rnn", include_str!("../../recipes/bert-rnn.toml")),
];

/// Returns the keys that replace those of the recipe `auto` when there is a teacher.
pub(super) fn load_student_candidates() -> Table {
    include_str!("../../recipes/auto-students.toml")
        .parse()
        .expect("a built-in recipe is valid TOML")
}

/// Returns the names of the built-in recipes.
pub(super) fn list_built_in_names() -> Vec<&'static str> {
    BUILT_IN_RECIPES.iter().map(|recipe| recipe.0).collect()
}

/// Returns the table of the built-in recipe called `name`, if there is one.
pub(super) fn find_built_in(name: &str) -> Option<Table> {
    let (_, text) = BUILT_IN_RECIPES.iter().find(|recipe| recipe.0 == name)?;
    Some(text.parse().expect("a built-in recipe is valid TOML"))
}

/// Adds the keys of the built-in recipe that the `base` key of `table` names.
pub(super) fn merge_base(mut table: Table) -> Result<Table, RecipeError> {
    let Some(name) = table.remove("base") else { return Ok(table) };
    let Some(mut merged) = name.as_str().and_then(find_built_in) else {
        return Err(RecipeError::UnknownBase { name: name.to_string() });
    };
    if let (Some(Value::Table(base_teacher)), Some(Value::Table(teacher))) =
        (merged.get("teacher"), table.get_mut("teacher"))
    {
        *teacher = base_teacher.clone().into_iter().chain(teacher.clone()).collect();
    }
    // Members or candidates name the model, so they replace the base's.
    if table.contains_key("members") || table.contains_key("candidates") {
        merged.remove("model");
    }
    merged.extend(table);
    Ok(merged)
}
