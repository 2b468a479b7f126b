//! Analyzes customer reviews: selects the model for a review's language, splits the review into
//! clauses, and finds the topics that each clause praises or complains of.
//!
//! ```
//! use lexmote_core::Polarity;
//! use lexmote_train::PretrainedModel;
//! use lexmote_train::reviews::{ModelSelector, TopicExtractor};
//!
//! let text = "Lovely coffee, but the toilets were filthy";
//! let models = PretrainedModel::ALL.map(PretrainedModel::load);
//! let selection = ModelSelector::new(&models).select(text).expect("the text is English");
//!
//! let topic_model = PretrainedModel::ALL[selection.index].get_topic_model().load();
//! let extractor = TopicExtractor::new(&models[selection.index], Some(&topic_model));
//! let mention = &extractor.find_mentions(text, selection.language)[0];
//! assert_eq!(extractor.topics()[mention.topic], "food");
//! assert_eq!(mention.polarity, Polarity::Positive);
//! assert_eq!(&text[mention.span.clone()], "Lovely coffee");
//! ```

mod clause_words;
mod clauses;
mod language_identifier;
mod mention_writer;
mod model_selector;
mod task_roles;
mod topic_extractor;

pub use clauses::split_clauses;
pub use mention_writer::write_mentions;
pub use model_selector::{ModelSelector, Selection};
pub use task_roles::find_sentiment_task;
pub use topic_extractor::{Clause, Mention, TopicExtractor};
