//! Reads a header from bytes that arrive in pieces of any size. It does no I/O.

use std::mem;
use std::task::Poll;

use super::Header;
use super::header::{KnownSchemas, MAGIC, Metadata, SYNC_LEN};
use super::window::Window;
use crate::error::Limit;
use crate::wire::Decoder;
use crate::{Error, ErrorKind, Limits, Result};

/// How far a header has been read. Each part is read once, however small the pieces are.
pub(super) struct HeaderParser {
    /// Where in the file the header starts.
    start: u64,
    next: Part,
    metadata: Metadata,
}

#[derive(Clone, Copy)]
enum Part {
    Magic,
    /// The count of a block of the metadata's map.
    Count,
    /// So many entries of that block.
    Entries(u64),
    Sync,
}

impl HeaderParser {
    /// Starts on the header that the `window` is at.
    pub(super) fn new(window: &Window) -> Self {
        Self { start: window.offset(), next: Part::Magic, metadata: Metadata::default() }
    }

    /// Returns the header, or `Pending` to ask for more bytes in the `window`.
    pub(super) fn poll(
        &mut self,
        window: &mut Window,
        limits: &Limits,
        known: &mut KnownSchemas<'_>,
    ) -> Result<Poll<Header>> {
        if let Part::Magic = self.next {
            check_magic(window)?;
        }
        let header = self.advance(window, limits, known);
        header.map_err(|error| error.under(limits).context("the file's header"))
    }

    fn advance(
        &mut self,
        window: &mut Window,
        limits: &Limits,
        known: &mut KnownSchemas<'_>,
    ) -> Result<Poll<Header>> {
        loop {
            let Some(allowed) =
                (limits.schema_size as u64).checked_sub(window.offset() - self.start)
            else {
                return Err(Error::limit(Limit::SchemaSize));
            };
            let Some((sync, len)) = window.peek(|input| self.read_part(input, allowed))? else {
                return if window.is_final() { Err(truncated(window)) } else { Ok(Poll::Pending) };
            };
            window.advance(len);
            if len as u64 > allowed {
                return Err(Error::limit(Limit::SchemaSize));
            }
            if let Some(sync) = sync {
                let metadata = mem::take(&mut self.metadata);
                return Header::parse(metadata, sync, limits, known).map(Poll::Ready);
            }
        }
    }

    /// Reads all of the next part or nothing. The last one gives the sync marker.
    fn read_part(
        &mut self,
        input: &mut Decoder<'_, '_>,
        allowed: u64,
    ) -> Result<Option<[u8; SYNC_LEN]>> {
        self.next = match self.next {
            Part::Magic => input.take(MAGIC.len()).map(|_| Part::Count)?,
            Part::Count => match input.long()? {
                0 => Part::Sync,
                count @ 1.. => Part::Entries(count.unsigned_abs()),
                // A negative count is followed by the size in bytes, which is there for skipping.
                count => input.long().map(|_| Part::Entries(count.unsigned_abs()))?,
            },
            Part::Entries(count) => {
                let (key, value) = (bounded_bytes(input, allowed)?, bounded_bytes(input, allowed)?);
                self.metadata.push(&String::from_utf8_lossy(key), value);
                if count > 1 { Part::Entries(count - 1) } else { Part::Count }
            }
            Part::Sync => return Ok(Some(*input.fixed()?)),
        };
        Ok(None)
    }
}

/// Reads a length and that many bytes. A length above `allowed` fails at once, with no wait for the
/// bytes.
fn bounded_bytes<'de>(input: &mut Decoder<'de, '_>, allowed: u64) -> Result<&'de [u8]> {
    let mut ahead = *input;
    if u64::try_from(ahead.long()?).is_ok_and(|len| len > allowed) {
        return Err(Error::limit(Limit::SchemaSize));
    }
    input.bytes()
}

fn truncated(window: &Window) -> Error {
    let len = window.offset() + window.unread().len() as u64;
    Error::new(ErrorKind::Truncated, format_args!("the file ends inside it, after {len} bytes"))
}

fn check_magic(window: &Window) -> Result<()> {
    let start = &window.unread()[..window.unread().len().min(MAGIC.len())];
    let looks_like = match start {
        [] if window.is_final() => {
            return Err(Error::new(ErrorKind::Truncated, "not an Avro file: it is empty"));
        }
        _ if MAGIC.starts_with(start) => return Ok(()),
        _ if start.len() < MAGIC.len() && !window.is_final() => return Ok(()),
        b"Obj\0" => "; this is the format of Avro 1.2 and older",
        b"PAR1" => "; this looks like Parquet",
        [0x1F, 0x8B, ..] => "; this looks like gzip, so decompress it first",
        [0xC3, 0x01, ..] => "; this looks like a single-object message",
        [0, 0, ..] => "; this looks like a message in Confluent's framing",
        [b'{' | b'[', ..] | [0xEF, 0xBB, 0xBF, _] => "; this looks like text",
        _ => "",
    };
    let why = format!(
        "not an Avro file: it starts with \"{}\" and not \"Obj\\x01\"{looks_like}",
        start.escape_ascii()
    );
    Err(Error::new(ErrorKind::Malformed, why))
}
