//! Upper bounds on input. A file that exceeds one is rejected, since it is most likely malformed.

/// Bytes in one row, and so in one field.
pub const MAX_ROW_BYTES: usize = 16 << 20;
/// Cells in one row.
pub const MAX_COLUMN_COUNT: usize = 16_384;
/// Rows in a data set that is held in memory.
pub const MAX_ROW_COUNT: usize = 50_000_000;
/// Cells that the sheets of an XLS workbook may span, empty ones included.
pub const MAX_XLS_CELL_COUNT: usize = 10_000_000;
/// Decompressed bytes of a workbook or a zipped file. A gzipped file may always reach this size.
pub const MAX_DECOMPRESSED_BYTES: u64 = 1 << 30;
/// A gzipped file may also decompress to this multiple of its size. Text has a ratio of about 3.
pub const MAX_COMPRESSION_RATIO: u64 = 100;
/// Classes in a task.
pub const MAX_CLASS_COUNT: usize = 255;
/// Tasks in a model, and labels in multi-label data.
pub const MAX_TASK_COUNT: usize = 255;
/// The weight of a row or a class.
pub const MAX_WEIGHT: f32 = 1e15;
