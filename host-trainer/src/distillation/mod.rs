//! Knowledge distillation. A teacher scores a large transfer set. For a linear student, the weights
//! fitted to those soft targets become the prior mean for a fit to the true labels, and an `.lxm`
//! teacher's weights are used directly, as a warm start. A recurrent student is fitted to the soft
//! targets and the labels together.

mod align;
mod augmentation;
mod cache;
mod fitter;
mod labelled_texts;
mod network_trainer;
mod recurrent;
mod student;
mod text_export;
mod trainer;
mod transfer_set;
mod warm_start;

pub(crate) use align::inherit_labels;
pub(crate) use network_trainer::NetworkConfig;
pub(crate) use text_export::export_transfer_texts;
pub(crate) use trainer::{DistillationInput, PreparedStudent, prepare_linear_student};
