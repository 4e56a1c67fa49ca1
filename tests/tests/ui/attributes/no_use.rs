use avro_runtime::Avro;

#[derive(Avro)]
#[avro(name = "Other")]
struct Skipped(#[avro(skip, rename = "a")] i32);

#[derive(Avro)]
#[avro(transparent, namespace = "a")]
struct TwoFields(i32, i32);

#[derive(Avro)]
#[avro(transparent)]
struct Transparent(#[avro(default)] i32);

#[derive(Avro)]
#[avro(from = "i32", try_from = "i32", rename = "A")]
struct Converted(#[avro(skip)] i32);

#[derive(Avro)]
enum Symbols {
    #[avro(default, alias = "Z")]
    A,
    #[avro(default)]
    B,
}

#[derive(Avro)]
#[avro(rename = "Other")]
enum Union {
    #[avro(rename = "Number")]
    A(i32),
    #[avro(default)]
    B,
}

fn main() {}
