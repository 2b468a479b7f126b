//! Uploaded files that await confirmation. They are kept in memory only, so no copy is left on disk.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::Multipart;
use axum::extract::multipart::MultipartError;
use lexmote_train::data::ReadOptions;
use lexmote_train::escape::format_excerpt;
use parking_lot::Mutex;

use crate::error::{Error, Result, refuse};
use crate::locale::{Message, message};
use crate::sheets::{Plan, ReadFailure, Sheet};

pub(in crate::web::owner) const MAX_UPLOAD_BYTES: usize = 32 << 20;
const MAX_UPLOAD_COUNT: usize = 3;
const UPLOAD_LIFETIME: Duration = Duration::from_secs(3600);

/// The work of a preview, which the next preview or the import reuses.
pub(super) struct Draft {
    read_options: ReadOptions,
    pub(super) sheet: Sheet,
    pub(super) plan: Plan,
}

pub(super) struct PendingFile {
    bytes: Bytes,
    pub(super) draft: Option<Box<Draft>>,
}

impl PendingFile {
    /// Takes the draft if it was read with `options`, or else reads the file.
    pub(super) fn take_draft(
        &mut self,
        file_name: &str,
        options: &ReadOptions,
    ) -> std::result::Result<Box<Draft>, ReadFailure> {
        let get_fields = |options: &ReadOptions| {
            (options.sheet.clone(), options.encoding.clone(), options.separator, options.header)
        };
        if let Some(draft) =
            self.draft.take().filter(|draft| get_fields(&draft.read_options) == get_fields(options))
        {
            return Ok(draft);
        }
        let sheet = Sheet::read(file_name, self.bytes.clone(), options)?;
        Ok(Box::new(Draft { read_options: options.clone(), sheet, plan: Plan::default() }))
    }
}

pub(super) enum UploadState {
    Pending(PendingFile),
    Imported { summary: Message, import_id: i64 },
}

pub(super) struct Upload {
    pub(super) file_name: String,
    /// Locked during a preview, and during the import so that a double tap imports once.
    pub(super) state: Mutex<UploadState>,
}

impl Upload {
    /// Reads the form's file. An oversized one is read to its end and discarded: a browser shows
    /// its own error page if the server replies before the upload ends.
    pub(super) async fn receive(mut form: Multipart) -> Result<Self> {
        let describe_error = |error: MultipartError| {
            Error::Refused(message!("error-upload-failed", cause = error.body_text()))
        };
        let Some(mut field) = form.next_field().await.map_err(describe_error)? else {
            return refuse(message!("error-no-file"));
        };
        let file_name = format_excerpt(field.file_name().unwrap_or_default(), 255);
        let mut bytes = Vec::new();
        let mut byte_count = 0;
        while let Some(chunk) = field.chunk().await.map_err(describe_error)? {
            byte_count += chunk.len();
            if byte_count <= MAX_UPLOAD_BYTES {
                bytes.extend_from_slice(&chunk);
            }
        }
        if byte_count > MAX_UPLOAD_BYTES {
            return refuse(message!(
                "error-file-too-large",
                size = byte_count.div_ceil(1 << 20),
                max = MAX_UPLOAD_BYTES >> 20
            ));
        }
        let file = PendingFile { bytes: bytes.into(), draft: None };
        Ok(Self { file_name, state: Mutex::new(UploadState::Pending(file)) })
    }

    /// Frees the draft, which is several times the size of the file, unless it is in use.
    fn discard_draft(&self) {
        if let Some(UploadState::Pending(file)) = self.state.try_lock().as_deref_mut() {
            file.draft = None;
        }
    }
}

/// The latest uploads by id, oldest first.
#[derive(Default)]
pub(super) struct Uploads(Mutex<VecDeque<(u64, Arc<Upload>)>>);

impl Uploads {
    /// Keeps `upload` for [`UPLOAD_LIFETIME`]. Its id is random, so that a page from before a restart
    /// cannot import another file.
    pub(super) fn insert(self: Arc<Self>, upload: Upload) -> Result<u64> {
        let upload_id = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
        let mut uploads = self.0.lock();
        if uploads.len() == MAX_UPLOAD_COUNT {
            uploads.pop_front();
        }
        uploads.iter().for_each(|(_, upload)| upload.discard_draft());
        uploads.push_back((upload_id, upload.into()));
        drop(uploads);
        tokio::spawn(async move {
            tokio::time::sleep(UPLOAD_LIFETIME).await;
            self.remove(upload_id);
        });
        Ok(upload_id)
    }

    pub(super) fn get(&self, upload_id: u64) -> Result<Arc<Upload>> {
        match self.0.lock().iter().find(|(id, _)| *id == upload_id) {
            Some((_, upload)) => Ok(upload.clone()),
            None => refuse(message!("error-upload-expired")),
        }
    }

    pub(super) fn remove(&self, upload_id: u64) {
        self.0.lock().retain(|(id, _)| *id != upload_id);
    }
}
