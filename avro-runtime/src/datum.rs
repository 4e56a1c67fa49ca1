//! One whole datum: sets up an encoder or a decoder, and completes the errors that it returns.

use crate::codec::{EncodeAs, Marker};
use crate::wire::{Decoder, Encoder, Parts, Payloads, Pieces};
use crate::{Error, Limits, Result};

/// Appends `value` to `buffer`, or else leaves it as it was.
#[inline(always)]
pub(crate) fn encode<'v, M: Marker, T: EncodeAs<M> + ?Sized>(
    value: &'v T,
    mut out: Encoder<'v, '_>,
    limits: &Limits,
) -> Result<Payloads<'v>> {
    out.write(value).map_err(|error| complete(error, M::NAME, 0, limits))?;
    Ok(out.commit())
}

/// Where a datum is read from.
#[derive(Clone, Copy)]
pub(crate) enum Input<'de, 'i> {
    Slice(&'de [u8]),
    Pieces(Pieces<'de, 'i>),
}

impl<'de> Input<'de, '_> {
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
        let fail = |error| complete(error, name, parts.map_or_else(|len| len, Parts::end), limits);
        let value = read(&mut input).map_err(fail)?;
        if whole {
            input.finish().map_err(fail)?;
        }
        Ok(value)
    }
}

/// Adds what only the outermost call knows: the name of the datum's type, how far after the
/// datum's start the decoder's input ended, and the limits.
#[cold]
#[inline(never)]
pub(crate) fn complete(error: Error, name: &str, end: usize, limits: &Limits) -> Error {
    error.in_root(name).ending_at(end).under(limits)
}
