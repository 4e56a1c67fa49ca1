use avro_runtime::Avro;

#[derive(Avro)]
#[avro(rename = "long", namespace = "my-org.shop", properties(doc = "", a = 1, a = 2))]
struct Record {
    größe: i32,
    #[avro(rename = "1st")]
    first: i32,
}

#[derive(Avro)]
#[avro(rename_all = "lowercase")]
enum Symbols {
    Ab,
    AB,
}

#[derive(Avro)]
struct Fields {
    a: i32,
    #[avro(rename = "a")]
    b: i32,
    #[avro(alias = "a")]
    c: i32,
}

#[derive(Avro)]
enum Union {
    A { x: i32 },
    #[avro(rename = "A")]
    B,
}

fn main() {}
