//! The revisions of the rules that turn a text into features.

/// A version of the rules that convert a text to features. A model declares its revision, so that a
/// change to the rules never changes the scores of a stored model. The default is the latest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Revision {
    /// The rules of a model that has no [`REVISION`](crate::model::format::tag::REVISION) section.
    First = 1,
    /// A backtick is an apostrophe, `is n't` is `isn't`, and repeating a text does not change the
    /// scale of its features.
    #[default]
    Second = 2,
}

impl Revision {
    /// Returns the body of the section that declares this revision, or `None` if it needs no
    /// section.
    pub fn to_section_body(self) -> Option<u8> {
        (self != Self::First).then_some(self as u8)
    }
}
