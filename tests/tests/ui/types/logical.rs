use avro_runtime::Avro;

#[derive(Avro)]
struct Parameters {
    #[avro(logical_type = "timestamp_millis")]
    a: i64,
    #[avro(logical_type = "decimal")]
    b: Vec<u8>,
    #[avro(logical_type = "decimal", precision = 2, scale = 3)]
    c: Vec<u8>,
    #[avro(logical_type = "decimal", precision = 5)]
    d: [u8; 2],
    #[avro(logical_type = "uuid", size = 8)]
    e: Vec<u8>,
    #[avro(scale = 2, size = 4)]
    f: Vec<u8>,
    g: Option<Option<i32>>,
}

#[derive(Avro)]
struct WrongType {
    #[avro(logical_type = "date")]
    a: Option<String>,
}

fn main() {}
