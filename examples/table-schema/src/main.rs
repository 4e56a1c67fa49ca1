//! Builds the schema of a table from columns that are known only at run time, then changes it,
//! walks it, and reads one column of a row with it.

use avro_runtime::ResolveOptions;
use avro_runtime::json::{Printer, Style};
use avro_runtime::schema::{FieldBuilder, Json, Kind, LogicalType, RecordBuilder, TypeBuilder};
use avro_runtime::value::{Reader, Value};

/// A column, as a database's catalogue describes it.
struct Column {
    name: &'static str,
    sql_type: SqlType,
    is_nullable: bool,
}

enum SqlType {
    BigInt,
    Text,
    Date,
    Numeric { precision: u32, scale: u32 },
}

fn catalogue() -> Vec<Column> {
    let price = SqlType::Numeric { precision: 9, scale: 2 };
    vec![
        Column { name: "id", sql_type: SqlType::BigInt, is_nullable: false },
        Column { name: "customer", sql_type: SqlType::Text, is_nullable: false },
        Column { name: "total", sql_type: price, is_nullable: false },
        Column { name: "shipped", sql_type: SqlType::Date, is_nullable: true },
    ]
}

fn field(column: &Column, id: usize) -> FieldBuilder {
    let ty = match column.sql_type {
        SqlType::BigInt => TypeBuilder::long(),
        SqlType::Text => TypeBuilder::string(),
        SqlType::Date => LogicalType::Date.into(),
        SqlType::Numeric { precision, scale } => LogicalType::Decimal { precision, scale }.into(),
    };
    let field = match column.is_nullable {
        true => FieldBuilder::new(column.name, ty.nullable()).default(Json::Null),
        false => FieldBuilder::new(column.name, ty),
    };
    field.property("field-id", id)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let columns = catalogue();
    let fields = columns.iter().zip(1..).map(|(column, id)| field(column, id));
    let orders = RecordBuilder::new("shop.orders").fields(fields).build()?;
    let row = r#"{"id": 7, "customer": "Ada", "total": "19.90", "shipped": "2024-05-01"}"#;
    let datum = Value::from_json(row, &orders, Style::Plain)?.encode_to_vec(&orders)?;

    // ALTER TABLE orders ADD COLUMN note TEXT
    let note = Column { name: "note", sql_type: SqlType::Text, is_nullable: true };
    let altered = orders.with_field(field(&note, columns.len() + 1))?;
    if let Kind::Record(record) = altered.root().kind() {
        for field in record.fields() {
            let id = field.property("field-id").and_then(Json::as_i64).unwrap_or_default();
            println!("{id} {}: {}", field.name(), field.ty());
        }
    }

    // SELECT total, note FROM orders, on a row from before the change
    let selected = altered.project(["total", "note"])?;
    let reader = Reader::resolving(&orders, &selected, ResolveOptions::new())?;
    println!("{}", Printer::new(reader).style(Style::Plain).print_to_string(&datum)?);
    Ok(())
}
