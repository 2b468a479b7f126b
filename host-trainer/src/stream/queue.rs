//! Reads a stream's examples on another thread, so that the learner can wait with a timeout.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::data::{DataError, Example, ExampleReader};

/// Rows that may wait between the reader and the learner.
const CAPACITY: usize = 256;

pub(super) struct ExampleQueue {
    receiver: Receiver<Result<Example, DataError>>,
    buffer: VecDeque<Result<Example, DataError>>,
}

impl ExampleQueue {
    pub(super) fn spawn(mut reader: ExampleReader) -> Self {
        let (sender, receiver) = mpsc::sync_channel(CAPACITY);
        // Not scoped: the reader may be blocked on its input when the learner stops.
        std::thread::spawn(move || _ = reader.try_for_each(|example| sender.send(example).ok()));
        Self { receiver, buffer: VecDeque::new() }
    }

    /// Returns the next row, waiting at most `timeout` for it.
    pub(super) fn receive(
        &mut self,
        timeout: Duration,
    ) -> std::result::Result<Result<Example, DataError>, RecvTimeoutError> {
        // Taking one row at a time from a full channel would wake the reader for each.
        if self.buffer.is_empty() {
            self.buffer.extend(self.receiver.try_iter().take(CAPACITY));
        }
        self.buffer.pop_front().map_or_else(|| self.receiver.recv_timeout(timeout), Ok)
    }

    /// Returns whether the input ends within `timeout` with no further row.
    pub(super) fn is_exhausted(&mut self, timeout: Duration) -> bool {
        match self.receive(timeout) {
            Ok(example) => {
                self.buffer.push_front(example);
                false
            }
            Err(error) => error == RecvTimeoutError::Disconnected,
        }
    }
}
