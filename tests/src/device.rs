//! A complete device on mock flash, in a thread, behind a serial link that can corrupt bytes.

use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use embedded_io::ErrorKind;
use lexmote_device::kiosk::Panel;
use lexmote_device::protocol::Keys;
use lexmote_device::{Device, Instrumentation};
use lexmote_link::{Client, Key};

use crate::flash::MockFlash;

pub static WORKING_KEY: LazyLock<Key> = LazyLock::new(Key::generate);
pub static RECOVERY_KEY: LazyLock<Key> = LazyLock::new(Key::generate);

pub fn get_public_keys() -> Keys {
    Keys { working: WORKING_KEY.public_key(), recovery: RECOVERY_KEY.public_key() }
}

/// A running mock device and a client that is connected to it. The device stops when this is
/// dropped.
pub struct DeviceFixture {
    pub client: Client,
    /// Sends bytes directly to the device, without noise, as its keyboard would.
    pub keyboard: Sender<u8>,
    /// Every byte that the device has sent.
    pub sent_bytes: Arc<Mutex<Vec<u8>>>,
}

impl DeviceFixture {
    /// Starts a device on `flash`, with id 7, a reliable link and no panel.
    pub fn start(flash: &MockFlash) -> Self {
        Self::start_with(flash, 7, None, ())
    }

    /// Starts a device with `device_id` and `panel` on `flash`. With a `noise_interval`, on average
    /// one byte in that many is dropped, duplicated or corrupted, in each direction.
    pub fn start_with(
        flash: &MockFlash,
        device_id: u64,
        noise_interval: Option<u32>,
        panel: impl Panel + Send + 'static,
    ) -> Self {
        let (keyboard, from_host) = channel();
        let (to_host, from_device) = channel();
        let create_endpoint = |input, output, seed| Endpoint {
            input,
            output,
            noise_interval,
            rng: fastrand::Rng::with_seed(seed),
            pending_byte: None,
            sent_bytes: Arc::default(),
        };
        let serial = create_endpoint(from_host, to_host, 1);
        let sent_bytes = serial.sent_bytes.clone();
        let mut device = Device {
            board: "mock",
            store: flash.open_store(device_id),
            log: flash.open_log(),
            serial,
            panel,
            instrumentation: Instrumentation::default(),
        };
        std::thread::spawn(move || device.run());
        let mut client = Client::new(Box::new(create_endpoint(from_device, keyboard.clone(), 2)));
        client.retry_interval =
            Duration::from_millis(if noise_interval.is_some() { 10 } else { 5000 });
        client.timeout = Duration::from_secs(60);
        Self { client, keyboard, sent_bytes }
    }

    /// Types `keys`, and returns once the device has processed them.
    pub fn type_keys(&mut self, keys: impl AsRef<[u8]>) {
        keys.as_ref().iter().for_each(|&key| self.keyboard.send(key).unwrap());
        self.client.get_info().unwrap();
    }

    /// Returns the texts of the reviews that have not been cleared.
    pub fn read_texts(&mut self) -> Vec<String> {
        let mut texts = Vec::new();
        self.client.read_log(&WORKING_KEY, |review| texts.push(review.text.into())).unwrap();
        texts
    }
}

/// One end of the simulated serial link.
struct Endpoint {
    input: Receiver<u8>,
    output: Sender<u8>,
    noise_interval: Option<u32>,
    rng: fastrand::Rng,
    pending_byte: Option<u8>,
    sent_bytes: Arc<Mutex<Vec<u8>>>,
}

impl Endpoint {
    fn send(&mut self, bytes: &[u8]) -> usize {
        self.sent_bytes.lock().unwrap().extend(bytes);
        for &byte in bytes {
            let delivered = match self.noise_interval.map(|interval| self.rng.u32(..3 * interval)) {
                Some(0) => &[][..],
                Some(1) => &[byte, byte],
                Some(2) => &[byte ^ 1 << self.rng.u8(..8)],
                _ => &[byte],
            };
            delivered.iter().for_each(|&byte| _ = self.output.send(byte));
        }
        bytes.len()
    }
}

impl io::Read for Endpoint {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        buffer[0] =
            self.input.recv_timeout(Duration::from_millis(2)).map_err(|error| match error {
                RecvTimeoutError::Timeout => io::ErrorKind::TimedOut,
                RecvTimeoutError::Disconnected => io::ErrorKind::BrokenPipe,
            })?;
        Ok(1)
    }
}

impl io::Write for Endpoint {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(self.send(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl embedded_io::ErrorType for Endpoint {
    type Error = ErrorKind;
}

impl embedded_io::ReadReady for Endpoint {
    fn read_ready(&mut self) -> Result<bool, ErrorKind> {
        match self.input.try_recv() {
            Ok(byte) => self.pending_byte = Some(byte),
            // The device counts hundreds of empty polls for one pause.
            Err(std::sync::mpsc::TryRecvError::Empty) if fastrand::u8(..) == 0 => {
                std::thread::yield_now()
            }
            Err(std::sync::mpsc::TryRecvError::Empty) => {}
            Err(_) => return Err(ErrorKind::BrokenPipe),
        }
        Ok(self.pending_byte.is_some())
    }
}

impl embedded_io::Read for Endpoint {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        buffer[0] = self.pending_byte.take().expect("read_ready returned true");
        Ok(1)
    }
}

impl embedded_io::Write for Endpoint {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        Ok(self.send(bytes))
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        Ok(())
    }
}
