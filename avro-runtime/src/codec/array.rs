//! Arrays: vectors, slices, queues and sets.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::mem;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::marker::Array;
use super::{DecodeAs, EncodeAs, Marker, ReadMode, default_markers, read_anew};
use crate::wire::{Decoder, Encoder};
use crate::{Avro, Result};

default_markers! {
    [T: Avro] for [T] => Array<T::Marker>;
    [T: Avro] for Vec<T> => Array<T::Marker>;
    [T: Avro] for VecDeque<T> => Array<T::Marker>;
    [T: Avro] for BTreeSet<T> => Array<T::Marker>;
    [T: Avro, S] for HashSet<T, S> => Array<T::Marker>;
}

/// How many of the `count` items that a block announces get room before any has been read. One byte
/// of input may announce an item that takes kilobytes of memory.
#[inline(always)]
pub(super) fn room_for<T>(count: usize) -> usize {
    count.min((1 << 20) / size_of::<T>().max(1))
}

/// Accounts for `count` more items, and makes room for them.
#[inline(always)]
pub(super) fn reserve<T>(
    items: &mut Vec<T>,
    count: usize,
    input: &mut Decoder<'_, '_>,
) -> Result<()> {
    input.allocate::<T>(count)?;
    if items.capacity() == 0 {
        *items = Vec::with_capacity(room_for::<T>(count));
    } else {
        items.reserve(room_for::<T>(count));
    }
    Ok(())
}

/// Writes items. As in [`item_loop`], it is the loop over those of a named type that is a call.
#[inline(always)]
pub(super) fn encode_each<'v, M: Marker, T: EncodeAs<M> + 'v>(
    items: impl IntoIterator<Item = &'v T>,
    out: &mut Encoder<'v, '_>,
) -> Result<()> {
    #[inline(never)]
    fn call<'v>(
        out: &mut Encoder<'v, '_>,
        write: impl FnOnce(&mut Encoder<'v, '_>) -> Result<()>,
    ) -> Result<()> {
        out.check_stack()?;
        out.in_registers(write)
    }
    #[inline(always)]
    fn each<'v, M: Marker, T: EncodeAs<M> + 'v>(
        items: impl IntoIterator<Item = &'v T>,
        out: &mut Encoder<'v, '_>,
    ) -> Result<()> {
        for (index, item) in items.into_iter().enumerate() {
            out.write_inlined(item).map_err(|error| error.in_item(index))?;
        }
        Ok(())
    }
    if M::OUT_OF_LINE {
        out.call_out_of_line(|out| {
            call(
                out,
                #[inline(always)]
                |out| each::<M, T>(items, out),
            )
        })
    } else {
        each::<M, T>(items, out)
    }
}

/// Runs `read`, which is a loop over items of the type `M` that has their code inlined.
///
/// Where `M` wants its code to be a call, the loop is that call. So there is one for each block of
/// items, and not one for each item.
#[inline(always)]
fn item_loop<'de, 'i, M: Marker>(
    input: &mut Decoder<'de, 'i>,
    read: impl FnOnce(&mut Decoder<'de, 'i>) -> Result<()>,
) -> Result<()> {
    #[inline(never)]
    fn call<'de, 'i>(
        input: &mut Decoder<'de, 'i>,
        read: impl FnOnce(&mut Decoder<'de, 'i>) -> Result<()>,
    ) -> Result<()> {
        input.check_stack()?;
        input.in_registers(read)
    }
    if M::OUT_OF_LINE { input.call_out_of_line(|input| call(input, read)) } else { read(input) }
}

#[inline(always)]
pub(super) fn decode_each<'de, M: Marker, T: DecodeAs<'de, M>, R: ReadMode>(
    items: &mut Vec<T>,
    count: usize,
    mode: R,
    input: &mut Decoder<'de, '_>,
) -> Result<()> {
    item_loop::<M>(
        input,
        #[inline(always)]
        move |input| {
            for _ in 0..count {
                let item = mode.read_inlined(input).map_err(|error| error.in_item(items.len()))?;
                items.push(item);
            }
            Ok(())
        },
    )
}

/// Reads the items at `positions` over those that are there, and appends the others.
#[inline(always)]
fn decode_each_into<'de, M: Marker, T: DecodeAs<'de, M>>(
    items: &mut Vec<T>,
    positions: Range<usize>,
    mode: impl ReadMode,
    input: &mut Decoder<'de, '_>,
) -> Result<()> {
    item_loop::<M>(
        input,
        #[inline(always)]
        move |input| {
            for at in positions {
                match items.get_mut(at) {
                    Some(item) => mode.read_inlined_into(item, input),
                    None => read_anew(mode, input).map(|item| items.push(item)),
                }
                .map_err(|error| error.in_item(at))?;
            }
            Ok(())
        },
    )
}

impl<M: Marker, T: EncodeAs<M>> EncodeAs<Array<M>> for [T] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
        out.block(
            M::EMPTY,
            self.len(),
            #[inline(always)]
            |out| T::encode_items(self, out),
        )
    }
}

impl<M: Marker, T: EncodeAs<M>> EncodeAs<Array<M>> for Vec<T> {
    #[inline(always)]
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
        EncodeAs::<Array<M>>::encode_as(self.as_slice(), out)
    }
}

macro_rules! encode_iterable {
    ($($collection:ident<T $(, $hasher:ident)?>),*) => {$(
        impl<M: Marker, T: EncodeAs<M> $(, $hasher)?> EncodeAs<Array<M>> for $collection<T $(, $hasher)?> {
            #[inline]
            fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
                out.block(M::EMPTY, self.len(), |out| encode_each::<M, T>(self, out))
            }
        }
    )*};
}

encode_iterable!(VecDeque<T>, BTreeSet<T>, HashSet<T, S>);

impl<'de, M: Marker, T: DecodeAs<'de, M>> DecodeAs<'de, Array<M>> for Vec<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        let (mode, are_empty) = mode.items::<M>();
        let mut items = Self::new();
        input.blocks(
            are_empty,
            #[inline(always)]
            |input, count| {
                reserve(&mut items, count, input)?;
                T::decode_items(&mut items, count, mode, input)
            },
        )?;
        Ok(items)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_into<R: ReadMode>(&mut self, mode: R, input: &mut Decoder<'de, '_>) -> Result<()> {
        let (mode, are_empty) = mode.items::<M>();
        if !mem::needs_drop::<T>() {
            self.clear();
            return input.blocks(
                are_empty,
                #[inline(always)]
                |input, count| {
                    reserve(self, count, input)?;
                    T::decode_items(self, count, mode, input)
                },
            );
        }
        let mut len = 0;
        input.blocks(
            are_empty,
            #[inline(always)]
            |input, count| {
                input.allocate::<T>(count)?;
                len += count;
                decode_each_into::<M, T>(self, len - count..len, mode, input)
            },
        )?;
        while self.len() > len
            && let Some(old) = self.pop()
        {
            old.recycle();
        }
        Ok(())
    }
}

impl<'de, M: Marker, T: DecodeAs<'de, M>> DecodeAs<'de, Array<M>> for VecDeque<T> {
    #[inline]
    fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        <Vec<T> as DecodeAs<Array<M>>>::decode_as(mode, input).map(Self::from)
    }

    #[inline]
    fn decode_into<R: ReadMode>(&mut self, mode: R, input: &mut Decoder<'de, '_>) -> Result<()> {
        let mut items = Vec::from(mem::take(self));
        let result = DecodeAs::<Array<M>>::decode_into(&mut items, mode, input);
        *self = items.into();
        result
    }
}

macro_rules! decode_through_vec {
    ($($rust:ty $(where T: $bound:ident)?),*) => {$(
        impl<'de, M: Marker, T: DecodeAs<'de, M> $(+ $bound)?> DecodeAs<'de, Array<M>> for $rust {
            #[inline]
            fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
                <Vec<T> as DecodeAs<Array<M>>>::decode_as(mode, input).map(Self::from)
            }
        }
    )*};
}

decode_through_vec!(Box<[T]>, Rc<[T]>, Arc<[T]>, Cow<'_, [T]> where T: Clone);

/// Reads an array into a set. A repeated item is an error, since dropping it would lose data.
#[inline]
pub(super) fn decode_set<'de, M: Marker, T: DecodeAs<'de, M>>(
    mode: impl ReadMode,
    input: &mut Decoder<'de, '_>,
    mut insert: impl FnMut(T) -> bool,
) -> Result<()> {
    let (mode, are_empty) = mode.items::<M>();
    let mut len = 0;
    input.blocks(are_empty, |input, count| {
        input.allocate::<[T; 2]>(count)?;
        for _ in 0..count {
            let start = input.position();
            if !insert(mode.read(input).map_err(|error| error.in_item(len))?) {
                return Err(start.invalid("a set can't hold this item twice").in_item(len));
            }
            len += 1;
        }
        Ok(())
    })
}

impl<'de, M: Marker, T: DecodeAs<'de, M> + Ord> DecodeAs<'de, Array<M>> for BTreeSet<T> {
    #[inline]
    fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        let mut set = Self::new();
        decode_set::<M, T>(mode, input, |item| set.insert(item))?;
        Ok(set)
    }
}

impl<'de, M: Marker, T, S> DecodeAs<'de, Array<M>> for HashSet<T, S>
where
    T: DecodeAs<'de, M> + Eq + Hash,
    S: BuildHasher + Default,
{
    #[inline]
    fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        let mut set = Self::default();
        DecodeAs::<Array<M>>::decode_into(&mut set, mode, input)?;
        Ok(set)
    }

    #[inline]
    fn decode_into<R: ReadMode>(&mut self, mode: R, input: &mut Decoder<'de, '_>) -> Result<()> {
        self.clear();
        decode_set::<M, T>(mode, input, |item| self.insert(item))
    }
}
