//! Schemas and readers that small files share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use avro_runtime::file::{RawWriter, ReadOptions, ReaderCache, ValueReader, WriteOptions};
use avro_runtime::value::{self, Value};
use avro_runtime::{ErrorKind, Limits, Schema};

/// A file of one record, whose only field has this id and is 1.
fn file(field_id: usize, options: WriteOptions) -> Vec<u8> {
    let schema = format!("record R {{ long @field-id({field_id}) a; }}").parse().unwrap();
    let mut writer = RawWriter::new(Vec::new(), &schema, options).unwrap();
    writer.write_datum(&[2]).unwrap();
    writer.finish().unwrap()
}

/// A cache, and how many readers it has made.
fn counting(limits: Limits) -> (ReaderCache<Value, value::Reader>, Arc<AtomicUsize>) {
    let made = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&made);
    let prepare = move |writer: &Schema, options| {
        counter.fetch_add(1, Ordering::SeqCst);
        value::Reader::as_written(writer, options)
    };
    (ReaderCache::with_reader(ReadOptions::new().limits(limits), prepare), made)
}

#[test]
fn files_share_a_schema_by_its_whole_text_and_keep_their_own_metadata() {
    let (cache, made) = counting(Limits::DEFAULT);
    let open = |field_id: usize, note: &str| {
        let file = file(field_id, WriteOptions::new().metadata("note", note));
        let mut reader = ValueReader::from(cache.open(&file[..]).unwrap());
        assert!(reader.schema().to_json().contains(&format!(r#""field-id":{field_id}"#)));
        assert_eq!(reader.header().get("note"), Some(note.as_bytes()));
        assert_eq!(reader.next().unwrap().unwrap()["a"], Value::Long(1));
    };
    open(1, "first");
    open(2, "second");
    thread::scope(|scope| {
        for field_id in [1, 2, 1, 2] {
            scope.spawn(move || open(field_id, "later"));
        }
    });
    assert_eq!(made.load(Ordering::SeqCst), 2);
}

#[test]
fn the_least_recently_used_schema_makes_way_at_a_count_or_a_size() {
    let mut two_texts = Limits::DEFAULT;
    two_texts.schema_size = 200;
    for (limits, capacity) in [(Limits::DEFAULT, 2), (two_texts, 64)] {
        let (cache, made) = counting(limits);
        let cache = cache.capacity(capacity);
        let counts = [1, 2, 1, 3, 1, 2].map(|field_id| {
            cache.open(&file(field_id, WriteOptions::new())[..]).unwrap();
            made.load(Ordering::SeqCst)
        });
        assert_eq!(counts, [1, 2, 2, 3, 3, 4]);
    }
}

#[test]
fn a_schema_that_cannot_be_read_is_refused_each_time() {
    let (cache, file) = (ReaderCache::<String>::new(), file(1, WriteOptions::new()));
    for _ in 0..2 {
        assert_eq!(cache.open(&file[..]).unwrap_err().kind(), ErrorKind::Incompatible);
    }
}

#[test]
#[cfg(feature = "deflate")]
fn a_small_file_of_a_known_schema_needs_little_memory() {
    let file = file(1, WriteOptions::new().codec(avro_runtime::file::Codec::Deflate));
    let (cache, _) = counting(Limits::DEFAULT);
    let read = || assert_eq!(cache.open(&file[..]).unwrap().map(Result::unwrap).count(), 1);
    read();
    let used = allocation_counter::measure(read);
    assert!(used.bytes_total < 16 << 10 && used.count_total < 25, "{used:?}");
}
