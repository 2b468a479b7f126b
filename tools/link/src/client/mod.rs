//! The protocol client, over any [`Transport`].

mod classify;
mod exchange;
mod owner;
mod predict;

use std::time::Duration;

pub use classify::Mismatch;
use lexmote_device::protocol::frame::{Demultiplexer, MAX_RESPONSE_LEN};
use lexmote_device::protocol::{Counters, Info, Request, Response};
use lexmote_device::{Mode, Refusal};
pub use predict::{DevicePrediction, DeviceTask};

use crate::{Error, Result, Transport};

/// The host side of the protocol. It retransmits a request until it is answered, and the device
/// executes each request once.
pub struct Client {
    transport: std::io::BufReader<Box<dyn Transport>>,
    demultiplexer: Box<Demultiplexer<MAX_RESPONSE_LEN>>,
    request_id: u32,
    /// The body of the last response.
    response_body: Vec<u8>,
    /// Time without a response after which a request is retransmitted.
    pub retry_interval: Duration,
    /// Time without a response after which a request fails with [`Error::Timeout`].
    pub timeout: Duration,
}

impl Client {
    /// Creates a client on `transport`, without sending anything.
    pub fn new(transport: Box<dyn Transport>) -> Self {
        Self {
            transport: std::io::BufReader::new(transport),
            demultiplexer: Box::default(),
            request_id: crate::keys::generate_random_u64() as u32,
            response_body: Vec::new(),
            retry_interval: Duration::from_secs(1),
            timeout: Duration::from_secs(10),
        }
    }

    /// Requests the device's identity, models, keys and log status.
    ///
    /// # Errors
    ///
    /// Any error of [`Self::send_request`].
    pub fn get_info(&mut self) -> Result<Info<'_>> {
        let Response::Info(info) = self.send_request(&Request::Info)? else {
            return Err(Error::Protocol);
        };
        Ok(info)
    }

    /// Requests the device's current mode.
    ///
    /// # Errors
    ///
    /// Any error of [`Self::send_request`].
    pub fn get_mode(&mut self) -> Result<Mode> {
        match self.send_request(&Request::Mode) {
            Ok(Response::Mode(mode)) => Ok(mode),
            Ok(_) => Err(Error::Protocol),
            // The firmware of release 0.1.0 has no other mode.
            Err(Error::Refused(Refusal::InvalidRequest)) => Ok(Mode::Kiosk),
            Err(error) => Err(error),
        }
    }

    /// Requests the totals of the reviews in the log that the active model classified.
    ///
    /// # Errors
    ///
    /// Any error of [`Self::send_request`].
    pub fn get_counters(&mut self) -> Result<Counters<'_>> {
        let Response::Counters(counters) = self.send_request(&Request::Counters)? else {
            return Err(Error::Protocol);
        };
        Ok(counters)
    }
}
