use avro_runtime::Avro;

struct Plain;

#[derive(Avro)]
struct Fields {
    a: Plain,
    b: Option<Vec<std::time::Instant>>,
    c: u8,
    d: std::collections::HashMap<i32, i32>,
}

#[derive(Avro)]
enum Union {
    A(Plain),
}

fn main() {}
