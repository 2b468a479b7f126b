//! A mock NOR flash whose power can be cut during any operation.

use std::sync::{Arc, Mutex, MutexGuard};

use lexmote_device::Mode;
use lexmote_device::flash::{Area, FlashError, WORD_LEN};
use lexmote_device::protocol::Keys;
use lexmote_device::store::{Areas, Store};
use lexmote_link::Image;

const PAGE_LEN: usize = 1024;
/// Page counts of the areas: the configuration, the two slots, the state and the log.
const PAGE_COUNTS: [usize; 5] = [1, 10, 10, 2, 4];
pub const SLOT_LEN: usize = PAGE_COUNTS[1] * PAGE_LEN;

/// The maximum times for which a chip's flash operations stall its processor.
#[derive(Clone, Copy)]
pub struct FlashTiming {
    pub erase_micros: u64,
    /// The time to write four bytes.
    pub write_micros: u64,
}

impl FlashTiming {
    pub const NRF51822: Self = Self { erase_micros: 22_300, write_micros: 46 };
    pub const NRF52833: Self = Self { erase_micros: 87_500, write_micros: 43 };
}

#[derive(Clone)]
pub struct FlashState {
    areas: [Vec<u8>; 5],
    /// For each word, whether it has been modified since its last complete erase.
    written_words: [Vec<bool>; 5],
    rng: fastrand::Rng,
    /// Operations that complete before the power cut, if there is one. The next is torn, and all
    /// later ones fail.
    pub operations_until_cut: Option<usize>,
    pub is_powered_off: bool,
    /// If set, writes and erases change nothing but report success.
    pub is_worn: bool,
    pub timing: FlashTiming,
    /// The time for which the operations so far would have stalled the processor.
    pub busy_micros: u64,
}

/// A shared handle to a mock flash chip.
#[derive(Clone)]
pub struct MockFlash(Arc<Mutex<FlashState>>);

impl MockFlash {
    /// Creates a chip that was never erased, and flashes `model` and `keys`. Its initial contents
    /// are zeros for an even `seed`, and random for an odd one.
    pub fn new(model: &[u8], keys: Keys, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut generate_byte = || if seed.is_multiple_of(2) { 0 } else { rng.u8(..) };
        let areas = PAGE_COUNTS
            .map(|page_count| (0..page_count * PAGE_LEN).map(|_| generate_byte()).collect());
        let written_words =
            PAGE_COUNTS.map(|page_count| vec![true; page_count * PAGE_LEN / WORD_LEN]);
        let flash = Self(Arc::new(Mutex::new(FlashState {
            areas,
            written_words,
            rng,
            operations_until_cut: None,
            is_powered_off: false,
            is_worn: false,
            timing: FlashTiming::NRF51822,
            busy_micros: 0,
        })));
        flash.flash_image(model, keys);
        flash
    }

    /// Writes `model` and `keys`, as a debug probe would.
    pub fn flash_image(&self, model: &[u8], keys: Keys) {
        self.flash_image_with_mode(model, keys, None);
    }

    /// Writes `model`, `keys` and the fixed `mode`, if any, as a debug probe would.
    pub fn flash_image_with_mode(&self, model: &[u8], keys: Keys, mode: Option<Mode>) {
        let state = &mut *self.lock_state();
        for (area_index, bytes) in
            [&Image::create_config_page(keys, mode)[..], model].into_iter().enumerate()
        {
            state.areas[area_index].fill(0xFF);
            state.areas[area_index][..bytes.len()].copy_from_slice(bytes);
            state.written_words[area_index].iter_mut().zip(0..).for_each(
                |(is_written, word_index)| *is_written = word_index * WORD_LEN < bytes.len(),
            );
        }
    }

    pub fn lock_state(&self) -> MutexGuard<'_, FlashState> {
        self.0.lock().unwrap()
    }

    /// Returns an independent chip with the same contents, whose power is cut after
    /// `operations_until_cut` operations. `seed` determines how that operation is torn.
    pub fn fork(&self, operations_until_cut: Option<usize>, seed: u64) -> Self {
        let rng = fastrand::Rng::with_seed(seed);
        Self(Arc::new(Mutex::new(FlashState {
            operations_until_cut,
            is_powered_off: false,
            rng,
            ..self.lock_state().clone()
        })))
    }

    /// Flips one bit of the model in `slot`.
    pub fn corrupt_slot(&self, slot: usize) {
        self.lock_state().areas[1 + slot][500] ^= 4;
    }

    fn get_area(&self, index: usize) -> MockArea {
        MockArea { flash: self.clone(), index, bytes: self.lock_state().areas[index].clone() }
    }

    pub fn open_store(&self, device_id: u64) -> Store<MockArea> {
        Store::open(
            Areas {
                config: self.get_area(0),
                slots: [self.get_area(1), self.get_area(2)],
                state: self.get_area(3),
            },
            device_id,
            1234,
        )
    }

    pub fn open_log(&self) -> lexmote_device::log::Log<MockArea> {
        lexmote_device::log::Log::open(self.get_area(4))
    }
}

pub struct MockArea {
    flash: MockFlash,
    index: usize,
    bytes: Vec<u8>,
}

impl MockArea {
    /// Changes the bytes at `offset` to `target`, or only some of their bits if the power is cut.
    fn apply_operation(
        &mut self,
        offset: usize,
        target: &[u8],
        is_erase: bool,
    ) -> Result<(), FlashError> {
        let state = &mut *self.flash.lock_state();
        if state.is_powered_off {
            return Err(FlashError);
        }
        let FlashTiming { erase_micros, write_micros } = state.timing;
        state.busy_micros +=
            if is_erase { erase_micros } else { write_micros * target.len() as u64 / 4 };
        state.is_powered_off = state.operations_until_cut == Some(0);
        state.operations_until_cut =
            state.operations_until_cut.and_then(|count| count.checked_sub(1));
        let tear_mode = state.rng.u8(..5);
        let torn_index = state.rng.usize(..target.len());
        for (index, &target) in target.iter().enumerate().filter(|_| !state.is_worn) {
            let changed_bits = match tear_mode {
                _ if !state.is_powered_off => 0xFF,
                // A torn operation changes no bits, all bits, a prefix up to a torn byte, most
                // bits, or few bits.
                0 => 0,
                1 => 0xFF,
                2 if index != torn_index => 0xFF * u8::from(index < torn_index),
                4 if state.rng.u8(..) > 8 => 0,
                _ => state.rng.u8(..) | state.rng.u8(..),
            };
            let byte = &mut self.bytes[offset + index];
            let new_byte = *byte & !changed_bits | target & changed_bits;
            let is_written = &mut state.written_words[self.index][(offset + index) / WORD_LEN];
            *is_written = if is_erase {
                state.is_powered_off && tear_mode != 1 && *is_written
            } else {
                *is_written || new_byte != *byte
            };
            *byte = new_byte;
        }
        state.areas[self.index][offset..][..target.len()]
            .copy_from_slice(&self.bytes[offset..][..target.len()]);
        if state.is_powered_off { Err(FlashError) } else { Ok(()) }
    }
}

impl Area for MockArea {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn page_len(&self) -> usize {
        PAGE_LEN
    }

    fn erase(&mut self, offset: usize) -> Result<(), FlashError> {
        assert!(offset.is_multiple_of(PAGE_LEN));
        self.apply_operation(offset, &[0xFF; PAGE_LEN], true)
    }

    fn write(&mut self, offset: usize, bytes: &[u8]) -> Result<(), FlashError> {
        assert!(
            (offset | bytes.len()).is_multiple_of(WORD_LEN)
                && offset % PAGE_LEN + bytes.len() <= PAGE_LEN
        );
        let is_written = self.flash.lock_state().is_written(self.index, offset, bytes.len());
        assert!(!is_written, "area {}: a word at {offset} is written twice", self.index);
        self.apply_operation(offset, bytes, false)
    }
}

impl FlashState {
    fn is_written(&self, area_index: usize, offset: usize, len: usize) -> bool {
        !self.is_powered_off
            && !self.is_worn
            && self.written_words[area_index][offset / WORD_LEN..][..len / WORD_LEN].contains(&true)
    }
}
