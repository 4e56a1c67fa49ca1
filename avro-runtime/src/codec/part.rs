//! The parts of a wide record.
//!
//! The time to optimize a function grows with the square of its length. So the emitter cuts a wide
//! record into parts of 32 fields, and gives the code of each as a closure. The functions here
//! are what keeps those closures from being inlined again.

use std::mem;

use super::Steps;
use crate::Result;
use crate::wire::{Decoder, Encoder};

impl<'v> Encoder<'v, '_> {
    /// Writes a part of `record`.
    #[inline(never)]
    pub fn part<R>(
        &mut self,
        record: R,
        write: impl FnOnce(R, &mut Encoder<'v, '_>) -> Result<()>,
    ) -> Result<()> {
        self.in_registers(
            #[inline(always)]
            |out| write(record, out),
        )
    }
}

/// The code that reads one part if the writer has it unchanged.
#[derive(Clone, Copy)]
pub struct Part<F> {
    /// The position of its first field in the record, and how many it has.
    first: usize,
    count: usize,
    read: F,
}

impl<'de> Decoder<'de, '_> {
    /// Makes a part that gives its values as a tuple.
    #[inline(always)]
    pub fn part<T, F>(&self, first: usize, count: usize, read: F) -> Part<F>
    where
        F: Fn(&mut Decoder<'de, '_>) -> Result<T>,
    {
        Part { first, count, read }
    }

    /// Makes a part that reads over the fields of a record `R`.
    #[inline(always)]
    pub fn part_of<R, F>(&self, _: &R, first: usize, count: usize, read: F) -> Part<F>
    where
        F: Fn(&mut R, &mut Decoder<'de, '_>) -> Result<()>,
    {
        Part { first, count, read }
    }
}

impl<F> Part<F> {
    /// Reads the part into `values`, which is empty. They wait there for the rest of the record.
    #[inline(never)]
    pub fn read<'de, T>(&self, values: &mut Option<T>, input: &mut Decoder<'de, '_>) -> Result<()>
    where
        F: Fn(&mut Decoder<'de, '_>) -> Result<T>,
    {
        let read = input.in_registers(
            #[inline(always)]
            |input| (self.read)(input),
        );
        read.map(|read| mem::forget(values.replace(read)))
    }

    #[inline(never)]
    pub fn read_into<'de, R>(&self, record: &mut R, input: &mut Decoder<'de, '_>) -> Result<()>
    where
        F: Fn(&mut R, &mut Decoder<'de, '_>) -> Result<()>,
    {
        input.in_registers(
            #[inline(always)]
            |input| (self.read)(record, input),
        )
    }

    /// Takes the current run through this part. If the part is unchanged it is read into `values`,
    /// and otherwise `fill_each` reads fields into `slots` one by one.
    #[inline(never)]
    pub fn fill<'de, T: Values>(
        &self,
        (values, slots): (&mut Option<T>, &mut Option<T::Slots>),
        steps: &mut Steps<'_>,
        input: &mut Decoder<'de, '_>,
        fill_each: impl FnOnce(&mut T::Slots, &mut Steps<'_>, &mut Decoder<'de, '_>) -> Result<()>,
    ) -> Result<()>
    where
        F: Fn(&mut Decoder<'de, '_>) -> Result<T>,
    {
        if steps.take_unchanged(self.first, self.count) {
            return self.read(values, input);
        }
        let slots = slots.get_or_insert_with(T::empty_slots);
        input.in_registers(
            #[inline(always)]
            |input| fill_each(slots, steps, input),
        )
    }

    /// Moves what was read one by one from `slots` to `values`, once all steps have run.
    #[inline(never)]
    pub fn gather<T: Values>(&self, values: &mut Option<T>, slots: &mut Option<T::Slots>) {
        if values.is_none() {
            *values = slots.take().and_then(T::from_slots);
        }
    }

    /// As [`Self::fill`], over the fields of `record`.
    #[inline(never)]
    pub fn resolve_into<'de, R>(
        &self,
        record: &mut R,
        steps: &mut Steps<'_>,
        input: &mut Decoder<'de, '_>,
        read_each: impl FnOnce(&mut R, &mut Steps<'_>, &mut Decoder<'de, '_>) -> Result<()>,
    ) -> Result<()>
    where
        F: Fn(&mut R, &mut Decoder<'de, '_>) -> Result<()>,
    {
        if steps.take_unchanged(self.first, self.count) {
            return self.read_into(record, input);
        }
        input.in_registers(
            #[inline(always)]
            |input| read_each(record, steps, input),
        )
    }
}

/// A tuple of the values of a part.
pub trait Values: Sized {
    /// A tuple with an `Option` for each value.
    type Slots;

    fn empty_slots() -> Self::Slots;
    fn from_slots(slots: Self::Slots) -> Option<Self>;
}

/// Implements [`Values`] for tuples of these types, and for each shorter tuple.
macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first, $($rest),*> Values for ($first, $($rest),*) {
            type Slots = (Option<$first>, $(Option<$rest>),*);

            #[inline]
            fn empty_slots() -> Self::Slots {
                (None, $(None::<$rest>),*)
            }

            #[inline]
            #[allow(non_snake_case)]
            fn from_slots(($first, $($rest),*): Self::Slots) -> Option<Self> {
                let (Some($first), $(Some($rest)),*) = ($first, $($rest),*) else { return None };
                Some(($first, $($rest),*))
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P Q R S T U V W X Y Z AA AB AC AD AE AF);
