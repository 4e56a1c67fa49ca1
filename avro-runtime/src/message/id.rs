//! How a message refers to the schema that wrote it.

use std::fmt;

use avro_idl::ir::Kind;
use uuid::Uuid;

use crate::{Decode, Result, Schema};

pub(super) const SINGLE_OBJECT: [u8; 2] = [0xC3, 0x01];
pub(super) const CONFLUENT_ID: u8 = 0;
pub(super) const CONFLUENT_GUID: u8 = 1;
pub(super) const APICURIO: u8 = 0;
pub(super) const GLUE: u8 = 3;
pub(super) const GLUE_UNCOMPRESSED: u8 = 0;

/// How a message refers to its writer's schema. Each kind has its own framing.
///
/// A decoder tells the first three apart by itself. For the others, make a [`Frame`](super::Frame).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SchemaId {
    /// The specification's single-object encoding: `C3 01`, then [`Schema::fingerprint`] in 8
    /// little-endian bytes.
    Fingerprint(u64),
    /// Confluent's wire format: `00`, then a registry's id in 4 big-endian bytes.
    Id(u32),
    /// Confluent's wire format: `01`, then a registry's GUID in 16 bytes.
    Guid(Uuid),
    /// AWS Glue's format: `03`, a byte for the compression, and the schema version's UUID.
    Glue(Uuid),
    /// Apicurio's `globalId` in 8 big-endian bytes, after `00` or in a header.
    ApicurioGlobal(u64),
    /// Apicurio's `contentId` in 8 big-endian bytes, after `00` or in a header.
    ApicurioContent(u64),
    /// An id that travels apart from a bare datum, as Azure's does in the content type.
    External(Uuid),
}

impl SchemaId {
    /// Returns the bytes that start a message. For the first three kinds, they are also the value
    /// of a schema id header.
    pub fn to_bytes(self) -> Vec<u8> {
        match self {
            Self::Fingerprint(print) => [&SINGLE_OBJECT[..], &print.to_le_bytes()].concat(),
            Self::Id(id) => [&[CONFLUENT_ID][..], &id.to_be_bytes()].concat(),
            Self::Guid(guid) => [&[CONFLUENT_GUID][..], guid.as_bytes()].concat(),
            Self::Glue(version) => [&[GLUE, GLUE_UNCOMPRESSED][..], version.as_bytes()].concat(),
            Self::ApicurioGlobal(id) | Self::ApicurioContent(id) => {
                [&[APICURIO][..], &id.to_be_bytes()].concat()
            }
            Self::External(_) => Vec::new(),
        }
    }

    /// Returns the whole message for `datum`, which is in the binary encoding of `schema`.
    ///
    /// This serves data that is encoded already. For the rest, use an [`Encoder`](super::Encoder).
    ///
    /// # Errors
    /// If `schema` is `bytes`, and `datum` is not one of it.
    pub fn frame(self, schema: &Schema, datum: &[u8]) -> Result<Vec<u8>> {
        let mut message = self.to_bytes();
        message.extend(if self.is_raw(schema) { <&[u8]>::decode(datum)? } else { datum });
        Ok(message)
    }

    /// Whether a datum of `schema` travels without its length, as a top-level `bytes` does in
    /// Confluent's format. Only the end of the message ends it then.
    #[doc(hidden)]
    pub fn is_raw(self, schema: &Schema) -> bool {
        matches!(self, Self::Id(_) | Self::Guid(_))
            && matches!(schema.root_type().kind, Kind::Bytes)
    }
}

impl fmt::Display for SchemaId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // In the order of the bytes, as `avroc fingerprint` prints it.
            Self::Fingerprint(print) => write!(f, "fingerprint {:016x}", print.swap_bytes()),
            Self::Id(id) => write!(f, "id {id}"),
            Self::Guid(guid) => write!(f, "GUID {guid}"),
            Self::Glue(version) => write!(f, "version {version}"),
            Self::ApicurioGlobal(id) => write!(f, "global id {id}"),
            Self::ApicurioContent(id) => write!(f, "content id {id}"),
            Self::External(id) => write!(f, "id {id}"),
        }
    }
}
