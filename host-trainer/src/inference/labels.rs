//! Labels with a fixed meaning.

use crate::data::normalize_label;

/// The label written when the model abstains. Its probability is written as zero.
pub const UNKNOWN: &str = "unknown";

/// Returns the abstention label for a model with these `class_labels`: [`UNKNOWN`],
/// or `abstained` if that is a class, or else the empty string, which no class is called.
pub fn choose_abstention_label(class_labels: impl IntoIterator<Item: AsRef<str>>) -> &'static str {
    let keys: Vec<String> =
        class_labels.into_iter().map(|label| normalize_label(label.as_ref())).collect();
    let is_unused = |candidate: &&str| keys.iter().all(|key| key != candidate);
    [UNKNOWN, "abstained"].into_iter().find(is_unused).unwrap_or_default()
}
