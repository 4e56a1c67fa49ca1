//! The Rust types that `logical_type` and `property_type` give, where they can hold the Avro type.
//!
//! One logical type may stand on several underlying types: a uuid is a string or a fixed. The
//! option names one Rust type for all of them.

use avro_idl::ir::{Definition, Json, Kind, Logical, Table, Type};
use avro_idl::logical::TABLE;
use proc_macro2::TokenStream;

use crate::options::Options;

/// The modules whose types hold only valid logical types of the specification.
const LIBRARIES: [&str; 8] = [
    "avro_runtime::logical",
    "bigdecimal",
    "chrono",
    "jiff",
    "rust_decimal",
    "std::time",
    "time",
    "uuid",
];

/// The type that the user has chosen for the `logicalType` of `ty`, be it known or not.
pub(super) fn chosen<'o>(
    table: &Table,
    ty: &Type,
    options: &'o Options,
) -> Option<&'o TokenStream> {
    let (_, Json::String(name)) =
        properties(table, ty).iter().find(|(key, _)| key == "logicalType")?
    else {
        return None;
    };
    let rust = options.logical_type(name)?;
    let text = rust.to_string().replace(' ', "");
    if may_hold(&text, table, ty) {
        return Some(rust);
    }
    options.warn(format!(
        "`{text}` can't hold the logical type `{}` on `{}`, so that keeps its usual Rust type",
        avro_idl::printable(name),
        avro_idl::printable(table.branch_name(ty)),
    ));
    None
}

/// The type that the user has chosen for one of the properties of `ty`.
pub(super) fn by_property<'o>(
    table: &Table,
    ty: &Type,
    options: &'o Options,
) -> Option<&'o TokenStream> {
    let (property, rust) = options.property_type(properties(table, ty))?;
    let text = rust.to_string().replace(' ', "");
    if meaning(rust, table, ty).is_some() || may_hold(&text, table, ty) {
        return Some(rust);
    }
    options.warn(format!(
        "`{text}` can't hold a `{}` that has `{}`, so that keeps its usual Rust type",
        avro_idl::printable(table.branch_name(ty)),
        avro_idl::printable(property),
    ));
    None
}

/// The logical type that `rust` is the runtime's type for, if `ty` is the plain type that stores it.
/// Debezium, for one, marks its timestamps with a property of its own.
pub(super) fn meaning(rust: &TokenStream, table: &Table, ty: &Type) -> Option<Logical> {
    let text = rust.to_string().replace(' ', "");
    let (module, name) = text.trim_start_matches("::").rsplit_once("::")?;
    let row = TABLE.iter().find(|row| row.rust_name == name)?;
    let is_plain = table.logical(ty).is_none() && !matches!(ty.kind, Kind::Named(_));
    let is_stored = row.underlying[0].name() == table.branch_name(ty);
    (["avro_runtime::logical", "uuid"].contains(&module) && is_plain && is_stored)
        .then_some(row.logical)
}

fn properties<'t>(table: &'t Table, ty: &'t Type) -> &'t [(String, Json)] {
    match ty.kind {
        Kind::Named(id) => &table[id].properties,
        _ => &ty.properties,
    }
}

/// False only for a well-known Rust type. For any other the compiler has to decide.
fn may_hold(rust: &str, table: &Table, ty: &Type) -> bool {
    let size = match ty.kind {
        Kind::Named(id) => match table[id].definition {
            Definition::Fixed { size } => Some(size),
            _ => None,
        },
        _ => None,
    };
    let rust = rust.trim_start_matches("::");
    if let Some(Ok(len)) = rust.strip_prefix("[u8;").map(|len| len.trim_end_matches(']').parse()) {
        return size == Some(len);
    }
    let (kind, is_valid) = (&ty.kind, table.logical(ty).is_some());
    match rust {
        "String" | "std::string::String" => matches!(kind, Kind::String),
        "Box<str>" | "std::rc::Rc<str>" | "std::sync::Arc<str>" => matches!(kind, Kind::String),
        "Vec<u8>" | "std::vec::Vec<u8>" | "bytes::Bytes" | "avro_runtime::Bytes" => {
            matches!(kind, Kind::Bytes) || size.is_some()
        }
        "i32" => matches!(kind, Kind::Int),
        "i64" => matches!(kind, Kind::Long),
        "f32" => matches!(kind, Kind::Float),
        "f64" => matches!(kind, Kind::Double),
        "i8" | "i16" | "u16" => matches!(kind, Kind::Int) && !is_valid,
        "u32" => matches!(kind, Kind::Int | Kind::Long) && !is_valid,
        "u64" | "usize" | "isize" | "i128" | "u128" => matches!(kind, Kind::Long) && !is_valid,
        _ => {
            let paths = [rust, rust.trim_start_matches("avro_runtime::")];
            let is_in = |module| paths.iter().any(|path| path.starts_with(&format!("{module}::")));
            is_valid || !LIBRARIES.iter().any(is_in)
        }
    }
}
