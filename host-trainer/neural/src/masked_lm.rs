//! Samples words for masked positions from a pretrained encoder's masked-language-model head.

use burn_tensor::backend::AutodiffBackend;
use lexmote_kernels::Precision;
use lexmote_train::{Progress, Result};

use crate::checkpoint::state_dict::{HostTensor, StateDict};
use crate::checkpoint::{ModelConfig, Tokenizer, WORD_EMBEDDINGS};
use crate::device::{BackendJob, Device};
use crate::network::{DECODER, HeadConfig, Network, encode_calibration_text, map_batches};
use crate::ops::TransformerOps;
use crate::windowing::TokenSequence;

/// A word is not sampled if its logit is this far below the highest.
const MAX_LOGIT_GAP: f32 = 8.0;

/// One call of [`Teacher::fill_masks`](lexmote_train::teacher::Teacher::fill_masks).
pub(crate) struct MaskFilling<'a> {
    pub(crate) config: &'a ModelConfig,
    pub(crate) tokenizer: &'a Tokenizer,
    pub(crate) mask_token_id: u32,
    /// The parameters of the pretrained encoder and of its head.
    pub(crate) parameters: StateDict,
    pub(crate) device: &'a Device,
    /// The words of each text. `None` is a mask.
    pub(crate) texts: &'a [Vec<Option<&'a str>>],
    pub(crate) seed: u64,
    pub(crate) progress: Progress<'a>,
}

impl MaskFilling<'_> {
    /// Returns the tokens of `words`, truncated to the encoder's maximum length.
    fn encode(&self, words: &[Option<&str>]) -> Result<TokenSequence> {
        let mut sequence = Vec::new();
        for word in words {
            match word {
                Some(word) => sequence.extend(self.tokenizer.encode_word(word)?),
                None => sequence.push(self.mask_token_id),
            }
        }
        Ok(self.tokenizer.build_sequence(&sequence, self.config))
    }

    /// Adds the output layer for `token_ids` to the parameters. Its weights are tied to the word
    /// embeddings.
    fn add_decoder(&mut self, token_ids: &[u32]) {
        let bias_name = self.config.get_masked_lm_module_names().bias;
        for (source, suffix) in [(WORD_EMBEDDINGS, "weight"), (bias_name, "bias")] {
            let HostTensor { shape, values } = &self.parameters[source];
            let row_size = values.len() / shape[0];
            let get_row = |&token_id: &u32| &values[token_id as usize * row_size..][..row_size];
            let values = token_ids.iter().flat_map(get_row).copied().collect();
            let shape = [&[token_ids.len()], &shape[1..]].concat();
            self.parameters.insert(format!("{DECODER}.{suffix}"), HostTensor { shape, values });
        }
    }
}

impl BackendJob for MaskFilling<'_> {
    /// The completed texts. A mask beyond the encoder's maximum length is dropped.
    type Output = Result<Vec<String>>;

    fn run<B>(mut self, device: B::Device, precision: Precision) -> Self::Output
    where
        B: TransformerOps + AutodiffBackend<InnerBackend: TransformerOps>,
    {
        let (token_ids, words): (Vec<u32>, Vec<String>) =
            self.tokenizer.find_single_token_words().into_iter().unzip();
        self.add_decoder(&token_ids);
        let sequences = self.texts.iter().map(|words| self.encode(words));
        let sequences = sequences.collect::<Result<Vec<_>>>()?;
        let Self { config, mask_token_id, parameters, texts, seed, progress, .. } = self;
        let mut network = Network::<B::InnerBackend>::new(
            config.clone(),
            HeadConfig::Pretrained,
            parameters,
            device,
            precision,
        );
        if self.device.has_int8_inference() {
            network.quantize_masked_lm(&encode_calibration_text(self.tokenizer, config)?);
        }

        let count_masks =
            |sequence: &TokenSequence| sequence.iter().filter(|&&id| id == mask_token_id).count();
        let sample_batch = |batch: &[&TokenSequence]| {
            let logits = match batch.iter().any(|sequence| count_masks(sequence) > 0) {
                true => network.compute_mask_logits(batch, mask_token_id),
                false => Vec::new(),
            };
            let mut mask_logits = logits.chunks_exact(words.len());
            let sample_sequence = |sequence: &&TokenSequence| {
                // Seeded by the sequence, so that its samples do not depend on the other texts.
                let mut rng = fastrand::Rng::with_seed(seed);
                sequence.iter().for_each(|&id| rng.seed(rng.clone().u64(..) ^ u64::from(id)));
                let rows = mask_logits.by_ref().take(count_masks(sequence));
                rows.map(|logits| sample_softmax(logits, &mut rng)).collect::<Vec<_>>()
            };
            batch.iter().map(sample_sequence).collect()
        };
        let samples = map_batches::<B::InnerBackend, _>(
            &sequences.iter().collect::<Vec<_>>(),
            self.device.max_inference_batch_tokens(),
            progress,
            sample_batch,
        );
        let complete_text = |(text, samples): (&Vec<Option<&str>>, Vec<usize>)| {
            let mut sampled_words = samples.into_iter().map(|index| words[index].as_str());
            let text = text.iter().filter_map(|word| word.or_else(|| sampled_words.next()));
            text.collect::<Vec<_>>().join(" ")
        };
        Ok(texts.iter().zip(samples).map(complete_text).collect())
    }
}

/// Returns an index drawn from the softmax of `logits`, by the Gumbel-max method.
fn sample_softmax(logits: &[f32], rng: &mut fastrand::Rng) -> usize {
    let threshold = logits.iter().copied().fold(f32::MIN, f32::max) - MAX_LOGIT_GAP;
    let candidates = logits.iter().enumerate().filter(|&(_, &logit)| logit >= threshold);
    let perturbed = candidates.map(|(index, logit)| (index, logit - (-rng.f32().ln()).ln()));
    perturbed.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}

#[test]
fn samples_follow_the_softmax() {
    let logits = [0.1f32, 0.6, 0.3].map(f32::ln);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut counts = [0usize; 3];
    for _ in 0..10_000 {
        counts[sample_softmax(&logits, &mut rng)] += 1;
    }
    for (count, expected) in counts.into_iter().zip([1000, 6000, 3000]) {
        assert!(count.abs_diff(expected) < 200, "{counts:?}");
    }
}
