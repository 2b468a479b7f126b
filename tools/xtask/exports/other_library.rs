//! Another Rust static library, whose panic handler and compiler builtins are global symbols.

#![no_std]

#[unsafe(no_mangle)]
extern "C" fn other_divide(dividend: u64, divisor: u64) -> u64 {
    (dividend / divisor) + (dividend as f32 * 0.5) as u64
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
