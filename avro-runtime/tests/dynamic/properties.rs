//! What holds for random values of random schemas.

use std::cmp::Ordering;

use avro_idl::resolve::{Mode, Report};
use avro_runtime::file::{ValueReader, WriteOptions, Writer};
use avro_runtime::json::{Printer, Style};
use avro_runtime::value::{Random, Reader, Value, explain};
use avro_runtime::{Limits, ResolveOptions, Result, Schema, compare, row};

use crate::schemas::{Inventor, compile};

const SCHEMAS: u64 = 400;
const VALUES: usize = 4;

fn values(schema: &Schema, seed: u64) -> impl Iterator<Item = Value> {
    let mut random = Random::new(schema, seed).unwrap();
    (0..VALUES).map(move |_| random.value().unwrap())
}

fn samples() -> impl Iterator<Item = (Schema, Value)> {
    (0..SCHEMAS).flat_map(|seed| {
        let schema = compile(&Inventor::new(seed).any(3)).unwrap();
        let values: Vec<_> = values(&schema, seed).collect();
        values.into_iter().map(move |value| (schema.clone(), value))
    })
}

#[test]
fn values_survive_binary_and_json() {
    for (schema, value) in samples() {
        let datum = value.encode_to_vec(&schema).unwrap();
        let decoded = Reader::new(&schema).decode(&datum).unwrap();
        assert_eq!(decoded, value);
        for pretty in [false, true] {
            let text = Printer::new(Reader::new(&schema)).pretty(pretty).print_to_string(&datum);
            assert_eq!(crate::parse(&text.unwrap(), &schema, Style::Standard).unwrap(), datum);
        }
    }
}

/// Reads `datum` as a fresh value, over `reused` and as a row, which must all come to the same.
fn read_every_way(
    writer: &Schema,
    reader: &Schema,
    datum: &[u8],
    reused: &mut Value,
) -> Result<Value> {
    let values = Reader::resolving(writer, reader, ResolveOptions::new()).unwrap();
    let rows = row::Reader::resolving(writer, reader, ResolveOptions::new()).unwrap();
    let fresh = values.decode(datum);
    let in_place = values.decode_in_place(reused, datum).map(|()| reused.clone());
    let row = rows.decode(datum).map(|row| row.root().to_value());
    // As text, since NaN is not equal to itself.
    assert_eq!(format!("{in_place:?}"), format!("{fresh:?}"), "{reader}");
    assert_eq!(format!("{row:?}"), format!("{fresh:?}"), "{reader}");
    fresh
}

#[test]
fn rows_and_values_accept_the_same_datums_and_word_faults_alike() {
    let (mut rng, mut reused, mut refused) = (fastrand::Rng::with_seed(1), Value::Null, 0);
    for (schema, value) in samples() {
        let mut datum = value.encode_to_vec(&schema).unwrap();
        assert_eq!(read_every_way(&schema, &schema, &datum, &mut reused).unwrap(), value);
        assert_eq!(value.view(&schema).unwrap().to_value(), value);
        assert!(compare(&schema, &datum, &datum).map_or(true, Ordering::is_eq));
        if !datum.is_empty() {
            let at = rng.usize(..datum.len());
            datum[at] = rng.u8(..);
            refused += u64::from(read_every_way(&schema, &schema, &datum, &mut reused).is_err());
        }
    }
    assert!(refused > SCHEMAS, "{refused}");
}

#[test]
fn a_row_is_written_as_it_was_read() {
    for (schema, value) in samples() {
        let datum = value.encode_to_vec(&schema).unwrap();
        let row = row::Reader::new(&schema).decode(&datum).unwrap();
        let mut file =
            Writer::<Value, _, _>::with_writer(Vec::new(), WriteOptions::new(), schema).unwrap();
        file.write(&row).unwrap();
        let file = file.finish().unwrap();
        assert_eq!(ValueReader::new(&file[..]).unwrap().next().unwrap().unwrap(), value);
    }
}

#[test]
fn plain_output_reads_back_unless_it_is_ambiguous() {
    let mut read_back = 0;
    for (schema, value) in samples() {
        let text = value.to_json(&schema, Style::Plain).unwrap();
        match Value::from_json(&text, &schema, Style::Plain) {
            Ok(parsed) => {
                assert_eq!(parsed, value, "{text}");
                read_back += 1;
            }
            Err(error) => assert!(error.to_string().contains("ambiguous union"), "{error}"),
        }
    }
    assert!(read_back > SCHEMAS as usize * VALUES * 3 / 4, "{read_back}");
}

#[test]
fn an_explanation_labels_each_byte_once() {
    for (schema, value) in samples() {
        let (datum, mut seen) = (value.encode_to_vec(&schema).unwrap(), Vec::new());
        let explained = explain::datum(&datum, &schema, &Limits::DEFAULT, |span| {
            assert_eq!(span.offset, seen.len() as u64);
            seen.extend_from_slice(span.bytes);
            Ok(())
        });
        explained.unwrap();
        assert_eq!(seen, datum);
    }
}

#[test]
fn damaged_text_is_read_or_refused() {
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for (schema, value) in samples() {
        let style = if rng.bool() { Style::Plain } else { Style::Standard };
        let mut text: Vec<_> = value.to_json(&schema, style).unwrap().chars().collect();
        let at = rng.usize(..text.len());
        text[at] = rng.choice("{}[]\",:\\-.e09né \n".chars().collect::<Vec<_>>()).unwrap();
        match crate::parse(&String::from_iter(text), &schema, style) {
            Ok(datum) => drop(crate::print(&datum, &schema, style).unwrap()),
            Err(error) => refused += usize::from(error.to_string().starts_with("line ")),
        }
    }
    assert!(refused > SCHEMAS as usize, "{refused}");
}

#[test]
fn what_is_reported_compatible_resolves() {
    let mut compatible = 0;
    for seed in 0..2 * SCHEMAS {
        let mut inventor = Inventor::new(seed);
        let old = inventor.any(3);
        let mut new = old.clone();
        inventor.evolve(&mut new);
        let (Some(writer), Some(schema)) = (compile(&old), compile(&new)) else { continue };
        let report = Report::for_schemas(Mode::Backward, std::slice::from_ref(&writer), &schema);
        if old == new || !report.is_compatible() || report.warnings().next().is_some() {
            continue;
        }
        compatible += 1;
        let reader = Reader::resolving(&writer, &schema, ResolveOptions::new()).unwrap();
        for value in values(&writer, seed) {
            let datum = value.encode_to_vec(&writer).unwrap();
            let value = read_every_way(&writer, &schema, &datum, &mut Value::Null)
                .unwrap_or_else(|error| panic!("{old}\n{new}\n{error}"));
            let resolved = value.encode_to_vec(&schema).unwrap();
            for pretty in [false, true] {
                let print =
                    |reader, datum| Printer::new(reader).pretty(pretty).print_to_string(datum);
                let expected = print(Reader::new(&schema), &resolved).unwrap();
                assert_eq!(print(reader.clone(), &datum).unwrap(), expected);
            }
        }
    }
    assert!(compatible > SCHEMAS / 4, "{compatible}");
}
