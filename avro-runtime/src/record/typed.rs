//! The reader and the writer of Rust types that have a schema.

use std::fmt;
use std::marker::PhantomData;

use super::{Datum, Output, RecordReader, RecordWriter};
use crate::codec::Marker;
use crate::datum::Fresh;
use crate::resolver::Resolution;
use crate::{Avro, Decode, Encode, ResolveOptions, Result, Schema};

/// The [`RecordReader`] that files and messages use for a type that implements
/// [`Avro`](trait@Avro). They make it themselves.
// It does not name the type, so that a decoder of a borrowing type stays covariant. In return it is
// never handed out: its owners use it only for types of the marker that it was made for.
pub struct TypedReader(Resolution);

impl TypedReader {
    pub(crate) fn new<M: Marker>(writer: &Schema, options: ResolveOptions) -> Result<Self> {
        Resolution::new::<M>(writer, options).map(Self)
    }
}

impl<'de, T: Decode<'de>> RecordReader<'de, T> for TypedReader {
    #[inline(always)]
    fn read(&self, datum: impl Datum<'de>) -> Result<T> {
        datum.decode_typed(&self.0, Fresh::VALUE)
    }

    #[inline(always)]
    fn read_into(&self, record: &mut T, datum: impl Datum<'de>) -> Result<()> {
        datum.decode_typed(&self.0, record)
    }
}

impl fmt::Debug for TypedReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TypedReader").field("writer", self.0.writer()).finish_non_exhaustive()
    }
}

/// The [`RecordWriter`] that files and messages use for a type `T` that implements
/// [`Avro`](trait@Avro). It takes any Rust type that has the same Avro type as `T`.
pub struct TypedWriter<T: ?Sized>(PhantomData<fn(&T)>);

impl<T: ?Sized> TypedWriter<T> {
    pub(crate) const NEW: Self = Self(PhantomData);
}

impl<T: Avro + ?Sized, U: Encode<Marker = T::Marker> + ?Sized> RecordWriter<U> for TypedWriter<T> {
    fn schema(&self) -> &Schema {
        T::schema()
    }

    #[inline(always)]
    fn name(&self) -> &str {
        T::Marker::NAME
    }

    #[inline(always)]
    fn write<'v>(&self, record: &'v U, output: &mut Output<'v, '_>) -> Result<()> {
        record.encode_as(&mut output.0)
    }

    #[inline(always)]
    fn branch(&self, record: &U) -> Option<usize> {
        if T::Marker::BRANCHES.is_some() { Some(record.branch()) } else { None }
    }
}

impl<T: ?Sized> Clone for TypedWriter<T> {
    fn clone(&self) -> Self {
        Self::NEW
    }
}

impl<T: ?Sized> fmt::Debug for TypedWriter<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("TypedWriter")
    }
}
