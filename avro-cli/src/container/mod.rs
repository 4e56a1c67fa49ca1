//! Commands on the header and blocks of container files.

pub(crate) mod inputs;
mod inspect;
pub(crate) mod progress;
mod repair;
mod rewrite;
mod write_args;

use std::path::PathBuf;

use avro_idl::Limits;
pub(crate) use write_args::CodecArgs;

use crate::failure::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Prints the schema of a data file
    #[command(after_help = "Example:\n  avroc getschema people.avro > person.avsc")]
    Getschema {
        /// A container file
        input: Option<PathBuf>,
    },
    /// Prints the metadata of a data file: a key, a tab and a value on each line
    #[command(after_help = "Example:\n  avroc getmeta --key avro.codec people.avro")]
    Getmeta {
        /// A container file
        input: Option<PathBuf>,
        /// Print only the value of this key
        #[arg(long)]
        key: Option<String>,
    },
    /// Counts the records in data files
    #[command(after_help = "Example:\n  avroc count people.avro exports/")]
    Count {
        /// Container files, or folders of them
        inputs: Vec<PathBuf>,
    },
    /// Copies some of the records of data files into a new one
    #[command(after_help = "Example:\n  avroc cat --offset 100 --limit 10 people.avro ten.avro")]
    Cat(rewrite::Cat),
    /// Joins data files of one schema, codec and metadata, without decompressing them
    #[command(after_help = "Example:\n  avroc concat monday.avro tuesday.avro week.avro")]
    Concat(rewrite::Concat),
    /// Copies a data file with another codec, which is null unless one is given
    #[command(
        after_help = "Example:\n  avroc recodec --codec zstandard --level 9 in.avro out.avro"
    )]
    Recodec(rewrite::Recodec),
    /// Saves the records that can be read from a damaged data file
    #[command(after_help = "Example:\n  avroc repair damaged.avro saved.avro")]
    Repair(repair::Repair),
}

impl Command {
    pub(crate) fn run(self, limits: &Limits) -> Result {
        match self {
            Self::Getschema { input } => inspect::schema(input.as_deref(), limits),
            Self::Getmeta { input, key } => {
                inspect::metadata(input.as_deref(), key.as_deref(), limits)
            }
            Self::Count { inputs } => inspect::count(&inputs, limits),
            Self::Cat(command) => command.run(limits),
            Self::Concat(command) => command.run(limits),
            Self::Recodec(command) => command.run(limits),
            Self::Repair(command) => command.run(limits),
        }
    }
}
