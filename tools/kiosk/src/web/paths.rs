//! The URL paths that several modules refer to, and query strings.

pub(super) const LOGIN_PATH: &str = "/owner/login";
pub(super) const PREVIEW_PATH: &str = "/owner/preview";
pub(super) const PREVIEW_HELP_PATH: &str = "/owner/preview/help";
pub(super) const DATA_PATH: &str = "/owner/data";

/// Returns `path` with the fields of `query` that are not blank.
pub(super) fn format_url(path: &str, query: &impl serde::Serialize) -> String {
    format!("{path}?{}", format_query(query)).trim_end_matches('?').into()
}

/// Returns the query string of `query`, without blank fields.
pub(super) fn format_query(query: &impl serde::Serialize) -> String {
    let query = serde_urlencoded::to_string(query).unwrap_or_default();
    query.split('&').filter(|pair| !pair.ends_with('=')).collect::<Vec<_>>().join("&")
}
