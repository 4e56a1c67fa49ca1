//! Maps with keys of any type, which Iceberg stores as arrays of records with a key and a value.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use avro_idl::schema::{FieldBuilder, Json, RecordBuilder, TypeBuilder};

use super::map::Entries;
use super::marker::{Nullable, kind};
use super::proof::Satisfies;
use super::{DecodeAs, EncodeAs, Field, Marker, ReadMode, unfilled};
use crate::describe::{Describer, Description};
use crate::wire::{Decoder, Encoder};
use crate::{Avro, Result};

/// Asks for a map as an `EntryArray` with these field ids.
pub struct AsEntries<const KEY: i32, const VALUE: i32>;

/// An array of [`Entry`] that has the logical type `map`.
pub struct EntryArray<K, V, const KEY: i32, const VALUE: i32>(PhantomData<(K, V)>);

/// A record of a `key` and a `value` with these field ids, under the name that Iceberg gives it.
pub struct Entry<K, V, const KEY: i32, const VALUE: i32>(PhantomData<(K, V)>);

impl<K: Marker, V: Marker, const KEY: i32, const VALUE: i32> Marker
    for EntryArray<K, V, KEY, VALUE>
{
    const KIND: u64 = kind("array", &[]);

    fn describe(describer: &mut Describer, namespace: &str) -> Description {
        let entry = Entry::<K, V, KEY, VALUE>::describe(describer, namespace);
        TypeBuilder::array(entry).property("logicalType", "map").into()
    }

    fn label() -> String {
        format!("array_{}", Entry::<K, V, KEY, VALUE>::label())
    }
}

impl<K: Marker, V: Marker, const KEY: i32, const VALUE: i32> Marker for Entry<K, V, KEY, VALUE> {
    const KIND: u64 = kind("entry", &[KEY as u64, VALUE as u64]);
    const EMPTY: bool = K::EMPTY && V::EMPTY;

    fn describe(describer: &mut Describer, namespace: &str) -> Description {
        let field = |name, ty: Description, id| {
            let default = ty.is_option.then_some(Json::Null);
            let field = FieldBuilder::new(name, ty).property("field-id", id);
            default.into_iter().fold(field, FieldBuilder::default)
        };
        let key = field("key", K::describe(describer, namespace), KEY);
        let value = field("value", V::describe(describer, namespace), VALUE);
        TypeBuilder::from(RecordBuilder::new(Self::label()).fields([key, value])).into()
    }

    fn label() -> String {
        format!("k{KEY}_v{VALUE}")
    }
}

impl<'de, MK, MV, K, V, const KEY: i32, const VALUE: i32> DecodeAs<'de, Entry<MK, MV, KEY, VALUE>>
    for (K, V)
where
    MK: Marker,
    MV: Marker,
    K: DecodeAs<'de, MK>,
    V: DecodeAs<'de, MV>,
{
    #[inline]
    fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        let (key_field, value_field) = (|| Field::<MK>::new("key"), || Field::<MV>::new("value"));
        let entry = if R::SAME_SCHEMA {
            input.enter_record(MK::EMPTY && MV::EMPTY, 2)?;
            (input.field(key_field())?, input.field(value_field())?)
        } else {
            let (mut steps, mut key, mut value) = (mode.steps(input)?, None, None);
            while let Some(field) = steps.next_field(input)? {
                match field {
                    0 => steps.fill(key_field(), &mut key, input)?,
                    _ => steps.fill(value_field(), &mut value, input)?,
                }
            }
            key.zip(value).unwrap_or_else(|| unfilled())
        };
        input.leave();
        Ok(entry)
    }
}

#[inline]
fn encode_entries<'v, MK: Marker, MV: Marker, K: EncodeAs<MK> + 'v, V: EncodeAs<MV> + 'v>(
    entries: impl ExactSizeIterator<Item = (&'v K, &'v V)>,
    out: &mut Encoder<'v, '_>,
) -> Result<()> {
    let are_empty = MK::EMPTY && MV::EMPTY;
    out.block(are_empty, entries.len(), |out| {
        for (index, (key, value)) in entries.enumerate() {
            out.enter_record(are_empty, 2)
                .and_then(|()| out.field(Field::<MK>::new("key"), key))
                .and_then(|()| out.field(Field::<MV>::new("value"), value))
                .map_err(|error| error.in_item(index))?;
            out.leave();
        }
        Ok(())
    })
}

#[inline]
fn decode_entries<'de, M: Marker, K, V, T: Entries<K, V> + Default>(
    mode: impl ReadMode,
    input: &mut Decoder<'de, '_>,
) -> Result<T>
where
    (K, V): DecodeAs<'de, M>,
{
    let (mode, are_empty) = mode.items::<M>();
    let (mut entries, mut index) = (T::default(), 0);
    input.blocks(are_empty, |input, count| {
        entries.reserve(count, input)?;
        for _ in 0..count {
            let (key, value) = mode.read::<M, _>(input).map_err(|error| error.in_item(index))?;
            entries.add(key, value);
            index += 1;
        }
        Ok(())
    })?;
    Ok(entries)
}

macro_rules! entry_array {
    ([$($hasher:ident)?] $rust:ty, K: [$($bounds:tt)*], |$map:ident| $entries:expr) => {
        impl<K: Avro, V: Avro, $($hasher,)? const KEY: i32, const VALUE: i32>
            Satisfies<AsEntries<KEY, VALUE>> for $rust
        {
            type Marker = EntryArray<K::Marker, V::Marker, KEY, VALUE>;
        }

        impl<MK: Marker, MV: Marker, K, V, $($hasher,)? const KEY: i32, const VALUE: i32>
            EncodeAs<EntryArray<MK, MV, KEY, VALUE>> for $rust
        where
            K: EncodeAs<MK>,
            V: EncodeAs<MV>,
        {
            #[inline]
            fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
                let $map = self;
                encode_entries::<MK, MV, K, V>($entries, out)
            }
        }

        impl<'de, MK: Marker, MV: Marker, K, V, $($hasher,)? const KEY: i32, const VALUE: i32>
            DecodeAs<'de, EntryArray<MK, MV, KEY, VALUE>> for $rust
        where
            K: DecodeAs<'de, MK> + $($bounds)*,
            V: DecodeAs<'de, MV>,
            $($hasher: BuildHasher + Default,)?
        {
            #[inline]
            fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
                decode_entries::<Entry<MK, MV, KEY, VALUE>, K, V, Self>(mode, input)
            }
        }
    };
}

entry_array!([S] HashMap<K, V, S>, K: [Eq + Hash], |map| map.iter());
entry_array!([] BTreeMap<K, V>, K: [Ord], |map| map.iter());
entry_array!([] Vec<(K, V)>, K: [], |map| map.iter().map(|(key, value)| (key, value)));

impl<T, const KEY: i32, const VALUE: i32> Satisfies<AsEntries<KEY, VALUE>> for Option<T>
where
    T: Satisfies<AsEntries<KEY, VALUE>>,
{
    type Marker = Nullable<T::Marker, 0>;
}
