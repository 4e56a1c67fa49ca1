//! Derived types with every kind of field and every attribute.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::SystemTime;

use avro_runtime::logical::*;
use avro_runtime::prelude::*;
use avro_runtime::{Bytes, chrono, jiff, rust_decimal};

avro_runtime::generate!("tests/derive/schemas/common.avdl");

#[derive(Avro)]
pub struct Primitives(
    pub (),
    pub bool,
    pub i32,
    pub i64,
    pub f32,
    pub f64,
    pub String,
    pub Vec<u8>,
);

#[derive(Avro)]
pub struct Widths(
    pub i8,
    pub i16,
    pub u16,
    pub u32,
    pub u64,
    pub usize,
    pub isize,
    pub i128,
    pub u128,
);

#[derive(Avro)]
pub struct Containers {
    pub list: Vec<i64>,
    pub queue: VecDeque<f32>,
    pub sorted: BTreeSet<i32>,
    pub hashed: HashSet<String>,
    pub map: HashMap<String, Option<i32>>,
    pub ordered: BTreeMap<Arc<str>, Vec<bool>>,
    pub pairs: Vec<(String, i32)>,
    pub boxed: Box<Color>,
    pub shared: Arc<str>,
    pub fixed: [u8; 3],
    pub bytes: Bytes,
}

#[derive(Avro)]
pub struct Borrowed<'a> {
    pub text: &'a str,
    pub bytes: Option<&'a [u8]>,
    pub cow: Cow<'static, str>,
}

#[derive(Avro)]
pub struct Libraries(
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
    rust_decimal::Decimal,
);

impl Libraries {
    pub fn sample() -> Self {
        fn parse<T: std::str::FromStr<Err: std::fmt::Debug>>(text: &str) -> T {
            text.parse().unwrap()
        }
        let (day, time) = ("2024-02-29", "12:30:01.250");
        let (local, instant) = ("2024-02-29T12:30:01.250", "2024-02-29T12:30:01.250Z");
        Self(
            Uuid::from_u128(1 << 100),
            parse(day),
            parse(time),
            parse(time),
            parse(instant),
            parse(instant),
            parse(instant),
            parse(local),
            parse(local),
            parse(local),
            Duration::decode(&[1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0]).unwrap(),
            parse("-1.5"),
            parse("12345678901234567890.25"),
            SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(86_400),
            parse(day),
            parse(time),
            parse(local),
            parse(instant),
            parse(day),
            parse(time),
            parse(local),
            parse(instant),
            parse("0.125"),
        )
    }
}

#[derive(Avro)]
#[avro(namespace = "lake")]
pub struct Annotated {
    #[avro(logical_type = "timestamp-millis")]
    pub millis: Vec<Option<i64>>,
    #[avro(logical_type = "timestamp-nanos")]
    pub nanos: SystemTime,
    #[avro(logical_type = "uuid", size = 16)]
    pub uuid: Uuid,
    #[avro(logical_type = "uuid")]
    pub raw_uuid: [u8; 16],
    #[avro(logical_type = "decimal", precision = 9, scale = 2)]
    pub decimal: Vec<u8>,
    #[avro(logical_type = "decimal", precision = 4, scale = 1, size = 2)]
    pub small: Decimal<4, 1>,
    #[avro(logical_type = "decimal", precision = 20, scale = 4)]
    pub library: rust_decimal::Decimal,
    #[avro(logical_type = "date")]
    pub day: i32,
}

#[derive(Avro)]
pub struct CustomLogical {
    #[avro(logical_type = "country-code")]
    optional: Option<String>,
    #[avro(logical_type = "tag")]
    items: Vec<Vec<String>>,
    #[avro(logical_type = "cents")]
    values: BTreeMap<String, i64>,
    #[avro(logical_type = "md5")]
    fixed: [u8; 16],
    #[avro(logical_type = "first")]
    union: Either<i32, String>,
    #[avro(logical_type = "second")]
    after_a_record: Vec<Either<Unit, String>>,
}

/// An "order", with \ and <b>.
///
///   Indented: é.
#[derive(Avro)]
#[avro(rename = "Order", namespace = "shop", alias = "Old", alias = "a.B")]
#[avro(rename_all = "camelCase")]
#[avro(properties(owner = "billing", "x-tags" = [1, -2.5, 1e30, null, { b: true, a: "\n" }]))]
pub struct Attributes {
    /// The key.
    #[avro(order = "descending", alias = "id", alias = "key", properties("field-id" = 1))]
    order_id: i64,
    #[avro(rename = "kind", order = "ignore")]
    r#type: Color,
    #[avro(order = "ascending", properties(logicalType = "odd", precision = 3))]
    r#ref: Option<Color>,
    #[avro(skip)]
    _cache: u8,
}

#[derive(Avro)]
pub struct Defaults {
    #[avro(default)]
    record: Settings,
    #[avro(default = [("b".into(), 2.0), ("a".into(), f64::INFINITY)].into())]
    map: BTreeMap<String, f64>,
    #[avro(default = vec![0, 34, 127, 255])]
    bytes: Vec<u8>,
    #[avro(default = [1, 200])]
    fixed: [u8; 2],
    #[avro(default = Some(-1))]
    some: Option<i64>,
    #[avro(default)]
    none: Option<String>,
    #[avro(default = vec![0.1, -0.0, 1e20, f32::NAN])]
    floats: Vec<f32>,
    #[avro(default = vec![1.0, 1e-7, 1e300])]
    doubles: Vec<f64>,
    #[avro(default = i64::MIN)]
    long: i64,
    #[avro(default = "a\"\n\u{1}é😀".into())]
    text: String,
    #[avro(default = Color::Green)]
    symbol: Color,
    #[avro(default = Shape::Label("x".into()))]
    branch: Shape,
    #[avro(default = Uuid::from_u128(9))]
    uuid: Uuid,
    #[avro(default = "-1.25".parse().unwrap())]
    decimal: Decimal<9, 2>,
    #[avro(default = List { head: 1, tail: Some(Box::new(List { head: 2, tail: None })) })]
    recursive: List,
    #[avro(default)]
    null: (),
}

#[derive(Avro)]
#[avro(default)]
pub struct Settings {
    retries: i32,
    #[avro(default = true)]
    verbose: bool,
    label: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { retries: 3, verbose: false, label: Some("main".into()) }
    }
}

#[derive(Avro)]
pub struct Unit;

#[derive(Avro)]
#[avro(namespace = "")]
pub struct Rooted(Unit);

#[derive(Avro)]
#[avro(rename = "b.Inner", alias = "Former")]
pub struct Inner(Unit, [u8; 1], Rooted);

#[derive(Avro)]
#[avro(namespace = "a")]
pub struct Namespaces(Unit, Inner, Rooted, [u8; 1], Unit);

/// A colour.
#[derive(Avro)]
#[avro(rename_all = "SCREAMING_SNAKE_CASE", alias = "Colour", properties(open = true))]
pub enum Color {
    DarkRed,
    #[avro(default, rename = "Other")]
    Green,
}

#[derive(Avro)]
#[avro(namespace = "geo", rename_all_fields = "camelCase")]
pub enum Shape {
    Nothing,
    Label(String),
    /// Round.
    #[avro(alias = "Disc", namespace = "round")]
    Circle {
        the_radius: f32,
    },
    Pair(i32, i32),
    #[avro(record, rename = "Count", properties(unit = "pieces"))]
    Number(i64),
}

#[derive(Avro)]
pub enum Clashing {
    Age(u16),
    Born(Date),
    Maybe(Option<bool>),
    Again(Box<Clashing>),
    Text(String),
    Null(()),
    Items(Vec<i32>),
}

#[derive(Avro)]
pub struct List {
    pub head: i32,
    pub tail: Option<Box<List>>,
}

#[derive(Avro)]
pub enum Tree<T> {
    Leaf(T),
    List(Vec<Tree<T>>),
    Table(BTreeMap<String, Self>),
}

#[derive(Avro)]
pub enum Either<L, R> {
    Left(L),
    Right(R),
}

#[derive(Avro)]
pub struct Page<T> {
    items: Vec<T>,
    next: Option<Box<Page<T>>>,
}

#[derive(Avro)]
pub struct Keyed<T> {
    items: Vec<T>,
    pinned: Option<HashMap<String, T>>,
}

#[derive(Avro)]
pub struct Index<K, V>(BTreeMap<K, V>);

#[derive(Avro)]
#[avro(namespace = "a")]
pub struct Tags<T>(BTreeSet<T>);

#[derive(Avro)]
pub struct Hash<const N: usize>([u8; N]);

#[derive(Avro)]
pub struct Offset<const N: i32>(i64);

pub trait Entity {
    type Id;
}

impl Entity for () {
    type Id = i64;
}

#[derive(Avro)]
pub struct Projected<E: Entity>(E::Id);

#[derive(Avro)]
#[avro(transparent)]
pub struct Since(#[avro(logical_type = "date")] pub i32);

#[derive(Avro)]
#[avro(transparent)]
pub struct Wrapped<T>(pub Option<T>);

#[derive(Avro)]
pub struct Converted {
    #[avro(with = "address", default = Ipv4Addr::LOCALHOST)]
    pub address: Ipv4Addr,
    pub share: Percent,
}

mod address {
    use std::convert::Infallible;
    use std::net::{AddrParseError, Ipv4Addr};

    pub type Avro = String;

    pub fn to_avro(address: &Ipv4Addr) -> Result<String, Infallible> {
        Ok(address.to_string())
    }

    pub fn from_avro(text: String) -> Result<Ipv4Addr, AddrParseError> {
        text.parse()
    }
}

#[derive(Avro, Clone)]
#[avro(into = "i32", from = "i32")]
pub struct Percent(pub i32);

impl From<Percent> for i32 {
    fn from(percent: Percent) -> Self {
        percent.0
    }
}

impl From<i32> for Percent {
    fn from(number: i32) -> Self {
        Self(number)
    }
}

#[derive(Avro)]
#[avro(namespace = "mine")]
pub struct WithGenerated(shop::Address, Option<shop::Address>);
