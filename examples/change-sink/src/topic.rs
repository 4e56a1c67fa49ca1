//! The messages that Debezium would send for a table of orders, before and after an `ALTER TABLE`.

use avro_runtime::json::Style;
use avro_runtime::message::{SchemaId, SchemaStore};
use avro_runtime::value::Value;
use avro_runtime::{Result, Schema};

/// The value of a Kafka message, which is missing in a tombstone.
type Message = Option<Vec<u8>>;

const FIRST_COLUMNS: &str = r#"
    int id;
    decimal(9, 2) total;
    @connect.name("io.debezium.time.MicroTimestamp") long placed;"#;

const LATER_COLUMNS: &str = r#"
    long id;
    decimal(9, 2) total;
    @connect.name("io.debezium.time.MicroTimestamp") long placed;
    union { null, @connect.name("io.debezium.time.Date") int } due = null;
    string? note = null;"#;

/// Returns the registry's schemas, and the topic's messages.
pub fn orders() -> Result<(SchemaStore, Vec<Message>)> {
    let first = (SchemaId::Id(1), envelope(FIRST_COLUMNS)?);
    let later = (SchemaId::Id(2), envelope(LATER_COLUMNS)?);
    let mut registry = SchemaStore::new();
    for (id, schema) in [&first, &later] {
        registry.insert(*id, schema)?;
    }

    let order = |id, total, more| {
        format!(r#"{{"id": {id}, "total": "{total}", "placed": 1709294400000000 {more}}}"#)
    };
    let (placed, raised) = (order(1, "19.90", ""), order(1, "24.50", ""));
    let gift = order(2, "5.00", r#", "due": 19790, "note": "fragile""#);
    let messages = vec![
        change(&first, "c", "null", &placed)?,
        change(&first, "u", &placed, &raised)?,
        change(&later, "c", "null", &gift)?,
        change(&later, "d", &raised, "null")?,
        None,
    ];
    Ok((registry, messages))
}

fn envelope(columns: &str) -> Result<Schema> {
    let idl = format!(
        "namespace shop.public.orders;
         schema Envelope;
         record Value {{ {columns} }}
         record Source {{ string connector; string db; string table; }}
         record Envelope {{ Value? before = null; Value? after = null; Source source; string op; }}"
    );
    Ok(idl.parse()?)
}

fn change(
    (id, schema): &(SchemaId, Schema),
    op: &str,
    before: &str,
    after: &str,
) -> Result<Message> {
    let source = r#"{"connector": "postgresql", "db": "shop", "table": "orders"}"#;
    let json =
        format!(r#"{{"before": {before}, "after": {after}, "source": {source}, "op": "{op}"}}"#);
    let datum = Value::from_json(&json, schema, Style::Plain)?.encode_to_vec(schema)?;
    id.frame(schema, &datum).map(Some)
}
