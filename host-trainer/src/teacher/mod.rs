//! Host-only models, which classify on the host or serve as teachers in distillation.
//!
//! The trainer depends only on the [`Teacher`] trait. `lexmote-neural` fine-tunes a transformer on
//! a [`FineTuningData`](crate::FineTuningData), and returns a [`Teacher`].

mod distillation_options;
mod metadata;
mod near_copies;
mod preprocessor;
mod small;
mod table;
mod transfer_text;

use lexmote_core::Model;

pub use distillation_options::DistillationOptions;
pub use metadata::TeacherMetadata;
pub(crate) use near_copies::NearCopyIndex;
pub use preprocessor::Preprocessor;
pub use small::{SmallTeacher, collect_phrases};
pub use table::TableTeacher;
pub use transfer_text::{TextKind, TransferText};

use crate::error::Result;
use crate::progress::Progress;

/// A classifier to learn from: usually one that is too large for a device.
pub trait Teacher: Send + Sync + std::fmt::Debug {
    /// Returns the teacher's tasks, calibration and record of training texts.
    fn metadata(&self) -> &TeacherMetadata;

    /// Returns the uncalibrated logits of every class of every task, for each text in turn.
    fn compute_logits(&self, texts: &[&str], progress: Progress<'_>) -> Result<Vec<f32>>;

    /// Returns whether any token of `text` is in its vocabulary.
    fn has_known_tokens(&self, text: &str) -> bool;

    /// Returns the complete words in the teacher's vocabulary, roughly by descending frequency.
    fn vocabulary(&self) -> Vec<String>;

    /// Returns a string, of any length, that changes with anything that changes its logits. Caches
    /// and checkpoints are kept under a digest of it.
    fn fingerprint(&self) -> String;

    /// Returns `texts` with a sampled word in place of each mask, or `None`, even for no texts, if
    /// the teacher has no masked-language-model head. A text is a list of words, in which `None` is
    /// a mask. Each result must depend only on its text and on `seed`, because it is cached.
    fn fill_masks(
        &self,
        _texts: &[Vec<Option<&str>>],
        _seed: u64,
        _progress: Progress<'_>,
    ) -> Result<Option<Vec<String>>> {
        Ok(None)
    }

    /// Returns roughly how many texts of 15 words it labels in a second, which sets the default size
    /// of a transfer set. It must be computed from the architecture and the kind of device, and not
    /// measured, so that training is reproducible. The default suits MiniLM-L6 on a CPU.
    fn estimate_texts_per_second(&self) -> f32 {
        300.0
    }

    /// Returns its `.lxm` model, if it is one. A student then starts from that model's weights.
    fn model(&self) -> Option<Model<'_>> {
        None
    }

    /// Returns itself if it is a table, whose texts are then the transfer set.
    fn table(&self) -> Option<&TableTeacher> {
        None
    }
}
