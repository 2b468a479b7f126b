//! Periodic maintenance: retention, the daily backup and summary, and the backfill of topics.

use std::time::Duration;

use jiff::{Timestamp, ZonedDateTime};

use crate::Kiosk;
use crate::calendar::to_day_number;
use crate::error::Result;
use crate::store::{BackupKind, Store};
use crate::summary::send_summary_if_due;

const MAINTENANCE_INTERVAL: Duration = Duration::from_secs(600);
/// How often an idle backfill checks whether the models or topics have changed.
const BACKFILL_POLL_INTERVAL: Duration = Duration::from_millis(200);
const BACKFILL_RETRY_INTERVAL: Duration = Duration::from_secs(30);

/// Runs the backfill continuously, and the other jobs every `MAINTENANCE_INTERVAL`. Never returns.
pub(crate) fn run_maintenance_loop(kiosk: &Kiosk) {
    std::thread::scope(|scope| {
        scope.spawn(|| run_backfill_loop(kiosk));
        loop {
            run_periodic_jobs(kiosk);
            std::thread::sleep(MAINTENANCE_INTERVAL);
        }
    })
}

fn run_periodic_jobs(kiosk: &Kiosk) {
    if let Err(error) = apply_retention(kiosk) {
        kiosk.background_errors.lock().purge_error = Some(error.to_string());
    }
    let backup_error = back_up_if_due(&kiosk.store).err();
    kiosk.background_errors.lock().backup_error = backup_error.map(|error| error.to_string());
    if let Err(error) = send_summary_if_due(kiosk, ZonedDateTime::now().datetime()) {
        kiosk.alerts.record_failure(error.to_message());
    }
}

fn run_backfill_loop(kiosk: &Kiosk) {
    loop {
        let result = kiosk.advance_backfill();
        kiosk.background_errors.lock().topic_error = result.as_ref().err().map(ToString::to_string);
        match result {
            Ok(true) => {}
            Ok(false) => std::thread::sleep(BACKFILL_POLL_INTERVAL),
            Err(_) => std::thread::sleep(BACKFILL_RETRY_INTERVAL),
        }
    }
}

/// Deletes expired reviews, and returns their count. A backup that cannot be purged is not an
/// error: it is reported on every owner page, and retried.
pub(crate) fn apply_retention(kiosk: &Kiosk) -> Result<usize> {
    let retention_days = kiosk.get_config().settings.retention_days;
    let deleted_count = kiosk.store.delete_expired(retention_days);
    let purge_error = kiosk.store.purge_copies(retention_days).err();
    kiosk.background_errors.lock().purge_error = purge_error.map(|error| error.to_string());
    deleted_count
}

fn back_up_if_due(store: &Store) -> Result<()> {
    let today = to_day_number(Timestamp::now());
    let backups = store.list_backups()?;
    if backups
        .iter()
        .any(|backup| backup.kind == BackupKind::Daily && to_day_number(backup.time) == today)
    {
        return Ok(());
    }
    store.back_up(BackupKind::Daily)?;
    store.prune_daily_backups()
}
