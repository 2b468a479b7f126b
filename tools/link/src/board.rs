//! The boards whose firmware ships with lexmote.

use std::str::FromStr;

use lexmote_core::Model;
use lexmote_device::protocol::{MAX_CLASSES, MAX_SCRATCH_LEN};

use crate::chip::{Chip, NRF51822, NRF52833, RP2040, STM32F407};
use crate::{Error, Layout, Resource, Result};

/// Bytes of a slot that are reserved for an update's golden texts.
const GOLDEN_RESERVE_LEN: usize = 2 << 10;

/// An emulator and its machine model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Machine {
    QemuMicrobit,
    QemuVirt,
    RenodeNrf52833,
    RenodeStm32f4,
    Rp2040js,
}

/// A supported board and its firmware.
#[derive(Debug)]
pub struct Board {
    /// The name that selects it.
    pub name: &'static str,
    /// The Rust target triple.
    pub target: &'static str,
    /// The chip, or `None` if the board exists only in an emulator.
    pub chip: Option<&'static Chip>,
    /// The firmware's ELF file, built by `cargo xtask generate`.
    pub elf: &'static [u8],
    /// The family id in the UF2 files that the board's bootloader accepts, if it has one.
    pub uf2_family_id: Option<u32>,
    pub(crate) machine: Option<Machine>,
}

/// Every supported board.
pub static BOARDS: [Board; 5] = [
    Board {
        name: "microbit",
        target: "thumbv6m-none-eabi",
        chip: Some(&NRF51822),
        elf: include_bytes!("../images/microbit.elf"),
        uf2_family_id: None,
        machine: Some(Machine::QemuMicrobit),
    },
    Board {
        name: "microbit-v2",
        target: "thumbv7em-none-eabihf",
        chip: Some(&NRF52833),
        elf: include_bytes!("../images/microbit-v2.elf"),
        uf2_family_id: None,
        machine: Some(Machine::RenodeNrf52833),
    },
    Board {
        name: "pico",
        target: "thumbv6m-none-eabi",
        chip: Some(&RP2040),
        elf: include_bytes!("../images/pico.elf"),
        uf2_family_id: Some(0xE48B_FF56),
        machine: Some(Machine::Rp2040js),
    },
    Board {
        name: "stm32f4",
        target: "thumbv7em-none-eabihf",
        chip: Some(&STM32F407),
        elf: include_bytes!("../images/stm32f4.elf"),
        uf2_family_id: None,
        machine: Some(Machine::RenodeStm32f4),
    },
    Board {
        name: "rv32-virt",
        target: "riscv32imc-unknown-none-elf",
        chip: None,
        elf: include_bytes!("../images/rv32-virt.elf"),
        uf2_family_id: None,
        machine: Some(Machine::QemuVirt),
    },
];

impl Board {
    /// Reads the flash layout from the firmware.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidFirmware`] if the firmware has no valid layout.
    pub fn read_layout(&self) -> Result<Layout> {
        Layout::read(self.elf)
    }

    /// Returns the size in bytes of the largest model that the board can be flashed or updated
    /// with.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidFirmware`] if the firmware has no valid layout.
    pub fn get_model_budget(&self) -> Result<usize> {
        Ok(self.read_layout()?.slot.len() - GOLDEN_RESERVE_LEN)
    }

    /// Checks that the firmware can run `model`.
    ///
    /// # Errors
    ///
    /// [`Error::Model`] if `model` is invalid, and [`Error::ModelTooLarge`] if its size, class
    /// count or scratch length exceeds the board's limit.
    pub fn validate_model(&self, model: &[u8]) -> Result<()> {
        let loaded_model = Model::load(model)?;
        let limits = [
            (Resource::FileSize, model.len(), self.get_model_budget()?),
            (Resource::Classes, loaded_model.class_count(), MAX_CLASSES),
            (Resource::Scratch, loaded_model.scratch_len(), MAX_SCRATCH_LEN),
        ];
        for (resource, required, capacity) in limits {
            if required > capacity {
                return Err(Error::ModelTooLarge {
                    board: self.name,
                    resource,
                    required,
                    capacity,
                });
            }
        }
        Ok(())
    }
}

impl FromStr for &'static Board {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let board = BOARDS.iter().find(|board| board.name.eq_ignore_ascii_case(name));
        board.ok_or_else(|| Error::UnknownBoard {
            names: BOARDS.iter().map(|board| board.name).collect(),
        })
    }
}
