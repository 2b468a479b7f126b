//! Exports predictions as CSV, so that other tools can check the metrics.

use std::io::{self, Write};

use super::Predictions;
use crate::data::Dataset;
use crate::error::{Error, Result};
use crate::escape::escape_spreadsheet_cell;

impl Predictions {
    /// Writes one record for each prediction, with a probability column for each label of any task.
    /// `data` supplies the row numbers.
    ///
    /// # Errors
    /// Writing to `output` fails.
    pub fn write_csv(&self, data: &Dataset, output: impl Write) -> Result<()> {
        self.write_rows(data, csv::Writer::from_writer(output)).map_err(Error::Output)
    }

    fn write_rows(&self, data: &Dataset, mut writer: csv::Writer<impl Write>) -> io::Result<()> {
        let mut labels: Vec<&String> = self.tasks.iter().flat_map(|task| &task.labels).collect();
        labels.sort();
        labels.dedup();
        let fixed_columns = ["row", "task", "label", "predicted", "abstained"].map(String::from);
        let has_folds =
            self.tasks.iter().flat_map(|task| task.rows.first()).any(|row| row.fold > 0);
        let probability_columns = labels.iter().map(|label| format!("p_{label}"));
        writer.write_record(
            fixed_columns
                .into_iter()
                .chain(has_folds.then(|| "fold".into()))
                .chain(probability_columns),
        )?;
        for task in &self.tasks {
            let classes: Vec<_> = labels
                .iter()
                .map(|&label| task.labels.iter().position(|task_label| task_label == label))
                .collect();
            let rows = task.rows.iter().map(|row| (&task.labels[row.true_class], row));
            for (true_label, row) in
                rows.chain(task.out_of_scope_rows.iter().map(|(label, row)| (label, row)))
            {
                writer.write_field(data.row_number(row.row).to_string())?;
                for name in [&task.name, true_label, &task.labels[row.predicted_class]] {
                    writer.write_field(&*escape_spreadsheet_cell(name))?;
                }
                writer.write_field(row.abstained.to_string())?;
                if has_folds {
                    writer.write_field(row.fold.to_string())?;
                }
                writer.write_record(classes.iter().map(|class| {
                    class.map(|class| row.probability(class).to_string()).unwrap_or_default()
                }))?;
            }
        }
        writer.flush()
    }
}
