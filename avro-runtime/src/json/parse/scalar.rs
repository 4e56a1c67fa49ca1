//! Writes a JSON value that holds no others in the binary encoding.

use std::str::FromStr;

use avro_idl::ir::Logical;

use super::convert::{Converter, Outcome, invalid};
use super::tree::{Json, JsonKind};
use crate::logical::unscaled;
use crate::program::{Node, Shape, padded};
use crate::text::logical::{self, Underlying};
use crate::wire::Encoder;

impl Converter<'_> {
    pub(super) fn scalar(
        &mut self,
        json: Json<'_>,
        node: Node,
        out: &mut Encoder<'_, '_>,
    ) -> Outcome {
        let kind = json.kind();
        if let Some(logical) = node.logical.filter(|_| self.is_plain) {
            match (kind, logical) {
                (JsonKind::String, _) => {
                    return self.readable(json, &json.string()?, logical, node, out);
                }
                (JsonKind::Number, Logical::Decimal { .. } | Logical::BigDecimal) => {
                    return self.readable(json, json.source(), logical, node, out);
                }
                _ => {}
            }
        }
        let mismatch = || self.mismatch(json, node);
        match (node.shape, kind) {
            (Shape::Null, JsonKind::Null) => {}
            (Shape::Boolean, JsonKind::Boolean) => out.boolean(json.source() == "true"),
            (Shape::Int, JsonKind::Number) => out.int(integer(json, "an int")?),
            (Shape::Long, JsonKind::Number) => out.long(integer(json, "a long")?),
            (Shape::Float, JsonKind::Number) => out.float(real(json, "a float")?),
            (Shape::Double, JsonKind::Number) => out.double(real(json, "a double")?),
            (Shape::Float, JsonKind::String) => out.float(not_finite(json).ok_or_else(mismatch)?),
            (Shape::Double, JsonKind::String) => out.double(not_finite(json).ok_or_else(mismatch)?),
            (Shape::String, JsonKind::String) => out.bytes(json.string()?.as_bytes()),
            (Shape::Bytes, JsonKind::String) => out.bytes(&bytes(json)?),
            (Shape::Enum(key), JsonKind::String) => {
                let symbol = json.string()?;
                let position = self.layout.position(key, &symbol);
                out.index(position.ok_or_else(|| self.unknown("symbol", key, &symbol, json))?);
            }
            (Shape::Fixed(key), JsonKind::String) => match (self.layout.size(key), bytes(json)?) {
                (size, bytes) if bytes.len() == size => out.raw(&bytes),
                (size, bytes) => {
                    let why = format!("expected {size} bytes, found {}", bytes.len());
                    return Err(invalid(json, why));
                }
            },
            _ => return Err(mismatch()),
        }
        Ok(())
    }

    /// Writes the value of a logical type that `text` stands for.
    fn readable(
        &mut self,
        json: Json<'_>,
        text: &str,
        logical: Logical,
        node: Node,
        out: &mut Encoder<'_, '_>,
    ) -> Outcome {
        let size = match node.shape {
            Shape::Fixed(key) => Some(self.layout.size(key)),
            _ => None,
        };
        match logical::parse(logical, text, size.is_some()).map_err(|why| invalid(json, why))? {
            // An int has the encoding of a long.
            Underlying::Count(count) => out.long(count),
            Underlying::Bytes(bytes) => {
                self.allocate(size.unwrap_or(bytes.len()), json)?;
                match size {
                    Some(size) => out.raw(&padded(&bytes, size).map_err(|why| invalid(json, why))?),
                    None => out.bytes(&bytes),
                }
            }
        }
        Ok(())
    }
}

/// Takes `5.0` and `5e3` too, as Java does, but rounds nothing.
fn integer<T: FromStr + TryFrom<i128>>(json: Json<'_>, what: &str) -> Outcome<T> {
    const WHOLE: unscaled::Shape = unscaled::Shape { precision: unscaled::MAX_PRECISION, scale: 0 };
    json.source().parse().or_else(|_| {
        let whole = WHOLE.parse(json.source()).ok();
        whole.and_then(|whole| whole.try_into().ok()).ok_or_else(|| {
            let is_small = json.source().parse().is_ok_and(|number: f64| number.abs() < 1e37);
            let why = if whole.is_none() && is_small {
                "would be rounded as"
            } else {
                "is out of range for"
            };
            invalid(json, format_args!("{} {why} {what}", json.describe()))
        })
    })
}

/// Rounds the text once, straight to `T`. A number out of range is an error, but for `1e999` and
/// `-1e999`, which are how goavro writes the infinities.
fn real<T: FromStr + Into<f64> + Copy>(json: Json<'_>, what: &str) -> Outcome<T> {
    let text = json.source();
    let is_meant = |&number: &T| number.into().is_finite() || matches!(text, "1e999" | "-1e999");
    let number = text.parse().ok().filter(is_meant);
    number.ok_or_else(|| {
        invalid(json, format_args!("{} is out of range for {what}", json.describe()))
    })
}

pub(super) fn not_finite<T: FromStr>(json: Json<'_>) -> Option<T> {
    let text = json.string().ok()?;
    matches!(&*text, "NaN" | "Infinity" | "-Infinity").then(|| text.parse().ok())?
}

fn bytes(json: Json<'_>) -> Outcome<Vec<u8>> {
    let byte = |character: char| {
        u8::try_from(character).map_err(|_| {
            let code = u32::from(character);
            invalid(
                json,
                format_args!("bytes are code points up to U+00FF, and this has U+{code:04X}"),
            )
        })
    };
    json.string()?.chars().map(byte).collect()
}
