fn main() -> avro_codegen::Result<()> {
    avro_codegen::Config::new().borrowed(true).compile(["schemas"])
}
