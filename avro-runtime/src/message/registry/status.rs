//! What each way in which a request can fail means.

use std::io;

use serde_json::Value as Json;
use ureq::http::StatusCode;

use super::credentials::Authorization;
use crate::{Error, ErrorKind};

/// The codes for a subject, a version, a schema and a subject's level that a registry doesn't have.
const NOT_FOUND: [u64; 4] = [40401, 40402, 40403, 40408];
/// What Apicurio's own API says in their place.
const NOT_IN_APICURIO: [&str; 3] =
    ["ArtifactNotFoundException", "ContentNotFoundException", "VersionNotFoundException"];
const INVALID_SCHEMA: u64 = 42201;

pub(super) fn is_outage(status: StatusCode) -> bool {
    matches!(status.as_u16(), 408 | 429 | 500 | 502 | 503 | 504)
}

pub(super) fn transport(error: &ureq::Error, auth: &Authorization) -> Error {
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
pub(super) fn redirection(status: StatusCode, target: &str, auth: &Authorization) -> Error {
    // The target's query and user may be credentials too.
    let target = target.split(['?', '#']).next().unwrap_or_default();
    let target = auth.quote(target.rsplit('@').next().unwrap_or_default());
    let why = format!("{status} to {target}: redirects are not followed, so give the final URL");
    Error::new(ErrorKind::Refused, why)
}

pub(super) fn refusal(
    status: StatusCode,
    text: &[u8],
    sent_schema: bool,
    auth: &Authorization,
) -> Error {
    let reply = serde_json::from_slice::<Json>(text).unwrap_or_default();
    let code = reply["error_code"].as_u64();
    let (kind, hint) = match (status.as_u16(), code) {
        _ if is_outage(status) => (ErrorKind::Unavailable, ""),
        (401 | 403, _) => (ErrorKind::Refused, "; check the credentials"),
        (404, Some(code)) if NOT_FOUND.contains(&code) => (ErrorKind::UnknownSchema, ""),
        (404, _) if NOT_IN_APICURIO.iter().any(|name| reply["name"] == *name) => {
            (ErrorKind::UnknownSchema, "")
        }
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
