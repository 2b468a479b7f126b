//! The processors that the prebuilt libraries support, and the QEMU machines that emulate them.

use lexmote_export::prebuilt::{RV32IMC, THUMBV6M, THUMBV7EM_HARD_FLOAT, THUMBV7M};

#[derive(Clone, Copy)]
pub struct Processor {
    /// GCC's options.
    pub flags: &'static str,
    /// The Rust target of the library that suits `flags`.
    pub target: &'static str,
    /// QEMU's options.
    pub machine: &'static str,
}

pub const MAIN_PROCESSORS: [Processor; 3] = [
    Processor::new("-mcpu=cortex-m0 -mthumb", THUMBV6M, "-M microbit"),
    Processor::new(
        "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16",
        THUMBV7EM_HARD_FLOAT,
        "-M mps2-an386",
    ),
    Processor::new(
        "-march=rv32imc -mabi=ilp32",
        RV32IMC,
        "-M virt -bios none -cpu rv32,a=off,f=off,d=off",
    ),
];

pub const OTHER_PROCESSORS: [Processor; 7] = [
    Processor::new("-mcpu=cortex-m3 -mthumb", THUMBV7M, "-M mps2-an385"),
    Processor::new("-mcpu=cortex-m4 -mthumb -mfloat-abi=soft", THUMBV7M, "-M mps2-an386"),
    Processor::new("-mcpu=cortex-m7 -mthumb -mfloat-abi=soft", THUMBV7M, "-M mps2-an500"),
    Processor::new(
        "-mcpu=cortex-m7 -mthumb -mfloat-abi=hard -mfpu=fpv5-d16",
        THUMBV7EM_HARD_FLOAT,
        "-M mps2-an500",
    ),
    Processor::new(
        "-mcpu=cortex-m33 -mthumb -mfloat-abi=softfp -mfpu=fpv5-sp-d16",
        THUMBV7M,
        "-M mps2-an505",
    ),
    Processor::new(
        "-mcpu=cortex-m33 -mthumb -mfloat-abi=hard -mfpu=fpv5-sp-d16",
        THUMBV7EM_HARD_FLOAT,
        "-M mps2-an505",
    ),
    Processor::new("-march=rv32imac -mabi=ilp32", RV32IMC, "-M virt -bios none"),
];

pub fn list_one_processor_per_target() -> impl Iterator<Item = &'static Processor> {
    MAIN_PROCESSORS.iter().chain(&OTHER_PROCESSORS[..1])
}

impl Processor {
    const fn new(flags: &'static str, target: &'static str, machine: &'static str) -> Self {
        Self { flags, target, machine }
    }

    pub fn get_compiler(&self) -> &'static str {
        if self.target == RV32IMC { "riscv64-unknown-elf-gcc" } else { "arm-none-eabi-gcc" }
    }

    pub fn get_emulator(&self) -> &'static str {
        if self.target == RV32IMC { "qemu-system-riscv32" } else { "qemu-system-arm" }
    }

    /// Returns the addresses of the machine's code and of its RAM.
    pub fn get_memory_map(&self) -> (u32, u32) {
        match self.machine {
            _ if self.target == RV32IMC => (0x8000_0000, 0x8010_0000),
            // This machine starts in the secure state.
            "-M mps2-an505" => (0x1000_0000, 0x3800_0000),
            _ => (0, 0x2000_0000),
        }
    }
}
