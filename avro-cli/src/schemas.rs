//! Commands that convert and check schemas.

use std::collections::HashMap;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use avro_idl::{Compilation, Compiler, Limits, Schema, printable};

use crate::failure::{Failure, Result};
use crate::io;
use crate::output::OverwriteArgs;
use crate::report::{Diagnostics, Format, FormatArgs};
use crate::schema_args::{CompileArgs, SchemaArgs};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Prints one self-contained .avsc
    #[command(after_help = "Example:\n  avroc avsc --type shop.Order shop.avdl > order.avsc")]
    Avsc {
        /// An .avdl, .avsc or .avpr file, or a folder of them
        schema: Option<PathBuf>,
        #[command(flatten)]
        args: SchemaArgs,
    },
    /// Converts IDL to JSON: a protocol, a main schema, or else an array of the types
    #[command(after_help = "Example:\n  avroc idl shop.avdl shop.avpr")]
    Idl {
        /// An .avdl file
        input: Option<PathBuf>,
        /// The JSON file to write
        output: Option<PathBuf>,
        #[command(flatten)]
        overwrite: OverwriteArgs,
        #[command(flatten)]
        args: SchemaArgs,
        #[command(flatten)]
        _java: JavaArgs,
    },
    /// Writes each named type to a self-contained .avsc file of its own
    ///
    /// A file has its type's simple name, or its full name where types share a simple name.
    #[command(
        name = "idl2schemata",
        after_help = "Example:\n  avroc idl2schemata shop.avdl target/schemas"
    )]
    Idl2Schemata {
        /// An .avdl file
        input: Option<PathBuf>,
        /// The folder to write to, which is created if need be
        #[arg(default_value = ".")]
        dir: PathBuf,
        #[command(flatten)]
        args: CompileArgs,
        #[command(flatten)]
        _java: JavaArgs,
    },
    /// Prints a schema or a protocol as IDL
    #[command(after_help = "Example:\n  avroc avdl order.avsc > order.avdl")]
    Avdl {
        /// An .avdl, .avsc or .avpr file, or a folder of them
        schema: Option<PathBuf>,
        #[command(flatten)]
        args: SchemaArgs,
    },
    /// Checks schema files or folders, together
    #[command(after_help = "Example:\n  avroc check --strict schemas/")]
    Check {
        /// .avdl, .avsc and .avpr files, or folders of them
        schemas: Vec<PathBuf>,
        /// Fail on warnings too
        #[arg(long)]
        strict: bool,
        #[command(flatten)]
        output: FormatArgs,
        #[command(flatten)]
        args: SchemaArgs,
    },
    /// Prints a schema's parsing canonical form
    #[command(after_help = "Example:\n  avroc canonical order.avsc")]
    Canonical {
        /// An .avdl, .avsc or .avpr file
        input: Option<PathBuf>,
        /// The file to write
        output: Option<PathBuf>,
        #[command(flatten)]
        overwrite: OverwriteArgs,
        #[command(flatten)]
        args: SchemaArgs,
    },
    /// Prints each schema's fingerprint in hex, then its file's name
    ///
    /// CRC-64-AVRO is printed least significant byte first, as a single-object message holds it.
    #[command(after_help = "Example:\n  avroc fingerprint --fingerprint SHA-256 order.avsc")]
    Fingerprint {
        /// .avdl, .avsc or .avpr files, each taken on its own
        #[arg(default_value = "-")]
        schemas: Vec<PathBuf>,
        /// The algorithm
        #[arg(long, value_name = "ALGORITHM", ignore_case = true, default_value = "CRC-64-AVRO")]
        fingerprint: Algorithm,
        #[command(flatten)]
        args: SchemaArgs,
    },
}

#[derive(clap::Args)]
pub(crate) struct JavaArgs {
    /// Picks a parser in avro-tools, and is accepted so that its scripts run
    #[arg(long = "useJavaCC", hide = true)]
    _use_java_cc: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Algorithm {
    #[value(name = "CRC-64-AVRO")]
    Crc64,
    #[value(name = "MD5")]
    Md5,
    #[value(name = "SHA-256")]
    Sha256,
}

impl Command {
    pub(crate) fn run(self, limits: &Limits) -> Result {
        match self {
            Self::Avsc { schema, args } => {
                let json = args.load(schema.as_deref(), limits)?.to_json_pretty() + "\n";
                io::write(None, readable(json, limits)?)
            }
            Self::Idl { input, output, overwrite, args, .. } => {
                overwrite.check_schema(input.as_deref(), output.as_deref())?;
                let compilation = args.compile.compile(input.as_slice(), limits)?;
                let json = match &args.type_name {
                    Some(name) => compilation.schema(name)?.to_json_pretty(),
                    None => compilation.to_json_pretty(),
                };
                io::write(output.as_deref(), readable(json + "\n", limits)?)
            }
            Self::Idl2Schemata { input, dir, args, .. } => {
                write_each_type(&args.compile(input.as_slice(), limits)?, &dir, limits)
            }
            Self::Avdl { schema, args } => {
                let compilation = args.compile.compile(schema.as_slice(), limits)?;
                let idl = match &args.type_name {
                    Some(name) => compilation.schema(name)?.to_idl(),
                    None => compilation.to_idl(),
                };
                io::write(None, readable(idl?, limits)?)
            }
            Self::Check { schemas, strict, output: FormatArgs { format }, args } => {
                check(&schemas, strict, format, args, limits)
                    .map_err(|failure| format.print_errors(failure))
            }
            Self::Canonical { input, output, overwrite, args } => {
                overwrite.check_schema(input.as_deref(), output.as_deref())?;
                // As in avro-tools there is no line end, so that a digest of the output is right.
                let is_terminal =
                    io::file_path(output.as_deref()).is_none() && std::io::stdout().is_terminal();
                let form = args.load(input.as_deref(), limits)?.canonical_form();
                io::write(output.as_deref(), if is_terminal { form + "\n" } else { form })
            }
            Self::Fingerprint { schemas, fingerprint, args } => {
                schemas.iter().try_for_each(|path| {
                    let hex = fingerprint.hex(&args.load(Some(path), limits)?);
                    io::write(None, format!("{hex} {}\n", printable(&path.to_string_lossy())))
                })
            }
        }
    }
}

/// As text, the warnings go to standard error, as they do for every command, and nothing else is printed.
fn check(
    schemas: &[PathBuf],
    strict: bool,
    format: Format,
    args: SchemaArgs,
    limits: &Limits,
) -> Result {
    let compilation = match format {
        Format::Text => args.compile.compile(schemas, limits)?,
        _ => args.compile.compile_quietly(schemas, limits)?,
    };
    args.type_name.map(|name| compilation.schema(&name)).transpose()?;
    let is_ok = !strict || compilation.warnings().is_empty();
    if format != Format::Text {
        format.print(&Diagnostics::new(compilation.warnings(), is_ok))?;
    }
    if is_ok { Ok(()) } else { Err(Failure::input("there are warnings, and --strict is set")) }
}

impl Algorithm {
    fn hex(self, schema: &Schema) -> String {
        let bytes = match self {
            Self::Crc64 => schema.fingerprint().to_le_bytes().to_vec(),
            Self::Md5 => schema.fingerprint_md5().to_vec(),
            Self::Sha256 => schema.fingerprint_sha256().to_vec(),
        };
        bytes.iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// Returns `text`, unless it is a schema that avroc would refuse to read under the same limits.
fn readable(text: String, limits: &Limits) -> Result<String> {
    match Compiler::new().lenient(true).limits(*limits).compile_text("<output>", &text) {
        Err(error) if error.is_past_limit() => Err(error.into()),
        _ => Ok(text),
    }
}

fn write_each_type(compilation: &Compilation, dir: &Path, limits: &Limits) -> Result {
    let schemas: Vec<_> = compilation.schemas().collect();
    let names = file_names(&schemas.iter().filter_map(Schema::full_name).collect::<Vec<_>>())?;
    std::fs::create_dir_all(dir).map_err(|error| io::cannot_write(dir, error))?;
    schemas.iter().zip(names).try_for_each(|(schema, name)| {
        io::write(Some(&dir.join(name)), readable(schema.to_json_pretty() + "\n", limits)?)
    })
}

fn file_names(full_names: &[&str]) -> Result<Vec<String>> {
    fn simple(name: &str) -> &str {
        name.rsplit_once('.').map_or(name, |(_, simple)| simple)
    }
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    let key = |name: &str| if ignores_case { name.to_lowercase() } else { name.to_owned() };
    let mut counts = HashMap::new();
    full_names.iter().for_each(|name| *counts.entry(key(simple(name))).or_insert(0) += 1);

    let mut owners = HashMap::new();
    let file_name = |&name: &&str| {
        let stem = if counts[&key(simple(name))] == 1 { simple(name) } else { name };
        // With `--lenient` a name can be any text, and must not lead out of the folder.
        if stem.contains(['/', '\\', ':', '\0']) {
            return Err(Failure::input(format!(
                "the name of the type `{name}` cannot be the name of a file"
            )));
        }
        match owners.insert(key(stem), name.to_owned()) {
            Some(other) => {
                Err(Failure::input(format!("the types `{other}` and `{name}` would share a file")))
            }
            None => Ok(format!("{stem}.avsc")),
        }
    };
    full_names.iter().map(file_name).collect()
}
