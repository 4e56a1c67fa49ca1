use avro_runtime::Avro;

#[derive(Avro)]
struct NoDefault;

#[derive(Avro)]
struct Fields {
    #[avro(default)]
    a: NoDefault,
    #[avro(skip)]
    b: std::time::Instant,
    #[avro(default = 1.5)]
    c: i32,
}

mod empty {}

#[derive(Avro)]
struct With(#[avro(with = "empty")] i32);

#[derive(Avro)]
#[avro(into = "NoDefault", try_from = "NoDefault")]
struct Converted;

#[derive(Avro)]
struct OneWay {
    a: std::collections::HashSet<f32>,
}

fn main() {}
