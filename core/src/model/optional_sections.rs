//! The model sections that require cargo features.

use super::Model;
use crate::clean::Cleaning;
use crate::wire::{Error, FieldDecoder, tag};

/// The decoders of the cleaning, stemmer and ensemble sections, in that order.
pub(super) struct OptionalSections<'a>([FieldDecoder<'a>; 3]);

impl<'a> OptionalSections<'a> {
    pub(super) const NONE: Self = Self([const { FieldDecoder(None) }; 3]);

    /// Returns the decoder for the section `tag`, or `None` if this build does not support it.
    pub(super) fn get_decoder(&mut self, tag: u8) -> Option<&mut FieldDecoder<'a>> {
        let [cleaning, stemmer, ensemble] = &mut self.0;
        match tag {
            tag::CLEANING => Some(cleaning),
            tag::STEMMER if cfg!(feature = "stemmers") => Some(stemmer),
            tag::ENSEMBLE if cfg!(feature = "ensembles") => Some(ensemble),
            _ => None,
        }
    }

    /// Decodes the sections into `model`, but does not validate an ensemble.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Malformed`] for an invalid section.
    pub(super) fn decode_into(&mut self, model: &mut Model<'a>) -> Result<(), Error> {
        let cleaning = &mut model.settings.cleaning;
        *cleaning = self
            .decode_section(tag::CLEANING, |decoder| {
                Some(Cleaning::read(decoder)).filter(Cleaning::is_valid)
            })?
            .unwrap_or_default();
        #[cfg(feature = "stemmers")]
        {
            cleaning.stemmer = self.decode_section(tag::STEMMER, crate::clean::Stemmer::read)?;
        }
        #[cfg(feature = "ensembles")]
        {
            model.ensemble = self.decode_section(tag::ENSEMBLE, |decoder| {
                Some(crate::heads::Ensemble::read(decoder))
            })?;
        }
        Ok(())
    }

    /// Decodes the section `tag` with `decode`. Returns `Ok(None)` if the model has no such
    /// section.
    fn decode_section<T>(
        &mut self,
        tag: u8,
        decode: impl FnOnce(&mut FieldDecoder<'a>) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let Some(decoder) = self.get_decoder(tag).filter(|decoder| decoder.0.is_some()) else {
            return Ok(None);
        };
        decode(decoder)
            .filter(|_| decoder.is_fully_consumed())
            .map(Some)
            .ok_or(Error::Malformed { tag })
    }
}
