//! Checks that unauthenticated input cannot crash a device or change its model.
//!
//! The input is split at each `0xFF`. The segments alternate between the body of a frame with a
//! valid checksum and raw serial bytes.

#![no_main]

use embedded_io::{ErrorKind, ErrorType, Read, ReadReady, Write};
use lexmote_device::protocol::Response;
use lexmote_device::protocol::frame::{Frame, encode_frame};
use lexmote_device::{Device, Instrumentation};
use lexmote_tests::example::MODEL;
use lexmote_tests::flash::MockFlash;

/// A serial port that returns an error once its input is exhausted.
struct MockSerial(std::vec::IntoIter<u8>);

impl ErrorType for MockSerial {
    type Error = ErrorKind;
}

impl ReadReady for MockSerial {
    fn read_ready(&mut self) -> Result<bool, ErrorKind> {
        Ok(true)
    }
}

impl Read for MockSerial {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        buffer[0] = self.0.next().ok_or(ErrorKind::BrokenPipe)?;
        Ok(1)
    }
}

impl Write for MockSerial {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        Ok(())
    }
}

fn encode_test_frame(id: usize, body: &[u8]) -> Vec<u8> {
    let mut buffer = vec![0; body.len() + 16];
    let frame_bytes = Frame::build(id as u32 / 4, &UnprefixedBytes(body), &mut buffer).unwrap();
    encode_frame(frame_bytes).collect()
}

/// Bytes that serialize without a length prefix.
struct UnprefixedBytes<'a>(&'a [u8]);

impl serde::Serialize for UnprefixedBytes<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeTuple;
        let mut tuple = serializer.serialize_tuple(self.0.len())?;
        self.0.iter().try_for_each(|byte| tuple.serialize_element(byte))?;
        tuple.end()
    }
}

static FLASHED_CHIP: std::sync::LazyLock<MockFlash> =
    std::sync::LazyLock::new(|| MockFlash::new(MODEL, lexmote_tests::device::get_public_keys(), 0));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let segments = input.split(|&byte| byte == 0xFF).enumerate();
    let serial_bytes = segments.flat_map(|(index, segment)| {
        if index % 2 == 0 { encode_test_frame(index, segment) } else { segment.into() }
    });
    let chip = FLASHED_CHIP.fork(None, 0);
    let serial = MockSerial(serial_bytes.collect::<Vec<_>>().into_iter());
    let store = chip.open_store(7);
    let log = chip.open_log();
    let gauges = Instrumentation::default();
    Device { board: "mock", store, log, serial, panel: (), instrumentation: gauges }.run();
    assert!(chip.open_store(7).split().0.is_some_and(|model| model.starts_with(MODEL)));
    // Also fuzz the host's response decoder.
    _ = postcard::from_bytes::<Response<'_, Vec<i32>>>(input);
});
