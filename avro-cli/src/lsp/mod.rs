//! `avroc lsp`: a language server. It only translates between the protocol and `avro-analysis`.
//!
//! One thread does all the work. It answers each message as it comes, and between messages it checks
//! one file at a time, so that a request never waits for more than the check of one file.

mod handshake;
mod lines;
mod notifications;
mod requests;
mod server;
mod translate;

use avro_analysis::Workspace;
use avro_idl::Limits;
use lsp_server::Connection;

use crate::failure::{Failure, Result};
use crate::schema_args::CompileArgs;
use server::{Ending, Server};

#[derive(clap::Args)]
pub(crate) struct Lsp {
    #[command(flatten)]
    compile: CompileArgs,
    /// Some editors add this to every server's command. There is no other transport.
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub(crate) fn run(self, limits: &Limits) -> Result {
        let mut workspace = Workspace::default().lenient(self.compile.lenient).limits(*limits);
        for dir in &self.compile.import_dirs {
            // Joined with nothing, it loses each `..`, as the paths from an editor have.
            workspace = workspace.import_dir(avro_idl::import_path(&std::path::absolute(dir)?, ""));
        }
        let (connection, threads) = Connection::stdio();
        let client = handshake::initialize(&connection)?;
        let ending = Server::new(connection, workspace, client).serve();
        threads.join()?;
        match ending {
            Ending::AfterShutdown => Ok(()),
            Ending::Abrupt => Err(Failure::input("the editor left with no `shutdown` request")),
        }
    }
}
