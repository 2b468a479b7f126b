//! Data augmentation: the unlabelled and generated texts of a transfer set.

mod filter;
mod segmentation;
mod spans;
mod variants;
mod vocabulary;

pub(super) use filter::TextFilter;
use variants::VariantGenerator;

use super::cache::get_or_fill_masks;
use crate::error::Result;
use crate::progress::Progress;
use crate::split::compute_text_key;
use crate::teacher::{DistillationOptions, TextKind, TransferText};
use crate::training_set::TrainingSet;

/// By default a teacher labels as many variants as it nominally can in this time,
const LABELLING_SECONDS: f32 = 400.0;
/// but at least this many,
const MIN_DEFAULT_VARIANT_COUNT: usize = 40_000;
/// and at most this many, which bounds the student's training time.
const MAX_DEFAULT_VARIANT_COUNT: usize = 400_000;
/// In a set of a given size, one text in this many may be unlabelled, unless variants run out,
const SIZE_PER_UNLABELLED_TEXT: usize = 2;
/// and one in this many may be a word of the vocabulary.
const SIZE_PER_VOCABULARY_WORD: usize = 8;

/// Which texts, besides the labelled and the unlabelled ones, a teacher scores.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GeneratedTexts {
    /// The student keeps the teacher's index, and needs none.
    None,
    /// The teacher's vocabulary, which recovers the keys of its features.
    Vocabulary,
    /// The teacher's vocabulary and spans of the labelled texts, for a linear student.
    VocabularyAndSpans,
    /// The teacher's vocabulary and variants of the labelled texts, for a recurrent student. With no
    /// `size`, which counts all added texts, the teacher's speed sets the number of variants.
    VocabularyAndVariants { size: Option<usize> },
}

/// The texts that are added to the rows of a training set. None duplicates another or a row. Any
/// prefix of a list is a fair sample of it, and is what a smaller set has.
pub(super) struct AddedTexts {
    pub(super) unlabelled: Vec<TransferText<u32>>,
    /// By descending frequency.
    pub(super) vocabulary: Vec<TransferText<u32>>,
    pub(super) generated: Vec<TransferText<u32>>,
}

impl AddedTexts {
    /// Collects the unlabelled texts of `distillation`, and generates `generated_texts`.
    ///
    /// # Errors
    /// The teacher or its cache fails to fill masks.
    pub(super) fn new(
        training_set: &TrainingSet<'_>,
        distillation: &DistillationOptions,
        generated_texts: GeneratedTexts,
        seed: u64,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let mut filter = TextFilter::new(training_set);
        let mut texts = Self::from_unlabelled(&distillation.unlabelled_texts, &mut filter);
        if generated_texts == GeneratedTexts::None {
            return Ok(texts);
        }
        let training_texts = list_training_texts(training_set);
        let teacher = &distillation.teacher;
        let mut vocabulary = teacher.vocabulary();
        if teacher.model().is_none() {
            vocabulary = vocabulary::select_words(vocabulary, &training_texts);
        }
        vocabulary.retain(|word| training_set.exclusions.apply(word) == *word);
        texts.vocabulary = (vocabulary.iter().filter(|word| filter.insert_text(word)))
            .map(|word| TransferText {
                text: word.clone(),
                kind: TextKind::Vocabulary,
                sources: Vec::new(),
            })
            .collect();
        match generated_texts {
            GeneratedTexts::None | GeneratedTexts::Vocabulary => {}
            GeneratedTexts::VocabularyAndSpans => {
                texts.generated = spans::generate_spans(&training_texts, &vocabulary, seed);
                texts.generated.retain(|span| filter.insert_text(&span.text));
            }
            GeneratedTexts::VocabularyAndVariants { size } => {
                let default_count = ((teacher.estimate_texts_per_second() * LABELLING_SECONDS)
                    as usize)
                    .clamp(MIN_DEFAULT_VARIANT_COUNT, MAX_DEFAULT_VARIANT_COUNT);
                let count = size.map_or(default_count, |size| texts.count_variants(size));
                let can_fill_masks = teacher.fill_masks(&[], seed, &|_, _| {})?.is_some();
                let unlabelled = texts.list_unlabelled();
                let generator = VariantGenerator::new(
                    &training_texts,
                    &unlabelled,
                    &vocabulary,
                    can_fill_masks,
                    seed,
                );
                let (mut variants, masked_variants) =
                    collect_variants(&generator, count, &mut filter);
                let (masked_texts, sources): (Vec<_>, Vec<_>) = masked_variants
                    .into_iter()
                    .map(|variant| (variant.words, variant.source_rows))
                    .unzip();
                let filled_texts = get_or_fill_masks(distillation, &masked_texts, seed, progress)?;
                for (text, sources) in filled_texts.iter().zip(sources) {
                    let text = training_set.exclusions.apply(text).into_owned();
                    if filter.insert_text(&text) {
                        variants.push(TransferText { text, kind: TextKind::MaskedWords, sources });
                    }
                }
                texts.generated = variants;
                size.inspect(|&size| texts.truncate(size));
            }
        }
        Ok(texts)
    }

    /// Returns at most `size` of `unlabelled_texts` and of variants, which need no teacher.
    pub(super) fn without_teacher(
        training_set: &TrainingSet<'_>,
        unlabelled_texts: &[String],
        size: usize,
        seed: u64,
    ) -> Self {
        let mut filter = TextFilter::new(training_set);
        let mut texts = Self::from_unlabelled(unlabelled_texts, &mut filter);
        let unlabelled = texts.list_unlabelled();
        let generator = VariantGenerator::new(
            &list_training_texts(training_set),
            &unlabelled,
            &[],
            false,
            seed,
        );
        texts.generated = collect_variants(&generator, texts.count_variants(size), &mut filter).0;
        texts.truncate(size);
        texts
    }

    fn from_unlabelled(texts: &[String], filter: &mut TextFilter<'_>) -> Self {
        let mut texts: Vec<&String> = texts.iter().collect();
        texts.sort_by_cached_key(|&text| (compute_text_key(text), text));
        let accept_text = |text: &String| filter.accept_supplied_text(text, Vec::new());
        let unlabelled = texts.into_iter().filter_map(accept_text).collect();
        Self { unlabelled, vocabulary: Vec::new(), generated: Vec::new() }
    }

    /// Returns the unlabelled texts that copy no row, and whose words therefore have no source.
    fn list_unlabelled(&self) -> Vec<&str> {
        let texts = self.unlabelled.iter().filter(|text| text.sources.is_empty());
        texts.map(|text| text.text.as_str()).collect()
    }

    /// Returns the number of variants in a set of `size` texts.
    fn count_variants(&self, size: usize) -> usize {
        size - self.unlabelled.len().min(size / SIZE_PER_UNLABELLED_TEXT)
            - self.vocabulary.len().min(size / SIZE_PER_VOCABULARY_WORD)
    }

    /// Keeps the variants, and as many other texts as a set of `size` has space for.
    fn truncate(&mut self, size: usize) {
        self.vocabulary.truncate(size / SIZE_PER_VOCABULARY_WORD);
        self.unlabelled.truncate(size - self.vocabulary.len() - self.generated.len());
    }
}

fn list_training_texts<'a>(training_set: &'a TrainingSet<'_>) -> Vec<&'a str> {
    (0..training_set.training_row_count()).map(|row| training_set.get_filtered_text(row)).collect()
}

/// Returns at most `count` variants: the complete ones that `filter` accepts, and those with masks.
fn collect_variants<'a>(
    generator: &VariantGenerator<'a>,
    count: usize,
    filter: &mut TextFilter<'_>,
) -> (Vec<TransferText<u32>>, Vec<variants::Variant<'a>>) {
    let mut complete = Vec::new();
    let mut masked = Vec::new();
    let mut variants = generator.generate_variants();
    while complete.len() + masked.len() < count
        && let Some(variant) = variants.next()
    {
        let words: Option<Vec<&str>> = variant.words.iter().copied().collect();
        match words.map(|words| words.join(" ")) {
            Some(text) if filter.insert_text(&text) => {
                complete.push(TransferText {
                    text,
                    kind: variant.kind,
                    sources: variant.source_rows,
                });
            }
            Some(_) => {}
            None => masked.push(variant),
        }
    }
    (complete, masked)
}
