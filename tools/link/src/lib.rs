//! The host side of a lexmote device: images, keys, updates, the protocol client and emulators.
//!
//! ```no_run
//! use lexmote_link::{Board, Connection, Image, KeyFolder};
//!
//! let keys = KeyFolder::new("keys");
//! keys.create_missing()?;
//! let board: &Board = "microbit".parse()?;
//! let image = Image::new(board, &std::fs::read("reviews.lxm")?, keys.public()?)?;
//!
//! let mut device = Connection::fresh(&image)?; // in QEMU; or `Connection::port("/dev/ttyACM0")`
//! println!("{:?}", device.client.verdict(b"Lovely coffee")?.answer());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod chip;
mod client;
mod connection;
mod emulator;
mod error;
mod image;
mod keys;
mod layout;
#[cfg(feature = "probe")]
pub mod probe;
mod pull;
mod transport;
mod uf2;
mod update;

pub use board::{BOARDS, Board};
pub use chip::Chip;
pub use client::{Client, DevicePrediction, DeviceTask, Mismatch};
pub use connection::Connection;
pub use emulator::Emulator;
pub use error::{Error, Resource, Result};
pub use image::Image;
pub use keys::{Key, KeyFolder};
pub use layout::Layout;
pub use pull::{PullSummary, pull_reviews};
pub use transport::Transport;
pub use uf2::decode_uf2_payloads;
pub use update::{GOLDEN_TEXTS, Update};
