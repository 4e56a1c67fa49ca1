//! Which bytes may be written as a logical type that is known only at run time.

use avro_idl::ir::Logical;

use super::{Node, Shape};
use crate::logical::unscaled::{self, MAX_PRECISION};
use crate::logical::{ValueError, wire};

/// Checks the payload of a `bytes`, a `string` or a fixed that is about to be written.
#[inline]
pub(crate) fn check_written(node: &Node, payload: &[u8]) -> Result<(), ValueError> {
    match node.logical {
        Some(Logical::Uuid) if node.shape == Shape::String => wire::check_uuid(payload),
        Some(Logical::BigDecimal) => wire::split_big_decimal(payload).map(drop),
        Some(Logical::Decimal { precision, scale }) => {
            let decimal = unscaled::Shape { precision, scale };
            match precision {
                ..=MAX_PRECISION => {
                    decimal.fit(wire::read_unscaled(payload)?, scale.into()).map(drop)
                }
                _ => decimal.fit_big(&wire::read_decimal(payload, scale)?).map(drop),
            }
        }
        _ => Ok(()),
    }
}

/// Extends the sign of a decimal's bytes to fill a fixed of `size`.
pub(crate) fn padded(bytes: &[u8], size: usize) -> Result<Vec<u8>, ValueError> {
    let (sign, count) = wire::padding(bytes, size)?;
    Ok(std::iter::repeat_n(sign, count).chain(bytes.iter().copied()).collect())
}
