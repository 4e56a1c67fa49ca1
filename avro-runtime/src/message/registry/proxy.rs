//! Which proxy a URL is reached through.

use std::env;

use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

use crate::{Error, ErrorKind, Result};

#[derive(Clone)]
pub(super) enum ProxySetting {
    FromEnvironment,
    Direct,
    Through(String),
}

impl ProxySetting {
    pub(super) fn for_url(&self, url: &Uri) -> Result<Option<Proxy>> {
        // The URL is not shown, since it may hold a password.
        let wrong = || Error::new(ErrorKind::Refused, "the proxy is no http:// or https:// URL");
        match self {
            Self::FromEnvironment => Ok(from_environment(url)),
            Self::Direct => Ok(None),
            Self::Through(proxy) => parse(proxy).map(Some).ok_or_else(wrong),
        }
    }
}

/// As in curl, the variable for the URL's scheme counts, and then `ALL_PROXY`. ureq's own choice
/// takes no account of the scheme.
fn from_environment(url: &Uri) -> Option<Proxy> {
    let exceptions = variable("no_proxy").unwrap_or_default();
    let hosts = exceptions.split(',').map(str::trim);
    let matcher = hosts.fold(Proxy::builder(ProxyProtocol::Http), |all, host| all.no_proxy(host));
    if matcher.build().is_ok_and(|matcher| matcher.is_no_proxy(url)) {
        return None;
    }
    let own = format!("{}_proxy", url.scheme_str()?);
    [&own, "all_proxy"].into_iter().find_map(|name| parse(&variable(name)?))
}

fn variable(name: &str) -> Option<String> {
    let spellings = [name.to_ascii_uppercase(), name.to_owned()].into_iter();
    spellings.filter_map(|name| env::var(name).ok()).find(|value| !value.is_empty())
}

/// This build of ureq can't speak SOCKS, and would panic if it were told to.
fn parse(url: &str) -> Option<Proxy> {
    let proxy = Proxy::new(url).ok()?;
    matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https).then_some(proxy)
}
