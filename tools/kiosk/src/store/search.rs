//! Finds reviews by their words, category, stars, source, dates, station, topics and resolution.

use jiff::civil::Date;
use rusqlite::{Row, params};

use super::Store;
use super::facets::{
    CORRECTED_FACET, RESOLVED_FACET, format_phrase_facet, format_station_facet, format_topic_facet,
};
use super::record::{COLUMNS, StoredReview, get_first_row_id};
use crate::calendar::get_start_of_day;
use crate::error::{Result, refuse};
use crate::locale::message;
use crate::review::{Category, Source};
use crate::station::StationId;
use crate::terms::{Word, for_each_word};
use crate::topics::{TopicId, TopicPolarity};

const MAX_WORD_COUNT: usize = 10;
const MAX_QUERY_CHARACTERS: usize = 200;
/// A word that occurs in this many reviews is matched whole. FTS5 reads every posting of a prefix
/// before it returns the first match, which is slow for common words.
const COMMON_WORD_REVIEW_COUNT: u32 = 2000;

#[derive(Clone, Debug, Default)]
pub(crate) struct ReviewFilter {
    pub(crate) category: Option<Category>,
    /// Zero for reviews with no stars.
    pub(crate) stars: Option<u8>,
    pub(crate) source: Option<Source>,
    /// If either date is set, undated reviews do not match.
    pub(crate) from: Option<Date>,
    pub(crate) to: Option<Date>,
    /// The last row id on the previous page.
    pub(crate) before_row_id: Option<i64>,
    pub(crate) station: Option<StationId>,
    /// Spam and bursts have no topics, so they never match.
    pub(crate) topic: Option<TopicFilter>,
    pub(crate) is_resolved: Option<bool>,
    /// Whether only reviews with a corrected topic match.
    pub(crate) requires_correction: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct TopicFilter {
    pub(crate) topic: TopicId,
    pub(crate) polarity: Option<TopicPolarity>,
    /// The key of a phrase. Only complaints have phrases.
    pub(crate) phrase: Option<String>,
}

impl TopicFilter {
    /// Returns the FTS5 conditions, all of which must match.
    fn list_conditions(&self) -> impl Iterator<Item = String> {
        let polarities = [TopicPolarity::Complaint, TopicPolarity::Praise, TopicPolarity::Neutral];
        let facets: Vec<_> = (polarities.into_iter())
            .filter(|&polarity| self.polarity.is_none_or(|required| required == polarity))
            .map(|polarity| quote_facet(&format_topic_facet(&self.topic, polarity)))
            .collect();
        let phrase =
            self.phrase.as_ref().map(|key| quote_facet(&format_phrase_facet(&self.topic, key)));
        phrase.into_iter().chain([format!("({})", facets.join(" OR "))])
    }
}

fn quote_facet(facet: &str) -> String {
    format!("facets: \"{facet}\"")
}

/// One word of a search.
struct QueryWord {
    /// FTS5 phrases, any of which matches the whole word. Terms contain no quotation marks.
    phrases: Vec<String>,
    /// The term that may also match as a prefix.
    prefix: Option<String>,
    /// Whether a trailing `*` requests the prefix match.
    has_wildcard: bool,
}

impl QueryWord {
    fn new(word: &Word, query: &str) -> Self {
        let before = query.get(..word.span.start).unwrap_or_default();
        let after = query.get(word.span.end..).unwrap_or_default();
        let is_quoted = before.matches(['"', '“', '”']).count() % 2 == 1;
        let has_wildcard = after.starts_with('*');
        let mut phrases = vec![word.parts.clone()];
        if word.joined.is_empty() {
            return Self { phrases, prefix: None, has_wildcard };
        }
        // The index has English stems; "nya" is the most common Indonesian suffix.
        phrases.extend([word.joined.clone(), format!("{}nya", word.joined)]);
        phrases.extend(word.compute_stem());
        phrases.dedup();
        let is_number = word.joined.bytes().all(|byte| byte.is_ascii_digit());
        let is_prefix = has_wildcard || !is_quoted && !is_number && word.joined.len() > 1;
        Self { phrases, prefix: is_prefix.then(|| word.joined.clone()), has_wildcard }
    }
}

fn parse_words(query: &str) -> Result<Vec<QueryWord>> {
    if query.chars().count() > MAX_QUERY_CHARACTERS {
        return refuse(message!("error-search-characters", max = MAX_QUERY_CHARACTERS));
    }
    let mut words = Vec::new();
    for_each_word(query, |word| words.push(QueryWord::new(word, query)));
    if words.len() > MAX_WORD_COUNT {
        refuse(message!("error-search-words", max = MAX_WORD_COUNT))
    } else if words.is_empty() && !query.trim().is_empty() {
        refuse(message!("error-search-empty"))
    } else {
        Ok(words)
    }
}

/// The words of a search as FTS5 conditions, for any number of queries.
pub(crate) struct Search<'a> {
    store: &'a Store,
    word_conditions: Vec<String>,
}

impl Search<'_> {
    /// Returns at most `max_count` matches of `filter`, newest first.
    pub(crate) fn list_reviews(
        &self,
        filter: &ReviewFilter,
        max_count: usize,
    ) -> Result<Vec<StoredReview>> {
        self.select_rows(COLUMNS, filter, max_count, StoredReview::from_row)
    }

    /// Returns the categories of at most `max_count` matches of `filter`.
    pub(crate) fn list_categories(
        &self,
        filter: &ReviewFilter,
        max_count: usize,
    ) -> Result<Vec<Category>> {
        self.select_rows("pile", filter, max_count, |row| row.get(0))
    }

    fn select_rows<T>(
        &self,
        columns: &str,
        filter: &ReviewFilter,
        max_count: usize,
        map_row: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let get_start_id = |day: Date| get_start_of_day(day).map(get_first_row_id);
        let start_id = filter.from.and_then(get_start_id).unwrap_or(i64::MIN);
        let end_id = filter.to.and_then(|day| get_start_id(day.tomorrow().ok()?));
        let end_id = end_id.into_iter().chain(filter.before_row_id).min().unwrap_or(i64::MAX);
        // The row id of an undated review holds the time of its import.
        let day_condition = if filter.from.or(filter.to).is_some() { "AND day <> 0" } else { "" };
        let query = self.build_query(filter);
        let limit = max_count as i64;
        if query.is_empty() {
            let resolution_condition =
                if filter.is_resolved == Some(false) { "AND resolution IS NULL" } else { "" };
            let sql = format!(
                "SELECT {columns} FROM reviews WHERE id >= ? AND id < ? {day_condition}
                 {resolution_condition} ORDER BY id DESC LIMIT ?"
            );
            return self.store.query_rows(&sql, [start_id, end_id, limit], map_row);
        }
        let sql = format!(
            "SELECT {columns} FROM search CROSS JOIN reviews ON id = search.rowid
             WHERE search MATCH ? AND search.rowid >= ? AND search.rowid < ? {day_condition}
             ORDER BY search.rowid DESC LIMIT ?"
        );
        self.store.query_rows(&sql, params![query, start_id, end_id, limit], map_row)
    }

    /// Returns an FTS5 query, which is empty if there are no words and `filter` has no facets.
    fn build_query(&self, filter: &ReviewFilter) -> String {
        let facets = [
            filter.category.map(|category| format!("0{}", category.as_str())),
            filter.stars.map(|stars| format!("1{stars}")),
            filter.source.map(|source| format!("2{}", source.as_str())),
            filter.station.map(format_station_facet),
            (filter.is_resolved == Some(true)).then(|| RESOLVED_FACET.into()),
            filter.requires_correction.then(|| CORRECTED_FACET.into()),
        ];
        let mut conditions = self.word_conditions.clone();
        conditions.extend(facets.iter().flatten().map(|facet| quote_facet(facet)));
        conditions.extend(filter.topic.iter().flat_map(TopicFilter::list_conditions));
        let query = conditions.join(" AND ");
        if filter.is_resolved == Some(false) && !query.is_empty() {
            return format!("({query}) NOT {}", quote_facet(RESOLVED_FACET));
        }
        query
    }
}

impl Store {
    /// Prepares a search for reviews with all of `words`, in any order. A word also matches as a
    /// prefix, unless it is quoted.
    pub(crate) fn prepare_search(&self, words: &str) -> Result<Search<'_>> {
        let mut word_conditions = Vec::new();
        for word in parse_words(words)? {
            let mut alternatives: Vec<_> =
                word.phrases.iter().map(|phrase| format!("\"{phrase}\"")).collect();
            if let Some(prefix) = word.prefix
                && (word.has_wildcard || !self.is_common_term(&prefix)?)
            {
                alternatives.push(format!("\"{prefix}\"*"));
            }
            word_conditions.push(format!("terms: ({})", alternatives.join(" OR ")));
        }
        Ok(Search { store: self, word_conditions })
    }

    /// Returns the number of reviews with a corrected topic.
    pub(crate) fn count_topic_corrections(&self) -> Result<usize> {
        let sql = "SELECT count(*) FROM search WHERE search MATCH ?";
        let query = [quote_facet(CORRECTED_FACET)];
        self.read(|database| {
            Ok(database.query_row(sql, query, |row| row.get::<_, u32>(0))? as usize)
        })
    }

    fn is_common_term(&self, term: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM search WHERE search MATCH ? LIMIT 1 OFFSET ?";
        let values = params![format!("terms: \"{term}\""), COMMON_WORD_REVIEW_COUNT - 1];
        self.read(|database| Ok(database.prepare_cached(sql)?.exists(values)?))
    }
}
