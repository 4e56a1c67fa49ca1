//! Who is calling. Nothing here has `Debug` or `Display`.

use std::io;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use ureq::RequestBuilder;
use ureq::http::header::{AUTHORIZATION, HeaderMap, HeaderValue};

use super::oauth::Tokens;
use crate::{Error, ErrorKind, Result};

/// The most characters of a reply that an error shows.
const MAX_QUOTED: usize = 500;

#[derive(Clone)]
pub(super) enum Credentials {
    Basic { token: String, password: String },
    Bearer(Arc<dyn Fn() -> io::Result<String> + Send + Sync>),
    OAuth(Arc<Tokens>),
}

/// The credentials of one request.
pub(super) struct Authorization {
    headers: HeaderMap,
    secrets: Vec<String>,
}

impl Credentials {
    pub(super) fn basic(user: &[u8], password: &[u8]) -> Self {
        let token = BASE64_STANDARD.encode([user, b":", password].concat());
        // With no password, the user's name is the secret.
        let secret = if password.is_empty() { user } else { password };
        Self::Basic { token, password: String::from_utf8_lossy(secret).into_owned() }
    }
}

impl Authorization {
    /// `headers` are the user's own, which may hold secrets too.
    pub(super) fn new(credentials: Option<&Credentials>, mut headers: HeaderMap) -> Result<Self> {
        let (scheme, mut secrets) = match credentials {
            None => ("", Vec::new()),
            Some(Credentials::Basic { token, password }) => {
                ("Basic", vec![token.clone(), password.clone()])
            }
            Some(Credentials::OAuth(tokens)) => ("Bearer", vec![tokens.get()?]),
            Some(Credentials::Bearer(token)) => {
                let token = token().map_err(|why| {
                    Error::new(ErrorKind::Unavailable, format!("can't get a bearer token: {why}"))
                })?;
                // A token that was read from a file ends with a line break.
                ("Bearer", vec![token.trim().to_owned()])
            }
        };
        let header = secrets.first().map(|token| secret_header(&format!("{scheme} {token}")));
        secrets.extend(headers.values().filter_map(|value| value.to_str().ok().map(String::from)));
        secrets.retain(|secret| !secret.is_empty());
        if let Some(header) = header {
            let why = "the bearer token has characters that no header can hold";
            headers
                .insert(AUTHORIZATION, header.ok_or_else(|| Error::new(ErrorKind::Refused, why))?);
        }
        Ok(Self { headers, secrets })
    }

    /// Keeps one more secret out of what is quoted.
    pub(super) fn hiding(mut self, secret: &str) -> Self {
        self.secrets.extend(Some(secret.to_owned()).filter(|secret| !secret.is_empty()));
        self
    }

    /// Adds the headers to `request`.
    pub(super) fn apply<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        self.headers.iter().fold(request, |request, (name, value)| request.header(name, value))
    }

    /// Returns the start of a server's `text`, quoted and escaped, and without the secrets that a
    /// server may send back.
    pub(super) fn quote(&self, text: &str) -> String {
        let hide = |text: String, secret: &String| text.replace(secret, "***");
        let text = self.secrets.iter().fold(text.trim().to_owned(), hide);
        match text.char_indices().nth(MAX_QUOTED) {
            Some((cut, _)) => format!("{:?}...", &text[..cut]),
            None => format!("{text:?}"),
        }
    }
}

/// Makes a header's value that the HTTP crates keep out of their logs.
pub(super) fn secret_header(value: &str) -> Option<HeaderValue> {
    let mut value = HeaderValue::from_str(value).ok()?;
    value.set_sensitive(true);
    Some(value)
}
