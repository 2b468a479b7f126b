//! The query string of a list of reviews. Actions on a review carry it, to return to that list.

use serde::{Deserialize, Serialize};

use super::{parse_date, parse_field};
use crate::error::Result;
use crate::review::{Category, Source};
use crate::store::{ReviewFilter, TopicFilter};
use crate::topics::TopicPolarity;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ListQuery {
    /// A category's name or `all`. If blank: `all` for a search, and otherwise the home page.
    #[serde(rename = "pile")]
    pub(super) category: String,
    #[serde(rename = "q")]
    pub(super) search_text: String,
    pub(super) stars: String,
    pub(super) source: String,
    pub(super) from: String,
    pub(super) to: String,
    pub(super) station: String,
    pub(super) topic: String,
    /// Restricts `topic`, and is ignored without it.
    pub(super) polarity: String,
    /// The key of a phrase. Restricts `topic`, and is ignored without it.
    pub(super) phrase: String,
    /// `true` or `false`.
    pub(super) resolved: String,
    pub(super) before: String,
    /// The length of the home page's period in days, or `all`. It does not filter the list.
    pub(super) days: String,
}

/// Parses the value of a select element. Returns `None` if it is blank.
pub(super) fn parse_option<T>(
    text: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>> {
    parse_field(text, "error-invalid-option", parse)
}

impl ListQuery {
    pub(super) fn is_home(&self) -> bool {
        self.category.is_empty() && self.search_text.is_empty() && self.topic.is_empty()
    }

    pub(super) fn get_category_name(&self) -> &str {
        match self.category.as_str() {
            "" if self.is_home() => Category::Complaints.as_str(),
            "" => "all",
            name => name,
        }
    }

    /// Returns the same search and filters, on the first page and with no category.
    pub(super) fn get_search(&self) -> Self {
        Self { category: String::new(), before: String::new(), days: String::new(), ..self.clone() }
    }

    pub(super) fn to_filter(&self) -> Result<ReviewFilter> {
        let category_name = Some(self.get_category_name()).filter(|&name| name != "all");
        let topic_filter = TopicFilter {
            topic: self.topic.clone(),
            polarity: parse_option(&self.polarity, TopicPolarity::from_name)?,
            phrase: Some(self.phrase.clone()).filter(|phrase| !phrase.is_empty()),
        };
        Ok(ReviewFilter {
            category: parse_option(category_name.unwrap_or_default(), Category::from_name)?,
            stars: parse_option(&self.stars, |text| text.parse().ok())?,
            source: parse_option(&self.source, Source::from_name)?,
            from: parse_date(&self.from)?,
            to: parse_date(&self.to)?,
            station: parse_option(&self.station, |text| text.parse().ok())?,
            topic: (!self.topic.is_empty()).then_some(topic_filter),
            is_resolved: parse_option(&self.resolved, |text| text.parse().ok())?,
            before_row_id: parse_option(&self.before, |text| text.parse().ok())?,
            ..ReviewFilter::default()
        })
    }
}
