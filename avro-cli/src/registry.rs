//! The options that name a schema registry.

use std::path::PathBuf;
use std::{env, fs};

use avro_idl::Limits;
use avro_runtime::message::registry::Registry;

use crate::failure::{Failure, Result};
use crate::io;

#[derive(clap::Args)]
pub(crate) struct RegistryArgs {
    /// A schema registry, to get schemas from
    ///
    /// Credentials come from AVROC_REGISTRY_LOGIN (USER:PASSWORD), AVROC_REGISTRY_TOKEN (a bearer
    /// token) or the URL.
    #[arg(long, value_name = "URL")]
    registry: Option<String>,
    /// Trust the certificate authorities in this PEM file, in place of the usual ones
    #[arg(long, value_name = "FILE", requires = "registry")]
    registry_ca: Option<PathBuf>,
}

impl RegistryArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.registry.is_some()
    }

    pub(crate) fn client(&self, limits: &Limits) -> Result<Option<Registry>> {
        let Some(url) = &self.registry else { return Ok(None) };
        let mut builder = Registry::builder(url).limits(*limits);
        if let Some(file) = &self.registry_ca {
            let pem = fs::read(file).map_err(|error| io::cannot_read(Some(file), error))?;
            builder = builder.root_certificates(pem);
        }
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let builder = match (variable("AVROC_REGISTRY_LOGIN"), variable("AVROC_REGISTRY_TOKEN")) {
            (None, None) => builder,
            (None, Some(token)) => builder.bearer_token(&token),
            (Some(login), None) => {
                let (user, password) = login.split_once(':').unwrap_or((&login, ""));
                builder.basic_auth(user, password)
            }
            (Some(_), Some(_)) => {
                return Err(Failure::usage(
                    "set AVROC_REGISTRY_LOGIN or AVROC_REGISTRY_TOKEN, not both",
                ));
            }
        };
        builder.build().map(Some).map_err(Failure::usage)
    }
}
