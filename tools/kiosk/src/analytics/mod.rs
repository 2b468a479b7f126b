//! Statistics over many reviews: counts by period, ranked topics, rising words and vocabulary drift.

mod ranking;
mod trend;
mod words;

#[cfg(test)]
pub(crate) use ranking::Change;
pub(crate) use ranking::{TopicSummary, rank_topics};
pub(crate) use trend::{Granularity, Trend, get_today, load_last_weeks};
pub(crate) use words::WordTrends;
