//! The options that name a schema registry, and say how to reach it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use avro_idl::Limits;
use avro_runtime::message::registry::{OAuth, Registry, RegistryBuilder, Rules};

use crate::failure::{Failure, Result};
use crate::io;

#[derive(clap::Args)]
pub(crate) struct RegistryArgs {
    /// A schema registry, or several URLs of one with commas between them
    ///
    /// Credentials come from AVROC_REGISTRY_LOGIN (USER:PASSWORD), AVROC_REGISTRY_TOKEN (a bearer
    /// token) or the URL.
    #[arg(long, value_name = "URL")]
    registry: Option<String>,
    /// The subject, such as orders-value, or :.eu:orders-value in the context .eu
    ///
    /// When messages are read, it tells the registry which context their ids are of.
    #[arg(long, requires = "registry")]
    pub(crate) subject: Option<String>,
    /// Trust the certificate authorities in this PEM file, in place of the usual ones
    #[arg(long, value_name = "FILE", requires = "registry")]
    registry_ca: Option<PathBuf>,
    /// Show the registry the client certificate in this PEM file
    #[arg(long, value_name = "FILE", requires = "registry")]
    registry_cert: Option<PathBuf>,
    /// The certificate's private key [default: in the certificate's file]
    #[arg(long, value_name = "FILE", requires = "registry_cert")]
    registry_key: Option<PathBuf>,
    /// Send this header with each request; may be repeated
    #[arg(long, value_name = "NAME: VALUE", requires = "registry")]
    registry_header: Vec<String>,
    /// Get OAuth tokens here, with AVROC_REGISTRY_LOGIN as CLIENT_ID:SECRET
    #[arg(long, value_name = "URL", requires = "registry")]
    registry_token_url: Option<String>,
    /// The OAuth scope to ask for
    #[arg(long, value_name = "SCOPE", requires = "registry_token_url")]
    registry_scope: Option<String>,
    /// What to do about the rules of a data contract [default: refuse where the result would be wrong]
    #[arg(long, value_name = "ACTION", requires = "registry")]
    registry_rules: Option<RulesArg>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RulesArg {
    /// Refuse a schema that has any rule
    Refuse,
    /// Go on without the rules, even one that would encrypt
    Ignore,
}

impl RegistryArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.registry.is_some()
    }

    pub(crate) fn client(&self, limits: &Limits) -> Result<Option<Registry>> {
        self.client_with(limits, |builder| builder)
    }

    /// Does what [`Self::client`] does, with the settings that `adjust` adds.
    pub(crate) fn client_with(
        &self,
        limits: &Limits,
        adjust: impl FnOnce(RegistryBuilder) -> RegistryBuilder,
    ) -> Result<Option<Registry>> {
        let Some(url) = &self.registry else { return Ok(None) };
        let mut builder = Registry::builder(url).limits(*limits).rules(match self.registry_rules {
            None => Rules::default(),
            Some(RulesArg::Refuse) => Rules::Refuse,
            Some(RulesArg::Ignore) => Rules::Ignore,
        });
        if let Some(file) = &self.registry_ca {
            builder = builder.root_certificates(read(file)?);
        }
        if let Some(file) = &self.registry_cert {
            let key = read(self.registry_key.as_ref().unwrap_or(file))?;
            builder = builder.client_certificate(read(file)?, key);
        }
        for header in &self.registry_header {
            // clap's own error would show the value, which may be a secret.
            let wrong = || Failure::usage("--registry-header takes `NAME: VALUE`");
            let (name, value) = header.split_once(':').ok_or_else(wrong)?;
            builder = builder.header(name.trim(), value.trim());
        }
        let registry = adjust(self.log_in(builder)?).build().map_err(Failure::usage)?;
        Ok(Some(registry.for_subject(self.subject.as_deref().unwrap_or_default())))
    }

    fn log_in(&self, builder: RegistryBuilder) -> Result<RegistryBuilder> {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let (login, token) = (variable("AVROC_REGISTRY_LOGIN"), variable("AVROC_REGISTRY_TOKEN"));
        let login = login.as_deref().map(|login| login.split_once(':').unwrap_or((login, "")));
        match (login, token, &self.registry_token_url) {
            (Some(_), Some(_), _) => {
                Err(Failure::usage("set AVROC_REGISTRY_LOGIN or AVROC_REGISTRY_TOKEN, not both"))
            }
            (None, _, Some(_)) => Err(Failure::usage(
                "with --registry-token-url, set AVROC_REGISTRY_LOGIN to CLIENT_ID:SECRET",
            )),
            (Some((id, secret)), None, Some(url)) => {
                let oauth = OAuth::new(url, id, secret);
                Ok(builder.oauth(self.registry_scope.iter().fold(oauth, |all, one| all.scope(one))))
            }
            (Some((user, password)), None, None) => Ok(builder.basic_auth(user, password)),
            (None, Some(token), None) => Ok(builder.bearer_token(&token)),
            (None, None, None) => Ok(builder),
        }
    }
}

fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).map_err(|error| io::cannot_read(Some(file), error))
}
