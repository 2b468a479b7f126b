//! Lists and searches reviews.

use std::collections::HashMap;

use axum::extract::{Path, Query};
use axum::response::Response;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::list_query::ListQuery;
use super::{Owner, home};
use crate::Kiosk;
use crate::error::{Error, Result};
use crate::kiosk::ActiveConfig;
use crate::locale::{Message, message};
use crate::review::{Review, ReviewId};
use crate::store::{ReviewFilter, Search};
use crate::web::paths::format_query;

const PAGE_SIZE: usize = 30;
/// A search with more matches shows no counts on the tabs.
const MAX_COUNTED_MATCHES: usize = 1000;

/// Returns the template values of `review`. Its text is split into `pieces`, which alternate
/// between plain text and highlighted words.
fn describe_review(config: &ActiveConfig, review: &Review) -> Value {
    let Review { text, prediction, .. } = review;
    let mut pieces = Vec::new();
    let mut offset = 0;
    for highlight in &prediction.highlights {
        if let Some((before, word)) =
            text.get(offset..highlight.start).zip(text.get(highlight.clone()))
        {
            pieces.extend([before, word]);
            offset = highlight.end;
        }
    }
    pieces.push(&text[offset..]);
    let mentions = config.list_mentions(review).into_iter();
    let mentions: HashMap<_, _> =
        mentions.map(|mention| (mention.topic, mention.polarity)).collect();
    let resolution = review.resolution.as_ref().map(|resolution| {
        let time = Timestamp::from_second(resolution.unix_time).unwrap_or_default();
        json!({ "time": Message::from_time(time), "note": resolution.note })
    });
    json!({
        "name": review.id.encode(),
        "time": Message::from_time(review.time),
        "is_dated": review.is_dated,
        "source": review.source,
        "pieces": pieces,
        "has_text": !text.is_empty(),
        "stars": review.stars,
        "category": review.get_category(),
        "label": review.label,
        "predicted_label": prediction.label,
        "probability": prediction.probability,
        "reason": prediction.reason,
        "station": review.station,
        "language": review.language,
        "mentions": mentions,
        "has_corrections": !review.topic_corrections.is_empty(),
        "resolution": resolution,
    })
}

/// Returns the spelling in `review` of the phrase `key`.
fn find_phrase_text<'a>(review: &'a Review, key: &str) -> Option<&'a str> {
    let mut phrases = review.detected_topics.mentions.iter().flat_map(|mention| &mention.phrases);
    phrases.find(|phrase| phrase.key == key).map(|phrase| phrase.text.as_str())
}

/// Returns the cards of one page, the next page's query, the match counts of a search, and the
/// home page's overview.
fn load_results(kiosk: &Kiosk, list_query: &ListQuery) -> Result<Value> {
    let filter = list_query.to_filter()?;
    let config = kiosk.get_config();
    let search = kiosk.store.prepare_search(&list_query.search_text)?;
    let found = search.list_reviews(&filter, PAGE_SIZE + 1)?;
    let last_row_id = found.get(PAGE_SIZE).map(|_| found[PAGE_SIZE - 1].row_id.to_string());
    let category = list_query.get_category_name().into();
    let next_page_query = last_row_id
        .map(|before| format_query(&ListQuery { category, before, ..list_query.clone() }));
    let cards: Vec<_> = found
        .iter()
        .take(PAGE_SIZE)
        .map(|stored| describe_review(&config, &stored.review))
        .collect();
    let mut values = if list_query.is_home() {
        home::load_overview(kiosk, list_query, &filter)?
    } else {
        json!({})
    };
    values["reviews"] = cards.into();
    values["older"] = next_page_query.into();
    values["phrase"] = found
        .first()
        .and_then(|stored| find_phrase_text(&stored.review, &list_query.phrase))
        .into();
    values["dates"] = json!(
        filter
            .from
            .zip(filter.to)
            .map(|(from, to)| [from, to].map(|date| Message::from_date("date", date)))
    );
    if !format_query(&list_query.get_search()).is_empty() {
        values["match_counts"] = json!(count_matches(&search, filter)?);
    }
    Ok(values)
}

/// Counts the matches of `filter` in each category. Returns `None` above `MAX_COUNTED_MATCHES`.
fn count_matches(
    search: &Search<'_>,
    filter: ReviewFilter,
) -> Result<Option<HashMap<&'static str, usize>>> {
    let filter = ReviewFilter { category: None, before_row_id: None, ..filter };
    let found = search.list_categories(&filter, MAX_COUNTED_MATCHES + 1)?;
    let mut counts = HashMap::from([("all", found.len())]);
    for category in &found {
        *counts.entry(category.as_str()).or_default() += 1;
    }
    Ok((found.len() <= MAX_COUNTED_MATCHES).then_some(counts))
}

pub(super) async fn list_reviews(owner: Owner, Query(list_query): Query<ListQuery>) -> Response {
    let load_values = move |kiosk: &Kiosk| {
        let mut values = match load_results(kiosk, &list_query) {
            // The form stays on screen, so that the search can be corrected.
            Err(Error::Refused(reason)) => json!({ "reviews": [], "search_error": reason }),
            results => results?,
        };
        values["list_query"] = json!(list_query);
        values["category_name"] = list_query.get_category_name().into();
        values["query"] = format_query(&list_query).into();
        values["search_query"] = format_query(&list_query.get_search()).into();
        values["counts"] = json!(kiosk.store.count_reviews(None)?);
        Ok(values)
    };
    owner.render_page("reviews.html", load_values).await
}

fn create_not_found_error() -> Error {
    Error::Refused(message!("error-no-review"))
}

pub(super) fn parse_review_id(encoded_id: &str) -> Result<ReviewId> {
    ReviewId::parse(encoded_id).ok_or_else(create_not_found_error)
}

pub(super) async fn show_review(
    owner: Owner,
    Path(encoded_id): Path<String>,
    Query(list_query): Query<ListQuery>,
) -> Response {
    let load_values = move |kiosk: &Kiosk| {
        let id = parse_review_id(&encoded_id)?;
        let review = kiosk.store.find_review(id)?.ok_or_else(create_not_found_error)?;
        let card = describe_review(&kiosk.get_config(), &review);
        Ok(json!({ "review": card, "query": format_query(&list_query) }))
    };
    owner.render_page("review.html", load_values).await
}
