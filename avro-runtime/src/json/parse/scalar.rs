//! Writes a JSON value that holds no others in the binary encoding.

use std::str::FromStr;

use avro_idl::ir::{Definition, Kind, Logical, Type};

use super::convert::{Converter, Outcome, invalid};
use super::tree::{Node, Shape};
use crate::json::logical::{self, Underlying};
use crate::logical::unscaled;
use crate::value::logical::{fixed_size, padded};
use crate::wire::Encoder;

impl Converter<'_> {
    pub(super) fn scalar(
        &mut self,
        node: Node<'_>,
        ty: &Type,
        out: &mut Encoder<'_, '_>,
    ) -> Outcome {
        let shape = node.shape();
        if let Some(logical) = self.table.logical(ty).filter(|_| self.is_plain) {
            match (shape, logical) {
                (Shape::String, _) => {
                    return self.readable(node, &node.string()?, logical, ty, out);
                }
                (Shape::Number, Logical::Decimal { .. } | Logical::BigDecimal) => {
                    return self.readable(node, node.source(), logical, ty, out);
                }
                _ => {}
            }
        }
        let mismatch = || self.mismatch(node, ty);
        match (&ty.kind, shape) {
            (Kind::Null, Shape::Null) => {}
            (Kind::Boolean, Shape::Boolean) => out.boolean(node.source() == "true"),
            (Kind::Int, Shape::Number) => out.int(integer(node, "an int")?),
            (Kind::Long, Shape::Number) => out.long(integer(node, "a long")?),
            (Kind::Float, Shape::Number) => out.float(real(node, "a float")?),
            (Kind::Double, Shape::Number) => out.double(real(node, "a double")?),
            (Kind::Float, Shape::String) => out.float(not_finite(node).ok_or_else(mismatch)?),
            (Kind::Double, Shape::String) => out.double(not_finite(node).ok_or_else(mismatch)?),
            (Kind::String, Shape::String) => out.bytes(node.string()?.as_bytes()),
            (Kind::Bytes, Shape::String) => out.bytes(&bytes(node)?),
            (&Kind::Named(id), Shape::String) => match self.table[id].definition {
                Definition::Enum { .. } => {
                    out.index(self.position("symbol", id, &node.string()?, node)?);
                }
                Definition::Fixed { size } => match bytes(node)? {
                    bytes if bytes.len() == size => out.raw(&bytes),
                    bytes => {
                        let found = bytes.len();
                        return Err(invalid(
                            node,
                            format_args!("expected {size} bytes, found {found}"),
                        ));
                    }
                },
                Definition::Record { .. } => return Err(mismatch()),
            },
            _ => return Err(mismatch()),
        }
        Ok(())
    }

    /// Writes the value of a logical type that `text` stands for.
    fn readable(
        &mut self,
        node: Node<'_>,
        text: &str,
        logical: Logical,
        ty: &Type,
        out: &mut Encoder<'_, '_>,
    ) -> Outcome {
        let size = fixed_size(self.table, ty);
        match logical::parse(logical, text, size.is_some()).map_err(|why| invalid(node, why))? {
            // An int has the encoding of a long.
            Underlying::Count(count) => out.long(count),
            Underlying::Bytes(bytes) => {
                self.allocate(size.unwrap_or(bytes.len()), node)?;
                match size {
                    Some(size) => out.raw(&padded(&bytes, size).map_err(|why| invalid(node, why))?),
                    None => out.bytes(&bytes),
                }
            }
        }
        Ok(())
    }
}

/// Takes `5.0` and `5e3` too, as Java does, but rounds nothing.
fn integer<T: FromStr + TryFrom<i128>>(node: Node<'_>, what: &str) -> Outcome<T> {
    const WHOLE: unscaled::Shape = unscaled::Shape { precision: unscaled::MAX_PRECISION, scale: 0 };
    node.source().parse().or_else(|_| {
        let whole = WHOLE.parse(node.source()).ok();
        whole.and_then(|whole| whole.try_into().ok()).ok_or_else(|| {
            let is_small = node.source().parse().is_ok_and(|number: f64| number.abs() < 1e37);
            let why = if whole.is_none() && is_small {
                "would be rounded as"
            } else {
                "is out of range for"
            };
            invalid(node, format_args!("{} {why} {what}", node.describe()))
        })
    })
}

/// Rounds the text once, straight to `T`. A number out of range is an error, but for `1e999` and
/// `-1e999`, which are how goavro writes the infinities.
fn real<T: FromStr + Into<f64> + Copy>(node: Node<'_>, what: &str) -> Outcome<T> {
    let text = node.source();
    let is_meant = |&number: &T| number.into().is_finite() || matches!(text, "1e999" | "-1e999");
    let number = text.parse().ok().filter(is_meant);
    number.ok_or_else(|| {
        invalid(node, format_args!("{} is out of range for {what}", node.describe()))
    })
}

pub(super) fn not_finite<T: FromStr>(node: Node<'_>) -> Option<T> {
    let text = node.string().ok()?;
    matches!(&*text, "NaN" | "Infinity" | "-Infinity").then(|| text.parse().ok())?
}

fn bytes(node: Node<'_>) -> Outcome<Vec<u8>> {
    let byte = |character: char| {
        u8::try_from(character).map_err(|_| {
            let code = u32::from(character);
            invalid(
                node,
                format_args!("bytes are code points up to U+00FF, and this has U+{code:04X}"),
            )
        })
    };
    node.string()?.chars().map(byte).collect()
}
