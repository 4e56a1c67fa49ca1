//! Logical types. The specification has an unknown or invalid one ignored.

use crate::ir::{Definition, Json, Kind, Logical, Named, Properties, Type};

/// Each logical type of the specification, and what it needs.
const NEEDS: [(&str, &str); 13] = [
    ("decimal", "bytes or a fixed"),
    ("big-decimal", "bytes"),
    ("uuid", "a string, or a fixed of size 16"),
    ("date", "an int"),
    ("time-millis", "an int"),
    ("time-micros", "a long"),
    ("timestamp-millis", "a long"),
    ("timestamp-micros", "a long"),
    ("timestamp-nanos", "a long"),
    ("local-timestamp-millis", "a long"),
    ("local-timestamp-micros", "a long"),
    ("local-timestamp-nanos", "a long"),
    ("duration", "a fixed of size 12"),
];

pub(crate) fn of_type(ty: &Type) -> Option<Logical> {
    Some(match (name(&ty.properties)?, &ty.kind) {
        ("decimal", Kind::Bytes) => decimal(&ty.properties, max_precision(None))?,
        ("big-decimal", Kind::Bytes) => Logical::BigDecimal,
        ("uuid", Kind::String) => Logical::Uuid,
        ("date", Kind::Int) => Logical::Date,
        ("time-millis", Kind::Int) => Logical::TimeMillis,
        ("time-micros", Kind::Long) => Logical::TimeMicros,
        ("timestamp-millis", Kind::Long) => Logical::TimestampMillis,
        ("timestamp-micros", Kind::Long) => Logical::TimestampMicros,
        ("timestamp-nanos", Kind::Long) => Logical::TimestampNanos,
        ("local-timestamp-millis", Kind::Long) => Logical::LocalTimestampMillis,
        ("local-timestamp-micros", Kind::Long) => Logical::LocalTimestampMicros,
        ("local-timestamp-nanos", Kind::Long) => Logical::LocalTimestampNanos,
        _ => return None,
    })
}

pub(crate) fn of_named(named: &Named) -> Option<Logical> {
    let Definition::Fixed { size } = named.definition else { return None };
    match (name(&named.properties)?, size) {
        ("decimal", _) => decimal(&named.properties, max_precision(Some(size))),
        ("uuid", 16) => Some(Logical::Uuid),
        ("duration", 12) => Some(Logical::Duration),
        _ => None,
    }
}

/// Why the logical type that `ty` names is ignored, unless it is one of the user's own.
pub(super) fn fault_of_type(ty: &Type) -> Option<(&str, String)> {
    let digits = matches!(ty.kind, Kind::Bytes).then(|| max_precision(None));
    fault(name(&ty.properties).filter(|_| ty.logical.is_none())?, digits)
}

/// As [`fault_of_type`], for a definition.
pub(super) fn fault_of_named(named: &Named) -> Option<(&str, String)> {
    let digits = match named.definition {
        Definition::Fixed { size } => Some(max_precision(Some(size))),
        _ => None,
    };
    fault(name(&named.properties).filter(|_| named.logical.is_none())?, digits)
}

/// `digits` is the most that the type can hold, if it can hold a decimal.
fn fault(name: &str, digits: Option<u32>) -> Option<(&str, String)> {
    let letters = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    let spelling = letters(name);
    let (known, needs) = NEEDS.into_iter().find(|(known, _)| letters(known) == spelling)?;
    let why = match (name, digits) {
        _ if name != known => format!("it is spelt `{known}`"),
        ("decimal", Some(most)) => {
            let range = if most == max_precision(None) {
                "above 0".into()
            } else {
                format!("from 1 to {most}")
            };
            format!("it needs a `precision` {range}, and a `scale` from 0 to that precision")
        }
        _ => format!("it needs {needs}"),
    };
    Some((name, why))
}

/// How many digits a decimal can have, in a fixed of `size` or else in bytes.
fn max_precision(size: Option<usize>) -> u32 {
    let digits = |size| ((size as f64 * 8.0 - 1.0) * std::f64::consts::LOG10_2) as u32;
    size.map_or(i32::MAX.cast_unsigned(), digits)
}

pub(super) fn name(properties: &Properties) -> Option<&str> {
    match get(properties, "logicalType")? {
        Json::String(name) => Some(name),
        _ => None,
    }
}

fn decimal(properties: &Properties, max_precision: u32) -> Option<Logical> {
    let count = |json: &Json| match json {
        Json::Number(digits) => u32::try_from(digits.parse::<i32>().ok()?).ok(),
        _ => None,
    };
    let precision = count(get(properties, "precision")?)?;
    let scale = get(properties, "scale").map_or(Some(0), count)?;
    ((1..=max_precision).contains(&precision) && scale <= precision)
        .then_some(Logical::Decimal { precision, scale })
}

fn get<'a>(properties: &'a Properties, key: &str) -> Option<&'a Json> {
    properties.iter().find(|(name, _)| name == key).map(|(_, value)| value)
}
