//! A measurement harness: semihosted files, a timer, and stack usage.
//!
//! The file `texts` holds each text's length followed by its bytes. The file `results` receives
//! each text's scores and probability, then the timer ticks and the bytes of RAM. Every number is
//! 32 bits, little-endian.

#![no_std]

use nrf51_hal::pac::{Peripherals, TIMER0};
use semihosting::fs::File;
use semihosting::io::{Read, Write};
use semihosting::process;

/// Returns the flash from the address at which the host loads its data to the end.
pub fn get_loaded_data() -> &'static [u8] {
    // SAFETY: this is flash, and nothing writes to it.
    unsafe { core::slice::from_raw_parts(0x10000 as *const u8, 0x30000) }
}

/// Prints `message`, and exits with status 1.
#[inline(never)]
pub fn exit_with_error(message: &str) -> ! {
    semihosting::eprintln!("{}", message);
    process::exit(1)
}

/// Reads texts from the host and writes results to it. Ticks are counted only between calls of its
/// methods, so host I/O is excluded.
pub struct Harness {
    texts: File,
    results: File,
    timer: TIMER0,
    start_tick: u32,
    tick_count: u64,
    remaining_len: usize,
    chunk: [u8; 1024],
}

impl Harness {
    /// Opens the files and starts the timer.
    pub fn connect() -> Self {
        let timer = Peripherals::take().unwrap().TIMER0;
        timer.bitmode.write(|w| w.bitmode()._32bit());
        // SAFETY: both values are in the registers' ranges.
        timer.prescaler.write(|w| unsafe { w.bits(0) });
        timer.tasks_start.write(|w| unsafe { w.bits(1) });
        let texts = File::open(c"texts").unwrap();
        let results = File::create(c"results").unwrap();
        Self {
            texts,
            results,
            timer,
            start_tick: 0,
            tick_count: 0,
            remaining_len: 0,
            chunk: [0; 1024],
        }
    }

    #[inline(always)]
    fn read_timer(&self) -> u32 {
        // SAFETY: writing 1 triggers the task.
        self.timer.tasks_capture[0].write(|w| unsafe { w.bits(1) });
        self.timer.cc[0].read().bits()
    }

    /// Advances to the next text. Returns false at the end of the file.
    #[inline(never)]
    pub fn start_next_text(&mut self) -> bool {
        let mut length = [0; 4];
        let has_text = self.texts.read_exact(&mut length).is_ok();
        (self.remaining_len, self.start_tick) =
            (u32::from_le_bytes(length) as usize, self.read_timer());
        has_text
    }

    /// Reads the next chunk of the current text, or returns `None` at its end.
    #[inline(never)]
    pub fn read_chunk(&mut self) -> Option<&[u8]> {
        let len = Some(self.remaining_len.min(self.chunk.len())).filter(|&len| len > 0)?;
        self.tick_count += u64::from(self.read_timer().wrapping_sub(self.start_tick));
        self.texts.read_exact(&mut self.chunk[..len]).unwrap();
        (self.remaining_len, self.start_tick) = (self.remaining_len - len, self.read_timer());
        Some(&self.chunk[..len])
    }

    /// Writes the current text's `scores` and `probability`.
    #[inline(never)]
    pub fn write_result(&mut self, scores: &[i32], probability: u16) {
        self.tick_count += u64::from(self.read_timer().wrapping_sub(self.start_tick));
        scores.iter().for_each(|&score| self.write_u32(score as u32));
        self.write_u32(probability.into());
    }

    /// Writes the tick count and `ram_bytes`, and exits with status 0.
    pub fn finish(mut self, ram_bytes: usize) -> ! {
        for number in [self.tick_count as u32, (self.tick_count >> 32) as u32, ram_bytes as u32] {
            self.write_u32(number);
        }
        process::exit(0)
    }

    fn write_u32(&mut self, number: u32) {
        self.results.write_all(&number.to_le_bytes()).unwrap();
    }
}

/// Runs `workload`, and returns its peak stack usage in bytes, measured by stack painting.
#[inline(never)]
pub fn measure_peak_stack(workload: &mut dyn FnMut()) -> usize {
    const PAINT_PATTERN: u32 = 0xC5C5_C5C5;
    const PAINTED_WORD_COUNT: usize = 2048;
    let stack_pointer = cortex_m::register::msp::read() as *mut u32;
    let mut depth = PAINTED_WORD_COUNT;
    // SAFETY: these words are RAM below the stack pointer, and no interrupt is enabled.
    unsafe {
        while depth > 0 {
            stack_pointer.sub(depth).write_volatile(PAINT_PATTERN);
            depth -= 1;
        }
        workload();
        (1..=PAINTED_WORD_COUNT)
            .rfind(|&depth| stack_pointer.sub(depth).read_volatile() != PAINT_PATTERN)
            .unwrap_or(0)
            * 4
    }
}
