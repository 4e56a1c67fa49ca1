//! Rust types that hold less than their Avro type, tuples, and the types of other crates.

use std::collections::BTreeMap;
use std::num::{NonZeroU8, NonZeroU64};

use avro_runtime::indexmap::{IndexMap, IndexSet};
use avro_runtime::prelude::*;
use avro_runtime::row;
use avro_runtime::smallvec::SmallVec;
use avro_runtime::time::{
    Date, Duration, OffsetDateTime, PrimitiveDateTime, Time, UtcDateTime, UtcOffset,
};
use serde_json::json;

use crate::{of_fields, resolve, round_trip};

#[derive(Avro, Debug, PartialEq)]
pub(crate) struct Narrow {
    byte: u8,
    maybe: Option<u8>,
    letter: char,
    count: NonZeroU8,
    id: NonZeroU64,
    point: [f32; 2],
    bytes: Vec<u8>,
    entries: Vec<(String, u8)>,
    by_letter: BTreeMap<char, u8>,
}

#[derive(Avro, Debug, PartialEq)]
pub(crate) struct Foreign {
    map: IndexMap<String, u8>,
    set: IndexSet<bool>,
    list: SmallVec<[i32; 2]>,
    bytes: SmallVec<[u8; 2]>,
    date: Date,
    time: Time,
    #[avro(logical_type = "timestamp-millis")]
    instant: OffsetDateTime,
    utc: UtcDateTime,
    local: PrimitiveDateTime,
}

#[test]
fn narrow_types_have_the_nearest_avro_type() {
    let (array, map) =
        (json!({"type": "array", "items": "float"}), json!({"type": "map", "values": "int"}));
    let types = json!(["int", ["null", "int"], "string", "int", "long", array, "bytes", map, map]);
    assert_eq!(of_fields::<Narrow>("type"), types);
    assert_eq!(round_trip(&'é'), [4, 0xc3, 0xa9]);
    assert_eq!(round_trip(&[1, -1]), [4, 2, 1, 0]);
}

#[test]
fn what_the_rust_type_cannot_hold_is_an_error() {
    let errors = [
        (Narrow::decode(&[0x80, 4]).unwrap_err(), "256 is out of range for `u8`"),
        (char::decode(b"\x04ab").unwrap_err(), "the string has 2"),
        (char::decode(&[0]).unwrap_err(), "the string has 0"),
        (NonZeroU8::decode(&[0]).unwrap_err(), "0 is out of range for `NonZero<u8>`"),
        (NonZeroU64::MAX.encode_to_vec().unwrap_err(), "out of range for a long"),
        (<[i32; 2]>::decode(&[2, 2, 0]).unwrap_err(), "length 1 does not fit `[_; 2]`"),
        (IndexSet::<i32>::decode(&[4, 2, 2, 0]).unwrap_err(), "twice"),
        (Time::decode(&[1]).unwrap_err(), "time::Time"),
        (Date::decode(&i32::MAX.encode_to_vec().unwrap()).unwrap_err(), "time::Date"),
    ];
    for (error, expected) in errors {
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_tuple_is_a_record() {
    #[derive(Avro, Debug, Default, PartialEq)]
    struct Tuples<T> {
        pair: (T, u8),
        pairs: Vec<(i32, bool)>,
        triple: Option<(Option<i32>, String, (i32, bool))>,
    }
    let fields = json!([{"name": "field_0", "type": "long"}, {"name": "field_1", "type": "int"}]);
    let pair = json!({"type": "record", "name": "Tuple2_long_int", "fields": fields});
    assert_eq!(of_fields::<Tuples<i64>>("type")[0], pair);
    let tuples = Tuples {
        pair: (1_i64, 2),
        pairs: vec![(3, true)],
        triple: Some((None, String::new(), (4, false))),
    };
    assert_eq!(round_trip(&tuples), [2, 4, 2, 6, 1, 0, 2, 0, 0, 8, 0]);

    #[derive(Avro)]
    #[avro(rename = "Tuple3_long_boolean_int")]
    struct Shuffled {
        field_2: i32,
        field_0: i32,
        field_1: bool,
    }
    let shuffled = Shuffled { field_2: 2, field_0: 1, field_1: true };
    assert_eq!(resolve(&shuffled, (0_i64, false, 0_i32)), (1, true, 2));
}

#[test]
fn the_types_of_other_crates_keep_order_and_instant() {
    let before = OffsetDateTime::UNIX_EPOCH - Duration::milliseconds(1);
    let foreign = Foreign {
        map: [("b".into(), 1), ("a".into(), 2)].into_iter().collect(),
        set: [true, false].into_iter().collect(),
        list: [1, 2, 3].into_iter().collect(),
        bytes: [9].into_iter().collect(),
        date: before.date(),
        time: Time::MIDNIGHT + Duration::microseconds(1),
        instant: before.to_offset(UtcOffset::from_hms(2, 0, 0).unwrap()),
        utc: UtcDateTime::UNIX_EPOCH - Duration::microseconds(2),
        local: PrimitiveDateTime::new(UtcDateTime::UNIX_EPOCH.date(), Time::MIDNIGHT),
    };
    let collections = [4, 2, b'b', 2, 2, b'a', 4, 0, 4, 1, 0, 0, 6, 2, 4, 6, 0, 2, 9];
    let bytes = round_trip(&foreign);
    assert_eq!(bytes, [&collections[..], &[1, 2, 1, 3, 0]].concat());
    assert_eq!(Foreign::decode(&bytes).unwrap().encode_to_vec().unwrap(), bytes);
}

#[test]
fn rows_take_and_give_the_types_of_the_time_crate() {
    let schema = "record Visit { date day; timestamp_ms at; }".parse().unwrap();
    let (at, mut datum) = (OffsetDateTime::UNIX_EPOCH - Duration::milliseconds(2), Vec::new());
    let visit = row::from_fn(|fields| fields.put(at.date()).and_then(|()| fields.put(at)));
    visit.encode(&schema, &mut datum).unwrap();
    assert_eq!(datum, [1, 3]);

    let reader = row::Reader::new(&schema);
    let visit = reader.decode(&datum).unwrap();
    assert_eq!(visit.get::<Date>("day").unwrap(), at.date());
    assert_eq!(visit.get::<OffsetDateTime>("at").unwrap(), at);
}
