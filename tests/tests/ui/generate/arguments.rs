avro_runtime::generate!();
avro_runtime::generate!(7);
avro_runtime::generate!("schemas/ping.avpr", borowed, everything, btree_map, serde("yes"));
avro_runtime::generate!("schemas/ping.avpr", extern_path("Ping", "not a path"));
avro_runtime::generate!("schemas/broken.avdl");

fn main() {}
