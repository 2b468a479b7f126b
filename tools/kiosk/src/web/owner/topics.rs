//! The Topics page: adds, edits and removes the owner's topics.

use axum::Form;
use axum::extract::Path;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Owner;
use crate::locale::message;
use crate::topics::TopicId;

const PAGE_PATH: &str = "/owner/topics";

#[derive(Serialize, Deserialize)]
pub(super) struct TopicForm {
    name: String,
    /// One phrase on each line.
    examples: String,
}

pub(super) async fn show_topics(owner: Owner) -> Response {
    owner.render_page("topics.html", |_| Ok(json!({}))).await
}

pub(super) async fn add_topic(owner: Owner, Form(form): Form<TopicForm>) -> Response {
    let action = owner.run_action_with_draft(PAGE_PATH, json!(form), move |kiosk| {
        kiosk.add_topic(&form.name, &form.examples)?;
        Ok(message!("topics-saved"))
    });
    action.await
}

pub(super) async fn update_topic(
    owner: Owner,
    Path(id): Path<TopicId>,
    Form(form): Form<TopicForm>,
) -> Response {
    let mut draft = json!(form);
    draft["id"] = id.as_str().into();
    let action = owner.run_action_with_draft(PAGE_PATH, draft, move |kiosk| {
        kiosk.update_topic(&id, &form.name, &form.examples)?;
        Ok(message!("topics-saved"))
    });
    action.await
}

pub(super) async fn remove_topic(owner: Owner, Path(id): Path<TopicId>) -> Response {
    owner
        .run_action(PAGE_PATH, move |kiosk| kiosk.remove_topic(&id).map(|()| message!("removed")))
        .await
}
