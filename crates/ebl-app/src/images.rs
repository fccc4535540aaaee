//! The routes for pixels.

use std::sync::Arc;

use axum::extract::{Path, Query};
use axum::http::header::CONTENT_TYPE;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use ebl::io::scene::Error;
use ebl::io::scene::painting::{Stroke, View, Workspace};
use ebl::progress::Observer;
use serde::Serialize;

use crate::server::{Shared, answer};
use crate::session::Session;

pub(crate) fn routes() -> Router<Arc<Session>> {
    Router::new()
        .route(
            "/image/{image}",
            get(|session, Path(image)| json(session, move |work, _| work.overview(image))),
        )
        .route("/view", get(view))
        .route(
            "/label",
            post(|session, Json(name): Json<String>| {
                json(session, move |work, _| work.add_label(&name))
            }),
        )
        .route(
            "/name",
            post(|session, Json([old, new]): Json<[String; 2]>| {
                json(session, move |work, _| work.rename_label(&old, &new))
            }),
        )
        .route(
            "/stroke",
            post(|session, Json(stroke): Json<Stroke>| {
                json(session, move |work, _| work.paint(&stroke))
            }),
        )
        .route(
            "/accept",
            post(|session, Json(image)| json(session, move |work, _| work.accept(image))),
        )
        .route("/undo", post(|session, Json(()): Json<()>| json(session, |work, _| work.undo())))
        .route(
            "/learn",
            post(|session, Json((image, is_draft))| {
                json(session, move |work, observer| work.learn(image, is_draft, observer))
            }),
        )
        .route(
            "/suggestion",
            get(|session| json(session, |work, observer| work.suggestion(observer))),
        )
}

/// Long work ends when the paint changes.
async fn json<T: Serialize + Send + 'static>(
    session: Shared,
    ask: impl FnOnce(&Workspace, Observer) -> Result<T, Error> + Send + 'static,
) -> Response {
    answer(session, |session| {
        let (work, version) = session.pixels().map(|work| (work, work.version()))?;
        Ok(Json(session.observed(|| work.version() != version, |observer| ask(work, observer))?))
    })
    .await
}

async fn view(session: Shared, Query(view): Query<View>) -> Response {
    answer(session, move |session| {
        Ok(([(CONTENT_TYPE, "image/png")], session.pixels()?.view(view)?))
    })
    .await
}
