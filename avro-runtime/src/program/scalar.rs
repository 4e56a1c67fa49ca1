//! Writes a Rust value that holds no others as a type that is known only at run time.
//!
//! A value is written as any type that holds it with nothing lost. Anything else is an error.

use std::fmt;

use avro_idl::ir::Logical;
use avro_idl::logical::Meaning;

use super::{Fit, Layout, Node, Shape, check_written};
use crate::Result;
use crate::logical::unscaled::{self, MAX_PRECISION};
use crate::logical::{BigDecimal, Duration, Uuid, ValueError, units, wire};
use crate::wire::Encoder;

/// A value that holds no others, as a writer is given it.
#[derive(Clone, Copy)]
pub(crate) enum Scalar<'a> {
    Null,
    Boolean(bool),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Bytes(&'a [u8]),
    String(&'a str),
    /// A date, a time or a timestamp: so many units of this logical type.
    Count(Logical, i64),
    /// As `Count`, in nanoseconds, for a type of another crate. It is rounded toward the past.
    Nanos(Meaning, i128),
    /// An unscaled integer and its scale.
    Decimal(i128, u32),
    BigDecimal(&'a BigDecimal),
    Uuid(Uuid),
    Duration(Duration),
}

impl Layout {
    /// Writes `value` as the type `node`, with its branch if that is a union.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write_scalar(
        &self,
        value: Scalar<'_>,
        node: &Node,
        out: &mut Encoder<'_, '_>,
    ) -> Result<()> {
        if self.write_as_it_is(value, node, out) {
            Ok(())
        } else {
            self.write_converted(value, *node, out)
        }
    }

    /// Writes `value` if `node` is just its type, or that and null. If not, nothing is written.
    ///
    /// Where the caller's variant is known, only its own arm is left of this.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write_as_it_is(
        &self,
        value: Scalar<'_>,
        node: &Node,
        out: &mut Encoder<'_, '_>,
    ) -> bool {
        #[inline(always)]
        fn not_null<'o, 'v, 'b>(
            node: &Node,
            out: &'o mut Encoder<'v, 'b>,
        ) -> &'o mut Encoder<'v, 'b> {
            out.other_than_null(node.null_branch);
            out
        }
        match (value, node.shape, node.logical) {
            (Scalar::Null, ..) => match node.null_branch {
                Some(null) => out.small_index(null),
                None => return matches!(node.shape, Shape::Null),
            },
            (Scalar::Boolean(value), Shape::Boolean, _) => not_null(node, out).boolean(value),
            (Scalar::Int(value), Shape::Int | Shape::Long, _) => not_null(node, out).int(value),
            (Scalar::Long(value), Shape::Long, _) => not_null(node, out).long(value),
            (Scalar::Float(value), Shape::Float, _) => not_null(node, out).float(value),
            (Scalar::Double(value), Shape::Double, _) => not_null(node, out).double(value),
            (Scalar::Bytes(bytes), Shape::Bytes, None) => not_null(node, out).bytes(bytes),
            (Scalar::Bytes(bytes), Shape::Bytes | Shape::Fixed(_), _) => {
                return self.write_checked(bytes, node, out);
            }
            (Scalar::String(text), Shape::String, Some(_)) => {
                return self.write_checked(text.as_bytes(), node, out);
            }
            (Scalar::String(text), Shape::String, None) => {
                not_null(node, out).bytes(text.as_bytes())
            }
            (Scalar::Count(unit, count), _, Some(own)) if unit == own => {
                not_null(node, out).long(count)
            }
            (
                Scalar::Decimal(unscaled, from),
                Shape::Bytes,
                Some(Logical::Decimal { precision, scale }),
            ) if from == scale && (unscaled::Shape { precision, scale }).holds(unscaled) => {
                not_null(node, out).bytes(&unscaled.to_be_bytes()[16 - wire::byte_len(unscaled)..]);
            }
            _ => return false,
        }
        true
    }

    /// As [`Self::write_as_it_is`], for a fixed or for the payload of a logical type.
    #[inline(never)]
    fn write_checked(&self, payload: &[u8], node: &Node, out: &mut Encoder<'_, '_>) -> bool {
        let size = if let Shape::Fixed(key) = node.shape { Some(self.size(key)) } else { None };
        let fits =
            size.is_none_or(|size| size == payload.len()) && check_written(node, payload).is_ok();
        if fits {
            out.other_than_null(node.null_branch);
            if size.is_some() { out.raw(payload) } else { out.bytes(payload) }
        }
        fits
    }

    #[inline(never)]
    fn write_converted(
        &self,
        value: Scalar<'_>,
        mut node: Node,
        out: &mut Encoder<'_, '_>,
    ) -> Result<()> {
        if let Shape::Union { .. } = node.shape {
            let index;
            (index, node) = self.choose_branch(node, &value, |branch| self.fit(value, branch))?;
            out.index(index);
        }
        out.other_than_null(node.null_branch);
        if let (Scalar::String(symbol), Shape::Enum(key)) = (value, node.shape) {
            let unknown = || Encoder::invalid(self.unknown_member("symbol", key, symbol));
            out.index(self.position(key, symbol).ok_or_else(unknown)?);
            return Ok(());
        }
        if self.fit(value, node).is_none() {
            return Err(self.mismatch(node, &value));
        }
        self.write_fitting(value, node, out).map_err(Encoder::invalid)
    }

    /// How well `value` suits `node`, which is no union. A date or a decimal that suits its type
    /// may still be out of its range.
    pub(crate) fn fit(&self, value: Scalar<'_>, node: Node) -> Option<Fit> {
        let meaning = node.logical.map(|logical| logical.row().meaning);
        let exact_if = |is_exact| Some(if is_exact { Fit::Exact } else { Fit::Converted });
        let converted_if = |is_lossless: bool| is_lossless.then_some(Fit::Converted);
        match (value, node.shape) {
            (Scalar::Null, Shape::Null)
            | (Scalar::Boolean(_), Shape::Boolean)
            | (Scalar::Int(_), Shape::Int)
            | (Scalar::Long(_), Shape::Long)
            | (Scalar::Float(_), Shape::Float)
            | (Scalar::Double(_), Shape::Double)
            | (Scalar::Bytes(_), Shape::Bytes)
            | (Scalar::String(_), Shape::String) => exact_if(node.logical.is_none()),
            (Scalar::Int(_), Shape::Long) | (Scalar::Float(_), Shape::Double) => {
                Some(Fit::Converted)
            }
            (Scalar::Int(value), Shape::Float | Shape::Double) => {
                self.fit(Scalar::Long(value.into()), node)
            }
            (Scalar::Long(value), Shape::Float) => {
                (value as f32 as i128 == value.into()).then_some(Fit::Loose)
            }
            (Scalar::Long(value), Shape::Double) => {
                (value as f64 as i128 == value.into()).then_some(Fit::Loose)
            }
            (Scalar::Long(value), Shape::Int) => converted_if(i32::try_from(value).is_ok()),
            (Scalar::Double(value), Shape::Float) => converted_if(narrows_exactly(value)),
            (Scalar::Bytes(bytes), Shape::Fixed(key)) => {
                converted_if(bytes.len() == self.size(key))
            }
            (Scalar::String(symbol), Shape::Enum(key)) => {
                converted_if(self.position(key, symbol).is_some())
            }
            (Scalar::Count(unit, _), _) if units::are_alike(unit.row().meaning, meaning?) => {
                exact_if(node.logical == Some(unit))
            }
            (Scalar::Nanos(own, _), _) if units::are_alike(own, meaning?) => Some(Fit::Exact),
            (Scalar::Decimal(..) | Scalar::BigDecimal(_), _) if meaning? == Meaning::Decimal => {
                Some(Fit::Exact)
            }
            (Scalar::Uuid(_), _) if meaning? == Meaning::Uuid => Some(Fit::Exact),
            (Scalar::Duration(_), _) if meaning? == Meaning::Duration => Some(Fit::Exact),
            _ => None,
        }
    }

    /// Writes a value that [`Self::fit`] has passed.
    fn write_fitting(
        &self,
        value: Scalar<'_>,
        node: Node,
        out: &mut Encoder<'_, '_>,
    ) -> Result<(), ValueError> {
        match (value, node.shape, node.logical) {
            (Scalar::Null, ..) => {}
            (Scalar::Boolean(value), ..) => out.boolean(value),
            (Scalar::Int(value), ..) => {
                self.write_fitting(Scalar::Long(value.into()), node, out)?
            }
            (Scalar::Long(value), Shape::Float, _) => out.float(value as f32),
            (Scalar::Long(value), Shape::Double, _) => out.double(value as f64),
            // An int has the encoding of a long.
            (Scalar::Long(value), ..) => out.long(value),
            (Scalar::Float(value), Shape::Float, _) => out.float(value),
            (Scalar::Float(value), ..) => out.double(value.into()),
            (Scalar::Double(value), Shape::Float, _) => out.float(value as f32),
            (Scalar::Double(value), ..) => out.double(value),
            (Scalar::Bytes(bytes), ..) => {
                check_written(&node, bytes)?;
                self.write_payload(bytes, node, out)?;
            }
            (Scalar::String(text), ..) => {
                check_written(&node, text.as_bytes())?;
                out.bytes(text.as_bytes());
            }
            (Scalar::Count(unit, count), _, Some(target)) => {
                out.long(units::convert(count, unit, target)?)
            }
            (Scalar::Nanos(_, nanos), _, Some(target)) => {
                out.long(units::round_down(nanos, target)?)
            }
            (
                Scalar::Decimal(unscaled, from),
                _,
                Some(Logical::Decimal { precision: precision @ ..=MAX_PRECISION, scale }),
            ) => {
                let unscaled = unscaled::Shape { precision, scale }.fit(unscaled, from.into())?;
                self.write_payload(
                    &unscaled.to_be_bytes()[16 - wire::byte_len(unscaled)..],
                    node,
                    out,
                )?;
            }
            (Scalar::Decimal(unscaled, scale), ..) => {
                let value = BigDecimal::new(unscaled.into(), scale.into());
                self.write_fitting(Scalar::BigDecimal(&value), node, out)?;
            }
            (Scalar::BigDecimal(value), _, Some(Logical::Decimal { precision, scale })) => {
                let bytes = wire::decimal_bytes(value, unscaled::Shape { precision, scale })?;
                self.write_payload(&bytes, node, out)?;
            }
            (Scalar::BigDecimal(value), ..) => out.bytes(&wire::big_decimal_bytes(value)?),
            (Scalar::Uuid(uuid), Shape::String, _) => {
                out.bytes(uuid.hyphenated().encode_lower(&mut Uuid::encode_buffer()).as_bytes());
            }
            (Scalar::Uuid(uuid), ..) => out.raw(uuid.as_bytes()),
            (Scalar::Duration(duration), ..) => out.raw(&<[u8; 12]>::from(duration)),
            (Scalar::Count(..) | Scalar::Nanos(..), _, None) => {
                unreachable!("a time fits only a logical type")
            }
        }
        Ok(())
    }

    /// Writes a `bytes` or a fixed. Only a decimal is ever shorter than its fixed.
    #[inline]
    fn write_payload(
        &self,
        bytes: &[u8],
        node: Node,
        out: &mut Encoder<'_, '_>,
    ) -> Result<(), ValueError> {
        match node.shape {
            Shape::Fixed(key) => {
                let (sign, count) = wire::padding(bytes, self.size(key))?;
                (0..count).for_each(|_| out.raw(&[sign]));
                out.raw(bytes);
            }
            _ => out.bytes(bytes),
        }
        Ok(())
    }
}

/// Whether a float holds `value`: exactly, or as the same decimal digits, as it does 0.1.
pub(crate) fn narrows_exactly(value: f64) -> bool {
    let narrow = value as f32;
    f64::from(narrow) == value || value.is_nan() || narrow.to_string().parse() == Ok(value)
}

/// Says what kind of value it is, for a message.
impl fmt::Display for Scalar<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Boolean(_) => f.write_str("a boolean"),
            Self::Int(value) => write!(f, "the int {value}"),
            Self::Long(value) => write!(f, "the long {value}"),
            Self::Float(value) => write!(f, "the float {value:?}"),
            Self::Double(value) => write!(f, "the double {value:?}"),
            Self::Bytes(bytes) => write!(f, "bytes of length {}", bytes.len()),
            Self::String(text) => write!(f, "the string {}", crate::error::excerpt(text)),
            Self::Count(unit, _) => write!(f, "a {unit}"),
            Self::Nanos(Meaning::Date, _) => f.write_str("a date"),
            Self::Nanos(Meaning::TimeOfDay(_), _) => f.write_str("a time of day"),
            Self::Nanos(Meaning::LocalDateTime(_), _) => f.write_str("a local timestamp"),
            Self::Nanos(..) => f.write_str("a timestamp"),
            Self::Decimal(..) | Self::BigDecimal(_) => f.write_str("a decimal"),
            Self::Uuid(_) => f.write_str("a uuid"),
            Self::Duration(_) => f.write_str("a duration"),
        }
    }
}
