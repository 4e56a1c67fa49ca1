//! Lets files and messages carry [`Value`]s.

use super::names::root_name;
use super::{Reader, Value};
use crate::record::{Datum, Output, RecordReader, RecordWriter};
use crate::{Result, Schema};

impl<'de> RecordReader<'de, Value> for Reader {
    fn read(&self, datum: impl Datum<'de>) -> Result<Value> {
        match datum.whole() {
            Some(bytes) => self.decode(bytes),
            None => datum.decode(root_name(self.schema()), |input| Self::read(self, input)),
        }
    }
}

/// A schema writes its own values, and refuses any other.
impl RecordWriter<Value> for Schema {
    fn schema(&self) -> &Schema {
        self
    }

    fn name(&self) -> &str {
        root_name(self)
    }

    fn write<'v>(&self, record: &'v Value, output: &mut Output<'v, '_>) -> Result<()> {
        record.write(self, &mut output.0)
    }
}
