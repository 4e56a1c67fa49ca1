//! The map and the set of the crate `indexmap`, which keep the order of the data.

use std::hash::{BuildHasher, Hash};

use indexmap::{IndexMap, IndexSet};

use super::array::{decode_set, encode_each, room_for};
use super::field_default::EmptyByDefault;
use super::map::{Entries, Key, decode_entries, encode_entries};
use super::marker::{self, Array, Map};
use super::{DecodeAs, EncodeAs, Marker, ReadMode, default_markers};
use crate::wire::{Decoder, Encoder};
use crate::{Avro, Result};

default_markers! {
    [K: Key, V: Avro, S] for IndexMap<K, V, S> => Map<V::Marker>;
    [T: Avro, S] for IndexSet<T, S> => Array<T::Marker>;
}

impl<K, V, S: Default> EmptyByDefault for IndexMap<K, V, S> {}
impl<T, S: Default> EmptyByDefault for IndexSet<T, S> {}

impl<K: Eq + Hash, V, S: BuildHasher> Entries<K, V> for IndexMap<K, V, S> {
    #[inline(always)]
    fn reserve(&mut self, count: usize, input: &mut Decoder<'_, '_>) -> Result<()> {
        // An entry has its hash, and a place in a table that is at least half full.
        input.allocate::<(K, V, [usize; 3])>(count)?;
        self.reserve(room_for::<(K, V, [usize; 3])>(count));
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, key: K, value: V) {
        self.insert(key, value);
    }
}

impl<M: Marker, K: Key, V: EncodeAs<M>, S> EncodeAs<Map<M>> for IndexMap<K, V, S> {
    #[inline]
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
        encode_entries::<M, K, V>(self.iter(), out)
    }
}

impl<'de, M: Marker, K, V, S> DecodeAs<'de, Map<M>> for IndexMap<K, V, S>
where
    K: Key + DecodeAs<'de, marker::String> + Eq + Hash,
    V: DecodeAs<'de, M>,
    S: BuildHasher + Default,
{
    #[inline]
    fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        let mut entries = Self::default();
        decode_entries::<false, M, K, V>(&mut entries, mode, input)?;
        Ok(entries)
    }

    #[inline]
    fn decode_into<R: ReadMode>(&mut self, mode: R, input: &mut Decoder<'de, '_>) -> Result<()> {
        for (key, value) in self.drain(..).rev() {
            value.recycle();
            key.recycle();
        }
        decode_entries::<true, M, K, V>(self, mode, input)
    }
}

impl<M: Marker, T: EncodeAs<M>, S> EncodeAs<Array<M>> for IndexSet<T, S> {
    #[inline]
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
        out.block(M::EMPTY, self.len(), |out| encode_each::<M, T>(self, out))
    }
}

impl<'de, M: Marker, T, S> DecodeAs<'de, Array<M>> for IndexSet<T, S>
where
    T: DecodeAs<'de, M> + Eq + Hash,
    S: BuildHasher + Default,
{
    #[inline]
    fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        let mut set = Self::default();
        decode_set::<M, T>(mode, input, |item| set.insert(item))?;
        Ok(set)
    }
}
