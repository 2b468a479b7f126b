//! Recognises a board's chip by its identification registers.

use crate::{Error, Result};

/// The `CPUID` register, which every Cortex-M has. Bits 4 to 15 are the core's part number.
const CPUID: u64 = 0xE000_ED00;

/// A chip that a debug probe can flash.
#[derive(Debug)]
pub struct Chip {
    /// The chip's target name in probe-rs.
    pub name: &'static str,
    /// Appended to the error when a different chip is connected.
    hint: &'static str,
    /// In the order of reading: a register is read only if the earlier fields show that it exists.
    id_fields: &'static [IdField],
}

/// A bit field of a read-only register, and the values that the chip may have in it.
#[derive(Debug)]
struct IdField {
    description: &'static str,
    address: u64,
    mask: u32,
    expected: &'static [u32],
}

impl IdField {
    const fn core_part_number(expected: &'static [u32]) -> Self {
        Self { description: "core part number", address: CPUID, mask: 0xFFF0, expected }
    }

    const fn whole_word(description: &'static str, address: u64, expected: &'static [u32]) -> Self {
        Self { description, address, mask: !0, expected }
    }
}

pub(crate) static NRF51822: Chip = Chip {
    name: "nRF51822_xxAA",
    hint: "a micro:bit v2 is the board microbit-v2",
    id_fields: &[
        IdField::core_part_number(&[0xC20]),
        // `FICR.CODEPAGESIZE` and `FICR.CODESIZE`.
        IdField::whole_word("flash page size", 0x1000_0010, &[1024]),
        IdField::whole_word("flash page count", 0x1000_0014, &[256]),
    ],
};

pub(crate) static NRF52833: Chip = Chip {
    name: "nRF52833_xxAA",
    hint: "a micro:bit v1 is the board microbit",
    id_fields: &[
        IdField::core_part_number(&[0xC24]),
        // `FICR.INFO.PART`.
        IdField::whole_word("part code", 0x1000_0100, &[0x52833]),
    ],
};

pub(crate) static RP2040: Chip = Chip {
    name: "RP2040",
    hint: "the firmware does not run on the RP2350 of a Pico 2",
    id_fields: &[
        IdField::core_part_number(&[0xC60]),
        // `SYSINFO.CHIP_ID`, without the revision.
        IdField {
            description: "chip id",
            address: 0x4000_0000,
            mask: 0x0FFF_FFFF,
            expected: &[0x2927],
        },
    ],
};

pub(crate) static STM32F407: Chip = Chip {
    name: "STM32F407VG",
    hint: "the firmware needs an STM32F405, F407, F415 or F417 with 1 MiB of flash",
    id_fields: &[
        IdField::core_part_number(&[0xC24]),
        // `DBGMCU_IDCODE`. Revision A reports 0x411, the id of the STM32F2, which has another core.
        IdField {
            description: "device id",
            address: 0xE004_2000,
            mask: 0xFFF,
            expected: &[0x413, 0x411],
        },
        // The half-word at 0x1FFF_7A22.
        IdField {
            description: "flash size in KiB",
            address: 0x1FFF_7A20,
            mask: 0xFFFF_0000,
            expected: &[1024],
        },
    ],
};

impl Chip {
    /// Checks that the target is this chip. `read_word` reads 32 bits from the target's memory.
    ///
    /// # Errors
    ///
    /// [`Error::Probe`], naming the first field that differs or cannot be read.
    pub fn verify_id(&self, mut read_word: impl FnMut(u64) -> Result<u32>) -> Result<()> {
        for &IdField { description, address, mask, expected } in self.id_fields {
            let cause = match read_word(address).map(|word| (word & mask) >> mask.trailing_zeros())
            {
                Ok(value) if expected.contains(&value) => continue,
                Ok(value) => format!("is {value:#x}, and {:#x} was expected", expected[0]),
                Err(error) => format!("cannot be read ({error})"),
            };
            return Err(Error::Probe(format!(
                "the connected chip is not an {}: its {description} at {address:#010x} {cause}; {}",
                self.name, self.hint
            )));
        }
        Ok(())
    }
}
