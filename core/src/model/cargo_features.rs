//! The cargo features that a model requires.

use super::Model;
use crate::wire::tag;

impl Model<'_> {
    /// Returns the names of the cargo features of this crate that the model requires, sorted.
    pub fn list_cargo_features(&self) -> impl Iterator<Item = &'static str> {
        [
            tag::CLEANING,
            tag::ENSEMBLE,
            tag::KERNEL,
            tag::PROJECTION,
            tag::NETWORK,
            tag::RECURRENT,
            tag::STEMMER,
            tag::TREES,
        ]
        .into_iter()
        .filter(|&tag| self.requires_tag(tag))
        .filter_map(tag::get_cargo_feature)
    }

    /// Returns whether the model uses the optional section or the kind of ensemble member `tag`.
    fn requires_tag(&self, tag: u8) -> bool {
        match tag {
            #[cfg(feature = "cleaning")]
            tag::CLEANING => self.settings.cleaning.is_enabled(),
            #[cfg(feature = "stemmers")]
            tag::STEMMER => self.settings.cleaning.stemmer.is_some(),
            #[cfg(feature = "ensembles")]
            tag::ENSEMBLE => self.ensemble.is_some(),
            #[cfg(feature = "ensembles")]
            tag::TREES | tag::KERNEL | tag::NETWORK => {
                let votes = self.ensemble.iter().flat_map(|ensemble| ensemble.votes());
                votes.flat_map(|vote| vote.members()).any(|member| member.tag == tag)
            }
            #[cfg(feature = "recurrent")]
            tag::RECURRENT => self.recurrent.is_some(),
            _ => tag == tag::PROJECTION && self.get_rank().is_some(),
        }
    }
}
