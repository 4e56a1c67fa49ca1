//! Gets bearer tokens by OAuth's client credentials grant (RFC 6749, section 4.4).

use std::fmt;
use std::io::Read;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Deserialize;
use ureq::Agent;
use ureq::http::HeaderMap;

use super::address::escape;
use super::credentials::{Authorization, Credentials};
use super::status::{is_outage, transport};
use crate::{Error, ErrorKind, Result};

/// How long a token is taken to last if its issuer does not say.
const USUAL_LIFETIME: Duration = Duration::from_secs(300);
const MAX_REPLY: u64 = 64 << 10;

/// The settings of OAuth's client credentials grant. Its `Debug` shows none of them.
#[derive(Clone)]
#[must_use]
pub struct OAuth {
    pub(super) token_url: String,
    client_id: String,
    client_secret: String,
    scope: Option<String>,
}

impl OAuth {
    /// Gets tokens from the endpoint at `token_url`, with this client's id and secret.
    pub fn new(token_url: &str, client_id: &str, client_secret: &str) -> Self {
        let [token_url, client_id, client_secret] =
            [token_url.trim(), client_id, client_secret].map(String::from);
        Self { token_url, client_id, client_secret, scope: None }
    }

    /// Sets the scope to ask for.
    pub fn scope(self, scope: &str) -> Self {
        Self { scope: Some(scope.to_owned()), ..self }
    }
}

impl fmt::Debug for OAuth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OAuth").finish_non_exhaustive()
    }
}

/// Keeps a token until it is near its end.
pub(super) struct Tokens {
    settings: OAuth,
    agent: Agent,
    /// It is locked during a request, so that threads share one.
    current: Mutex<Option<Token>>,
}

struct Token {
    text: String,
    asked_at: Instant,
    good_for: Duration,
}

#[derive(Default, Deserialize)]
struct Reply {
    access_token: Option<String>,
    /// In seconds. Some issuers put the number into a string.
    expires_in: Option<serde_json::Value>,
    error: Option<String>,
}

impl Tokens {
    pub(super) fn new(settings: OAuth, agent: Agent) -> Self {
        Self { settings, agent, current: Mutex::new(None) }
    }

    pub(super) fn get(&self) -> Result<String> {
        let mut current = self.lock();
        let token = match current.take().filter(|token| token.asked_at.elapsed() < token.good_for) {
            Some(token) => token,
            None => self.request().map_err(|error| error.context("asking for an OAuth token"))?,
        };
        Ok(current.insert(token).text.clone())
    }

    /// Drops the token, which the registry has refused.
    pub(super) fn forget(&self) {
        *self.lock() = None;
    }

    fn request(&self) -> Result<Token> {
        let OAuth { token_url, client_id, client_secret, scope } = &self.settings;
        let login =
            Credentials::basic(escape(client_id).as_bytes(), escape(client_secret).as_bytes());
        let auth = Authorization::new(Some(&login), HeaderMap::new())?.hiding(client_secret);
        let scope = scope.as_deref().map(|scope| ("scope", scope));
        let form = [("grant_type", "client_credentials")].into_iter().chain(scope);

        let asked_at = Instant::now();
        let request = auth.apply(self.agent.post(token_url)).header("accept", "application/json");
        let response = request.send_form(form).map_err(|error| transport(&error, &auth))?;
        let (status, mut text) = (response.status(), Vec::new());
        let read = response.into_body().into_reader().take(MAX_REPLY).read_to_end(&mut text);
        read.map_err(|error| transport(&error.into(), &auth))?;

        // Only the name of an error is shown, since the rest of a reply may hold a token.
        let Reply { access_token, expires_in, error } =
            serde_json::from_slice(&text).unwrap_or_default();
        let Some(text) = access_token.filter(|_| status.is_success()) else {
            let kind = if is_outage(status) { ErrorKind::Unavailable } else { ErrorKind::Refused };
            let said = error.map(|error| format!(": {}", auth.quote(&error))).unwrap_or_default();
            return Err(Error::new(kind, format!("{status} with no `access_token`{said}")));
        };
        let seconds = expires_in.and_then(|given| given.to_string().trim_matches('"').parse().ok());
        let lifetime = seconds.map_or(USUAL_LIFETIME, Duration::from_secs);
        Ok(Token { text, asked_at, good_for: lifetime / 5 * 4 })
    }

    fn lock(&self) -> MutexGuard<'_, Option<Token>> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
