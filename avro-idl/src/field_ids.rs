//! Iceberg's conventions: the properties that identify a field, and that mark a local timestamp.

use crate::ir::{Logical, Type};
use crate::json::{Json, Properties, member};

/// The key of a field's id.
pub(crate) const FIELD_ID: &str = "field-id";
/// The keys of the ids that a map gives to its keys and its values.
pub(crate) const MAP_IDS: [&str; 2] = ["key-id", "value-id"];
/// The keys of all ids that an array or a map can have.
pub(crate) const COLLECTION_IDS: [&str; 3] = ["element-id", MAP_IDS[0], MAP_IDS[1]];

/// Returns the id under `key`, if it is an `int`. Like Iceberg's library, this takes one in quotes.
pub(crate) fn id(properties: &Properties, key: &str) -> Option<i32> {
    match member(properties, key)? {
        Json::Number(digits) | Json::String(digits) => digits.parse().ok(),
        _ => None,
    }
}

/// Returns whether there is something under `key` that is no id.
pub(crate) fn is_invalid(properties: &Properties, key: &str) -> bool {
    id(properties, key).is_none() && member(properties, key).is_some_and(|id| *id != Json::Null)
}

/// Returns the ids under `key`, if both sides have one and they differ.
pub(crate) fn conflict(sides: [&Properties; 2], key: &str) -> Option<[i32; 2]> {
    let ids = [id(sides[0], key)?, id(sides[1], key)?];
    (ids[0] != ids[1]).then_some(ids)
}

/// Returns what `adjust-to-utc` says of `ty`, if it says anything.
pub(crate) fn adjusts_to_utc(ty: &Type) -> Option<bool> {
    match member(&ty.properties, "adjust-to-utc")? {
        Json::Boolean(adjusts) => Some(*adjusts),
        Json::String(text) => text.parse().ok(),
        _ => None,
    }
}

/// Returns the logical types that a writer's and a reader's type have by Iceberg's convention.
///
/// Iceberg takes a timestamp with no `adjust-to-utc` for a local one, and Avro for an instant. Data
/// is Iceberg's, but a reader hands out what Avro says. Two types that both lack it are alike.
pub(crate) fn timestamps(writer: &Type, reader: &Type) -> [Option<Logical>; 2] {
    let (written, read) = (adjusts_to_utc(writer), adjusts_to_utc(reader));
    let are_alike = read.is_none() && writer.logical == reader.logical;
    let zoned = |ty: &Type, is_instant: bool| match (ty.logical?, is_instant) {
        (Logical::TimestampMillis, false) => Some(Logical::LocalTimestampMillis),
        (Logical::TimestampMicros, false) => Some(Logical::LocalTimestampMicros),
        (Logical::TimestampNanos, false) => Some(Logical::LocalTimestampNanos),
        (other, _) => Some(other),
    };
    [zoned(writer, written.unwrap_or(are_alike)), zoned(reader, read.unwrap_or(true))]
}
