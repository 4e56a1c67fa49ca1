use avro_runtime::Avro;

#[derive(Avro)]
#[avro(transparent)]
struct Nest(Vec<Nest>);

fn main() {}
