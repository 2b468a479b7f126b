//! The defaults and the limits of the hyperparameters of a recurrent student.

use lexmote_core::heads::Recurrent;

use super::training::BATCH_SIZE;
use crate::error::RecipeError;
use crate::models::student_params::StudentParams;

const DEFAULT_UNIT_COUNT: usize = 16;
const DEFAULT_LEARNING_RATE: f32 = 0.01;
const DEFAULT_DROPOUT: f32 = 0.1;
/// By default, training reads about this many tokens, in at most [`MAX_EPOCH_COUNT`] epochs.
const TRAINING_TOKEN_COUNT: usize = 100_000_000;
const MAX_EPOCH_COUNT: usize = 30;
/// A small transfer set gets this many steps by default, however many epochs they are.
const MIN_STEP_COUNT: usize = 200;

impl StudentParams {
    /// Returns the number of units.
    ///
    /// # Errors
    /// The recurrent head cannot have the recipe's number of units.
    pub(crate) fn get_unit_count(&self) -> Result<usize, RecipeError> {
        match self.unit_count.unwrap_or(DEFAULT_UNIT_COUNT) {
            count @ ..=Recurrent::MAX_UNITS if count.is_multiple_of(Recurrent::EMBEDDING_DIM) => {
                Ok(count)
            }
            count => Err(RecipeError::InvalidValue {
                cause: format!("`units` is {count}; a student of a teacher has 8, 16, 24 or 32"),
            }),
        }
    }

    pub(super) fn get_learning_rate(&self) -> f32 {
        self.learning_rate.unwrap_or(DEFAULT_LEARNING_RATE)
    }

    pub(super) fn get_dropout(&self) -> f32 {
        self.dropout.unwrap_or(DEFAULT_DROPOUT)
    }

    /// Returns the number of steps for an epoch of `row_count` rows and `token_count` tokens.
    pub(super) fn count_steps(&self, row_count: usize, token_count: usize) -> usize {
        let count_epoch_steps =
            |epoch_count: f64| (epoch_count * row_count as f64 / BATCH_SIZE as f64).ceil() as usize;
        match self.epoch_count {
            Some(epoch_count) => count_epoch_steps(epoch_count as f64),
            None => {
                let epoch_count = TRAINING_TOKEN_COUNT as f64 / token_count.max(1) as f64;
                count_epoch_steps(epoch_count.clamp(1.0, MAX_EPOCH_COUNT as f64))
                    .max(MIN_STEP_COUNT)
            }
        }
    }
}
