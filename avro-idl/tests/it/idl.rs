use avro_idl::ir::Logical;
use avro_idl::{Limits, Schema};
use serde_json::json;

use crate::{compile, messages, value};

#[test]
fn fields_get_javas_json() {
    let cases = [
        ("int? a", json!({"name": "a", "type": ["null", "int"]})),
        ("int? a = 1", json!({"name": "a", "type": ["int", "null"], "default": 1})),
        (
            "array<R?>? a",
            json!({"name": "a", "type": ["null", {"type": "array", "items": ["null", "R"]}]}),
        ),
        (
            "@x.y-z(1) int? `enum`",
            json!({"name": "enum", "type": ["null", {"type": "int", "x.y-z": 1}]}),
        ),
        ("double a = NaN", json!({"name": "a", "type": "double", "default": "NaN"})),
        ("/** Type. */ int /** Own. */ a", json!({"name": "a", "type": "int", "doc": "Own."})),
        ("/** Doc. */ // note\n /**/ int a", json!({"name": "a", "type": "int", "doc": "Doc."})),
        (
            r#"int @order("IGNORE") @aliases(["b"]) @p({}) a"#,
            json!({"name": "a", "type": "int", "order": "ignore", "aliases": ["b"], "p": {}}),
        ),
        (
            "decimal(9) a",
            json!({"name": "a", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 0}}),
        ),
    ];
    for (field, expected) in cases {
        let schema: Schema = format!("record R {{ {field}; }}").parse().unwrap();
        assert_eq!(value(&schema.to_json())["fields"][0], expected, "{field}");
    }
}

#[test]
fn a_protocol_keeps_its_messages_through_json_and_idl() {
    let idl = r#"/** P. */ @namespace("n") @v(1) protocol P {
        error Oops { string why; }
        /** Adds. */ @cost(2) long? add(/** First. */ int a, int b = 1) throws Oops;
        void `error`() oneway;
    }"#;
    let add = json!({
        "doc": "Adds.", "cost": 2, "response": ["null", "long"], "errors": ["Oops"],
        "request": [{"name": "a", "type": "int", "doc": "First."}, {"name": "b", "type": "int", "default": 1}],
    });
    let expected = json!({
        "protocol": "P", "namespace": "n", "doc": "P.", "v": 1,
        "types": [{"type": "error", "name": "Oops", "fields": [{"name": "why", "type": "string"}]}],
        "messages": {"add": add, "error": {"request": [], "response": "null", "one-way": true}},
    });
    let compilation = compile(idl).unwrap();
    for text in [idl.to_owned(), compilation.to_json_pretty(), compilation.to_idl().unwrap()] {
        assert_eq!(value(&compile(&text).unwrap().to_json_pretty()), expected, "{text}");
    }
}

#[test]
fn what_idl_drops_is_a_warning() {
    let result = compile("enum E { /** Lost. */ A, @x(1) B } record R { @x(1) union { int } a; }");
    let expected = [
        "this doc comment is ignored",
        "an annotation on an enum symbol is ignored",
        "an annotation on a union is ignored",
    ];
    assert!(result.is_ok());
    assert_eq!(messages(&result), expected);
}

#[test]
fn the_main_schema_is_declared_or_used_by_no_other() {
    let main =
        |text: &str| text.parse::<Schema>().map(|schema| schema.full_name().unwrap().to_owned());
    assert_eq!(main("schema B; record A { B b; } record B {}").unwrap(), "B");
    assert_eq!(main("record A { B b; A? next; } record B {}").unwrap(), "A");
    assert!(main("record A {} record B {}").unwrap_err().to_string().contains("any of `A`, `B`"));
    assert!(
        main("import idl \"Cargo.toml\"; record A {}")
            .unwrap_err()
            .to_string()
            .contains("has no imports")
    );
}

#[test]
fn a_dot_is_written_only_where_a_short_name_would_be_captured() {
    let free: Schema = "schema n.R; fixed T(1); record n.R { T a; T b; }".parse().unwrap();
    assert_eq!(value(&free.to_json())["fields"][1]["type"], "T");
    let text = "schema n.R; fixed T(1); fixed n.T(2); record n.R { .T a; .T b; T c; .T d; }";
    assert!(compile(text).unwrap().warnings().is_empty());
    let captured: Schema = text.parse().unwrap();
    let json = value(&captured.to_json());
    assert_eq!([&json["fields"][1]["type"], &json["fields"][3]["type"]], ["T", ".T"]);
    assert_eq!(captured.to_json().parse::<Schema>().unwrap(), captured);
    assert_eq!(captured.to_idl().unwrap().parse::<Schema>().unwrap(), captured);
}

#[test]
fn what_idl_cannot_say_is_an_error_or_a_comment() {
    let idl = |json| Schema::parse_lenient(json, &Limits::DEFAULT).unwrap().to_idl();
    assert!(idl("[]").unwrap_err().to_string().contains("no way to write an empty union"));
    assert!(
        idl(r#"{"type":"fixed","name":"a b","size":1}"#)
            .unwrap_err()
            .to_string()
            .contains("the name `a b`")
    );
    let expected = "schema /* IDL cannot name this property: \"a b\": \"*\\/\" */ int;\n";
    assert_eq!(idl(r#"{"type":"int","a b":"*/"}"#).unwrap(), expected);
}

#[test]
fn a_logical_type_counts_only_if_it_is_valid() {
    let decimal = |precision, scale| Some(Logical::Decimal { precision, scale });
    let cases = [
        (r#""type":"long","logicalType":"timestamp-nanos""#, Some(Logical::TimestampNanos)),
        (r#""type":"int","logicalType":"timestamp-nanos""#, None),
        (r#""type":"bytes","logicalType":"decimal","precision":"4""#, None),
        (
            r#""type":"fixed","size":16,"logicalType":"decimal","precision":38,"scale":38"#,
            decimal(38, 38),
        ),
        (r#""type":"fixed","size":16,"logicalType":"decimal","precision":39"#, None),
        (r#""type":"fixed","size":0,"logicalType":"decimal","precision":1"#, None),
        (r#""type":"fixed","size":16,"logicalType":"uuid""#, Some(Logical::Uuid)),
        (r#""type":"fixed","size":16,"logicalType":"duration""#, None),
    ];
    for (keys, expected) in cases {
        let schema: Schema = format!(r#"{{"name":"F",{keys}}}"#).parse().unwrap();
        assert_eq!(schema.table().logical(schema.root_type()), expected, "{keys}");
    }
}

#[test]
fn a_type_is_empty_only_if_it_has_a_value_of_no_bytes() {
    let text = "record A { B b; null n; } record B { Z z; } fixed Z(0); \
                record C { D d; } record D { C c; } record E { array<null> a; } enum F {}";
    let compilation = compile(text).unwrap();
    let empty = compilation.table().named.iter().filter(|named| named.is_empty);
    assert_eq!(empty.map(|named| named.name.full()).collect::<Vec<_>>(), ["A", "B", "Z"]);
}

#[test]
fn no_types_give_an_error_and_not_an_empty_text() {
    let error = compile("namespace mill;").unwrap().to_idl().unwrap_err();
    assert!(error.to_string().contains("no named type to write"), "{error}");
}
