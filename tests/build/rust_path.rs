//! Where the documented naming rules put a schema's top-level type.

use avro_idl::Schema;
use heck::{ToSnakeCase, ToUpperCamelCase};

/// The path of the type for `schema`, which is from a file called `schema`.
pub(crate) fn rust_path(schema: &Schema) -> String {
    let name = schema.full_name().unwrap_or("schema");
    let (namespace, simple) = name.rsplit_once('.').unwrap_or(("", name));
    let modules = namespace.split('.').filter(|part| !part.is_empty());
    let modules: String = modules.map(|part| format!("r#{}::", part.to_snake_case())).collect();
    modules + &simple.to_upper_camel_case()
}
