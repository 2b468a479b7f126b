//! Cleanup actions for a process that a signal terminates, when destructors do not run.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

struct Actions {
    next_id: u64,
    by_id: BTreeMap<u64, Box<dyn FnOnce() + Send>>,
}

static ACTIONS: Mutex<Actions> = Mutex::new(Actions { next_id: 0, by_id: BTreeMap::new() });

/// Exclusive access to the process's cleanup actions.
///
/// Lock it before creating a temporary resource and then register the action that removes it, so
/// that no termination falls between the two. The library installs no signal handler.
pub struct CleanupRegistry(MutexGuard<'static, Actions>);

impl CleanupRegistry {
    /// Blocks until no other thread holds the registry.
    pub fn lock() -> Self {
        Self(ACTIONS.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Registers `action` until the returned guard is dropped, and unlocks the registry.
    #[must_use = "dropping the guard unregisters the action"]
    pub fn register(mut self, action: impl FnOnce() + Send + 'static) -> CleanupGuard {
        let id = self.0.next_id;
        self.0.next_id += 1;
        self.0.by_id.insert(id, Box::new(action));
        CleanupGuard { id }
    }

    /// Runs every registered action. Keep the registry locked until the process exits, so that
    /// other threads create nothing more.
    pub fn run_actions(&mut self) {
        std::mem::take(&mut self.0.by_id).into_values().for_each(|action| action());
    }
}

/// Unregisters a cleanup action, without running it, when dropped.
pub struct CleanupGuard {
    id: u64,
}

impl Drop for CleanupGuard {
    fn drop(&mut self) {
        CleanupRegistry::lock().0.by_id.remove(&self.id);
    }
}
