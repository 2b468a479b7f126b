//! The board-independent firmware of a lexmote device. It needs no allocator and no `std`.
//!
//! A [`Device`] is a complete review kiosk or classifier on a serial port. Custom firmware with
//! another transport needs only the [`Store`](store::Store), for model slots that survive a power
//! cut:
//!
//! ```
//! use lexmote_device::flash::Area;
//! use lexmote_device::store::{HEADER_LEN, Store};
//! use lexmote_device::Refusal;
//!
//! /// `file` comes from `lexmote sign`, over any transport, and may arrive in chunks.
//! fn install(store: &mut Store<impl Area>, file: &[u8]) -> Result<(), Refusal> {
//!     let (header, body) = file.split_first_chunk::<HEADER_LEN>().ok_or(Refusal::NotAnUpdate)?;
//!     let (_active_model, mut updater) = store.split();
//!     let resume = updater.begin(header)?;
//!     updater.write(resume, &body[resume as usize..])?;
//!     updater.commit(&mut [0; 8])
//! }
//! ```

#![no_std]

/// Logs with defmt if that feature is enabled, and otherwise discards the arguments.
macro_rules! log_event {
    ($level:ident, $format:literal $(, $value:expr)*) => {{
        #[cfg(feature = "defmt")]
        defmt::$level!($format $(, $value)*);
        #[cfg(not(feature = "defmt"))]
        let _ = ($(&$value,)*);
    }};
}

pub mod flash;
pub mod kiosk;
pub mod log;
mod mode;
pub mod protocol;
mod refusal;
mod server;
pub mod store;
pub mod uart;

pub use mode::Mode;
pub use refusal::Refusal;
pub use server::{Device, Instrumentation};

/// The CRC-32 of frames, flash records, labels and golden scores.
static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
