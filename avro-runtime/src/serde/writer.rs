use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::bindings::Bindings;
use super::ser;
use crate::datum::complete;
use crate::program::Layout;
use crate::record::{Output, RecordWriter};
use crate::wire::Encoder;
use crate::{Limits, Result, Schema};

/// Writes any type that implements [`Serialize`] as datums of one schema. It is cheap to clone and
/// to share between threads.
///
/// Give it to `with_writer` of a file's writer or of a message encoder, or use it by itself:
///
/// ```
/// let writer = avro_runtime::serde::Writer::new(&"schema map<long>;".parse()?);
/// let mut datum = Vec::new();
/// writer.encode(&serde_json::json!({"a": 1}), &mut datum)?;
/// assert_eq!(datum, b"\x02\x02a\x02\x00");
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Writer {
    schema: Schema,
    layout: Arc<Layout>,
    bindings: Arc<Bindings>,
    limits: Limits,
}

impl Writer {
    /// Makes a writer of datums of `schema`.
    pub fn new(schema: &Schema) -> Self {
        let layout = Arc::clone(Layout::of(schema));
        let bindings = Arc::clone(Bindings::of(&layout));
        Self { schema: schema.clone(), layout, bindings, limits: Limits::DEFAULT }
    }

    /// Sets the limits for [`encode`](Self::encode). A file or a message encoder has its own.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Appends `value` to `buffer`. After an error the buffer is as it was.
    ///
    /// # Errors
    /// If the value does not fit the schema, or fits two branches of a union equally well.
    #[inline]
    pub fn encode<T: Serialize + ?Sized>(&self, value: &T, buffer: &mut Vec<u8>) -> Result<()> {
        append(value, &self.layout, &self.bindings, &self.limits, buffer)
    }
}

#[inline]
pub(super) fn append<T: Serialize + ?Sized>(
    value: &T,
    layout: &Layout,
    bindings: &Bindings,
    limits: &Limits,
    buffer: &mut Vec<u8>,
) -> Result<()> {
    let mut out = Encoder::new(buffer, limits);
    ser::datum(value, layout, bindings, &mut out)
        .map_err(|error| complete(error, &layout.root_name, 0, limits))?;
    out.commit();
    Ok(())
}

impl<T: Serialize + ?Sized> RecordWriter<T> for Writer {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn name(&self) -> &str {
        &self.layout.root_name
    }

    #[inline]
    fn write<'v>(&self, record: &'v T, output: &mut Output<'v, '_>) -> Result<()> {
        output.0.temporary(|out| ser::datum(record, &self.layout, &self.bindings, out))
    }
}

impl fmt::Debug for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("schema", &self.schema).finish_non_exhaustive()
    }
}
