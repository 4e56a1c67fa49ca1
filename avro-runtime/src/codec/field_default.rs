//! Encodes the default of a derived type's field, for its schema.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Display;

use super::{EncodeAs, Marker};
use crate::describe::FieldDescription;
use crate::wire::Encoder;
use crate::{Limits, Result};

/// A type whose `Default` is written as one zero byte: a count of no items, or the branch of null.
pub trait EmptyByDefault: Default {}

impl<T> EmptyByDefault for Option<T> {}
impl<T> EmptyByDefault for Vec<T> {}
impl<T> EmptyByDefault for VecDeque<T> {}
impl<T> EmptyByDefault for BTreeSet<T> {}
impl<K, V> EmptyByDefault for BTreeMap<K, V> {}
impl<T, S: Default> EmptyByDefault for HashSet<T, S> {}
impl<K, V, S: Default> EmptyByDefault for HashMap<K, V, S> {}

impl FieldDescription<'_> {
    pub fn with_default<M: Marker, T: EncodeAs<M>>(self, value: &T) -> Self {
        let mut bytes = Vec::new();
        let mut out = Encoder::new(&mut bytes, &Limits::DEFAULT);
        let encoded = out.write_inlined(value).map(|()| drop(out.commit()));
        self.with_encoded_default(encoded.map(|()| bytes))
    }

    /// Gives a collection or an `Option` its default, with no bound on what it could hold.
    pub fn with_empty_default<T: EmptyByDefault>(self) -> Self {
        self.with_encoded_default(Ok(vec![0]))
    }

    /// As [`Self::with_default`], for the outcome of the user's conversion.
    pub fn with_converted_default<M: Marker, T: EncodeAs<M>>(
        self,
        value: Result<T, impl Display>,
    ) -> Self {
        match value {
            Ok(value) => self.with_default(&value),
            Err(why) => self.with_encoded_default(Err(Encoder::invalid(why))),
        }
    }
}
