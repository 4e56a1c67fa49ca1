//! What the fuzz targets share: generated types, the layout of an input, and what it means to agree.

mod agreement;
mod canonical;
mod input;
mod types;

pub use agreement::{Outcome, check_printable, is_too_wide};
pub use canonical::canonical;
pub use input::{Input, random_datum};
pub use types::{Check, Subject, TYPE_COUNT, current_schema, old_schema, with_type};

use avro_runtime::Limits;

/// Small enough for a short input to reach each of them.
pub const LIMITS: Limits = {
    let mut limits = Limits::DEFAULT;
    limits.nesting = 24;
    limits.empty_items = 500;
    limits.datum_memory = 1 << 20;
    limits.block_size = 16 << 10;
    limits.schema_size = 4 << 10;
    limits
};
