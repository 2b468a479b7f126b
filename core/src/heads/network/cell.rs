//! The equations of the recurrent cells, generic over the number type. Inference uses fixed-point
//! numbers, and the trainer uses dual numbers for automatic differentiation.

use core::ops::{Add, Mul, Range, Sub};

use serde::Serialize;

/// The arithmetic operations that a [`Cell`] requires.
pub trait Number: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// Returns the hyperbolic tangent.
    fn tanh(self) -> Self;

    /// Returns the logistic sigmoid.
    fn sigmoid(self) -> Self;
}

/// The type of a recurrent unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Cell {
    /// An Elman cell, with one gate whose `tanh` is the new hidden value.
    Plain,
    /// A gated recurrent unit. Its gates are the candidate's input term, reset, update, and the
    /// candidate's hidden term.
    Gru,
    /// A long short-term memory cell. Its gates are input, forget, candidate and output.
    Lstm,
}

impl Cell {
    /// The maximum number of gates per unit.
    pub const MAX_GATES: usize = 4;

    /// Returns the range of gates computed from the embedding, and the range computed from the
    /// hidden state.
    #[inline(always)]
    pub fn gate_ranges(self) -> [Range<usize>; 2] {
        match self {
            Self::Plain => [0..1, 0..1],
            Self::Gru => [0..3, 1..4],
            Self::Lstm => [0..4, 0..4],
        }
    }

    /// Returns a unit's new hidden value and new memory, given its pre-activation `gates` and its
    /// previous `memory`.
    #[inline(always)]
    pub fn step<N: Number>(self, gates: [N; Self::MAX_GATES], memory: N) -> [N; 2] {
        match (self, gates) {
            (Self::Plain, [sum, ..]) => [sum.tanh(), memory],
            (Self::Gru, [input_term, reset, update, hidden_term]) => {
                let candidate = (input_term + reset.sigmoid() * hidden_term).tanh();
                [candidate + update.sigmoid() * (memory - candidate); 2]
            }
            (Self::Lstm, [input, forget, candidate, output]) => {
                let memory = forget.sigmoid() * memory + input.sigmoid() * candidate.tanh();
                [output.sigmoid() * memory.tanh(), memory]
            }
        }
    }
}
