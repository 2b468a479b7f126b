//! The C API of lexmote. The caller owns all memory, and the library never allocates.
//!
//! Every function has the same safety contract: its pointers must be valid, and each handle must
//! have been initialized by a successful call and not moved since.

#![cfg_attr(target_os = "none", no_std)]
#![allow(
    unsafe_code,
    clippy::missing_safety_doc,
    reason = "the crate documentation states the safety contract"
)]

mod answer;
mod handle;
mod predictions;
mod scoring;
#[cfg(feature = "slots")]
mod slots;
mod status;
mod tasks;

/// Halts. Scoring cannot panic, and the slot functions panic only if a flash area violates its
/// contract.
#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
