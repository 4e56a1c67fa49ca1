//! The start of a file: four magic bytes, a map of metadata, and the sync marker.

use std::sync::Arc;
use std::{fmt, iter};

use super::Codec;
use crate::error::Limit;
use crate::schema::Sameness;
use crate::wire::{Decoder, Encoder};
use crate::{Error, ErrorKind, Limits, Result, Schema};

pub(crate) const MAGIC: [u8; 4] = *b"Obj\x01";
pub(crate) const SYNC_LEN: usize = 16;
pub(super) const SCHEMA_KEY: &str = "avro.schema";
pub(super) const CODEC_KEY: &str = "avro.codec";

/// Returns the schema for the text in a header, if that has been parsed before.
pub(super) type KnownSchemas<'k> = dyn FnMut(&[u8]) -> Option<Schema> + 'k;

/// What a file says about itself: its schema, its codec and its metadata. It is cheap to clone.
#[derive(Clone)]
pub struct Header(Arc<Contents>);

struct Contents {
    metadata: Metadata,
    sync: [u8; SYNC_LEN],
    schema: Schema,
    /// It is looked up once, since there may be many entries. `None` if its name is unknown.
    codec: Option<Codec>,
}

/// The entries of the map, still encoded, so that many small ones take no more memory than bytes.
#[derive(Default)]
pub(super) struct Metadata {
    entries: Vec<u8>,
    count: usize,
}

impl Metadata {
    pub(super) fn push(&mut self, key: &str, value: &[u8]) {
        let mut out = Encoder::new(&mut self.entries, &Limits::DEFAULT);
        out.bytes(key.as_bytes());
        out.bytes(value);
        out.commit();
        self.count += 1;
    }

    fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let mut rest = &self.entries[..];
        iter::from_fn(move || {
            let mut input = Decoder::new(rest, &Limits::DEFAULT);
            let entry = (!rest.is_empty()).then(|| input.str().ok().zip(input.bytes().ok()))??;
            rest = input.rest();
            Some(entry)
        })
    }

    /// Returns the value of `key`. Of several entries with one key the last counts, as in any Avro
    /// map.
    fn get(&self, key: &str) -> Option<&[u8]> {
        self.iter().filter(|entry| entry.0 == key).last().map(|entry| entry.1)
    }

    /// Returns a value that is text, without the padding or the C string's NUL that may end it.
    fn text(&self, key: &str) -> Option<&[u8]> {
        let value = self.get(key)?;
        Some(&value[..value.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1)])
    }

    fn codec(&self) -> Result<Codec> {
        self.text(CODEC_KEY).map_or(Ok(Codec::Null), |name| String::from_utf8_lossy(name).parse())
    }
}

impl Header {
    /// Makes a header whose `metadata` has `schema` in it.
    pub(super) fn new(metadata: Metadata, sync: [u8; SYNC_LEN], schema: Schema) -> Self {
        Self(Arc::new(Contents { codec: metadata.codec().ok(), metadata, sync, schema }))
    }

    /// Makes the header that was read from a file.
    pub(super) fn parse(
        metadata: Metadata,
        sync: [u8; SYNC_LEN],
        limits: &Limits,
        known: &mut KnownSchemas<'_>,
    ) -> Result<Self> {
        let Some(text) = metadata.text(SCHEMA_KEY) else {
            return Err(Error::new(ErrorKind::Malformed, "it has no `avro.schema`"));
        };
        if let Some(schema) = known(text) {
            return Ok(Self::new(metadata, sync, schema));
        }
        // As in Java, a doc in another encoding doesn't lock anyone out of the data.
        let schema = Schema::parse_lenient(&String::from_utf8_lossy(text), &schema_limits(limits))?;
        Ok(Self::new(metadata, sync, schema))
    }

    /// Returns the header's bytes, unless a reader with these limits would refuse them.
    pub(super) fn encode(&self, limits: &Limits) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut out = Encoder::new(&mut bytes, limits);
        out.raw(&MAGIC);
        out.index(self.0.metadata.count);
        out.raw(&self.0.metadata.entries);
        out.index(0);
        out.raw(&self.0.sync);
        out.commit();
        if bytes.len() > limits.schema_size {
            return Err(Error::limit(Limit::SchemaSize).under(limits));
        }
        match self.schema().check_readable(&schema_limits(limits)) {
            Err(error) if error.is_past_limit() => Err(error.into()),
            _ => Ok(bytes),
        }
    }

    /// Fails unless a datum of `other` has the same bytes and meaning under the file's schema.
    pub(super) fn check_same_meaning(&self, other: &Schema) -> Result<()> {
        let Some(difference) = self.schema().difference(other, Sameness::Meaning) else {
            return Ok(());
        };
        let [file, other] = difference.sides();
        let why = format!("the schemas differ: the file has {file} where the new data has {other}");
        let error = Error::new(ErrorKind::Incompatible, why);
        Err(match difference.field() {
            Some((record, field)) => error.in_field(field).in_root(record),
            None => error,
        })
    }

    /// Returns the schema as the file spells it.
    pub(super) fn schema_text(&self) -> &[u8] {
        self.0.metadata.text(SCHEMA_KEY).unwrap_or_default()
    }

    /// Returns the schema that the file was written with.
    pub fn schema(&self) -> &Schema {
        &self.0.schema
    }

    /// Returns the codec of the file's blocks.
    ///
    /// # Errors
    /// If the header names one that is unknown.
    pub fn codec(&self) -> Result<Codec> {
        self.0.codec.map_or_else(|| self.0.metadata.codec(), Ok)
    }

    /// Returns the metadata under `key`.
    pub fn get(&self, key: &str) -> Option<&[u8]> {
        self.0.metadata.get(key)
    }

    /// Returns all metadata in the file's order, `avro.schema` and `avro.codec` too.
    pub fn metadata(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.metadata.iter()
    }

    /// Returns the bytes, as a rule random ones, that end the header and each block.
    pub fn sync_marker(&self) -> &[u8; 16] {
        &self.0.sync
    }

    pub(super) fn user_metadata(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.metadata().filter(|(key, _)| !is_reserved(key))
    }

    /// Whether a datum of the file takes no bytes.
    pub(super) fn has_empty_datums(&self) -> bool {
        self.0.schema.table().is_empty(self.0.schema.root_type())
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Returns the limits for a header's schema. A lowered `nesting` is for the records: a writer takes
/// shallow records of a deeper schema, so a reader with the same limits must take that schema.
fn schema_limits(limits: &Limits) -> Limits {
    let mut limits = *limits;
    limits.nesting = limits.nesting.max(Limits::DEFAULT.nesting);
    limits
}

/// Whether the specification keeps `key` for itself.
pub(super) fn is_reserved(key: &str) -> bool {
    key.starts_with("avro.")
}

impl fmt::Debug for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.metadata().map(|(key, value)| (key, String::from_utf8_lossy(value)));
        f.debug_map().entries(entries).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_codec_is_known_without_a_search_of_the_metadata() {
        let mut metadata = Metadata::default();
        metadata.push(CODEC_KEY, b"snappy");
        let mut header = Header::new(metadata, [0; SYNC_LEN], r#""int""#.parse().unwrap());
        Arc::get_mut(&mut header.0).unwrap().metadata = Metadata::default();
        assert_eq!(header.codec().unwrap(), Codec::Snappy);
    }
}
