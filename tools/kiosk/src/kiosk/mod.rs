//! A running kiosk's state.

mod config;
mod follow_up;
mod retraining;
mod settings;
mod stations;
mod submission;
mod topics;

use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

use crate::access::Authenticator;
use crate::alert::Alerts;
use crate::directories::Folders;
use crate::error::Result;
use crate::locale::Locales;
use crate::store::{Settings, Store};
pub(crate) use config::ActiveConfig;
pub(crate) use retraining::{Retraining, RetrainingOutcome};
pub(crate) use settings::parse_name;
pub(crate) use submission::Submission;

/// The reviews, the model and the settings. One process at a time may open a directory.
pub struct Kiosk {
    pub(crate) store: Store,
    pub(crate) authenticator: Authenticator,
    pub(crate) alerts: Alerts,
    pub(crate) locales: Locales,
    pub(crate) retraining: Mutex<Retraining>,
    pub(crate) background_errors: Mutex<BackgroundErrors>,
    config: RwLock<Arc<ActiveConfig>>,
    /// Held while the settings or the model change. Customers never wait for it.
    config_lock: Mutex<()>,
}

/// Failures to report on the owner's pages. They are held in memory, since the disk may be the
/// cause.
#[derive(Clone, Default, serde::Serialize)]
pub(crate) struct BackgroundErrors {
    /// The number of failed attempts to save a review, and the last error.
    #[serde(rename = "unsaved")]
    pub(crate) save_failures: Option<(usize, String)>,
    #[serde(rename = "backup")]
    pub(crate) backup_error: Option<String>,
    /// The last error from removing deleted or expired reviews.
    #[serde(rename = "erasing")]
    pub(crate) purge_error: Option<String>,
    /// The last error from adding topics to stored reviews.
    pub(crate) topic_error: Option<String>,
}

impl Kiosk {
    /// Opens the kiosk in `directories`, creating it if necessary.
    ///
    /// # Errors
    ///
    /// If another process has it open, or its database, model or message files cannot be read.
    pub fn open(directories: &Folders) -> Result<Self> {
        let store = Store::open(directories)?;
        Ok(Self {
            config: RwLock::new(ActiveConfig::load(&store)?.into()),
            store,
            authenticator: Authenticator::new(directories)?,
            alerts: Alerts::new(directories),
            locales: Locales::load(&directories.data)?,
            retraining: Mutex::default(),
            background_errors: Mutex::default(),
            config_lock: Mutex::default(),
        })
    }

    /// Replaces a stopped kiosk's database, even a damaged one, with `backup`. Returns the path at
    /// which the previous database is kept.
    ///
    /// # Errors
    ///
    /// If the kiosk is running, or `backup` is not a valid backup.
    pub fn restore(directories: &Folders, backup: &std::path::Path) -> Result<std::path::PathBuf> {
        Store::recover(directories, backup)
    }

    /// Checks that `directories` holds a kiosk, without opening or creating one.
    ///
    /// # Errors
    ///
    /// If the data directory has no database, or cannot be read.
    pub fn check_exists(directories: &Folders) -> Result<()> {
        directories.check_database_exists()
    }

    pub(crate) fn get_config(&self) -> Arc<ActiveConfig> {
        self.config.read().clone()
    }

    /// Runs `write`, which stores topics from the models in its configuration. If those are replaced
    /// meanwhile, the backfill may have passed the written reviews, so it is restarted.
    pub(crate) fn write_analyzed<T>(
        &self,
        write: impl FnOnce(&ActiveConfig) -> Result<T>,
    ) -> Result<T> {
        let config = self.get_config();
        let result = write(&config)?;
        if config.models.get_fingerprint() != self.get_config().models.get_fingerprint() {
            self.store.restart_backfill()?;
        }
        Ok(result)
    }

    /// Applies `edit` to the settings, and saves them if they changed.
    pub(crate) fn update_settings(&self, edit: impl FnOnce(&mut Settings)) -> Result<()> {
        self.update_config(|store, config| {
            let mut settings = config.settings.clone();
            edit(&mut settings);
            // A full disk must not stop a start that changes nothing.
            if settings == config.settings { Ok(()) } else { store.write_settings(&settings) }
        })
    }

    /// Runs `edit`, which may change the settings, models, stations or topics in the database, and then reloads
    /// the active configuration, even if `edit` failed.
    pub(crate) fn update_config<T>(
        &self,
        edit: impl FnOnce(&Store, &ActiveConfig) -> Result<T>,
    ) -> Result<T> {
        let _guard = self.config_lock.lock();
        let result = edit(&self.store, &self.get_config());
        let config = ActiveConfig::load(&self.store)?.into();
        *self.config.write() = config;
        result
    }
}
