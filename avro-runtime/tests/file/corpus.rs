//! Other systems' files. Needs all codecs, and `AVRO_CORPUS` set to the corpus's folder.

use std::path::PathBuf;

use avro_runtime::file::RawBlock;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::*;

#[test]
#[ignore = "needs AVRO_CORPUS"]
fn every_file_has_the_blocks_that_java_finds() {
    let root = PathBuf::from(std::env::var_os("AVRO_CORPUS").expect("AVRO_CORPUS is not set"));
    let manifest = std::fs::read(root.join("manifest.json")).unwrap();
    let manifest: Value = serde_json::from_slice(&manifest).unwrap();
    let entries = manifest["containers"].as_array().unwrap();
    assert!(!entries.is_empty());
    for entry in entries {
        let path = entry["path"].as_str().unwrap();
        let file = std::fs::read(root.join(path)).unwrap();
        let reader = RawReader::new(&file[..]).unwrap_or_else(|error| panic!("{path}: {error}"));
        let header = reader.header().clone();
        let (blocks, error) = until_error(reader);
        assert_eq!(error.is_none(), entry["java_reads"], "{path}: {error:?}");

        let payload =
            blocks.iter().fold(Sha256::new(), |hash, block| hash.chain_update(block.bytes()));
        let payload: String = payload.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        let found = json!({
            "codec": header.codec().unwrap().name(),
            "records": blocks.iter().flat_map(RawBlock::datums).map(Result::unwrap).count(),
            "blocks": blocks.len(),
            "payload_sha256": payload,
            "fingerprint": format!("{:016x}", header.schema().fingerprint()),
            "metadata_keys": header.metadata().map(|entry| entry.0).collect::<Vec<_>>(),
        });
        for (key, value) in found.as_object().unwrap() {
            assert_eq!(value, &entry[key], "{path}: {key}");
        }

        let cuts = [0, 8, file.len() / 3, file.len() / 2, file.len()].map(|cut| cut as u64);
        let in_splits = cuts.windows(2).flat_map(|pair| {
            RawReader::new(io::Cursor::new(&file)).unwrap().range(pair[0]..pair[1]).unwrap()
        });
        let offsets = in_splits.flatten().map(|block| block.offset());
        assert!(offsets.eq(blocks.iter().map(RawBlock::offset)), "{path}");
    }
}
