//! The cells, layers and numbers that an ensemble's networks and the recurrent head share. Requires
//! the cargo feature `networks` or `recurrent`.

mod cell;
mod fixed;
mod layer;

pub use cell::{Cell, Number};
pub(crate) use fixed::Fixed;
pub use layer::Layer;
