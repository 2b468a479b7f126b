//! The example reviews, and helpers that train and run models on them.

use lexmote_core::Model;
use lexmote_core::model::format::Header;
use lexmote_train::data::Dataset;
use lexmote_train::{Options, train};

/// The labelled example reviews.
pub const CSV: &str = include_str!("../../examples/reviews.csv");
/// The model trained on [`CSV`] with a budget of 8 KiB.
pub const MODEL: &[u8] = include_bytes!("../../core/examples/reviews.lxm");

/// Returns the `(text, label)` pairs in [`CSV`].
pub fn read_rows() -> Vec<(String, String)> {
    csv::Reader::from_reader(CSV.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// Formats `rows`, which may differ in length, as CSV with the delimiter `separator`.
pub fn format_csv<Row: IntoIterator<Item: AsRef<[u8]>>>(
    separator: u8,
    rows: impl IntoIterator<Item = Row>,
) -> String {
    let mut writer =
        csv::WriterBuilder::new().delimiter(separator).flexible(true).from_writer(Vec::new());
    rows.into_iter().for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

/// Trains the default model on [`CSV`] within `budget` bytes, and returns the model file.
pub fn train_model(budget: usize) -> Vec<u8> {
    train(&Dataset::from_examples(read_rows()), None, &Options { budget, ..Options::default() })
        .unwrap()
        .bytes
}

/// Trains a small model on [`CSV`]'s texts, which get each of `labels` in turn.
pub fn train_model_with_labels(labels: &[&str]) -> Vec<u8> {
    let rows = read_rows().into_iter().zip(labels.iter().cycle());
    let data = Dataset::from_examples(rows.map(|((text, _), &label)| (text, label.to_owned())));
    train(&data, None, &Options { budget: 2 << 10, ..Options::default() }).unwrap().bytes
}

/// Returns the checksum in the header of `model`, as the `Option` that a device reports.
pub fn read_checksum(model: &[u8]) -> Option<u32> {
    Some(Header::read(model).unwrap().checksum)
}

/// Returns the raw class scores that the model file `model` gives `text`.
pub fn compute_scores(model: &[u8], text: &str) -> Vec<i32> {
    let model = Model::load(model).unwrap();
    model.classifier(&mut vec![0; model.scratch_len()]).unwrap().classify(text).scores().into()
}
