//! The rows that were skipped, or kept despite a data quality problem.

/// Rows, by their numbers in the file, that share a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding<'a> {
    /// The problem, and what was done about it.
    pub description: &'static str,
    /// The row numbers in the file.
    pub rows: &'a [u64],
}

impl Finding<'_> {
    /// The problem of a record that could not be parsed.
    pub const INVALID: &'static str = "with invalid JSON, left out";

    /// Formats one line that lists at most `max_count` of the rows.
    pub fn describe(&self, max_count: usize) -> String {
        let listed: Vec<String> = self.rows.iter().take(max_count).map(u64::to_string).collect();
        let overflow_note = if self.rows.len() > max_count {
            format!(" and {} more", self.rows.len() - max_count)
        } else {
            String::new()
        };
        let noun = if self.rows.len() == 1 { "row" } else { "rows" };
        format!(
            "{} {noun} {}: {noun} {}{overflow_note}",
            self.rows.len(),
            self.description,
            listed.join(", ")
        )
    }
}

/// The row numbers of each data quality problem in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Audit {
    /// Skipped: not valid JSON.
    pub invalid: Vec<u64>,
    /// Skipped: no text.
    pub without_text: Vec<u64>,
    /// Skipped: no label in any label column.
    pub without_label: Vec<u64>,
    /// Skipped: a repeated header, as in concatenated files.
    pub repeated_header: Vec<u64>,
    /// Skipped: a spreadsheet's last row of totals.
    pub totals: Vec<u64>,
    /// Skipped: a weight of 0.
    pub zero_weight: Vec<u64>,
    /// Kept: multi-label data, and no label applies.
    pub empty_label_set: Vec<u64>,
    /// Kept, though an earlier row has the same text.
    pub duplicates: Vec<u64>,
    /// Kept, though a row with the same text has another label.
    pub conflicts: Vec<u64>,
}

impl Audit {
    /// Returns a finding for each problem that at least one row has.
    pub fn findings(&self) -> impl Iterator<Item = Finding<'_>> {
        [
            (Finding::INVALID, &self.invalid),
            ("without text, left out", &self.without_text),
            ("without a label, left out", &self.without_label),
            ("repeating the header, left out", &self.repeated_header),
            ("of totals, left out", &self.totals),
            ("with a weight of 0, left out", &self.zero_weight),
            ("with no label, kept as an example to which none applies", &self.empty_label_set),
            (
                "with a duplicate of an earlier text, kept on one side of any split",
                &self.duplicates,
            ),
            ("with conflicting labels for the same text, kept", &self.conflicts),
        ]
        .into_iter()
        .filter(|(_, rows)| !rows.is_empty())
        .map(|(problem, rows)| Finding { description: problem, rows })
    }
}
