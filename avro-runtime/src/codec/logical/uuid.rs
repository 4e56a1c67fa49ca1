//! UUIDs, as text and as 16 bytes.

use uuid::fmt::Hyphenated;

use super::markers::{self, FixedUuid};
use crate::Result;
use crate::codec::{DecodeAs, EncodeAs, ReadMode, default_markers};
use crate::logical::{Uuid, wire};
use crate::wire::{Decoder, Encoder};

default_markers!(for Uuid => markers::Uuid;);

impl EncodeAs<markers::Uuid> for Uuid {
    #[inline]
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
        let mut text = [0; Hyphenated::LENGTH];
        self.as_hyphenated().encode_lower(&mut text);
        out.bytes(&text);
        Ok(())
    }
}

impl<'de> DecodeAs<'de, markers::Uuid> for Uuid {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_as<R: ReadMode>(_: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        let start = input.position();
        wire::read_uuid(input.bytes()?).map_err(|error| start.malformed(error))
    }
}

impl EncodeAs<FixedUuid> for Uuid {
    #[inline(always)]
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
        out.raw(self.as_bytes());
        Ok(())
    }
}

impl<'de> DecodeAs<'de, FixedUuid> for Uuid {
    #[inline(always)]
    fn decode_as<R: ReadMode>(_: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        Ok(Self::from_bytes(*input.fixed()?))
    }
}
