fn main() -> avro_codegen::Result<()> {
    avro_codegen::compile(["schemas"])
}
