//! Requests to the Hugging Face hub.
//!
//! The commit is asked for with HEAD, as Python's client does. hf-hub's client asks with a ranged
//! GET, to which a caching mirror answers without the hub's headers. Redirects are followed here,
//! since those headers are on the redirect, and the token must not follow one to another host.

use std::fmt::Display;
use std::io::Read;
use std::ops::ControlFlow;
use std::time::Duration;

use ureq::{AgentBuilder, Proxy, Response};
use url::Url;

use crate::files::CONFIG;
use crate::{Error, environment};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const READ_TIMEOUT: Duration = Duration::from_secs(300);
const MAX_REDIRECTS: usize = 10;
/// Twice the largest DINOv2.
const MAX_BYTES: usize = 10 << 30;
const STEP: u64 = 1 << 20;

/// One model on the hub.
pub(crate) struct Hub<'a>(pub &'a str);

impl Hub<'_> {
    /// The commit at the head of the main branch.
    pub(crate) fn commit(&self) -> Result<String, Error> {
        let named = |response: &Response| {
            let commit = response.header("x-repo-commit")?;
            (commit.len() >= 40 && commit.bytes().all(|digit| digit.is_ascii_hexdigit()))
                .then(|| commit.to_owned())
        };
        let response =
            self.request("HEAD", "main", CONFIG, |response| named(response).is_some())?;
        named(&response).ok_or_else(|| self.failure("the server did not name the model's commit"))
    }

    /// A file's content. It is held in memory, so that an interrupted download leaves nothing behind.
    pub(crate) fn get(
        &self,
        commit: &str,
        file: &'static str,
        mut observer: impl FnMut(&str, usize, usize) -> ControlFlow<()>,
    ) -> Result<Vec<u8>, Error> {
        let response = self.request("GET", commit, file, |_| false)?;
        let total = response.header("content-length").and_then(|text| text.parse().ok());
        let (mut body, mut bytes) = (response.into_reader(), Vec::new());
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

    /// Follows redirects, as far as one that `is_enough`.
    fn request(
        &self,
        method: &str,
        revision: &str,
        file: &'static str,
        is_enough: impl Fn(&Response) -> bool,
    ) -> Result<Response, Error> {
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
        let mut url =
            Url::parse(&address).map_err(|error| self.failure(format!("HF_ENDPOINT: {error}")))?;
        let hub = url.origin();
        for _ in 0..MAX_REDIRECTS {
            let mut agent = AgentBuilder::new()
                .timeout_connect(CONNECT_TIMEOUT)
                .timeout_read(READ_TIMEOUT)
                .redirects(0);
            if let Some(proxy) = environment::proxy(&url) {
                agent = agent.proxy(Proxy::new(proxy).map_err(|error| self.failure(error))?);
            }
            let mut request = agent.build().request_url(method, &url);
            if let Some(token) = token.as_ref().filter(|_| url.origin() == hub) {
                request = request.set("authorization", &format!("Bearer {token}"));
            }
            let response = request.call().map_err(|error| match error {
                ureq::Error::Status(status @ (401 | 403 | 404), _) => {
                    Error::UnknownName { name: self.0.to_owned(), file, status }
                }
                other => self.failure(other),
            })?;
            match response
                .header("location")
                .filter(|_| response.status() >= 300 && !is_enough(&response))
            {
                Some(next) => url = url.join(next).map_err(|error| self.failure(error))?,
                None => return Ok(response),
            }
        }
        Err(self.failure("the server redirects without end"))
    }

    pub(crate) fn failure(&self, cause: impl Display) -> Error {
        Error::Download { name: self.0.to_owned(), cause: cause.to_string() }
    }
}
