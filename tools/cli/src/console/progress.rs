//! Shows the progress of a long operation on standard error.

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use lexmote_train::{Progress, Step};

/// An operation that is shorter than this writes no line to a log.
const FIRST_LINE_DELAY: Duration = Duration::from_secs(5);
const LINE_INTERVAL: Duration = Duration::from_secs(15);

/// Runs `operation` with a progress callback, which draws a bar if standard error is a terminal,
/// and otherwise prints a plain line now and then.
pub fn with_progress<T>(operation: impl FnOnce(Progress<'_>) -> T) -> T {
    if !io::stderr().is_terminal() {
        return run_with_log(operation, FIRST_LINE_DELAY, &super::print_detail);
    }
    let style = ProgressStyle::with_template("{spinner} [{bar:24}] {elapsed} {msg}")
        .unwrap_or(ProgressStyle::default_bar());
    let bar = ProgressBar::new(100).with_style(style.progress_chars("=> "));
    bar.enable_steady_tick(Duration::from_millis(120));
    let result = operation(&|step, fraction| {
        bar.set_message(step.to_string());
        bar.set_position((fraction * 100.0) as u64);
    });
    bar.finish_and_clear();
    result
}

/// The latest step of an operation, and what has been printed of it.
#[derive(Default)]
struct Log {
    step: String,
    fraction: f32,
    printed_step: String,
    printed_line: String,
}

impl Log {
    /// Passes the latest step to `print_line`, unless that would repeat the previous line.
    fn flush_line(&mut self, print_line: &dyn Fn(&str)) {
        let line = format!("{:3.0}% {}", self.fraction * 100.0, self.step);
        if !self.step.is_empty() && line != self.printed_line {
            print_line(&line);
            self.printed_step.clone_from(&self.step);
            self.printed_line = line;
        }
    }
}

/// Runs `operation`, and passes its latest step to `print_line` after `first_delay` and then at
/// intervals. A download or an epoch is printed as it starts, since a log should record each.
fn run_with_log<T>(
    operation: impl FnOnce(Progress<'_>) -> T,
    first_delay: Duration,
    print_line: &(dyn Fn(&str) + Sync),
) -> T {
    let log = &Mutex::new(Log::default());
    thread::scope(|scope| {
        // Dropping the sender, also in a panic, stops the thread.
        let (_sender, receiver) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut delay = first_delay;
            while receiver.recv_timeout(delay) == Err(RecvTimeoutError::Timeout)
                && let Ok(mut log) = log.lock()
            {
                log.flush_line(print_line);
                delay = LINE_INTERVAL;
            }
        });
        operation(&|step, fraction| {
            let Ok(mut log) = log.lock() else { return };
            log.step = step.to_string();
            log.fraction = fraction;
            if matches!(step, Step::Downloading(_) | Step::Epoch { .. })
                && log.step != log.printed_step
            {
                log.flush_line(print_line);
            }
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_operation_prints_only_its_downloads() {
        let lines = Mutex::new(Vec::new());
        let operation = |progress: Progress<'_>| {
            progress(Step::Splitting, 0.0);
            progress(Step::Downloading("config.json"), 0.1);
            progress(Step::Downloading("config.json"), 0.2);
            progress(Step::Calibrating, 0.9);
        };
        let record_line = |line: &str| lines.lock().unwrap().push(line.to_owned());
        run_with_log(operation, Duration::from_secs(3600), &record_line);
        assert_eq!(*lines.lock().unwrap(), [" 10% fetching config.json"]);
    }

    #[test]
    fn long_step_is_printed_while_it_runs() {
        let (sender, receiver) = mpsc::channel();
        let operation = |progress: Progress<'_>| {
            progress(Step::Calibrating, 0.5);
            receiver.recv().unwrap()
        };
        let send_line = |line: &str| sender.send(line.to_owned()).unwrap();
        assert_eq!(
            run_with_log(operation, Duration::from_millis(20), &send_line),
            " 50% calibrating"
        );
    }
}
