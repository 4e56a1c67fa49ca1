use std::io::Write;

use avro_runtime::ErrorKind;

use crate::*;

/// Takes three bytes at a time. It fails once, when it has `fail_at` bytes, and then works again.
struct Flaky<'a> {
    bytes: &'a mut Vec<u8>,
    fail_at: Option<usize>,
}

impl Write for Flaky<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = self.fail_at.map_or(3, |at| 3.min(at - self.bytes.len()));
        if room == 0 {
            self.fail_at = None;
            return Err(io::Error::other("disk full"));
        }
        self.bytes.write(&bytes[..room.min(bytes.len())])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.fail_at.take().map_or(Ok(()), |_| Err(io::Error::other("disk full")))
    }
}

#[test]
fn short_writes_lose_nothing() {
    let mut file = Vec::new();
    let sink = Flaky { bytes: &mut file, fail_at: None };
    let mut writer = Writer::<String, _>::with_options(sink, small_blocks(Codec::Null)).unwrap();
    writer.write_all(words(30)).unwrap();
    writer.finish().unwrap();
    assert_eq!(read::<String>(&file), words(30));
}

#[test]
fn after_a_failure_at_any_byte_nothing_more_is_written_and_finish_says_so() {
    let len = write(&words(14), small_blocks(Codec::Null)).len();
    for fail_at in 0..=len {
        let mut file = Vec::new();
        let sink = Flaky { bytes: &mut file, fail_at: Some(fail_at) };
        let outcome = Writer::<String, _>::with_options(sink, small_blocks(Codec::Null));
        let outcome = outcome.and_then(|mut writer| {
            let taken: Vec<_> = words(14).iter().map(|word| writer.write(word).is_ok()).collect();
            assert!(taken.is_sorted_by(|before, after| before >= after), "{taken:?}");
            writer.finish().map(drop)
        });
        assert_eq!((outcome.unwrap_err().kind(), file.len()), (ErrorKind::Io, fail_at));
    }
}

#[test]
fn a_writer_that_is_dropped_still_flushes() {
    for codec in codecs() {
        let mut file = Vec::new();
        let mut writer = Writer::<String, _>::with_options(&mut file, small_blocks(codec)).unwrap();
        writer.write_all(words(9)).unwrap();
        drop(writer);
        assert_eq!(read::<String>(&file), words(9));
    }
}

#[test]
fn a_flush_leaves_a_whole_file_and_no_empty_block() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer = Writer::<i64, _>::new(io::BufWriter::new(file.as_file())).unwrap();
    for count in 1..4 {
        writer.write(&7_i64).unwrap();
        writer.flush().and_then(|()| writer.flush()).unwrap();
        let bytes = std::fs::read(file.path()).unwrap();
        assert_eq!((read::<i64>(&bytes).len(), blocks(&bytes).len()), (count, count));
    }
}

#[test]
fn a_record_that_fails_to_encode_leaves_the_block_intact() {
    let mut writer = Writer::<Vec<u64>, _>::new(Vec::new()).unwrap();
    writer.write(&vec![1_u64]).unwrap();
    let error = writer.write(&vec![2, 3, u64::MAX]).unwrap_err();
    assert_eq!((error.kind(), error.path().as_str()), (ErrorKind::InvalidValue, "[2]"));
    writer.write(&vec![4_u64]).unwrap();
    assert_eq!(read::<Vec<u64>>(&writer.finish().unwrap()), [[1], [4]]);
}
