//! Each limit, on each path. Tests run on threads with a stack of 2 MiB.

use std::thread;

use avro_runtime::prelude::*;
use avro_runtime::{Error, ErrorKind, Limits, ResolveOptions, Resolver, Result};
use avro_tests::hostile::recursion::{Hen, Itself};

use crate::schemas::limits::{Level3, Level5, Load, LoadRef, Node, Nothing, Nulls};
use crate::support::{limits, skipped, with_null_fields};

/// The branches of `Load.content`.
#[derive(Clone, Copy)]
enum Content {
    List = 1,
    Tree,
    Index,
    Level40,
    Level3,
    Nulls,
    Pages,
    Bytes,
}

fn load(content: Content, parts: &[&[u8]]) -> Vec<u8> {
    [&long(content as usize)[..], &parts.concat()].concat()
}

fn long(number: usize) -> Vec<u8> {
    number.encode_to_vec().unwrap()
}

/// Datums that nest at most `depth` deep, and within one of it: by options, arrays and maps.
fn nested(depth: usize) -> [Vec<u8>; 3] {
    let (nodes, pairs) = (depth - 1, (depth - 1) / 2);
    [
        load(Content::List, &[&vec![2; nodes - 1], &[0], &vec![0; nodes]]),
        load(Content::Tree, &[&vec![2; pairs - 1], &vec![0; pairs]]),
        load(Content::Index, &[&[2, 0].repeat(pairs - 1), &vec![0; pairs]]),
    ]
}

/// Owned, in place and borrowed: for the type's own schema, and for one that must be resolved.
fn decode(datum: &[u8], limits: Limits) -> Vec<Result<()>> {
    let mut outcomes = vec![
        Load::decode_with_limits(datum, &limits).map(drop),
        LoadRef::decode_with_limits(datum, &limits).map(drop),
    ];
    let (subject, options) = (resolving!(Load, LoadRef<'_>), ResolveOptions::new().limits(limits));
    for writer in [subject.schema, &with_null_fields(subject.schema)] {
        outcomes.extend((subject.decode)(writer, options, &[0], datum).map(|(_, o)| o.map(drop)));
    }
    outcomes
}

/// The record that skips is one more level.
fn skip(datum: &[u8], mut limits: Limits) -> Result<()> {
    limits.nesting += 1;
    let options = ResolveOptions::new().limits(limits);
    Resolver::<Nothing>::with_options(&skipped(Load::schema()), options)?.decode(datum).map(drop)
}

fn assert_past(outcome: Result<()>, limit: &str) {
    let error: Error = outcome.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    assert!(error.to_string().contains(&format!("raise `Limits::{limit}`")), "{error}");
}

fn assert_refused(datum: &[u8], limits: Limits, limit: &str) {
    let outcomes = decode(datum, limits).into_iter().chain([skip(datum, limits)]);
    outcomes.for_each(|outcome| assert_past(outcome, limit));
}

fn assert_allowed(datum: &[u8], limits: Limits) {
    decode(datum, limits).into_iter().chain([skip(datum, limits)]).for_each(Result::unwrap);
}

#[test]
fn nesting_is_allowed_up_to_the_limit_and_no_further() {
    nested(128).iter().for_each(|datum| assert_allowed(datum, Limits::DEFAULT));
    for datum in nested(129).iter().chain(&nested(1_000_000)) {
        assert_refused(datum, Limits::DEFAULT, "nesting");
        assert_past(Load::decode(&[0]).unwrap().decode_in_place(datum), "nesting");
    }
}

#[test]
fn nesting_can_be_raised() {
    let deep = || nested(1000).iter().for_each(|d| assert_allowed(d, limits(|l| l.nesting = 1000)));
    thread::Builder::new().stack_size(64 << 20).spawn(deep).unwrap().join().unwrap();
}

/// Each level of it takes a large frame, as a record of hundreds of fields does.
#[derive(Avro, Debug, PartialEq)]
struct Heavy {
    next: Option<Box<Heavy>>,
    page: [u8; 8192],
}

#[test]
fn a_wide_recursive_record_is_refused_before_the_stack_overflows() {
    let list = |len: usize| [vec![2; len - 1], vec![0; 1 + len * 8192]].concat();
    let mut shallow = Heavy::decode(&list(3)).unwrap();
    let resolver = Resolver::<Heavy>::new(&with_null_fields(Heavy::schema())).unwrap();
    let endless = [2; 200];
    assert_past(Heavy::decode(&endless).map(drop), "nesting");
    assert_past(resolver.decode(&endless).map(drop), "nesting");
    assert_past(shallow.decode_in_place(&endless), "nesting");

    let deep = move || {
        let raised = limits(|limits| limits.nesting = 4096);
        let heavy = Heavy::decode_with_limits(&list(128), &raised).unwrap();
        let mut datum = Vec::new();
        heavy.encode_with_limits(&mut datum, &raised).unwrap();
        assert!(datum == list(128));
    };
    thread::Builder::new().stack_size(64 << 20).spawn(deep).unwrap().join().unwrap();
}

#[test]
fn a_record_that_always_holds_itself_meets_the_limit() {
    assert_past(Itself::decode(&[]).map(drop), "nesting");
    assert_past(Hen::decode(&[]).map(drop), "nesting");
}

#[test]
fn the_encoder_refuses_a_list_that_is_too_deep() {
    let list = |len| (0..len).fold(None, |next, _| Some(Box::new(Node::new(next, String::new()))));
    assert_eq!(list(128).encode_to_vec().unwrap().len(), 257);
    assert_past(list(129).encode_to_vec().map(drop), "nesting");
    list(129).encode_with_limits(&mut Vec::new(), &limits(|l| l.nesting = 129)).unwrap();

    let (mut long, mut buffer) = (list(1_000_000), Vec::new());
    let outcomes = [long.encode(&mut buffer), long.encode_segments().map(drop)];
    // Dropping it whole would recurse.
    while let Some(node) = long {
        long = node.next;
    }
    outcomes.into_iter().for_each(|outcome| assert_past(outcome, "nesting"));
    assert_eq!(buffer, [0; 0]);
}

#[test]
fn items_that_take_no_bytes_are_counted() {
    let nulls = |count| load(Content::Nulls, &[&long(count), &[0]]);
    let few = limits(|limits| limits.empty_items = 100);
    assert_allowed(&nulls(100), few);
    assert_refused(&nulls(101), few, "empty_items");
    assert_refused(&nulls((1 << 20) + 1), Limits::DEFAULT, "empty_items");
    assert_refused(&nulls(1 << 62), Limits::DEFAULT, "empty_items");

    let (many, raised) = (Nulls::new(vec![(); (1 << 20) + 1]), limits(|l| l.empty_items = 1 << 21));
    assert_past(many.encode_to_vec().map(drop), "empty_items");
    let mut datum = Vec::new();
    many.encode_with_limits(&mut datum, &raised).unwrap();
    assert_eq!(Nulls::decode_with_limits(&datum, &raised).unwrap().nulls.len(), (1 << 20) + 1);
}

#[test]
fn empty_records_that_double_at_each_level_are_counted() {
    assert_refused(&load(Content::Level40, &[]), Limits::DEFAULT, "empty_items");

    // It has 62 fields in all, of which 32 are free.
    let (enough, few) = (limits(|l| l.empty_items = 30), limits(|l| l.empty_items = 29));
    let value = Level5::decode_with_limits(&[], &enough).unwrap();
    value.encode_with_limits(&mut Vec::new(), &enough).unwrap();
    assert_past(Level5::decode_with_limits(&[], &few).map(drop), "empty_items");
    assert_past(value.encode_with_limits(&mut Vec::new(), &few), "empty_items");
}

#[test]
fn an_item_of_a_few_empty_fields_counts_once() {
    let few = limits(|limits| limits.empty_items = 100);
    assert_allowed(&load(Content::Level3, &[]), limits(|limits| limits.empty_items = 0));
    let items = Vec::<Level3>::decode_with_limits(&[&long(100)[..], &[0]].concat(), &few).unwrap();
    items.encode_with_limits(&mut Vec::new(), &few).unwrap();
    let too_many = [&long(101)[..], &[0]].concat();
    assert_past(Vec::<Level3>::decode_with_limits(&too_many, &few).map(drop), "empty_items");
}

#[test]
fn a_byte_that_stands_for_a_large_struct_is_counted_before_it_is_allocated() {
    let pages = |count| load(Content::Pages, &[&long(count), &vec![0; count + 1]]);
    let bomb = pages(100_000);
    let allocated = allocation_counter::measure(|| {
        decode(&bomb, Limits::DEFAULT).into_iter().for_each(|o| assert_past(o, "datum_memory"));
    });
    assert!(allocated.bytes_max < 1 << 20, "{allocated:?}");
    skip(&bomb, Limits::DEFAULT).unwrap();

    let room_for = |count: usize| limits(|limits| limits.datum_memory = count * 4097);
    decode(&pages(3), room_for(2)).into_iter().for_each(|o| assert_past(o, "datum_memory"));
    assert_allowed(&pages(3), room_for(3));
}

#[test]
fn a_payload_counts_only_where_it_is_copied() {
    let datum = load(Content::Bytes, &[&long(100), &[0; 100]]);
    let small = limits(|limits| limits.datum_memory = 99);
    assert_eq!(
        Load::decode_with_limits(&datum, &small).unwrap_err().to_string(),
        "Load.content: the datum needs too many bytes of memory at byte 103; \
         the limit is 99, raise `Limits::datum_memory`"
    );
    LoadRef::decode_with_limits(&datum, &small).unwrap();
    assert_allowed(&datum, limits(|limits| limits.datum_memory = 100));
}
