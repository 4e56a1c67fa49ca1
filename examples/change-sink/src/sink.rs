//! Reads Debezium's envelope, which has a row `before` and `after` a change, and the kind of change.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::Write;

use avro_runtime::message::{Frame, RowDecoder, SchemaId, SchemaSource};
use avro_runtime::row::Path;
use avro_runtime::schema::Kind;
use avro_runtime::{Error, ErrorKind, Result, Schema};

use crate::column::Column;

pub struct Sink {
    decoder: RowDecoder,
    tables: HashMap<SchemaId, Table>,
}

/// What is looked up once for each schema, so that a message needs no lookup by name.
struct Table {
    operation: Path,
    before: Vec<Column>,
    after: Vec<Column>,
}

impl Sink {
    pub fn new(registry: impl SchemaSource + 'static) -> Result<Self> {
        Ok(Self { decoder: RowDecoder::new(registry)?, tables: HashMap::new() })
    }

    /// Prints the change in a message, and before it the columns, if the schema is new.
    pub fn take(&mut self, message: Option<&[u8]>, out: &mut impl Write) -> Result<()> {
        // A message with no value follows each deletion, so that Kafka can drop the key.
        let Some(message) = message else { return Ok(()) };
        let change = self.decoder.decode(message)?;
        let table = match self.tables.entry(Frame::split(message)?.id()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let table = new.insert(Table::new(change.schema())?);
                let columns: Vec<_> = table.after.iter().map(Column::to_string).collect();
                writeln!(out, "columns: {}", columns.join(", "))?;
                table
            }
        };

        let (verb, columns) = match change.get(&table.operation)? {
            // A row that a snapshot has read is new to the sink.
            "c" | "r" => ("insert", &table.after),
            "u" => ("update", &table.after),
            "d" => ("delete", &table.before),
            other => return Ok(writeln!(out, "skipped the operation {other:?}")?),
        };
        write!(out, "{verb}:")?;
        for (position, column) in columns.iter().enumerate() {
            write!(out, "{}", if position == 0 { " " } else { ", " })?;
            column.print(&change, out)?;
        }
        Ok(writeln!(out)?)
    }
}

impl Table {
    fn new(envelope: &Schema) -> Result<Self> {
        Ok(Self {
            operation: Path::new(envelope, "op")?,
            before: columns(envelope, "before")?,
            after: columns(envelope, "after")?,
        })
    }
}

/// Returns the columns of the row that the envelope has in its field `side`.
fn columns(envelope: &Schema, side: &str) -> Result<Vec<Column>> {
    if let Kind::Record(record) = envelope.root().kind()
        && let Some(field) = record.field(side)
        && let Kind::Record(row) = crate::column::without_null(field.ty()).kind()
    {
        let path = |name| Path::new(envelope, &format!("{side}.{name}"));
        return row.fields().map(|field| Ok(Column::new(field, path(field.name())?))).collect();
    }
    Err(Error::new(ErrorKind::Schema, format!("the message has no record `{side}`")))
}
