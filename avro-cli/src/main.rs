//! The `avroc` command: arguments and printing. The libraries do the work.

#![forbid(unsafe_code)]

// The commands, by group.
mod container;
#[cfg(feature = "convert")]
mod convert;
mod data;
mod evolution;
mod fmt;
mod generate;
mod lint;
#[cfg(feature = "lsp")]
mod lsp;
mod register;
mod schemas;

// What they share.
mod failure;
mod git;
mod io;
mod limits;
mod output;
mod paths;
mod registry;
mod report;
mod schema_args;

use std::process::ExitCode;

use avro_idl::Limits;
use clap::{CommandFactory, Parser};

use failure::{Failure, Result};

/// Converts, checks and inspects Apache Avro schemas and data.
///
/// `-` or a missing file argument is standard input or output. The exit status is 0 if all is well,
/// 1 if the input is wrong or incompatible, and 2 if the call is wrong.
#[derive(Parser)]
#[command(
    name = "avroc",
    version,
    after_help = "Example:\n  avroc avsc --type shop.Order shop.avdl"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    limits: limits::LimitArgs,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Schemas(schemas::Command),
    /// Formats .avdl, .avsc and .avpr files in place, keeping their comments
    #[command(after_help = "Example:\n  avroc fmt --check schemas/")]
    Fmt(fmt::Fmt),
    #[command(flatten)]
    Generate(generate::Command),
    /// Finds schemas that are valid but will hurt
    ///
    /// The nearest avroc.toml above a file says which rules apply to it. The exit status is 1 if
    /// anything is found.
    #[command(after_help = "Example:\n  avroc lint --enable missing-doc schemas/")]
    Lint(lint::Lint),
    #[command(flatten)]
    Evolution(evolution::Command),
    /// Registers a schema under a subject of a schema registry, and prints its id
    Register(register::Register),
    #[command(flatten)]
    Container(container::Command),
    #[command(flatten)]
    Data(data::Command),
    /// Converts between container files, Parquet and Arrow IPC
    #[cfg(feature = "convert")]
    #[command(
        after_help = "Example:\n  avroc convert --fields id,address.city orders/ orders.parquet"
    )]
    Convert(convert::Convert),
    /// Runs a language server for editors, on standard input and output
    #[cfg(feature = "lsp")]
    #[command(after_help = "Example, as an editor's command:\n  avroc lsp -I vendor/schemas")]
    Lsp(lsp::Lsp),
    /// Prints a completion script for a shell
    #[command(
        after_help = "Example:\n  avroc completions bash > ~/.local/share/bash-completion/completions/avroc"
    )]
    Completions {
        /// The shell that will run the script
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self, limits: &Limits) -> Result {
        match self {
            Self::Schemas(command) => command.run(limits),
            Self::Fmt(command) => command.run(limits),
            Self::Generate(command) => command.run(limits),
            Self::Lint(command) => command.run(limits),
            Self::Evolution(command) => command.run(limits),
            Self::Register(command) => command.run(limits),
            Self::Container(command) => command.run(limits),
            Self::Data(command) => command.run(limits),
            #[cfg(feature = "convert")]
            Self::Convert(command) => command.run(limits),
            #[cfg(feature = "lsp")]
            Self::Lsp(command) => command.run(limits),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "avroc", &mut script);
                io::write(None, script)
            }
        }
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let limits = cli.limits.limits();
    // The main thread's stack is fixed, and `--max-nesting` may ask for more.
    let worker = std::thread::Builder::new().stack_size(limits::stack_size(&limits));
    let outcome = match worker.spawn(move || cli.command.run(&limits)) {
        Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Err(Failure::usage(format!(
            "there is no room for the stack that --max-nesting needs: {error}"
        ))),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
