//! Online learning from an unbounded stream of labelled texts, in bounded memory.
//!
//! ```
//! use lexmote_train::Options;
//! use lexmote_train::stream::StreamLearner;
//!
//! let mut learner = StreamLearner::new(&Options::default())?;
//! for _ in 0..50 {
//!     learner.learn("Lovely soup", "positive")?;
//!     learner.learn("Awful tea", "negative")?;
//! }
//! assert!(learner.metrics().kappa > 0.9);
//! lexmote_core::Model::load(&learner.export_model()?)?;
//! # Ok::<(), lexmote_train::Error>(())
//! ```

mod checkpoint;
mod example;
mod export;
mod feed;
mod hoeffding;
mod metrics;
mod online_model;
mod queue;
mod settings;
mod vocabulary;

use lexmote_core::vector::{DenseExtractor, TermSettings};
use serde::{Deserialize, Serialize};

pub use feed::{Event, Feed};
pub use metrics::PrequentialMetrics;

use crate::Language;
use crate::data::{limits, normalize_label};
use crate::error::{Result, StreamError};
use crate::export::Card;
use crate::feature_extraction::{FeatureConfig, LengthSample};
use crate::linalg::argmax;
use crate::pipeline::Options;
use crate::pipeline::prepare::{build_feature_config, create_card};
use crate::recipe::Recipe;
use example::OnlineExample;
use metrics::MetricsTracker;
use online_model::OnlineModel;
use vocabulary::OnlineVocabulary;

const MAX_LABEL_BYTES: usize = 200;
/// The smallest [`Challenger::lead`] with which a challenger replaces the model.
const MIN_WINNING_LEAD: i32 = 12;
/// A challenger that has not replaced the model after this many rows is discarded.
const MAX_CHALLENGER_ROWS: u32 = 3000;

/// An online classifier with prequential evaluation: it predicts each text, then learns from it.
///
/// When the recent error rate suggests concept drift, a new challenger model trains in parallel,
/// and replaces the current model if it is more accurate.
pub struct StreamLearner {
    recipe: Recipe,
    budget: usize,
    features: FeatureConfig,
    terms: TermSettings,
    /// The card of exported models, without its row count and scores.
    card: Card,
    extractor: DenseExtractor,
    state: State,
    /// The checksums of the last two saved models. The state is saved first, so either may be on
    /// disk.
    model_checksums: Vec<u32>,
}

/// The state needed to resume. It is stored with postcard, so the order of fields is fixed.
#[derive(Serialize, Deserialize)]
struct State {
    /// The stream's options, from [`settings::encode_settings`].
    settings: String,
    /// Each class's normalised key and label, in order of first occurrence.
    labels: Vec<(String, String)>,
    vocabulary: OnlineVocabulary,
    model: OnlineModel,
    challenger: Option<Challenger>,
    tracker: MetricsTracker,
    lengths: LengthSample,
}

/// A model that started from scratch when drift was suspected.
#[derive(Serialize, Deserialize)]
struct Challenger {
    model: OnlineModel,
    row_count: u32,
    /// The challenger's correct predictions minus the current model's, clamped at 0 after each row.
    lead: i32,
}

impl StreamLearner {
    /// Creates an untrained learner. The recipe's model is `sgd`, `naive-bayes` or `hoeffding`; by
    /// default, `sgd`.
    ///
    /// # Errors
    /// An option or a recipe key does not apply to a stream with that model. The message lists those
    /// that do.
    pub fn new(options: &Options) -> Result<Self> {
        let recipe = settings::resolve_recipe(options)?;
        let terms = recipe.ensemble().ok_or(StreamError::BatchModel)?.terms.to_settings();
        let mut languages = Language::resolve(&options.languages, &[], recipe.fallback_language())?;
        if languages.is_empty() {
            languages.push("en".parse()?);
        }
        let features = build_feature_config(options, &recipe, &languages, &[])?;
        let (card, unused_lexicons) = create_card(options, &recipe, &features, &[]);
        if let Some(lexicon) = unused_lexicons.first() {
            return Err(StreamError::InapplicableLexicon(lexicon.metadata().name.clone()).into());
        }
        let state = State {
            settings: settings::encode_settings(options, &recipe),
            labels: Vec::new(),
            vocabulary: OnlineVocabulary::default(),
            model: OnlineModel::new(&recipe),
            challenger: None,
            tracker: MetricsTracker::default(),
            lengths: LengthSample::default(),
        };
        Ok(Self {
            budget: options.budget,
            features,
            terms,
            card,
            extractor: DenseExtractor::new(),
            state,
            model_checksums: Vec::new(),
            recipe,
        })
    }

    /// Learns that `text` has `label`, and returns whether a challenger has just replaced the
    /// model.
    ///
    /// # Errors
    /// `label` is empty, is longer than 200 bytes, or would be class 256. The learner is unchanged.
    pub fn learn(&mut self, text: &str, label: &str) -> Result<bool> {
        let class = self.find_or_add_class(label.trim())?;
        self.state.lengths.add(text);
        let State { labels, vocabulary, model, challenger, tracker, .. } = &mut self.state;
        if let Some(freed_slots) = vocabulary.evict_if_full() {
            model.clear_slots(&freed_slots);
            if let Some(challenger) = challenger {
                challenger.model.clear_slots(&freed_slots);
            }
        }
        let row =
            vocabulary.vectorize(&mut self.extractor, &self.features.settings(), self.terms, text);
        let example = OnlineExample {
            row: &row,
            vocabulary,
            class,
            class_count: labels.len(),
            recipe: &self.recipe,
            budget: self.budget,
        };
        let outputs = model.test_then_train(&example);
        let is_correct = argmax(outputs.iter().copied()) == class;
        tracker.record_outputs(outputs, class);

        let Some(active) = challenger else {
            let create_challenger =
                || Challenger { model: OnlineModel::new(&self.recipe), row_count: 0, lead: 0 };
            *challenger = tracker.is_drift_suspected().then(create_challenger);
            return Ok(false);
        };
        let is_challenger_correct =
            argmax(active.model.test_then_train(&example).into_iter()) == class;
        active.row_count += 1;
        active.lead =
            (active.lead + i32::from(is_challenger_correct) - i32::from(is_correct)).max(0);
        // The lead that arises by chance grows with the square root of the row count.
        let has_won = active.lead >= MIN_WINNING_LEAD + 2 * active.row_count.isqrt() as i32;
        if let Some(finished) =
            challenger.take_if(|active| has_won || active.row_count == MAX_CHALLENGER_ROWS)
            && has_won
        {
            tracker.record_drift();
            *model = finished.model;
        }
        Ok(has_won)
    }

    fn find_class(&self, label: &str) -> Option<usize> {
        let labels = &self.state.labels;
        labels.iter().position(|(_, known_label)| known_label == label).or_else(|| {
            let key = normalize_label(label);
            labels.iter().position(|(known_key, _)| *known_key == key)
        })
    }

    fn has_label(&self, label: &str) -> bool {
        self.find_class(label.trim()).is_some()
    }

    fn find_or_add_class(&mut self, label: &str) -> Result<usize> {
        if let Some(class) = self.find_class(label) {
            return Ok(class);
        }
        let class_count = self.state.labels.len();
        let error = if label.is_empty() {
            StreamError::EmptyLabel
        } else if label.len() > MAX_LABEL_BYTES {
            StreamError::LabelTooLong { byte_count: label.len(), max_byte_count: MAX_LABEL_BYTES }
        } else if class_count == limits::MAX_CLASS_COUNT {
            StreamError::TooManyClasses { label: label.into(), max_count: class_count }
        } else {
            self.state.labels.push((normalize_label(label), label.into()));
            return Ok(class_count);
        };
        Err(error.into())
    }

    /// Returns the metrics of predicting each text before learning from it.
    pub fn metrics(&self) -> PrequentialMetrics {
        self.state.tracker.compute_metrics()
    }

    /// Returns whether at least two labels have occurred, which exporting a model requires.
    pub fn is_ready(&self) -> bool {
        self.state.labels.len() > 1
    }
}
