//! TLS and proxies, with servers on loopback.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, thread};

use rcgen::{BasicConstraints, Certificate, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig, ServerConnection, StreamOwned};
use serde_json::json;
use tempfile::TempDir;

use crate::server::{Request, Server, ok, response};
use crate::{Run, command};

type Authority = CertifiedIssuer<'static, KeyPair>;

const REJECTED: &str = "/schemas/ids/1: TLS failed";

fn authority() -> Authority {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(rcgen::DnType::CommonName, "a test's authority");
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

fn issue(host: &str, authority: &Authority) -> (Certificate, KeyPair) {
    let (key, params) = (KeyPair::generate().unwrap(), CertificateParams::new([host.to_owned()]));
    (params.unwrap().signed_by(&key, authority).unwrap(), key)
}

/// Starts a registry in which every schema is `int`, with a certificate for `host`, and returns its
/// URL. With `clients`, it wants a certificate from that authority.
fn tls_registry(host: &str, authority: &Authority, clients: Option<&Authority>) -> String {
    let ((certificate, key), provider) =
        (issue(host, authority), Arc::new(aws_lc_rs::default_provider()));
    let verifier = clients.map_or_else(WebPkiClientVerifier::no_client_auth, |clients| {
        let mut roots = RootCertStore::empty();
        roots.add(clients.der().clone()).unwrap();
        WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone()).build().unwrap()
    });
    let config =
        ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = config.unwrap().with_client_cert_verifier(verifier);
    let key = PrivatePkcs8KeyDer::from(key.serialize_der());
    let config = config.with_single_cert(vec![certificate.into()], key.into()).unwrap();
    let (config, listener) = (Arc::new(config), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("https://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut tls = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket);
            match Request::read(&mut tls) {
                Ok(_) => tls.write_all(ok(&json!({ "schema": "\"int\"" })).as_bytes()).unwrap(),
                // Closing with bytes unread would reset the connection, and lose the alert.
                Err(_) => drop(tls.sock.read_to_end(&mut Vec::new())),
            }
        }
    });
    url
}

/// Reads the int 5 with a schema from `url`.
fn read(url: &str, options: &[&str], variables: &[(&str, &str)]) -> Run {
    let args = [&["fragtojson", "--registry", url], options].concat();
    Run::of(command(&args, b"\0\0\0\0\x01\x0A").envs(variables.iter().copied()))
}

fn save(folder: &TempDir, name: &str, text: &str) -> String {
    let path: PathBuf = folder.path().join(name);
    fs::write(&path, text).unwrap();
    path.display().to_string()
}

#[test]
fn a_private_authority_is_trusted_only_when_given_and_only_for_its_host() {
    let (ours, other, folder) = (authority(), authority(), TempDir::new().unwrap());
    let url = tls_registry("127.0.0.1", &ours, None);
    let trusting =
        |url: &str, pem: String| read(url, &["--registry-ca", &save(&folder, "ca", &pem)], &[]);
    let bundle = format!("# Two authorities\n{}\n{}", other.pem(), ours.pem());
    let from_windows = format!("\u{feff}{}", ours.pem().replace('\n', "\r\n"));
    for pem in [ours.pem(), bundle, from_windows] {
        assert_eq!(trusting(&url, pem).text(), "5\n");
    }
    read(&url, &[], &[]).assert_fails(1, REJECTED);
    trusting(&url, other.pem()).assert_fails(1, REJECTED);
    trusting(&tls_registry("registry.invalid", &ours, None), ours.pem()).assert_fails(1, REJECTED);
}

#[test]
fn the_systems_roots_are_trusted_unless_others_are_given() {
    let (ours, folder) = (authority(), TempDir::new().unwrap());
    let (url, roots) =
        (tls_registry("127.0.0.1", &ours, None), save(&folder, "roots", &ours.pem()));
    let system = [("SSL_CERT_FILE", &*roots)];
    assert_eq!(read(&url, &[], &system).text(), "5\n");
    let other = save(&folder, "other", &authority().pem());
    read(&url, &["--registry-ca", &other], &system).assert_fails(1, REJECTED);
}

#[test]
fn a_client_certificate_is_shown_and_checked_against_its_key() {
    let (ours, folder) = (authority(), TempDir::new().unwrap());
    let (url, ca) =
        (tls_registry("127.0.0.1", &ours, Some(&ours)), save(&folder, "ca", &ours.pem()));
    let (certificate, key) = issue("client", &ours);
    let (certificate, key) = (certificate.pem(), key.serialize_pem());
    let showing = |certificate: &str, key: Option<&str>| {
        let (certificate, key) =
            (save(&folder, "cert", certificate), key.map(|key| save(&folder, "key", key)));
        let mut options = vec!["--registry-ca", &ca, "--registry-cert", &certificate];
        options.extend(key.iter().flat_map(|key| ["--registry-key", key]));
        read(&url, &options, &[])
    };
    assert_eq!(showing(&certificate, Some(&key)).text(), "5\n");
    let from_windows = format!("\u{feff}{key}\n{certificate}").replace('\n', "\r\n");
    assert_eq!(showing(&from_windows, None).text(), "5\n");
    read(&url, &["--registry-ca", &ca], &[]).assert_fails(1, REJECTED);

    let other_key = KeyPair::generate().unwrap().serialize_pem();
    let mismatched = showing(&certificate, Some(&other_key));
    mismatched.assert_fails(2, "is not that of its first certificate");
    assert!(!mismatched.stderr.contains(other_key.lines().nth(1).unwrap()));
    showing(&certificate, None).assert_fails(2, "is no private key");
}

#[test]
fn the_proxy_is_chosen_by_the_urls_scheme() {
    let (ours, folder) = (authority(), TempDir::new().unwrap());
    let plain = Server::start(|_, _| ok(&json!({ "schema": "\"int\"" })));
    let (secure, ca) = (tls_registry("127.0.0.1", &ours, None), save(&folder, "ca", &ours.pem()));
    let cases = [
        (&plain.url, "HTTPS_PROXY", "", false),
        (&plain.url, "HTTP_PROXY", "", true),
        (&plain.url, "http_proxy", "", true),
        (&plain.url, "ALL_PROXY", "", true),
        (&plain.url, "HTTP_PROXY", "localhost, 127.0.0.1", false),
        (&secure, "HTTP_PROXY", "", false),
        (&secure, "https_proxy", "", true),
    ];
    for (url, variable, exceptions, is_used) in cases {
        // This is no HTTP, so the command gives up at once.
        let proxy = Server::start(|_, _| response(403, "", "").replace("HTTP/1.1", "NO"));
        let run =
            read(url, &["--registry-ca", &ca], &[(variable, &proxy.url), ("NO_PROXY", exceptions)]);
        assert_eq!((proxy.lines().is_empty(), run.status == 0), (!is_used, !is_used), "{variable}");
    }
}
