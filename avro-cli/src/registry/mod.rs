//! What the commands that talk to a schema registry share.

mod args;
mod versions;

pub(crate) use args::RegistryArgs;
pub(crate) use versions::old_versions;
