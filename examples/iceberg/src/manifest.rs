//! The entries of a manifest of format version 2, with the ids that Iceberg's specification gives.
//!
//! Version 1 fits too: it lacks the fields that have a default, and its further fields are skipped.

use std::collections::BTreeMap;

use avro_runtime::prelude::*;

/// The values of `Entry::status` that this program tells apart.
pub const ADDED: i32 = 1;
pub const DELETED: i32 = 2;

/// The value of `DataFile::content` for rows, as opposed to deletions of rows.
pub const DATA: i32 = 0;

#[derive(Avro, Debug)]
#[avro(rename = "manifest_entry")]
pub struct Entry {
    #[avro(field_id = 0)]
    pub status: i32,
    #[avro(field_id = 1)]
    pub snapshot_id: Option<i64>,
    #[avro(field_id = 3)]
    pub sequence_number: Option<i64>,
    #[avro(field_id = 4)]
    pub file_sequence_number: Option<i64>,
    #[avro(field_id = 2)]
    pub data_file: DataFile,
}

/// The keys of its maps are the ids of the table's columns.
#[derive(Avro, Debug)]
pub struct DataFile {
    #[avro(field_id = 134, default = DATA)]
    pub content: i32,
    #[avro(field_id = 100)]
    pub file_path: String,
    #[avro(field_id = 101)]
    pub file_format: String,
    #[avro(field_id = 102)]
    pub partition: Partition,
    #[avro(field_id = 103)]
    pub record_count: i64,
    #[avro(field_id = 104)]
    pub file_size_in_bytes: i64,
    #[avro(field_id = 108, map_as_array, key_id = 117, value_id = 118)]
    pub column_sizes: Option<BTreeMap<i32, i64>>,
    #[avro(field_id = 109, map_as_array, key_id = 119, value_id = 120)]
    pub value_counts: Option<BTreeMap<i32, i64>>,
    #[avro(field_id = 110, map_as_array, key_id = 121, value_id = 122)]
    pub null_value_counts: Option<BTreeMap<i32, i64>>,
    #[avro(field_id = 137, map_as_array, key_id = 138, value_id = 139)]
    pub nan_value_counts: Option<BTreeMap<i32, i64>>,
    #[avro(field_id = 125, map_as_array, key_id = 126, value_id = 127)]
    pub lower_bounds: Option<BTreeMap<i32, Vec<u8>>>,
    #[avro(field_id = 128, map_as_array, key_id = 129, value_id = 130)]
    pub upper_bounds: Option<BTreeMap<i32, Vec<u8>>>,
    #[avro(field_id = 131)]
    pub key_metadata: Option<Vec<u8>>,
    #[avro(field_id = 132, element_id = 133)]
    pub split_offsets: Option<Vec<i64>>,
    #[avro(field_id = 140)]
    pub sort_order_id: Option<i32>,
}

/// Each table has partition fields of its own. With none here, all are skipped.
#[derive(Avro, Debug)]
pub struct Partition {}
