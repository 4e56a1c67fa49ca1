//! Logical types as a schema spells them: in the properties `logicalType`, `precision` and `scale`.

use super::{LogicalType, Row, TABLE, Underlying};
use crate::json::{Json, Properties, member};

impl LogicalType {
    /// Reads the logical type of `ty`. The specification has an unknown or invalid one ignored.
    pub(crate) fn from_properties(properties: &Properties, ty: Underlying) -> Option<Self> {
        let row = Row::named(name_in(properties)?).filter(|row| row.annotates(ty))?;
        if !matches!(row.logical, Self::Decimal { .. }) {
            return Some(row.logical);
        }
        let count = |json: &Json| u32::try_from(i32::try_from(json.as_i64()?).ok()?).ok();
        let precision = count(member(properties, "precision")?)?;
        let scale = member(properties, "scale").map_or(Some(0), count)?;
        ((1..=max_precision(ty)).contains(&precision) && scale <= precision)
            .then_some(Self::Decimal { precision, scale })
    }

    /// Returns the properties that spell this logical type, in Java's order.
    pub(crate) fn to_properties(self) -> Properties {
        let mut properties = vec![("logicalType".to_owned(), self.name().into())];
        if let Self::Decimal { precision, scale } = self {
            properties.push(("precision".to_owned(), precision.into()));
            properties.push(("scale".to_owned(), scale.into()));
        }
        properties
    }
}

/// Returns the value of `logicalType`, be it known or not.
pub(crate) fn name_in(properties: &Properties) -> Option<&str> {
    member(properties, "logicalType")?.as_str()
}

/// Returns how many digits a decimal on `ty` can have.
pub fn max_precision(ty: Underlying) -> u32 {
    match ty {
        Underlying::Fixed(size) => ((size as f64 * 8.0 - 1.0) * std::f64::consts::LOG10_2) as u32,
        _ => i32::MAX.cast_unsigned(),
    }
}

/// Says why the logical type `name` did not apply to `ty`, unless it is one of the user's own.
pub(crate) fn fault(name: &str, ty: Option<Underlying>) -> Option<String> {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"-_ ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    let row = TABLE.iter().find(|row| letters(row.name).eq(letters(name)))?;
    if name != row.name {
        return Some(format!("it is spelt `{}`", row.name));
    }
    let range = match ty.filter(|&ty| row.annotates(ty)) {
        Some(fixed @ Underlying::Fixed(_)) => format!("from 1 to {}", max_precision(fixed)),
        Some(_) => "above 0".to_owned(),
        None => {
            let types: Vec<_> = row.underlying.iter().map(Underlying::to_string).collect();
            let or = if row.underlying.contains(&Underlying::AnyFixed) { " or " } else { ", or " };
            return Some(format!("it needs {}", types.join(or)));
        }
    };
    Some(format!("it needs a `precision` {range}, and a `scale` from 0 to that precision"))
}
