//! Writes files atomically, without destroying inputs or unrelated files.

mod atomic;
mod checksummed;
mod cleanup;
mod error;
mod kind;
mod outputs;
mod paths;

pub use atomic::AtomicFile;
pub use checksummed::{read_checksummed, read_versioned};
pub use cleanup::{CleanupGuard, CleanupRegistry};
pub use error::{FileError, FileErrorKind};
pub use kind::{OutputKind, read_prefix};
pub use outputs::Outputs;
pub use paths::sync_parent_directory;
