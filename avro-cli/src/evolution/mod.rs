//! Commands that compare versions of a schema.

mod compat;
mod diff;
mod versions;

use avro_idl::Limits;

use crate::failure::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Checks a new schema against old ones, and lists every break
    ///
    /// Folders, and files with no one main type, are compared type by type.
    #[command(
        override_usage = "avroc compat [OPTIONS] <OLD>... <NEW>\n       avroc compat [OPTIONS] --against <git:REF> <PATH>...\n       avroc compat [OPTIONS] --registry <URL> --subject <SUBJECT> <NEW>",
        after_help = "Example:\n  avroc compat --mode full v1/order.avdl v2/order.avdl order.avdl\n  avroc compat --against git:origin/main schemas/\n  avroc compat --registry http://localhost:8081 --subject orders-value order.avdl"
    )]
    Compat(Box<compat::Compat>),
    /// Lists every change between two versions, with its effect in each direction
    ///
    /// Folders, and files with no one main type, are compared type by type. The exit status is 0
    /// whatever has changed: `compat` is the command that fails on a break.
    #[command(
        override_usage = "avroc diff [OPTIONS] <OLD> <NEW>\n       avroc diff [OPTIONS] --against <git:REF> <PATH>...",
        after_help = "Example:\n  avroc diff v1/order.avdl order.avdl\n  avroc diff --against git:HEAD schemas/"
    )]
    Diff(diff::DiffArgs),
}

impl Command {
    pub(crate) fn run(self, limits: &Limits) -> Result {
        match self {
            Self::Compat(compat) => compat.run(limits),
            Self::Diff(diff) => diff.run(limits),
        }
    }
}
