//! The model writer: an `.lxm` file's sections, its card, and its size.

mod card;
pub(crate) mod ensemble;
mod model_file;
mod sections;
mod task_table;

pub use card::{Card, TaskCard, ValidationMetrics};
pub(crate) use model_file::{ByteBudget, EncodeSections, ModelMetadata, SCORE_PER_LOGIT};
pub(crate) use sections::{append_section, encode_section, find_section};
