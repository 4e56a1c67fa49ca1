//! The settings of a client.

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use ureq::Agent;
use ureq::http::{HeaderMap, HeaderName};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

use super::credentials::{Credentials, secret_header};
use super::http::{Http, Retry};
use super::{Registry, address};
use crate::error::excerpt;
use crate::{Error, ErrorKind, Limits, Result};

/// As good as none. ureq panics on one that overflows its clock.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// Sets up a [`Registry`]. Its `Debug` shows no setting, since several are secret.
#[derive(Clone)]
#[must_use]
pub struct RegistryBuilder {
    url: String,
    credentials: Option<Credentials>,
    headers: Vec<(String, String)>,
    root_certificates: Option<Vec<u8>>,
    timeout: Duration,
    retry: Retry,
    limits: Limits,
}

impl Registry {
    /// Makes a client for the registry at `url`, with the default settings. No request is made yet.
    ///
    /// # Errors
    /// As for [`RegistryBuilder::build`].
    pub fn new(url: &str) -> Result<Self> {
        Self::builder(url).build()
    }

    /// Starts to set up a client for the registry at `url`, which may have a path, and a user and a
    /// password: `https://user:password@example.com/registry`.
    pub fn builder(url: &str) -> RegistryBuilder {
        RegistryBuilder::new(url)
    }
}

impl RegistryBuilder {
    fn new(url: &str) -> Self {
        let (first_wait, max_wait) = (Duration::from_millis(500), Duration::from_secs(20));
        Self {
            url: url.to_owned(),
            credentials: None,
            headers: Vec::new(),
            root_certificates: None,
            timeout: Duration::from_secs(10),
            retry: Retry { retries: 3, first_wait, max_wait },
            limits: Limits::DEFAULT,
        }
    }

    /// Uses basic authentication, in place of any in the URL.
    pub fn basic_auth(self, user: &str, password: &str) -> Self {
        Self { credentials: Some(Credentials::basic(user.as_bytes(), password.as_bytes())), ..self }
    }

    /// Uses bearer authentication with a token that doesn't change.
    pub fn bearer_token(self, token: &str) -> Self {
        let token = token.to_owned();
        self.bearer_token_with(move || Ok(token.clone()))
    }

    /// Uses bearer authentication with tokens that expire: `token` is called before each request.
    /// Its failure counts as an outage.
    pub fn bearer_token_with(
        self,
        token: impl Fn() -> io::Result<String> + Send + Sync + 'static,
    ) -> Self {
        Self { credentials: Some(Credentials::Bearer(Arc::new(token))), ..self }
    }

    /// Adds a header to each request, such as Confluent Cloud's `target-sr-cluster`. Its value is
    /// kept as secret as a password.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Trusts only the certificate authorities in this PEM text, in place of Mozilla's list.
    pub fn root_certificates(self, pem: impl Into<Vec<u8>>) -> Self {
        Self { root_certificates: Some(pem.into()), ..self }
    }

    /// Sets how long one attempt may take, from the name look-up to the last byte. Default: 10 s.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Sets how often a request is repeated after an outage. Default: 3.
    pub fn retries(self, retries: u32) -> Self {
        Self { retry: Retry { retries, ..self.retry }, ..self }
    }

    /// Sets the wait before a retry. It is random, up to a span that starts at `first` and doubles,
    /// and no shorter than a `Retry-After` in seconds. It is never longer than `max`. Default: 0.5
    /// s, 20 s.
    pub fn backoff(self, first: Duration, max: Duration) -> Self {
        Self { retry: Retry { first_wait: first, max_wait: max, ..self.retry }, ..self }
    }

    /// Sets the limits for schemas. `schema_size` also caps each reply, and the sum of a schema and
    /// its references.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Makes the client. No request is made yet.
    ///
    /// # Errors
    /// If the URL, a header or the certificates are not valid.
    pub fn build(self) -> Result<Registry> {
        let (base, in_url) = address::parse(&self.url)?;
        let mut tls = TlsConfig::builder();
        if let Some(pem) = &self.root_certificates {
            tls = tls.root_certs(root_certificates(pem)?);
        }
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(self.timeout.min(LONGEST_TIMEOUT)))
            .user_agent(concat!("avro-runtime/", env!("CARGO_PKG_VERSION")))
            .tls_config(tls.build());
        Ok(Registry::with_http(Http {
            agent: config.build().new_agent(),
            base,
            credentials: self.credentials.or(in_url),
            headers: header_map(&self.headers)?,
            retry: self.retry,
            limits: self.limits,
        }))
    }
}

impl fmt::Debug for RegistryBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RegistryBuilder").finish_non_exhaustive()
    }
}

fn header_map(headers: &[(String, String)]) -> Result<HeaderMap> {
    let wrong = |why: String| Error::new(ErrorKind::Refused, why);
    let parse = |(name, value): &(String, String)| {
        // A name that is not valid may be a whole line, with its value.
        let key =
            HeaderName::try_from(name).map_err(|_| wrong("a header's name is not valid".into()))?;
        let value = secret_header(value).ok_or_else(|| {
            wrong(format!("the value of the header {} is not valid", excerpt(name)))
        })?;
        Ok((key, value))
    };
    headers.iter().map(parse).collect()
}

fn root_certificates(pem: &[u8]) -> Result<RootCerts> {
    let wrong = |why| Error::new(ErrorKind::Refused, format!("the root certificates {why}"));
    let mut certificates = Vec::new();
    for item in parse_pem(pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem)) {
        // The parser's error may quote the text, which may hold a private key.
        if let PemItem::Certificate(found) = item.map_err(|_| wrong("are not valid PEM"))? {
            certificates.push(found);
        }
    }
    match certificates.is_empty() {
        true => Err(wrong("have no `-----BEGIN CERTIFICATE-----` section")),
        false => Ok(RootCerts::new_with_certs(&certificates)),
    }
}
