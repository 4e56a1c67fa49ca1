//! Reading data of another schema into a Rust type.

mod mismatch;
mod options;
mod plans;
mod resolution;

use std::marker::PhantomData;
use std::sync::Arc;
use std::{fmt, slice};

use bytes::Bytes;
pub(crate) use mismatch::blame_for_mismatch;
pub use options::ResolveOptions;
pub(crate) use plans::Plans;
pub(crate) use resolution::{Resolution, RootMode, WithTail};

use crate::codec::SameSchema;
use crate::datum::{self, Fresh, Input};
use crate::wire::Pieces;
use crate::{Avro, Decode, Result, Schema};

/// Reads datums that were written with another schema straight into `T`.
///
/// The plan is made once, in [`new`](Self::new). A resolver is cheap to clone and to share between
/// threads.
///
/// ```
/// use avro_runtime::prelude::*;
/// use avro_runtime::Resolver;
///
/// let old = vec![1_i32, 2].encode_to_vec()?;
/// let resolver = Resolver::<Vec<Option<f64>>>::new(Vec::<i32>::schema())?;
/// assert_eq!(resolver.decode(&old)?, [Some(1.0), Some(2.0)]);
/// # Ok::<(), avro_runtime::Error>(())
/// ```
pub struct Resolver<T> {
    resolution: Arc<Resolution>,
    // Covariant, so that one resolver of a borrowing type serves input of any lifetime.
    reader: PhantomData<fn() -> T>,
}

impl<T: Avro> Resolver<T> {
    /// Plans how to read data of the `writer` schema.
    ///
    /// # Errors
    /// If no datum of that schema could be read. A branch or a symbol that only some datums hold is
    /// an error when such a datum arrives.
    pub fn new(writer: &Schema) -> Result<Self> {
        Self::with_options(writer, ResolveOptions::new())
    }

    /// Plans as [`new`](Self::new) does, with options.
    pub fn with_options(writer: &Schema, options: ResolveOptions) -> Result<Self> {
        let resolution = Arc::new(Resolution::new::<T::Marker>(writer, options)?);
        Ok(Self { resolution, reader: PhantomData })
    }

    /// Returns the schema that the data was written with.
    pub fn writer_schema(&self) -> &Schema {
        self.resolution.writer()
    }

    /// Reads a datum as [`Decode::decode`] does, from the writer's schema.
    #[inline]
    pub fn decode<'de>(&self, datum: &'de [u8]) -> Result<T>
    where
        T: Decode<'de>,
    {
        self.resolution.read(Fresh::VALUE, Input::Slice(datum))
    }

    /// Reads a datum as [`Decode::decode_prefix`] does, from the writer's schema. The option
    /// `default_missing_tail` has no effect, since nothing marks where the datum ends.
    pub fn decode_prefix<'de>(&self, bytes: &'de [u8]) -> Result<(T, &'de [u8])>
    where
        T: Decode<'de>,
    {
        let ResolveOptions { limits, lossy_utf8, .. } = self.resolution.options();
        match self.resolution.mode() {
            RootMode::SameSchema(plan) => datum::read_prefix(
                WithTail { target: Fresh::VALUE, plan },
                bytes,
                SameSchema::START,
                limits,
                *lossy_utf8,
            ),
            RootMode::Resolved(mode) => {
                datum::read_prefix(Fresh::VALUE, bytes, mode, limits, *lossy_utf8)
            }
        }
    }

    /// Reads a datum as [`Decode::decode_in_place`] does, from the writer's schema.
    #[inline]
    pub fn decode_in_place<'de>(&self, value: &mut T, datum: &'de [u8]) -> Result<()>
    where
        T: Decode<'de>,
    {
        self.resolution.read(value, Input::Slice(datum))
    }

    /// Reads a datum as [`Decode::decode_shared`] does, from the writer's schema.
    pub fn decode_shared<'de>(&self, datum: &'de Bytes) -> Result<T>
    where
        T: Decode<'de>,
    {
        self.decode_shared_segments(slice::from_ref(datum))
    }

    /// Reads a datum as [`Decode::decode_segments`] does, from the writer's schema.
    pub fn decode_segments<'de>(&self, segments: &[&'de [u8]]) -> Result<T>
    where
        T: Decode<'de>,
    {
        self.resolution.read(Fresh::VALUE, Input::Pieces(Pieces::Slices(segments)))
    }

    /// Reads a datum as [`Decode::decode_shared_segments`] does, from the writer's schema.
    pub fn decode_shared_segments<'de>(&self, segments: &'de [Bytes]) -> Result<T>
    where
        T: Decode<'de>,
    {
        self.resolution.read(Fresh::VALUE, Input::Pieces(Pieces::Shared(segments)))
    }
}

impl<T> Clone for Resolver<T> {
    fn clone(&self) -> Self {
        Self { resolution: Arc::clone(&self.resolution), reader: PhantomData }
    }
}

impl<T> fmt::Debug for Resolver<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resolver").field("writer", self.resolution.writer()).finish_non_exhaustive()
    }
}
