//! Schemas that are too long to keep as files.

/// A record of 432 fields.
pub(crate) fn wide() -> String {
    let types = ["int", "string?", "double", "array<long>"].into_iter().cycle();
    let fields: String = types.zip(0..432).map(|(ty, n)| format!("{ty} field{n};")).collect();
    format!("namespace wide; record Wide {{ {fields} }}")
}

/// Records that take no bytes and double at each level, up to `Level40`.
pub(crate) fn doubling() -> String {
    let level = |n| format!("record Level{} {{ Level{n} left; Level{n} right; }}", n + 1);
    format!("namespace limits; record Level0 {{}} {}", (0..40).map(level).collect::<String>())
}
