//! The trait for reading records, and what a file or a message hands to it.

use crate::codec::{ReadMode, SameSchema};
use crate::datum::Target;
use crate::resolver::Resolution;
use crate::wire::Decoder;
use crate::{Decode, Result};

/// Reads the datums of one writer's schema as records of the type `T`.
///
/// A reader is made by a function that gets the writer's schema, and that is the place for all work
/// that need not be repeated for each datum. A file calls that function once, and a message decoder
/// once for each schema id. Threads share the reader, so what changes belongs in the record.
///
/// A record may borrow from its datum, which lives for `'de`. Name such a type with `'static`, as
/// in `Decoder<Row<'static>, RowReader>`: the lifetime is shortened to that of each input.
pub trait RecordReader<'de, T> {
    /// Reads `datum` as a new record.
    ///
    /// # Panics
    /// The reader of a file panics if this succeeds without a call of [`Datum::read`], since it
    /// then can't know where the next datum starts.
    fn read(&self, datum: impl Datum<'de>) -> Result<T>;

    /// Reads `datum` into a record that exists, to reuse its memory or to add a row to columns.
    ///
    /// [`Datum::read`] returns every fault of the datum, so this is the place to undo a row that
    /// was only partly added.
    #[inline]
    fn read_into(&self, record: &mut T, datum: impl Datum<'de>) -> Result<()> {
        self.read(datum).map(|new| *record = new)
    }
}

/// One datum that is about to be read: a message's body, or the next record in a file's block.
///
/// Only this crate implements it.
#[expect(private_bounds, reason = "the private supertrait seals this one")]
pub trait Datum<'de>: DatumSource<'de> {
    /// Calls `read`, which must take exactly the datum's bytes from its input.
    ///
    /// # Errors
    /// The error of `read`, or one for a message that has bytes left over. It is given its place in
    /// the file or the message, and its path starts with `name`, the name of the record's type.
    #[inline]
    fn read<T>(self, name: &str, read: impl FnOnce(&mut Input<'de, '_>) -> Result<T>) -> Result<T> {
        self.decode(name, |decoder| Input::lend(decoder, read))
    }
}

impl<'de, D: DatumSource<'de>> Datum<'de> for D {}

/// What this crate's own readers can do with a [`Datum`].
pub(crate) trait DatumSource<'de>: Sized {
    /// Does what [`Datum::read`] does, with the decoder itself.
    fn decode<T>(
        self,
        name: &str,
        read: impl FnOnce(&mut Decoder<'de, '_>) -> Result<T>,
    ) -> Result<T>;

    /// Reads the datum as a Rust type. Each source decides what is inlined into its caller.
    fn decode_typed<T: Target<'de>>(self, resolution: &Resolution, target: T) -> Result<T::Output>;

    /// Returns the datum's bytes, if its end is known before it is read.
    fn whole(&self) -> Option<&'de [u8]>;
}

/// The bytes of a [`Datum`], which are read from front to back under the reader's limits.
///
/// Avro's binary encoding has no tags. A record is the values of its fields in the order of the
/// writer's schema, and an enum is an `int`.
pub struct Input<'de, 'i>(Decoder<'de, 'i>);

impl<'de, 'i> Input<'de, 'i> {
    /// Reads a value that was written with `T`'s own schema: `i64` for a `long`, `&str` for a
    /// `string`, `Option<f64>` for a union of `null` and `double`, and so on.
    #[inline]
    pub fn value<T: Decode<'de>>(&mut self) -> Result<T> {
        SameSchema::START.read::<T::Marker, T>(&mut self.0)
    }

    /// Reads a `fixed` of `size` bytes.
    #[inline]
    pub fn fixed(&mut self, size: usize) -> Result<&'de [u8]> {
        self.0.take(size)
    }

    /// Reads which of a union's `count` branches follows, counted from 0.
    #[inline]
    pub fn branch(&mut self, count: usize) -> Result<usize> {
        self.0.branch_index(count)
    }

    /// Reads an array or a map, and calls `read` for each item. An item of a map is a `string` and
    /// then a value. Items that take no bytes, such as nulls, are read with [`value`](Self::value).
    #[inline]
    pub fn items(&mut self, mut read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut index = 0;
        self.0.blocks(false, |decoder, count| {
            for _ in 0..count {
                Self::lend(decoder, &mut read).map_err(|error| error.in_item(index))?;
                index += 1;
            }
            Ok(())
        })
    }

    /// Runs `read` on an input that starts where `decoder` is, and moves the decoder along.
    #[inline(always)]
    fn lend<T>(
        decoder: &mut Decoder<'de, 'i>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut input = Self(*decoder);
        let value = read(&mut input)?;
        *decoder = input.0;
        Ok(value)
    }
}
