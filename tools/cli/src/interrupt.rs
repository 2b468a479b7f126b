//! SIGINT (Ctrl-C) and SIGTERM: remove temporary files, then terminate by the same signal.
//!
//! SIGHUP keeps its disposition, so that `nohup` works.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{io, process, thread};

use lexmote_train::files::CleanupRegistry;
use signal_hook::consts::{SIGINT, SIGTERM};

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long a command that deferred its exit may take to save its work.
const SAVE_TIMEOUT: Duration = Duration::from_secs(30);

/// The number of the last signal received, or zero.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static IS_EXIT_DEFERRED: AtomicBool = AtomicBool::new(false);

/// Installs the handlers, and starts the thread that acts on a signal.
pub fn install_handlers() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize)?;
    }
    // Polling is the one way that `signal-hook` has on Windows too.
    let watch_signal = || {
        while !is_signalled() {
            thread::sleep(POLL_INTERVAL);
        }
        if IS_EXIT_DEFERRED.load(Ordering::SeqCst) {
            thread::sleep(SAVE_TIMEOUT);
        }
        exit_if_signalled();
    };
    thread::Builder::new().name("interrupt".into()).spawn(watch_signal).map(drop)
}

/// Makes a later signal wait for the command to return. The command must poll [`is_signalled`].
pub fn defer_exit() {
    IS_EXIT_DEFERRED.store(true, Ordering::SeqCst);
}

pub fn is_signalled() -> bool {
    SIGNAL.load(Ordering::SeqCst) != 0
}

/// If a signal has arrived, cleans up and terminates by it, so that a calling shell stops too.
pub fn exit_if_signalled() {
    let signal = SIGNAL.load(Ordering::SeqCst) as i32;
    if signal != 0 {
        let mut registry = CleanupRegistry::lock();
        registry.run_actions();
        _ = signal_hook::low_level::emulate_default_handler(signal);
        process::exit(128 + signal);
    }
}
