//! A registry's URL, and the paths below it.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use ureq::http::Uri;

use super::credentials::Credentials;
use crate::{Error, ErrorKind, Result};

/// All but the unreserved characters of RFC 3986.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Splits a list of URLs at each comma that another follows. A password may hold commas too.
pub(super) fn split_list(urls: &str) -> Vec<&str> {
    let starts_url = |text: &str| {
        let scheme = text.trim_start().split_once("://").unwrap_or_default().0;
        ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
    };
    let (mut list, mut start) = (Vec::new(), 0);
    for (comma, _) in urls.match_indices(',').filter(|(comma, _)| starts_url(&urls[comma + 1..])) {
        list.push(&urls[start..comma]);
        start = comma + 1;
    }
    list.push(&urls[start..]);
    list
}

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
    let (user_info, rest) = rest.rsplit_once('@').unwrap_or(("", rest));
    if user_info.contains(['/', '?', '#']) {
        return Err(wrong(
            "is ambiguous: in a password write `/` as %2F, `?` as %3F and `#` as %23, and in a path `@` as %40",
        ));
    }
    if rest.split('/').next().is_some_and(|host| host.contains(',')) {
        return Err(wrong("has a comma that no http:// or https:// follows"));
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
pub(super) fn has_host(uri: &Uri) -> bool {
    uri.authority().is_some_and(|authority| {
        !authority.host().is_empty()
            && (authority.port().is_some() || authority.as_str() == authority.host())
    })
}

/// Returns the root of Apicurio's own API, from that of its copy of Confluent's. Its releases 2 and
/// 3 both serve version 2.
pub(super) fn apicurio_root(base: &str) -> Result<String> {
    let (server, _) = base.rsplit_once("/apis/ccompat/").ok_or_else(|| {
        let why = "for Apicurio's ids, the registry's URL must end as /apis/ccompat/v7 does";
        Error::new(ErrorKind::Refused, why)
    })?;
    Ok(format!("{server}/apis/registry/v2"))
}

/// Returns the path of `subject`, in which its name is exactly one segment.
pub(super) fn subject_path(subject: &str) -> Result<String> {
    match subject {
        "" => Err(Error::new(ErrorKind::Refused, "a subject's name can't be empty")),
        _ => Ok(format!("/subjects/{}", escape(subject))),
    }
}

/// Returns `text` as one segment of a path, or as one value of a query.
pub(super) fn escape(text: &str) -> String {
    let escaped = if matches!(text, "." | "..") { NON_ALPHANUMERIC } else { RESERVED };
    utf8_percent_encode(text, escaped).to_string()
}

/// Returns `subject` in the context of `holder`, unless it names a context of its own. The context
/// of `:.eu:orders-value` is `.eu`, and `.` is the default one.
pub(super) fn in_context_of(holder: &str, subject: &str) -> String {
    let context = holder.strip_prefix(":.").and_then(|rest| rest.split(':').next());
    match context {
        Some(context) if !context.is_empty() && !subject.starts_with(":.") => {
            format!(":.{context}:{subject}")
        }
        _ => subject.to_owned(),
    }
}
