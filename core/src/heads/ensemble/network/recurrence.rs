//! A recurrent layer, which takes one step for each term or token that has an embedding.

use serde::Serialize;

use crate::features::CheckedPerfectHash;
use crate::heads::network::{Cell, Fixed, Layer};
use crate::wire::FieldDecoder;

/// A recurrent layer and its embedding table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Recurrence<'a> {
    /// The type of the recurrent units.
    pub cell: Cell,
    /// Whether `keys` contains the hashes of cleaned tokens instead of terms.
    pub reads_tokens: bool,
    /// The offset of this layer's entries in the ensemble's state; see [`Self::state_len`].
    pub state_offset: u32,
    /// The number of components in an embedding.
    pub embedding_dim: u32,
    /// The map from keys to slots.
    pub keys: CheckedPerfectHash<'a>,
    /// One `i8` per embedding component of each slot.
    pub embeddings: &'a [u8],
    /// The input-to-gate and hidden-to-gate layers, for the gates in [`Cell::gate_ranges`]. Each
    /// layer's outputs are ordered by gate, then by unit.
    pub layers: [Layer<'a>; 2],
}

impl<'a> Recurrence<'a> {
    /// Returns the number of state entries required: the units' hidden values, memories and next
    /// values, followed by one embedding.
    pub fn state_len(unit_count: usize, embedding_dim: usize) -> usize {
        unit_count.saturating_mul(3).saturating_add(embedding_dim)
    }

    pub(super) fn read(decoder: &mut FieldDecoder<'a>) -> Self {
        let cell =
            [Cell::Plain, Cell::Gru, Cell::Lstm].get(usize::from(decoder.read_u8())).copied();
        if cell.is_none() {
            decoder.invalidate();
        }
        Self {
            cell: cell.unwrap_or(Cell::Plain),
            reads_tokens: decoder.read_bool(),
            state_offset: decoder.read_varint(),
            embedding_dim: decoder.read_varint(),
            keys: CheckedPerfectHash::read(decoder),
            embeddings: decoder.read_bytes(),
            layers: [Layer(decoder.read_bytes()), Layer(decoder.read_bytes())],
        }
    }

    pub(super) fn is_valid(&self, unit_count: usize, state_len: usize) -> bool {
        let embedding_dim = self.embedding_dim as usize;
        let [input_gates, hidden_gates] = self.cell.gate_ranges();
        Self::state_len(unit_count, embedding_dim).saturating_add(self.state_offset as usize)
            <= state_len
            && self.keys.is_valid()
            && self.embeddings.len() as u64 == self.keys.slot_count() as u64 * embedding_dim as u64
            && self.layers[0].is_valid(embedding_dim, input_gates.len() * unit_count)
            && self.layers[1].is_valid(unit_count, hidden_gates.len() * unit_count)
    }

    /// Advances the units by one step, with the embedding at `slot` as input. `state` is the entire
    /// ensemble's state. Returns `None` if an index is out of bounds.
    #[inline(never)]
    pub(super) fn step(&self, slot: usize, unit_count: usize, state: &mut [i32]) -> Option<()> {
        let embedding_dim = self.embedding_dim as usize;
        let (hidden_values, rest) =
            state.get_mut(self.state_offset as usize..)?.split_at_mut_checked(unit_count)?;
        let (memories, rest) = rest.split_at_mut_checked(unit_count)?;
        let (next, rest) = rest.split_at_mut_checked(unit_count)?;
        let embedding = rest.get_mut(..embedding_dim)?;
        let stored_embedding = self.embeddings.get(slot.wrapping_mul(embedding_dim)..)?;
        embedding
            .iter_mut()
            .zip(stored_embedding)
            .for_each(|(entry, &byte)| *entry = (byte as i8).into());

        // Every text starts with a zero state, which needs no products.
        let is_zero_state = hidden_values.iter().all(|&value| value == 0);
        let hidden_inputs: &[i32] = if is_zero_state { &[] } else { hidden_values };
        let inputs = StepInputs { embedding, hidden_values: hidden_inputs, unit_count };
        for (unit, (next, memory)) in next.iter_mut().zip(memories).enumerate() {
            [Fixed(*next), Fixed(*memory)] = self.step_unit(unit, &inputs, Fixed::new(*memory));
        }
        hidden_values.iter_mut().zip(next).for_each(|(value, next)| *value = *next);
        Some(())
    }

    /// Returns the new hidden value and the new memory of `unit`, given its previous `memory`.
    #[inline(always)]
    fn step_unit(&self, unit: usize, inputs: &StepInputs<'_>, memory: Fixed) -> [Fixed; 2] {
        let StepInputs { embedding, hidden_values, unit_count } = *inputs;
        let [input_layer, hidden_layer] = self.layers;
        let get_input_term =
            |gate: usize| input_layer.compute_output(gate * unit_count + unit, embedding);
        let get_hidden_term = |gate: usize| {
            hidden_layer.compute_partial_output(gate * unit_count + unit, unit_count, hidden_values)
        };
        let mut gates = [Fixed::default(); Cell::MAX_GATES];
        // An Elman cell does so little else that the loops over its one gate would dominate.
        if self.cell == Cell::Plain {
            gates[0] = get_input_term(0) + get_hidden_term(0);
            return Cell::Plain.step(gates, memory);
        }
        let [input_gates, hidden_gates] = self.cell.gate_ranges();
        for (gate, index) in gates.get_mut(input_gates).unwrap_or_default().iter_mut().zip(0..) {
            *gate = get_input_term(index);
        }
        for (gate, index) in gates.get_mut(hidden_gates).unwrap_or_default().iter_mut().zip(0..) {
            *gate = *gate + get_hidden_term(index);
        }
        self.cell.step(gates, memory)
    }
}

/// The inputs that all units read in one step.
struct StepInputs<'a> {
    embedding: &'a [i32],
    /// The previous hidden values, or nothing if all are zero.
    hidden_values: &'a [i32],
    unit_count: usize,
}
