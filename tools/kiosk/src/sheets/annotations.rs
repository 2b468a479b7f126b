//! Reads the station, resolution and topic columns of an export.

use jiff::Timestamp;
use lexmote_train::data::Record;

use super::dates::DateOrder;
use super::export::{ANNOTATION_COLUMNS, NO_TOPIC, unescape_formula};
use super::row::Row;
use super::{Mapping, Sheet};
use crate::error::{Result, refuse};
use crate::kiosk::ActiveConfig;
use crate::locale::message;
use crate::names::{MAX_NAME_LENGTH, collapse_white_space, generate_id, is_same_name};
use crate::review::{Resolution, Review, normalize_text};
use crate::station::{MAX_STATION_COUNT, Station, StationId};
use crate::store::{Annotations, Store};
use crate::topics::{MAX_OWNER_TOPIC_COUNT, TOPIC_SEPARATOR, Topic, TopicId, TopicPolarity};

/// Converts the names in an export to this kiosk's ids.
pub(super) struct AnnotationReader<'a> {
    sheet: &'a Sheet,
    config: &'a ActiveConfig,
    /// The index of each of [`ANNOTATION_COLUMNS`].
    columns: [Option<usize>; ANNOTATION_COLUMNS.len()],
    date_order: DateOrder,
    /// The id of each of the file's own topics, by its name there.
    topic_ids: Vec<(String, TopicId)>,
    /// The stations and topics that the kiosk lacks.
    pub(super) new_stations: Vec<Station>,
    pub(super) new_topics: Vec<Topic>,
}

fn read_cell(record: &Record, column: Option<usize>) -> &str {
    column.map_or("", |column| unescape_formula(record.get_raw_cell(column)).trim())
}

impl<'a> AnnotationReader<'a> {
    /// Reads nothing unless `sheet` is an export. Fails if a topic definition is invalid.
    pub(super) fn new(
        store: &Store,
        config: &'a ActiveConfig,
        sheet: &'a Sheet,
        mapping: &Mapping,
    ) -> Result<Self> {
        let is_export = mapping.native.as_ref().is_some_and(|native| native.id.is_some());
        let columns = ANNOTATION_COLUMNS.map(|name| sheet.find_column(name).filter(|_| is_export));
        let mut reader = Self {
            sheet,
            config,
            columns,
            date_order: mapping.date_order.unwrap_or(DateOrder::DayFirst),
            topic_ids: Vec::new(),
            new_stations: Vec::new(),
            new_topics: Vec::new(),
        };
        let [.., definitions_column] = columns;
        let stored_topics = store.list_owner_topics()?;
        for cell in definitions_column.into_iter().flat_map(|column| sheet.iter_column(column)) {
            let definitions: Vec<Topic> = serde_json::from_str(cell).or_else(|error| {
                refuse(format!("the column topic_definitions is invalid: {error}"))
            })?;
            for definition in definitions {
                reader.add_definition(definition, &stored_topics)?;
            }
        }
        Ok(reader)
    }

    /// Matches `definition` by id to one of `stored_topics`, even a removed one, or else by name.
    fn add_definition(&mut self, definition: Topic, stored_topics: &[Topic]) -> Result<()> {
        let topic = Topic::parse(definition.get_name(), &definition.examples.join("\n"))?;
        let name = topic.get_name().to_owned();
        let mut named_topics = self.config.topics.iter().chain(&self.new_topics);
        let known = (stored_topics.iter().find(|stored| stored.id == definition.id))
            .or_else(|| named_topics.find(|known| is_same_name(known.get_name(), &name)));
        let id = known.map(|known| known.id.clone()).unwrap_or_else(|| {
            let is_valid_id = definition.has_owner_id()
                && self.new_topics.iter().all(|new| new.id != definition.id);
            let id = if is_valid_id { definition.id } else { topic.id.clone() };
            self.new_topics.push(Topic { id: id.clone(), ..topic });
            id
        });
        self.topic_ids.push((name, id));
        let owner_topics = self.config.topics.iter().filter(|topic| topic.name.is_some());
        if !self.new_topics.is_empty()
            && owner_topics.count() + self.new_topics.len() > MAX_OWNER_TOPIC_COUNT
        {
            return refuse(message!("error-topic-count", max = MAX_OWNER_TOPIC_COUNT));
        }
        Ok(())
    }

    /// Returns the annotations in `row` that `review` lacks.
    pub(super) fn read_missing(&mut self, row: &Row<'_>, review: &Review) -> Result<Annotations> {
        let [station_column, corrections_column, time_column, note_column, _] = self.columns;
        let mut annotations = Annotations::default();
        let station_name = read_cell(row.record, station_column);
        if review.station.is_none() && !station_name.is_empty() {
            annotations.station = Some(self.resolve_station(station_name)?);
        }
        let note = normalize_text(read_cell(row.record, note_column));
        let is_resolved = !note.is_empty() || !read_cell(row.record, time_column).is_empty();
        if review.resolution.is_none() && is_resolved {
            let parsed = time_column.and_then(|column| {
                self.sheet.get_dates(column)[row.index].get_time(self.date_order)
            });
            let time = parsed.map_or_else(Timestamp::now, |parsed| parsed.time);
            annotations.resolution = Some(Resolution { unix_time: time.as_second(), note });
        }
        let entries = read_cell(row.record, corrections_column).split(TOPIC_SEPARATOR);
        let corrections = entries.filter_map(|entry| self.parse_correction(entry));
        annotations.topic_corrections = corrections
            .filter(|(topic, _)| !review.topic_corrections.contains_key(topic))
            .collect();
        Ok(annotations)
    }

    /// Parses `NAME:POLARITY`. The name of a model's topic is its id, even if that model is absent.
    fn parse_correction(&self, entry: &str) -> Option<(TopicId, Option<TopicPolarity>)> {
        let (name, polarity) = entry.rsplit_once(':')?;
        let polarity = match polarity {
            NO_TOPIC => None,
            _ => Some(TopicPolarity::from_name(polarity)?),
        };
        let defined = self.topic_ids.iter().map(|(name, id)| (name.as_str(), id));
        let known = self.config.topics.iter().map(|topic| (topic.get_name(), &topic.id));
        let found = defined.chain(known).find(|(known_name, _)| *known_name == name);
        Some((found.map_or(name, |(_, id)| id).into(), polarity))
    }

    fn resolve_station(&mut self, name: &str) -> Result<StationId> {
        let name: String = collapse_white_space(name).chars().take(MAX_NAME_LENGTH).collect();
        let stations = || self.config.stations.iter().chain(&self.new_stations);
        let matches = stations().filter(|station| is_same_name(&station.name, &name));
        if let Some(station) = matches.min_by_key(|station| station.is_removed) {
            return Ok(station.id);
        } else if stations().filter(|station| !station.is_removed).count() >= MAX_STATION_COUNT {
            return refuse(message!("error-station-count", max = MAX_STATION_COUNT));
        }
        let id = StationId(generate_id());
        self.new_stations.push(Station { id, name, is_removed: false });
        Ok(id)
    }
}
