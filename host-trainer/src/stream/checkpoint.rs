//! A stream's state file, and the checksums that link it to the model file.

use std::path::Path;
use std::sync::Arc;

use lexmote_core::Model;
use lexmote_core::model::format::Header;
use lexmote_core::text::Revision;

use super::{State, StreamLearner, settings};
use crate::error::{Result, StreamError};
use crate::export::Card;
use crate::files::{AtomicFile, OutputKind, read_versioned};

/// Version 1 holds a [`State`], learnt under [`Revision::First`]. Version 2 adds the number of the
/// revision, and the checksums of the last two models.
const STATE_VERSION: u8 = 2;

fn decode_state(version: u8, body: &[u8]) -> Option<(State, Revision, Vec<u32>)> {
    let (state, revision_number, model_checksums) = match version {
        1 => (postcard::from_bytes(body).ok()?, Revision::First as u8, Vec::new()),
        STATE_VERSION => postcard::from_bytes(body).ok()?,
        _ => return None,
    };
    let revision = [Revision::First, Revision::Second]
        .into_iter()
        .find(|&revision| revision as u8 == revision_number)?;
    Some((state, revision, model_checksums))
}

impl StreamLearner {
    /// Loads the state that [`Self::save`] wrote to `path`, and returns whether that file exists.
    ///
    /// # Errors
    /// The file is damaged, or was learnt with other options.
    pub fn resume(&mut self, path: &Path) -> Result<bool> {
        let Some((state, revision, model_checksums)) = read_versioned(path, decode_state)? else {
            return Ok(false);
        };
        if !settings::are_equivalent(
            &state.settings,
            &self.state.settings,
            self.recipe.model_name(),
        ) {
            return Err(StreamError::SettingsMismatch {
                path: path.into(),
                settings: state.settings,
            }
            .into());
        }
        self.state = state;
        self.model_checksums = model_checksums;
        Arc::make_mut(&mut self.features.cleaner).revision = revision;
        Ok(true)
    }

    /// Atomically writes all that [`Self::resume`] needs. The file holds none of the text.
    ///
    /// # Errors
    /// `path` cannot be written, or holds a file that is not a stream's state.
    pub fn save(&self, path: &Path) -> Result<()> {
        OutputKind::STREAM_STATE.check_replaceable(path)?;
        let revision_number = self.features.cleaner.revision as u8;
        AtomicFile::create(path, &[])?.save_versioned(
            STATE_VERSION,
            &(&self.state, revision_number, &self.model_checksums),
        )?;
        Ok(())
    }

    /// Records `model` as the latest that this stream saves.
    pub(super) fn record_model(&mut self, model: &[u8]) -> Result<()> {
        let checksums = &mut self.model_checksums;
        checksums.drain(..checksums.len().saturating_sub(1));
        checksums.push(Header::read(model)?.checksum);
        Ok(())
    }

    /// Returns whether `model` was saved by this stream, so that a later one may replace it.
    pub(super) fn has_produced(&self, model: &[u8]) -> Result<bool> {
        let checksums = &self.model_checksums;
        if !checksums.is_empty() {
            return Ok(checksums.contains(&Header::read(model)?.checksum));
        }
        // The state has no checksums, so test the properties that every stream's model has.
        let row_count = self.metrics().rows;
        let is_ensemble = Model::load(model)?.ensemble().is_some();
        Ok(self.is_ready() && is_ensemble && Card::from_model_bytes(model)?.rows <= row_count)
    }
}
