//! The sort order of encoded datums, against Java's `BinaryData.compare`.

use avro_runtime::ErrorKind;
use avro_runtime::value::Value;
use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::Result;
use crate::case::{Case, same, visit};
use crate::peer::Peer;
use crate::schemas::{Dialect, Inventor};

const DEPTH: u32 = 3;
const VALUES: usize = 10;

pub(crate) fn check(peer: &mut Peer, seed: u64) -> Result<usize> {
    // Both sides refuse to compare a map, so most schemas have none.
    let dialect = Dialect { maps: seed.is_multiple_of(4), ..Dialect::ALL };
    let (mut schema, mut rng) = (Inventor::new(seed, dialect).any(DEPTH), Rng::with_seed(seed));
    add_orders(&mut schema, &mut rng);
    let mut case = Case::new(schema.to_string(), seed, VALUES)?.with_extremes(seed, true);
    case.values.iter_mut().for_each(|value| visit(value, &mut |part| add_zeros(part, &mut rng)));

    // Two random values nearly always differ at once, so most pairs are a value and a near copy.
    let (mut left, mut right) = (Vec::new(), Vec::new());
    for (index, value) in case.values.iter().enumerate() {
        let other = &case.values[(index + 1) % VALUES];
        let near = [(); 3].map(|()| blend(value, other, &mut rng));
        for second in near.iter().chain([value, other]) {
            left.push(value.encode_to_vec(&case.schema)?);
            right.push(second.encode_to_vec(&case.schema)?);
        }
    }
    case.run(|case| {
        // The peer cuts arrays into several blocks that state their size.
        let in_blocks = peer.recode(&case.text, &right)?;
        let pairs: Vec<_> = left.iter().zip(&right).chain(in_blocks.iter().zip(&left)).collect();
        let theirs = peer.compare(&case.text, &pairs)?;
        same(&[pairs.len()], &[theirs.len()])?;
        for ((left, right), theirs) in pairs.iter().zip(theirs) {
            let ours = match avro_runtime::compare(&case.schema, left, right) {
                Ok(ordering) => (ordering as i8).to_string(),
                Err(error) if error.kind() == ErrorKind::Schema => "no order".to_owned(),
                Err(error) => return Err(error.into()),
            };
            let datums = || format!("{} with {}", hex::encode(left), hex::encode(right));
            same(&[ours], &[theirs]).map_err(|error| format!("{}{error}", datums()))?;
        }
        Ok(pairs.len())
    })
}

/// Gives some of the fields in `schema` an `order`.
fn add_orders(schema: &mut Json, rng: &mut Rng) {
    if let Some(Json::Array(fields)) = schema.get_mut("fields") {
        for field in fields {
            if let Some(order) = ["ascending", "descending", "ignore"].get(rng.usize(..5)) {
                field["order"] = json!(order);
            }
        }
    }
    match schema {
        Json::Array(items) => items.iter_mut().for_each(|item| add_orders(item, rng)),
        Json::Object(members) => members.values_mut().for_each(|value| add_orders(value, rng)),
        _ => {}
    }
}

/// Makes some numbers a zero of either sign, which are equal as numbers and not in this order.
fn add_zeros(part: &mut Value, rng: &mut Rng) {
    match (part, rng.usize(..6)) {
        (Value::Float(number), pick @ ..2) => *number = [0.0, -0.0][pick],
        (Value::Double(number), pick @ ..2) => *number = [0.0, -0.0][pick],
        _ => {}
    }
}

/// Returns a copy of `value` in which a few parts are those of `other`, or are cut short.
fn blend(value: &Value, other: &Value, rng: &mut Rng) -> Value {
    match (value, other) {
        (Value::Record(fields), Value::Record(others)) => {
            let pairs = fields.iter().zip(others);
            Value::Record(pairs.map(|(a, b)| (a.0.clone(), blend(&a.1, &b.1, rng))).collect())
        }
        (Value::Array(items), Value::Array(others)) => {
            let kept = items.len().saturating_sub(usize::from(rng.u8(..4) == 0));
            let items = items[..kept].iter().enumerate();
            Value::Array(
                items.map(|(at, it)| blend(it, others.get(at).unwrap_or(it), rng)).collect(),
            )
        }
        (Value::Union(branch, value), Value::Union(same, other)) if branch == same => {
            Value::Union(*branch, Box::new(blend(value, other, rng)))
        }
        _ if rng.u8(..4) == 0 => other.clone(),
        _ => value.clone(),
    }
}
