fn main() -> avro_codegen::Result<()> {
    avro_codegen::Config::new()
        .borrowed(true)
        .btree_map("ordered")
        .compile(["schemas/current.avdl"])
}
