//! What happens to tokens before they become features: cleaning and negation marking.

mod cleaning;
mod negation;
mod params;
mod sample;

pub(crate) use cleaning::Cleaner;
pub(crate) use negation::NegatorSet;
pub(crate) use params::CleaningParams;
pub use params::Stage;
pub(crate) use sample::take_leading_texts;
