//! The byte stream between the host and a device.

use std::io::{ErrorKind, Read, Write};
use std::time::Duration;

use crate::Result;
use crate::error::to_file_error;

/// The timeout of one read from a transport.
pub(crate) const READ_TIMEOUT: Duration = Duration::from_millis(100);

/// A bidirectional byte stream. A read without input must fail with a timeout error after a short
/// time.
pub trait Transport: Read + Write + Send {}

impl<T: Read + Write + Send> Transport for T {}

/// Opens the serial port `name` at 115,200 baud.
pub(crate) fn open_port(name: &str) -> Result<Box<dyn Transport>> {
    // A Pico sends nothing while DTR is low.
    let port = serialport::new(name, 115_200).timeout(READ_TIMEOUT).dtr_on_open(true).open();
    let port = port
        .map_err(|error| to_file_error(name.as_ref())(format!("{error}; {}", get_hint(&error))))?;
    Ok(Box::new(port))
}

/// Returns advice for `error`: how to get permission, or which ports exist.
fn get_hint(error: &serialport::Error) -> String {
    if cfg!(target_os = "linux")
        && error.kind == serialport::ErrorKind::Io(ErrorKind::PermissionDenied)
    {
        return "join the group that owns it (`sudo usermod -aG dialout $USER`; `uucp` on Arch) and log in again".into();
    }
    let ports = serialport::available_ports().unwrap_or_default().into_iter();
    let usb_port_names: Vec<String> =
        ports.map(|port| port.port_name).filter(|name| !name.contains("ttyS")).collect();
    if usb_port_names.is_empty() {
        "no USB serial port was found".into()
    } else {
        format!("the ports are {}", usb_port_names.join(", "))
    }
}
