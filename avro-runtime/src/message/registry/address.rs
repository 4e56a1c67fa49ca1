//! A registry's URL, and the paths below it.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use ureq::http::Uri;

use super::credentials::Credentials;
use crate::{Error, ErrorKind, Result};

/// All but the unreserved characters of RFC 3986.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Splits `url` into a base that is safe to show, with no final slash, and its credentials.
///
/// No error shows any of the URL: in one that is wrong, a password could be anywhere.
pub(super) fn parse(url: &str) -> Result<(String, Option<Credentials>)> {
    let wrong = |why| Error::new(ErrorKind::Refused, format!("the registry's URL {why}"));
    let (scheme, rest) = url.trim().split_once("://").unwrap_or_default();
    let scheme = scheme.to_ascii_lowercase();
    if !matches!(scheme.as_str(), "http" | "https") {
        return Err(wrong("must start with http:// or https://"));
    }
    if rest.contains(",http") && rest.contains("://") {
        return Err(wrong("must be one URL, not a list"));
    }
    let (user_info, rest) = rest.rsplit_once('@').unwrap_or(("", rest));
    if user_info.contains(['/', '?', '#']) {
        return Err(wrong(
            "is ambiguous: in a password write `/` as %2F, `?` as %3F and `#` as %23, and in a path `@` as %40",
        ));
    }
    if rest.contains(['?', '#']) {
        return Err(wrong("can't have a query or a fragment"));
    }
    let base = format!("{scheme}://{}", rest.trim_end_matches('/'));
    if !base.parse::<Uri>().is_ok_and(|uri| has_host(&uri)) {
        return Err(wrong("has no valid host, port and path"));
    }
    let (user, password) = user_info.split_once(':').unwrap_or((user_info, ""));
    let [user, password] = [user, password].map(|part| Vec::from_iter(percent_decode_str(part)));
    Ok((base, (!user_info.is_empty()).then(|| Credentials::basic(&user, &password))))
}

/// `Uri` takes a port that is no number for none at all, which would send requests elsewhere.
fn has_host(uri: &Uri) -> bool {
    uri.authority().is_some_and(|authority| {
        !authority.host().is_empty()
            && (authority.port().is_some() || authority.as_str() == authority.host())
    })
}

/// Returns the path of `subject`, in which its name is exactly one segment.
pub(super) fn subject_path(subject: &str) -> Result<String> {
    let escaped = match subject {
        "" => return Err(Error::new(ErrorKind::Refused, "a subject's name can't be empty")),
        "." | ".." => NON_ALPHANUMERIC,
        _ => RESERVED,
    };
    Ok(format!("/subjects/{}", utf8_percent_encode(subject, escaped)))
}
