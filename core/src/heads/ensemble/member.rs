//! One member of a voting ensemble.

use serde::Serialize;

use super::{Ensemble, decode_floats};
use crate::float::Float;
use crate::vector::Inputs;
use crate::wire::{Error, FieldDecoder, tag};

/// An ensemble member. Its base-2 logit for a class is `scale × output + bias`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Member<'a> {
    /// The member's kind: [`tag::DIRECT`], [`tag::TREES`], [`tag::KERNEL`] or [`tag::NETWORK`].
    pub tag: u8,
    /// The index of the member's first input in the ensemble's vector.
    pub first_input: u32,
    /// The number of inputs that the member reads.
    pub input_count: u32,
    /// The member's weight in the vote.
    pub weight: f32,
    /// The factor that converts the member's quantized outputs to logits.
    pub scale: f32,
    /// One `f32` bias per class.
    pub biases: &'a [u8],
    /// The encoded parameters, in the format that `tag` selects.
    pub body: &'a [u8],
}

impl<'a> Member<'a> {
    pub(super) fn read(decoder: &mut FieldDecoder<'a>) -> Self {
        Self {
            tag: decoder.read_u8(),
            first_input: decoder.read_varint(),
            input_count: decoder.read_varint(),
            weight: decoder.read_f32(),
            scale: decoder.read_f32(),
            biases: decoder.read_bytes(),
            body: decoder.read_bytes(),
        }
    }

    pub(super) fn validate(
        &self,
        ensemble: &Ensemble<'_>,
        class_count: usize,
    ) -> Result<(), Error> {
        let input_count = self.input_count as usize;
        let work_len = ensemble.work_len as usize;
        let is_body_valid = match self.tag {
            tag::DIRECT => input_count == class_count - 1 && self.body.is_empty(),
            #[cfg(feature = "trees")]
            tag::TREES => super::Trees(self.body).is_valid(input_count, class_count),
            #[cfg(feature = "kernels")]
            tag::KERNEL => {
                super::Kernel::read(self.body)
                    .is_some_and(|kernel| kernel.is_valid(input_count, class_count))
                    && class_count + input_count <= work_len
            }
            #[cfg(feature = "networks")]
            tag::NETWORK => super::network::Network::read(self.body)
                .is_some_and(|network| network.is_valid(ensemble, input_count, class_count)),
            tag => return Err(Error::Unsupported { tag }),
        };
        let end = self.first_input.checked_add(self.input_count);
        let is_valid = is_body_valid
            && class_count <= work_len
            && self.biases.len() == class_count * 4
            && end.is_some_and(|end| end as usize <= ensemble.vector.input_count());
        is_valid.then_some(()).ok_or(Error::Malformed { tag: self.tag })
    }

    /// Writes each class's base-2 logit to `outputs`, as `f32` bits. `state` is the ensemble's
    /// recurrent state.
    #[cfg_attr(not(all(feature = "kernels", feature = "networks")), allow(unused_variables))]
    pub(super) fn compute_logits(
        &self,
        inputs: &mut Inputs<'_>,
        state: &[i32],
        input_buffer: &mut [i32],
        outputs: &mut [i32],
    ) {
        inputs.first_input = self.first_input as usize;
        let input_buffer = input_buffer.get_mut(..self.input_count as usize).unwrap_or_default();
        outputs.fill(0);
        match self.tag {
            #[cfg(feature = "trees")]
            tag::TREES => super::Trees(self.body).compute_outputs(inputs, outputs),
            #[cfg(feature = "kernels")]
            tag::KERNEL => {
                super::Kernel::read(self.body)
                    .inspect(|kernel| kernel.compute_outputs(inputs, input_buffer, outputs));
            }
            #[cfg(feature = "networks")]
            tag::NETWORK => {
                super::network::compute_outputs(self.body, inputs, state, input_buffer, outputs);
            }
            // A linear model is folded into the tables: each input is one class's logit relative to
            // the first class.
            _ => outputs
                .iter_mut()
                .skip(1)
                .zip(0..)
                .for_each(|(output, input_index)| *output = inputs.get(input_index).to_entry()),
        }
        for (output, bias) in outputs.iter_mut().zip(decode_floats(self.biases)) {
            *output = (Float::from_entry(*output).scale(Float(self.scale)) + bias).to_entry();
        }
    }
}
