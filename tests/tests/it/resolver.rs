//! `Resolver`: its options, its errors and what skipping costs.

use avro_runtime::file::{self, RawWriter, WriteOptions};
use avro_runtime::prelude::*;
use avro_runtime::{ErrorKind, Limits, ResolveOptions, Resolver, Schema, value};

use crate::schemas::limits::Nothing;
use crate::schemas::samples::{Order, Person, PersonRef};
use crate::support::{random_datum, schema, skipped};

/// The outcome on which every way to decode agrees.
fn resolve(writer: &Schema, options: ResolveOptions, datum: &[u8]) -> Result<Person, String> {
    let old =
        Person { user_name: "old".into(), favorite_number: Some(9), interests: vec!["x".into()] };
    let old = old.encode_to_vec().unwrap();
    let [owned, others @ ..] = (resolving!(Person, PersonRef<'_>).decode)(
        writer, options, &old, datum,
    )
    .map(|(_, seen)| seen.map(|s| Person::decode(&s.datum).unwrap()).map_err(|e| e.to_string()));
    assert_eq!(others, [owned.clone(), owned.clone()]);
    owned
}

fn person(favorite_number: Option<i64>) -> Result<Person, String> {
    Ok(Person { favorite_number, ..Person::new("A".into()) })
}

#[test]
fn the_top_level_name_may_differ_on_request() {
    let (strict, any) = (ResolveOptions::new(), ResolveOptions::new().any_root_name(true));
    let spark = schema("record topLevelRecord { int favoriteNumber; string userName; }");
    assert_eq!(resolve(&spark, any, b"\x0e\x02A"), person(Some(7)));

    let error = resolve(&spark, strict, b"\x0e\x02A").unwrap_err();
    assert!(error.contains("any_root_name") && error.contains("alias"), "{error}");
    let unrelated = Resolver::<avro_tests::hostile::AtRoot>::with_options(&spark, any).unwrap_err();
    assert_eq!(unrelated.kind(), ErrorKind::Incompatible);
}

#[test]
fn nested_names_may_differ_in_files_and_elsewhere_on_request() {
    use avro_runtime::file::{RawWriter, ReadOptions, Reader};

    #[derive(Avro, Debug, PartialEq)]
    struct Site {
        place: Place,
    }
    #[derive(Avro, Debug, PartialEq)]
    struct Place {
        east: i64,
    }
    let (polars, datum) = (schema("record Site { r1 place; } record r1 { long east; }"), b"\x0e");
    let site = Site { place: Place { east: 7 } };

    let any = ResolveOptions::new().any_record_name(true);
    assert_eq!(Resolver::<Site>::with_options(&polars, any).unwrap().decode(datum).unwrap(), site);
    let notes = any.pairings(&polars, Site::schema()).unwrap();
    assert!(
        notes
            .iter()
            .map(ToString::to_string)
            .eq(["Site.place: the writer's record `r1` is read as `Place`"])
    );
    for strict in [ResolveOptions::new().any_root_name(true), any.any_root_name(false)] {
        let error = Resolver::<Site>::with_options(&polars, strict).unwrap_err();
        assert!(error.to_string().contains("`any_record_name`"), "{error}");
    }

    let mut writer = RawWriter::new(Vec::new(), &polars, Default::default()).unwrap();
    writer.write_datum(datum).unwrap();
    let file = writer.finish().unwrap();
    assert_eq!(Reader::<Site, _>::new(&file[..]).unwrap().next().unwrap().unwrap(), site);
    let strict = ReadOptions::new().any_root_name(false);
    assert!(Reader::<Site, _>::with_options(&file[..], strict).is_err());
}

#[test]
fn a_datum_may_end_between_two_fields_on_request() {
    let (own, tail) = (Person::schema(), ResolveOptions::new().default_missing_tail(true));
    assert_eq!(resolve(own, tail, b"\x02A"), person(None));
    assert_eq!(resolve(own, tail, b"\x02A\x02\x0e"), person(Some(7)));
    assert_eq!(resolve(own, tail, b"\x02A\x02\x0e\x00"), person(Some(7)));
    for cut in [&b""[..], b"\x02", b"\x02A\x02", b"\x02A\x00\x02\x02b"] {
        assert!(resolve(own, tail, cut).unwrap_err().contains("ends early"), "{cut:?}");
    }
    assert!(resolve(own, ResolveOptions::new(), b"\x02A").unwrap_err().contains("ends early"));

    let reordered = schema("record Person { int favoriteNumber; string userName; long extra; }");
    assert_eq!(resolve(&reordered, tail, b"\x0e\x02A"), person(Some(7)));
    assert_eq!(
        resolve(&reordered, tail, b"\x0e").unwrap_err(),
        "Person.userName: the input ends before this field, which has no default"
    );
}

#[test]
fn bytes_after_the_last_field_are_ignored_on_request() {
    let (own, datum) = (Person::schema(), b"\x02A\x00\x00\xff\xff");
    let options = ResolveOptions::new();
    assert_eq!(
        resolve(own, options, datum).unwrap_err(),
        "Person: 2 bytes left over after the datum at byte 4"
    );
    let either = options.ignore_trailing_bytes(true).default_missing_tail(true);
    assert_eq!(resolve(own, options.ignore_trailing_bytes(true), datum), person(None));
    assert_eq!(resolve(own, either, datum), person(None));
    assert_eq!(resolve(own, either, b"\x02A"), person(None));
}

#[test]
fn a_pair_that_never_works_fails_at_once_and_a_branch_when_it_arrives() {
    let never = Resolver::<Person>::new(&schema("record Person { int userName; }")).unwrap_err();
    let text = never.to_string();
    assert!(["Person.userName", "`int`", "`string`"].iter().all(|p| text.contains(p)), "{text}");

    let writer = schema("record Person { union { string, int } userName; }");
    assert_eq!(resolve(&writer, ResolveOptions::new(), b"\x00\x02A"), person(None));
    let text = resolve(&writer, ResolveOptions::new(), b"\x02\x02").unwrap_err();
    assert!(text.starts_with("Person.userName: ") && text.ends_with(" at byte 0"), "{text}");
    assert!(text.contains("`int`") && text.contains("`string`"), "{text}");
}

#[test]
fn fields_added_at_the_end_are_skipped_and_checked_as_for_a_value() {
    let tails = [
        ("int a; string? b;", &b"\x80\x01\x02\x02b"[..]),
        ("array<array<int>> a;", b"\x02\x02\x02\0\0"),
    ];
    for (fields, tail) in tails {
        let writer = schema(&format!(
            "record Person {{ string userName; long? favoriteNumber = null; array<string> interests; {fields} }}"
        ));
        let datum = [b"\x02A\0\0", tail].concat();
        assert_eq!(resolve(&writer, ResolveOptions::new(), &datum), person(None));

        let two = datum.repeat(2);
        let (_, rest) = Resolver::<Person>::new(&writer).unwrap().decode_prefix(&two).unwrap();
        assert_eq!(rest, datum);
        let mut file = RawWriter::new(Vec::new(), &writer, WriteOptions::new()).unwrap();
        (0..2).for_each(|_| file.write_datum(&datum).unwrap());
        let file = file.finish().unwrap();
        let read = file::Reader::<Person, _>::new(&file[..]).unwrap().map(Result::unwrap);
        assert_eq!(Vec::from_iter(read), vec![person(None).unwrap(); 2]);

        for (len, nesting) in (0..=datum.len()).flat_map(|len| [(len, 2), (len, 3)]) {
            let mut limits = Limits::DEFAULT;
            limits.nesting = nesting;
            let options = ResolveOptions::new().limits(limits);
            let values = value::Reader::resolving(&writer, Person::schema(), options).unwrap();
            let expected = values.decode(&datum[..len]).err().map(|error| error.to_string());
            assert_eq!(resolve(&writer, options, &datum[..len]).err(), expected);
        }
    }
}

#[test]
fn skipping_allocates_nothing() {
    let resolver = Resolver::<Nothing>::new(&skipped(Order::schema())).unwrap();
    let datums: Vec<_> = (0..100).flat_map(|seed| random_datum(Order::schema(), seed)).collect();
    let allocated = allocation_counter::measure(|| {
        datums.iter().for_each(|datum| assert_eq!(resolver.decode(datum).unwrap(), Nothing {}));
    });
    assert_eq!((datums.len(), allocated.count_total), (100, 0));
}

#[test]
fn a_block_that_gives_its_size_is_skipped_unread() {
    let writer = schema("record Person { array<boolean> flags; string userName; }");
    assert_eq!(resolve(&writer, ResolveOptions::new(), b"\x03\x04\xff\xff\x00\x02A"), person(None));
}

#[test]
fn one_resolver_serves_several_threads() {
    let resolver = Resolver::<PersonRef<'_>>::new(&schema("record Person { bytes userName; }"));
    let resolver = &resolver.unwrap();
    std::thread::scope(|scope| {
        for name in [b'a', b'b'] {
            scope.spawn(move || {
                let datum = [2, name];
                assert!(std::ptr::eq(
                    resolver.decode(&datum).unwrap().user_name.as_bytes(),
                    &datum[1..]
                ));
            });
        }
    });
}
