//! The three steps of an import: a preview, the import with its report, and Undo.

mod form;
mod preview;
mod uploads;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Multipart, Path, Query};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Form, Router};
use form::ImportForm;
use serde_json::{Value, json};
pub(super) use uploads::MAX_UPLOAD_BYTES;
use uploads::{Draft, Upload, UploadState, Uploads};

use super::Owner;
use crate::Kiosk;
use crate::error::{Error, Result, refuse};
use crate::locale::{Message, message};
use crate::sheets::{self, Mapping, Report};
use crate::store::{ImportRecord, Store};
use crate::web::paths::DATA_PATH;
use crate::web::{AppState, run_blocking};

const MAX_LISTED_IMPORTS: usize = 5;

type SharedUploads = Extension<Arc<Uploads>>;
type Fields = Vec<(String, String)>;

pub(super) fn build_router() -> Router<Arc<AppState>> {
    Router::new()
        .route("/owner/import", post(receive_upload).layer(DefaultBodyLimit::disable()))
        .route("/owner/import/{upload_id}", get(show_preview).post(confirm_import))
        .route("/owner/import/{upload_id}/cancel", post(cancel_import))
        .route("/owner/imports/{import_id}", get(show_report))
        .route("/owner/imports/{import_id}/undo", post(undo_import))
        .layer(Extension(Arc::new(Uploads::default())))
}

fn format_preview_path(upload_id: u64) -> String {
    format!("/owner/import/{upload_id}")
}

async fn receive_upload(
    owner: Owner,
    Extension(uploads): SharedUploads,
    form: Multipart,
) -> Response {
    match Upload::receive(form).await.and_then(|upload| uploads.insert(upload)) {
        Ok(upload_id) => {
            owner.run_action(&format_preview_path(upload_id), |_| Ok(Message::default())).await
        }
        Err(error) => owner.run_action(DATA_PATH, |_| Err(error)).await,
    }
}

async fn show_preview(
    owner: Owner,
    Extension(uploads): SharedUploads,
    Path(upload_id): Path<u64>,
    Query(fields): Query<Fields>,
) -> Response {
    let upload = match uploads.get(upload_id) {
        Ok(upload) => upload,
        Err(error) => return owner.run_action(DATA_PATH, |_| Err(error)).await,
    };
    let response = owner.render_page("import.html", move |kiosk| {
        let UploadState::Pending(file) = &mut *upload.state.lock() else {
            return refuse(message!("error-already-imported"));
        };
        let form = ImportForm::parse(&fields)?;
        let mut page = preview::describe_preview(kiosk, &upload.file_name, file, &form)?;
        page["path"] = format_preview_path(upload_id).into();
        Ok(page)
    });
    response.await
}

/// Returns the summary, and the import's id unless nothing changed. A second call returns the
/// result of the first.
fn import_upload(
    kiosk: &Kiosk,
    upload: &Upload,
    form: &ImportForm,
) -> Result<(Message, Option<i64>)> {
    let mut state = upload.state.lock();
    let draft = match &mut *state {
        UploadState::Pending(file) => file.take_draft(&upload.file_name, &form.read_options),
        UploadState::Imported { summary, import_id } => {
            return Ok((summary.clone(), Some(*import_id)));
        }
    };
    let Draft { sheet, plan, .. } = *draft.map_err(|failure| Error::Refused(failure.message))?;
    let mapping = Mapping::resolve(&sheet, &form.choices);
    let policy = form.choices.lookalike_policy;
    let (report, import_id) =
        sheets::import_sheet(kiosk, &upload.file_name, &sheet, &mapping, policy, plan)?;
    let summary = report.summarize();
    if let Some(import_id) = import_id {
        *state = UploadState::Imported { summary: summary.clone(), import_id };
    }
    Ok((summary, import_id))
}

/// Goes to the report. If nothing was imported, returns to the preview with the same choices.
async fn confirm_import(
    owner: Owner,
    Extension(uploads): SharedUploads,
    Path(upload_id): Path<u64>,
    Form(fields): Form<Fields>,
) -> Response {
    let query = serde_urlencoded::to_string(&fields).unwrap_or_default();
    let result = run_blocking(&owner.state.kiosk, move |kiosk| {
        import_upload(kiosk, &*uploads.get(upload_id)?, &ImportForm::parse(&fields)?)
    });
    let result = result.await;
    let next_path = match &result {
        Ok((_, Some(import_id))) => format!("/owner/imports/{import_id}"),
        _ => format!("{}?{query}", format_preview_path(upload_id)),
    };
    owner.run_action(&next_path, |_| Ok(result?.0)).await
}

async fn cancel_import(
    owner: Owner,
    Extension(uploads): SharedUploads,
    Path(upload_id): Path<u64>,
) -> Response {
    uploads.remove(upload_id);
    owner.run_action(DATA_PATH, |_| Ok(Message::default())).await
}

fn describe_import((index, import): (usize, &ImportRecord)) -> Value {
    let report =
        import.report.as_deref().and_then(|json| serde_json::from_str::<Report>(json).ok());
    json!({
        "id": import.id,
        "file_name": import.file_name,
        "time": Message::from_time(import.time),
        "summary": report.as_ref().map(Report::summarize),
        "report": report,
        "can_undo": index == 0,
    })
}

/// Describes the latest imports for the Data page, newest first.
pub(super) fn describe_imports(store: &Store) -> Result<Vec<Value>> {
    let imports = store.list_imports()?;
    Ok(imports.iter().take(MAX_LISTED_IMPORTS).enumerate().map(describe_import).collect())
}

async fn show_report(owner: Owner, Path(import_id): Path<i64>) -> Response {
    let response = owner.render_page("import-report.html", move |kiosk| {
        let imports = kiosk.store.list_imports()?;
        match imports.iter().enumerate().find(|(_, import)| import.id == import_id) {
            Some(entry) => Ok(json!({ "record": describe_import(entry) })),
            None => refuse(message!("error-no-import")),
        }
    });
    response.await
}

async fn undo_import(owner: Owner, Path(import_id): Path<i64>) -> Response {
    let action = owner.run_action(DATA_PATH, move |kiosk| {
        let Some(counts) = kiosk.store.undo_import(import_id)? else {
            return Ok(message!("import-undone"));
        };
        Ok(Message::from_iter([
            message!("import-undone"),
            message!(
                "import-undone-counts",
                removed = counts.removed_count,
                reverted = counts.reverted_count
            ),
        ]))
    });
    action.await
}
