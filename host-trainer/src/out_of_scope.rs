//! The labels that mark a row as belonging to no class.

/// Without separators, in lower case. Rasa uses the last two, and CLINC150 the first.
const LABELS: [&str; 3] = ["oos", "outofscope", "nlufallback"];

/// Returns whether `label` marks a row as out of scope, ignoring case and separators.
pub fn is_out_of_scope_label(label: &str) -> bool {
    let letters = label.replace(['_', '-', ' '], "");
    LABELS.iter().any(|name| name.eq_ignore_ascii_case(&letters))
}
