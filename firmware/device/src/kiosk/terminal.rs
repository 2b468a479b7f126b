//! Output on a serial terminal. The kiosk redraws one line, so no review stays on the screen.

use core::fmt::{self, Write};

use lexmote_core::{Prediction, Predictions, Probability};

use super::view::{PrintableLabel, UNKNOWN_LABEL};
use super::{Status, View};

const CLEAR_LINE: &str = "\r\x1b[K";
/// Maximum bytes of the text that are echoed. Counting characters would take long enough to overrun
/// the UART.
const MAX_ECHO_LEN: usize = 48;

/// Redraws the prompt line for `view` on `output`.
pub(crate) fn write_prompt(output: &mut impl Write, view: &View<'_>) -> fmt::Result {
    match view.status {
        Status::Full | Status::InputLost => write!(output, "{CLEAR_LINE}{}", view.status),
        _ => {
            let start = view.text.ceil_char_boundary(view.text.len().saturating_sub(MAX_ECHO_LEN));
            write!(
                output,
                "{CLEAR_LINE}{} {:3} left> {}",
                Status::Ready,
                view.remaining_len(),
                &view.text[start..]
            )
        }
    }
}

/// Writes the `status` of a submission to `output`. No other output of the kiosk ends a line.
pub(crate) fn write_outcome(output: &mut impl Write, status: Status<'_>) -> fmt::Result {
    write!(output, "{CLEAR_LINE}{status}\r\n")
}

/// Writes the classifier mode's answer to `output`: each task's label and probability, separated by
/// tabs. If a task abstains, the first such task's reason is the last field.
pub(crate) fn write_predictions(
    output: &mut impl Write,
    predictions: &Predictions<'_>,
) -> fmt::Result {
    let mut first_reason = None;
    for (task_index, prediction) in predictions.iter().enumerate() {
        output.write_str(if task_index == 0 { "" } else { "\t" })?;
        match prediction.unknown() {
            Some(reason) => {
                first_reason.get_or_insert(reason);
                write!(output, "{UNKNOWN_LABEL}\t{}", Probability::ZERO)?;
            }
            None => write_selected_labels(output, &prediction)?,
        }
    }
    if let Some(reason) = first_reason {
        write!(output, "\t{reason}")?;
    }
    output.write_str("\r\n")
}

/// Writes the field of the selected labels and that of their probabilities. Those of a multi-label
/// task are separated by `|`, most probable first.
fn write_selected_labels(output: &mut impl Write, prediction: &Prediction<'_>) -> fmt::Result {
    for (index, answer) in prediction.selected_by_rank().enumerate() {
        write!(output, "{}{}", if index == 0 { "" } else { "|" }, PrintableLabel(answer.label))?;
    }
    for (index, answer) in prediction.selected_by_rank().enumerate() {
        write!(output, "{}{}", if index == 0 { "\t" } else { "|" }, answer.probability)?;
    }
    Ok(())
}

/// Writes the classifier mode's answer to a line that could not be classified for `reason`.
pub(crate) fn write_failure(output: &mut impl Write, reason: &str) -> fmt::Result {
    write!(output, "{UNKNOWN_LABEL}\t{}\t{reason}\r\n", Probability::ZERO)
}
