//! Runs `plain.c` in the measurement harness. It reports each text's class index instead of a
//! probability.

#![no_std]
#![no_main]

use gauge::Harness;

unsafe extern "C" {
    fn plain_classify(table: *const u8, text: *const u8, len: usize) -> u16;
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut harness = Harness::connect();
    while harness.start_next_text() {
        // Texts are no longer than one chunk.
        let text = harness.read_chunk().unwrap_or_default();
        // SAFETY: the host loaded a table, and the pointer and length come from one slice.
        let class =
            unsafe { plain_classify(gauge::get_loaded_data().as_ptr(), text.as_ptr(), text.len()) };
        harness.write_result(&[], class);
    }
    harness.finish(0)
}
