//! Logical types. The specification has an unknown or invalid one ignored.

use crate::ir::{Definition, Json, Kind, Logical, Named, Properties, Type};

pub(crate) fn of_type(ty: &Type) -> Option<Logical> {
    Some(match (name(&ty.properties)?, &ty.kind) {
        ("decimal", Kind::Bytes) => decimal(&ty.properties, u32::MAX)?,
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
        ("decimal", _) => {
            let magnitude_bits = size as f64 * 8.0 - 1.0;
            decimal(&named.properties, (magnitude_bits * std::f64::consts::LOG10_2) as u32)
        }
        ("uuid", 16) => Some(Logical::Uuid),
        ("duration", 12) => Some(Logical::Duration),
        _ => None,
    }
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
