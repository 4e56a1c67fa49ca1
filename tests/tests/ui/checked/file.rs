use avro_runtime::Avro;

#[derive(Avro)]
#[avro(schema = "schemas/broken.avdl")]
struct Broken;

#[derive(Avro)]
#[avro(schema = "schemas/shop.avdl", name = "Adress")]
struct NoSuchType;

#[derive(Avro)]
#[avro(schema = "schemas/shop.avdl", name = "Order.paymnt")]
enum NoSuchField {}

#[derive(Avro)]
#[avro(schema = "schemas/shop.avdl", name = "Order.note")]
enum NoUnion {}

#[derive(Avro)]
#[avro(schema = "schemas/shop.avdl")]
enum Address {}

#[derive(Avro)]
#[avro(schema = "schemas/shop.avdl")]
struct Status;

#[derive(Avro)]
#[avro(schema = "schemas/shop.avdl")]
struct Md5(#[avro(with = "module")] [u8; 4]);

#[derive(Avro)]
#[avro(schema = "schemas/ping.avpr", namespace = "a")]
struct Ping<T> {
    #[avro(default)]
    at: T,
}

fn main() {}
