//! The options of the commands that write a container file.

use avro_idl::Limits;
use avro_runtime::file::{Codec, WriteOptions, Writer};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::failure::{Failure, Result};

#[derive(clap::Args)]
pub(crate) struct CodecArgs {
    /// How to compress the output
    #[arg(long, value_parser = codecs())]
    codec: Option<Codec>,
    /// How hard to compress: deflate 0 to 12, zstandard up to 22, bzip2 1 to 9, xz 0 to 9
    #[arg(long, allow_negative_numbers = true)]
    level: Option<i32>,
    #[command(flatten)]
    marker: MarkerArgs,
}

#[derive(clap::Args)]
pub(crate) struct MarkerArgs {
    /// The output's sync marker in 32 hex digits, so that each run gives the same bytes [default: a random one]
    #[arg(long, value_name = "HEX", value_parser = sync_marker)]
    sync_marker: Option<[u8; 16]>,
}

fn sync_marker(text: &str) -> std::result::Result<[u8; 16], &'static str> {
    let is_hex = text.len() == 32 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
    let marker = u128::from_str_radix(text, 16).ok().filter(|_| is_hex);
    marker.map(u128::to_be_bytes).ok_or("expected 32 hex digits")
}

impl MarkerArgs {
    /// Returns options that leave the codec open, so that a copy keeps its first input's.
    pub(crate) fn options(&self, limits: &Limits) -> WriteOptions {
        let options = WriteOptions::new().limits(*limits).parallel(true);
        self.sync_marker.into_iter().fold(options, WriteOptions::sync_marker)
    }
}

fn codecs() -> impl TypedValueParser<Value = Codec> {
    PossibleValuesParser::new(Codec::ALL.iter().map(|codec| codec.name()))
        .try_map(|name| name.parse::<Codec>())
}

impl CodecArgs {
    /// Returns the options to write with. `default` is the command's codec when none is asked for.
    pub(crate) fn options(&self, default: Codec, limits: &Limits) -> Result<WriteOptions> {
        let mut options = self.marker.options(limits).codec(self.codec.unwrap_or(default));
        if let Some(level) = self.level {
            options = options.level(level);
            // A level that the codec lacks is a fault of the call, whatever the input is.
            Writer::<(), _>::with_options(std::io::sink(), options.clone().limits(Limits::DEFAULT))
                .map_err(Failure::usage)?;
        }
        Ok(options)
    }
}
