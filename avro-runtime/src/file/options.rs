//! The settings of readers and writers.

use std::collections::BTreeSet;

use super::Codec;
use crate::{Limits, ResolveOptions};

/// How a [`Reader`](super::Reader) reads.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct ReadOptions {
    pub(super) any_root_name: bool,
    pub(super) match_field_ids: bool,
    pub(super) lossy_utf8: bool,
    pub(super) limits: Limits,
}

impl ReadOptions {
    /// Makes the default options: records may have any names, and the default limits hold.
    pub fn new() -> Self {
        Self {
            any_root_name: true,
            match_field_ids: false,
            lossy_utf8: false,
            limits: Limits::DEFAULT,
        }
    }

    /// Whether the file's records may have other names than the reader's: the top-level one, and
    /// nested ones by the rules of [`ResolveOptions::any_record_name`]. It is on at first.
    pub fn any_root_name(self, any_root_name: bool) -> Self {
        Self { any_root_name, ..self }
    }

    /// Matches the file's fields to the reader's by Iceberg's ids, as
    /// [`ResolveOptions::match_field_ids`] does. It is off at first.
    pub fn match_field_ids(self, match_field_ids: bool) -> Self {
        Self { match_field_ids, ..self }
    }

    /// Reads a string that is not UTF-8 with U+FFFD in place of the bad bytes, as
    /// [`ResolveOptions::lossy_utf8`] does. It is off at first.
    pub fn lossy_utf8(self, lossy_utf8: bool) -> Self {
        Self { lossy_utf8, ..self }
    }

    /// Sets the limits for the header, for each block and for each record.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    pub(super) fn resolving(self) -> ResolveOptions {
        ResolveOptions::new()
            .any_record_name(self.any_root_name)
            .match_field_ids(self.match_field_ids)
            .lossy_utf8(self.lossy_utf8)
            .limits(self.limits)
    }
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// How a [`Writer`](super::Writer) writes.
#[derive(Clone, Debug)]
#[must_use]
pub struct WriteOptions {
    pub(super) codec: Option<Codec>,
    pub(super) level: Option<i32>,
    pub(super) block_size: usize,
    /// Of several entries with one key, the last counts.
    metadata: Vec<(String, Vec<u8>)>,
    pub(super) sync_marker: Option<[u8; 16]>,
    pub(super) limits: Limits,
    #[cfg(feature = "rayon")]
    pub(super) parallel: bool,
}

impl WriteOptions {
    /// Makes the default options: the null codec, blocks of 64 KiB, no metadata and the default
    /// limits.
    pub fn new() -> Self {
        Self {
            codec: None,
            level: None,
            block_size: 64 << 10,
            metadata: Vec::new(),
            sync_marker: None,
            limits: Limits::DEFAULT,
            #[cfg(feature = "rayon")]
            parallel: false,
        }
    }

    /// Sets how blocks are compressed. A file that is appended to keeps its own codec.
    pub fn codec(self, codec: Codec) -> Self {
        Self { codec: Some(codec), ..self }
    }

    /// Sets how hard the codec works: each [`Codec`] lists its levels, and one that has none
    /// ignores this. As in Java, -1 is the default level, except in zstandard, where it is a level.
    pub fn level(self, level: i32) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Sets how many bytes of records close a block, counted before compression. Larger blocks
    /// compress better, and smaller ones split more finely.
    pub fn block_size(self, block_size: usize) -> Self {
        Self { block_size, ..self }
    }

    /// Sets an entry of the header. Keys that start with `avro.` are reserved, and a writer refuses
    /// them.
    pub fn metadata(mut self, key: impl Into<String>, value: impl Into<Vec<u8>>) -> Self {
        self.metadata.push((key.into(), value.into()));
        self
    }

    /// Sets the 16 bytes that end the header and each block, in place of random ones. The same
    /// records and options then give the same file. A file that is appended to keeps its own marker.
    ///
    /// Splits and repairs find blocks by the marker, so choose bytes that the data does not hold.
    /// On `wasm32-unknown-unknown`, which has no source of randomness, the default can be foreseen:
    /// pass random bytes from the host if others control the data.
    pub fn sync_marker(self, sync_marker: [u8; 16]) -> Self {
        Self { sync_marker: Some(sync_marker), ..self }
    }

    /// Returns the metadata in the order in which it was set, with each key once.
    pub(super) fn entries(&self) -> Vec<(&str, &[u8])> {
        let mut seen = BTreeSet::new();
        let latest_first = self.metadata.iter().rev().filter(|(key, _)| seen.insert(key));
        let mut entries: Vec<_> = latest_first.map(|(key, value)| (&**key, &**value)).collect();
        entries.reverse();
        entries
    }

    /// Sets the limits of the file's readers. The writer writes nothing that they would refuse.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Compresses blocks on rayon's threads, and writes them in order. An async writer ignores it.
    #[cfg(feature = "rayon")]
    pub fn parallel(self, parallel: bool) -> Self {
        Self { parallel, ..self }
    }
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self::new()
    }
}
