// The parts of the default rule for `Limits::block_size`.
const USUAL_BLOCK: usize = 256 << 20;
const LARGEST_BLOCK: usize = 1 << 30;
const LARGE_BLOCK_RATIO: usize = 32;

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
    /// How many bytes one block of a file may hold, decompressed.
    ///
    /// By default a block may hold 256 MiB, or 32 times its stored size if that is more, and never
    /// more than 1 GiB. A table that was written as one block is then read, and a small block that
    /// inflates hugely is not. The default value stands for this rule; any other holds exactly.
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
        // The odd bytes tell the default from a limit of 256 MiB that a user has set.
        block_size: USUAL_BLOCK + 7,
        schema_size: 16 << 20,
    };

    /// Returns the limits for a block that takes `stored` bytes in its file, with an exact
    /// `block_size`.
    #[doc(hidden)]
    #[must_use]
    pub fn for_block(&self, stored: usize) -> Self {
        if self.block_size != Self::DEFAULT.block_size {
            return *self;
        }
        let block_size = stored.saturating_mul(LARGE_BLOCK_RATIO).clamp(USUAL_BLOCK, LARGEST_BLOCK);
        Self { block_size, ..*self }
    }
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
        format!("{value}raise `Limits::{field}`")
    }
}
