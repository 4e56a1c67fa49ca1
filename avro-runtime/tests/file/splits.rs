use std::io::Cursor;
use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

fn split(file: &[u8], range: Range<usize>) -> impl Iterator<Item = Result<String>> {
    let reader = Reader::new(Cursor::new(file)).unwrap();
    reader.range(range.start as u64..range.end as u64).unwrap()
}

fn in_splits(file: &[u8], cuts: &[usize]) -> Vec<String> {
    cuts.windows(2).flat_map(|pair| split(file, pair[0]..pair[1])).map(Result::unwrap).collect()
}

#[test]
fn a_block_belongs_to_the_first_byte_of_the_marker_before_it() {
    let file = write(&words(20), small_blocks(Codec::Null));
    let blocks = blocks(&file);
    for at in 0..file.len() + 20 {
        let expected = blocks.iter().find(|block| block.0 - 16 == at).map_or(0, |block| block.1);
        assert_eq!(split(&file, at..at + 1).map(Result::unwrap).count(), expected, "at {at}");
    }
}

#[test]
fn a_marker_in_the_metadata_starts_no_block() {
    let plain = handmade("\"string\"", "null", &[(1, b"\x02a"), (1, b"\x02b")]);
    let file = [&b"Obj\x01\x06"[..], &sized(b"avro.sync"), &sized(SYNC), &plain[5..]].concat();
    for cut in 0..=file.len() {
        assert_eq!(in_splits(&file, &[0, cut, file.len()]), ["a", "b"], "at {cut}");
    }
}

#[test]
fn some_split_reports_the_damage() {
    let sound = write(&words(20), small_blocks(Codec::Null));
    let mut wrong_marker = sound.clone();
    wrong_marker[blocks(&sound)[2].0 - 5] ^= 1;
    for file in [&wrong_marker[..], &sound[..sound.len() - 1]] {
        for cut in 0..file.len() {
            let mut records = split(file, 0..cut).chain(split(file, cut..usize::MAX));
            assert!(records.any(|record| record.is_err()), "at {cut}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_cut_into_ranges_gives_each_record_once(
        codec in prop::sample::select(codecs().collect::<Vec<_>>()),
        count in 0..3000_usize,
        block_size in prop_oneof![300..1000_usize, 9000..20_000_usize],
        cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..12),
    ) {
        let file = write(&words(count), WriteOptions::new().codec(codec).block_size(block_size));
        let mut cuts: Vec<_> = cuts.iter().map(|cut| cut.index(file.len())).collect();
        cuts.extend([0, file.len()]);
        cuts.sort_unstable();
        prop_assert_eq!(in_splits(&file, &cuts), words(count));
    }
}
