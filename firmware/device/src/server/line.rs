//! The classifier mode, which answers each line of keyboard input with one line of output.

use embedded_io::{Read, ReadReady, Write};

use super::Session;
use crate::kiosk::{Panel, Status, View, terminal};
use crate::protocol::Verdict;

impl<A, S: Read + ReadReady + Write, P: Panel> Session<'_, '_, '_, A, S, P> {
    /// Moves the editor's text to the classifier, so that a line may have any length.
    #[inline(never)]
    pub(super) fn flush_line(&mut self) {
        let editor = &mut self.io.editor;
        if let Some(classifier) = &mut self.classifier {
            // A host's text or an update may have taken the classifier since the last flush.
            editor.is_damaged |= editor.has_flushed_prefix && !self.holds_line_prefix;
            if !editor.has_flushed_prefix {
                classifier.finish();
            }
            classifier.feed(editor.text.as_bytes());
        }
        // A line preempts the host's partial text; the host's next chunk gets `OutOfOrder`.
        self.text_offset = 0;
        self.holds_line_prefix = true;
        editor.has_flushed_prefix = true;
        editor.text.clear();
    }

    /// Classifies the typed line, and shows the answer on the terminal and the panel.
    #[inline(never)]
    pub(super) fn classify_line(&mut self) {
        self.flush_line();
        self.holds_line_prefix = false;
        let io = &mut *self.io;
        let answer = match self.classifier.as_mut().map(|classifier| classifier.finish()) {
            Some(predictions) if !io.editor.is_damaged => {
                _ = terminal::write_predictions(&mut io.port, &predictions);
                Verdict::from_predictions(&predictions).answer()
            }
            predictions => {
                let reason = if predictions.is_some() { "input lost" } else { "no model" };
                _ = terminal::write_failure(&mut io.port, reason);
                None
            }
        };
        io.editor.clear();
        io.panel.show(&View { text: "", status: Status::Classified(answer) });
        io.is_panel_dirty = false;
    }
}
