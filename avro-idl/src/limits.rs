/// Bounds on what one input may cost. Past a limit comes a quick error that names it.
///
/// Limits are set for a reader, a writer or a single call, never globally.
///
/// ```
/// let mut limits = avro_idl::Limits::default();
/// limits.nesting = 1_000;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// How deep records, arrays and maps may nest, in data and in a schema. Default: 128.
    ///
    /// Each level takes stack, so a much higher limit needs a thread with a larger stack.
    pub nesting: usize,
    /// How many items that take no bytes (nulls, empty records) one datum, or one block of a file,
    /// may hold. Default: 2<sup>20</sup>.
    pub empty_items: usize,
    /// How many bytes of memory one decoded datum may own. Default: 256 MiB.
    pub datum_memory: usize,
    /// How many bytes one block of a file may hold, decompressed. Default: 256 MiB.
    pub block_size: usize,
    /// How many bytes one schema text, or the header of a file, may hold. Default: 16 MiB.
    pub schema_size: usize,
}

impl Limits {
    /// The default limits.
    pub const DEFAULT: Self = Self {
        nesting: 128,
        empty_items: 1 << 20,
        datum_memory: 256 << 20,
        block_size: 256 << 20,
        schema_size: 16 << 20,
    };
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// One of the [`Limits`].
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Nesting,
    EmptyItems,
    DatumMemory,
    BlockSize,
    SchemaSize,
}

impl Limit {
    /// Returns what ends the error of an input that is past this limit: its value, if the `limits`
    /// in force are known, and how to raise it.
    pub fn advice(self, limits: Option<&Limits>) -> String {
        let (field, value) = match self {
            Self::Nesting => ("nesting", limits.map(|limits| limits.nesting)),
            Self::EmptyItems => ("empty_items", limits.map(|limits| limits.empty_items)),
            Self::DatumMemory => ("datum_memory", limits.map(|limits| limits.datum_memory)),
            Self::BlockSize => ("block_size", limits.map(|limits| limits.block_size)),
            Self::SchemaSize => ("schema_size", limits.map(|limits| limits.schema_size)),
        };
        let value = value.map(|value| format!("the limit is {value}, ")).unwrap_or_default();
        format!("{value}raise `Limits::{field}` or avroc's `--max-{}`", field.replace('_', "-"))
    }
}
