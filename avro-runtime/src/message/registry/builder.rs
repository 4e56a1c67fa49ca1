//! The settings of a client.

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use ureq::Agent;
use ureq::http::{HeaderMap, HeaderName, Uri};

use super::client::Settings;
use super::credentials::{Credentials, secret_header};
use super::http::{Endpoint, Http, Retry};
use super::oauth::{OAuth, Tokens};
use super::proxy::ProxySetting;
use super::rules::{Purpose, Rules};
use super::tls::TlsSettings;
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
    oauth: Option<OAuth>,
    tls: TlsSettings,
    proxy: ProxySetting,
    settings: Settings,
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
    ///
    /// It may also be several URLs of one registry, with commas between them. After an outage at
    /// one, the next is asked.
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
            oauth: None,
            tls: TlsSettings::default(),
            proxy: ProxySetting::FromEnvironment,
            settings: Settings {
                rules: Rules::default(),
                normalize: false,
                purpose: Purpose::Reading,
                subject: String::new(),
            },
            timeout: Duration::from_secs(10),
            retry: Retry { retries: 3, first_wait, max_wait },
            limits: Limits::DEFAULT,
        }
    }

    /// Uses basic authentication, in place of any in the URL.
    pub fn basic_auth(self, user: &str, password: &str) -> Self {
        let credentials = Some(Credentials::basic(user.as_bytes(), password.as_bytes()));
        Self { credentials, oauth: None, ..self }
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
        Self { credentials: Some(Credentials::Bearer(Arc::new(token))), oauth: None, ..self }
    }

    /// Uses bearer authentication with tokens from OAuth's client credentials grant. A token is kept
    /// for four fifths of its lifetime, or until the registry refuses it.
    pub fn oauth(self, oauth: OAuth) -> Self {
        Self { oauth: Some(oauth), ..self }
    }

    /// Adds a header to each request, such as Confluent Cloud's `target-sr-cluster`. Its value is
    /// kept as secret as a password.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Trusts only the certificate authorities in this PEM text for the registry, in place of
    /// Mozilla's and the system's.
    pub fn root_certificates(mut self, pem: impl Into<Vec<u8>>) -> Self {
        self.tls.roots = Some(pem.into());
        self
    }

    /// Shows the registry a client certificate. Both are PEM texts: the certificate with any that
    /// link it to its authority, and its private key, which must not be encrypted.
    pub fn client_certificate(
        mut self,
        chain: impl Into<Vec<u8>>,
        key: impl Into<Vec<u8>>,
    ) -> Self {
        self.tls.identity = Some((chain.into(), key.into()));
        self
    }

    /// Connects through the HTTP proxy at `url`, or with `None` directly.
    ///
    /// By default the proxy is `HTTP_PROXY` or `HTTPS_PROXY`, whichever fits the registry's URL, or
    /// else `ALL_PROXY`, and there is none for the hosts in `NO_PROXY`.
    pub fn proxy(self, url: Option<&str>) -> Self {
        let through = |url: &str| ProxySetting::Through(url.to_owned());
        Self { proxy: url.map_or(ProxySetting::Direct, through), ..self }
    }

    /// Asks the registry to normalize each schema that it is sent, so that two spellings of one
    /// schema get one id. This is Confluent's `normalize.schemas`. Default: off.
    pub fn normalize(mut self, normalize: bool) -> Self {
        self.settings.normalize = normalize;
        self
    }

    /// Sets what is done about a schema that has the rules of a data contract.
    pub fn rules(mut self, rules: Rules) -> Self {
        self.settings.rules = rules;
        self
    }

    /// Sets how long one attempt may take, from the name look-up to the last byte. Default: 10 s.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Sets how often a request is repeated after an outage at every URL. Default: 3.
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
    /// If a URL, a header, a certificate or the key is not valid.
    pub fn build(self) -> Result<Registry> {
        let urls = address::split_list(&self.url).into_iter().map(address::parse);
        let urls = urls.collect::<Result<Vec<_>>>()?;
        let credentials = match &self.oauth {
            None => self.credentials.clone(),
            Some(oauth) => {
                // The issuer is often a public service, even if the registry is a private one.
                let agent = self.agent(&oauth.token_url, true)?;
                Some(Credentials::OAuth(Arc::new(Tokens::new(oauth.clone(), agent))))
            }
        };
        let endpoint = |(base, in_url): (String, _)| {
            let agent = self.agent(&base, self.tls.roots.is_none())?;
            Ok(Endpoint { agent, base, credentials: credentials.clone().or(in_url) })
        };
        let http = Http {
            endpoints: urls.into_iter().map(endpoint).collect::<Result<_>>()?,
            preferred: 0.into(),
            headers: header_map(&self.headers)?,
            retry: self.retry,
            limits: self.limits,
        };
        Ok(Registry::with_http(Arc::new(http), self.settings))
    }

    fn agent(&self, url: &str, trusts_usual_roots: bool) -> Result<Agent> {
        let is_valid = |url: &Uri| {
            matches!(url.scheme_str(), Some("http" | "https")) && address::has_host(url)
        };
        // A registry's own URLs have been checked already.
        let url = url.parse().ok().filter(is_valid).ok_or_else(|| {
            Error::new(ErrorKind::Refused, "OAuth's token URL is no http:// or https:// URL")
        })?;
        let proxy = self.proxy.for_url(&url)?;
        // Loading the system's roots takes milliseconds.
        let may_use_tls = url.scheme_str() == Some("https") || proxy.is_some();
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(self.timeout.min(LONGEST_TIMEOUT)))
            .user_agent(concat!("avro-runtime/", env!("CARGO_PKG_VERSION")))
            .tls_config(self.tls.config(trusts_usual_roots && may_use_tls)?)
            .proxy(proxy);
        Ok(config.build().new_agent())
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
