//! A peer accepts the schema of a derived type that has every kind of field, and reads its bytes.

mod types;

use avro_runtime::Resolver;
use avro_runtime::prelude::*;
use types::{Defaults, Everything, defaults, everything};

use crate::case::same;
use crate::peer::{Library, Peer};
use crate::{Result, random};

pub(crate) fn check(peer: &mut Peer, _seed: u64) -> Result<usize> {
    let (value, schema) = (everything()?, Everything::try_schema()?);
    let (text, datums) = (schema.to_json(), [value.encode_to_vec()?]);
    let theirs = match peer.library {
        Library::Java => peer.recode(&text, &datums)?,
        Library::Fastavro => peer.expect(&text, &datums)?,
    };
    let mut cases = same(&[value], &[Everything::decode(&theirs.concat())?])?;
    cases += random::same_fingerprints(peer, &text, schema)?;

    // fastavro leaves a default of bytes as text, so fastavro/expected.py has the defaults' JSON.
    if peer.library == Library::Java {
        let empty = r#"{"type": "record", "name": "interop.Defaults", "fields": []}"#;
        let ours = Resolver::<Defaults>::new(&empty.parse()?)?.decode(&[])?;
        let theirs =
            peer.resolve(empty, &Defaults::schema().to_json(), &[Vec::new()])?.remove(0)?;
        cases += same(&[defaults(), defaults()], &[ours, Defaults::decode(&theirs)?])?;
    }
    Ok(cases)
}
