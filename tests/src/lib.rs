//! Fixtures and mocks for the end-to-end tests. Run the tests with `cargo xtask test`.

pub mod cli;
pub mod device;
pub mod example;
pub mod flash;
pub mod kiosk;
pub mod synthetic;
pub mod uart;
