//! Writes an update to the inactive slot, verifies it, and only then activates it.

use lexmote_core::Model;
use lexmote_core::model::format::{Header, VERSION};

use super::{Golden, HEADER_LEN, Journal, Manifest};
use crate::Refusal;
use crate::flash::{Area, WORD_LEN, write_verified};
use crate::protocol::Keys;
use crate::protocol::MAX_CLASSES;

/// Upload progress is saved at each multiple of this many bytes that starts a page.
const CHECKPOINT_INTERVAL: usize = 4096;
/// Bytes that are buffered for one flash write. It divides every page length.
const BLOCK_LEN: usize = 64;

/// An update whose header has been accepted since boot.
pub(super) struct Upload {
    manifest: Manifest,
    received_len: u32,
    block: [u8; BLOCK_LEN],
}

/// Replaces the active model. Created by [`Store::split`](super::Store::split).
pub struct Updater<'a, A> {
    pub(super) active_slot: u8,
    pub(super) active_model: Option<&'a [u8]>,
    pub(super) inactive_area: &'a mut A,
    pub(super) upload: &'a mut Option<Upload>,
    /// The device's persistent state.
    pub journal: &'a mut Journal<A>,
}

impl<A: Area> Updater<'_, A> {
    /// Returns the length of a slot, in bytes.
    pub fn slot_len(&self) -> u32 {
        self.inactive_area.bytes().len() as u32
    }

    /// Whether a commit or a rollback has changed the active slot since this updater was created.
    pub fn has_switched(&self) -> bool {
        self.journal.state.active_slot != self.active_slot
    }

    /// Validates an update's `header`, and returns the offset in its body from which to write:
    /// zero, unless an earlier upload is resumed. After this call there is no model to roll back
    /// to.
    ///
    /// # Errors
    ///
    /// A [`Refusal`] if the header is malformed, unauthorized or stale, if the model's size, format
    /// version or labels are incompatible, or if the state cannot be saved.
    pub fn begin(&mut self, header: &[u8; HEADER_LEN]) -> Result<u32, Refusal> {
        let manifest = self.validate_header(header)?;
        self.start_upload(manifest)
    }

    /// Records the upload of `manifest`, and returns its resume offset. Not inlined, so that its
    /// stack frame is not live during signature verification.
    #[inline(never)]
    fn start_upload(&mut self, manifest: Manifest) -> Result<u32, Refusal> {
        let progress = self.journal.state.progress.filter(|progress| progress.0 == manifest.digest);
        let saved_len = progress.map_or(0, |progress| progress.1);
        self.journal.save(|state| {
            state.counter += u64::from(manifest.challenge.is_some());
            state.model_checksums[state.get_slot_index(1)] = None;
            state.progress = Some((manifest.digest, saved_len));
        })?;
        let previous_upload =
            self.upload.take().filter(|upload| upload.manifest.digest == manifest.digest);
        let (received_len, block) = previous_upload
            .map_or((saved_len, [0; BLOCK_LEN]), |upload| (upload.received_len, upload.block));
        *self.upload = Some(Upload { manifest, received_len, block });
        Ok(received_len)
    }

    fn validate_header(&self, header: &[u8; HEADER_LEN]) -> Result<Manifest, Refusal> {
        if self.has_switched() {
            return Err(Refusal::SlotsSwitched);
        }
        let manifest = Manifest::verify(header, &self.journal.keys().ok_or(Refusal::NoOwner)?)?;
        match manifest.challenge {
            Some(challenge) if challenge != self.journal.challenge() => Err(Refusal::NotAuthorized),
            None if manifest.release <= self.journal.release() => Err(Refusal::Stale),
            _ if manifest.body_len > self.slot_len() => {
                Err(Refusal::TooBig { required: manifest.body_len, capacity: self.slot_len() })
            }
            _ if manifest.format_version != VERSION => {
                Err(Refusal::UnsupportedVersion { found: manifest.format_version })
            }
            _ if !manifest.allows_new_labels
                && self
                    .compute_active_labels_checksum()
                    .is_some_and(|old| old != manifest.labels_checksum) =>
            {
                Err(Refusal::LabelMismatch)
            }
            _ => Ok(manifest),
        }
    }

    fn compute_active_labels_checksum(&self) -> Option<u32> {
        Model::load(self.active_model?).ok().map(|model| Manifest::compute_labels_checksum(&model))
    }

    /// Writes `bytes`, a chunk of any length, at `offset` in the update's body.
    ///
    /// # Errors
    ///
    /// [`Refusal::NoUpdate`] before [`Self::begin`], [`Refusal::OutOfOrder`] if the chunk is not
    /// the next one or overruns the body, and [`Refusal::Flash`] if a write fails.
    #[inline(never)]
    pub fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Refusal> {
        let upload = self.upload.as_mut().ok_or(Refusal::NoUpdate)?;
        if offset != upload.received_len
            || bytes.len() > (upload.manifest.body_len - offset) as usize
        {
            return Err(Refusal::OutOfOrder { expected: upload.received_len });
        }
        let result =
            bytes.iter().try_for_each(|&byte| upload.push(byte, self.inactive_area, self.journal));
        // A failed write consumes its words, so the upload must resume from the start of a page.
        result.inspect_err(|_| *self.upload = None)
    }

    /// Verifies the uploaded body, replays its golden texts, and only then activates its model.
    /// `scratch` should be as long as the firmware's scratch buffer, so that a model that needs
    /// more is rejected.
    ///
    /// # Errors
    ///
    /// A [`Refusal`] if the upload is incomplete or corrupt, if the firmware cannot run the model
    /// or reproduce its golden scores, or if the state cannot be saved.
    pub fn commit(&mut self, scratch: &mut [i32]) -> Result<(), Refusal> {
        let &Upload { manifest, received_len, .. } =
            self.upload.as_ref().ok_or(Refusal::NoUpdate)?;
        if received_len != manifest.body_len {
            return Err(Refusal::OutOfOrder { expected: received_len });
        }
        *self.upload = None;
        let verification =
            verify_body(&self.inactive_area.bytes()[..received_len as usize], &manifest, scratch);
        self.journal.save(|state| {
            state.progress = None;
            if let Ok(checksum) = verification {
                state.active_slot ^= 1;
                state.model_checksums[state.get_slot_index(0)] = Some(checksum);
                state.release = state.release.max(manifest.release);
            }
        })?;
        verification.map(drop)
    }

    /// Activates the model in the inactive slot. A second rollback undoes the first.
    ///
    /// # Errors
    ///
    /// [`Refusal::NoPreviousModel`] if that slot holds no valid model, [`Refusal::SlotsSwitched`]
    /// if [`Self::has_switched`], and [`Refusal::Flash`] if the state cannot be saved.
    pub fn roll_back(&mut self) -> Result<(), Refusal> {
        if self.has_switched() {
            return Err(Refusal::SlotsSwitched);
        }
        let previous_checksum = self.journal.previous_checksum();
        if previous_checksum.is_none()
            || previous_checksum != super::read_model_checksum(self.inactive_area.bytes())
        {
            return Err(Refusal::NoPreviousModel);
        }
        self.journal.save(|state| state.active_slot ^= 1)
    }

    /// Replaces the owner's `keys`, and aborts any upload that the old keys authorized.
    ///
    /// # Errors
    ///
    /// [`Refusal::Flash`] if the state cannot be saved.
    pub fn replace_keys(&mut self, keys: Keys) -> Result<(), Refusal> {
        *self.upload = None;
        self.journal.replace_keys(keys)
    }
}

impl Upload {
    /// Buffers `byte`. Writes each completed block to `slot`, and saves checkpoints in `journal`.
    fn push<A: Area>(
        &mut self,
        byte: u8,
        slot: &mut A,
        journal: &mut Journal<A>,
    ) -> Result<(), Refusal> {
        let offset = self.received_len as usize;
        self.block[offset % BLOCK_LEN] = byte;
        self.received_len += 1;
        let start = offset / BLOCK_LEN * BLOCK_LEN;
        let end = offset + 1;
        if !end.is_multiple_of(BLOCK_LEN) && self.received_len != self.manifest.body_len {
            return Ok(());
        }
        if start.is_multiple_of(slot.page_len()) {
            slot.erase(start)?;
        }
        write_verified(slot, start, &self.block[..(end - start).next_multiple_of(WORD_LEN)])?;
        if end.is_multiple_of(CHECKPOINT_INTERVAL.max(slot.page_len())) {
            journal
                .save(|state| state.progress = Some((self.manifest.digest, self.received_len)))?;
        }
        Ok(())
    }
}

/// Verifies `body` against `manifest` and its golden texts, and returns the model's checksum.
fn verify_body(body: &[u8], manifest: &Manifest, scratch: &mut [i32]) -> Result<u32, Refusal> {
    if Manifest::compute_digest(body) != manifest.digest {
        return Err(Refusal::Corrupt);
    }
    let (bytes, goldens) = body.split_at(manifest.model_len as usize);
    let model = Model::load(bytes)?;
    if Manifest::compute_labels_checksum(&model) != manifest.labels_checksum {
        return Err(Refusal::Corrupt);
    }
    if model.class_count() > MAX_CLASSES {
        return Err(Refusal::TooManyClasses {
            required: model.class_count() as u32,
            capacity: MAX_CLASSES as u32,
        });
    }
    Golden::replay(goldens, &model, scratch)?;
    Ok(Header::read(bytes)?.checksum)
}
