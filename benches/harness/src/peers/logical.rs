//! The peers' types for `payment`. They hold the same values as avroc's: parsed UUIDs, and decimals
//! as unscaled integers.
//!
//! The peers' own decimals go through text or a big integer. Taking the bytes is faster, so the
//! peers get a schema without that logical type, and they check no precision.

use std::fmt;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::workloads::{Workload, shortest};

/// The schema that the peers are given. They ignore a logical type that they don't know.
pub fn schema_for_peers(workload: &Workload) -> String {
    workload.schema.replace(r#""logicalType": "decimal""#, r#""logicalType": "unscaled""#)
}

#[derive(Serialize, Deserialize)]
pub struct Payment {
    pub id: Uuid,
    pub account: Uuid,
    pub amount: Unscaled<false>,
    pub fee: Option<Unscaled<false>>,
    pub balance: Unscaled<true>,
    pub created: i64,
    pub settled: Option<i64>,
    pub value_date: i32,
}

/// Always text, whether or not the format calls itself human-readable.
pub struct Uuid(uuid::Uuid);

impl Serialize for Uuid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.hyphenated().encode_lower(&mut [0; 36]))
    }
}

impl<'de> Deserialize<'de> for Uuid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Text;
        impl Visitor<'_> for Text {
            type Value = Uuid;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a UUID")
            }
            fn visit_str<E: Error>(self, text: &str) -> Result<Uuid, E> {
                uuid::Uuid::try_parse(text).map(Uuid).map_err(E::custom)
            }
        }
        deserializer.deserialize_str(Text)
    }
}

/// A decimal in a `fixed` of 16 bytes, or in as few `bytes` as it needs.
pub struct Unscaled<const FIXED: bool>(i128);

impl<const FIXED: bool> Serialize for Unscaled<FIXED> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = self.0.to_be_bytes();
        serializer.serialize_bytes(if FIXED { &bytes } else { shortest(&bytes) })
    }
}

impl<'de, const FIXED: bool> Deserialize<'de> for Unscaled<FIXED> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct BigEndian;
        impl Visitor<'_> for BigEndian {
            type Value = i128;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("1 to 16 bytes")
            }
            fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<i128, E> {
                match (bytes, bytes.try_into()) {
                    (_, Ok(all)) => Ok(i128::from_be_bytes(all)),
                    ([first, rest @ ..], _) if rest.len() < 16 => {
                        Ok(rest.iter().fold((*first as i8).into(), |n, &b| n << 8 | i128::from(b)))
                    }
                    _ => Err(E::invalid_length(bytes.len(), &self)),
                }
            }
        }
        deserializer.deserialize_bytes(BigEndian).map(Self)
    }
}
