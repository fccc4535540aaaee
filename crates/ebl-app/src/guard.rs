//! Who gets in: a request must have the secret in its path, name this server as its host, and come from none of another site's pages.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderValue};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use subtle::ConstantTimeEq;

/// Nothing is fetched from elsewhere, and no script runs but the app's own file.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; connect-src 'self'; \
                      frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

pub(crate) struct Guard {
    port: u16,
    pub token: String,
    invitation: String,
    is_invitation_used: AtomicBool,
}

fn secret() -> std::io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

impl Guard {
    pub(crate) fn new(port: u16) -> std::io::Result<Self> {
        Ok(Self { port, token: secret()?, invitation: secret()?, is_invitation_used: false.into() })
    }

    pub(crate) fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    pub(crate) fn invitation(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.invitation)
    }

    fn is_local(&self, headers: &HeaderMap) -> bool {
        let port = if self.port == 80 { String::new() } else { format!(":{}", self.port) };
        let is_host = |host: &String| headers.get(header::HOST).is_some_and(|own| own == host);
        let host = ["127.0.0.1", "localhost"]
            .map(|name| format!("{name}{port}"))
            .into_iter()
            .find(is_host);
        host.is_some_and(|host| {
            headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
        })
    }
}

pub(crate) async fn check(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    let (is_local, path) = (guard.is_local(request.headers()), request.uri().path().to_owned());
    let has = |secret: &str| {
        is_local
            && bool::from(
                path.split('/').nth(1).unwrap_or_default().as_bytes().ct_eq(secret.as_bytes()),
            )
    };
    let is_invited = has(&guard.invitation) && !guard.is_invitation_used.swap(true, SeqCst);
    let mut response = match has(&guard.token) {
        true if path.len() > guard.token.len() + 1 => next.run(request).await,
        is_let_in if is_let_in || is_invited => {
            Redirect::to(&format!("/{}/", guard.token)).into_response()
        }
        _ => (StatusCode::FORBIDDEN, "Open the address that ebl label printed.").into_response(),
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
