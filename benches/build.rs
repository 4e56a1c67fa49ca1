use avro_codegen::{Config, Result};

fn main() -> Result<()> {
    let readers = ["person", "trade", "event", "event_brief", "series", "blob"];
    Config::new().borrowed(true).compile(readers.map(|name| format!("schemas/{name}.avsc")))?;
    Config::new()
        .shared_bytes("bench.Blob.payload")
        .file_name("shared.rs")
        .compile(["schemas/blob.avsc"])
}
