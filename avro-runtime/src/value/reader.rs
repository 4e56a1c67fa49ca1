use std::fmt;

use super::{Datums, Value};
use crate::program::{Program, ProgramReader};
use crate::wire::Decoder;
use crate::{Limits, ResolveOptions, Result, Schema};

/// Reads datums of one schema as [`Value`]s. It is cheap to clone and to share between threads.
///
/// As with a Rust type, a malformed `uuid`, `decimal` or `big-decimal` is an error.
#[derive(Clone)]
pub struct Reader(pub(crate) ProgramReader);

impl Reader {
    /// Reads data as the `schema` that it was written with.
    pub fn new(schema: &Schema) -> Self {
        Self::with_limits(schema, Limits::DEFAULT)
    }

    /// As [`new`](Self::new), with other limits.
    pub fn with_limits(schema: &Schema, limits: Limits) -> Self {
        Self(ProgramReader::new(schema, ResolveOptions::new().limits(limits)))
    }

    /// Reads data of the `writer` schema as the `reader` schema.
    ///
    /// # Errors
    /// If no datum could be read. A branch or a symbol that only some datums hold is an error when
    /// such a datum arrives.
    pub fn resolving(writer: &Schema, reader: &Schema, options: ResolveOptions) -> Result<Self> {
        ProgramReader::resolving(writer, reader, options).map(Self)
    }

    /// Makes a reader of data as the `writer`'s schema has it. Give this function to `with_reader` of
    /// a file's reader or of a message decoder, if there is no reader's schema.
    ///
    /// # Errors
    /// If `options` ask for something that the schema does not allow.
    pub fn as_written(writer: &Schema, options: ResolveOptions) -> Result<Self> {
        ProgramReader::as_written(writer, options).map(Self)
    }

    /// The schema of the values: the reader's.
    pub fn schema(&self) -> &Schema {
        self.0.schema()
    }

    /// Reads a datum. Bytes left over are an error.
    pub fn decode(&self, datum: &[u8]) -> Result<Value> {
        self.0.whole(datum, read_fresh)
    }

    /// Reads a datum over `value`, and reuses the strings, vectors and boxes that it owns.
    ///
    /// After an error the value is a mix of old and new: fit to drop, or to decode into again.
    pub fn decode_in_place(&self, value: &mut Value, datum: &[u8]) -> Result<()> {
        self.0.whole(datum, |program, input| value.read(program, &program.root, input))
    }

    /// Reads the datum that `bytes` start with, and returns it with the bytes after it.
    pub fn decode_prefix<'a>(&self, bytes: &'a [u8]) -> Result<(Value, &'a [u8])> {
        self.0.prefix(bytes, read_fresh)
    }

    /// Reads the next of `datums`, or gives `None` at their end.
    ///
    /// The options `default_missing_tail` and `ignore_trailing_bytes` don't apply, since nothing
    /// marks where such a datum ends.
    ///
    /// ```
    /// use avro_runtime::value::{Datums, Reader, Value};
    ///
    /// let reader = Reader::new(&r#""int""#.parse()?);
    /// let mut datums = Datums::new(b"\x02\x04");
    /// assert_eq!(reader.decode_next(&mut datums)?, Some(Value::Int(1)));
    /// assert_eq!(reader.decode_next(&mut datums)?, Some(Value::Int(2)));
    /// assert_eq!(reader.decode_next(&mut datums)?, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn decode_next(&self, datums: &mut Datums<'_>) -> Result<Option<Value>> {
        let mut value = Value::Null;
        let is_read =
            datums.next(&self.0, |program, input| value.read(program, &program.root, input));
        Ok(is_read?.then_some(value))
    }

    /// Reads the datum that `input` starts with, keeps nothing, and takes any value for a logical
    /// type. The caller completes an error.
    pub(crate) fn check(&self, input: &mut Decoder<'_, '_>) -> Result<()> {
        let program = self.0.start(input);
        program.validate(&program.root, input)
    }
}

pub(super) fn read_fresh(program: &Program, input: &mut Decoder<'_, '_>) -> Result<Value> {
    let mut value = Value::Null;
    value.read(program, &program.root, input).map(|()| value)
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("schema", self.schema()).finish_non_exhaustive()
    }
}
