//! Comparing what two ways of reading one datum gave.

use avro_runtime::prelude::*;
use avro_runtime::row::Row;
use avro_runtime::value::Value;
use avro_runtime::{Error, ErrorKind, Result};

use crate::canonical;

/// A canonical value, or an error.
#[derive(Debug)]
pub struct Outcome(Result<Value>);

impl Outcome {
    pub fn of_value(value: Result<Value>) -> Self {
        Self(value.map(canonical).inspect_err(|error| check_printable(&error.to_string())))
    }

    pub fn of_row(row: Result<Row<'_>>) -> Self {
        Self::of_value(row.map(|row| row.root().to_value()))
    }

    /// Whatever was decoded must encode, and decode again. Only a decimal of too many digits is read
    /// and not written.
    pub fn of_typed<T: Encode>(value: Result<T>) -> Self {
        Self::of_value(value.and_then(|value| {
            Value::from_typed(&value).inspect_err(|error| assert!(is_too_wide(error), "{error}"))
        }))
    }

    pub fn is_ok(&self) -> bool {
        self.0.is_ok()
    }

    pub fn is_past_limit(&self) -> bool {
        self.0.as_ref().is_err_and(|error| error.kind() == ErrorKind::Limit)
    }

    /// How much memory a datum takes depends on the Rust type, so this agrees with anything.
    pub fn is_out_of_memory(&self) -> bool {
        self.0.as_ref().is_err_and(|error| error.to_string().contains("Limits::datum_memory"))
    }

    /// A `Value` holds a decimal of more digits than its precision, and not every Rust type does.
    fn depends_on_the_type(&self) -> bool {
        self.is_out_of_memory() || self.0.as_ref().is_err_and(is_too_wide)
    }

    /// The same value, or the same kind of error at the same byte.
    #[track_caller]
    pub fn assert_agrees(&self, other: &Self) {
        let verdict = |error: &Error| (error.kind(), error.offset());
        let agrees = self.0.as_ref().map_err(verdict) == other.0.as_ref().map_err(verdict);
        assert!(
            agrees || self.depends_on_the_type() || other.depends_on_the_type(),
            "{self:?}\n{other:?}"
        );
    }

    /// For a list of records that ends at its first error.
    #[track_caller]
    pub fn assert_all_agree(ones: &[Self], others: &[Self]) {
        for (one, other) in ones.iter().zip(others) {
            one.assert_agrees(other);
        }
        if !ones.iter().chain(others).any(Self::depends_on_the_type) {
            assert_eq!(ones.len(), others.len(), "{:?}\n{:?}", ones.last(), others.last());
        }
    }
}

/// Whether the error is about a decimal of more digits than its precision.
pub fn is_too_wide(error: &Error) -> bool {
    ["can hold it", "too many digits", "more than 38 digits"]
        .iter()
        .any(|words| error.to_string().contains(words))
}

/// A message must say something, and be safe to show in a terminal.
#[track_caller]
pub fn check_printable(text: &str) {
    let is_raw = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
    assert!(!text.is_empty() && !text.contains(is_raw), "{text:?}");
}
