//! One type with every supported kind of field, on random data of its own schema.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;
use std::time::SystemTime;

use avro_runtime::logical::*;
use avro_runtime::prelude::*;
use avro_runtime::{Bytes, chrono, jiff, rust_decimal, value};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::round_trip;

avro_runtime::generate!("tests/derive/schemas/common.avdl");

type Alias = Option<Vec<i64>>;

/// The types that hold every value of their Avro type, so that random data of the schema fits.
#[derive(Avro, Debug, PartialEq, Clone)]
struct Total {
    primitives: Primitives,
    boxed: Box<Primitives>,
    counted: Rc<Color>,
    shared: Arc<Choice>,
    cow: Cow<'static, Color>,
    texts: Texts,
    vector: Vec<Choice>,
    queue: VecDeque<f32>,
    boxed_slice: Box<[i32]>,
    shared_slice: Arc<[String]>,
    cow_slice: Cow<'static, [bool]>,
    hashed: HashMap<String, Alias>,
    ordered: BTreeMap<Arc<str>, Option<Choice>>,
    pairs: Vec<(String, f64)>,
    array: [u8; 5],
    generated: shop::Address,
    logical: Logical,
    next: Option<Box<Total>>,
}

#[derive(Avro, Debug, PartialEq, Clone)]
struct Primitives((), bool, i32, i64, f32, f64, String, Vec<u8>);

#[derive(Avro, Debug, PartialEq, Clone)]
struct Texts(
    Box<str>,
    Rc<str>,
    Arc<str>,
    Cow<'static, str>,
    Box<[u8]>,
    Arc<[u8]>,
    Cow<'static, [u8]>,
    Bytes,
);

#[derive(Avro, Debug, PartialEq, Clone)]
struct Logical(
    Uuid,
    Date,
    TimeMillis,
    TimeMicros,
    TimestampMillis,
    TimestampMicros,
    TimestampNanos,
    LocalTimestampMillis,
    LocalTimestampMicros,
    LocalTimestampNanos,
    Duration,
    Decimal<38, 9>,
    BigDecimal,
    SystemTime,
    chrono::NaiveDate,
    chrono::NaiveTime,
    chrono::NaiveDateTime,
    chrono::DateTime<chrono::Utc>,
    jiff::civil::Date,
    jiff::civil::Time,
    jiff::civil::DateTime,
    jiff::Timestamp,
    #[avro(logical_type = "decimal", precision = 20, scale = 4)] rust_decimal::Decimal,
);

#[derive(Avro, Debug, PartialEq, Clone)]
enum Color {
    Red,
    Green,
}

#[derive(Avro, Debug, PartialEq, Clone)]
enum Choice {
    Unit,
    Value(Color),
    Fields { text: String },
}

#[derive(Avro, Debug, PartialEq)]
struct Everything {
    total: Total,
    widths: Widths,
    sorted_set: BTreeSet<i32>,
    hashed_set: HashSet<String>,
}

#[derive(Avro, Debug, PartialEq)]
struct Widths(i8, i16, u16, u32, u64, usize, isize, i128, u128);

fn widths() -> impl Strategy<Value = Widths> {
    (any::<(i8, i16, u16, u32, isize, i64)>(), 0..=i64::MAX as u64).prop_map(
        |((a, b, c, d, e, f), g)| Widths(a, b, c, d, g, g as usize, e, f.into(), g.into()),
    )
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_field_type_survives_a_round_trip(
        seed: u64,
        widths in widths(),
        sorted_set in btree_set(any::<i32>(), 0..20),
        texts in vec(".*", 0..4),
    ) {
        let random = value::Random::new(Total::schema(), seed).unwrap().value().unwrap();
        let datum = random.encode_to_vec(Total::schema()).unwrap();
        let total = Total::decode(&datum).unwrap();
        // Maps may change their order, and nothing else may change.
        prop_assert_eq!(total.encode_to_vec().unwrap().len(), datum.len());
        round_trip(&Everything { total, widths, sorted_set, hashed_set: texts.into_iter().collect() });
    }
}
