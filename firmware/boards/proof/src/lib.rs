//! A panic handler that cannot be linked. The optimizer removes it only if no code path reaches it.

#![no_std]

use core::hint::black_box;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn a_panic_is_reachable() -> !;
    }
    a_panic_is_reachable()
}

/// Returns a slice that is opaque to the optimizer.
pub fn get_opaque_bytes() -> &'static [u8] {
    let bytes: &[u8] = black_box(&[]);
    assert!(!cfg!(feature = "control") || bytes.is_empty());
    bytes
}
