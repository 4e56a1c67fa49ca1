//! The layout of an input.

use avro_runtime::value::Random;
use avro_runtime::{Limits, Schema};

use crate::LIMITS;

/// Three bytes, the text of a schema that ends at a zero byte, and data.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// Picks a type.
    pub selector: u8,
    /// Each target has its own use for these bits.
    pub flags: u8,
    /// Picks a random datum.
    pub seed: u8,
    /// May be empty, for a schema that goes with the type.
    pub text: &'a str,
    pub data: &'a [u8],
}

impl<'a> Input<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (&[selector, flags, seed], rest) = bytes.split_first_chunk()?;
        let end = rest.iter().position(|&byte| byte == 0)?;
        let text = str::from_utf8(&rest[..end]).ok()?;
        Some(Self { selector, flags, seed, text, data: &rest[end + 1..] })
    }

    pub fn to_bytes(self) -> Vec<u8> {
        [&[self.selector, self.flags, self.seed], self.text.as_bytes(), &[0], self.data].concat()
    }

    pub fn flag(self, bit: u8) -> bool {
        self.flags >> bit & 1 == 1
    }

    /// The schema in the text, or `usual` if there is no text.
    pub fn schema(self, usual: &Schema) -> Option<Schema> {
        match self.text.chars().next() {
            None => Some(usual.clone()),
            Some('{' | '[' | '"') => Schema::parse_lenient(self.text, &Limits::DEFAULT).ok(),
            Some(_) => self.text.parse().ok(),
        }
    }

    /// With seed 0, the data. With another, a random datum whose start the data is added to, so that
    /// a changed schema still meets data that is nearly its own.
    pub fn datum(self, schema: &Schema) -> Vec<u8> {
        let random = (self.seed != 0).then(|| random_datum(schema, self.seed)).flatten();
        let Some(mut datum) = random else { return self.data.to_vec() };
        datum.iter_mut().zip(self.data).for_each(|(byte, change)| *byte ^= change);
        datum
    }
}

/// `None` if the schema has no datum within the limits.
pub fn random_datum(schema: &Schema, seed: u8) -> Option<Vec<u8>> {
    let value = Random::with_limits(schema, seed.into(), LIMITS).ok()?.value().ok()?;
    Some(value.encode_to_vec(schema).unwrap())
}
