//! Handles keyboard and button input, and stores reviews.

use embedded_io::{Read, ReadReady, Write};

use super::{IoState, Session};
use crate::flash::Area;
use crate::kiosk::{Action, Panel, Status, View, terminal};
use crate::protocol::{Review, Verdict};
use crate::{Mode, Refusal};

impl<A: Area, S: Read + ReadReady + Write, P: Panel> Session<'_, '_, '_, A, S, P> {
    pub(super) fn handle_key(&mut self, byte: u8) {
        if self.io.mode == Mode::Classifier && self.io.editor.is_almost_full() {
            self.flush_line();
        }
        let previous_len = self.io.editor.text.len();
        match self.io.editor.push(byte) {
            Some(action) => self.handle_action(action),
            None if self.io.editor.text.len() != previous_len => self.io.request_redraw(),
            None => {}
        }
    }

    pub(super) fn mark_input_lost(&mut self) {
        self.io.editor.is_damaged = true;
        self.io.request_redraw();
    }

    pub(super) fn handle_button(&mut self, action: Action) {
        let editor = &self.io.editor;
        let has_input = !editor.text.is_empty() || editor.has_flushed_prefix || editor.is_damaged;
        // A bouncing button must not submit empty lines.
        if has_input || action == Action::Clear {
            self.handle_action(action);
        }
    }

    fn handle_action(&mut self, action: Action) {
        match action {
            Action::Submit if self.io.mode == Mode::Classifier => self.classify_line(),
            Action::Submit if self.io.editor.is_damaged => {
                log_event!(warn, "a review was refused: serial input was lost");
                self.io.editor.clear();
                self.io.report_outcome(Status::Damaged);
            }
            // A blank line is ignored, so that the confirmation stays visible.
            Action::Submit if self.io.editor.text.trim().is_empty() => {}
            Action::Submit => self.submit_review(),
            Action::Clear => {
                self.io.editor.clear();
                self.io.request_redraw();
            }
        }
    }

    #[inline(never)]
    fn submit_review(&mut self) {
        // Classifying and storing do not poll the port, and a flash erase may stop its interrupt.
        self.io.port.line.wait_until_idle();
        let io = &mut *self.io;
        let journal = &*self.updater.journal;
        let verdict = self.classifier.as_mut().map_or(Verdict::NO_MODEL, |classifier| {
            // A review preempts the host's partial text; the host's next chunk gets `OutOfOrder`.
            classifier.finish();
            Verdict::from_predictions(&classifier.classify(&io.editor.text))
        });
        self.text_offset = 0;
        let answer = verdict.answer();
        let device_id = journal.challenge().device_id;
        let model_checksum = journal.model_checksum();
        let review =
            Review { sequence: 0, device_id, model_checksum, verdict, text: &io.editor.text };
        let result = io.log.append(review, journal.cleared_sequence());
        log_event!(info, "storing a review: {}", result);
        let status = match result {
            Ok(_) => Status::Stored(answer),
            Err(Refusal::LogFull) => Status::Full,
            Err(_) => Status::Failed,
        };
        if status != Status::Failed {
            io.editor.text.clear();
        }
        // `is_full` scans the log, so it runs before the outcome is sent: a sender may start the
        // next review on receiving the outcome.
        let is_log_full = io.log.is_full(journal.cleared_sequence());
        io.report_outcome(status);
        io.set_log_full(is_log_full);
    }

    pub(super) fn refresh_log_status(&mut self) {
        let is_log_full = self.io.log.is_full(self.updater.journal.cleared_sequence());
        self.io.set_log_full(is_log_full);
    }
}

impl<A, S: Read + ReadReady + Write, P: Panel> IoState<'_, A, S, P> {
    fn report_outcome(&mut self, status: Status<'_>) {
        self.panel.show(&View { text: &self.editor.text, status });
        _ = terminal::write_outcome(&mut self.port, status);
        self.is_prompt_dirty = true;
        self.is_panel_dirty = false;
    }

    /// Switches to `mode`. Text that was typed in another mode is discarded.
    pub(super) fn set_mode(&mut self, mode: Mode) {
        if core::mem::replace(&mut self.mode, mode) != mode {
            self.editor.clear();
            self.request_redraw();
        }
    }

    fn set_log_full(&mut self, is_log_full: bool) {
        if core::mem::replace(&mut self.is_log_full, is_log_full) != is_log_full {
            log_event!(warn, "the log is full: {}", is_log_full);
            self.request_redraw();
        }
    }

    fn request_redraw(&mut self) {
        self.is_prompt_dirty = true;
        self.is_panel_dirty = true;
    }

    #[inline(never)]
    pub(super) fn redraw(&mut self) {
        let status = match self.mode {
            Mode::Kiosk if self.is_log_full => Status::Full,
            _ if self.editor.is_damaged => Status::InputLost,
            Mode::Kiosk => Status::Ready,
            Mode::Classifier => Status::AwaitingLine,
        };
        let view = View { text: &self.editor.text, status };
        if core::mem::take(&mut self.is_panel_dirty) {
            self.panel.show(&view);
        }
        if core::mem::take(&mut self.is_prompt_dirty) && self.mode == Mode::Kiosk {
            _ = terminal::write_prompt(&mut self.port, &view);
        }
    }
}
