//! The commands that make a new file from others.

use std::path::{Path, PathBuf};

use avro_idl::Limits;
use avro_runtime::file::{Codec, RawReader, RawWriter, Sample, WriteOptions};

use super::inputs::{Inputs, in_file, open};
use super::progress::Reading;
use super::write_args::{CodecArgs, MarkerArgs};
use crate::failure::{Result, eprint};
use crate::io;
use crate::output::{Output, OverwriteArgs};

#[derive(clap::Args)]
pub(crate) struct Cat {
    /// Container files or folders of them, and last the file to write
    #[arg(required = true, num_args = 2.., value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How many records to skip first
    #[arg(long, default_value_t = 0)]
    offset: u64,
    /// The most records to copy
    #[arg(long)]
    limit: Option<u64>,
    /// The share of the records to copy, from 0 to 1
    #[arg(long, default_value_t = 1.0, value_parser = share)]
    samplerate: f64,
    #[command(flatten)]
    marker: MarkerArgs,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

fn share(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (0.0..=1.0).contains(rate)).ok_or("not a number from 0 to 1")
}

impl Cat {
    pub(super) fn run(self, limits: &Limits) -> Result {
        let limit = self.limit.unwrap_or(u64::MAX);
        let mut sample = Sample::new().offset(self.offset).limit(limit).rate(self.samplerate);
        let (output, inputs) = output_and_inputs(&self.files);
        let mut written = 0;
        rewrite(
            inputs,
            output,
            &self.overwrite,
            self.marker.options(limits),
            limits,
            |reader, writer| sample.copy(reader, writer).map(|records| written += records),
        )?;
        eprint(&format!("{written} records written."));
        Ok(())
    }
}

#[derive(clap::Args)]
pub(crate) struct Concat {
    /// Container files or folders of them, and last the file to write. One alone is an input, and
    /// the result goes to standard output
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    marker: MarkerArgs,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

impl Concat {
    pub(super) fn run(self, limits: &Limits) -> Result {
        let (output, inputs) = output_and_inputs(&self.files);
        rewrite(
            inputs,
            output,
            &self.overwrite,
            self.marker.options(limits),
            limits,
            |reader, writer| writer.concat(reader),
        )
    }
}

#[derive(clap::Args)]
pub(crate) struct Recodec {
    /// A container file
    input: Option<PathBuf>,
    /// The file to write
    output: Option<PathBuf>,
    #[command(flatten)]
    codec: CodecArgs,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

impl Recodec {
    pub(super) fn run(self, limits: &Limits) -> Result {
        let (options, output) = (self.codec.options(Codec::Null, limits)?, self.output.as_deref());
        rewrite(
            self.input.as_slice(),
            output,
            &self.overwrite,
            options,
            limits,
            |reader, writer| reader.par_map(Ok).try_for_each(|block| writer.write_block(&block?)),
        )
    }
}

/// Splits the file arguments. The last of several paths is the output.
fn output_and_inputs(files: &[PathBuf]) -> (Option<&Path>, &[PathBuf]) {
    match files {
        [inputs @ .., output] if !inputs.is_empty() => (Some(output), inputs),
        _ => (None, files),
    }
}

/// Makes a file like the first of `inputs`, and calls `copy` for each of them.
fn rewrite(
    inputs: &[PathBuf],
    output: Option<&Path>,
    overwrite: &OverwriteArgs,
    options: WriteOptions,
    limits: &Limits,
    mut copy: impl FnMut(RawReader<Reading>, &mut RawWriter<Output>) -> avro_runtime::Result<()>,
) -> Result {
    // Folders are listed before the output's temporary file may appear in one.
    let inputs = Inputs::find(inputs)?;
    inputs.note_if_listed(output);
    overwrite.check_data(&inputs.files, output)?;
    // Opening an input checks this too, but by then the earlier ones have been written.
    inputs.files.iter().try_for_each(|path| io::refuse_stdout(Some(path)))?;
    let mut paths = inputs.files.iter().map(|path| Some(path.as_path()));
    let (first, output) = (paths.next().flatten(), Output::binary(output)?);
    let reader = open(first, limits)?;
    let mut writer = RawWriter::like(output, reader.header(), options).map_err(in_file(first))?;
    copy(reader, &mut writer).map_err(in_file(first))?;
    for path in paths {
        let reader = open(path, limits)?;
        writer.accept(reader.header()).map_err(|error| {
            let (first, other) = (io::input_name(first), io::input_name(path));
            in_file(path)(error)
                .help(format_args!(
                    "a file has one schema: the output has that of `{first}`, and the new data is `{other}`"
                ))
                .help(
                    "to give a file another schema, pipe `avroc tojson --reader-schema-file SCHEMA` \
                     into `avroc fromjson --schema-file SCHEMA`",
                )
        })?;
        copy(reader, &mut writer).map_err(in_file(path))?;
    }
    writer.finish()?.finish()?;
    inputs.note_partitions();
    Ok(())
}
