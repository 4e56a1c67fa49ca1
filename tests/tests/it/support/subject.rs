//! A generated type and its twin behind function pointers, so that one test serves many types.

use std::fmt::Debug;

use avro_runtime::prelude::*;
use avro_runtime::{ResolveOptions, Resolver, Result, Schema};

/// A decoded value.
#[derive(Debug)]
pub(crate) struct Seen {
    /// The `Debug` text of its owned form.
    pub(crate) debug: String,
    /// The value, encoded again.
    pub(crate) datum: Vec<u8>,
}

/// The outcome of each way to decode, with the way's name.
pub(crate) type Outcomes = [(&'static str, Result<Seen>); 3];

/// Decodes a datum of the type's own schema. In place, the value was the first datum before.
pub(crate) struct Plain {
    pub(crate) schema: &'static Schema,
    pub(crate) decode: fn(&[u8], &[u8]) -> Outcomes,
}

/// As [`Plain`], for a datum of the given writer's schema.
pub(crate) struct Resolving {
    pub(crate) schema: &'static Schema,
    pub(crate) decode: fn(&Schema, ResolveOptions, &[u8], &[u8]) -> Outcomes,
}

macro_rules! plain {
    ($owned:ty, $twin:ty) => {
        $crate::support::Plain {
            schema: <$owned as avro_runtime::Avro>::schema(),
            decode: |old, datum| {
                let twin = <$twin as avro_runtime::Decode>::decode(datum);
                $crate::support::decode_plain::<$owned, _>(old, datum, twin)
            },
        }
    };
}

macro_rules! resolving {
    ($owned:ty, $twin:ty) => {
        $crate::support::Resolving {
            schema: <$owned as avro_runtime::Avro>::schema(),
            decode: |writer, options, old, datum| {
                let resolver = avro_runtime::Resolver::<$twin>::with_options(writer, options);
                let twin = resolver.and_then(|resolver| resolver.decode(datum));
                $crate::support::decode_resolving::<$owned, _>(writer, options, old, datum, twin)
            },
        }
    };
}

pub(crate) fn decode_plain<T, Twin>(old: &[u8], datum: &[u8], twin: Result<Twin>) -> Outcomes
where
    T: DecodeOwned + Encode + Debug + From<Twin>,
    Twin: Encode,
{
    let mut value = T::decode(old).unwrap();
    outcomes(T::decode(datum), value.decode_in_place(datum).map(|()| value), twin)
}

pub(crate) fn decode_resolving<T, Twin>(
    writer: &Schema,
    options: ResolveOptions,
    old: &[u8],
    datum: &[u8],
    twin: Result<Twin>,
) -> Outcomes
where
    T: DecodeOwned + Encode + Debug + From<Twin>,
    Twin: Encode,
{
    let resolver = || Resolver::<T>::with_options(writer, options);
    let mut value = T::decode(old).unwrap();
    let in_place = resolver().and_then(|resolver| resolver.decode_in_place(&mut value, datum));
    let owned = resolver().and_then(|resolver| resolver.decode(datum));
    outcomes(owned, in_place.map(|()| value), twin)
}

fn outcomes<T, Twin>(owned: Result<T>, in_place: Result<T>, twin: Result<Twin>) -> Outcomes
where
    T: Encode + Debug + From<Twin>,
    Twin: Encode,
{
    let see = |value: T| Seen { datum: encode(&value), debug: format!("{value:?}") };
    let see_twin = |twin| Seen { datum: encode(&twin), debug: format!("{:?}", T::from(twin)) };
    [("owned", owned.map(see)), ("in place", in_place.map(see)), ("borrowed", twin.map(see_twin))]
}

fn encode(value: &impl Encode) -> Vec<u8> {
    let limits = super::limits(|limits| (limits.nesting, limits.empty_items) = (1 << 30, 1 << 30));
    let mut datum = Vec::new();
    value.encode_with_limits(&mut datum, &limits).unwrap();
    datum
}
