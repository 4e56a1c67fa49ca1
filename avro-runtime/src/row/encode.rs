//! Hands a row to a buffer, a file or a message.

use std::fmt;

use super::{FieldWriter, Row};
use crate::datum::complete;
use crate::program::{Layout, Node, Shape};
use crate::record::{Output, RecordWriter};
use crate::wire::Encoder;
use crate::{Limits, Result, Schema};

/// Makes a row whose fields `write` puts, in the schema's order. If the schema is no record, it
/// puts the one value.
///
/// Encode the row by itself, or give it to a file's writer or a message encoder that was made for a
/// [`Schema`].
///
/// ```
/// use avro_runtime::file::{WriteOptions, Writer};
/// use avro_runtime::{Schema, row};
///
/// let schema: Schema = "record Series { string name; array<double> points; }".parse()?;
/// let mut file = Writer::<row::Row, _, _>::with_writer(Vec::new(), WriteOptions::new(), schema)?;
/// let points = [0.5, 1.5];
/// file.write(&row::from_fn(|fields| {
///     fields.put("load")?;
///     fields.array(points.len(), |items| points.iter().try_for_each(|point| items.put(point)))
/// }))?;
/// file.finish()?;
/// # Ok::<(), avro_runtime::Error>(())
/// ```
pub fn from_fn<F: Fn(&mut FieldWriter<'_, '_>) -> Result<()>>(write: F) -> FromFn<F> {
    FromFn(write)
}

/// A row that a function writes. [`from_fn`] makes it.
#[derive(Clone, Copy)]
pub struct FromFn<F>(F);

impl<F: Fn(&mut FieldWriter<'_, '_>) -> Result<()>> FromFn<F> {
    /// Appends the row to `buffer` as a datum of `schema`. After an error the buffer is as it was.
    ///
    /// # Errors
    /// If a value is not of its field's type, or there are too few or too many.
    #[inline]
    pub fn encode(&self, schema: &Schema, buffer: &mut Vec<u8>) -> Result<()> {
        self.encode_with_limits(schema, buffer, &Limits::DEFAULT)
    }

    /// Does what [`encode`](Self::encode) does, with other limits.
    #[inline]
    pub fn encode_with_limits(
        &self,
        schema: &Schema,
        buffer: &mut Vec<u8>,
        limits: &Limits,
    ) -> Result<()> {
        let (layout, mut out) = (Layout::of(schema), Encoder::new(buffer, limits));
        self.write(layout, &mut out)
            .map_err(|error| complete(error, &layout.root_name, 0, limits))?;
        out.commit();
        Ok(())
    }

    #[inline(always)]
    fn write(&self, layout: &Layout, out: &mut Encoder<'static, '_>) -> Result<()> {
        let is_record =
            matches!(layout.root, Node { shape: Shape::Record(_), null_branch: None, .. });
        FieldWriter::datum(
            layout,
            out,
            |root| if is_record { root.record(&self.0) } else { self.0(root) },
        )
    }
}

impl<F> fmt::Debug for FromFn<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FromFn").finish_non_exhaustive()
    }
}

/// A schema writes the rows of [`from_fn`].
impl<F: Fn(&mut FieldWriter<'_, '_>) -> Result<()>> RecordWriter<FromFn<F>> for Schema {
    fn schema(&self) -> &Schema {
        self
    }

    fn name(&self) -> &str {
        &Layout::of(self).root_name
    }

    #[inline]
    fn write<'v>(&self, row: &'v FromFn<F>, output: &mut Output<'v, '_>) -> Result<()> {
        output.0.temporary(|out| row.write(Layout::of(self), out))
    }
}

/// A schema writes a row that was read, of this schema or of one with the same fields.
impl RecordWriter<Row<'_>> for Schema {
    fn schema(&self) -> &Schema {
        self
    }

    fn name(&self) -> &str {
        &Layout::of(self).root_name
    }

    fn write<'v>(&self, row: &'v Row<'_>, output: &mut Output<'v, '_>) -> Result<()> {
        output.0.temporary(|out| FieldWriter::datum(Layout::of(self), out, |root| root.put(row)))
    }
}
