//! Lets files and messages carry [`Value`]s.

use super::reader::read_fresh;
use super::{Reader, Value};
use crate::program::Layout;
use crate::record::{Datum, Output, RecordReader, RecordWriter};
use crate::{Result, Schema};

impl<'de> RecordReader<'de, Value> for Reader {
    fn read(&self, datum: impl Datum<'de>) -> Result<Value> {
        self.0.read(datum, read_fresh)
    }

    fn read_into(&self, value: &mut Value, datum: impl Datum<'de>) -> Result<()> {
        self.0.read(datum, |program, input| value.read(program, &program.root, input))
    }
}

/// A schema writes its own values, and refuses any other.
impl RecordWriter<Value> for Schema {
    fn schema(&self) -> &Schema {
        self
    }

    fn name(&self) -> &str {
        &Layout::of(self).root_name
    }

    fn write<'v>(&self, record: &'v Value, output: &mut Output<'v, '_>) -> Result<()> {
        let layout = Layout::of(self);
        record.write(layout, &layout.root, &mut output.0)
    }
}
