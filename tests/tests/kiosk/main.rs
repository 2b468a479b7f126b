//! End-to-end tests of `lexmote kiosk`, over HTTP and in a browser.

mod access;
mod alerts;
mod browser;
mod customers;
mod data_pages;
mod durability;
mod locales;
mod owner;
mod pages;
mod reports;
mod retraining;
mod settings;
mod sheets;
mod station_pages;
mod topic_pages;

use jiff::{SignedDuration, Timestamp};

/// Formats the time `days` days ago as RFC 3339, for a spreadsheet's cell.
fn format_days_ago(days: i64) -> String {
    (Timestamp::now() - SignedDuration::from_hours(24 * days)).strftime("%FT%TZ").to_string()
}
