//! One call to a registry: its attempts, and what each way of failing means.

use std::io::{self, Read};
use std::thread;
use std::time::Duration;

use serde_json::Value as Json;
use serde_json::value::RawValue;
use ureq::http::header::{ACCEPT, CONTENT_TYPE, HeaderMap, LOCATION, RETRY_AFTER};
use ureq::http::{Response, StatusCode};
use ureq::{Agent, Body, RequestBuilder};

use super::credentials::{Authorization, Credentials};
use crate::error::Limit;
use crate::{Error, ErrorKind, Limits, Result};

const MEDIA_TYPE: &str = "application/vnd.schemaregistry.v1+json";
const ACCEPTED: &str = "application/vnd.schemaregistry.v1+json, application/json";
/// The registry's codes for a subject, a version and a schema that it doesn't have.
const NOT_FOUND: [u64; 3] = [40401, 40402, 40403];
const INVALID_SCHEMA: u64 = 42201;
/// How much is read of a reply that only explains a failure.
const MAX_EXPLANATION: u64 = 64 << 10;

pub(super) struct Http {
    pub(super) agent: Agent,
    pub(super) base: String,
    pub(super) credentials: Option<Credentials>,
    pub(super) headers: HeaderMap,
    pub(super) retry: Retry,
    pub(super) limits: Limits,
}

#[derive(Clone, Copy)]
pub(super) struct Retry {
    pub(super) retries: u32,
    pub(super) first_wait: Duration,
    pub(super) max_wait: Duration,
}

impl Http {
    /// Gets `path`, and has `read` take what it needs from the reply.
    pub(super) fn get<T>(
        &self,
        path: &str,
        read: impl FnOnce(&RawValue) -> Result<T>,
    ) -> Result<T> {
        self.call(path, None)
            .and_then(|reply| read(&reply))
            .map_err(|error| self.locate(error, "GET", path))
    }

    /// Does what [`Self::get`] does. Every POST of this client is safe to repeat.
    pub(super) fn post<T>(
        &self,
        path: &str,
        body: &Json,
        read: impl FnOnce(&RawValue) -> Result<T>,
    ) -> Result<T> {
        let reply = self.call(path, Some(&body.to_string()));
        reply.and_then(|reply| read(&reply)).map_err(|error| self.locate(error, "POST", path))
    }

    fn locate(&self, error: Error, method: &str, path: &str) -> Error {
        // A path is ASCII, and may hold a subject that a reply gave.
        let (path, more) = path.split_at_checked(400).unwrap_or((path, ""));
        let more = if more.is_empty() { "" } else { "..." };
        error.context(format_args!("{method} {}{path}{more}", self.base))
    }

    fn call(&self, path: &str, body: Option<&str>) -> Result<Box<RawValue>> {
        let url = format!("{}{path}", self.base);
        let mut retries = 0;
        loop {
            let mut asked_to_wait = Duration::ZERO;
            let outcome = Authorization::new(self.credentials.as_ref(), self.headers.clone())
                .and_then(|authorization| {
                    let response = self.send(&url, body, &authorization)?;
                    asked_to_wait = retry_after(response.headers()).unwrap_or_default();
                    self.receive(response, body.is_some(), &authorization)
                });
            match outcome {
                Err(error) if error.is_retryable() && retries < self.retry.retries => {
                    thread::sleep(self.retry.wait(retries, asked_to_wait));
                    retries += 1;
                }
                Err(error) if retries > 0 => {
                    return Err(error.context(format_args!("after {} attempts", retries + 1)));
                }
                outcome => return outcome,
            }
        }
    }

    fn send(&self, url: &str, body: Option<&str>, auth: &Authorization) -> Result<Response<Body>> {
        fn with_headers<B>(request: RequestBuilder<B>, headers: &HeaderMap) -> RequestBuilder<B> {
            let request = request.header(ACCEPT, ACCEPTED);
            headers.iter().fold(request, |request, (name, value)| request.header(name, value))
        }
        match body {
            None => with_headers(self.agent.get(url), &auth.headers).call(),
            Some(body) => with_headers(self.agent.post(url), &auth.headers)
                .header(CONTENT_TYPE, MEDIA_TYPE)
                .send(body),
        }
        .map_err(|error| transport(&error, auth))
    }

    fn receive(
        &self,
        response: Response<Body>,
        sent_schema: bool,
        auth: &Authorization,
    ) -> Result<Box<RawValue>> {
        let (head, body) = response.into_parts();
        let mut text = Vec::new();
        if head.status.is_redirection() {
            let target = head.headers.get(LOCATION).and_then(|target| target.to_str().ok());
            return Err(redirection(head.status, target.unwrap_or_default(), auth));
        }
        if !head.status.is_success() {
            // The status is the news, whether or not its explanation arrives.
            let _ = body.into_reader().take(MAX_EXPLANATION).read_to_end(&mut text);
            return Err(refusal(head.status, &text, sent_schema, auth));
        }
        let limit = self.limits.schema_size as u64;
        let read = body.into_reader().take(limit.saturating_add(1)).read_to_end(&mut text);
        if read.map_err(|error| transport(&error.into(), auth))? as u64 > limit {
            return Err(Error::limit(Limit::SchemaSize).under(&self.limits));
        }
        serde_json::from_slice(&text).map_err(|why| {
            let text = auth.quote(&String::from_utf8_lossy(&text));
            // A reply that gives no length, and is cut off, looks whole to HTTP.
            match why.is_eof() {
                true => Error::new(ErrorKind::Unavailable, format!("the reply is cut off: {text}")),
                false => not_a_registry(&format!("is not JSON: {text}")),
            }
        })
    }
}

impl Retry {
    /// Returns a random share of a span that doubles each time, so that clients don't come back
    /// together, but no less than the server has asked for.
    fn wait(&self, retries: u32, asked: Duration) -> Duration {
        let span = self.first_wait.saturating_mul(2_u32.saturating_pow(retries)).min(self.max_wait);
        (span / 1000 * fastrand::u32(..=1000)).max(asked).min(self.max_wait)
    }
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    headers.get(RETRY_AFTER)?.to_str().ok()?.parse().ok().map(Duration::from_secs)
}

/// Returns the error for a reply, which `fault` describes, that is not what the API defines.
pub(super) fn not_a_registry(fault: &str) -> Error {
    Error::new(ErrorKind::Refused, format!("is this a schema registry? Its reply {fault}"))
}

fn transport(error: &ureq::Error, auth: &Authorization) -> Error {
    use ureq::Error::{ConnectProxyFailed, ConnectionFailed, HostNotFound, Io, Timeout};
    let (kind, what) = match error {
        // This is how rustls reports a certificate, or a peer, that it won't accept.
        Io(error) if error.kind() == io::ErrorKind::InvalidData => {
            (ErrorKind::Refused, "TLS failed")
        }
        Timeout(_) => return Error::new(ErrorKind::Unavailable, "the request timed out"),
        Io(_) | HostNotFound | ConnectionFailed | ConnectProxyFailed(_) => {
            (ErrorKind::Unavailable, "the connection failed")
        }
        _ => (ErrorKind::Refused, "the request failed"),
    };
    Error::new(kind, format!("{what}: {}", auth.quote(&error.to_string())))
}

/// No redirect is followed, so credentials go to the registry's own address alone.
fn redirection(status: StatusCode, target: &str, auth: &Authorization) -> Error {
    // The target's query and user may be credentials too.
    let target = target.split(['?', '#']).next().unwrap_or_default();
    let target = auth.quote(target.rsplit('@').next().unwrap_or_default());
    let why = format!("{status} to {target}: redirects are not followed, so give the final URL");
    Error::new(ErrorKind::Refused, why)
}

fn refusal(status: StatusCode, text: &[u8], sent_schema: bool, auth: &Authorization) -> Error {
    let reply = serde_json::from_slice::<Json>(text).unwrap_or_default();
    let code = reply["error_code"].as_u64();
    let (kind, hint) = match (status.as_u16(), code) {
        (408 | 429 | 500 | 502 | 503 | 504, _) => (ErrorKind::Unavailable, ""),
        (401 | 403, _) => (ErrorKind::Refused, "; check the credentials"),
        (404, Some(code)) if NOT_FOUND.contains(&code) => (ErrorKind::UnknownSchema, ""),
        // This one is about the route, and says nothing of the schema.
        (404, _) => (ErrorKind::Refused, "; check the URL, and that the registry has this route"),
        (409, _) if sent_schema => (ErrorKind::Incompatible, ""),
        (422, Some(INVALID_SCHEMA)) if sent_schema => (ErrorKind::Schema, ""),
        _ => (ErrorKind::Refused, ""),
    };
    let code = code.map(|code| format!(" (error code {code})")).unwrap_or_default();
    let text = String::from_utf8_lossy(text);
    let said = match reply["message"].as_str().unwrap_or(&text) {
        "" => String::new(),
        said => format!(": {}", auth.quote(said)),
    };
    Error::new(kind, format!("{status}{code}{said}{hint}"))
}
