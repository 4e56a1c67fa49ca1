use std::collections::HashMap;

use avro_runtime::Avro;

#[derive(Avro)]
struct Properties {
    #[avro(type_properties(items = "long"), item_properties(unit = "cm", unit = "m"))]
    a: Vec<i32>,
    #[avro(type_properties = "cm")]
    b: i32,
}

#[derive(Avro)]
struct Ids {
    #[avro(field_id = 1, element_id = -2)]
    a: Vec<i32>,
    #[avro(field_id = 1, map_as_array)]
    b: HashMap<i32, i32>,
    #[avro(map_as_array, key_id = 3, value_id = 3, logical_type = "date")]
    c: HashMap<i32, i32>,
    #[avro(map_as_array, key_id = 4, value_id = 5)]
    d: Vec<i32>,
}

fn main() {}
