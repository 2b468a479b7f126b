//! The device's persistent state. Each change appends a complete copy to flash.

use serde::{Deserialize, Serialize};

use super::Config;
use crate::flash::{Area, Ring, record};
use crate::protocol::{Challenge, Command, Keys, Signature};
use crate::{Mode, Refusal};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct State {
    /// Index of the active slot.
    pub(super) active_slot: u8,
    /// The checksum of each slot's model, from its commit until the slot is next written.
    pub(super) model_checksums: [Option<u32>; 2],
    pub(super) keys: Option<Keys>,
    /// The challenge counter.
    pub(super) counter: u64,
    /// The highest release number that has been installed.
    pub(super) release: u64,
    /// The highest sequence number that may be erased from the log.
    cleared_sequence: u32,
    /// An unfinished update's digest, and the bytes of its body that are durable in the inactive
    /// slot.
    pub(super) progress: Option<([u8; 32], u32)>,
}

/// A versioned state record. A new layout adds a variant.
#[derive(Serialize, Deserialize)]
enum StoredState {
    V1(State),
}

/// The persistent state: the active slot, the owner's keys, and the cleared part of the log.
pub struct Journal<A> {
    ring: Ring<A>,
    pub(super) state: State,
    device_id: u64,
    salt: u64,
    /// The configuration's fixed mode, or `None` if the active model decides it.
    pub(crate) fixed_mode: Option<Mode>,
    /// Set if the initial state could not be saved. Every later change and authorization then
    /// fails.
    is_read_only: bool,
}

impl<A: Area> Journal<A> {
    /// Loads the newest state from `area`, and applies `config_page` if the device has just been
    /// flashed. `slot_checksums` has the checksum of each slot's model, if it is valid.
    pub(super) fn open(
        mut config_page: A,
        area: A,
        slot_checksums: [Option<u32>; 2],
        device_id: u64,
        random_seed: u64,
    ) -> Self {
        let ring = Ring::open(area);
        let config = Config::read(&config_page);
        let saved_state = ring.find_newest().and_then(|body| postcard::from_bytes(body).ok());
        let saved_state = saved_state.map(|StoredState::V1(state)| state);
        let mut state =
            saved_state.unwrap_or(State { counter: random_seed >> 1, ..State::default() });
        let is_flashed = config.is_some() && Config::is_unapplied(&config_page);
        let is_reset = is_flashed || saved_state.is_none();
        if is_reset {
            state.set_keys(config.map(|config| config.keys));
            (state.active_slot, state.model_checksums, state.progress) =
                (0, [slot_checksums[0], None], None);
        }
        // If the active model is corrupt, fall back to the other slot.
        state.model_checksums = [0, 1].map(|slot| {
            state.model_checksums[slot].filter(|&checksum| slot_checksums[slot] == Some(checksum))
        });
        state.active_slot ^= u8::from(
            state.model_checksums[state.get_slot_index(0)].is_none()
                && state.model_checksums[state.get_slot_index(1)].is_some(),
        );

        let salt = config.map_or(0, |config| config.salt);
        let fixed_mode = config.and_then(|config| config.mode);
        let mut journal = Self { ring, state, device_id, salt, fixed_mode, is_read_only: false };
        // Until the applied flag is written, a restart would undo any change.
        journal.is_read_only = is_reset && journal.save(|_| {}).is_err()
            || is_flashed && Config::mark_applied(&mut config_page).is_err();
        journal
    }

    /// Applies `update` to the state in flash, and only then to the state in memory.
    #[inline(never)]
    pub(super) fn save(&mut self, update: impl FnOnce(&mut State)) -> Result<(), Refusal> {
        let mut state = self.state;
        update(&mut state);
        let mut buffer = [0; 160];
        let record =
            record::encode(&StoredState::V1(state), &mut buffer).filter(|_| !self.is_read_only);
        self.ring.append(record.ok_or(Refusal::Flash)?)?;
        self.state = state;
        Ok(())
    }

    /// Returns the checksum of the active model.
    pub fn model_checksum(&self) -> Option<u32> {
        self.state.model_checksums[self.state.get_slot_index(0)]
    }

    /// Returns the checksum of the model in the inactive slot.
    pub fn previous_checksum(&self) -> Option<u32> {
        self.state.model_checksums[self.state.get_slot_index(1)]
    }

    /// Returns the owner's public keys, or `None` if the device has none.
    pub fn keys(&self) -> Option<Keys> {
        self.state.keys
    }

    /// Returns the highest release number that has been installed.
    pub fn release(&self) -> u64 {
        self.state.release
    }

    /// Returns the highest sequence number that may be erased from the log.
    pub fn cleared_sequence(&self) -> u32 {
        self.state.cleared_sequence
    }

    /// Returns the challenge that the next command must be signed with.
    pub fn challenge(&self) -> Challenge {
        Challenge { device_id: self.device_id, salt: self.salt, counter: self.state.counter }
    }

    /// Verifies the `signature` of `command`, and increments the challenge counter.
    ///
    /// # Errors
    ///
    /// [`Refusal::NoOwner`] without keys, [`Refusal::NotAuthorized`] for an invalid signature, and
    /// [`Refusal::Flash`] if the counter cannot be saved.
    pub fn authorize(&mut self, command: &Command, signature: &Signature) -> Result<(), Refusal> {
        let keys = self.state.keys.ok_or(Refusal::NoOwner)?;
        let key =
            if matches!(command, Command::ReplaceKeys(_)) { keys.recovery } else { keys.working };
        Keys::verify(key, &command.encode_message(&self.challenge()), signature.as_flattened())?;
        self.save(|state| state.counter += 1)
    }

    /// Allows the reviews up to and including `sequence` to be erased.
    ///
    /// # Errors
    ///
    /// [`Refusal::Flash`] if the state cannot be saved.
    pub fn clear_reviews_through(&mut self, sequence: u32) -> Result<(), Refusal> {
        self.save(|state| state.cleared_sequence = state.cleared_sequence.max(sequence))
    }

    pub(super) fn replace_keys(&mut self, keys: Keys) -> Result<(), Refusal> {
        self.save(|state| state.set_keys(Some(keys)))
    }
}

impl State {
    /// Returns the index of the active slot if `offset` is 0, and of the inactive slot if it is 1.
    pub(super) fn get_slot_index(&self, offset: u8) -> usize {
        usize::from((self.active_slot ^ offset) & 1)
    }

    fn set_keys(&mut self, keys: Option<Keys>) {
        // A stolen key may have signed a release far in the future.
        if self.keys.map(|old| old.working) != keys.map(|new| new.working) {
            self.release = 0;
        }
        self.keys = keys;
    }
}
