//! Commands that convert and show datums.

mod args;
mod explain;
mod files;
mod fragments;
mod framing;
mod id_args;
mod lines;
mod messages;
mod stream;
mod unframed;

use avro_idl::Limits;

use crate::failure::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Prints the records of a container file as JSON, one on each line
    #[command(name = "tojson", after_help = "Example:\n  avroc tojson --plain --head orders.avro")]
    ToJson(files::ToJson),
    /// Reads JSON records, and writes a container file to standard output
    #[command(
        name = "fromjson",
        after_help = "Example:\n  avroc fromjson --schema-file order.avsc --codec zstandard orders.jsonl > orders.avro"
    )]
    FromJson(files::FromJson),
    /// Writes a container file of random records
    #[command(
        after_help = "Example:\n  avroc random --schema-file order.avsc --count 1000 --seed 1 orders.avro"
    )]
    Random(files::Random),
    /// Prints binary datums, which lie end to end with no container, as JSON
    #[command(
        name = "fragtojson",
        after_help = "Example:\n  avroc fragtojson --schema-file order.avsc order.bin\n  kcat -C -b localhost -t orders -e | avroc fragtojson --registry http://localhost:8081"
    )]
    FragToJson(fragments::FragToJson),
    /// Reads JSON records, and writes their binary datums to standard output
    #[command(
        name = "jsontofrag",
        after_help = "Example:\n  avroc jsontofrag --schema-file order.avsc order.json > order.bin\n  avroc jsontofrag --registry http://localhost:8081 --subject orders-value order.json > message.bin"
    )]
    JsonToFrag(fragments::JsonToFrag),
    /// Prints a hex dump of a container file, a datum or a message, with each byte range labelled
    ///
    /// On damaged input it shows everything up to the fault, and marks it.
    #[command(
        after_help = "Example:\n  avroc explain orders.avro\n  avroc explain --schema-file order.avsc order.bin"
    )]
    Explain(explain::Explain),
}

impl Command {
    pub(crate) fn run(self, limits: &Limits) -> Result {
        match self {
            Self::ToJson(command) => command.run(limits),
            Self::FromJson(command) => command.run(limits),
            Self::Random(command) => command.run(limits),
            Self::FragToJson(command) => command.run(limits),
            Self::JsonToFrag(command) => command.run(limits),
            Self::Explain(command) => command.run(limits),
        }
    }
}
