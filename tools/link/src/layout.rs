//! The flash layout, read from a firmware's ELF file.

use std::ops::Range;

use object::elf::PT_LOAD;
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSymbol};

use crate::{Error, Result};

/// A board's flash layout. The ranges are offsets from [`Self::base_address`].
#[derive(Clone, Debug)]
pub struct Layout {
    /// The address of the first byte of flash.
    pub base_address: u64,
    /// The length of the flash, in bytes.
    pub flash_len: usize,
    /// The firmware binary, which is written at offset zero.
    pub code: Vec<u8>,
    /// Bytes of RAM that the firmware's statics take.
    pub static_ram_bytes: u64,
    /// The configuration page.
    pub config: Range<usize>,
    /// The first model slot.
    pub slot: Range<usize>,
    /// The review log.
    pub log: Range<usize>,
}

impl Layout {
    /// Reads the symbols that a board's `layout.x` defines from `elf`.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidFirmware`] if a symbol is missing, or the firmware overlaps the configuration
    /// page.
    pub fn read(elf: &[u8]) -> Result<Self> {
        let parse = || {
            let file = ElfFile32::<LittleEndian>::parse(elf).ok()?;
            let get_address = |name: &str| Some(file.symbol_by_name(name)?.address());
            let base = get_address("__lexmote_flash")?;
            let get_offset =
                |name| Some(get_address(&format!("__lexmote_{name}"))?.checked_sub(base)? as usize);
            let config_offset = get_offset("config")?;
            let slot_offset = get_offset("slot_a")?;
            let flash_len = get_offset("end")?;
            Some(Self {
                base_address: base,
                flash_len,
                code: join_segments(&file, config_offset)?,
                static_ram_bytes: get_address("__sheap")? - get_address("__sdata")?,
                config: config_offset..slot_offset,
                slot: slot_offset..get_offset("slot_b")?,
                log: get_offset("log")?..flash_len,
            })
        };
        parse().ok_or(Error::InvalidFirmware { part: "flash layout" })
    }
}

/// Joins the loadable segments of `file`, from the lowest address on. Returns `None` if they span
/// more than `max_len` bytes.
fn join_segments(file: &ElfFile32<'_, LittleEndian>, max_len: usize) -> Option<Vec<u8>> {
    let load_headers =
        file.elf_program_headers().iter().filter(|header| header.p_type(LittleEndian) == PT_LOAD);
    let segments = load_headers.map(|header| {
        Some((header.p_paddr(LittleEndian), header.data(LittleEndian, file.data()).ok()?))
    });
    let mut segments: Vec<(u32, &[u8])> = segments.collect::<Option<_>>()?;
    segments.retain(|segment| !segment.1.is_empty());
    let start = segments.iter().map(|segment| segment.0).min()?;
    let mut code = vec![0xFF; max_len];
    let mut end = 0;
    for (address, bytes) in segments {
        let offset = (address - start) as usize;
        code.get_mut(offset..offset + bytes.len())?.copy_from_slice(bytes);
        end = end.max(offset + bytes.len());
    }
    code.truncate(end);
    Some(code)
}
