//! The section tags. A reader skips an unknown tag of at least [`OPTIONAL`], and rejects any other
//! unknown tag.

/// [`Tasks`](crate::model::Tasks).
pub const TASKS: u8 = 1;
/// [`Settings`](crate::features::Settings).
pub const FEATURES: u8 = 2;
/// [`PerfectHash`](crate::features::PerfectHash).
pub const INDEX: u8 = 3;
/// The token cleaning steps and the rewrite table.
pub const CLEANING: u8 = 4;
/// The stemmer that runs after cleaning.
pub const STEMMER: u8 = 5;
/// [`Revision`](crate::text::Revision). Absent for the first revision.
pub const REVISION: u8 = 6;
/// [`Tasks::thresholds`](crate::model::Tasks::thresholds). Absent if every task has the default
/// rules.
pub const THRESHOLDS: u8 = 7;
/// [`Linear`](crate::heads::Linear).
pub const LINEAR: u8 = 32;
/// An ensemble's vector and votes, which replace [`LINEAR`].
pub const ENSEMBLE: u8 = 33;
/// An ensemble member: a linear model.
pub const DIRECT: u8 = 34;
/// An ensemble member: decision trees.
pub const TREES: u8 = 35;
/// An ensemble member: an RBF model or k-nearest neighbors.
pub const KERNEL: u8 = 36;
/// An ensemble member: a feed-forward or recurrent network.
pub const NETWORK: u8 = 37;
/// The projection of a low-rank [`LINEAR`] head to its classes.
pub const PROJECTION: u8 = 38;
/// The recurrent head, which replaces [`LINEAR`].
pub const RECURRENT: u8 = 39;
/// The lowest tag of the sections that do not affect predictions.
pub const OPTIONAL: u8 = 128;
/// The model card: the trainer's settings and measurements.
pub const CARD: u8 = 128;

/// Returns the cargo feature required to read `tag`, or `None` if there is none.
pub fn get_cargo_feature(tag: u8) -> Option<&'static str> {
    match tag {
        CLEANING => Some("cleaning"),
        STEMMER => Some("stemmers"),
        ENSEMBLE | DIRECT => Some("ensembles"),
        TREES => Some("trees"),
        KERNEL => Some("kernels"),
        NETWORK => Some("networks"),
        PROJECTION => Some("low-rank"),
        RECURRENT => Some("recurrent"),
        _ => None,
    }
}
