//! The bytes around a datum that say which schema wrote it.

use std::borrow::Cow;
use std::fmt;

use avro_idl::ir::Kind;
use uuid::Uuid;

use crate::{Decode, Encode, Error, ErrorKind, Result, Schema};

/// The name of the Kafka header that may hold the [`SchemaId`] of a record's key.
pub const KEY_SCHEMA_ID: &str = "__key_schema_id";
/// The name of the Kafka header that may hold the [`SchemaId`] of a record's value.
pub const VALUE_SCHEMA_ID: &str = "__value_schema_id";

const SINGLE_OBJECT: [u8; 2] = [0xC3, 0x01];
const CONFLUENT_ID: u8 = 0;
const CONFLUENT_GUID: u8 = 1;

/// How a message refers to its writer's schema. Each kind has its own framing.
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
}

impl SchemaId {
    /// Returns the bytes that start a message, or that are the value of a schema id header.
    pub fn to_bytes(self) -> Vec<u8> {
        match self {
            Self::Fingerprint(print) => [&SINGLE_OBJECT[..], &print.to_le_bytes()].concat(),
            Self::Id(id) => [&[CONFLUENT_ID][..], &id.to_be_bytes()].concat(),
            Self::Guid(guid) => [&[CONFLUENT_GUID][..], guid.as_bytes()].concat(),
        }
    }

    /// Returns the whole message for `datum`, which is in the binary encoding of `schema`.
    ///
    /// This serves data with no Rust type of its own. For the rest, use an
    /// [`Encoder`](super::Encoder).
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
        !matches!(self, Self::Fingerprint(_)) && matches!(schema.root_type().kind, Kind::Bytes)
    }
}

impl fmt::Display for SchemaId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // In the order of the bytes, as `avroc fingerprint` prints it.
            Self::Fingerprint(print) => write!(f, "fingerprint {:016x}", print.swap_bytes()),
            Self::Id(id) => write!(f, "id {id}"),
            Self::Guid(guid) => write!(f, "GUID {guid}"),
        }
    }
}

/// A message, taken apart into its schema's id and its body.
///
/// ```
/// use avro_runtime::message::{Frame, SchemaId};
///
/// let frame = Frame::split(&[0, 0, 0, 0, 7, 42])?;
/// assert_eq!((frame.id(), frame.body()), (SchemaId::Id(7), &[42][..]));
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame<'a> {
    id: SchemaId,
    body: &'a [u8],
}

impl<'a> Frame<'a> {
    /// Takes apart a message of any framing: the first byte tells which.
    ///
    /// # Errors
    /// If the message does not start with a whole schema id.
    #[inline]
    pub fn split(message: &'a [u8]) -> Result<Self> {
        Self::parse(message, None)
    }

    /// Takes apart the key or the value of a Kafka record. `id_header` is the value of its last
    /// [`KEY_SCHEMA_ID`] or [`VALUE_SCHEMA_ID`] header: if there is one, the payload is bare.
    ///
    /// A null payload, which for a value is a tombstone, gives `None`. An empty one is not null.
    ///
    /// # Errors
    /// If the header is not exactly one schema id, or else as [`split`](Self::split).
    #[inline]
    pub fn from_kafka(payload: Option<&'a [u8]>, id_header: Option<&[u8]>) -> Result<Option<Self>> {
        payload.map(|payload| Self::parse(payload, id_header)).transpose()
    }

    #[inline]
    pub(super) fn parse(payload: &'a [u8], id_header: Option<&[u8]>) -> Result<Self> {
        Self::try_parse(payload, id_header).ok_or_else(|| match id_header {
            Some(header) => bad_header(header),
            None => unframed("the message", payload),
        })
    }

    #[inline(always)]
    pub(super) fn try_parse(payload: &'a [u8], id_header: Option<&[u8]>) -> Option<Self> {
        let Some(header) = id_header else { return Self::try_split(payload) };
        let Frame { id, body } = Frame::try_split(header)?;
        body.is_empty().then_some(Self { id, body: payload })
    }

    #[inline(always)]
    fn try_split(message: &'a [u8]) -> Option<Self> {
        let (id, body) = match message.split_first()? {
            (&CONFLUENT_ID, rest) => {
                let (id, body) = rest.split_first_chunk()?;
                (SchemaId::Id(u32::from_be_bytes(*id)), body)
            }
            (&CONFLUENT_GUID, rest) => {
                let (guid, body) = rest.split_first_chunk()?;
                (SchemaId::Guid(Uuid::from_bytes(*guid)), body)
            }
            _ => {
                let (print, body) = message.strip_prefix(&SINGLE_OBJECT)?.split_first_chunk()?;
                (SchemaId::Fingerprint(u64::from_le_bytes(*print)), body)
            }
        };
        Some(Self { id, body })
    }

    /// Returns the id of the schema that wrote the message.
    #[inline]
    pub fn id(&self) -> SchemaId {
        self.id
    }

    /// Returns the bytes that follow the id.
    #[inline]
    pub fn body(&self) -> &'a [u8] {
        self.body
    }

    /// Returns the body as an ordinary datum of `writer`, the schema of its id. The two differ only
    /// for a top-level `bytes` in Confluent's format, which travels without its length.
    ///
    /// # Errors
    /// If the length can't be encoded.
    pub fn datum(&self, writer: &Schema) -> Result<Cow<'a, [u8]>> {
        match self.id.is_raw(writer) {
            true => self.body.encode_to_vec().map(Cow::Owned),
            false => Ok(Cow::Borrowed(self.body)),
        }
    }
}

#[cold]
fn bad_header(header: &[u8]) -> Error {
    let Some(Frame { id, body }) = Frame::try_split(header) else {
        return unframed("the schema id header", header);
    };
    let why = format!("the schema id header has {} bytes left over after {id}", body.len());
    Error::new(ErrorKind::Malformed, why)
}

/// Says why `bytes`, which are `what`, don't start with a schema id.
#[cold]
fn unframed(what: &str, bytes: &[u8]) -> Error {
    let cut = |whole: &str, needed: usize| {
        let why = format!("{what} ends after {} of the {needed} bytes of {whole}", bytes.len());
        Error::new(ErrorKind::Truncated, why)
    };
    let hint = match bytes {
        [] => return Error::new(ErrorKind::Truncated, format!("{what} is empty")),
        [CONFLUENT_ID, ..] => return cut("a Confluent schema id", 5),
        [CONFLUENT_GUID, ..] => return cut("a Confluent schema GUID", 17),
        [0xC3] | [0xC3, 0x01, ..] => return cut("a single-object header", 10),
        [b'O', b'b', b'j', 1, ..] => "it is a container file",
        [b'{' | b'[' | b'"', ..] => "it may be JSON",
        _ => "it may be a bare datum, or not Avro",
    };
    let start: Vec<_> = bytes.iter().take(2).map(|byte| format!("{byte:02X}")).collect();
    let why = format!(
        "{what} starts with {}, not with C3 01 (single object) or 00 or 01 (Confluent): {hint}",
        start.join(" ")
    );
    Error::new(ErrorKind::Malformed, why)
}
