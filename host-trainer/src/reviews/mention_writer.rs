//! Writes one line of topic mentions for each line of text.

use std::io::{BufRead, BufReader, Write};

use lexmote_core::Polarity;

use super::model_selector::ModelSelector;
use super::topic_extractor::TopicExtractor;
use crate::data::{DataError, Source, decode_html};
use crate::error::{Error, Result};
use crate::escape::sanitize_for_terminal;
use crate::owned_model::OwnedModel;

/// Writes, for each line of `source`, the topic, the polarity and the clause of each mention, all
/// separated by tabs. The line is empty if `sentiment_model` does not know the text.
///
/// # Errors
/// `source` cannot be read or decoded, or `output` cannot be written.
pub fn write_mentions(
    sentiment_model: &OwnedModel,
    topic_model: &OwnedModel,
    source: Source,
    mut output: impl Write,
) -> Result<()> {
    source.check_supported()?;
    let path = source.path.clone();
    let selector = ModelSelector::new([sentiment_model]);
    let extractor = TopicExtractor::new(sentiment_model, Some(topic_model));
    for line in BufReader::new(source.into_strict_reader()).lines() {
        let line = line.map_err(|error| DataError::in_file(&path, error))?;
        let text = decode_html(&line);
        let mentions = selector
            .select(&text)
            .map(|selection| extractor.find_mentions(&text, selection.language));
        let fields = mentions.into_iter().flatten().flat_map(|mention| {
            let polarity = match mention.polarity {
                Polarity::Negative => "negative",
                Polarity::Neutral => "neutral",
                Polarity::Positive => "positive",
            };
            [&extractor.topics()[mention.topic], polarity, &text[mention.span]]
                .map(sanitize_for_terminal)
        });
        writeln!(output, "{}", Vec::from_iter(fields).join("\t")).map_err(Error::Output)?;
    }
    output.flush().map_err(Error::Output)
}
