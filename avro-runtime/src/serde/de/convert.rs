//! Gives a visitor a value in the form that it wants, where that is not just the schema's type.

use std::any::type_name;

use avro_idl::ir::Logical;
use serde::de::value::SeqDeserializer;
use serde::de::{self, Deserializer as _, IntoDeserializer, Unexpected, Visitor};

use super::Deserializer;
use super::access::{Entries, Fields, Items};
use crate::logical::Duration;
use crate::program::{Checks, Shape, Token, narrows_exactly};
use crate::serde::names::wide_integer;
use crate::serde::tuples;
use crate::text::logical;
use crate::wire::Encoder;
use crate::{Error, Result};

/// What a Rust type has asked for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Any,
    /// Anything that JSON has.
    Json,
    Unit,
    Integer,
    Float,
    Double,
    Text,
    Bytes,
    Sequence,
    Tuple(usize),
}

impl Wanted {
    /// What is best for the type `T`, which says that it takes anything.
    pub(super) fn by<T>() -> Self {
        if typeid::of::<T>() == typeid::of::<serde_json::Value>() {
            Self::Json
        } else if type_name::<T>().starts_with("time::") {
            // Its text is not ISO 8601, but it takes its tuple in any format.
            Self::Tuple(0)
        } else {
            Self::Any
        }
    }
}

/// A value that holds no others, in one of serde's forms.
enum Form<'a, 'de> {
    Token(Token<'a, 'de>),
    Text(String),
    Wide(i128),
    Unsigned(u128),
    Numbers(Vec<i64>),
    Sequence(&'de [u8]),
}

impl<'a, 'de> Deserializer<'a, 'de, '_> {
    #[inline(never)]
    pub(super) fn convert<V: Visitor<'de>>(self, wanted: Wanted, visitor: V) -> Result<V::Value> {
        self.select(|_, value| {
            let Some(mut value) = value else { return visitor.visit_unit() };
            let form = value.form(wanted)?;
            let Deserializer { context, op, input, .. } = value;
            match form {
                Form::Token(Token::Boolean(value)) => visitor.visit_bool(value),
                Form::Token(Token::Int(value)) => visitor.visit_i32(value),
                Form::Token(Token::Long(value)) => visitor.visit_i64(value),
                Form::Token(Token::Float(value)) => visitor.visit_f32(value),
                Form::Token(Token::Double(value)) => visitor.visit_f64(value),
                Form::Token(Token::Bytes(bytes) | Token::Fixed(bytes)) => {
                    visitor.visit_borrowed_bytes(bytes)
                }
                Form::Token(Token::String(text)) => visitor.visit_borrowed_str(text),
                Form::Token(Token::Symbol(_, name)) => visitor.visit_str(name),
                Form::Token(Token::Array(items)) => Items::visit(context, items, input, visitor),
                Form::Token(Token::Record(record))
                    if wanted == Wanted::Unit && record.fields.is_empty() =>
                {
                    Fields::visit(context, record, input, |_| visitor.visit_unit())
                }
                Form::Token(Token::Record(record)) if matches!(wanted, Wanted::Tuple(_)) => {
                    if !record.is_in_order {
                        return Err(Encoder::invalid(
                            "a tuple can't take fields that the writer has in another order",
                        ));
                    }
                    Fields::visit(context, record, input, |fields| visitor.visit_seq(fields))
                }
                Form::Token(Token::Record(_) | Token::Map(_)) => {
                    Entries::visit(context, op, input, visitor)
                }
                Form::Token(_) => visitor.visit_unit(),
                Form::Text(text) => visitor.visit_string(text),
                Form::Wide(number) => match u64::try_from(number) {
                    Ok(number) => visitor.visit_u64(number),
                    Err(_) => visitor.visit_i128(number),
                },
                Form::Unsigned(number) => visitor.visit_u128(number),
                Form::Numbers(numbers) => numbers.into_deserializer().deserialize_any(visitor),
                Form::Sequence(bytes) => {
                    SeqDeserializer::new(bytes.iter().copied()).deserialize_any(visitor)
                }
            }
        })
    }

    /// Reads the value, whose branch is selected, if it holds no others. This part is not generic.
    #[inline(never)]
    fn form(&mut self, wanted: Wanted) -> Result<Form<'a, 'de>> {
        let Self { context, op, .. } = *self;
        let token = context.program.token(op, Checks::Logical, self.input)?;
        let (wanted, logical) = (self.settle(wanted, token), op.node.logical);
        if let Token::Bytes(bytes) | Token::Fixed(bytes) = token {
            self.input.allocate::<u8>(bytes.len())?;
        }
        if let (Token::Fixed(bytes), Wanted::Integer) = (token, wanted)
            && let Some((_, has_sign)) = wide_integer(context.layout(), op.node)
        {
            let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
            let is_signed = has_sign || i128::try_from(bits).is_ok();
            return Ok(if is_signed {
                Form::Wide(bits.cast_signed())
            } else {
                Form::Unsigned(bits)
            });
        }
        Ok(match (token, wanted, logical) {
            (Token::LossyString(bytes), ..) => Form::Text(String::from_utf8_lossy(bytes).into()),
            (Token::String(_), ..) => Form::Token(token),
            (_, Wanted::Text, Some(logical)) => Form::Text(text(logical, token)?),
            (
                Token::Bytes(_) | Token::Fixed(_),
                Wanted::Integer | Wanted::Float | Wanted::Double,
                Some(logical),
            ) => decimal_number(&text(logical, token)?, wanted)?,
            (Token::Int(count), Wanted::Tuple(_), Some(unit)) => time_tuple(count.into(), unit)?,
            (Token::Long(count), Wanted::Tuple(_), Some(unit)) => time_tuple(count, unit)?,
            (Token::Fixed(bytes), Wanted::Tuple(3), Some(Logical::Duration)) => {
                let Duration { months, days, millis } = Duration::from(bytes.as_chunks().0[0]);
                Form::Numbers([months, days, millis].map(i64::from).into())
            }
            (Token::Bytes(bytes) | Token::Fixed(bytes), Wanted::Sequence | Wanted::Tuple(_), _) => {
                Form::Sequence(bytes)
            }
            // serde's own visitors would round these with no word.
            (Token::Double(value), Wanted::Float, _) if !narrows_exactly(value) => {
                return Err(rounded(value, "f32"));
            }
            (Token::Int(value), Wanted::Float, _) if value as f32 as i64 != i64::from(value) => {
                return Err(rounded(value, "f32"));
            }
            (Token::Long(value), Wanted::Float, _) if value as f32 as i128 != value.into() => {
                return Err(rounded(value, "f32"));
            }
            (Token::Long(value), Wanted::Double, _) if value as f64 as i128 != value.into() => {
                return Err(rounded(value, "f64"));
            }
            _ => Form::Token(token),
        })
    }

    /// What to give a type that takes anything.
    fn settle(&self, wanted: Wanted, token: Token<'_, '_>) -> Wanted {
        let (context, has_logical) = (self.context, self.op.node.logical.is_some());
        let is_number = matches!(token, Token::Int(_) | Token::Long(_));
        let is_payload = matches!(token, Token::Bytes(_) | Token::Fixed(_));
        match wanted {
            Wanted::Any | Wanted::Json if has_logical && is_payload => Wanted::Text,
            Wanted::Json if is_payload => Wanted::Sequence,
            Wanted::Any if is_payload => {
                context.note(|seen| seen.open.bytes_as_sequence = true);
                if context.attempt.get().bytes_as_sequence { Wanted::Sequence } else { wanted }
            }
            Wanted::Any if has_logical && is_number => {
                context.note(|seen| seen.open.times_as_text = true);
                if context.attempt.get().times_as_text { Wanted::Text } else { wanted }
            }
            _ => wanted,
        }
    }

    /// Moves past a value that the Rust type has no use for.
    #[inline(never)]
    pub(super) fn ignore(self) -> Result<()> {
        let Self { context, op, input, is_selected } = self;
        match is_selected {
            true => context.program.validate_selected(op, input),
            false => context.program.validate(op, input),
        }
    }
}

fn text(logical: Logical, token: Token<'_, '_>) -> Result<String> {
    let mut text = Vec::new();
    logical::write(logical, token, &mut text)?;
    Ok(String::from_utf8(text).expect("a logical type's text is ASCII"))
}

/// A decimal as an integer if it is whole, or as the nearest float. Anything else stays its text, for
/// the visitor to refuse.
fn decimal_number<'a, 'de>(text: &str, wanted: Wanted) -> Result<Form<'a, 'de>> {
    let whole =
        text.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
    let number = match wanted {
        Wanted::Integer => {
            whole.map_or(text, |(whole, _)| whole).parse().ok().map(|number: i128| {
                i64::try_from(number)
                    .map_or(Form::Wide(number), |number| Form::Token(Token::Long(number)))
            })
        }
        _ => text.parse().ok().map(|number| Form::Token(Token::Double(number))),
    };
    Ok(number.unwrap_or_else(|| Form::Text(text.into())))
}

fn time_tuple<'a, 'de>(count: i64, unit: Logical) -> Result<Form<'a, 'de>> {
    let out_of_range = || {
        Encoder::invalid(format_args!(
            "the {unit} {count} is beyond the calendar; an integer can hold it"
        ))
    };
    tuples::from_count(count, unit).map(Form::Numbers).ok_or_else(out_of_range)
}

#[cold]
fn rounded(value: impl std::fmt::Debug, target: &str) -> Error {
    de::Error::custom(format_args!("{value:?} would be rounded as an `{target}`"))
}

/// What serde calls the value that `value` is about to read, or a null.
pub(super) fn unexpected(value: Option<&Deserializer<'_, '_, '_>>) -> Unexpected<'static> {
    match value.map(|value| value.op.node.shape) {
        None => Unexpected::Other("null"),
        Some(Shape::Array(_)) => Unexpected::Seq,
        Some(_) => Unexpected::Other("a value that has no fields"),
    }
}
