//! Two model slots, and the owner's keys.

mod config;
mod journal;
mod update;
mod updater;

use lexmote_core::Model;
use lexmote_core::model::format::Header;

pub use config::Config;
pub use journal::Journal;
pub use update::{Golden, HEADER_LEN, Manifest};
pub use updater::Updater;

use crate::flash::Area;

/// The flash areas of a [`Store`].
pub struct Areas<A> {
    /// One page that holds a [`Config`], written when the device is flashed.
    pub config: A,
    /// The two model slots, of equal length. Flashing writes a model to the first.
    pub slots: [A; 2],
    /// The [`Journal`]'s area, of at least two pages. Flashing does not modify it.
    pub state: A,
}

/// A/B model slots: one is active while an update is written to the other. After a power cut at any
/// point, either the old or the new model is active.
pub struct Store<A> {
    slots: [A; 2],
    journal: Journal<A>,
    upload: Option<updater::Upload>,
}

impl<A: Area> Store<A> {
    /// Opens the store in `areas`. `device_id` is the chip's unique id. `random_seed` initializes
    /// the challenge counter if the state has been erased; it need only differ each time, so that
    /// old commands cannot be replayed.
    pub fn open(areas: Areas<A>, device_id: u64, random_seed: u64) -> Self {
        let Areas { config, slots, state } = areas;
        let slot_checksums = slots.each_ref().map(|slot| read_model_checksum(slot.bytes()));
        Self {
            journal: Journal::open(config, state, slot_checksums, device_id, random_seed),
            slots,
            upload: None,
        }
    }

    /// Returns the bytes of the active model, if any, and an updater that can replace it while it
    /// is in use. Call this again after a commit or a rollback.
    pub fn split(&mut self) -> (Option<&[u8]>, Updater<'_, A>) {
        let active_slot = self.journal.state.active_slot;
        let [first, second] = &mut self.slots;
        let (active_model, inactive_area) =
            if active_slot == 0 { (&*first, second) } else { (&*second, first) };
        let active_model = self.journal.model_checksum().map(|_| active_model.bytes());
        (
            active_model,
            Updater {
                active_slot,
                active_model,
                inactive_area,
                journal: &mut self.journal,
                upload: &mut self.upload,
            },
        )
    }
}

/// Returns the checksum of the model in `slot`, or `None` if it holds no valid model.
fn read_model_checksum(slot: &[u8]) -> Option<u32> {
    Model::load(slot).and(Header::read(slot)).ok().map(|header| header.checksum)
}
