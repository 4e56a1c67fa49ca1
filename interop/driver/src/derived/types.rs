//! Derived types, and a value of them that fastavro/expected.py spells out in Python.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::sync::Arc;
use std::time::SystemTime;

use avro_runtime::logical::{
    BigDecimal, Date, Decimal, Duration, LocalTimestampMicros, LocalTimestampMillis,
    LocalTimestampNanos, TimeMicros, TimeMillis, TimestampMillis, TimestampNanos, Uuid,
};
use avro_runtime::prelude::*;
use avro_runtime::{Bytes, chrono, jiff, rust_decimal};

use crate::Result;

/// One of each kind of field.
#[derive(Avro, Debug, PartialEq)]
#[avro(namespace = "interop", alias = "All", properties(owner = "tests"))]
pub(super) struct Everything {
    scalars: Scalars,
    collections: Collections,
    logical: Logical,
    payments: Vec<Option<Payment>>,
    tree: Tree,
    page: Page<Status>,
    defaults: Defaults,
}

#[derive(Avro, Debug, PartialEq)]
#[avro(rename_all = "camelCase")]
struct Scalars {
    nothing: (),
    is_set: bool,
    small: i8,
    port: u16,
    #[avro(order = "descending", alias = "int32")]
    int: i32,
    long: i64,
    unsigned: u64,
    float: f32,
    double: f64,
    text: String,
    shared: Arc<str>,
    cow: Cow<'static, str>,
    bytes: Vec<u8>,
    buffer: Bytes,
    fixed: [u8; 3],
    #[avro(rename = "key")]
    id: Id,
    pair: Pair,
    #[avro(skip)]
    is_dirty: bool,
}

#[derive(Avro, Debug, PartialEq)]
#[avro(transparent)]
struct Id(i64);

#[derive(Avro, Debug, PartialEq)]
#[avro(namespace = "other.space")]
struct Pair(i32, [u8; 3]);

#[derive(Avro, Debug, PartialEq)]
struct Collections {
    nested: Vec<Vec<i32>>,
    queue: VecDeque<Option<String>>,
    set: BTreeSet<i64>,
    hashed: HashMap<String, Status>,
    sorted: BTreeMap<String, Vec<u8>>,
    entries: Vec<(String, f64)>,
}

#[derive(Avro, Debug, PartialEq)]
struct Logical {
    date: Date,
    time_millis: TimeMillis,
    time_micros: TimeMicros,
    millis: TimestampMillis,
    nanos: TimestampNanos,
    local_millis: LocalTimestampMillis,
    local_micros: LocalTimestampMicros,
    local_nanos: LocalTimestampNanos,
    duration: Duration,
    uuid: Uuid,
    #[avro(logical_type = "uuid", size = 16)]
    fixed_uuid: Uuid,
    decimal: Decimal<9, 2>,
    #[avro(logical_type = "decimal", precision = 18, scale = 4, size = 8)]
    fixed_decimal: rust_decimal::Decimal,
    big_decimal: BigDecimal,
    system_time: SystemTime,
    chrono: chrono::DateTime<chrono::Utc>,
    jiff: jiff::civil::Date,
    #[avro(logical_type = "timestamp-millis")]
    annotated: Option<i64>,
}

#[derive(Avro, Debug, PartialEq)]
enum Payment {
    Voucher(String),
    Cash,
    Card {
        number: i64,
    },
    #[avro(record)]
    Points(i32),
}

#[derive(Avro, Debug, PartialEq)]
#[avro(rename_all = "SCREAMING_SNAKE_CASE")]
enum Status {
    InTransit,
    #[avro(default)]
    Unknown,
}

#[derive(Avro, Debug, PartialEq)]
struct Tree {
    children: Vec<Tree>,
    next: Option<Box<Tree>>,
}

#[derive(Avro, Debug, PartialEq)]
struct Page<T> {
    items: Vec<T>,
}

#[derive(Avro, Debug, PartialEq)]
#[avro(namespace = "interop", default = "defaults")]
pub(super) struct Defaults {
    flag: bool,
    count: i64,
    ratio: f64,
    text: String,
    bytes: Vec<u8>,
    fixed: [u8; 3],
    status: Status,
    absent: Option<i32>,
    present: Option<i32>,
    list: Vec<i32>,
    map: BTreeMap<String, bool>,
    record: Page<i32>,
    payment: Payment,
    price: Decimal<9, 2>,
    day: Date,
}

pub(super) fn defaults() -> Defaults {
    Defaults {
        flag: true,
        count: 1 << 40,
        ratio: 0.1,
        text: "\"é\"".into(),
        bytes: vec![0, 0xff],
        fixed: [1, 0x80, 3],
        status: Status::InTransit,
        absent: None,
        present: Some(7),
        list: vec![1, 2],
        map: [("on".into(), true)].into(),
        record: Page { items: vec![3] },
        payment: Payment::Voucher("free".into()),
        price: "-1.29".parse().expect("it fits"),
        day: Date(365),
    }
}

fn scalars() -> Scalars {
    Scalars {
        nothing: (),
        is_set: true,
        small: i8::MIN,
        port: u16::MAX,
        int: i32::MIN,
        long: i64::MIN,
        unsigned: u64::MAX / 2,
        float: -1.5,
        double: 1e300,
        text: "語 🦀".into(),
        shared: "shared".into(),
        cow: "cow".into(),
        bytes: vec![0, 0xff],
        buffer: Bytes::from_static(b"buffer"),
        fixed: *b"abc",
        id: Id(9),
        pair: Pair(1, *b"xyz"),
        is_dirty: false,
    }
}

fn logical() -> Result<Logical> {
    let uuid = "f3a1c9e4-7b20-4d6e-9c85-0a1b2c3d4eff".parse()?;
    Ok(Logical {
        date: "1969-07-20".parse()?,
        time_millis: "08:45:12.123".parse()?,
        time_micros: "23:59:59.999999".parse()?,
        millis: "1969-12-31T23:59:59.999Z".parse()?,
        nanos: "1970-01-01T00:00:01.000000002Z".parse()?,
        local_millis: "2031-05-17T08:45:12.123".parse()?,
        local_micros: "2031-05-17T08:45:12.123456".parse()?,
        local_nanos: "1970-01-01T00:00:03.000000004".parse()?,
        duration: Duration { months: 14, days: 3, millis: 45_500 },
        uuid,
        fixed_uuid: uuid,
        decimal: "-1234567.89".parse()?,
        fixed_decimal: "-0.0129".parse()?,
        big_decimal: "1.5".parse()?,
        system_time: SystemTime::UNIX_EPOCH + std::time::Duration::from_micros(86_400_000_001),
        chrono: "2031-05-17T08:45:12.123456Z".parse().expect("it is a time"),
        jiff: jiff::civil::date(2024, 2, 29),
        annotated: Some(1000),
    })
}

pub(super) fn everything() -> Result<Everything> {
    let leaf = || Tree { children: Vec::new(), next: None };
    Ok(Everything {
        scalars: scalars(),
        collections: Collections {
            nested: vec![vec![], vec![1, -2]],
            queue: [None, Some("a".into())].into(),
            set: [3, 1].into(),
            hashed: [("k".into(), Status::Unknown)].into(),
            sorted: [("b".into(), vec![2]), ("a".into(), vec![])].into(),
            entries: vec![("half".into(), 0.5)],
        },
        logical: logical()?,
        payments: vec![
            None,
            Some(Payment::Voucher("v".into())),
            Some(Payment::Cash),
            Some(Payment::Card { number: 4 }),
            Some(Payment::Points(5)),
        ],
        tree: Tree { children: vec![leaf()], next: Some(leaf().into()) },
        page: Page { items: vec![Status::InTransit] },
        defaults: defaults(),
    })
}
