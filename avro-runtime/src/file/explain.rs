//! Labels the header and the blocks of a container file.
//!
//! A [`RawReader`] reads the file and judges it. This only labels the bytes that the reader has
//! been through, as far as they make sense, and marks the reader's error where they stop.

use std::cell::RefCell;
use std::io::{self, Read};

use super::header::{MAGIC, SYNC_LEN};
use super::{Codec, CompressedBlock, Header, RawBlock, RawReader};
use crate::datum::root_name;
use crate::error::excerpt;
use crate::value::explain::Span;
use crate::value::explain::labels::{Labels, counted, glimpse};
use crate::value::{Datums, Reader};
use crate::wire::Decoder;
use crate::{Error, ErrorKind, Limits, Result};

/// Keeps a copy of what is read through it.
struct Tee<'a, R> {
    source: R,
    copy: &'a RefCell<Vec<u8>>,
}

impl<R: Read> Read for Tee<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.source.read(buffer)?;
        self.copy.borrow_mut().extend_from_slice(&buffer[..len]);
        Ok(len)
    }
}

/// Shows `visit` each part of a container file, in order. It holds one block at a time.
///
/// A compressed block is shown as it is stored, and then its records are.
///
/// # Errors
/// The file's fault, once `visit` has seen it, or an error of `visit`'s own.
pub fn file(
    file: impl Read,
    limits: &Limits,
    mut visit: impl FnMut(Span<'_>) -> io::Result<()>,
) -> Result<()> {
    // The bytes from `base` on, of which `done` have their labels.
    let (copy, mut base) = (RefCell::default(), 0);
    let file = RawReader::with_limits(Tee { source: file, copy: &copy }, *limits);
    let (mut file, mut done) = {
        let bytes = copy.borrow();
        let mut labels = Labels::new(&bytes, 0, &mut visit);
        let is_whole = quietly(header(&mut labels))?;
        match file {
            Ok(file) => (file, labels.done),
            // What the header says is wrong, and not the bytes after it.
            Err(error) if is_whole => {
                return Err(labels.other(&[], labels.offset()).fault(error, 0));
            }
            Err(error) => return Err(labels.fault(error, 0)),
        }
    };

    let header = file.header().clone();
    let reader = Reader::with_limits(header.schema(), *limits);
    let mut blocks = Blocks { header: &header, reader: &reader, blocks: 0, records: 0 };
    while let Some(block) = file.next_compressed() {
        let mut bytes = copy.borrow_mut();
        let offset = base + done as u64;
        let mut labels = Labels::new(&bytes[done..], offset, &mut visit);
        blocks.explain(block, &mut labels)?;
        done += labels.done;
        if done > bytes.len() / 2 {
            bytes.drain(..done);
            (base, done) = (base + done as u64, 0);
        }
    }
    Ok(())
}

/// Whether labelling came to its end. A fault of the input is the reader's to word.
fn quietly(labelled: Result<()>) -> Result<bool> {
    match labelled {
        Err(error) if error.kind() == ErrorKind::Io => Err(error),
        other => Ok(other.is_ok()),
    }
}

fn decoder<'a>(labels: &Labels<'a, '_>) -> Decoder<'a, 'a> {
    Decoder::new(labels.rest(), &Limits::DEFAULT)
}

/// Labels the next long with what `meaning` says of it. `None` is for one that makes no sense.
fn long(labels: &mut Labels<'_, '_>, meaning: impl Fn(i64) -> Option<String>) -> Result<i64> {
    let mut input = decoder(labels);
    let number = input.long()?;
    let meaning = meaning(number).ok_or_else(|| input.position().malformed(number))?;
    labels.label(labels.rest().len() - input.rest().len(), meaning).map(|()| number)
}

fn header(labels: &mut Labels<'_, '_>) -> Result<()> {
    labels.set_path("header");
    if !labels.rest().starts_with(&MAGIC) {
        return Err(Error::new(ErrorKind::Malformed, "no magic"));
    }
    labels.label(MAGIC.len(), "magic")?;
    let entries = |count: i64| match count.unsigned_abs() {
        0 => Some("end of metadata".to_owned()),
        count => Some(format!("{} of metadata", counted(count, "item"))),
    };
    while let count @ (..=-1 | 1..) = long(labels, entries)? {
        if count < 0 {
            long(labels, |size| Some(format!("their size, {size}")))?;
        }
        for _ in 0..count.unsigned_abs() {
            let mut input = decoder(labels);
            let key = input.bytes()?;
            labels.set_path(&format!("header[{}]", excerpt(&String::from_utf8_lossy(key))));
            labels.payload(key.len(), "key", &input)?;
            let value = input.bytes()?;
            labels.payload(value.len(), glimpse(value), &input)?;
        }
        labels.set_path("header");
    }
    decoder(labels).take(SYNC_LEN)?;
    labels.label(SYNC_LEN, "sync marker")
}

struct Blocks<'a> {
    header: &'a Header,
    reader: &'a Reader,
    /// How many have been met in the file.
    blocks: u64,
    records: u64,
}

impl Blocks<'_> {
    fn explain(
        &mut self,
        block: Result<CompressedBlock>,
        labels: &mut Labels<'_, '_>,
    ) -> Result<()> {
        self.blocks += 1;
        labels.set_path(&format!("block {}", self.blocks));
        let is_framed = block.is_ok();
        match block.and_then(|block| block.decompress()) {
            Ok(block) => self.sound(&block, labels),
            Err(error) => {
                quietly(self.damaged(is_framed, labels))?;
                Err(labels.fault(error, 0))
            }
        }
    }

    fn sound(&mut self, block: &RawBlock, labels: &mut Labels<'_, '_>) -> Result<()> {
        let (count, size) = prefix(labels)?;
        let is_compressed = self.header.codec()? != Codec::Null;
        let base = if is_compressed { 0 } else { labels.offset() };
        if is_compressed {
            let (codec, len) = (self.header.codec()?, counted(block.bytes().len() as u64, "byte"));
            labels.label(size, format_args!("{codec} data, which decompresses to {len}"))?;
        } else {
            labels.done += size;
        }
        let mut inner = labels.other(block.bytes(), base);
        inner.is_decompressed = is_compressed;
        let mut datums = Datums::of(block);
        for index in 0..=count {
            let start = inner.done;
            if index < count {
                self.begin_record(&mut inner)?;
            }
            let walked = inner.next_datum(self.reader, &mut datums);
            walked.map_err(|error| inner.fault(error, start))?;
        }
        labels.label(SYNC_LEN, "sync marker")
    }

    /// Labels what there is of a block that is cut short, ends wrongly or can't be decompressed.
    fn damaged(&mut self, is_framed: bool, labels: &mut Labels<'_, '_>) -> Result<()> {
        let (count, size) = prefix(labels)?;
        let data = &labels.rest()[..size.min(labels.rest().len())];
        let codec = self.header.codec()?;
        if codec != Codec::Null {
            let is_marker_wrong = !is_framed && data.len() == size;
            return if is_marker_wrong {
                labels.label(size, format_args!("{codec} data"))
            } else {
                Ok(())
            };
        }
        let (mut datums, mut inner) = (Datums::new(data), labels.other(data, labels.offset()));
        let mut walked = Ok(());
        for _ in 0..count {
            if inner.rest().is_empty() || walked.is_err() {
                break;
            }
            self.begin_record(&mut inner)?;
            walked = inner.next_datum(self.reader, &mut datums).map(drop);
        }
        labels.done += inner.done;
        walked
    }

    fn begin_record(&mut self, labels: &mut Labels<'_, '_>) -> Result<()> {
        self.records += 1;
        labels.set_path("");
        labels.label(0, format_args!("record {}", self.records))?;
        labels.set_path(root_name(self.header.schema()));
        Ok(())
    }
}

/// Labels a block's count and size.
fn prefix(labels: &mut Labels<'_, '_>) -> Result<(u64, usize)> {
    let count = long(labels, |count| Some(counted(count.try_into().ok()?, "record")))?;
    let size = long(labels, |size| Some(counted(size.try_into().ok()?, "byte")))?;
    Ok((count.unsigned_abs(), size.try_into().unwrap_or(usize::MAX)))
}
