use std::fmt;
use std::sync::Arc;

use serde::Deserialize;

use super::bindings::Bindings;
use super::de;
use crate::program::{Layout, ProgramReader};
use crate::record::{Datum, RecordReader};
use crate::{Limits, ResolveOptions, Result, Schema};

/// Reads datums of one schema as any type that implements [`Deserialize`]. It is cheap to clone and
/// to share between threads.
///
/// ```
/// use avro_runtime::serde::Reader;
/// use avro_runtime::{ResolveOptions, Schema};
///
/// #[derive(serde::Deserialize)]
/// struct Order {
///     id: i64,
///     note: String,
/// }
///
/// let old: Schema = "record Order { int id; }".parse()?;
/// let new: Schema = r#"record Order { long id; string note = "none"; }"#.parse()?;
/// let order: Order = Reader::resolving(&old, &new, ResolveOptions::new())?.decode(b"\x0e")?;
/// assert_eq!((order.id, order.note.as_str()), (7, "none"));
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Reader {
    reader: ProgramReader,
    bindings: Arc<Bindings>,
}

impl Reader {
    /// Makes a reader of data that was written with `schema`.
    pub fn new(schema: &Schema) -> Self {
        Self::with_limits(schema, Limits::DEFAULT)
    }

    /// Does what [`new`](Self::new) does, with other limits.
    pub fn with_limits(schema: &Schema, limits: Limits) -> Self {
        Self::of(ProgramReader::new(schema, ResolveOptions::new().limits(limits)))
    }

    /// Makes a reader that resolves data of the `writer`'s schema to the `reader`'s, which is the one
    /// that the Rust type sees.
    ///
    /// # Errors
    /// If no datum could be read. A branch or a symbol that only some datums hold is an error when
    /// such a datum arrives.
    pub fn resolving(writer: &Schema, reader: &Schema, options: ResolveOptions) -> Result<Self> {
        ProgramReader::resolving(writer, reader, options).map(Self::of)
    }

    /// Returns what `with_reader` of a file's reader or of a message decoder takes: a function that
    /// resolves each writer's schema to `reader`.
    pub fn resolving_to(
        reader: &Schema,
    ) -> impl Fn(&Schema, ResolveOptions) -> Result<Self> + Clone + use<> {
        let reader = reader.clone();
        move |writer, options| Self::resolving(writer, &reader, options)
    }

    /// Makes a reader of data as the `writer`'s schema has it. Give this function to `with_reader` of
    /// a file's reader or of a message decoder, if there is no reader's schema.
    ///
    /// # Errors
    /// If `options` ask for something that the schema does not allow.
    pub fn as_written(writer: &Schema, options: ResolveOptions) -> Result<Self> {
        ProgramReader::as_written(writer, options).map(Self::of)
    }

    fn of(reader: ProgramReader) -> Self {
        Self { bindings: Arc::clone(Bindings::of(Layout::of(reader.schema()))), reader }
    }

    /// Returns the schema that Rust types see: the reader's.
    pub fn schema(&self) -> &Schema {
        self.reader.schema()
    }

    /// Reads a datum. Bytes left over are an error.
    #[inline]
    pub fn decode<'de, T: Deserialize<'de>>(&self, datum: &'de [u8]) -> Result<T> {
        self.reader.whole(datum, |program, input| de::datum(program, &self.bindings, input))
    }

    /// Reads the datum that `bytes` start with, and returns it with the bytes after it.
    pub fn decode_prefix<'de, T: Deserialize<'de>>(
        &self,
        bytes: &'de [u8],
    ) -> Result<(T, &'de [u8])> {
        self.reader.prefix(bytes, |program, input| de::datum(program, &self.bindings, input))
    }
}

impl<'de, T: Deserialize<'de>> RecordReader<'de, T> for Reader {
    #[inline]
    fn read(&self, datum: impl Datum<'de>) -> Result<T> {
        self.reader.read(datum, |program, input| de::datum(program, &self.bindings, input))
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("schema", self.schema()).finish_non_exhaustive()
    }
}
