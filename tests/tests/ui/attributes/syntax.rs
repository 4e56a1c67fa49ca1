use avro_runtime::Avro;

#[derive(Avro)]
#[avro(renam = "A", flatten, namespace = shop, rename_all = "kebab-case")]
#[avro(rename = "B", rename = "C", skip, transparent = true)]
struct Mistakes {
    #[avro]
    a: i32,
    #[avro(with = "not a path", default = "plain text", precision = -1)]
    b: String,
    #[avro(properties(key = value), properties = 3, order = "up", namespace = "a")]
    c: i32,
}

#[derive(Avro)]
#[avro(rename_all = "camel")]
struct Case;

#[derive(Avro)]
union Bits {
    a: u32,
}

fn uses_add_no_errors(value: Mistakes) -> Vec<u8> {
    avro_runtime::Encode::encode_to_vec(&value).unwrap()
}

fn main() {}
