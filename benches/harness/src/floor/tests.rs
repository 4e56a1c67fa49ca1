//! The floor is only a fair target if its checks are really on.

use super::bits::Error;
use super::*;

fn bytes(value: &impl Encode) -> Vec<u8> {
    let mut out = Vec::new();
    encode(value, &mut out);
    out
}

#[test]
fn longs_of_every_size_round_trip_and_truncation_fails() {
    let all: Vec<i64> =
        (0..64).flat_map(|k| [1i64 << k, !(1 << k), (1i64 << k).wrapping_sub(1)]).collect();
    for &v in &all {
        let datum = bytes(&v);
        assert_eq!(decode(&datum), Ok(v));
        assert_eq!(decode::<i32>(&datum), i32::try_from(v).or(Err(Error::Overflow)));
        assert_eq!(decode::<i64>(&datum[..datum.len() - 1]), Err(Error::Truncated));
    }
    let datum = bytes(&all);
    assert!((0..datum.len()).all(|cut| decode::<Vec<i64>>(&datum[..cut]).is_err()));
    assert_eq!(decode(&datum), Ok(all));
}

#[test]
fn a_bad_byte_anywhere_in_a_string_fails() {
    for len in 0..200 {
        let text: String = ('a'..='z').cycle().take(len).collect();
        let datum = bytes(&text);
        assert_eq!(decode(&datum), Ok(text));
        for at in datum.len() - len..datum.len() {
            let mut bad = datum.clone();
            bad[at] = 0x80;
            assert_eq!(decode::<&str>(&bad), Err(Error::Utf8));
        }
    }
}

#[test]
fn out_of_range_values_fail() {
    assert_eq!(
        decode::<i64>(&[255, 255, 255, 255, 255, 255, 255, 255, 255, 2]),
        Err(Error::Overflow)
    );
    assert_eq!(decode::<bool>(&[2]), Err(Error::Boolean));
    assert_eq!(decode::<Side>(&[4]), Err(Error::Index));
    assert_eq!(decode::<Option<i64>>(&[1, 0]), Err(Error::Index));
    assert_eq!(decode::<Vec<i64>>(&[0xFE, 0xFF, 0x7F, 0]), Err(Error::Length));
    assert_eq!(decode::<i64>(&[0, 0]), Err(Error::TrailingBytes));
    assert!(decode::<&str>(&[1, b'a']).is_err());
}

#[test]
fn arrays_may_have_several_blocks_and_block_sizes() {
    assert_eq!(decode::<Vec<i64>>(&[3, 4, 2, 4, 2, 6, 0]), Ok(vec![1, 2, 3]));
}
