//! The index terms of a review's station, resolution and topics. Deleting a review recomputes them,
//! so a change needs a migration that rebuilds the index.

use lexmote_train::escape::encode_hex;
use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::ValueRef;

use super::json::Json;
use crate::station::StationId;
use crate::terms::build_index_terms;
use crate::topics::{Mention, TopicPolarity};

pub(super) const RESOLVED_FACET: &str = "4resolved";
pub(super) const CORRECTED_FACET: &str = "5corrected";

pub(super) fn format_station_facet(station: StationId) -> String {
    format!("3{station}")
}

pub(super) fn format_topic_facet(topic: &str, polarity: TopicPolarity) -> String {
    format!("6{}{}", polarity.as_str(), encode_hex(topic.as_bytes()))
}

pub(super) fn format_phrase_facet(topic: &str, phrase_key: &str) -> String {
    format!("7{}x{}", encode_hex(topic.as_bytes()), encode_hex(phrase_key.as_bytes()))
}

/// Registers the functions that the triggers call.
pub(super) fn register_functions(database: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8
        | FunctionFlags::SQLITE_DETERMINISTIC
        | FunctionFlags::SQLITE_INNOCUOUS;
    database.create_scalar_function("index_terms", 1, flags, |arguments| {
        Ok(build_index_terms(&arguments.get::<String>(0)?))
    })?;
    database.create_scalar_function("review_facets", 3, flags, |arguments| {
        build_review_facets(arguments)
    })?;
    database.create_scalar_function("mention_facets", 1, flags, |arguments| {
        build_mention_facets(arguments)
    })
}

/// `arguments` are the columns `station`, `resolution` and `topic_corrections`.
fn build_review_facets(arguments: &Context<'_>) -> rusqlite::Result<String> {
    let has_value = |index| arguments.get_raw(index) != ValueRef::Null;
    let facets = [
        arguments.get::<Option<i64>>(0)?.map(StationId).map(format_station_facet),
        has_value(1).then(|| RESOLVED_FACET.into()),
        has_value(2).then(|| CORRECTED_FACET.into()),
    ];
    Ok(join_facets(facets.into_iter().flatten()))
}

/// The one argument is the column `mentions`.
fn build_mention_facets(arguments: &Context<'_>) -> rusqlite::Result<String> {
    let Json::<Vec<Mention>>(mentions) = arguments.get(0)?;
    Ok(join_facets(mentions.iter().flat_map(|Mention { topic, polarity, phrases, .. }| {
        let phrase_facets = phrases.iter().map(|phrase| format_phrase_facet(topic, &phrase.key));
        phrase_facets.chain([format_topic_facet(topic, *polarity)])
    })))
}

/// Concatenates `facets`, each after a space.
fn join_facets(facets: impl Iterator<Item = String>) -> String {
    facets.fold(String::new(), |joined, facet| joined + " " + &facet)
}
