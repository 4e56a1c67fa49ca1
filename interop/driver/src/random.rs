//! The checks on random schemas and values. Each says what it leaves out for a peer, and why.

use avro_runtime::file::{Codec, RawWriter, ValueReader, WriteOptions};
use avro_runtime::json::Style;
use avro_runtime::value::{Reader, Value};
use avro_runtime::{ErrorKind, ResolveOptions, Schema};

use crate::Result;
use crate::case::{Case, comparable, same, visit};
use crate::evolve::Evolver;
use crate::peer::{Library, Peer};
use crate::schemas::{Branches, Dialect, Inventor};

const DEPTH: u32 = 3;
const VALUES: usize = 10;

fn invent(seed: u64, dialect: Dialect) -> Result<Case> {
    let schema = Inventor::new(seed, dialect).any(DEPTH);
    Ok(Case::new(schema.to_string(), seed, VALUES)?.with_extremes(seed, dialect.non_finite))
}

/// What a peer can decode and encode again unchanged.
fn binary_dialect(library: Library) -> Dialect {
    match library {
        Library::Java => Dialect::ALL,
        // Its values say which branch they came from only if that is a named type.
        Library::Fastavro => Dialect { branches: Branches::UnlikeOrNamed, ..Dialect::ALL },
    }
}

/// fastavro's JSON overflows the stack on a recursive schema.
const FASTAVRO_JSON: Dialect =
    Dialect { recursion: false, branches: Branches::UnlikeOrNamed, ..Dialect::ALL };

/// Each codec in turn.
pub(crate) fn codec(seed: u64) -> Codec {
    Codec::ALL[seed as usize % Codec::ALL.len()]
}

/// Both for the schema as it was written and as we print it.
pub(crate) fn same_fingerprints(peer: &mut Peer, text: &str, schema: &Schema) -> Result<usize> {
    let ours = [
        schema.canonical_form(),
        hex::encode(schema.fingerprint().to_le_bytes()),
        hex::encode(schema.fingerprint_md5()),
        hex::encode(schema.fingerprint_sha256()),
    ];
    same(&ours, &peer.fingerprints(text)?)?;
    same(&ours, &peer.fingerprints(&schema.to_json_pretty())?)?;
    Ok(1)
}

pub(crate) fn fingerprints(peer: &mut Peer, seed: u64) -> Result<usize> {
    invent(seed, Dialect::ALL)?.run(|case| same_fingerprints(peer, &case.text, &case.schema))
}

pub(crate) fn datums(peer: &mut Peer, seed: u64) -> Result<usize> {
    invent(seed, binary_dialect(peer.library))?
        .run(|case| case.expect_datums(&peer.recode(&case.text, &case.datums()?)?))
}

pub(crate) fn json_from_peer(peer: &mut Peer, seed: u64) -> Result<usize> {
    let dialect = match peer.library {
        Library::Java => Dialect::ALL,
        Library::Fastavro => FASTAVRO_JSON,
    };
    let mut case = invent(seed, dialect)?;
    if peer.library == Library::Java {
        // Its encoder drops the sign of a float's zero.
        let mut unsign = |part: &mut Value| {
            if let Value::Float(zero @ 0.0) = part {
                *zero = 0.0;
            }
        };
        case.values.iter_mut().for_each(|value| visit(value, &mut unsign));
    }
    case.run(|case| {
        let texts = peer.print_json(&case.text, &case.datums()?)?;
        // Java's encoder writes nothing for a datum that consists of empty records.
        if peer.library == Library::Java && texts.concat().is_empty() {
            return Ok(0);
        }
        case.expect(texts.iter().map(|text| Value::from_json(text, &case.schema, Style::Standard)))
    })
}

pub(crate) fn json_to_peer(peer: &mut Peer, seed: u64) -> Result<usize> {
    let dialect = match peer.library {
        // Its decoder refuses the strings that its encoder writes for NaN and the infinities.
        Library::Java => Dialect { non_finite: false, ..Dialect::ALL },
        // What it reads from JSON does not say which branch it came from, and it loses its
        // place in some maps of records and after some empty records.
        Library::Fastavro => Dialect {
            branches: Branches::Unlike,
            maps: false,
            empty_records: false,
            ..FASTAVRO_JSON
        },
    };
    invent(seed, dialect)?.run(|case| {
        let print = |value: &Value| Ok(value.to_json(&case.schema, Style::Standard)?);
        let texts = case.values.iter().map(print).collect::<Result<Vec<_>>>()?;
        case.expect_datums(&peer.parse_json(&case.text, &texts)?)
    })
}

pub(crate) fn files(peer: &mut Peer, seed: u64) -> Result<usize> {
    invent(seed, binary_dialect(peer.library))?.run(|case| {
        let options = WriteOptions::new().codec(codec(seed)).block_size(64).metadata("seed", "é");
        let mut ours = RawWriter::new(Vec::new(), &case.schema, options)?;
        case.values.iter().try_for_each(|value| ours.write_value(value))?;
        let read = case.expect_datums(&peer.read_file(&ours.finish()?)?)?;

        let theirs = peer.write_file(&case.text, codec(seed), &case.datums()?)?;
        let theirs = ValueReader::new(&theirs[..])?;
        same(&[codec(seed)], &[theirs.header().codec()?])?;
        Ok(read + case.expect(theirs)?)
    })
}

pub(crate) fn resolution(peer: &mut Peer, seed: u64) -> Result<usize> {
    let is_java = peer.library == Library::Java;
    // fastavro fails on a type that one schema defines where the other refers to it.
    let dialect = Dialect { references: is_java, ..binary_dialect(peer.library) };
    let mut inventor = Inventor::new(seed, dialect);
    let writer = inventor.any(DEPTH);
    // fastavro returns a default as the JSON that it is.
    let reader = Evolver { inventor, rich_defaults: is_java }.reader_for(&writer)?.to_string();
    Case::new(writer.to_string(), seed, VALUES)?.with_extremes(seed, true).run(|case| {
        resolve(peer, case, &reader).map_err(|error| format!("{error}\n  reader: {reader}").into())
    })
}

/// Each datum must have one value for both sides, or be refused by both.
fn resolve(peer: &mut Peer, case: &Case, reader_text: &str) -> Result<usize> {
    let (reader, datums): (Schema, _) = (reader_text.parse()?, case.datums()?);
    let resolving = Reader::resolving(&case.schema, &reader, ResolveOptions::new())?;
    let plain = Reader::new(&reader);
    let theirs = peer.resolve(&case.text, reader_text, &datums)?;
    same(&[datums.len()], &[theirs.len()])?;
    for (datum, theirs) in datums.iter().zip(theirs) {
        match (resolving.decode(datum), theirs) {
            (Ok(ours), Ok(theirs)) => {
                let theirs = comparable(plain.decode(&theirs)?, &reader)?;
                same(&[comparable(ours, &reader)?], &[theirs])?;
            }
            (Err(why), Err(_)) => {
                same(&[why.kind()], &[ErrorKind::Incompatible])?;
            }
            (Ok(_), Err(why)) => return Err(format!("only the peer refuses: {why}").into()),
            (Err(why), Ok(_)) => return Err(format!("only we refuse: {why}").into()),
        }
    }
    Ok(datums.len())
}

/// The peer prints a value with its language's own types, and we read that as plain JSON.
pub(crate) fn logical_types(peer: &mut Peer, seed: u64) -> Result<usize> {
    let schema = Inventor::new(seed, Dialect::ALL).logical();
    let name = schema["logicalType"].as_str().unwrap_or_default();
    // fastavro has no conversion for these, but for a duration, whose months it turns into days.
    let is_rare = name.ends_with("-nanos")
        || matches!(name, "big-decimal" | "duration")
        || (name == "uuid" && schema["type"] == "fixed");
    if peer.library == Library::Fastavro && is_rare {
        return Ok(0);
    }
    Case::new(schema.to_string(), seed, VALUES)?.run(|case| {
        let texts = peer.print_logical(&case.text, &case.datums()?)?;
        let parse = |text| Value::from_json(&format!("\"{text}\""), &case.schema, Style::Plain);
        case.expect(texts.iter().map(parse))
    })
}
