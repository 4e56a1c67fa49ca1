//! Which bytes are a value of a logical type that is known only at run time.

use avro_idl::ir::{Definition, Kind, Logical, Table, Type};

use crate::Result;
use crate::logical::unscaled::{MAX_PRECISION, Shape};
use crate::logical::{ValueError, wire};
use crate::wire::Decoder;

/// Checks the payload of a `bytes`, a `string` or a fixed.
pub(super) fn check(kind: &Kind, logical: Logical, payload: &[u8]) -> Result<(), ValueError> {
    match (logical, kind) {
        (Logical::Uuid, Kind::String) => wire::read_uuid(payload).map(drop),
        (Logical::BigDecimal, _) => wire::read_big_decimal(payload).map(drop),
        (Logical::Decimal { precision: precision @ ..=MAX_PRECISION, scale }, _) => {
            Shape { precision, scale }.fit(wire::read_unscaled(payload)?, scale.into()).map(drop)
        }
        (Logical::Decimal { precision, scale }, _) => {
            Shape { precision, scale }.fit_big(&wire::read_decimal(payload, scale)?).map(drop)
        }
        _ => Ok(()),
    }
}

/// Checks the value that `input` is about to give. Every number is a valid date or time.
pub(super) fn check_next(
    table: &Table,
    ty: &Type,
    logical: Logical,
    mut input: Decoder<'_, '_>,
) -> Result<()> {
    let start = input.position();
    let payload = match (&ty.kind, fixed_size(table, ty)) {
        (_, Some(size)) => input.take(size)?,
        (Kind::Bytes | Kind::String, _) => input.bytes()?,
        _ => return Ok(()),
    };
    if matches!(logical, Logical::Decimal { .. }) && !payload.is_empty() {
        return Ok(());
    }
    check(&ty.kind, logical, payload).map_err(|why| start.malformed(why))
}

pub(crate) fn fixed_size(table: &Table, ty: &Type) -> Option<usize> {
    let Kind::Named(id) = ty.kind else { return None };
    let Definition::Fixed { size } = table[id].definition else { return None };
    Some(size)
}

/// Extends the sign of a decimal's bytes to fill a fixed of `size`.
pub(crate) fn padded(bytes: &[u8], size: usize) -> Result<Vec<u8>, ValueError> {
    let (sign, count) = wire::padding(bytes, size)?;
    Ok(std::iter::repeat_n(sign, count).chain(bytes.iter().copied()).collect())
}
