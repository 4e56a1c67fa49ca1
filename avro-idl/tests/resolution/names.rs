//! Which type is meant, where its name or its kind does not say.

use avro_idl::resolve::plan::{Plan, Step};
use avro_idl::resolve::{AnyName, Matching, Mode, Report, pairings};
use avro_idl::{Compiler, Schema};

fn idl(text: &str) -> Schema {
    text.parse().unwrap()
}

/// The reader's branch that takes the writer's top-level type.
fn branch(writer: &str, reader: &str) -> Option<usize> {
    match Plan::new(&idl(writer), &idl(reader), false).ok()?.root {
        Step::Branch(index, _) => Some(index),
        other => panic!("{other:?}"),
    }
}

#[test]
fn of_several_branches_with_the_writers_simple_name_the_most_alike_is_taken() {
    let cases = [
        ("long order;", "string user = \"\";", "long order = 0;", Some(1)),
        ("int a; int b;", "int a;", "int a; int b;", Some(1)),
        ("int a;", "int z = 0;", "int @aliases([\"a\"]) b;", Some(1)),
        ("string id;", "long id;", "string? id;", Some(1)),
        ("array<int> id;", "array<string> id;", "array<int> id;", Some(1)),
        ("int id;", "int id; int more;", "int id; int more = 0;", Some(1)),
        ("int id;", "double id;", "int id;", Some(1)),
        ("int id;", "int id;", "int id;", Some(0)),
        // The branch that has the data is meant, even though it can't be read.
        ("int id;", "int z = 0;", "int id; int more;", None),
        ("int id;", "int y = 0;", "int z = 0;", None),
    ];
    for (written, first, second, expected) in cases {
        let reader = format!(
            "schema union {{ a.R, b.R }}; record a.R {{ {first} }} record b.R {{ {second} }}"
        );
        assert_eq!(branch(&format!("record R {{ {written} }}"), &reader), expected, "{reader}");
    }

    let moved = "schema union { v2.users.R, v2.orders.R };
        record v2.users.R { int id; } record v2.orders.R { int id; int more = 0; }";
    assert_eq!(branch("record v1.orders.R { int id; }", moved), Some(1));
    let enums = "schema union { a.E, b.E }; enum a.E { X } = X; enum b.E { A, B }";
    assert_eq!(branch("enum E { A }", enums), Some(1));
}

#[test]
fn types_of_one_simple_name_that_move_are_each_compared_with_their_own() {
    let version = |v: &str| {
        let text = format!(
            "record {v}.users.Made {{ string user; }} record {v}.orders.Made {{ long order; }}"
        );
        Compiler::new().compile_text(v, text).unwrap()
    };
    let report = Report::for_folders(Mode::Full, &[version("v1")], &version("v2"));
    assert_eq!(report.to_string(), "fully compatible");
}

#[test]
fn a_logical_value_that_meets_a_related_logical_type_is_not_promoted_past_it() {
    let cases = [
        ("date", "timestamp_ms, double", None),
        ("date", "float, time_ms", None),
        ("timestamp_ms", "double, date", None),
        ("decimal(4, 2)", "string, Money", None),
        ("uuid", "bytes, Id", None),
        ("date", "timestamp_ms, date", Some(1)),
        ("date", "uuid, double", Some(1)),
    ];
    let fixed = r#"@logicalType("decimal") @precision(4) @scale(2) fixed Money(2); @logicalType("uuid") fixed Id(16);"#;
    for (written, branches, expected) in cases {
        let (writer, reader) =
            (format!("schema {written};"), format!("schema union {{ {branches} }}; {fixed}"));
        assert_eq!(branch(&writer, &reader), expected, "{written} as {branches}");
        let report = Report::for_schemas(Mode::Backward, &[idl(&writer)], &idl(&reader));
        assert_eq!(report.is_compatible(), expected.is_some(), "{report}");
    }
}

#[test]
fn a_branch_that_cannot_be_read_names_the_field_at_fault() {
    let version = |zip: &str| {
        idl(&format!(
            "schema Ship?; record Ship {{ int id; array<Stop> stops; }} record Stop {{ {zip} zip; }}"
        ))
    };
    let Step::WriterUnion(steps) =
        Plan::new(&version("string"), &version("int"), false).unwrap().root
    else {
        panic!("the writer has a union")
    };
    let expected = "at `Ship.stops[].zip`, the writer has `string`, and the reader has `int`";
    assert!(matches!(&steps[1], Step::Fail(reason) if reason == expected), "{steps:?}");
}

#[test]
fn records_of_other_names_pair_only_where_one_alone_can_be_meant() {
    let paired = |writer: &str, reader: &str| {
        let [writer, reader] =
            [writer, reader].map(|text| idl(&format!("schema T; record T {text}")));
        assert!(
            !Report::for_schemas(Mode::Backward, std::slice::from_ref(&writer), &reader)
                .is_compatible()
        );
        let by_name = |any_name| Matching { any_name, by_id: false };
        assert_eq!(pairings(&writer, &reader, by_name(AnyName::AtRoot)).unwrap_or_default(), []);
        let found = pairings(&writer, &reader, by_name(AnyName::AtAnyDepth)).unwrap_or_default();
        let found = found
            .iter()
            .map(|pair| format!("{} {}>{}", pair.path(), pair.writer_name(), pair.reader_name()));
        found.collect::<Vec<_>>().join(", ")
    };
    let (r1, a) = ("record r1 { int x; }", "record A { int x; }");
    let cases = [
        (format!("{{ r1 f; }} {r1}"), format!("{{ A? f; }} {a}"), "T.f r1>A"),
        (
            format!("{{ map<array<r1?>> f; }} {r1}"),
            format!("{{ map<array<A?>> f; }} {a}"),
            "T.f{}[] r1>A",
        ),
        (
            "{ r1? f; } record r1 { r2? g; r1? next; } record r2 { int x; }".to_owned(),
            "{ B? f; } record B { A? g; B? next; } record A { long x; }".to_owned(),
            "T.f r1>B, T.f.g r2>A",
        ),
        (
            format!("{{ r1 f; r2 g; }} {r1} record r2 {{ int x; }}"),
            format!("{{ A f; A g; }} {a}"),
            "T.f r1>A, T.g r2>A",
        ),
        // Two records on one side,
        (
            format!("{{ r1? f; }} {r1}"),
            format!("{{ union {{ null, A, B }} f; }} {a} record B {{}}"),
            "",
        ),
        (format!("{{ union {{ r1, r2 }} f; }} {r1} record r2 {{}}"), format!("{{ A f; }} {a}"), ""),
        // which a pairing at another place does not excuse;
        (
            format!("{{ r1 f; union {{ r1, r2 }} g; }} {r1} record r2 {{}}"),
            format!("{{ A f; A g; }} {a}"),
            "",
        ),
        // a name that the other schema has;
        (format!("{{ r1 f; A g; }} {r1} {a}"), format!("{{ A f; }} {a}"), ""),
        (
            format!("{{ r1 f; }} {r1}"),
            format!("{{ A f; n.r1? g = null; }} {a} record n.r1 {{}}"),
            "",
        ),
        // no field in common;
        (format!("{{ r1 f; }} {r1}"), "{ A f; } record A { int y = 0; }".to_owned(), ""),
        (format!("{{ r1 f; }} {r1}"), "{ A f; } record A {}".to_owned(), ""),
        // and a type that is no record.
        ("{ e1 f; } enum e1 { X }".to_owned(), "{ E f; } enum E { X }".to_owned(), ""),
    ];
    for (writer, reader, expected) in cases {
        assert_eq!(paired(&writer, &reader), expected, "{writer} as {reader}");
    }
}

#[test]
fn what_looks_like_a_rename_with_no_alias_is_a_warning() {
    let cases: [(_, _, &[_]); 6] = [
        ("int a = 0;", "long b = 0;", &["`a` is dropped, and the reader's `b`"]),
        (
            "int a; string b;",
            "string? d = null; int c = 0;",
            &["`b` is dropped, and the reader's `d`", "`a` is dropped"],
        ),
        (
            "int a; int b;",
            "int z = 0; int c = 0; int a;",
            &["`b` is dropped, and the reader's `c`"],
        ),
        ("int a = 0;", "int @aliases([\"a\"]) b = 0;", &[]),
        ("int a;", "int a; int b = 0;", &[]),
        ("int? a = null;", "string? b = null;", &[]),
    ];
    for (old, new, expected) in cases {
        let [old, new] = [old, new].map(|fields| idl(&format!("record R {{ {fields} }}")));
        let report = Report::for_schemas(Mode::Backward, &[old], &new);
        assert!(report.is_compatible() && report.warnings().count() == expected.len(), "{report}");
        for (found, text) in report.warnings().zip(expected) {
            assert!(
                found.message().contains(text) && found.fix().unwrap().contains("alias"),
                "{found}"
            );
        }
    }
}
