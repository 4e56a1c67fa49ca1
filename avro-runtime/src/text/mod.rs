//! The text of values that hold no others, which JSON, `Display` and `explain` share.

pub(crate) mod escape;
pub(crate) mod logical;

use std::io;

use serde_json::ser::{CompactFormatter, Formatter};

use crate::program::Token;

/// Appends a value that holds no others as JSON. A number that is not finite is the string that
/// Java writes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn scalar_text(scalar: Token<'_, '_>, out: &mut Vec<u8>) -> io::Result<()> {
    let not_finite = |number: f64| match number {
        f64::INFINITY => "Infinity",
        f64::NEG_INFINITY => "-Infinity",
        _ => "NaN",
    };
    let text = match scalar {
        Token::Null => return CompactFormatter.write_null(out),
        Token::Boolean(value) => return CompactFormatter.write_bool(out, value),
        Token::Int(value) => return CompactFormatter.write_i32(out, value),
        Token::Long(value) => return CompactFormatter.write_i64(out, value),
        Token::Float(value) if value.is_finite() => return CompactFormatter.write_f32(out, value),
        Token::Double(value) if value.is_finite() => return CompactFormatter.write_f64(out, value),
        Token::Float(value) => not_finite(value.into()),
        Token::Double(value) => not_finite(value),
        Token::String(text) => text,
        Token::Symbol(_, name) => name,
        Token::LossyString(bytes) => {
            escape::string(&String::from_utf8_lossy(bytes), out);
            return Ok(());
        }
        Token::Bytes(bytes) | Token::Fixed(bytes) => {
            escape::bytes(bytes, out);
            return Ok(());
        }
        Token::Array(_) | Token::Map(_) | Token::Record(_) | Token::Default(_) => {
            unreachable!("the value holds no others")
        }
    };
    escape::string(text, out);
    Ok(())
}
