//! Formats the results of `device info` and `key`.

use std::path::Path;

use lexmote_device::Mode;
use lexmote_device::protocol::{Counters, Info, Keys};
use lexmote_train::escape::encode_hex;
use lexmote_train::inference::choose_abstention_label;
use serde::Serialize;

use super::{format_percent, format_table};

/// The state and counters of a device, as `device info` prints them.
#[derive(Default, Serialize)]
pub struct DeviceSummary {
    board: String,
    #[serde(rename = "firmware")]
    firmware_version: String,
    #[serde(rename = "device")]
    device_id: String,
    mode: &'static str,
    #[serde(rename = "model")]
    model_checksum: Option<String>,
    #[serde(rename = "previous")]
    previous_model_checksum: Option<String>,
    slot_bytes: u32,
    release: u64,
    working_key: Option<String>,
    recovery_key: Option<String>,
    #[serde(rename = "last_review")]
    last_review_number: u32,
    /// The number of reviews that have not been pulled.
    #[serde(rename = "waiting")]
    pending_review_count: u32,
    #[serde(rename = "log_full")]
    is_log_full: bool,
    #[serde(rename = "peak_stack")]
    peak_stack_bytes: u32,
    /// The number of reviews that the fields below describe.
    #[serde(rename = "counted")]
    review_count: u32,
    #[serde(rename = "classes")]
    class_counts: serde_json::Map<String, serde_json::Value>,
    #[serde(rename = "abstentions")]
    abstention_count: u32,
    /// The fraction of letters that are in out-of-vocabulary words.
    #[serde(rename = "unknown_word_share")]
    out_of_vocabulary_fraction: f64,
}

impl DeviceSummary {
    /// Creates a summary of `info` and `mode`, whose counters are zero.
    pub fn new(info: &Info<'_>, mode: Mode) -> Self {
        let format_checksum = |checksum: u32| format!("{checksum:08x}");
        Self {
            board: info.board.into(),
            firmware_version: info.firmware_version.into(),
            device_id: format!("{:#018x}", info.challenge.device_id),
            mode: mode.as_str(),
            model_checksum: info.model_checksum.map(format_checksum),
            previous_model_checksum: info.previous_checksum.map(format_checksum),
            slot_bytes: info.slot_bytes,
            release: info.release,
            working_key: info.keys.map(|keys| encode_hex(&keys.working)),
            recovery_key: info.keys.map(|keys| encode_hex(&keys.recovery)),
            last_review_number: info.last_sequence,
            pending_review_count: info.last_sequence.saturating_sub(info.cleared_sequence),
            is_log_full: info.is_log_full,
            peak_stack_bytes: info.peak_stack,
            ..Self::default()
        }
    }

    pub fn with_counters(self, counters: &Counters<'_>) -> Self {
        Self {
            review_count: counters.review_count,
            class_counts: counters
                .class_counts
                .iter()
                .map(|&(label, count)| (label.into(), count.into()))
                .collect(),
            abstention_count: counters.abstention_count,
            out_of_vocabulary_fraction: f64::from(counters.unknown_letter_count)
                / f64::from(counters.letter_count.max(1)),
            ..self
        }
    }

    pub fn format_lines(&self) -> Vec<String> {
        let format_optional = |value: &Option<String>| value.clone().unwrap_or("none".into());
        let is_kiosk = self.mode == Mode::Kiosk.as_str();
        let log_warning = if is_kiosk && self.is_log_full {
            "; FULL, so customers are being turned away"
        } else {
            ""
        };
        let reviews = format!(
            "{} taken, {} waiting to be pulled{log_warning}",
            self.last_review_number, self.pending_review_count
        );
        let properties = [
            ("mode", self.mode.into()),
            ("model", format_optional(&self.model_checksum)),
            ("previous", format_optional(&self.previous_model_checksum)),
            ("slots", format!("{} bytes each", self.slot_bytes)),
            ("working key", format_optional(&self.working_key)),
            ("recovery key", format_optional(&self.recovery_key)),
            ("reviews", reviews),
        ];
        let class_rows =
            self.class_counts.iter().map(|(label, count)| [label.clone(), count.to_string()]);
        let abstention_label = choose_abstention_label(self.class_counts.keys());
        let abstention_rows = [
            [abstention_label.into(), self.abstention_count.to_string()],
            ["text in unknown words".into(), format_percent(self.out_of_vocabulary_fraction)],
        ];
        let mut lines =
            vec![format!("{} {}, firmware {}", self.board, self.device_id, self.firmware_version)];
        lines.extend(format_table("<", properties.map(|(name, value)| [name.into(), value])));
        if !is_kiosk {
            return lines;
        }
        lines.push(String::new());
        lines.push(format!("this model's verdicts on the {} reviews in flash", self.review_count));
        lines.extend(format_table("<>", class_rows.chain(abstention_rows)));
        lines
    }
}

/// Formats the public `keys` under the path of their `directory`.
pub fn format_keys(directory: &Path, keys: &Keys) -> Vec<String> {
    let rows = [
        ["working".into(), encode_hex(&keys.working)],
        ["recovery".into(), encode_hex(&keys.recovery)],
    ];
    [directory.display().to_string()].into_iter().chain(format_table("<", rows)).collect()
}
