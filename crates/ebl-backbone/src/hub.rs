//! Requests to the Hugging Face hub.
//!
//! The commit is asked for with HEAD, as Python's client does. hf-hub's client asks with a ranged
//! GET, to which a caching mirror answers without the hub's headers.

use std::fmt::Display;
use std::io::Read;
use std::time::Duration;

use ebl_progress::Observer;
use ureq::http::{Method, Request, Response};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::files::CONFIG;
use crate::{Error, environment};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const READ_TIMEOUT: Duration = Duration::from_secs(300);
const MAX_REDIRECTS: u32 = 10;
/// Twice the largest DINOv2.
const MAX_BYTES: usize = 10 << 30;
const STEP: u64 = 1 << 20;

/// One model on the hub.
pub(crate) struct Hub<'a>(pub &'a str);

impl Hub<'_> {
    /// The commit at the head of the main branch. A redirect names it, unless the model was renamed.
    pub(crate) fn commit(&self) -> Result<String, Error> {
        for redirects in [0, MAX_REDIRECTS] {
            let response = self.request(Method::HEAD, "main", CONFIG, redirects)?;
            let named = response.headers().get("x-repo-commit").and_then(|name| name.to_str().ok());
            let is_hash = |name: &&str| {
                name.len() >= 40 && name.bytes().all(|digit| digit.is_ascii_hexdigit())
            };
            if let Some(commit) = named.filter(is_hash) {
                return Ok(commit.to_owned());
            }
        }
        Err(self.failure("the server did not name the model's commit"))
    }

    /// A file's content. It is held in memory, so that an interrupted download leaves nothing behind.
    pub(crate) fn get(
        &self,
        commit: &str,
        file: &'static str,
        observer: Observer,
    ) -> Result<Vec<u8>, Error> {
        let body = self.request(Method::GET, commit, file, MAX_REDIRECTS)?.into_body();
        let total = body.content_length().map(|bytes| bytes as usize);
        let (mut body, mut bytes) = (body.into_reader(), Vec::new());
        while body
            .by_ref()
            .take(STEP)
            .read_to_end(&mut bytes)
            .map_err(|error| self.failure(error))?
            > 0
        {
            let total = total.unwrap_or(bytes.len());
            if total > MAX_BYTES {
                return Err(
                    self.failure(format!("{file} is past the limit of {} GiB", MAX_BYTES >> 30))
                );
            }
            observer("downloading the backbone", bytes.len(), total)
                .continue_value()
                .ok_or(Error::Cancelled)?;
        }
        Ok(bytes)
    }

    fn request(
        &self,
        method: Method,
        revision: &str,
        file: &'static str,
        redirects: u32,
    ) -> Result<Response<Body>, Error> {
        if environment::is_offline() {
            return Err(self.failure("it is not in the cache, and HF_HUB_OFFLINE is set"));
        }
        let token = environment::token();
        if token.as_ref().is_some_and(|token| !token.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(
                self.failure("HF_TOKEN or the token file holds a character that no token has")
            );
        }
        let address = format!(
            "{}/{}/resolve/{revision}/{file}",
            environment::endpoint().trim_end_matches('/'),
            self.0
        );
        let variable =
            if method == Method::HEAD { "HF_HUB_ETAG_TIMEOUT" } else { "HF_HUB_DOWNLOAD_TIMEOUT" };
        let mut request = Request::builder().method(method).uri(address);
        if let Some(token) = token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let request =
            request.body(()).map_err(|error| self.failure(format!("HF_ENDPOINT: {error}")))?;
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let settings = Agent::config_builder()
            .tls_config(tls.build())
            .timeout_connect(Some(environment::timeout(variable, CONNECT_TIMEOUT)))
            .timeout_per_read(Some(environment::timeout(variable, READ_TIMEOUT)))
            .max_redirects(redirects);
        settings.build().new_agent().run(request).map_err(|error| match error {
            ureq::Error::StatusCode(status @ (401 | 403 | 404)) => {
                Error::UnknownName { name: self.0.to_owned(), file, status }
            }
            other => self.failure(other),
        })
    }

    pub(crate) fn failure(&self, cause: impl Display) -> Error {
        Error::Download { name: self.0.to_owned(), cause: cause.to_string() }
    }
}
