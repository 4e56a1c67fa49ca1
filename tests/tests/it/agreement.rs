//! Every way to decode gives the same value or the same error, on valid datums and damaged ones.

use avro_runtime::json::Style;
use avro_runtime::value::Reader;
use avro_runtime::{ResolveOptions, Resolver};
use avro_tests::hostile;
use fastrand::Rng;

use crate::schemas::{limits, samples};
use crate::support::{Plain, Resolving, random_datum, skipped, to_json, with_null_fields};

fn damage(datum: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..=datum.len());
    let byte = [0, 1, 2, 3, 0x7F, 0x80, 0xFF, rng.u8(..)][rng.usize(..8)];
    match rng.u8(..8) {
        0 => datum.truncate(at),
        1 => datum.insert(at, byte),
        2 => drop(datum.splice(at..at, vec![0xFF; rng.usize(1..11)])),
        _ if at == datum.len() => {}
        3 => drop(datum.remove(at)),
        4 => datum[at] ^= 1 << rng.u8(..8),
        _ => datum[at] = byte,
    }
}

fn check(plain: Plain, resolving: Option<Resolving>, rounds: u64) {
    let (schema, mut rng) = (plain.schema, Rng::with_seed(7));
    let (reader, writer) = (Reader::new(schema), with_null_fields(schema));
    let skipper = Resolver::<limits::Nothing>::new(&skipped(schema)).unwrap();
    let (mut old, mut refused) = (random_datum(schema, 0).unwrap(), 0);
    for seed in 1..=rounds {
        let valid = random_datum(schema, seed).unwrap();
        for damages in [0, 1, 1, 1, 2, 3] {
            let mut datum = valid.clone();
            (0..damages).for_each(|_| damage(&mut datum, &mut rng));
            let context = format!("{:?}, {}", schema.full_name(), hex::encode(&datum));

            let expected = reader.decode(&datum).map(|_| to_json(schema, &datum, Style::Plain));
            let is_skipped = skipper.decode(&datum).is_ok();
            assert!(is_skipped || expected.is_err(), "{context}");
            refused += u64::from(expected.is_err());

            let options = ResolveOptions::new();
            let resolved =
                resolving.iter().flat_map(|r| (r.decode)(&writer, options, &old, &datum));
            for (way, outcome) in (plain.decode)(&old, &datum).into_iter().chain(resolved) {
                // A `Value` holds a decimal of more digits than its precision, and `Decimal` doesn't.
                if outcome.as_ref().is_err_and(|error| error.to_string().contains("can hold it")) {
                    continue;
                }
                let found = outcome.map(|seen| to_json(schema, &seen.datum, Style::Plain));
                assert_eq!(
                    found.as_ref().map_err(ToString::to_string),
                    expected.as_ref().map_err(ToString::to_string),
                    "{way}, {context}"
                );
            }
        }
        old = valid;
    }
    assert!((rounds / 2..rounds * 5).contains(&refused), "{refused} of {}", rounds * 6);
}

#[test]
fn an_order_reads_alike_in_every_way() {
    let resolving = resolving!(samples::Order, samples::OrderRef<'_>);
    check(plain!(samples::Order, samples::OrderRef<'_>), Some(resolving), 150);
}

#[test]
fn recursive_types_read_alike_in_every_way() {
    use hostile::recursion::{All, AllRef};
    check(plain!(All, AllRef<'_>), Some(resolving!(All, AllRef<'_>)), 20);
}

#[test]
fn logical_types_read_alike_in_every_way() {
    use hostile::defaults::Logical;
    check(plain!(Logical, Logical), Some(resolving!(Logical, Logical)), 200);
}

#[test]
fn types_with_awkward_names_read_alike() {
    check(plain!(hostile::prelude::All, hostile::prelude::AllRef<'_>), None, 20);
    check(plain!(hostile::names::All, hostile::names::AllRef<'_>), None, 20);
    check(plain!(hostile::unicode::Größe, hostile::unicode::GrößeRef<'_>), None, 20);
    check(plain!(hostile::inner::UsesRoot, hostile::inner::UsesRootRef<'_>), None, 20);
}

#[test]
fn a_type_of_a_lenient_schema_reads_alike() {
    use avro_tests::lenient::my_org::_2024::{OddName, OddNameRef};
    check(plain!(OddName, OddNameRef<'_>), None, 20);
}

#[test]
fn a_record_of_432_fields_reads_alike() {
    check(plain!(hostile::wide::Wide, hostile::wide::WideRef<'_>), None, 5);
}
