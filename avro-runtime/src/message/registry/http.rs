//! One call to a registry: its attempts, at one URL after another.

use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{mem, thread};

use serde_json::Value as Json;
use serde_json::value::RawValue;
use ureq::http::header::{ACCEPT, CONTENT_TYPE, HeaderMap, LOCATION, RETRY_AFTER};
use ureq::http::{Response, StatusCode};
use ureq::{Agent, Body};

use super::address::apicurio_root;
use super::credentials::{Authorization, Credentials};
use super::status::{redirection, refusal, transport};
use crate::error::Limit;
use crate::{Error, ErrorKind, Limits, Result};

const MEDIA_TYPE: &str = "application/vnd.schemaregistry.v1+json";
const ACCEPTED: &str = "application/vnd.schemaregistry.v1+json, application/json";
/// How much is read of a reply that only explains a failure.
const MAX_EXPLANATION: u64 = 64 << 10;

pub(super) struct Http {
    /// There is at least one.
    pub(super) endpoints: Vec<Endpoint>,
    /// The endpoint that answered last, which is asked first.
    pub(super) preferred: AtomicUsize,
    pub(super) headers: HeaderMap,
    pub(super) retry: Retry,
    pub(super) limits: Limits,
}

/// One of a registry's URLs.
pub(super) struct Endpoint {
    pub(super) agent: Agent,
    pub(super) base: String,
    pub(super) credentials: Option<Credentials>,
}

#[derive(Clone, Copy)]
pub(super) struct Retry {
    pub(super) retries: u32,
    pub(super) first_wait: Duration,
    pub(super) max_wait: Duration,
}

/// Gives the URL that a path is below, from an endpoint's base.
type Root = fn(&str) -> Result<String>;

impl Http {
    /// Gets `path`, and has `read` take what it needs from the reply.
    pub(super) fn get<T>(
        &self,
        path: &str,
        read: impl FnOnce(&RawValue) -> Result<T>,
    ) -> Result<T> {
        self.call(|base| Ok(base.into()), path, None, read)
    }

    /// Does what [`Self::get`] does, in Apicurio's own API.
    pub(super) fn get_from_apicurio<T>(
        &self,
        path: &str,
        read: impl FnOnce(&RawValue) -> Result<T>,
    ) -> Result<T> {
        self.call(apicurio_root, path, None, read)
    }

    /// Does what [`Self::get`] does. Every POST of this client is safe to repeat.
    pub(super) fn post<T>(
        &self,
        path: &str,
        body: &Json,
        read: impl FnOnce(&RawValue) -> Result<T>,
    ) -> Result<T> {
        self.call(|base| Ok(base.into()), path, Some(&body.to_string()), read)
    }

    fn call<T>(
        &self,
        root: Root,
        path: &str,
        body: Option<&str>,
        read: impl FnOnce(&RawValue) -> Result<T>,
    ) -> Result<T> {
        let (root, reply) = self.first_answer(root, path, body)?;
        reply.and_then(|reply| read(&reply)).map_err(|error| {
            // A path is ASCII, and may hold a subject that a reply gave.
            let (path, more) = path.split_at_checked(400).unwrap_or((path, ""));
            let more = if more.is_empty() { "" } else { "..." };
            let method = if body.is_some() { "POST" } else { "GET" };
            error.context(format_args!("{method} {root}{path}{more}"))
        })
    }

    /// Asks each endpoint in turn while they have outages, and waits only after a whole round.
    /// Returns the last root that was asked, and its reply.
    fn first_answer(
        &self,
        root: Root,
        path: &str,
        body: Option<&str>,
    ) -> Result<(String, Result<Box<RawValue>>)> {
        let (first, count) = (self.preferred.load(Ordering::Relaxed), self.endpoints.len());
        let (mut attempts, mut retries, mut asked_to_wait) = (0, 0, Duration::ZERO);
        loop {
            let index = (first + attempts) % count;
            let endpoint = &self.endpoints[index];
            let root = root(&endpoint.base)?;
            let reply = self.attempt(endpoint, &format!("{root}{path}"), body, &mut asked_to_wait);
            attempts += 1;
            if !reply.as_ref().is_err_and(Error::is_retryable) {
                self.preferred.store(index, Ordering::Relaxed);
            } else if attempts % count != 0 {
                continue;
            } else if retries < self.retry.retries {
                thread::sleep(self.retry.wait(retries, mem::take(&mut asked_to_wait)));
                retries += 1;
                continue;
            }
            let counted = |error: Error| match attempts {
                1 => error,
                _ => error.context(format_args!("after {attempts} attempts")),
            };
            return Ok((root, reply.map_err(counted)));
        }
    }

    fn attempt(
        &self,
        endpoint: &Endpoint,
        url: &str,
        body: Option<&str>,
        asked_to_wait: &mut Duration,
    ) -> Result<Box<RawValue>> {
        let (mut response, mut auth) = self.send(endpoint, url, body)?;
        // A token may be revoked before its time is up.
        if let (StatusCode::UNAUTHORIZED, Some(Credentials::OAuth(tokens))) =
            (response.status(), &endpoint.credentials)
        {
            tokens.forget();
            (response, auth) = self.send(endpoint, url, body)?;
        }
        *asked_to_wait = retry_after(response.headers()).unwrap_or_default().max(*asked_to_wait);
        self.receive(response, body.is_some(), &auth)
    }

    fn send(
        &self,
        Endpoint { agent, credentials, .. }: &Endpoint,
        url: &str,
        body: Option<&str>,
    ) -> Result<(Response<Body>, Authorization)> {
        let auth = Authorization::new(credentials.as_ref(), self.headers.clone())?;
        let response = match body {
            None => auth.apply(agent.get(url).header(ACCEPT, ACCEPTED)).call(),
            Some(body) => auth
                .apply(agent.post(url).header(ACCEPT, ACCEPTED))
                .header(CONTENT_TYPE, MEDIA_TYPE)
                .send(body),
        };
        Ok((response.map_err(|error| transport(&error, &auth))?, auth))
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
