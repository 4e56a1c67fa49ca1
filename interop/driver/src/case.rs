//! A schema with random values, and what it means for a peer to agree about them.

use std::fmt::Debug;

use avro_runtime::Schema;
use avro_runtime::json::Style;
use avro_runtime::value::{Random, Reader, Value};
use fastrand::Rng;

use crate::Result;

pub(crate) struct Case {
    /// The schema as it was invented, so that a peer does not depend on how we print it.
    pub(crate) text: String,
    pub(crate) schema: Schema,
    pub(crate) values: Vec<Value>,
}

impl Case {
    pub(crate) fn new(text: String, seed: u64, count: usize) -> Result<Self> {
        let schema: Schema = text.parse()?;
        let mut random = Random::new(&schema, seed)?;
        let values = (0..count).map(|_| Ok(random.value()?)).collect::<Result<_>>()?;
        Ok(Self { text, schema, values })
    }

    /// Turns some numbers into those that `Random` seldom or never makes.
    pub(crate) fn with_extremes(mut self, seed: u64, non_finite: bool) -> Self {
        let floats = [f32::from_bits(1), f32::MIN, f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
        let doubles = [f64::from_bits(1), f64::MIN, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
        let (mut rng, reals) = (Rng::with_seed(seed), if non_finite { 5 } else { 2 });
        let mut change = |part: &mut Value| match (part, rng.usize(..20)) {
            (Value::Int(number), pick @ ..2) => *number = [i32::MIN, i32::MAX][pick],
            (Value::Long(number), pick @ ..2) => *number = [i64::MIN, i64::MAX][pick],
            (Value::Float(number), pick) if pick < reals => *number = floats[pick],
            (Value::Double(number), pick) if pick < reals => *number = doubles[pick],
            _ => {}
        };
        self.values.iter_mut().for_each(|value| visit(value, &mut change));
        self
    }

    /// Runs `check`, and adds the schema to its error.
    pub(crate) fn run(&self, check: impl FnOnce(&Self) -> Result<usize>) -> Result<usize> {
        check(self).map_err(|error| format!("{error}\n  schema: {}", self.text).into())
    }

    pub(crate) fn datums(&self) -> Result<Vec<Vec<u8>>> {
        self.values.iter().map(|value| Ok(value.encode_to_vec(&self.schema)?)).collect()
    }

    pub(crate) fn expect_datums(&self, datums: &[Vec<u8>]) -> Result<usize> {
        let reader = Reader::new(&self.schema);
        self.expect(datums.iter().map(|datum| reader.decode(datum)))
    }

    pub(crate) fn expect(
        &self,
        found: impl IntoIterator<Item = avro_runtime::Result<Value>>,
    ) -> Result<usize> {
        let ours = self.values.iter().map(|value| comparable(value.clone(), &self.schema));
        let theirs = found.into_iter().map(|value| comparable(value?, &self.schema));
        same(&ours.collect::<Result<Vec<_>>>()?, &theirs.collect::<Result<Vec<_>>>()?)
    }
}

/// Text that tells any two values apart, even 0.0 from -0.0, but for the order of a map's entries.
pub(crate) fn comparable(mut value: Value, schema: &Schema) -> Result<String> {
    visit(&mut value, &mut |part| {
        if let Value::Map(entries) = part {
            entries.sort_by(|a, b| a.0.cmp(&b.0));
        }
    });
    Ok(value.to_json(schema, Style::Standard)?)
}

/// Calls `change` on `value` and on everything in it.
pub(crate) fn visit(value: &mut Value, change: &mut impl FnMut(&mut Value)) {
    change(value);
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| visit(item, change)),
        Value::Map(entries) => entries.iter_mut().for_each(|entry| visit(&mut entry.1, change)),
        Value::Record(fields) => fields.iter_mut().for_each(|field| visit(&mut field.1, change)),
        Value::Union(_, inner) => visit(inner, change),
        _ => {}
    }
}

/// How many items there are, or the first difference.
pub(crate) fn same<T: Debug + PartialEq>(ours: &[T], theirs: &[T]) -> Result<usize> {
    if ours.len() != theirs.len() {
        return Err(format!("we have {} items, and the peer {}", ours.len(), theirs.len()).into());
    }
    match ours.iter().zip(theirs).find(|(ours, theirs)| ours != theirs) {
        Some((ours, theirs)) => Err(format!("\n  ours:   {ours:?}\n  theirs: {theirs:?}").into()),
        None => Ok(ours.len()),
    }
}
