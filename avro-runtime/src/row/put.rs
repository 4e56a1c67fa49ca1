//! Which Rust values a [`FieldWriter`] takes.

use std::sync::Arc;
use std::time::SystemTime;

use avro_idl::ir::Logical;
use avro_idl::logical::Meaning;

use super::cells::Cell;
use super::{Content, Field, FieldWriter, Row};
use crate::Result;
use crate::logical::{self, BigDecimal, Decimal, Duration, Uuid, units, wire};
use crate::program::{Scalar, Shape};
use crate::value::Value;
use crate::wire::Encoder;

/// A Rust value that can be [put](FieldWriter::put) in a field. It is written as any type that holds
/// it with nothing lost.
///
/// | Rust | is written as |
/// | --- | --- |
/// | `()`, `None` | a `null` |
/// | `bool` | a `boolean` |
/// | `i32`, `i64` | an `int` or a `long`, also under a date or a time; a `float` or a `double` |
/// | `f32`, `f64` | a `float` or a `double` |
/// | `str`, `String` | a `string`, or the symbol of an enum |
/// | `[u8]`, `[u8; N]`, `Vec<u8>` | a `bytes` or a fixed |
/// | the types of [`logical`] | the logical type of that meaning, in any unit or scale |
/// | `SystemTime`, and with their features the types of chrono, jiff, time and rust_decimal | the same; a time that is finer than the unit is rounded toward the past |
/// | [`Value`] | its type, as by [`Value::encode`] |
/// | [`Field`], [`Row`] | any type of the same meaning; a record's fields go by their names |
pub trait ToField {
    /// Writes this as the next value of `fields`.
    fn put_in(&self, fields: &mut FieldWriter<'_, '_>) -> Result<()>;
}

macro_rules! to_scalars {
    ($($(#[$meta:meta])* $([$($generics:tt)*])? for $rust:ty: |$value:pat_param| $scalar:expr;)*) => {$(
        $(#[$meta])*
        impl<$($($generics)*)?> ToField for $rust {
            #[inline(always)]
            fn put_in(&self, fields: &mut FieldWriter<'_, '_>) -> Result<()> {
                let $value = self;
                fields.scalar($scalar)
            }
        }
    )*};
}

to_scalars! {
    for (): |()| Scalar::Null;
    for bool: |value| Scalar::Boolean(*value);
    for i32: |value| Scalar::Int(*value);
    for i64: |value| Scalar::Long(*value);
    for f32: |value| Scalar::Float(*value);
    for f64: |value| Scalar::Double(*value);
    for str: |text| Scalar::String(text);
    for String: |text| Scalar::String(text);
    for [u8]: |bytes| Scalar::Bytes(bytes);
    for Vec<u8>: |bytes| Scalar::Bytes(bytes);
    [const N: usize] for [u8; N]: |bytes| Scalar::Bytes(bytes);
    for Uuid: |uuid| Scalar::Uuid(*uuid);
    for Duration: |duration| Scalar::Duration(*duration);
    for BigDecimal: |value| Scalar::BigDecimal(value);
    [const P: u32, const S: u32] for Decimal<P, S>: |value| Scalar::Decimal(value.unscaled(), S);
    #[cfg(feature = "rust_decimal")]
    for rust_decimal::Decimal: |value| Scalar::Decimal(value.mantissa(), value.scale());
}

macro_rules! to_counts {
    ($($name:ident)*) => {
        to_scalars!($(for logical::$name: |count| Scalar::Count(Logical::$name, count.0.into());)*);
    };
}

to_counts!(Date TimeMillis TimeMicros TimestampMillis TimestampMicros TimestampNanos);
to_counts!(LocalTimestampMillis LocalTimestampMicros LocalTimestampNanos);

/// Calls a macro with the dates and times of other crates, and what each stands for.
macro_rules! with_foreign_times {
    ($implement:ident) => {
        $implement! {
            SystemTime: Meaning::Instant(9);
            #[cfg(feature = "chrono")] chrono::NaiveDate: Meaning::Date;
            #[cfg(feature = "chrono")] chrono::NaiveTime: Meaning::TimeOfDay(9);
            #[cfg(feature = "chrono")] chrono::DateTime<chrono::Utc>: Meaning::Instant(9);
            #[cfg(feature = "chrono")] chrono::NaiveDateTime: Meaning::LocalDateTime(9);
            #[cfg(feature = "jiff")] jiff::civil::Date: Meaning::Date;
            #[cfg(feature = "jiff")] jiff::civil::Time: Meaning::TimeOfDay(9);
            #[cfg(feature = "jiff")] jiff::Timestamp: Meaning::Instant(9);
            #[cfg(feature = "jiff")] jiff::civil::DateTime: Meaning::LocalDateTime(9);
            #[cfg(feature = "time")] time::Date: Meaning::Date;
            #[cfg(feature = "time")] time::Time: Meaning::TimeOfDay(9);
            #[cfg(feature = "time")] time::OffsetDateTime: Meaning::Instant(9);
            #[cfg(feature = "time")] time::UtcDateTime: Meaning::Instant(9);
            #[cfg(feature = "time")] time::PrimitiveDateTime: Meaning::LocalDateTime(9);
        }
    };
}
pub(super) use with_foreign_times;

macro_rules! to_foreign_times {
    ($($(#[$meta:meta])* $rust:ty: $meaning:expr;)*) => {
        // A time with no count of nanoseconds is out of the range of every type.
        to_scalars!($($(#[$meta])* for $rust: |time| Scalar::Nanos($meaning, units::to_nanos(time).unwrap_or(i128::MAX));)*);
    };
}

with_foreign_times!(to_foreign_times);

impl<T: ToField + ?Sized> ToField for &T {
    #[inline(always)]
    fn put_in(&self, fields: &mut FieldWriter<'_, '_>) -> Result<()> {
        T::put_in(self, fields)
    }
}

impl<T: ToField> ToField for Option<T> {
    #[inline(always)]
    fn put_in(&self, fields: &mut FieldWriter<'_, '_>) -> Result<()> {
        match self {
            Some(value) => value.put_in(fields),
            None => fields.scalar(Scalar::Null),
        }
    }
}

impl ToField for Value {
    fn put_in(&self, fields: &mut FieldWriter<'_, '_>) -> Result<()> {
        fields.with_next(|fields, node| self.write(fields.layout, node, fields.out))
    }
}

impl ToField for Row<'_> {
    fn put_in(&self, fields: &mut FieldWriter<'_, '_>) -> Result<()> {
        self.root().put_in(fields)
    }
}

impl ToField for Field<'_> {
    fn put_in(&self, fields: &mut FieldWriter<'_, '_>) -> Result<()> {
        // A union is matched by the name of the branch, and failing that by the value.
        let same_branch = self.branch.and_then(|_| {
            let (layout, name) = (fields.layout, self.source.layout.branch_name(*self.node));
            layout.branches(*fields.peek()).position(|branch| layout.branch_name(branch) == name)
        });
        match same_branch {
            Some(index) => fields.branch(index, |fields| self.put_content(fields)),
            None => self.put_content(fields),
        }
    }
}

impl Field<'_> {
    #[inline(always)]
    fn put_content(self, fields: &mut FieldWriter<'_, '_>) -> Result<()> {
        match (self.content(), self.node.logical) {
            (Content::Null, _) => fields.scalar(Scalar::Null),
            (Content::Boolean(value), _) => fields.scalar(Scalar::Boolean(value)),
            (Content::Int(value), None) => fields.scalar(Scalar::Int(value)),
            (Content::Long(value), None) => fields.scalar(Scalar::Long(value)),
            (Content::Float(value), _) => fields.scalar(Scalar::Float(value)),
            (Content::Double(value), _) => fields.scalar(Scalar::Double(value)),
            (Content::Bytes(bytes) | Content::Fixed(bytes), None) => {
                fields.scalar(Scalar::Bytes(bytes))
            }
            (Content::String(text) | Content::Enum(text), _) => fields.scalar(Scalar::String(text)),
            (Content::Array(mut items), _) => {
                fields.array(items.len(), |fields| items.try_for_each(|item| fields.put(item)))
            }
            (Content::Map(mut entries), _) => fields.map(entries.len(), |fields| {
                entries
                    .try_for_each(|(key, value)| fields.key(key).and_then(|()| fields.put(value)))
            }),
            (Content::Record(_), _) => {
                fields.named_record(|fields, names| self.put_fields(names, fields))
            }
            (_, Some(logical)) => self.put_logical(logical, fields),
        }
    }

    /// Writes what the value stands for, since the target may have another unit or scale.
    fn put_logical(self, logical: Logical, fields: &mut FieldWriter<'_, '_>) -> Result<()> {
        match (self.cell, logical) {
            (Cell::Int(count), _) => fields.scalar(Scalar::Count(logical, count.into())),
            (Cell::Long(count), _) => fields.scalar(Scalar::Count(logical, count)),
            (_, Logical::Uuid) => fields.put(self.to::<Uuid>()?),
            (_, Logical::Duration) => fields.put(self.to::<Duration>()?),
            (Cell::Bytes(bytes), Logical::Decimal { scale, .. }) if bytes.len() <= 16 => {
                fields.scalar(Scalar::Decimal(wire::read_unscaled(bytes)?, scale))
            }
            _ => fields.put(self.to::<BigDecimal>()?),
        }
    }

    /// Writes this record's fields as all fields of the record that is open, which has these `names`.
    fn put_fields(self, names: &[Arc<str>], fields: &mut FieldWriter<'_, '_>) -> Result<()> {
        let (layout, Shape::Record(key), false) =
            (self.source.layout, self.node.shape, self.is_null())
        else {
            return Err(Encoder::invalid("expected a record"));
        };
        let own_names = &layout.record(key).members.names;
        for (at, name) in names.iter().enumerate() {
            let is_in_place = own_names.get(at).is_some_and(|own| Arc::ptr_eq(own, name));
            let position = if is_in_place { Some(at) } else { layout.position(key, name) };
            let missing = || Encoder::invalid("the field is missing").in_field(name);
            fields.put(self.record_field(key, position.ok_or_else(missing)?))?;
        }
        // Each of the target's fields is there, so any more are ones that it would drop.
        let has_more = own_names.len() > names.len();
        match has_more.then(|| own_names.iter().find(|own| !names.contains(own))).flatten() {
            Some(extra) => Err(Encoder::invalid("the schema has no such field").in_field(extra)),
            None => Ok(()),
        }
    }
}
