//! Small fixed-point neural networks. Requires the cargo feature `networks`.

mod recurrence;
mod recurrent_members;

use serde::Serialize;

pub use recurrence::Recurrence;
pub(super) use recurrent_members::RecurrentMembers;

use super::Ensemble;
use crate::float::Float;
use crate::heads::network::{Fixed, Layer, Number};
use crate::vector::Inputs;
use crate::wire::FieldDecoder;

/// A network with one hidden layer and a fully connected output layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Network<'a> {
    /// The number of hidden units.
    pub unit_count: u32,
    /// The layer from the hidden units to the classes.
    pub output_layer: Layer<'a>,
    /// The recurrent layer that updates the hidden units during a text. `None` means a feed-forward
    /// network, whose first layer is folded into the tables, so that each unit is the `tanh` of one
    /// input.
    pub recurrence: Option<Recurrence<'a>>,
}

impl<'a> Network<'a> {
    /// The maximum number of hidden units.
    pub const MAX_UNITS: usize = 256;
    /// The fixed-point representation of 1.0 in hidden values and layer outputs.
    pub const ONE: i32 = Fixed::ONE;

    /// Decodes a network from a member's `body`. Returns `None` if it is malformed.
    #[inline(never)]
    pub fn read(body: &'a [u8]) -> Option<Self> {
        let read_fields = |decoder: &mut FieldDecoder<'a>| Self {
            unit_count: decoder.read_varint(),
            output_layer: Layer(decoder.read_bytes()),
            recurrence: decoder.read_bool().then(|| Recurrence::read(decoder)),
        };
        FieldDecoder::read_list(body, read_fields).next()?
    }

    pub(super) fn is_valid(
        &self,
        ensemble: &Ensemble<'_>,
        input_count: usize,
        class_count: usize,
    ) -> bool {
        let unit_count = self.unit_count as usize;
        (1..=Self::MAX_UNITS).contains(&unit_count)
            && self.output_layer.is_valid(unit_count, class_count)
            && match &self.recurrence {
                Some(recurrence) => {
                    input_count == 0 && recurrence.is_valid(unit_count, ensemble.state_len as usize)
                }
                None => {
                    input_count == unit_count
                        && class_count + unit_count <= ensemble.work_len as usize
                }
            }
    }

    /// Writes each class's output to `outputs`, as `f32` bits. `state` is the ensemble's recurrent
    /// state.
    fn compute_outputs(
        &self,
        inputs: &mut Inputs<'_>,
        state: &[i32],
        input_buffer: &mut [i32],
        outputs: &mut [i32],
    ) {
        for (unit, input_index) in input_buffer.iter_mut().zip(0..) {
            *unit =
                Fixed::new((inputs.get(input_index) * Float(Fixed::ONE as f32)).to_int()).tanh().0;
        }
        let hidden_values = match &self.recurrence {
            Some(recurrence) => state.get(recurrence.state_offset as usize..).unwrap_or_default(),
            None => input_buffer,
        };
        let hidden_values = hidden_values.get(..self.unit_count as usize).unwrap_or_default();
        for (class, output) in outputs.iter_mut().enumerate() {
            *output = Float::from_int(self.output_layer.compute_output(class, hidden_values).0)
                .to_entry();
        }
    }
}

/// Decodes the network in `body` and calls [`Network::compute_outputs`]. Not inlined, so that other
/// members' stack frames hold no network.
#[inline(never)]
pub(super) fn compute_outputs(
    body: &[u8],
    inputs: &mut Inputs<'_>,
    state: &[i32],
    input_buffer: &mut [i32],
    outputs: &mut [i32],
) {
    if let Some(network) = &Network::read(body) {
        network.compute_outputs(inputs, state, input_buffer, outputs);
    }
}
