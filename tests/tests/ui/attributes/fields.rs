use avro_runtime::Avro;

#[derive(Avro)]
struct Inner {
    a: i32,
}

#[derive(Avro)]
struct NoStruct {
    #[avro(flatten)]
    a: Option<Inner>,
}

#[derive(Avro)]
struct Unnamed(#[avro(flatten)] Inner, i32);

mod module {
    pub type Avro = i32;
}

#[derive(Avro)]
struct Misplaced {
    #[avro(flatten, default)]
    a: Inner,
    #[avro(null_last)]
    b: i32,
    #[avro(item_with = "module")]
    c: i32,
    #[avro(item_with = "module", with = "module")]
    d: Vec<i32>,
}

#[derive(Avro)]
#[avro(transparent)]
struct Port(#[avro(logical_type = "port")] i32);

fn main() {}
