//! One whole datum: sets up an encoder or a decoder, and completes the errors that it returns.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use avro_idl::ir::Kind;

use crate::codec::{DecodeAs, EncodeAs, Marker, ReadMode};
use crate::wire::{Decoder, Encoder, Parts, Payloads, Pieces};
use crate::{Avro, Error, Limits, Result, Schema};

/// Appends `value` to the encoder's buffer, or else leaves that as it was.
#[inline(always)]
pub(crate) fn encode<'v, M: Marker, T: EncodeAs<M> + ?Sized>(
    value: &'v T,
    mut out: Encoder<'v, '_>,
    limits: &Limits,
) -> Result<Payloads<'v>> {
    out.write_inlined(value).map_err(|error| complete(error, M::NAME, 0, limits))?;
    Ok(out.commit())
}

/// What a datum is read into: a [`Fresh`] value, or `&mut` an existing one.
pub(crate) trait Target<'de> {
    type Output;
    /// As [`Marker::NAME`].
    const NAME: &'static str;

    /// Reads the value at the top of a datum, whose code is inlined.
    fn read(self, mode: impl ReadMode, input: &mut Decoder<'de, '_>) -> Result<Self::Output>;
}

pub(crate) struct Fresh<T>(PhantomData<T>);

impl<T> Fresh<T> {
    pub(crate) const VALUE: Self = Self(PhantomData);
}

impl<'de, T: Avro + DecodeAs<'de, T::Marker>> Target<'de> for Fresh<T> {
    type Output = T;
    const NAME: &'static str = T::Marker::NAME;

    #[inline(always)]
    fn read(self, mode: impl ReadMode, input: &mut Decoder<'de, '_>) -> Result<T> {
        mode.read_inlined::<T::Marker, T>(input)
    }
}

impl<'de, T: Avro + DecodeAs<'de, T::Marker>> Target<'de> for &mut T {
    type Output = ();
    const NAME: &'static str = T::Marker::NAME;

    #[inline(always)]
    fn read(self, mode: impl ReadMode, input: &mut Decoder<'de, '_>) -> Result<()> {
        mode.read_inlined_into::<T::Marker, T>(self, input)
    }
}

/// Where a datum is read from.
#[derive(Clone, Copy)]
pub(crate) enum Input<'de, 'i> {
    Slice(&'de [u8]),
    Pieces(Pieces<'de, 'i>),
}

impl<'de> Input<'de, '_> {
    /// Reads the datum into `target`. With `whole`, it must be all of the input.
    #[inline(always)]
    pub(crate) fn read<T: Target<'de>>(
        self,
        target: T,
        mode: impl ReadMode,
        limits: &Limits,
        whole: bool,
    ) -> Result<T::Output> {
        self.decode(
            T::NAME,
            limits,
            whole,
            #[inline(always)]
            |input| target.read(mode, input),
        )
    }

    /// Calls `read` for the datum, whose type is called `name`. With `whole`, it must be all of the
    /// input.
    #[inline(always)]
    pub(crate) fn decode<T>(
        self,
        name: &str,
        limits: &Limits,
        whole: bool,
        read: impl FnOnce(&mut Decoder<'de, '_>) -> Result<T>,
    ) -> Result<T> {
        let parts;
        let (mut input, parts) = match self {
            Self::Slice(bytes) => (Decoder::new(bytes, limits), Err(bytes.len())),
            Self::Pieces(pieces) => {
                parts = Parts::new(pieces);
                (Decoder::new(parts.first(), limits).with_parts(&parts), Ok(&parts))
            }
        };
        let fail = move |error| complete_at_end(error, name, parts, limits);
        let value = read(&mut input).map_err(fail)?;
        unless_failing(
            value,
            #[inline(always)]
            || if whole { input.finish().map_err(fail) } else { Ok(()) },
        )
    }
}

/// Returns `value`, unless the last step of its datum fails.
///
/// With a plain `?` the value would be dropped where it stands. That takes its address, so the good
/// path would build it on the stack and then copy it.
#[inline(always)]
pub(crate) fn unless_failing<T>(value: T, step: impl FnOnce() -> Result<()>) -> Result<T> {
    let value = ManuallyDrop::new(value);
    match step() {
        Ok(()) => Ok(ManuallyDrop::into_inner(value)),
        Err(error) => {
            drop_elsewhere(Box::new(ManuallyDrop::into_inner(value)));
            Err(error)
        }
    }
}

#[cold]
#[inline(never)]
fn drop_elsewhere<T>(_: Box<T>) {}

/// Reads the datum that `bytes` start with, and returns it with the bytes after it.
#[inline]
pub(crate) fn read_prefix<'de, T: Target<'de>>(
    target: T,
    bytes: &'de [u8],
    mode: impl ReadMode,
    limits: &Limits,
    is_lossy: bool,
) -> Result<(T::Output, &'de [u8])> {
    Input::Slice(bytes).decode(T::NAME, limits, false, |input| {
        input.set_lossy(is_lossy);
        Ok((target.read(mode, input)?, input.rest()))
    })
}

/// What the path in an error starts with, for a datum of `schema`.
pub(crate) fn root_name(schema: &Schema) -> &str {
    match schema.root_type().kind {
        Kind::Named(id) => schema.table()[id].name.simple(),
        _ => "",
    }
}

/// As [`complete`], for input that is in `parts` or else has the given length.
#[cold]
#[inline(never)]
fn complete_at_end(
    error: Error,
    name: &str,
    parts: Result<&Parts<'_, '_>, usize>,
    limits: &Limits,
) -> Error {
    complete(error, name, parts.map_or_else(|len| len, Parts::end), limits)
}

/// Adds what only the outermost call knows: the name of the datum's type, how far after the
/// datum's start the decoder's input ended, and the limits.
#[cold]
#[inline(never)]
pub(crate) fn complete(error: Error, name: &str, end: usize, limits: &Limits) -> Error {
    error.in_root(name).ending_at(end).under(limits)
}
