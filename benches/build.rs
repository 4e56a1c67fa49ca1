use avro_codegen::{Config, Result};

fn main() -> Result<()> {
    let common = ["person", "trade", "event", "event_brief", "series", "blob"];
    let shapes = ["article", "tree", "sparse", "payment"];
    let files = common.iter().chain(&shapes).map(|name| format!("schemas/{name}.avsc"));
    Config::new().borrowed(true).compile(files)?;
    Config::new()
        .field_type("bench.Event.properties", "Vec<(String, String)>")
        .file_name("pairs.rs")
        .compile(["schemas/event.avsc"])?;
    Config::new()
        .shared_bytes("bench.Blob.payload")
        .file_name("shared.rs")
        .compile(["schemas/blob.avsc"])
}
