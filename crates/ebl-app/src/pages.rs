//! The routes for glyphs.

use std::sync::Arc;

use axum::extract::Path;
use axum::http::header::CONTENT_TYPE;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use ebl::io::glyph::labelling::{Edit, Layout};

use crate::server::{Shared, answer};
use crate::session::Session;

pub(crate) fn routes() -> Router<Arc<Session>> {
    Router::new()
        .route("/corrections", get(corrections).post(decide))
        .route("/layout", post(layout))
        .route("/reading/{sheet}", get(reading))
        .route("/photo/{sheet}", get(photo))
        .route("/explanation", post(explanation))
}

async fn corrections(session: Shared) -> Response {
    answer(session, |session| {
        let work = session.glyphs()?;
        Ok(Json((work.version(), work.layout(), work.corrections()?)))
    })
    .await
}

async fn decide(session: Shared, Json(edit): Json<Edit>) -> Response {
    answer(session, |session| Ok(Json(session.glyphs()?.decide(edit)?))).await
}

async fn layout(session: Shared, Json(layout): Json<Layout>) -> Response {
    answer(session, move |session| Ok(Json(session.glyphs()?.set_layout(layout)?))).await
}

async fn reading(session: Shared, Path(sheet): Path<usize>) -> Response {
    answer(session, move |session| {
        session.observed(|| false, |observer| Ok(Json(session.glyphs()?.read(sheet, observer)?)))
    })
    .await
}

async fn photo(session: Shared, Path(sheet): Path<usize>) -> Response {
    answer(session, move |session| {
        Ok(([(CONTENT_TYPE, "image/jpeg")], session.glyphs()?.photo(sheet)?))
    })
    .await
}

async fn explanation(session: Shared, Json(image): Json<String>) -> Response {
    answer(session, move |session| Ok(Json(session.glyphs()?.explain(&image)?.to_html()))).await
}
