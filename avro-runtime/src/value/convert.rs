//! Makes a [`Value`] of Rust values, and finds the parts of one.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::{Reader, Value};
use crate::{DecodeOwned, Encode, Error, Result};

impl Value {
    /// Makes a record of these fields.
    ///
    /// ```
    /// use avro_runtime::value::Value;
    ///
    /// let mut order = Value::record([("id", 7_i64.into()), ("tags", vec!["gift"].into())]);
    /// order["id"] = 8_i64.into();
    /// assert_eq!(order["tags"][0], "gift".into());
    /// assert_eq!(order.to_string(), r#"{"id": 8, "tags": ["gift"]}"#);
    /// ```
    pub fn record<N: Into<Arc<str>>>(fields: impl IntoIterator<Item = (N, Self)>) -> Self {
        Self::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// Converts a value of a generated or derived type. The result has the schema `T::schema()`.
    ///
    /// # Errors
    /// If the value can't be encoded.
    pub fn from_typed<T: Encode + ?Sized>(typed: &T) -> Result<Self> {
        Reader::new(T::try_schema()?).decode(&typed.encode_to_vec()?).map_err(Error::unplaced)
    }

    /// Converts this value to a generated or derived type.
    ///
    /// # Errors
    /// If this is no value of `T::schema()`. For a value of another schema, encode it with that one
    /// and read it with a [`Resolver`](crate::Resolver).
    pub fn to_typed<T: DecodeOwned>(&self) -> Result<T> {
        T::decode(&self.encode_to_vec(T::try_schema()?)?).map_err(Error::unplaced)
    }

    fn unwrapped_mut(&mut self) -> &mut Self {
        match self {
            Self::Union(_, value) => value,
            _ => self,
        }
    }
}

macro_rules! from {
    ($($rust:ty => $variant:ident,)*) => {$(
        impl From<$rust> for Value {
            fn from(value: $rust) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

from! {
    bool => Boolean,
    i32 => Int,
    i64 => Long,
    f32 => Float,
    f64 => Double,
    &str => String,
    String => String,
    &[u8] => Bytes,
    Vec<u8> => Bytes,
}

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::Null
    }
}

/// Gives a null or the value itself, with no [`Value::Union`] around it. Writing finds the branch.
impl<T> From<Option<T>> for Value
where
    Self: From<T>,
{
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Self::from)
    }
}

impl<T> From<Vec<T>> for Value
where
    Self: From<T>,
{
    fn from(items: Vec<T>) -> Self {
        Self::Array(items.into_iter().map(Self::from).collect())
    }
}

/// Finds a record's field or a map's entry, as [`Value::get`] does.
///
/// # Panics
/// If there is none.
impl Index<&str> for Value {
    type Output = Self;

    #[track_caller]
    fn index(&self, name: &str) -> &Self {
        let Some(value) = self.get(name) else { panic!("the value has no field or key {name:?}") };
        value
    }
}

/// Gives the place of a record's field or a map's entry. If that holds a [`Value::Union`], the
/// union is replaced as a whole, so that the new value may be of another branch.
///
/// # Panics
/// If there is none.
impl IndexMut<&str> for Value {
    #[track_caller]
    fn index_mut(&mut self, name: &str) -> &mut Self {
        let found = match self.unwrapped_mut() {
            Self::Record(fields) => {
                fields.iter_mut().find(|(key, _)| **key == *name).map(|(_, value)| value)
            }
            Self::Map(entries) => {
                entries.iter_mut().rfind(|(key, _)| key == name).map(|(_, value)| value)
            }
            _ => None,
        };
        let Some(value) = found else { panic!("the value has no field or key {name:?}") };
        value
    }
}

/// Finds an array's item, looking through unions.
///
/// # Panics
/// If this is no array, or it has no such item.
impl Index<usize> for Value {
    type Output = Self;

    #[track_caller]
    fn index(&self, index: usize) -> &Self {
        let Self::Array(items) = self.unwrapped() else { panic!("the value is no array") };
        items[index].unwrapped()
    }
}

/// Gives the place of an array's item. If that holds a [`Value::Union`], it is replaced as a whole.
///
/// # Panics
/// If this is no array, or it has no such item.
impl IndexMut<usize> for Value {
    #[track_caller]
    fn index_mut(&mut self, index: usize) -> &mut Self {
        let Self::Array(items) = self.unwrapped_mut() else { panic!("the value is no array") };
        &mut items[index]
    }
}
