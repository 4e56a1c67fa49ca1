//! The types that the build script has generated for the fixtures, by the ids of their cases.

use avro_runtime::prelude::*;
use avro_runtime::{Result, Schema, file};

use crate::support::{Plain, Resolving};

include!(concat!(env!("OUT_DIR"), "/fixtures.rs"));

pub(crate) fn plain(id: &str) -> Plain {
    plain_fixture!(id)
}

pub(crate) fn resolving(id: &str) -> Resolving {
    resolving_fixture!(id)
}

/// The `Display` text of a datum of a logical type.
pub(crate) fn displayed(id: &str, datum: &[u8]) -> String {
    macro_rules! displayed {
        ($owned:ty) => {
            <$owned>::decode(datum).unwrap().0.to_string()
        };
    }
    displayed_fixture!(id)
}

pub(crate) fn described(id: &str) -> &'static Schema {
    macro_rules! described {
        ($owned:ty) => {
            <$owned>::schema()
        };
    }
    described_fixture!(id)
}

/// The reader's schema, and a file's records encoded again: read owned, in place and borrowed.
pub(crate) fn filed(id: &str, file: &[u8]) -> (&'static Schema, [Result<Vec<Vec<u8>>>; 3]) {
    macro_rules! filed {
        ($owned:ty, $twin:ty) => {{
            let borrowed = || {
                let mut datums = Vec::new();
                for block in file::Reader::<$owned, _>::new(file)?.blocks() {
                    for record in block?.records::<$twin>() {
                        datums.push(record?.encode_to_vec()?);
                    }
                }
                Ok(datums)
            };
            (<$owned>::schema(), [owned::<$owned>(file), in_place::<$owned>(file), borrowed()])
        }};
    }
    filed_fixture!(id)
}

fn owned<T: DecodeOwned + Encode>(file: &[u8]) -> Result<Vec<Vec<u8>>> {
    let mut datums = Vec::new();
    for record in file::Reader::<T, _>::new(file)? {
        datums.push(record?.encode_to_vec()?);
    }
    Ok(datums)
}

fn in_place<T: DecodeOwned + Encode>(file: &[u8]) -> Result<Vec<Vec<u8>>> {
    let Some(first) = file::Reader::<T, _>::new(file)?.next() else { return Ok(Vec::new()) };
    let (mut record, mut reader) = (first?, file::Reader::<T, _>::new(file)?);
    let mut datums = Vec::new();
    while reader.read_into(&mut record)? {
        datums.push(record.encode_to_vec()?);
    }
    Ok(datums)
}
