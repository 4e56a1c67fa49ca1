use avro_runtime::Avro;

#[derive(Avro)]
#[avro(schema = "schemas/person.avsc")]
struct Person {
    user_nmae: String,
    interests: Vec<i32>,
    age: i32,
}

#[derive(Avro)]
#[avro(schema = "schemas/shop.avdl")]
enum Status {
    New(i32),
    Shiped,
    Lost,
}

#[derive(Avro)]
#[avro(schema = "schemas/shop.avdl", name = "Order.payment")]
enum Payment {
    Card { number: String },
    Long,
    Text(String),
}

fn main() {}
