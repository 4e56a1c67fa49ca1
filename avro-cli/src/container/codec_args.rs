//! `--codec` and `--level`, for the commands that write a new file.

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
}

fn codecs() -> impl TypedValueParser<Value = Codec> {
    PossibleValuesParser::new(Codec::ALL.iter().map(|codec| codec.name()))
        .try_map(|name| name.parse::<Codec>())
}

impl CodecArgs {
    /// `default` is the command's codec when none is asked for.
    pub(crate) fn options(&self, default: Codec, limits: &Limits) -> Result<WriteOptions> {
        let mut options = WriteOptions::new().codec(self.codec.unwrap_or(default));
        if let Some(level) = self.level {
            options = options.level(level);
            // A level that the codec lacks is a fault of the call, whatever the input is.
            Writer::<(), _>::with_options(std::io::sink(), options.clone())
                .map_err(Failure::usage)?;
        }
        Ok(options.limits(*limits).parallel(true))
    }
}
