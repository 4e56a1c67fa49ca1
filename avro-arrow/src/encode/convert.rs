//! Binds arrays of scalars. A value is converted only if nothing is lost, and else it is an error.

use std::collections::HashMap;

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_schema::DataType;
use avro_runtime::__compiled::{Encoder, check_uuid, read_uuid, split_big_decimal};
use avro_runtime::logical::Uuid;
use avro_runtime::schema::{Enum, Kind, LogicalType, Type};

use super::number::{Getter, buffer, decimal, duration, integer, wider_float};
use super::source::Values;
use crate::schema::scalar_type;

/// Binds `array` to `ty`, unless no value of the one is a value of the other.
pub(super) fn scalar<'a>(ty: Type<'a>, array: &'a dyn Array) -> Option<Values<'a>> {
    use DataType::*;
    let data_type = array.data_type();
    let size = if let Kind::Fixed(fixed) = ty.kind() { Some(fixed.size()) } else { None };
    Some(match (ty.kind(), ty.logical_type(), data_type) {
        (Kind::Boolean, _, Boolean) => Values::Boolean(array.as_boolean().values()),
        (Kind::Int | Kind::Long, ..) => integer(ty, array)?,
        (Kind::Float, _, Float32) => Values::Float(array.as_primitive::<Float32Type>().values()),
        (Kind::Double, _, Float64) => Values::Double(array.as_primitive::<Float64Type>().values()),
        (Kind::Float | Kind::Double, ..) => wider_float(matches!(ty.kind(), Kind::Double), array)?,
        (Kind::Enum(symbols), ..) if data_type.is_string() => {
            symbol(symbols, bytes_of(array)?, array.len())
        }
        (_, Some(LogicalType::Decimal { precision, scale }), _) if data_type.is_numeric() => {
            decimal(array, precision, scale, size)?
        }
        (_, Some(LogicalType::Duration), Interval(unit)) => duration(array, *unit),
        (Kind::String, Some(LogicalType::Uuid), FixedSizeBinary(16)) => {
            let bytes = bytes_of(array)?;
            Values::other(move |row, out| {
                let uuid = Uuid::from_slice(bytes(row)).map_err(Encoder::invalid)?;
                out.bytes(uuid.hyphenated().encode_lower(&mut Uuid::encode_buffer()).as_bytes());
                Ok(())
            })
        }
        (Kind::Fixed(_), Some(LogicalType::Uuid), _) if data_type.is_string() => {
            let text = bytes_of(array)?;
            Values::other(move |row, out| {
                read_uuid(text(row)).map(|uuid| out.raw(uuid.as_bytes())).map_err(Encoder::invalid)
            })
        }
        // One of the custom types, whose bytes are Arrow's own.
        (Kind::Fixed(fixed), None, _) if data_type.is_primitive() => {
            let (bytes, size) = (buffer(array)?, fixed.size());
            (scalar_type(ty, "")? == *data_type).then(|| {
                Values::other(move |row, out| {
                    out.raw(&bytes[row * size..][..size]);
                    Ok(())
                })
            })?
        }
        (Kind::Fixed(fixed), _, &FixedSizeBinary(other)) if fixed.size() != other as usize => {
            return None;
        }
        (Kind::String, None, _) if data_type.is_string() => as_is(array)?,
        (Kind::Bytes, None, _) => as_is(array)?,
        (Kind::String, ..) => checked_bytes(ty, size, bytes_of(array)?),
        (Kind::Bytes | Kind::Fixed(_), ..) if !data_type.is_string() => {
            checked_bytes(ty, size, bytes_of(array)?)
        }
        _ => return None,
    })
}

/// Binds strings or bytes that need no check.
pub(super) fn as_is(array: &dyn Array) -> Option<Values<'_>> {
    Some(match array.data_type() {
        DataType::Utf8 => {
            let array = array.as_string::<i32>();
            Values::Bytes { offsets: array.value_offsets(), data: array.value_data() }
        }
        DataType::Binary => {
            let array = array.as_binary::<i32>();
            Values::Bytes { offsets: array.value_offsets(), data: array.value_data() }
        }
        _ => {
            let bytes = bytes_of(array)?;
            Values::other(move |row, out| {
                out.bytes(bytes(row));
                Ok(())
            })
        }
    })
}

fn bytes_of<'a>(array: &'a dyn Array) -> Option<Getter<'a, &'a [u8]>> {
    macro_rules! getter {
        ($array:expr) => {{
            let array = $array;
            Box::new(move |row| AsRef::<[u8]>::as_ref(array.value(row)))
        }};
    }
    Some(match array.data_type() {
        DataType::Utf8 => getter!(array.as_string::<i32>()),
        DataType::LargeUtf8 => getter!(array.as_string::<i64>()),
        DataType::Utf8View => getter!(array.as_string_view()),
        DataType::Binary => getter!(array.as_binary::<i32>()),
        DataType::LargeBinary => getter!(array.as_binary::<i64>()),
        DataType::BinaryView => getter!(array.as_binary_view()),
        DataType::FixedSizeBinary(_) => getter!(array.as_fixed_size_binary()),
        _ => return None,
    })
}

/// Binds bytes that must have the `size` of a fixed, be UTF-8, or be a value of a logical type.
fn checked_bytes<'a>(ty: Type<'_>, size: Option<usize>, bytes: Getter<'a, &'a [u8]>) -> Values<'a> {
    let (is_text, logical) = (matches!(ty.kind(), Kind::String), ty.logical_type());
    Values::other(move |row, out| {
        let bytes = bytes(row);
        match (size, logical) {
            (Some(size), _) if size != bytes.len() => {
                return Err(Encoder::invalid(format_args!(
                    "the value has {} bytes, not {size}",
                    bytes.len()
                )));
            }
            (None, Some(LogicalType::Uuid)) => check_uuid(bytes).map_err(Encoder::invalid)?,
            (None, Some(LogicalType::BigDecimal)) => {
                _ = split_big_decimal(bytes).map_err(Encoder::invalid)?
            }
            (None, Some(_)) if bytes.is_empty() => {
                return Err(Encoder::invalid("a decimal takes at least one byte"));
            }
            _ if is_text && str::from_utf8(bytes).is_err() => {
                return Err(Encoder::invalid("the bytes are not UTF-8"));
            }
            _ => {}
        }
        if size.is_some() {
            out.raw(bytes)
        } else {
            out.bytes(bytes)
        }
        Ok(())
    })
}

/// Looks each string up once, since they may be the values of a dictionary that many rows share.
fn symbol<'a>(symbols: Enum<'a>, text: Getter<'a, &'a [u8]>, len: usize) -> Values<'a> {
    let known: HashMap<&[u8], usize> = symbols.symbols().map(str::as_bytes).zip(0..).collect();
    let positions: Vec<_> = (0..len).map(|row| known.get(text(row)).copied()).collect();
    Values::other(move |row, out| {
        positions[row].map(|position| out.index(position)).ok_or_else(|| {
            let start: String = String::from_utf8_lossy(text(row)).chars().take(48).collect();
            Encoder::invalid(format_args!(
                "{start:?} is no symbol of `{}`",
                symbols.name().escape_debug()
            ))
        })
    })
}
