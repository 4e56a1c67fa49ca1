use std::fmt;
use std::sync::Arc;

use super::build::Builder;
use super::names::{SharedNames, root_name};
use super::sink::{Discard, Sink};
use super::walk::Walk;
use super::{Datums, Value};
use crate::datum::Input;
use crate::defaults::Defaults;
use crate::resolver::Plans;
use crate::wire::Decoder;
use crate::{Limits, ResolveOptions, Result, Schema};

/// Reads datums of one schema as [`Value`]s. It is cheap to clone and to share between threads.
///
/// As with a Rust type, a malformed `uuid` or `big-decimal` is an error, and so is a `decimal` with
/// more digits than its precision.
#[derive(Clone)]
pub struct Reader(Arc<Inner>);

struct Inner {
    schema: Schema,
    options: ResolveOptions,
    /// `None` if the data was written with `schema`.
    resolution: Option<(Plans, Defaults)>,
    names: SharedNames,
}

impl Reader {
    /// Reads data as the `schema` that it was written with.
    pub fn new(schema: &Schema) -> Self {
        Self::with_limits(schema, Limits::DEFAULT)
    }

    /// As [`new`](Self::new), with other limits.
    pub fn with_limits(schema: &Schema, limits: Limits) -> Self {
        Self::assemble(schema, ResolveOptions::new().limits(limits), None)
    }

    /// Reads data of the `writer` schema as the `reader` schema.
    ///
    /// # Errors
    /// If no datum could be read. A branch or a symbol that only some datums hold is an error when
    /// such a datum arrives.
    pub fn resolving(writer: &Schema, reader: &Schema, options: ResolveOptions) -> Result<Self> {
        let resolution = (Plans::new(writer, reader, options)?, Defaults::new(reader.table()));
        Ok(Self::assemble(reader, options, Some(resolution)))
    }

    fn assemble(
        schema: &Schema,
        options: ResolveOptions,
        resolution: Option<(Plans, Defaults)>,
    ) -> Self {
        let (schema, names) = (schema.clone(), SharedNames::default());
        Self(Arc::new(Inner { schema, options, resolution, names }))
    }

    /// The schema of the values: the reader's.
    pub fn schema(&self) -> &Schema {
        &self.0.schema
    }

    /// Reads a datum. Bytes left over are an error.
    pub fn decode(&self, datum: &[u8]) -> Result<Value> {
        let mut builder = Builder::new(self.schema().table(), &self.0.names);
        self.walk(datum, &mut builder)?;
        Ok(builder.finished)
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
        let mut builder = Builder::new(self.schema().table(), &self.0.names);
        Ok(self.walk_next(datums, &mut builder)?.then_some(builder.finished))
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.0.options.limits
    }

    /// Shows `sink` one whole datum.
    pub(crate) fn walk(&self, datum: &[u8], sink: &mut impl Sink) -> Result<()> {
        let Inner { schema, options, resolution, .. } = &*self.0;
        let (datum, name) = (Input::Slice(datum), root_name(schema));
        let resolution = match resolution {
            Some((plans, defaults)) => Some((plans.for_datum(datum, name)?, defaults)),
            None => None,
        };
        datum.decode(name, &options.limits, !options.ignore_trailing_bytes, |input| {
            Walk::run(schema.table(), schema.root_type(), resolution, sink, input)
        })
    }

    /// Shows `sink` the datum that `bytes` start with, and returns its length.
    pub(crate) fn walk_prefix(&self, bytes: &[u8], sink: &mut impl Sink) -> Result<usize> {
        Input::Slice(bytes).decode(root_name(self.schema()), self.limits(), false, |input| {
            self.walk_on(input, sink).map(|()| bytes.len() - input.rest().len())
        })
    }

    /// Shows `sink` the next of `datums`, if there is one.
    #[inline]
    pub(crate) fn walk_next(&self, datums: &mut Datums<'_>, sink: &mut impl Sink) -> Result<bool> {
        datums.next(self.schema(), self.limits(), |input| self.walk_on(input, sink))
    }

    /// Reads the datum that `input` starts with. The caller completes an error.
    pub(crate) fn read(&self, input: &mut Decoder<'_, '_>) -> Result<Value> {
        let mut builder = Builder::new(self.schema().table(), &self.0.names);
        self.walk_on(input, &mut builder).map(|()| builder.finished)
    }

    /// As [`Self::read`], but keeps nothing, and takes any value for a logical type.
    pub(crate) fn check(&self, input: &mut Decoder<'_, '_>) -> Result<()> {
        self.walk_on(input, &mut Discard)
    }

    #[inline]
    fn walk_on(&self, input: &mut Decoder<'_, '_>, sink: &mut impl Sink) -> Result<()> {
        let Inner { schema, resolution, .. } = &*self.0;
        let resolution = resolution.as_ref().map(|(plans, defaults)| (plans.full(), defaults));
        // A copy can read the defaults too, which need not live as long as the input.
        let mut copy = *input;
        Walk::run(schema.table(), schema.root_type(), resolution, sink, &mut copy)?;
        *input.empty_items() = *copy.empty_items();
        input.take(input.rest().len() - copy.rest().len()).map(drop)
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("schema", self.schema()).finish_non_exhaustive()
    }
}
