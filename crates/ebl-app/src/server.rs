//! The routes. None takes a path: an image is asked for by its number.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use ebl::report::editor;

use crate::guard::{self, Guard};
use crate::session::Session;
use crate::{Error, Task, images, pages};

/// The most bytes in a request, which may accept some thousands of glyphs at once.
const REQUEST_BYTES: usize = 32 << 20;

const SCRIPT: &str = concat!(
    include_str!("web/server.js"),
    include_str!("web/pages.js"),
    include_str!("web/viewer.js"),
    include_str!("web/images.js"),
    include_str!("web/start.js"),
);

pub(crate) type Shared = State<Arc<Session>>;

/// Answers on a thread of its own, so that long work holds up no other request.
pub(crate) async fn answer<T: IntoResponse + Send + 'static>(
    State(session): Shared,
    work: impl FnOnce(&Session) -> Result<T, Error> + Send + 'static,
) -> Response {
    let done = tokio::task::spawn_blocking(move || work(&session)).await;
    done.unwrap_or(Err(Error::Refused(
        "the work failed unexpectedly; what was saved before is whole",
    )))
    .into_response()
}

pub(crate) fn routes(session: Arc<Session>, guard: Arc<Guard>) -> Router {
    let file = |kind: &'static str, parts: [&str; 2]| {
        let text = parts.concat();
        get(async move || ([(CONTENT_TYPE, kind)], text))
    };
    let routes = Router::new()
        .route("/", get(async || Html(include_str!("web/index.html"))))
        .route("/app.js", file("text/javascript; charset=utf-8", [editor::SCRIPT, SCRIPT]))
        .route(
            "/app.css",
            file("text/css; charset=utf-8", [editor::STYLE, include_str!("web/app.css")]),
        )
        .route("/about", get(|session| answer(session, |session| Ok(Json(session.about())))))
        .route("/status", get(|session| answer(session, |session| Ok(Json(session.status())))))
        .route(
            "/task",
            post(|session, Json(task): Json<Task>| {
                answer(session, move |session| session.begin(task).map(Json))
            }),
        )
        .route(
            "/export",
            post(|session, Json(()): Json<()>| {
                answer(session, |session| session.export().map(Json))
            }),
        )
        .merge(pages::routes())
        .merge(images::routes());
    Router::new()
        .nest(&format!("/{}/", guard.token), routes)
        .layer(DefaultBodyLimit::max(REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(guard, guard::check))
        .with_state(session)
}
