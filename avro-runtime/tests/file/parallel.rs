use crate::*;

fn open(file: &[u8]) -> Reader<String, &[u8]> {
    Reader::new(file).unwrap()
}

/// Runs `test` outside any pool, as a pool's only thread, and as one of several.
fn on_any_pool(test: impl Fn() + Sync) {
    test();
    for threads in [1, 3] {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(&test);
    }
}

#[test]
fn blocks_are_written_and_read_in_order() {
    on_any_pool(|| {
        for codec in codecs() {
            let file = write(&words(300), small_blocks(codec).parallel(true));
            assert_eq!(blocks(&file), blocks(&write(&words(300), small_blocks(codec))));
            assert_eq!(read::<String>(&file), words(300));
            assert_eq!(until_error(open(&file).par_records()).0, words(300));
            let joined =
                open(&file).par_map(|block| block.records::<&str>().collect::<Result<String>>());
            assert_eq!(until_error(joined).0.concat(), words(300).concat());
        }
    });
}

#[test]
fn a_parallel_writer_flushes_when_it_is_dropped() {
    let (mut file, options) = (Vec::new(), small_blocks(codecs().last().unwrap()).parallel(true));
    Writer::<String, _>::with_options(&mut file, options).unwrap().write_all(words(99)).unwrap();
    assert_eq!(read::<String>(&file), words(99));
}

#[test]
fn errors_come_where_they_do_on_one_thread() {
    for codec in codecs().take(2) {
        let sound = write(&words(80), small_blocks(codec));
        let blocks = blocks(&sound);
        for at in blocks[2].0..blocks[3].0 {
            let mut file = sound.clone();
            file[at] ^= 0x82;
            let outcomes = [until_error(open(&file)), until_error(open(&file).par_records())];
            assert_eq!(format!("{:?}", outcomes[0]), format!("{:?}", outcomes[1]));
        }
    }
}

#[test]
fn a_huge_block_and_a_started_one_are_read_whole() {
    let records: Vec<i64> = (0..300_000).collect();
    let file = write(&records, WriteOptions::new().block_size(1 << 24));
    let mut reader = Reader::<i64, _>::new(&file[..]).unwrap();
    let first = reader.next();
    assert!(first.into_iter().chain(reader.par_records()).map(Result::unwrap).eq(records));
}

#[test]
#[should_panic = "in the third block"]
fn a_panic_reaches_the_caller() {
    let file = write(&words(80), small_blocks(Codec::Null));
    let blocks = open(&file).par_map(|block| {
        assert_ne!(block.number(), 3, "in the third block");
        Ok(())
    });
    blocks.for_each(drop);
}

#[test]
#[cfg(feature = "zstandard")]
fn the_blocks_in_flight_are_bounded_by_their_bytes() {
    use std::sync::Arc;

    // A frame of so many runs of 128 Ki zeros and one more zero, which are as many longs.
    let block = |runs: usize| {
        let (start, run, last) = ([0x28, 0xB5, 0x2F, 0xFD, 0, 0x50], [2, 0, 0x10, 0], [9, 0, 0, 0]);
        ((runs as i64) << 17 | 1, [&start[..], &run.repeat(runs), &last].concat())
    };
    // Small blocks come first, so that the large ones of 48 MiB are a surprise.
    let (small, large) = (block(0), block(384));
    let blocks = [[(small.0, &small.1[..]); 12], [(large.0, &large.1[..]); 12]].concat();
    let file = handmade("\"long\"", "zstandard", &blocks);
    rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap().install(|| {
        let alive = Arc::new(());
        let counter = Arc::downgrade(&alive);
        let results = RawReader::new(&file[..]).unwrap().par_map(move |block| {
            let guard = (block.count() > 1).then(|| counter.upgrade());
            Ok((block.count() as i64, guard))
        });
        let counts = results.map(Result::unwrap).map(|(count, _guard)| {
            assert!(Arc::strong_count(&alive) - 1 <= 4);
            count
        });
        assert!(counts.eq(blocks.iter().map(|block| block.0)));
    });
}
