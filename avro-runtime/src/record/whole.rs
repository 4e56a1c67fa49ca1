//! A datum that is all of its input, as the body of a message is.

use super::DatumSource;
use crate::datum::{Input, Target};
use crate::resolver::Resolution;
use crate::wire::Decoder;
use crate::{ResolveOptions, Result};

pub(crate) struct WholeDatum<'de, 'o> {
    pub(crate) input: Input<'de, 'de>,
    pub(crate) options: &'o ResolveOptions,
}

impl<'de> DatumSource<'de> for WholeDatum<'de, '_> {
    #[inline(always)]
    fn decode<T>(
        self,
        name: &str,
        read: impl FnOnce(&mut Decoder<'de, '_>) -> Result<T>,
    ) -> Result<T> {
        let Self { input, options } = self;
        input.decode(name, &options.limits, !options.ignore_trailing_bytes, |input| {
            input.set_lossy(options.lossy_utf8);
            read(input)
        })
    }

    #[inline(always)]
    fn decode_typed<T: Target<'de>>(self, resolution: &Resolution, target: T) -> Result<T::Output> {
        resolution.read(target, self.input)
    }

    #[inline(always)]
    fn whole(&self) -> Option<&'de [u8]> {
        match self.input {
            Input::Slice(bytes) => Some(bytes),
            Input::Pieces(_) => None,
        }
    }
}
