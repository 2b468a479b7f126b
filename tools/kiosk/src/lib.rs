//! A feedback kiosk: a web server with a customer's page, an owner's page and one data directory.
//!
//! ```
//! use lexmote_kiosk::{Folders, Kiosk, Network, Server};
//!
//! let directory = tempfile::tempdir()?;
//! let kiosk = Kiosk::open(&Folders::at(directory.path()))?;
//! let server = Server::bind(kiosk, Network::on("127.0.0.1:0".parse()?))?;
//! assert!(server.customer_urls()[0].starts_with("http://127.0.0.1:"));
//! // `server.run()` then serves until the process ends.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod alert;
mod analytics;
mod calendar;
mod directories;
mod error;
mod kiosk;
mod locale;
mod maintenance;
mod models;
mod names;
mod retrain;
mod review;
mod sheets;
mod significance;
mod station;
mod store;
mod string_enum;
mod summary;
mod terms;
#[cfg(test)]
mod tests;
mod topics;
mod web;

pub use access::set_passphrase;
pub use directories::Folders;
pub use error::{Error, Result};
pub use kiosk::Kiosk;
pub use locale::{LocaleError, Message};
pub use web::{Network, Server};
