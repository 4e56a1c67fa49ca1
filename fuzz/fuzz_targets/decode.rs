//! Every way to decode a datum of a type's own schema agrees with `Value`.

#![no_main]

use avro_fuzz::{Check, Input, LIMITS, Outcome, Subject, random_datum, with_type};
use avro_runtime::prelude::*;
use avro_runtime::value::Reader;
use avro_runtime::{Bytes, row};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(input) = Input::parse(bytes) {
        with_type(input.selector, Decoding(input));
    }
});

struct Decoding<'a>(Input<'a>);

impl Check for Decoding<'_> {
    fn run<T: Subject>(self) {
        let Input { data: datum, seed, flags, .. } = self.0;
        let expected = Outcome::of_value(Reader::with_limits(T::schema(), LIMITS).decode(datum));
        expected.assert_agrees(&Outcome::of_row(
            row::Reader::with_limits(T::schema(), LIMITS).decode(datum),
        ));
        expected.assert_agrees(&Outcome::of_typed(T::decode_with_limits(datum, &LIMITS)));
        expected.assert_agrees(&Outcome::of_typed(T::Twin::decode_with_limits(datum, &LIMITS)));
        // The other calls have the default limits, under which such a datum is slow.
        if expected.is_past_limit() {
            return;
        }
        expected.assert_agrees(&Outcome::of_typed(T::decode_shared(&Bytes::from(datum.to_vec()))));

        // What an earlier datum left behind, whole or cut short, must not show.
        let earlier = random_datum(T::schema(), seed).unwrap();
        let (head, tail) = datum.split_at(datum.len().min(flags.into()));
        let mut value = T::decode(&earlier).unwrap();
        let _ = value.decode_in_place(head);
        expected.assert_agrees(&Outcome::of_typed(value.decode_in_place(datum).map(|()| value)));
        let values = Reader::new(T::schema());
        let mut reused = values.decode(&earlier).unwrap();
        let _ = values.decode_in_place(&mut reused, head);
        expected.assert_agrees(&Outcome::of_value(
            values.decode_in_place(&mut reused, datum).map(|()| reused),
        ));
        let mut twin = T::Twin::decode(&earlier).unwrap();
        expected.assert_agrees(&Outcome::of_typed(twin.decode_in_place(datum).map(|()| twin)));

        // Segments may end only around a payload, so any other cut is an error.
        let cut = Outcome::of_typed(T::Twin::decode_segments(&[head, tail]));
        if cut.is_ok() {
            expected.assert_agrees(&cut);
        }
        if let Ok(value) = T::decode(datum)
            && let Ok(segments) = value.encode_segments_with(&LIMITS, |payload| payload.len() > 1)
        {
            let segments: Vec<_> = segments.iter().collect();
            expected.assert_agrees(&Outcome::of_typed(T::Twin::decode_segments(&segments)));
        }
    }
}
