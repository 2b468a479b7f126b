//! The training loop of all networks: the output layer, the log loss and early stopping.

use fastrand::Rng;

use super::adamw::AdamW;
use super::layer::LinearLayer;
use super::params::NetworkParams;
use crate::linalg::{SparseEntry, softmax};
use crate::training_data::TrainingData;

const BATCH_SIZE: usize = 32;
/// One row in this many is held out for validation, up to [`MAX_VALIDATION_ROWS`].
const VALIDATION_DIVISOR: usize = 10;
const MAX_VALIDATION_ROWS: usize = 4000;
/// Training stops after this many epochs and [`EARLY_STOPPING_STEPS`] steps without improvement.
const EARLY_STOPPING_EPOCHS: usize = 2;
const EARLY_STOPPING_STEPS: usize = 150;
/// The relative decrease in validation loss that counts as an improvement.
const EARLY_STOPPING_TOLERANCE: f32 = 0.002;

/// A hidden layer. In every method, `parameters` and `gradient` span the entire network.
pub(crate) trait HiddenLayer {
    /// The intermediate values that the forward pass records for the backward pass.
    type Tape: Default;
    /// Whether training may apply dropout to the input.
    const SUPPORTS_DROPOUT: bool = true;

    /// Prepares the tape before each batch.
    fn begin_batch(&self, _parameters: &[f32], _tape: &mut Self::Tape) {}

    /// Writes the hidden units' values for `row` to `activations`.
    fn forward(
        &self,
        parameters: &[f32],
        row: &[SparseEntry],
        tape: &mut Self::Tape,
        activations: &mut [f32],
    );

    /// Adds the contribution of `row`, the input of the latest forward pass, to `gradient`. May
    /// overwrite `activation_gradient`.
    fn backward(
        &self,
        parameters: &[f32],
        row: &[SparseEntry],
        tape: &mut Self::Tape,
        activation_gradient: &mut [f32],
        gradient: &mut [f32],
    );

    /// Adds the gradient terms that are cheaper to compute once per batch.
    fn end_batch(&self, _parameters: &[f32], _tape: &Self::Tape, _gradient: &mut [f32]) {}
}

/// A row, its class and its sample weight.
type Sample<'a> = (&'a [SparseEntry], u8, f32);

/// A hidden layer followed by a linear output layer.
pub(crate) struct TwoLayerNetwork<H> {
    /// The weights and biases of all layers.
    pub(crate) parameters: Vec<f32>,
    pub(crate) hidden: H,
    pub(crate) output: LinearLayer,
}

impl<H: HiddenLayer> TwoLayerNetwork<H> {
    /// Appends a randomly initialized output layer to `hidden_parameters`.
    pub(super) fn new(
        mut hidden_parameters: Vec<f32>,
        hidden: H,
        [unit_count, class_count]: [usize; 2],
        rng: &mut Rng,
    ) -> Self {
        let std_dev = (unit_count as f32).sqrt().recip();
        let output =
            LinearLayer::new(&mut hidden_parameters, [unit_count, class_count], std_dev, rng);
        Self { parameters: hidden_parameters, hidden, output }
    }

    fn forward(
        &self,
        row: &[SparseEntry],
        tape: &mut H::Tape,
        activations: &mut [f32],
        scores: &mut [f32],
    ) {
        self.hidden.forward(&self.parameters, row, tape, activations);
        scores.fill(0.0);
        self.output.add_outputs(&self.parameters, activations, scores);
    }

    /// Writes the class scores of `rows` to `scores`, in row-major order.
    pub(super) fn compute_batch_scores<'r>(
        &self,
        rows: impl Iterator<Item = &'r [SparseEntry]>,
        scores: &mut [f32],
    ) {
        let tape = &mut H::Tape::default();
        let activations = &mut vec![0.0; self.output.input_count];
        self.hidden.begin_batch(&self.parameters, tape);
        rows.zip(scores.chunks_mut(self.output.output_count))
            .for_each(|(row, row_scores)| self.forward(row, tape, activations, row_scores));
    }

    /// Returns the weighted sum of the log losses of `samples`, and adds its gradient to `gradient`
    /// if that is given.
    pub(super) fn compute_loss<'r>(
        &self,
        samples: impl Iterator<Item = Sample<'r>>,
        tape: &mut H::Tape,
        mut gradient: Option<&mut [f32]>,
    ) -> f32 {
        let Self { hidden, output, .. } = self;
        let parameters = &self.parameters;
        let mut activations = vec![0.0; output.input_count];
        let mut probabilities = vec![0.0; output.output_count];
        let mut loss = 0.0;
        hidden.begin_batch(parameters, tape);
        for (row, class, sample_weight) in samples {
            self.forward(row, tape, &mut activations, &mut probabilities);
            softmax(&mut probabilities);
            loss -= sample_weight * libm::logf(probabilities[usize::from(class)]);
            let Some(gradient) = &mut gradient else { continue };
            // The buffers of the forward pass are reused for the gradients.
            let score_gradient = &mut probabilities[..];
            score_gradient[usize::from(class)] -= 1.0;
            score_gradient.iter_mut().for_each(|derivative| *derivative *= sample_weight);
            output.add_gradient([(&activations[..], &*score_gradient)].into_iter(), gradient);
            let activation_gradient = &mut activations;
            activation_gradient.clear();
            activation_gradient.extend(output.compute_input_gradient(parameters, score_gradient));
            hidden.backward(parameters, row, tape, activation_gradient, gradient);
        }
        if let Some(gradient) = gradient {
            hidden.end_batch(parameters, tape, gradient);
        }
        loss
    }

    /// Trains on `data` with early stopping. The final parameters are their moving average at the
    /// epoch with the lowest validation loss.
    pub(super) fn train(
        &mut self,
        data: &TrainingData,
        params: &NetworkParams,
        learning_rate: f32,
        rng: &mut Rng,
    ) {
        let TrainingData { x, y, .. } = data;
        let sample_weights = data.compute_sample_weights(params.is_balanced);
        let (validation_rows, mut training_rows) = split_validation_rows(y.len(), rng);
        let dropout = if H::SUPPORTS_DROPOUT { params.get_dropout() } else { 0.0 };
        let mut optimizer = AdamW::new(&self.parameters, learning_rate);
        let tape = &mut H::Tape::default();
        let mut batch_inputs = vec![Vec::new(); BATCH_SIZE];
        let mut best_loss = f32::INFINITY;
        let mut best_parameters = self.parameters.clone();
        let mut last_improved_epoch = 0;
        let mut last_improved_step = 0;
        for epoch in 0..params.get_max_epoch_count() {
            rng.shuffle(&mut training_rows);
            for batch in training_rows.chunks(BATCH_SIZE) {
                for (input, &row) in batch_inputs.iter_mut().zip(batch) {
                    let kept = x.row(row).iter().filter(|_| rng.f32() >= dropout);
                    input.clear();
                    input.extend(kept.map(|&(column, value)| (column, value / (1.0 - dropout))));
                }
                let samples = batch_inputs.iter().zip(batch).map(|(input, &row)| {
                    (&input[..], y[row], sample_weights[row] / BATCH_SIZE as f32)
                });
                self.compute_loss(samples, tape, Some(&mut optimizer.gradient));
                optimizer.step(&mut self.parameters);
            }
            std::mem::swap(&mut self.parameters, &mut optimizer.averaged_parameters);
            let samples =
                validation_rows.iter().map(|&row| (x.row(row), y[row], sample_weights[row]));
            let validation_loss = self.compute_loss(samples, tape, None);
            std::mem::swap(&mut self.parameters, &mut optimizer.averaged_parameters);
            if validation_loss < best_loss * (1.0 - EARLY_STOPPING_TOLERANCE) {
                last_improved_epoch = epoch;
                last_improved_step = optimizer.step_count;
            }
            if validation_loss < best_loss {
                best_loss = validation_loss;
                best_parameters = optimizer.averaged_parameters.clone();
            }
            if epoch >= last_improved_epoch + EARLY_STOPPING_EPOCHS
                && optimizer.step_count >= last_improved_step + EARLY_STOPPING_STEPS
            {
                break;
            }
        }
        self.parameters = best_parameters;
    }
}

/// Returns `(validation rows, training rows)`. If fewer than 8 rows would be held out, all rows are
/// used for validation. Rows are assigned in blocks of 4, because duplicate texts are adjacent.
fn split_validation_rows(row_count: usize, rng: &mut Rng) -> (Vec<usize>, Vec<usize>) {
    let all_rows: Vec<usize> = (0..row_count).collect();
    let mut blocks: Vec<&[usize]> = all_rows.chunks(4).collect();
    rng.shuffle(&mut blocks);
    let mut validation_rows = blocks.concat();
    let training_rows =
        validation_rows.split_off((row_count / VALIDATION_DIVISOR).min(MAX_VALIDATION_ROWS));
    (if validation_rows.len() < 8 { all_rows } else { validation_rows }, training_rows)
}
