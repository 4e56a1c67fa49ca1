//! Which servers a client trusts, and the certificate that it shows them.
//!
//! No error quotes a parser's message, since that may quote a private key.

use std::sync::Arc;

use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use ureq::tls::{Certificate, ClientCert, PemItem, PrivateKey, RootCerts, TlsConfig, parse_pem};

use crate::{Error, ErrorKind, Result};

/// The PEM texts that a builder was given.
#[derive(Clone, Default)]
pub(super) struct TlsSettings {
    pub(super) roots: Option<Vec<u8>>,
    /// A chain of certificates, and its key.
    pub(super) identity: Option<(Vec<u8>, Vec<u8>)>,
}

impl TlsSettings {
    /// Makes a configuration that trusts the given roots, and also the usual ones if `with_usual`
    /// is set.
    pub(super) fn config(&self, with_usual: bool) -> Result<TlsConfig> {
        // rustls itself would panic if the program links two providers and has installed neither.
        let provider = CryptoProvider::get_default().cloned();
        let provider = provider.unwrap_or_else(|| Arc::new(aws_lc_rs::default_provider()));
        let given = self.roots.as_ref().map(|pem| certificates(pem, "the root certificates"));
        let mut roots = given.transpose()?.unwrap_or_default();
        if with_usual {
            roots.extend(usual_roots());
        }
        let identity = self.identity.as_ref().map(|(chain, key)| identity(chain, key, &provider));
        let config = TlsConfig::builder().client_cert(identity.transpose()?);
        let config = config.root_certs(RootCerts::new_with_certs(&roots));
        Ok(config.unversioned_rustls_crypto_provider(provider).build())
    }
}

/// Returns Mozilla's roots, and those of the system's that can be read.
fn usual_roots() -> impl Iterator<Item = Certificate<'static>> {
    let mozilla = webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter();
    let system = rustls_native_certs::load_native_certs().certs.into_iter();
    let mozilla = mozilla.map(|root| Certificate::from_der(root));
    mozilla.chain(system.map(|root| Certificate::from_der(&root).to_owned()))
}

fn identity(chain: &[u8], key: &[u8], provider: &CryptoProvider) -> Result<ClientCert> {
    let (chain, key) = (certificates(chain, "the client's certificates")?, without_bom(key));
    let unreadable = || wrong("the client's key", "is no private key in PEM, or is encrypted");
    let parsed = PrivateKeyDer::from_pem_slice(key).map_err(|_| unreadable())?;
    // ureq would panic at the first request if these two don't go together.
    let encoded = chain.iter().map(|link| CertificateDer::from(link.der().to_vec())).collect();
    CertifiedKey::from_der(encoded, parsed, provider).map_err(|_| {
        wrong("the client's key", "is not that of its first certificate, or is of an unknown kind")
    })?;
    Ok(ClientCert::new_with_certs(&chain, PrivateKey::from_pem(key).map_err(|_| unreadable())?))
}

fn certificates(pem: &[u8], what: &str) -> Result<Vec<Certificate<'static>>> {
    let mut certificates = Vec::new();
    for item in parse_pem(without_bom(pem)) {
        if let PemItem::Certificate(found) = item.map_err(|_| wrong(what, "are not valid PEM"))? {
            certificates.push(found);
        }
    }
    match certificates.is_empty() {
        true => Err(wrong(what, "have no `-----BEGIN CERTIFICATE-----` section")),
        false => Ok(certificates),
    }
}

fn without_bom(pem: &[u8]) -> &[u8] {
    pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem)
}

fn wrong(what: &str, why: &str) -> Error {
    Error::new(ErrorKind::Refused, format!("{what} {why}"))
}
