//! Maps: hashed, ordered, and lists of pairs. Of two entries with one key a map keeps the last.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};

use super::marker::{self, Map};
use super::{DecodeAs, EncodeAs, Marker, ReadMode, SameSchema, array, default_markers, read_anew};
use crate::wire::{Decoder, Encoder};
use crate::{Avro, Error, Result};

default_markers! {
    [K: Key, V: Avro, S] for HashMap<K, V, S> => Map<V::Marker>;
    [K: Key, V: Avro] for BTreeMap<K, V> => Map<V::Marker>;
    [K: Key, V: Avro] for Vec<(K, V)> => Map<V::Marker>;
}

/// A Rust type that is written as a string.
#[diagnostic::on_unimplemented(
    message = "the keys of an Avro map are strings, and `{Self}` is none"
)]
pub trait Key: EncodeAs<marker::String> {}

impl<K: EncodeAs<marker::String>> Key for K {}

/// Adds the entry's key to the path of `error`.
#[cold]
#[inline(never)]
fn add_key_to_path(key: &impl Key, error: Error) -> Error {
    let (mut bytes, limits) = (Vec::new(), &crate::Limits::DEFAULT);
    let mut out = Encoder::new(&mut bytes, limits);
    if key.encode_as(&mut out).is_ok() {
        out.commit();
    }
    error.in_entry(Decoder::new(&bytes, limits).str().unwrap_or_default())
}

#[inline(always)]
pub(super) fn encode_entries<'v, M: Marker, K: Key + 'v, V: EncodeAs<M> + 'v>(
    entries: impl ExactSizeIterator<Item = (&'v K, &'v V)>,
    out: &mut Encoder<'v, '_>,
) -> Result<()> {
    out.block(
        false,
        entries.len(),
        #[inline(always)]
        |out| {
            for (key, value) in entries {
                key.encode_as(out)?;
                out.write(value).map_err(|error| add_key_to_path(key, error))?;
            }
            Ok(())
        },
    )
}

impl<M: Marker, K: Key, V: EncodeAs<M>, S> EncodeAs<Map<M>> for HashMap<K, V, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
        encode_entries::<M, K, V>(self.iter(), out)
    }
}

impl<M: Marker, K: Key, V: EncodeAs<M>> EncodeAs<Map<M>> for BTreeMap<K, V> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
        encode_entries::<M, K, V>(self.iter(), out)
    }
}

impl<M: Marker, K: Key, V: EncodeAs<M>> EncodeAs<Map<M>> for Vec<(K, V)> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
        encode_entries::<M, K, V>(self.iter().map(|(key, value)| (key, value)), out)
    }
}

/// What a map's entries are read into.
pub(super) trait Entries<K, V> {
    fn reserve(&mut self, count: usize, input: &mut Decoder<'_, '_>) -> Result<()>;
    fn add(&mut self, key: K, value: V);
}

impl<K: Eq + Hash, V, S: BuildHasher> Entries<K, V> for HashMap<K, V, S> {
    #[inline(always)]
    fn reserve(&mut self, count: usize, input: &mut Decoder<'_, '_>) -> Result<()> {
        // A table is between half and seven eighths full.
        input.allocate::<[(K, V); 2]>(count)?;
        self.reserve(array::room_for::<(K, V)>(count));
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, key: K, value: V) {
        self.insert(key, value);
    }
}

impl<K: Ord, V> Entries<K, V> for BTreeMap<K, V> {
    #[inline(always)]
    fn reserve(&mut self, count: usize, input: &mut Decoder<'_, '_>) -> Result<()> {
        // Nodes are at least half full, and the first has room for eleven entries.
        input.allocate::<(K, V)>(count.saturating_mul(2).max(if self.is_empty() { 11 } else { 0 }))
    }

    #[inline(always)]
    fn add(&mut self, key: K, value: V) {
        self.insert(key, value);
    }
}

impl<K, V> Entries<K, V> for Vec<(K, V)> {
    #[inline(always)]
    fn reserve(&mut self, count: usize, input: &mut Decoder<'_, '_>) -> Result<()> {
        array::reserve(self, count, input)
    }

    #[inline(always)]
    fn add(&mut self, key: K, value: V) {
        self.push((key, value));
    }
}

/// With `REUSE`, keys and values are read over spare ones.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn decode_entries<'de, const REUSE: bool, M, K, V>(
    entries: &mut impl Entries<K, V>,
    mode: impl ReadMode,
    input: &mut Decoder<'de, '_>,
) -> Result<()>
where
    M: Marker,
    K: Key + DecodeAs<'de, marker::String>,
    V: DecodeAs<'de, M>,
{
    let (mode, _) = mode.items::<M>();
    input.blocks(
        false,
        #[inline(always)]
        |input, count| {
            entries.reserve(count, input)?;
            for _ in 0..count {
                let key = if REUSE {
                    read_anew(SameSchema::START, input)
                } else {
                    SameSchema::START.read(input)
                }?;
                let value = if REUSE { read_anew(mode, input) } else { mode.read(input) };
                match value {
                    Ok(value) => entries.add(key, value),
                    Err(error) => return Err(add_key_to_path(&key, error)),
                }
            }
            Ok(())
        },
    )
}

macro_rules! decode_map {
    ([$($generics:tt)*] $rust:ty, K: [$($bounds:tt)*], |$old:ident| $drain:expr) => {
        impl<'de, M, K, V, $($generics)*> DecodeAs<'de, Map<M>> for $rust
        where
            M: Marker,
            K: Key + DecodeAs<'de, marker::String> + $($bounds)*,
            V: DecodeAs<'de, M>,
        {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
                let mut entries = Self::default();
                decode_entries::<false, M, K, V>(&mut entries, mode, input)?;
                Ok(entries)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode_into<R: ReadMode>(&mut self, mode: R, input: &mut Decoder<'de, '_>) -> Result<()> {
                let $old = &mut *self;
                for (key, value) in $drain {
                    value.recycle();
                    key.recycle();
                }
                decode_entries::<true, M, K, V>(self, mode, input)
            }
        }
    };
}

decode_map!([S: BuildHasher + Default] HashMap<K, V, S>, K: [Eq + Hash], |old| old.drain());
decode_map!([] BTreeMap<K, V>, K: [Ord], |old| std::mem::take(old));
decode_map!([] Vec<(K, V)>, K: [], |old| old.drain(..).rev());
