//! The firmware's defmt log.

use std::time::Duration;

use defmt_decoder::{DecodeError, StreamDecoder, Table};
use object::{Object, ObjectSymbol};
use probe_rs::Session;
use probe_rs::rtt::Rtt;

use super::to_probe_error;
use crate::{Board, Error, Result};

/// The defmt table and RTT address needed to decode one firmware's log.
pub struct LogDecoder {
    table: Table,
    /// The address of the firmware's RTT control block.
    pub rtt_address: u64,
}

impl LogDecoder {
    /// Creates a decoder for the firmware of `board`.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidFirmware`] if the firmware has no valid defmt table or RTT control block.
    pub fn new(board: &Board) -> Result<Self> {
        let find_address =
            || Some(object::File::parse(board.elf).ok()?.symbol_by_name("_SEGGER_RTT")?.address());
        // The defmt parser needs aligned bytes, which a heap allocation provides.
        let table = Table::parse(&Vec::from(board.elf))
            .map_err(|_| Error::InvalidFirmware { part: "defmt table" })?;
        let table_and_address = table.zip(find_address());
        table_and_address
            .map(|(table, rtt_address)| Self { table, rtt_address })
            .ok_or(Error::InvalidFirmware { part: "log" })
    }

    /// Returns a function that takes the log's next bytes, and returns the lines that they
    /// complete.
    pub fn create_line_decoder(&self) -> impl FnMut(&[u8]) -> Vec<String> {
        let mut stream = self.table.new_stream_decoder();
        move |bytes| {
            stream.received(bytes);
            std::iter::from_fn(|| decode_next_line(&mut *stream)).collect()
        }
    }
}

fn decode_next_line(stream: &mut dyn StreamDecoder) -> Option<String> {
    match stream.decode() {
        Ok(frame) => Some(frame.display(false).to_string()),
        Err(DecodeError::Malformed) => {
            Some("(a message was overwritten, or is from other firmware)".into())
        }
        Err(DecodeError::UnexpectedEof) => None,
    }
}

/// Calls `on_line` with each log line of the running `board`, until an error occurs.
///
/// # Errors
///
/// [`Error::Probe`] if the probe fails, and [`Error::Io`] if `on_line` does.
pub fn follow_logs(
    session: &mut Session,
    board: &Board,
    mut on_line: impl FnMut(&str) -> std::io::Result<()>,
) -> Result<()> {
    let decoder = LogDecoder::new(board)?;
    let mut core = session.core(0).map_err(to_probe_error)?;
    let mut rtt = Rtt::attach_at(&mut core, decoder.rtt_address).map_err(to_probe_error)?;
    let channel =
        rtt.up_channel(0).ok_or_else(|| Error::Probe("the firmware has no log channel".into()))?;
    let mut decode_lines = decoder.create_line_decoder();
    let mut buffer = [0; 1024];
    loop {
        let read_len = channel.read(&mut core, &mut buffer).map_err(to_probe_error)?;
        decode_lines(&buffer[..read_len]).iter().try_for_each(|line| on_line(line))?;
        std::thread::sleep(Duration::from_millis(20));
    }
}
