//! Reads data sets from files, through the crate's public interface.

mod multi_label;
mod rasa;
mod weights;

use lexmote_data::{DataError, Dataset, ReadOptions};

/// Writes `content` to a temporary file called `name`, and reads it as a data set.
fn read_file(name: &str, content: &str, options: &ReadOptions) -> Result<Dataset, DataError> {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join(name);
    std::fs::write(&path, content).unwrap();
    Dataset::read(&path, options)
}

/// Returns the labels of each row, joined by `+`.
fn list_labels(data: &Dataset) -> Vec<String> {
    (0..data.len()).map(|row| data.labels(row).collect::<Vec<_>>().join("+")).collect()
}

/// Asserts that `$result` is an error whose kind matches `$kind`, and returns its row number.
macro_rules! assert_error {
    ($result:expr, $kind:pat) => {{
        let error = $result.unwrap_err();
        assert!(matches!(*error.kind, $kind), "{error:?}");
        error.row
    }};
}
use assert_error;
