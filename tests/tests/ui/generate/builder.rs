avro_runtime::generate!("schemas/builders.avdl", builders);

fn main() {
    example::Person::builder().favorite_number(7).build();
    example::Awkward::builder().build_2(1).id(2).build();
}
