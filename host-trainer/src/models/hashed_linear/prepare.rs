//! Builds the trainer of a default model that learns from labels, with no teacher.

use super::embedding::{EmbeddingFitter, WordVectors, tune_embeddings};
use super::shards::{ShardedTrainer, Shards};
use super::{BoxedTrainer, HyperparameterSearch, LabelFitter, TableBudget, TableTrainer};
use crate::cross_fit::ValidationSplits;
use crate::embeddings::EmbeddingOptions;
use crate::error::Result;
use crate::export::{ByteBudget, ModelMetadata};
use crate::feature_extraction::Corpus;
use crate::note::Note;
use crate::progress::{Progress, Step};
use crate::training_set::TrainingSet;

/// Tunes the hyperparameters on `splits`, stores the selected feature settings in `metadata`, and
/// extracts the features. Returns the trainer, and a note on the use of any `embeddings`.
///
/// # Errors
/// [`Error::Budget`](crate::Error::Budget) if no useful model fits `budget`, or a vector of `embeddings` is not finite.
pub(crate) fn prepare_trainer<'a>(
    training_set: &'a TrainingSet<'a>,
    splits: &ValidationSplits,
    metadata: &mut ModelMetadata<'_>,
    embeddings: Option<&'a EmbeddingOptions>,
    budget: ByteBudget,
    seed: u64,
    progress: Progress<'_>,
) -> Result<(BoxedTrainer<'a>, Option<Note>)> {
    let targets = &training_set.targets;
    let budget = TableBudget::new(targets, metadata, budget)?;
    let shards = Shards::new(training_set, budget.max_feature_count);
    let (initial_splits, texts) = match shards {
        Some(shards) => shards.restrict_to_first_shard(splits),
        None => (splits.to_vec(), training_set.list_filtered_texts()),
    };
    let search =
        HyperparameterSearch::new(&texts, targets, &initial_splits, budget.max_feature_count, seed);
    let best = search.tune_all(metadata.features.clone(), progress);
    let mut tuned_embeddings = None;
    if let Some(options) = embeddings {
        progress(Step::SelectingEmbeddingWeight, 0.65);
        let words = WordVectors::new(options, training_set, &texts, &best.features)?;
        let tuned = tune_embeddings(&search, &words, &best, &metadata.features.negators);
        tuned_embeddings = tuned.map(|tuned| (words, tuned));
    }

    progress(Step::SelectingQuantization, 0.7);
    let (fitter, note) = match tuned_embeddings {
        Some((words, tuned)) => {
            metadata.features = tuned.features;
            let (embeddings, corpus) =
                EmbeddingFitter::new(words, tuned.variance, &texts, &metadata.features);
            let mut fitter = LabelFitter::new(
                corpus,
                targets,
                &budget,
                metadata,
                tuned.inverse_regularization,
                seed,
            );
            fitter.embeddings = Some(embeddings);
            (
                fitter,
                Some(Note::EmbeddingsUsed { fraction: tuned.variance / (1.0 + tuned.variance) }),
            )
        }
        None => {
            metadata.features = best.features;
            let corpus = Corpus::new(&texts, &metadata.features.settings());
            let fitter = LabelFitter::new(
                corpus,
                targets,
                &budget,
                metadata,
                best.inverse_regularization,
                seed,
            );
            (fitter, embeddings.map(|_| Note::EmbeddingsRejected))
        }
    };
    let mut storages = budget.storages;
    // A low-rank table needs a cargo feature, and more time and RAM on a device. It pays for that
    // only when embeddings supply the words that fill it.
    if fitter.embeddings.is_some() && shards.is_none() {
        storages.extend(fitter.select_low_rank());
    }
    let trainer: BoxedTrainer<'a> = match shards {
        Some(shards) => {
            let features = metadata.features.clone();
            Box::new(ShardedTrainer { shards, initial_splits, fitter, storages, features })
        }
        None => Box::new(TableTrainer { training_set, fitter, storages }),
    };
    Ok((trainer, note))
}
