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

/// A wide record that has each logical type, and none of them optional.
pub(crate) fn columns() -> String {
    let on_long = ["time-micros", "timestamp-nanos", "local-timestamp-micros"]
        .map(|name| format!("@logicalType(\"{name}\") long"));
    let others = [
        "date",
        "time_ms",
        "timestamp_ms",
        "local_timestamp_ms",
        "uuid",
        "decimal(6, 2)",
        "decimal(30, 0)",
        "decimal(50, 1)",
        "Pause",
        "null",
        "map<bytes>",
    ];
    let types = on_long.iter().map(String::as_str).chain(others).cycle();
    let fields: String = types.zip(0..33).map(|(ty, n)| format!("{ty} field{n};")).collect();
    let pause = "@logicalType(\"duration\") fixed Pause(12);";
    format!("namespace columns; record Columns {{ {fields} }} {pause}")
}
