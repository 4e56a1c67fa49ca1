//! The five workloads: a file of each, in memory with the null codec.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use avro_runtime::Schema;
use avro_runtime::file::{RawWriter, WriteOptions};
use avro_runtime::logical::{Date, Decimal, TimestampMicros};
use avro_runtime::row::{self, FieldWriter};
use avro_runtime::schema::{FieldBuilder, Kind, TypeBuilder};
use avro_runtime::value::Value;
use fastrand::Rng;

use crate::check::Digest;

/// Records are added until they take so many bytes.
const SIZE: usize = 4 << 20;

pub struct Workload {
    pub name: &'static str,
    /// The schema as its authors wrote it.
    pub json: String,
    pub schema: Schema,
    /// The same schema with only two fields.
    pub two: Schema,
    pub file: Vec<u8>,
    /// The same records as a later version writes them, with one more field at the end.
    #[cfg_attr(not(feature = "typed"), expect(dead_code))]
    pub newer_file: Vec<u8>,
    pub digest: Digest,
}

impl Workload {
    fn new(name: &'static str, mut next_datum: impl FnMut(&Schema) -> Vec<u8>) -> Self {
        let read = |name: &str| {
            std::fs::read_to_string(format!("{}/{name}.avsc", env!("OUT_DIR"))).unwrap()
        };
        let (json, two) = (read(name), read(&format!("{name}_two")).parse().unwrap());
        let schema: Schema = json.parse().unwrap();
        let newer = schema.with_field(FieldBuilder::new("added", TypeBuilder::long())).unwrap();
        let mut newer = RawWriter::new(Vec::new(), &newer, WriteOptions::new()).unwrap();
        let mut writer = RawWriter::new(Vec::new(), &schema, WriteOptions::new()).unwrap();
        let mut size = 0;
        while size < SIZE {
            let datum = next_datum(&schema);
            writer.write_datum(&datum).unwrap();
            newer.write_datum(&[&datum[..], &[2]].concat()).unwrap();
            size += datum.len();
        }
        let (file, newer_file) = (writer.finish().unwrap(), newer.finish().unwrap());
        Self { name, json, schema, two, digest: Digest::of_file(&file), file, newer_file }
    }

    /// The positions of the two fields among all.
    pub fn columns(&self) -> Vec<usize> {
        let names = |schema: &Schema| match schema.root().kind() {
            Kind::Record(record) => {
                record.fields().map(|field| field.name().to_owned()).collect::<Vec<_>>()
            }
            _ => panic!("every workload is a record"),
        };
        let all = names(&self.schema);
        names(&self.two)
            .iter()
            .map(|name| all.iter().position(|has| has == name).unwrap())
            .collect()
    }

    pub fn keep_two(&self, record: Value, columns: &[usize]) -> Value {
        let Value::Record(fields) = record else { panic!("{} is no record", self.name) };
        Value::Record(columns.iter().map(|&column| fields[column].clone()).collect())
    }

    #[cfg(corpus)]
    fn repeating(name: &'static str, records: Vec<Value>) -> Self {
        eprintln!("{name}: {} real records", records.len());
        let mut records = records.iter().cycle();
        Self::new(name, |schema| records.next().unwrap().encode_to_vec(schema).unwrap())
    }
}

#[cfg(corpus)]
pub fn manifest(file: &[u8]) -> Workload {
    Workload::repeating("manifest", crate::check::values(file).collect())
}

#[cfg(corpus)]
pub fn alert(file: &[u8]) -> Workload {
    Workload::repeating("alert", crate::check::values(file).collect())
}

/// The earlier detections that the alerts carry, each as a row.
#[cfg(corpus)]
pub fn source(alert_file: &[u8]) -> Workload {
    let mut sources = Vec::new();
    for alert in crate::check::values(alert_file) {
        if let Some(Value::Array(items)) = alert.get("prvDiaSources") {
            sources.extend(items.iter().map(|item| item.unwrapped().clone()));
        }
    }
    Workload::repeating("source", sources)
}

/// Orders. Most columns are nullable only in name, and some are null together.
pub fn table() -> Workload {
    let mut rng = Rng::with_seed(1);
    let mut order = 5_000_000_000_i64;
    Workload::new("table", |schema| {
        order += 1;
        let [known, weighed, coupon, shipped, located, referred, returned] =
            [97, 90, 15, 70, 60, 30, 4].map(|percent| rng.u8(..100) < percent);
        let day = 20_000 + rng.i32(0..365);
        let created = i64::from(day) * 86_400_000_000 + rng.i64(0..86_400_000_000);
        let money = |rng: &mut Rng, digits| {
            Decimal::<18, 2>::from_unscaled(magnitude(rng, digits).into()).unwrap()
        };
        let rng = RefCell::new(&mut rng);
        datum(schema, |fields| {
            let rng = &mut **rng.borrow_mut();
            fields.put(Some(order))?;
            fields.put(known.then(|| rng.i64(1..5_000_000)))?;
            fields.put(Some(magnitude(rng, 2..=6)))?;
            fields.put(Some(rng.i64(1..10)))?;
            fields.put(Some(pick(rng, &["new", "paid", "shipped", "delivered", "cancelled"])))?;
            fields.put(known.then(|| pick(rng, &["US", "DE", "GB", "FR", "JP", "BR", "IN"])))?;
            fields.put(Some(text(rng, 8..=14, false)))?;
            fields.put(Some(Date(day)))?;
            fields.put(Some(TimestampMicros(created)))?;
            fields.put(Some(money(rng, 3..=6)))?;
            fields.put(Some(f64::from(rng.u8(..25)) / 100.0))?;
            fields.put(weighed.then(|| rng.f64() * 30.0))?;
            fields.put(coupon.then(|| text(rng, 5..=12, false)))?;
            fields.put(coupon.then(|| money(rng, 2..=4)))?;
            fields.put(shipped.then(|| TimestampMicros(created + rng.i64(0..500_000_000_000))))?;
            fields
                .put(shipped.then(|| pick(rng, &["post", "courier", "freight", "pickup point"])))?;
            fields.put(located.then(|| rng.f64() * 180.0 - 90.0))?;
            fields.put(located.then(|| rng.f64() * 360.0 - 180.0))?;
            fields.put(referred.then(|| rng.i64(1..5_000_000)))?;
            fields.put(returned.then(|| Date(day + rng.i32(1..30))))
        })
    })
}

/// Lines of a log. One string in twenty has characters beyond ASCII.
pub fn log() -> Workload {
    let mut rng = Rng::with_seed(2);
    Workload::new("log", |schema| {
        let lengths = [3..=5, 8..=24, 4..=16, 32..=32, 16..=60, 10..=120, 60..=140, 20..=400];
        let texts = lengths.map(|lengths| {
            let is_wide = rng.u8(..20) == 0;
            text(&mut rng, lengths, is_wide)
        });
        datum(schema, |fields| texts.iter().try_for_each(|text| fields.put(text)))
    })
}

fn datum(
    schema: &Schema,
    write: impl Fn(&mut FieldWriter<'_, '_>) -> avro_runtime::Result<()>,
) -> Vec<u8> {
    let mut datum = Vec::new();
    row::from_fn(write).encode(schema, &mut datum).unwrap();
    datum
}

fn pick(rng: &mut Rng, words: &[&str]) -> String {
    words[rng.usize(..words.len())].into()
}

/// A number with a random count of digits.
fn magnitude(rng: &mut Rng, digits: RangeInclusive<u32>) -> i64 {
    let top = 10_i64.pow(rng.u32(digits));
    rng.i64(top / 10..top)
}

/// Letters and digits that take so many bytes. Wide text starts with another character, and has more.
fn text(rng: &mut Rng, lengths: RangeInclusive<usize>, is_wide: bool) -> String {
    let len = rng.usize(lengths);
    let mut text = String::new();
    while text.len() < len {
        let wide = is_wide && len - text.len() >= 3 && (text.is_empty() || rng.u8(..5) == 0);
        text.push(if wide {
            ['é', 'ß', 'ж', '語', '€'][rng.usize(..5)]
        } else {
            rng.alphanumeric()
        });
    }
    text
}
