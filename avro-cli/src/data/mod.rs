//! Commands that convert and show datums.

use avro_idl::Limits;

use crate::failure::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self, _limits: &Limits) -> Result {
        match self {}
    }
}
