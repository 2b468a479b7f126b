//! Firmware, keys and a model, laid out for a board.

use ihex::Record;
use lexmote_device::Mode;
use lexmote_device::protocol::Keys;
use lexmote_device::store::Config;

use crate::{Board, Error, Layout, Result, uf2};

/// The data that flashing writes. It ends before the second slot, so the state and the log are
/// preserved.
pub struct Image {
    /// The target board.
    pub board: &'static Board,
    /// The board's flash layout.
    pub layout: Layout,
    /// Each segment's flash offset and bytes, in ascending order.
    segments: [(usize, Vec<u8>); 3],
}

impl Image {
    /// Creates an image for `board` with `model` in the first slot and the owner's `keys`. The
    /// active model decides the device's mode.
    ///
    /// # Errors
    ///
    /// Any error of [`Board::validate_model`].
    pub fn new(board: &'static Board, model: &[u8], keys: Keys) -> Result<Self> {
        Self::with_mode(board, model, keys, None)
    }

    /// Creates an image as [`Self::new`] does. If `mode` is `Some`, the device keeps that mode with
    /// every model.
    ///
    /// # Errors
    ///
    /// Any error of [`Board::validate_model`].
    pub fn with_mode(
        board: &'static Board,
        model: &[u8],
        keys: Keys,
        mode: Option<Mode>,
    ) -> Result<Self> {
        board.validate_model(model)?;
        let layout = board.read_layout()?;
        let segments = [
            (0, layout.code.clone()),
            (layout.config.start, Self::create_config_page(keys, mode)),
            (layout.slot.start, model.into()),
        ];
        Ok(Self { board, layout, segments })
    }

    /// Encodes the start of a configuration page with `keys`, a new random salt, and the fixed
    /// `mode`, if any.
    pub fn create_config_page(keys: Keys, mode: Option<Mode>) -> Vec<u8> {
        Config { keys, salt: crate::keys::generate_random_u64(), mode }.encode_page().into()
    }

    /// Iterates over each segment's address and bytes. Only the pages that they touch may be
    /// erased.
    pub fn segments(&self) -> impl Iterator<Item = (u64, &[u8])> {
        self.segments
            .iter()
            .map(|(offset, bytes)| (self.layout.base_address + *offset as u64, &bytes[..]))
    }

    /// Returns a raw binary from the start of flash to the end of the model, with `0xFF` between
    /// the segments.
    pub fn to_bin(&self) -> Vec<u8> {
        let mut bin = Vec::new();
        for (offset, bytes) in &self.segments {
            bin.resize(*offset, 0xFF);
            bin.extend(bytes);
        }
        bin
    }

    /// Returns the image in Intel HEX format.
    pub fn to_hex(&self) -> String {
        let mut records = Vec::new();
        let mut current_upper_address = None;
        for (address, bytes) in self.segments() {
            for (address, value) in (address..).step_by(16).zip(bytes.chunks(16)) {
                let upper_address = (address >> 16) as u16;
                if current_upper_address.replace(upper_address) != Some(upper_address) {
                    records.push(Record::ExtendedLinearAddress(upper_address));
                }
                records.push(Record::Data { offset: address as u16, value: value.into() });
            }
        }
        records.push(Record::EndOfFile);
        ihex::create_object_file_representation(&records)
            .expect("each record has at most 16 bytes, and only the last is EndOfFile")
    }

    /// Returns the image in UF2 format, for a bootloader that appears as a USB drive.
    ///
    /// # Errors
    ///
    /// [`Error::NoUf2Bootloader`] if the board has no such bootloader.
    pub fn to_uf2(&self) -> Result<Vec<u8>> {
        let family_id =
            self.board.uf2_family_id.ok_or(Error::NoUf2Bootloader { board: self.board.name })?;
        Ok(uf2::encode_segments(self.segments(), family_id))
    }

    /// Returns the complete flash contents after flashing. `flash` is the previous contents, or
    /// empty for a new chip.
    pub fn apply_to(&self, mut flash: Vec<u8>) -> Vec<u8> {
        let bin = self.to_bin();
        flash.resize(self.layout.flash_len, 0xFF);
        flash[..self.layout.slot.end].fill(0xFF);
        flash[..bin.len()].copy_from_slice(&bin);
        flash
    }
}
