use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use lexmote_train::data::{ReadOptions, read_unlabelled_texts};
use lexmote_train::escape::escape_table_cell;
use lexmote_train::inference::suggest;

use crate::args::{FileArgs, TransformerArgs, load_predictor};
use crate::{console, interrupt, output};

/// Select the unlabelled texts that are most worth labelling next, as a CSV file to fill in
///
/// They are uncertain for the model, typical of DATA and varied. Rows that have a label, and texts
/// that the model was trained on, are skipped.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexmote suggest reviews.lxm new.txt -o to-label.csv")]
pub struct Suggest {
    /// An .lxm file, a built-in model such as en or es-topics, or a fine-tuned transformer's directory
    model: PathBuf,
    /// One text per line, or a table in any format that train reads
    data: PathBuf,
    /// Number of texts
    #[arg(short = 'n', long, default_value_t = 50, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// Output file [default: standard output]
    #[arg(short, long, value_name = "FILE.csv")]
    output: Option<PathBuf>,
    #[command(flatten)]
    input: FileArgs,
    #[command(flatten)]
    transformer: TransformerArgs,
}

impl Suggest {
    pub fn run(self) -> Result<()> {
        let mut outputs = output::protect_inputs([&self.model, &self.data])?;
        let file = self
            .output
            .as_ref()
            .map(|path| outputs.create(path, &output::SUGGESTIONS))
            .transpose()?;
        let predictor = load_predictor(&self.model, &self.transformer)?;
        let preferred = predictor.card().column_names();
        let mut label_columns = preferred.labels.clone();
        label_columns.dedup();
        let options = ReadOptions { preferred, ..self.input.build_read_options() };
        let rows = read_unlabelled_texts(&self.data, &options)?;
        let texts: Vec<&str> = rows.iter().map(|(_, text)| text.as_str()).collect();
        let indices = console::with_progress(|progress| {
            suggest(&*predictor, &texts, self.count as usize, progress)
        })?;
        ensure!(
            !indices.is_empty(),
            "{}: no text is left to label; every row is empty, has a label, or is a training text of the model",
            self.data.display()
        );
        let selected = indices.iter().map(|&index| &rows[index]);
        let Some(mut file) = file else {
            return Ok(write_rows(
                &label_columns,
                selected,
                io::stdout().lock(),
                io::stdout().is_terminal(),
            )?);
        };
        write_rows(&label_columns, selected, &mut file, false)?;
        interrupt::exit_if_signalled();
        file.commit()?;
        let advice = format!(
            "fill in the labels of these {} rows, add them to the training data, and train again",
            indices.len()
        );
        console::print_notice("next", &advice);
        Ok(())
    }
}

/// Writes the row number and the text of each of `rows`, and an empty cell for each of `label_columns`.
fn write_rows<'a>(
    label_columns: &[String],
    rows: impl Iterator<Item = &'a (u64, String)>,
    mut output: impl Write,
    is_terminal: bool,
) -> io::Result<()> {
    let escape_cell = |cell: &str| escape_table_cell(cell, is_terminal).into_owned();
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(
        ["row", "text"]
            .into_iter()
            .chain(label_columns.iter().map(String::as_str))
            .map(escape_cell),
    )?;
    for (number, text) in rows {
        let empty_cells = label_columns.iter().map(|_| String::new());
        writer
            .write_record([number.to_string(), escape_cell(text)].into_iter().chain(empty_cells))?;
    }
    output.write_all(&writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
}
