//! The Data page: export, backups and retention. Its router also serves the import pages.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::Query;
use axum::http::header::CONTENT_TYPE;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Form, Router};
use lexmote_train::escape::quote_excerpt;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::{Owner, build_attachment, import, parse_field};
use crate::error::{Error, Result, refuse};
use crate::locale::{Message, message};
use crate::store::{BackupKind, RestoreScope, Store, compute_cutoff};
use crate::web::AppState;
use crate::web::paths::DATA_PATH;
use crate::{Kiosk, maintenance, sheets};

pub(super) fn build_router() -> Router<Arc<AppState>> {
    let style =
        ([(CONTENT_TYPE, "text/css; charset=utf-8")], include_str!("../../../assets/data.css"));
    let script = (
        [(CONTENT_TYPE, "text/javascript; charset=utf-8")],
        include_str!("../../../assets/data.js"),
    );
    Router::new()
        .route("/assets/data.css", get(style))
        .route("/assets/data.js", get(script))
        .route(DATA_PATH, get(show_page))
        .route("/owner/reviews.csv", get(export_reviews))
        .route("/owner/backup", post(back_up))
        .route("/owner/restore", post(restore_backup))
        .route("/owner/damaged/delete", post(delete_damaged_file))
        .route("/owner/retention", get(preview_retention).post(set_retention))
        .merge(import::build_router())
}

/// Returns the number of restores so far, each of which left a snapshot.
fn count_restores(store: &Store) -> Result<usize> {
    let backups = store.list_backups()?;
    Ok(backups.iter().filter(|backup| backup.kind == BackupKind::BeforeRestore).count())
}

async fn show_page(owner: Owner) -> Response {
    let response = owner.render_page("data.html", |kiosk| {
        let store = &kiosk.store;
        // An unreadable backup directory is reported by the failed backup, not by this page.
        let backups = store.list_backups().unwrap_or_default().into_iter();
        let backups: Vec<Value> = backups
            .map(|backup| json!({ "name": backup.name, "kind": backup.kind, "time": Message::from_time(backup.time) }))
            .collect();
        Ok(json!({
            "backups": backups,
            "backup_directory": store.directories.backups.display().to_string(),
            "damaged_files": store.list_damaged_files().unwrap_or_default(),
            "restore_count": count_restores(store).unwrap_or_default(),
            "imports": import::describe_imports(store)?,
            "max_upload_bytes": import::MAX_UPLOAD_BYTES,
        }))
    });
    response.await
}

/// Sends chunks to a response body, blocking until the client has taken them.
struct ChannelWriter(mpsc::Sender<io::Result<Vec<u8>>>);

impl Write for ChannelWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.blocking_send(Ok(bytes.into())).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

async fn export_reviews(owner: Owner) -> Response {
    let (sender, mut chunks) = mpsc::channel(4);
    std::thread::spawn(move || {
        let output = BufWriter::with_capacity(64 << 10, ChannelWriter(sender.clone()));
        // An error aborts the download, so that a partial file does not look complete.
        if let Err(error) = sheets::export_reviews(&owner.state.kiosk, output) {
            let _ = sender.blocking_send(Err(io::Error::other(error)));
        }
    });
    let body = Body::from_stream(futures_util::stream::poll_fn(move |task| chunks.poll_recv(task)));
    build_attachment("reviews.csv", "text/csv; charset=utf-8", body)
}

async fn back_up(owner: Owner) -> Response {
    let action = owner.run_action(DATA_PATH, |kiosk| {
        kiosk.store.back_up(BackupKind::Manual)?;
        kiosk.background_errors.lock().backup_error = None;
        Ok(message!("backups-created"))
    });
    action.await
}

#[derive(Deserialize)]
struct RestoreForm {
    name: String,
    /// The value of [`count_restores`] when the page was shown. A stale form restores nothing.
    restore_count: Option<usize>,
    #[serde(default)]
    includes_settings: bool,
}

impl RestoreForm {
    fn restore(&self, kiosk: &Kiosk) -> Result<Message> {
        let backups = kiosk.store.list_backups()?;
        let backup = backups.iter().find(|backup| backup.name == self.name);
        let backup = backup.ok_or_else(|| {
            Error::Refused(message!("error-no-backup", name = quote_excerpt(&self.name)))
        })?;
        if !kiosk.update_config(|store, _| self.restore_once(store, &backup.path))? {
            return Ok(message!("restore-stale"));
        }
        if self.includes_settings {
            *kiosk.retraining.lock() = Default::default();
        }
        Ok(Message::from_iter([
            message!("restore-done", time = Message::from_time(backup.time), kind = backup.kind),
            message!(if self.includes_settings {
                "restore-done-settings"
            } else {
                "restore-done-no-settings"
            }),
            message!("restore-undo-hint"),
        ]))
    }

    /// Returns false, and restores nothing, if the form is stale.
    fn restore_once(&self, store: &Store, backup: &Path) -> Result<bool> {
        let restore_count = count_restores(store)?;
        if self.restore_count.is_some_and(|shown_count| shown_count < restore_count) {
            return Ok(false);
        }
        let scope = match self.includes_settings {
            true => RestoreScope::ReviewsAndSettings,
            false => RestoreScope::Reviews,
        };
        store.restore(backup, scope)?;
        Ok(true)
    }
}

async fn restore_backup(owner: Owner, Form(form): Form<RestoreForm>) -> Response {
    owner.run_action(DATA_PATH, move |kiosk| form.restore(kiosk)).await
}

#[derive(Deserialize)]
struct DamagedFileForm {
    name: String,
}

async fn delete_damaged_file(owner: Owner, Form(form): Form<DamagedFileForm>) -> Response {
    let action = owner.run_action(DATA_PATH, move |kiosk| {
        kiosk.store.delete_damaged_file(&form.name)?;
        Ok(message!("damaged-deleted"))
    });
    action.await
}

#[derive(Deserialize)]
struct RetentionForm {
    days: String,
}

impl RetentionForm {
    fn parse_days(&self) -> Result<Option<u16>> {
        let parse = |text: &str| text.parse().ok().filter(|days| (1..=36_500).contains(days));
        parse_field(&self.days, "error-invalid-days", parse)
    }
}

async fn preview_retention(owner: Owner, Query(form): Query<RetentionForm>) -> Response {
    let response = owner.render_page("retention.html", move |kiosk| {
        let Some(days) = form.parse_days()? else { return refuse(message!("error-no-days")) };
        Ok(json!({
            "days": days,
            "cutoff": Message::from_time(compute_cutoff(days)),
            "expiring": kiosk.store.count_expired(days)?,
        }))
    });
    response.await
}

async fn set_retention(owner: Owner, Form(form): Form<RetentionForm>) -> Response {
    let action = owner.run_action(DATA_PATH, move |kiosk| {
        let days = form.parse_days()?;
        kiosk.update_settings(|settings| settings.retention_days = days)?;
        let deleted_count = maintenance::apply_retention(kiosk)?;
        Ok(match days {
            Some(days) => {
                message!("retention-saved", count = days, deleted = deleted_count)
            }
            None => message!("retention-unlimited"),
        })
    });
    action.await
}
