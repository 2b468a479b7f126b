//! Handles the host's requests.

use embedded_io::{Read, ReadReady, Write};

use super::{IoState, Session};
use crate::Refusal;
use crate::flash::Area;
use crate::kiosk::Panel;
use crate::protocol::frame::Frame;
use crate::protocol::{
    Command, Info, Label, PredictionsEncoder, ReplyKind, Request, Response, VERSION, Verdict,
};
use crate::store::Updater;

/// Maximum reviews sent for one signed command. Keyboard input is not processed meanwhile.
const MAX_BATCH_SIZE: usize = 128;

impl<A: Area, S: Read + ReadReady + Write, P: Panel> IoState<'_, A, S, P> {
    /// Commits the uploaded update, and sends the reply to the pending [`Request::Commit`].
    #[inline(never)]
    pub(super) fn commit_update(&mut self, updater: &mut Updater<'_, A>, scratch: &mut [i32]) {
        let start_micros = (self.instrumentation.micros)();
        self.finish_request(updater.commit(scratch), start_micros);
        self.port.send_reply();
    }

    /// Replaces the reply with a refusal if `result` is an error, and adds the time since
    /// `start_micros` to the busy time.
    #[inline(never)]
    fn finish_request(&mut self, result: Result<(), Refusal>, start_micros: u32) {
        if let Err(refusal) = result {
            log_event!(warn, "refused: {}", refusal);
            self.port.set_reply(&Response::Refused(refusal));
        }
        self.busy_micros += u64::from((self.instrumentation.micros)().wrapping_sub(start_micros));
    }
}

impl<A: Area, S: Read + ReadReady + Write, P: Panel> Session<'_, '_, '_, A, S, P> {
    /// Handles the request in `frame`. A retransmission of the last request gets the cached
    /// response, and is not executed again.
    pub(super) fn handle_frame(&mut self, frame: Frame<'_>) {
        if self.io.port.start_reply(&frame) {
            let request =
                postcard::from_bytes(frame.body).ok().filter(|_| frame.version == VERSION);
            let start_micros = (self.io.instrumentation.micros)();
            let result = request
                .ok_or(Refusal::InvalidRequest)
                .and_then(|request| self.handle_request(request));
            self.io.finish_request(result, start_micros);
        }
        if !self.is_commit_pending {
            self.io.port.send_reply();
        }
    }

    fn handle_request(&mut self, request: Request<'_>) -> Result<(), Refusal> {
        self.io.port.set_done_reply();
        match request {
            Request::Info => self.reply_with_info(),
            Request::Counters => self.reply_with_counters(),
            Request::Classify { offset, bytes, reply_kind } => {
                self.classify_chunk(offset, bytes, reply_kind)?
            }
            Request::Label { task_index, class } => self.reply_with_label(task_index, class)?,
            Request::Begin(header) => {
                let offset =
                    self.updater.begin(header.try_into().map_err(|_| Refusal::NotAnUpdate)?)?;
                self.reply_with_offset(offset);
            }
            Request::Write { offset, bytes } => self.updater.write(offset, bytes)?,
            Request::Commit => self.is_commit_pending = true,
            Request::Owner(command, signature) => {
                self.updater.journal.authorize(&command, &signature)?;
                self.execute_command(command)?;
            }
            Request::Mode => self.reply_with_mode(),
        }
        Ok(())
    }

    // The handlers below are not inlined, so that their stack frames are not live during signature
    // verification.

    #[inline(never)]
    fn reply_with_offset(&mut self, offset: u32) {
        log_event!(info, "an update begins at byte {}", offset);
        self.io.port.set_reply(&Response::Resume(offset));
    }

    #[inline(never)]
    fn reply_with_mode(&mut self) {
        self.io.port.set_reply(&Response::Mode(self.io.mode));
    }

    #[inline(never)]
    fn reply_with_info(&mut self) {
        let io = &mut *self.io;
        let journal = &*self.updater.journal;
        io.port.set_reply(&Response::Info(Info {
            board: io.board,
            firmware_version: env!("CARGO_PKG_VERSION"),
            challenge: journal.challenge(),
            keys: journal.keys(),
            model_checksum: journal.model_checksum(),
            previous_checksum: journal.previous_checksum(),
            slot_bytes: self.updater.slot_len(),
            release: journal.release(),
            last_sequence: io.log.get_last_sequence(journal.cleared_sequence()),
            cleared_sequence: journal.cleared_sequence(),
            is_log_full: io.is_log_full,
            busy_micros: io.busy_micros,
            peak_stack: (io.instrumentation.peak_stack)(),
        }));
    }

    #[inline(never)]
    fn reply_with_counters(&mut self) {
        let counters = self.io.log.compute_counters(self.updater.journal.model_checksum());
        self.io.port.set_reply(&Response::Counters(counters));
    }

    #[inline(never)]
    fn reply_with_label(&mut self, task_index: u8, class: u8) -> Result<(), Refusal> {
        let model = self.classifier.as_ref().ok_or(Refusal::NoModel)?.model();
        self.io.port.set_reply(&Response::Label(Label::find(model, task_index, class)));
        Ok(())
    }

    #[inline(never)]
    fn classify_chunk(
        &mut self,
        offset: u32,
        bytes: &[u8],
        reply_kind: ReplyKind,
    ) -> Result<(), Refusal> {
        let classifier = self.classifier.as_mut().ok_or(Refusal::NoModel)?;
        if offset == 0 && (core::mem::take(&mut self.holds_line_prefix) || self.text_offset != 0) {
            classifier.finish();
        } else if offset != self.text_offset {
            return Err(Refusal::OutOfOrder { expected: self.text_offset });
        }
        classifier.feed(bytes);
        self.text_offset = if reply_kind == ReplyKind::Ack {
            Request::compute_next_offset(offset, bytes)
        } else {
            0
        };
        match reply_kind {
            ReplyKind::Ack => {}
            ReplyKind::Verdict => self
                .io
                .port
                .set_reply(&Response::Verdict(Verdict::from_predictions(&classifier.finish()))),
            ReplyKind::Scores => {
                self.io.port.set_reply(&Response::Scores(classifier.finish().scores()))
            }
            ReplyKind::Predictions { top_count } => {
                let encoder = PredictionsEncoder { predictions: classifier.finish(), top_count };
                self.io.port.set_reply(&Response::Predictions(encoder))
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn execute_command(&mut self, command: Command) -> Result<(), Refusal> {
        let io = &mut *self.io;
        let cleared_sequence = self.updater.journal.cleared_sequence();
        match command {
            Command::RollBack => self.updater.roll_back()?,
            Command::ReplaceKeys(keys) => self.updater.replace_keys(keys)?,
            Command::ClearLog { through } => {
                self.updater.journal.clear_reviews_through(
                    through.min(io.log.get_last_sequence(cleared_sequence)),
                )?;
                self.refresh_log_status();
            }
            Command::ReadLog { after } => {
                let pending_reviews =
                    io.log.reviews().filter(|review| review.sequence > after.max(cleared_sequence));
                let mut sent_count = 0;
                for review in pending_reviews.take(MAX_BATCH_SIZE) {
                    io.port.set_reply(&Response::Review(sent_count, review));
                    io.port.send_reply();
                    sent_count += 1;
                }
                // Only this last response is cached, so a replayed request gets no review.
                io.port.set_reply(&Response::Batch(sent_count));
            }
        }
        Ok(())
    }
}
