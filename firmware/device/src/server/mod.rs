//! The device's main loop.

mod host;
mod input;
mod line;
mod port;
mod serial;

use embedded_io::{Read, ReadReady, Write};
use lexmote_core::{Classifier, Error, Model};

use crate::Mode;
use crate::flash::Area;
use crate::kiosk::{Editor, Panel, get_default_mode};
use crate::log::Log;
use crate::protocol::MAX_SCRATCH_LEN;
use crate::protocol::frame::{Demultiplexer, Input, MAX_REQUEST_LEN};
use crate::store::{Store, Updater};
use crate::uart::InputLost;
use port::Port;

/// A review kiosk or a classifier, depending on its [`Mode`], assembled from a board's peripherals.
pub struct Device<A, S, P> {
    /// The board's name.
    pub board: &'static str,
    /// The model slots and the owner's keys.
    pub store: Store<A>,
    /// The review log.
    pub log: Log<A>,
    /// The serial port, shared by the keyboard and the host.
    pub serial: S,
    /// The buttons, LEDs and displays.
    pub panel: P,
    /// The hooks that measure time and stack usage for `lexmote device info`.
    pub instrumentation: Instrumentation,
}

/// A board's measurement hooks. The default ones return zero.
#[derive(Clone, Copy)]
pub struct Instrumentation {
    /// Returns the time in microseconds, which may wrap.
    pub micros: fn() -> u32,
    /// Returns the peak stack usage so far, in bytes.
    pub peak_stack: fn() -> u32,
}

impl Default for Instrumentation {
    fn default() -> Self {
        Self { micros: || 0, peak_stack: || 0 }
    }
}

/// The I/O state that persists when the active model changes.
struct IoState<'a, A, S, P> {
    board: &'static str,
    log: &'a mut Log<A>,
    port: Port<&'a mut S>,
    panel: &'a mut P,
    instrumentation: Instrumentation,
    busy_micros: u64,
    mode: Mode,
    editor: Editor,
    is_log_full: bool,
    /// Whether the terminal's prompt needs redrawing.
    is_prompt_dirty: bool,
    /// Whether the panel needs redrawing.
    is_panel_dirty: bool,
}

/// The state of the main loop while one model is active.
struct Session<'a, 'b, 'c, A, S, P> {
    io: &'b mut IoState<'a, A, S, P>,
    updater: &'b mut Updater<'c, A>,
    classifier: Option<Classifier<'b>>,
    /// Bytes of the host's current text that have been fed to the classifier.
    text_offset: u32,
    /// Whether the classifier's unfinished text is the start of a typed line.
    holds_line_prefix: bool,
    is_commit_pending: bool,
}

impl<A: Area, S: Read + ReadReady + Write, P: Panel> Device<A, S, P> {
    /// Runs the main loop until the serial port reports a broken pipe, which a UART never does.
    ///
    /// Any other read error marks the position of lost input, and the review that contains it is
    /// rejected. A [`ReceiveBuffer`](crate::uart::ReceiveBuffer) reports such errors.
    pub fn run(&mut self) {
        let mut demultiplexer = Demultiplexer::default();
        let mut scratch = [0; MAX_SCRATCH_LEN];
        let mut io = IoState {
            board: self.board,
            log: &mut self.log,
            port: Port::new(&mut self.serial),
            panel: &mut self.panel,
            instrumentation: self.instrumentation,
            busy_micros: 0,
            mode: Mode::Kiosk,
            editor: Editor::default(),
            is_log_full: false,
            is_prompt_dirty: true,
            is_panel_dirty: true,
        };
        while !io.port.line.is_closed() {
            let (active_model, mut updater) = self.store.split();
            log_event!(
                info,
                "{=str}: serving model {=u32:08x}",
                self.board,
                updater.journal.model_checksum().unwrap_or(0)
            );
            while !updater.has_switched() && !io.port.line.is_closed() {
                // The session ends first and releases its scratch and stack: there is not enough
                // RAM to verify an update beside it.
                if io.run_session(active_model, &mut updater, &mut scratch, &mut demultiplexer) {
                    io.commit_update(&mut updater, &mut scratch);
                }
            }
        }
    }
}

impl<A: Area, S: Read + ReadReady + Write, P: Panel> IoState<'_, A, S, P> {
    /// Loads `model` and runs a session with it. Returns true if the session ended because the host
    /// requested a commit.
    #[inline(never)]
    fn run_session(
        &mut self,
        model: Option<&[u8]>,
        updater: &mut Updater<'_, A>,
        scratch: &mut [i32],
        demultiplexer: &mut Demultiplexer<MAX_REQUEST_LEN>,
    ) -> bool {
        let model = model.map_or(Err(Error::NotAModel), Model::load);
        // Without a model, a kiosk can still store reviews.
        let default_mode = model.as_ref().map_or(Mode::Kiosk, get_default_mode);
        self.set_mode(updater.journal.fixed_mode.unwrap_or(default_mode));
        let mut session = Session {
            io: self,
            updater,
            classifier: None,
            text_offset: 0,
            holds_line_prefix: false,
            is_commit_pending: false,
        };
        session.create_classifier(model.as_ref().ok(), scratch);
        session.run_loop(demultiplexer);
        session.is_commit_pending
    }
}

impl<'b, A: Area, S: Read + ReadReady + Write, P: Panel> Session<'_, 'b, '_, A, S, P> {
    /// Creates the classifier for `model`, if any. Not inlined, so that the temporary copies of the
    /// classifier are popped from the stack.
    #[inline(never)]
    fn create_classifier(&mut self, model: Option<&'b Model<'b>>, scratch: &'b mut [i32]) {
        self.classifier = model.and_then(|model| model.classifier(scratch).ok());
    }

    #[inline(never)]
    fn run_loop(&mut self, demultiplexer: &mut Demultiplexer<MAX_REQUEST_LEN>) {
        self.refresh_log_status();
        while !(self.is_commit_pending
            || self.updater.has_switched()
            || self.io.port.line.is_closed())
        {
            if let Some(action) = self.io.panel.poll() {
                self.handle_button(action);
            }
            match self.io.port.line.read().map(|entry| entry.map(|byte| demultiplexer.push(byte))) {
                Some(Ok(Input::Frame(frame))) => self.handle_frame(frame),
                Some(Ok(Input::Text(deferred_byte, byte))) => {
                    deferred_byte.into_iter().chain([byte]).for_each(|key| self.handle_key(key))
                }
                Some(Err(InputLost)) => self.mark_input_lost(),
                // Drawing is slow, so it waits for a pause.
                None if self.io.port.line.is_idle() => self.io.redraw(),
                Some(Ok(Input::Incomplete)) | None => {}
            }
        }
    }
}
