//! A ragged array: many short rows of different lengths in one allocation.

use std::ops::Index;

/// Rows of different lengths, stored contiguously as in a CSR matrix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RaggedArray<T> {
    values: Vec<T>,
    /// The start of each row in `values`, followed by the end of the last row.
    offsets: Vec<usize>,
}

impl<T> Default for RaggedArray<T> {
    fn default() -> Self {
        Self { values: Vec::new(), offsets: vec![0] }
    }
}

impl<T> RaggedArray<T> {
    /// Returns the number of rows.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Returns whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the total number of values in all rows.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// Appends `row`.
    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.values.extend(row);
        self.offsets.push(self.values.len());
    }

    /// Returns the rows in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> {
        (0..self.len()).map(|row_index| &self[row_index])
    }
}

impl RaggedArray<u32> {
    /// Concatenates the rows at `row_indices` in `buffer`, and returns the filled prefix.
    ///
    /// A short row is copied as a fixed-size block whose excess the next row overwrites, which
    /// avoids one branch misprediction per row.
    #[inline]
    pub fn concat_rows<'b>(&self, row_indices: &[u32], buffer: &'b mut Vec<u32>) -> &'b [u32] {
        const BLOCK_LEN: usize = 16;
        let mut len = 0;
        for &row_index in row_indices {
            let start = self.offsets[row_index as usize];
            let end = self.offsets[row_index as usize + 1];
            let row_len = end - start;
            if buffer.len() < len + row_len + BLOCK_LEN {
                buffer.resize(2 * (len + row_len + BLOCK_LEN), 0);
            }
            match self.values[start..].first_chunk::<BLOCK_LEN>() {
                Some(block) if row_len <= BLOCK_LEN => {
                    buffer[len..len + BLOCK_LEN].copy_from_slice(block)
                }
                _ => buffer[len..len + row_len].copy_from_slice(&self.values[start..end]),
            }
            len += row_len;
        }
        &buffer[..len]
    }
}

impl<T> Index<usize> for RaggedArray<T> {
    type Output = [T];

    fn index(&self, row_index: usize) -> &[T] {
        &self.values[self.offsets[row_index]..self.offsets[row_index + 1]]
    }
}

impl<T, Row: IntoIterator<Item = T>> FromIterator<Row> for RaggedArray<T> {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        let mut array = Self::default();
        rows.into_iter().for_each(|row| array.push(row));
        array
    }
}
