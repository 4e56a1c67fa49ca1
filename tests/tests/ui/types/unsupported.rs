use avro_runtime::Avro;

struct Plain;

#[derive(Avro)]
struct Fields {
    a: Plain,
    b: Option<Vec<std::time::Instant>>,
    c: Vec<(Union, u8)>,
    d: std::collections::HashMap<i32, i32>,
}

struct IndexMap<K, V>(K, V);
struct IndexSet<T>(T);

#[derive(Avro)]
struct Collections {
    a: Option<IndexMap<String, Vec<u8>>>,
    b: IndexSet<String>,
    c: std::collections::BTreeMap<String, Plain>,
}

#[derive(Avro)]
enum Union {
    A(Plain),
}

fn main() {}
