//! Reads the model-written comments and the public data.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::iter::{once, repeat_n};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;

use super::languages::{LanguageConfig, NeutralRows, SentimentData};
use crate::suite::{Row, Suite, read_rows};

const TOPICS: [&str; 8] =
    ["ambience", "cleanliness", "facilities", "food", "location", "price", "staff", "waiting"];
const SENTIMENTS: [&str; 3] = ["negative", "neutral", "positive"];
/// The rows for each emoji: alone, doubled, and paired with others of its label.
const ROWS_PER_EMOJI: usize = 6;

/// A text and what is known of its labels.
#[derive(Clone, Default)]
pub(super) struct Example {
    pub text: String,
    /// Empty if it is unknown.
    pub sentiment: String,
    /// Empty if there are none, or if they are unknown.
    pub topics: Vec<&'static str>,
}

impl From<Row> for Example {
    fn from([text, sentiment]: Row) -> Self {
        Self { text, sentiment, ..Self::default() }
    }
}

/// A CSV row's cells by column name.
pub type Record = HashMap<String, String>;

/// Reads the CSV file at `path`, which is compressed if its name ends in `.gz`.
pub fn read_records(path: &Path) -> Result<Vec<Record>> {
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    let is_compressed = path.extension() == Some("gz".as_ref());
    let input: Box<dyn Read> =
        if is_compressed { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
    Ok(csv::Reader::from_reader(input).deserialize().collect::<Result<_, _>>()?)
}

/// Returns the path of the model-written file `name`.
pub fn get_source_path(name: &str) -> PathBuf {
    Path::new("tools/xtask/starters").join(name)
}

pub(super) fn read_source(name: &str) -> Result<String> {
    let path = get_source_path(name);
    fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
}

/// Creates rows from `emoji.txt`, each line of which is a label and its emoji.
pub(super) fn create_emoji_examples() -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for (label, emojis) in read_source("emoji.txt")?.lines().filter_map(|line| line.split_once(' '))
    {
        let emojis: Vec<&str> = emojis.split(' ').collect();
        for (index, emoji) in emojis.iter().enumerate() {
            let pairs = emojis.iter().cycle().skip(index).map(|other| format!("{emoji} {other}"));
            let texts = once(emoji.to_string()).chain(pairs).take(ROWS_PER_EMOJI);
            examples.extend(texts.map(|text| Example::from([text, label.into()])));
        }
    }
    Ok(examples)
}

impl LanguageConfig {
    /// Reads `CODE.txt` in `directory`. A heading, such as `# negative food price`, labels the lines
    /// after it. Its sentiment is optional, and `none` stands for no topic.
    pub(super) fn read_labelled_lines(&self, directory: &str) -> Result<Vec<Example>> {
        let name = format!("{directory}/{}.txt", self.code);
        let mut examples = Vec::new();
        let mut heading = None;
        for line in read_source(&name)?.lines() {
            if let Some(labels) = line.strip_prefix("# ") {
                heading = Some(parse_heading(labels).context(name.clone())?);
            } else {
                let heading =
                    heading.clone().with_context(|| format!("{name} must start with a heading"))?;
                examples.push(Example { text: line.into(), ..heading });
            }
        }
        Ok(examples)
    }

    /// Reads the public rows with a sentiment, if the language has any.
    pub(super) fn read_public_sentiments(&self, suite: &Suite) -> Result<Vec<Example>> {
        let SentimentData::Public { files, .. } = self.sentiment_data else { return Ok(vec![]) };
        let mut examples = Vec::new();
        for &(file, neutral_rows) in files {
            let rows = read_rows(&suite.get_data_directory()?.join(file))?;
            let is_used = |(index, [_, label]): &(usize, Row)| match neutral_rows {
                NeutralRows::OneIn(step) if label == "neutral" => index % step == 0,
                NeutralRows::Skipped => label != "neutral",
                _ => true,
            };
            examples
                .extend(rows.into_iter().enumerate().filter(is_used).map(|(_, row)| row.into()));
        }
        Ok(examples)
    }

    /// Reads the comments in `comments/CODE`, if the language has any, each as often as its weight.
    pub(super) fn read_sentiment_comments(&self) -> Result<Vec<Example>> {
        let SentimentData::Public { comment_copies, .. } = self.sentiment_data else {
            return Ok(vec![]);
        };
        let mut examples = Vec::new();
        for (label, copy_count) in comment_copies {
            for comment in read_source(&format!("comments/{}/{label}.txt", self.code))?.lines() {
                examples.extend(repeat_n([comment.into(), label.into()].into(), copy_count));
            }
        }
        Ok(examples)
    }

    /// Reads the language's texts of one unlabelled `corpus`.
    pub(super) fn read_unlabelled(&self, suite: &Suite, corpus: &str) -> Result<Vec<Example>> {
        let name = format!("unlabelled/{corpus}-{}.csv.gz", self.code);
        let records = read_records(&suite.get_data_directory()?.join(name))?;
        Ok(records.iter().map(|record| [record["text"].clone(), String::new()].into()).collect())
    }
}

/// Returns an example without text that has the space-separated `labels`.
fn parse_heading(labels: &str) -> Result<Example> {
    let mut example = Example::default();
    for label in labels.split(' ').filter(|&label| label != "none") {
        if let Some(topic) = TOPICS.into_iter().find(|&topic| topic == label) {
            example.topics.push(topic);
        } else {
            ensure!(SENTIMENTS.contains(&label), "{label:?} is neither a sentiment nor a topic");
            example.sentiment = label.into();
        }
    }
    Ok(example)
}
