//! A sink for change data. It learns each table's columns from the messages, and follows a change
//! of schema with no restart.
//!
//! `topic` stands in for Kafka and its registry. With a real one, give the sink a
//! `message::Registry` as its source: see `examples/kafka`.

mod column;
mod sink;
mod topic;

use sink::Sink;

fn main() -> avro_runtime::Result<()> {
    run(&mut std::io::stdout().lock())
}

fn run(out: &mut impl std::io::Write) -> avro_runtime::Result<()> {
    let (registry, messages) = topic::orders()?;
    let mut sink = Sink::new(registry)?;
    messages.iter().try_for_each(|message| sink.take(message.as_deref(), out))
}

#[test]
fn the_columns_follow_the_schema() -> avro_runtime::Result<()> {
    let mut out = Vec::new();
    run(&mut out)?;
    let expected = "\
columns: id INTEGER, total DECIMAL(9, 2), placed TIMESTAMP
insert: 1, 19.90, 2024-03-01T12:00:00.000000
update: 1, 24.50, 2024-03-01T12:00:00.000000
columns: id BIGINT, total DECIMAL(9, 2), placed TIMESTAMP, due DATE, note TEXT
insert: 2, 5.00, 2024-03-01T12:00:00.000000, 2024-03-08, \"fragile\"
delete: 1, 24.50, 2024-03-01T12:00:00.000000, NULL, NULL
";
    assert_eq!(String::from_utf8_lossy(&out), expected);
    Ok(())
}
