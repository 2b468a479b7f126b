//! A USB serial port (CDC-ACM). The controller refuses packets until the last one has been read, so
//! no input is lost while the main loop is busy, and no interrupt is needed.

use core::convert::Infallible;

use embedded_io::{ErrorType, Read, ReadReady, Write};
use rp2040_hal::usb::UsbBus;
use usb_device::bus::UsbBusAllocator;
use usb_device::device::{StringDescriptors, UsbDevice, UsbDeviceBuilder, UsbVidPid};
use usbd_serial::{SerialPort, USB_CLASS_CDC};

/// The ids of a Pico's USB serial port in Raspberry Pi's SDK.
const USB_IDS: UsbVidPid = UsbVidPid(0x2E8A, 0x000A);
/// Time for which a write waits for a host that has opened the port and does not read.
const WRITE_TIMEOUT_MICROS: u32 = 2_000_000;

pub struct UsbSerial<'a> {
    device: UsbDevice<'a, UsbBus>,
    port: SerialPort<'a, UsbBus>,
    read_micros: fn() -> u32,
    next_byte: Option<u8>,
    /// Whether the last write timed out. Writes then do not wait, until one succeeds.
    is_host_stalled: bool,
}

impl<'a> UsbSerial<'a> {
    /// Attaches to `bus` as a device with `serial_number`. `read_micros` returns the time.
    pub fn new(
        bus: &'a UsbBusAllocator<UsbBus>,
        serial_number: &'a str,
        read_micros: fn() -> u32,
    ) -> Self {
        let port = SerialPort::new(bus);
        let strings = StringDescriptors::default().product("lexmote").serial_number(serial_number);
        let device = UsbDeviceBuilder::new(bus, USB_IDS)
            .strings(&[strings])
            .and_then(|builder| builder.max_packet_size_0(64))
            .unwrap()
            .device_class(USB_CLASS_CDC)
            .build();
        Self { device, port, read_micros, next_byte: None, is_host_stalled: false }
    }

    fn poll(&mut self) {
        self.device.poll(&mut [&mut self.port]);
    }

    /// Repeats `operation` until it returns true, the host closes the port, or the timeout expires.
    ///
    /// Nothing is sent while DTR is low: a terminal driver would echo that output back as input when
    /// the port is next opened.
    fn retry_output(&mut self, mut operation: impl FnMut(&mut SerialPort<'a, UsbBus>) -> bool) {
        let start_micros = (self.read_micros)();
        while self.port.dtr() {
            if operation(&mut self.port) {
                self.is_host_stalled = false;
                return;
            }
            self.is_host_stalled |=
                (self.read_micros)().wrapping_sub(start_micros) > WRITE_TIMEOUT_MICROS;
            self.poll();
            if self.is_host_stalled {
                return;
            }
        }
    }
}

impl ErrorType for UsbSerial<'_> {
    type Error = Infallible;
}

impl ReadReady for UsbSerial<'_> {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        self.poll();
        let mut byte = [0];
        if self.next_byte.is_none() && self.port.read(&mut byte) == Ok(1) {
            self.next_byte = Some(byte[0]);
        }
        Ok(self.next_byte.is_some())
    }
}

impl Read for UsbSerial<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        let Some(first) = buffer.first_mut() else { return Ok(0) };
        *first = loop {
            match self.next_byte.take() {
                Some(byte) => break byte,
                None => _ = self.read_ready(),
            }
        };
        Ok(1)
    }
}

/// Output that no host reads is discarded, as on a UART.
impl Write for UsbSerial<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        let Some(&first) = bytes.first() else { return Ok(0) };
        self.retry_output(|port| port.write(&[first]).is_ok());
        Ok(1)
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        self.retry_output(|port| port.flush().is_ok());
        Ok(())
    }
}
