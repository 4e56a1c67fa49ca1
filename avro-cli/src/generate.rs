//! Commands that generate code.

use std::path::PathBuf;

use avro_codegen::Config;
use avro_idl::Limits;

use crate::failure::{Result, eprint};
use crate::io;
use crate::schema_args::CompileArgs;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Prints the Rust code that build.rs would generate
    #[command(after_help = "Example:\n  avroc rust schemas/ --borrowed -o src/schemas.rs")]
    Rust(Rust),
}

#[derive(clap::Args)]
pub(crate) struct Rust {
    /// Schema files, or folders of them [default: standard input]
    #[arg(value_name = "SCHEMA")]
    schemas: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    compile: CompileArgs,
    /// Give each type that holds text or bytes a twin that borrows them
    #[arg(long)]
    borrowed: bool,
    /// Give each record a builder
    #[arg(long)]
    builders: bool,
    /// Derive serde's traits
    #[arg(long)]
    serde: bool,
    /// Use chrono's types for dates and times
    #[arg(long, conflicts_with = "jiff")]
    chrono: bool,
    /// Use jiff's types for dates and times
    #[arg(long)]
    jiff: bool,
    /// Use rust_decimal's type for decimals of up to 28 digits
    #[arg(long)]
    rust_decimal: bool,
    /// Make the maps under PATH BTreeMaps; `.` is everything
    #[arg(long, value_name = "PATH")]
    btree_map: Vec<String>,
    /// Box the fields under PATH
    #[arg(long, value_name = "PATH")]
    boxed: Vec<String>,
    /// Make the bytes under PATH `Bytes`
    #[arg(long, value_name = "PATH")]
    shared_bytes: Vec<String>,
    /// Derive one more trait for the types under PATH
    #[arg(long, value_name = "PATH=TRAIT", value_parser = pair)]
    derive: Vec<(String, String)>,
    /// Put an attribute on the types under PATH
    #[arg(long, value_name = "PATH=ATTRIBUTE", value_parser = pair)]
    type_attribute: Vec<(String, String)>,
    /// Put an attribute on the fields under PATH
    #[arg(long, value_name = "PATH=ATTRIBUTE", value_parser = pair)]
    field_attribute: Vec<(String, String)>,
    /// Use an existing Rust type for a full name, or a module for a namespace
    #[arg(long, value_name = "NAME=RUST_PATH", value_parser = pair)]
    extern_path: Vec<(String, String)>,
    /// Use a Rust type for a logical type
    #[arg(long, value_name = "NAME=RUST_TYPE", value_parser = pair)]
    logical_type: Vec<(String, String)>,
    /// Use a Rust type for one field
    #[arg(long, value_name = "PATH=RUST_TYPE", value_parser = pair)]
    field_type: Vec<(String, String)>,
    /// Use a Rust type for each type that has this property
    #[arg(long, value_name = "KEY=VALUE=RUST_TYPE", value_parser = triple)]
    property_type: Vec<(String, String, String)>,
    /// The path of avro_runtime, if it is renamed or re-exported
    #[arg(long, value_name = "RUST_PATH")]
    runtime_path: Option<String>,
}

impl Command {
    pub(crate) fn run(self, limits: &Limits) -> Result {
        let Self::Rust(rust) = self;
        let schemas = rust.compile.compile(&rust.schemas, limits)?;
        let generated = rust.config().generate_from(&schemas)?;
        // The schemas' own warnings come first, and have been shown.
        for warning in &generated.warnings[schemas.warnings().len()..] {
            eprint(warning);
        }
        io::write(rust.output.as_deref(), generated.code)
    }
}

impl Rust {
    fn config(&self) -> Config {
        let mut config = Config::new();
        config.borrowed(self.borrowed).builders(self.builders).serde(self.serde);
        config.chrono(self.chrono).jiff(self.jiff).rust_decimal(self.rust_decimal);
        self.runtime_path.iter().fold(&mut config, Config::runtime_path);
        self.btree_map.iter().fold(&mut config, Config::btree_map);
        self.boxed.iter().fold(&mut config, Config::boxed);
        self.shared_bytes.iter().fold(&mut config, Config::shared_bytes);
        self.derive.iter().fold(&mut config, |c, (path, code)| c.derive(path, code));
        self.type_attribute
            .iter()
            .fold(&mut config, |c, (path, code)| c.type_attribute(path, code));
        self.field_attribute
            .iter()
            .fold(&mut config, |c, (path, code)| c.field_attribute(path, code));
        self.extern_path.iter().fold(&mut config, |c, (name, code)| c.extern_path(name, code));
        self.logical_type.iter().fold(&mut config, |c, (name, code)| c.logical_type(name, code));
        self.field_type.iter().fold(&mut config, |c, (path, code)| c.field_type(path, code));
        for (key, value, code) in &self.property_type {
            config.property_type(key, value, code);
        }
        config
    }
}

fn pair(argument: &str) -> std::result::Result<(String, String), &'static str> {
    let (key, value) = argument.split_once('=').ok_or("it has no `=`")?;
    Ok((key.to_owned(), value.to_owned()))
}

fn triple(argument: &str) -> std::result::Result<(String, String, String), &'static str> {
    let (key, rest) = pair(argument)?;
    let (value, code) = rest.rsplit_once('=').ok_or("it has only one `=`")?;
    Ok((key, value.to_owned(), code.to_owned()))
}
