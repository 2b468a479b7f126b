//! The recipe keys of a model that is trained as a teacher's student.

/// The hyperparameters that a recipe sets for a student. Those that are `None` take the student's
/// defaults, which differ from those of the same model without a teacher.
#[derive(Clone, Copy, Debug, Default)]
pub struct StudentParams {
    pub(super) unit_count: Option<usize>,
    pub(super) learning_rate: Option<f32>,
    pub(super) epoch_count: Option<usize>,
    /// The probability that a token is read as an unknown word with the same sub-word keys.
    pub(super) dropout: Option<f32>,
}
