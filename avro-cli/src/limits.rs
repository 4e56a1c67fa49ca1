//! The `--max-*` flags, which every command takes.

use avro_idl::Limits;

const BASE_STACK: usize = 8 << 20;
const STACK_PER_LEVEL: usize = 32 << 10;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub(crate) struct LimitArgs {
    /// How deep records, arrays and maps may nest
    #[arg(long, global = true, value_name = "LEVELS", default_value_t = Limits::DEFAULT.nesting)]
    max_nesting: usize,
    /// How many items that take no bytes one datum or block may hold
    #[arg(long, global = true, value_name = "COUNT", default_value_t = Limits::DEFAULT.empty_items)]
    max_empty_items: usize,
    /// How much memory one decoded datum may take
    #[arg(long, global = true, value_name = "BYTES", default_value_t = Limits::DEFAULT.datum_memory)]
    max_datum_memory: usize,
    /// How large one block of a file may be, decompressed [default: 256 MiB, or 32 times its stored size up to 1 GiB]
    #[arg(long, global = true, value_name = "BYTES")]
    max_block_size: Option<usize>,
    /// How large one schema text, or the header of a file, may be
    #[arg(long, global = true, value_name = "BYTES", default_value_t = Limits::DEFAULT.schema_size)]
    max_schema_size: usize,
}

impl LimitArgs {
    pub(crate) fn limits(&self) -> Limits {
        let mut limits = Limits::DEFAULT;
        limits.nesting = self.max_nesting;
        limits.empty_items = self.max_empty_items;
        limits.datum_memory = self.max_datum_memory;
        limits.block_size = self.max_block_size.unwrap_or(limits.block_size);
        limits.schema_size = self.max_schema_size;
        limits
    }
}

/// Returns the size of a stack that is enough for whatever `limits` let through.
pub(crate) fn stack_size(limits: &Limits) -> usize {
    limits
        .nesting
        .saturating_mul(STACK_PER_LEVEL)
        .saturating_add(BASE_STACK)
        .min(isize::MAX.unsigned_abs())
}
