//! Learns topic keywords from the owner's corrections.

use crate::error::{Result, refuse};
use crate::kiosk::ActiveConfig;
use crate::locale::{Message, message};
use crate::review::Category;
use crate::store::{ReviewFilter, Store, StoredReview};
use crate::topics::TopicKeywords;

/// The maximum number of corrected reviews, and of other reviews, that are read.
const MAX_SAMPLE_SIZE: usize = 2000;

/// Returns the encoded keywords and their description. Fails if they are those in use.
pub(super) fn learn_keywords(store: &Store, config: &ActiveConfig) -> Result<(Vec<u8>, Message)> {
    let search = store.prepare_search("")?;
    let filter = ReviewFilter { requires_correction: true, ..ReviewFilter::default() };
    let corrected = search.list_reviews(&filter, MAX_SAMPLE_SIZE)?;
    let corrected_count = corrected.len();
    let mut others = search.list_reviews(&ReviewFilter::default(), MAX_SAMPLE_SIZE)?;
    others.retain(|stored| stored.review.topic_corrections.is_empty());
    let create_example = |StoredReview { mut review, .. }| {
        let is_counted = !matches!(review.get_category(), Category::Spam | Category::Burst);
        review.topic_corrections.retain(|topic, _| config.find_topic(topic).is_some());
        is_counted
            .then(|| config.models.create_keyword_example(&review.text, review.topic_corrections))
    };
    let examples: Vec<_> = corrected.into_iter().chain(others).filter_map(create_example).collect();
    let keywords = TopicKeywords::learn(&examples);
    if keywords == *config.models.get_keywords() {
        return refuse(message!("retrain-no-keywords"));
    }
    let description =
        message!("model-keywords", reviews = corrected_count, words = keywords.count_keywords());
    Ok((keywords.encode(), description))
}
