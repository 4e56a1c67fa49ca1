//! The bytes around a datum that say which schema wrote it.

use std::borrow::Cow;

use uuid::Uuid;

use super::SchemaId;
use super::id::{APICURIO, CONFLUENT_GUID, CONFLUENT_ID, GLUE, SINGLE_OBJECT};
use crate::{Encode, Error, ErrorKind, Result, Schema};

/// The name of the Kafka header that may hold the [`SchemaId`] of a record's key.
pub const KEY_SCHEMA_ID: &str = "__key_schema_id";
/// The name of the Kafka header that may hold the [`SchemaId`] of a record's value.
pub const VALUE_SCHEMA_ID: &str = "__value_schema_id";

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
    /// Puts a `body` together with an id that came some other way, as Azure's does in a message's
    /// content type.
    pub fn new(id: SchemaId, body: &'a [u8]) -> Self {
        Self { id, body }
    }

    /// Takes apart a single-object message or one of Confluent's: the first byte tells which.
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

    /// Takes apart a message that has one of Apicurio's 8-byte ids. `id_header` is the value of a
    /// Kafka header such as `apicurio.value.globalId`: if there is one, the payload is bare.
    ///
    /// The bytes don't tell which kind of id the producer writes, so `kind` is
    /// [`SchemaId::ApicurioGlobal`] or [`SchemaId::ApicurioContent`].
    ///
    /// # Errors
    /// If the header is not 8 bytes long, or there is none and the payload does not start with an id.
    pub fn split_apicurio(
        payload: &'a [u8],
        id_header: Option<&[u8]>,
        kind: fn(u64) -> SchemaId,
    ) -> Result<Self> {
        let (id, body) = match (id_header, payload) {
            (Some(header), _) => {
                let wrong = |_| {
                    let why = format!("Apicurio's id header has {} bytes, not 8", header.len());
                    Error::new(ErrorKind::Malformed, why)
                };
                (header.try_into().map_err(wrong)?, payload)
            }
            (None, [first, ..]) if *first != APICURIO => {
                let why = format!("the message starts with {first:02X}, not with 00 (Apicurio)");
                return Err(Error::new(ErrorKind::Malformed, why));
            }
            (None, _) => {
                let (&[_, id @ ..], body) = payload.split_first_chunk::<9>().ok_or_else(|| {
                    let len = payload.len();
                    let why =
                        format!("the message ends after {len} of the 9 bytes of Apicurio's id");
                    Error::new(ErrorKind::Truncated, why)
                })?;
                (id, body)
            }
        };
        Ok(Self::new(kind(u64::from_be_bytes(id)), body))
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
        [GLUE, 0 | 5, ..] => "it may be in the framing of AWS Glue",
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
