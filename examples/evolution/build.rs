use avro_codegen::{Config, Mode};

fn main() -> avro_codegen::Result<()> {
    // The gate: the build fails unless today's schemas read all data of the released ones.
    Config::new().compatible_with("released/v1", Mode::Backward).compile(["schemas"])?;

    // Only to play the old producer. A consumer needs no types for an old schema.
    Config::new().file_name("v1.rs").compile(["released/v1"])
}
