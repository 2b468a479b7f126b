//! Labels a review, corrects its topics, resolves it or deletes it.

use axum::Form;
use axum::extract::{Path, Query};
use axum::response::Response;
use serde::Deserialize;

use super::Owner;
use super::list_query::{ListQuery, parse_option};
use super::reviews::parse_review_id;
use crate::Kiosk;
use crate::error::Result;
use crate::locale::{Message, message};
use crate::review::{Label, ReviewId};
use crate::topics::{TopicId, TopicPolarity};
use crate::web::paths::format_url;

/// Runs `edit` on the review `encoded_id`, and redirects to that review's page.
async fn edit_review(
    owner: Owner,
    Path(encoded_id): Path<String>,
    Query(list_query): Query<ListQuery>,
    edit: impl FnOnce(&Kiosk, ReviewId) -> Result<()> + Send + 'static,
) -> Response {
    let id = parse_review_id(&encoded_id);
    let path = id.as_ref().map_or("/owner".into(), |id| format!("/owner/reviews/{}", id.encode()));
    let next_url = format_url(&path, &list_query);
    owner.run_action(&next_url, move |kiosk| edit(kiosk, id?).map(|()| Message::default())).await
}

#[derive(Deserialize)]
pub(super) struct LabelForm {
    label: String,
}

pub(super) async fn set_label(
    owner: Owner,
    path: Path<String>,
    query: Query<ListQuery>,
    Form(form): Form<LabelForm>,
) -> Response {
    let action = edit_review(owner, path, query, move |kiosk, id| {
        let label = parse_option(&form.label, Label::from_name)?;
        kiosk.store.update_reviews(&[id], |review| review.label = label).map(drop)
    });
    action.await
}

/// The name of the button that was tapped. Its value is a topic's id, except for `Reset`.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Correction {
    Complaint,
    Praise,
    Remove,
    Reset,
}

pub(super) async fn correct_topics(
    owner: Owner,
    path: Path<String>,
    query: Query<ListQuery>,
    Form(corrections): Form<Vec<(Correction, TopicId)>>,
) -> Response {
    let action = edit_review(owner, path, query, move |kiosk, id| {
        corrections.iter().try_for_each(|(correction, topic)| match correction {
            Correction::Complaint => kiosk.correct_topic(id, topic, Some(TopicPolarity::Complaint)),
            Correction::Praise => kiosk.correct_topic(id, topic, Some(TopicPolarity::Praise)),
            Correction::Remove => kiosk.correct_topic(id, topic, None),
            Correction::Reset => kiosk.clear_topic_corrections(id),
        })
    });
    action.await
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ResolutionForm {
    note: String,
    #[serde(rename = "reopen")]
    is_reopened: bool,
}

pub(super) async fn set_resolution(
    owner: Owner,
    path: Path<String>,
    query: Query<ListQuery>,
    Form(form): Form<ResolutionForm>,
) -> Response {
    let action = edit_review(owner, path, query, move |kiosk, id| {
        if form.is_reopened {
            kiosk.reopen_review(id)
        } else {
            kiosk.resolve_review(id, &form.note)
        }
    });
    action.await
}

pub(super) async fn delete_review(
    owner: Owner,
    Path(encoded_id): Path<String>,
    Query(list_query): Query<ListQuery>,
) -> Response {
    let next_url = format_url("/owner", &list_query);
    let action = owner.run_action(&next_url, move |kiosk| {
        let id = parse_review_id(&encoded_id)?;
        kiosk.store.erase_review(id)?;
        let has_damaged_files =
            kiosk.store.list_damaged_files().is_ok_and(|names| !names.is_empty());
        let caveat = has_damaged_files.then(|| message!("review-deleted-caveat"));
        Ok([message!("review-deleted")].into_iter().chain(caveat).collect())
    });
    action.await
}

pub(super) async fn resolve_bursts(
    owner: Owner,
    Query(list_query): Query<ListQuery>,
    Form(form): Form<LabelForm>,
) -> Response {
    let is_spam = form.label == Label::Spam.as_str();
    let next_url = format_url("/owner", &list_query);
    let action = owner.run_action(&next_url, move |kiosk| {
        let count = kiosk.store.resolve_bursts(is_spam)?;
        Ok(message!(if is_spam { "bursts-marked" } else { "bursts-released" }, count = count))
    });
    action.await
}
