//! The trait for writing records, and what a file or a message hands to it.

use crate::wire::Encoder;
use crate::{Encode, Result, Schema};

/// Writes records of the type `T` as datums of one schema.
///
/// What it writes is not checked again, so it must be exactly one datum of that schema.
pub trait RecordWriter<T: ?Sized> {
    /// Returns the schema of the datums.
    fn schema(&self) -> &Schema;

    /// Returns the name of the record's type, with which the path in an error starts.
    fn name(&self) -> &str {
        ""
    }

    /// Writes `record`. After an error, all that this call has written is dropped.
    fn write<'v>(&self, record: &'v T, output: &mut Output<'v, '_>) -> Result<()>;

    /// Returns the record's branch, if the schema is a union and `write` leaves the branch's index
    /// to the caller. A message may then name the branch's own schema in its place.
    #[doc(hidden)]
    #[inline(always)]
    fn branch(&self, _record: &T) -> Option<usize> {
        None
    }
}

/// The end of a file's block or of a message, to which a record that lives for `'v` is written.
///
/// A record is the values of its fields, in order. A union is the index of its branch as an `i64`
/// and then the value. An array is its length as an `i64`, its items and a 0, or only the 0 if it
/// is empty. A map is an array in which each item is a `str` and then a value.
pub struct Output<'v, 'b>(#[doc(hidden)] pub Encoder<'v, 'b>);

impl Output<'_, '_> {
    /// Writes `value` in its own schema: an `i64` as a `long`, a `str` as a `string`, and so on.
    #[inline]
    pub fn value<T: Encode + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.0.temporary(|out| out.write::<T::Marker, T>(value))
    }

    /// Writes `bytes` as they are, which is how a `fixed` is encoded.
    #[inline]
    pub fn fixed(&mut self, bytes: &[u8]) {
        self.0.raw(bytes);
    }
}
