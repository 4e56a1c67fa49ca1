//! Large payloads: the operations that copy them, and the four that don't.

use std::hint::black_box;

use avro_runtime::prelude::*;
use avro_runtime::{Bytes, Result, Segments};
use harness::case::Operation;
use harness::suite::{Suite, leak};
use harness::workloads::{BLOB, BLOB_64};

use crate::datums::{self, encode, value};
use crate::generated::bench::{Blob, BlobRef};

/// `Blob` with its payload as `Bytes`.
mod shared {
    avro_runtime::include_schemas!("shared.rs");
}

#[inline(never)]
fn decode_shared(datum: &Bytes) -> Result<shared::bench::Blob> {
    Decode::decode_shared(datum)
}

#[inline(never)]
fn decode_segments<'a>(segments: &[&'a [u8]]) -> Result<BlobRef<'a>> {
    BlobRef::decode_segments(segments)
}

#[inline(never)]
fn encode_segments(blob: &Blob) -> Result<Segments<'_>> {
    blob.encode_segments()
}

/// A buffer with a reference count, which `Bytes::from_static` would not have.
fn counted(datum: &[u8]) -> &'static Bytes {
    leak(Bytes::copy_from_slice(datum))
}

fn segments(datum: &'static [u8]) -> &'static [&'static [u8]] {
    let blob: &BlobRef = leak(value(datum));
    leak(blob.encode_segments().unwrap()).iter().collect::<Vec<_>>().leak()
}

pub fn register(suite: &mut Suite) {
    for workload in [&BLOB, &BLOB_64] {
        datums::owned::<Blob>(suite, workload);
        datums::borrowed::<BlobRef>(suite, workload);
        suite.decode_from(workload, Operation::DecodeShared, counted, decode_shared, encode);
        suite.decode_from(workload, Operation::DecodeSegments, segments, decode_segments, encode);

        let check = suite.checker(workload, Operation::EncodeSegments);
        suite.add(workload, Operation::EncodeSegments, || {
            let blobs = workload.values(value::<Blob>);
            let joined = blobs.iter().map(|blob| encode_segments(blob).unwrap().to_vec());
            check(&joined.collect::<Vec<_>>().concat());
            move || {
                for blob in &blobs {
                    assert!(black_box(&encode_segments(black_box(blob))).is_ok());
                }
            }
        });
    }
}
