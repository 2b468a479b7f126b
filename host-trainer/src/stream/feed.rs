//! Feeds a stream learner from a possibly unbounded table, and saves its files periodically.

use std::path::{Path, PathBuf};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use super::queue::ExampleQueue;
use super::{PrequentialMetrics, StreamLearner};
use crate::data::{DataError, Example, ExampleReader, Note, ReadOptions, Source, Table};
use crate::error::{Error, Result, StreamError};
use crate::export::Card;
use crate::files::{AtomicFile, read_model};

/// More consecutive bad rows than this end the stream.
const MAX_CONSECUTIVE_ERRORS: usize = 100;
/// After a save, a report triggers no other for this many times as long as the save took.
const SAVE_PAUSE_FACTOR: u32 = 19;
/// How often an idle stream checks for a stop request. After one, a pause this long ends it.
const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// The longest that a live stream goes on learning the rows that arrived before a stop request.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(2);

/// The result of [`Feed::check_model`].
type CheckResult = std::result::Result<(), Box<dyn std::error::Error + Send + Sync>>;

/// What a feed reports.
#[derive(Debug)]
pub enum Event {
    /// Learning has started. From now on the feed polls [`Feed::is_stop_requested`].
    Started,
    /// The state file was loaded, with this many learnt rows.
    Resumed(u64),
    /// A stop was requested. The input is saved up to this row number.
    Interrupted(u64),
    /// A decision of the reader about the input.
    Input(Note),
    /// A row could not be used.
    Skipped(Error),
    /// A challenger has replaced the model, at this row of the stream.
    Drift(u64),
    /// [`Feed::rows_per_report`] more rows have been learnt, or the input has ended.
    Metrics(PrequentialMetrics),
}

/// The output path and the save schedule of a stream.
#[derive(Clone, Copy)]
pub struct Feed<'a> {
    /// The model's file. The state is kept beside it, with `.state` added.
    pub output: &'a Path,
    /// The number of rows between reports. A report also saves the files, unless they were just
    /// saved.
    pub rows_per_report: u64,
    /// The maximum time that a learnt row stays unsaved.
    pub save_interval: Duration,
    /// Called with each model before it is saved. An error ends the run and leaves both files as
    /// they were.
    pub check_model: &'a dyn Fn(&[u8]) -> CheckResult,
    /// Once this returns `true`, the feed saves and returns.
    pub is_stop_requested: &'a dyn Fn() -> bool,
}

impl Feed<'_> {
    /// Returns the path of the file that the learner resumes from.
    pub fn get_state_path(&self) -> PathBuf {
        self.output.with_added_extension("state")
    }

    /// Resumes, learns until the source ends or a stop is requested, and saves. A bad row is reported
    /// and skipped.
    ///
    /// # Errors
    /// `output` holds a model that this stream did not save, the input cannot be read further, or
    /// no model can be saved. The rows before an input error are saved.
    pub fn run(
        &self,
        learner: &mut StreamLearner,
        open_source: impl FnOnce() -> std::result::Result<Source, DataError>,
        options: &ReadOptions,
        mut report: impl FnMut(Event),
    ) -> Result<()> {
        let mut options = options.clone();
        if let Some(card) = self.resume(learner, &mut report)? {
            options.star_scale = options.star_scale.or(card.tasks[0].rule.star_scale());
        }
        let table = Table::from_source(open_source()?, &options)?;
        let input_path = table.path.clone();
        let reader = ExampleReader::new(table, &options)?;
        let task = reader.task();
        learner.set_columns(reader.text_column_names(), task.column.clone(), task.rule.clone());
        reader.notes().iter().for_each(|note| report(Event::Input(note.clone())));
        report(Event::Started);

        let mut session = Session {
            feed: self,
            row_count: learner.metrics().rows,
            learner,
            report,
            input_path,
            last_row_number: 0,
            error_count: 0,
            save_deadline: None,
            next_early_save: Instant::now(),
        };
        let drain_timeout = if options.is_live { DRAIN_TIMEOUT } else { Duration::ZERO };
        let result = session.learn_rows(ExampleQueue::spawn(reader), drain_timeout);
        session.finish(result)
    }

    /// Loads the state, and returns the card of the model on disk if there is one.
    fn resume(
        &self,
        learner: &mut StreamLearner,
        report: &mut impl FnMut(Event),
    ) -> Result<Option<Card>> {
        let state_path = self.get_state_path();
        let has_state = learner.resume(&state_path)?;
        if has_state {
            report(Event::Resumed(learner.metrics().rows));
        }
        if !self.output.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0) {
            return Ok(None);
        }
        let model = read_model(self.output)?;
        if !learner.has_produced(&model)? {
            let model_path = self.output.into();
            return Err(StreamError::ForeignModel { model_path, state_path, has_state }.into());
        }
        learner.record_model(&model)?;
        Card::from_model_bytes(&model).map(Some)
    }

    /// Saves the state and then the model. A model that exceeds the budget leaves the state saved.
    fn save(&self, learner: &mut StreamLearner) -> Result<()> {
        let model = learner.is_ready().then(|| learner.export_model()).transpose();
        if let Ok(Some(model)) = &model {
            (self.check_model)(model).map_err(StreamError::ModelRejected)?;
            learner.record_model(model)?;
        }
        learner.save(&self.get_state_path())?;
        model?.map_or(Ok(()), |model| Ok(AtomicFile::create(self.output, &[])?.save(&model)?))
    }
}

/// One run of a feed.
struct Session<'a, Report> {
    feed: &'a Feed<'a>,
    learner: &'a mut StreamLearner,
    report: Report,
    input_path: PathBuf,
    /// The number of rows learnt in this run and in earlier ones.
    row_count: u64,
    /// The number in the input of the last row that was learnt.
    last_row_number: u64,
    /// The number of bad rows since the last learnt row.
    error_count: usize,
    /// When the unsaved rows must be saved, if there are any.
    save_deadline: Option<Instant>,
    /// The earliest time at which a report triggers a save.
    next_early_save: Instant,
}

impl<Report: FnMut(Event)> Session<'_, Report> {
    fn learn_rows(&mut self, mut queue: ExampleQueue, drain_timeout: Duration) -> Result<()> {
        let mut stop_deadline = None::<Instant>;
        loop {
            let now = Instant::now();
            if stop_deadline.is_some_and(|deadline| now >= deadline) {
                return Ok(());
            } else if self.save_deadline.is_some_and(|deadline| now >= deadline) {
                self.save()?;
            }
            let save_deadline = self.save_deadline.filter(|_| stop_deadline.is_none());
            let timeout = save_deadline.map_or(POLL_INTERVAL, |deadline| deadline - now);
            let received = queue.receive(timeout.min(POLL_INTERVAL));
            let was_stopping = stop_deadline.is_some();
            if (self.feed.is_stop_requested)() {
                stop_deadline.get_or_insert(now + drain_timeout);
            }
            match received {
                Err(RecvTimeoutError::Timeout) if !was_stopping => {}
                Err(_) => return Ok(()),
                Ok(Err(error)) if error.get_recoverable_row().is_some() => {
                    self.skip_row(error.into())?
                }
                Ok(Err(error)) => return Err(error.into()),
                // Ctrl-C also ends the program that feeds a pipe, which may cut the last label short.
                Ok(Ok(example))
                    if stop_deadline.is_some()
                        && !self.learner.has_label(&example.label)
                        && queue.is_exhausted(POLL_INTERVAL) =>
                {
                    self.skip_example(&example, "the interruption may have cut its label short")?;
                }
                Ok(Ok(example)) => self.learn_example(&example, now)?,
            }
        }
    }

    fn learn_example(&mut self, example: &Example, now: Instant) -> Result<()> {
        let has_drifted = match self.learner.learn(&example.text, &example.label) {
            Ok(has_drifted) => has_drifted,
            Err(error) => return self.skip_example(example, error),
        };
        self.row_count += 1;
        self.last_row_number = example.row_number;
        self.error_count = 0;
        if has_drifted {
            (self.report)(Event::Drift(self.row_count));
        }
        let deadline = self.save_deadline.get_or_insert(now + self.feed.save_interval);
        if self.row_count.is_multiple_of(self.feed.rows_per_report) {
            *deadline = self.next_early_save.min(*deadline);
            (self.report)(Event::Metrics(self.learner.metrics()));
        }
        Ok(())
    }

    fn skip_example(&mut self, example: &Example, cause: impl ToString) -> Result<()> {
        self.skip_row(Error::in_row(&self.input_path, example.row_number, cause))
    }

    /// Reports a bad row, or fails after too many in succession.
    fn skip_row(&mut self, error: Error) -> Result<()> {
        if self.error_count == MAX_CONSECUTIVE_ERRORS {
            let max_count = MAX_CONSECUTIVE_ERRORS;
            return Err(StreamError::TooManyBadRows { last_error: error.into(), max_count }.into());
        }
        self.error_count += 1;
        (self.report)(Event::Skipped(error));
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        let start = Instant::now();
        self.save_deadline = None;
        self.feed.save(self.learner)?;
        self.next_early_save = Instant::now() + start.elapsed() * SAVE_PAUSE_FACTOR;
        Ok(())
    }

    /// Saves any unsaved rows, whatever the `result` of learning, and gives the last report.
    fn finish(mut self, result: Result<()>) -> Result<()> {
        let lacks_model = result.is_ok() && self.learner.is_ready() && !self.feed.output.exists();
        if self.save_deadline.is_some() || lacks_model {
            self.save()?;
        }
        result?;
        if !self.row_count.is_multiple_of(self.feed.rows_per_report) {
            (self.report)(Event::Metrics(self.learner.metrics()));
        }
        if (self.feed.is_stop_requested)() {
            (self.report)(Event::Interrupted(self.last_row_number));
        }
        if self.learner.is_ready() { Ok(()) } else { self.learner.export_model().map(drop) }
    }
}
