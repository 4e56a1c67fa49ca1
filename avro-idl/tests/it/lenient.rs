use avro_idl::{Limits, Schema};

fn lenient(text: &str) -> avro_idl::Result<Schema> {
    Schema::parse_lenient(text, &Limits::DEFAULT)
}

fn record(fields: &str) -> String {
    format!(r#"{{"type":"record","name":"R","fields":[{fields}]}}"#)
}

#[test]
fn a_schema_sent_with_data_is_accepted_if_the_data_can_be_decoded() {
    let cases = [
        r#"{"type":"record","name":"","namespace":"a-b..c","fields":[{"name":"1 x","type":["null",""]}]}"#.to_owned(),
        r#"{"type":"record","name":"int","fields":[{"name":"a","type":["int",".int"]}]}"#.to_owned(),
        r#"{"type":"enum","name":"E","symbols":["a b","a b",""],"default":"z","aliases":7}"#.to_owned(),
        r#"{"type":"fixed","name":"F","size":"16"}"#.to_owned(),
        r#"["bytes",{"type":"bytes","logicalType":"decimal","precision":4},null]"#.to_owned(),
        record(r#"{"name":"a","type":"int","default":"x","order":"up"},{"name":"a","type":{"type":["int"]}}"#),
        record(r#"{"name":"a","type":"double","default":NaN},{"name":"b","type":"R","default":{}}"#),
    ];
    for text in cases {
        assert!(text.parse::<Schema>().is_err(), "{text}");
        let schema = lenient(&text).unwrap();
        assert_eq!(lenient(&schema.to_json()).unwrap().canonical_form(), schema.canonical_form());
    }
}

#[test]
fn a_schema_that_does_not_say_how_data_is_encoded_is_refused() {
    let fixed = |size| format!(r#"{{"type":"fixed","name":"F","size":{size}}}"#);
    for text in [
        r#""Unknown""#,
        r#"{"type":"array"}"#,
        "schema int;",
        &fixed(-1),
        &format!("[{},{}]", fixed(1), fixed(2)),
    ] {
        assert!(lenient(text).is_err(), "{text}");
    }
}

#[test]
fn references_define_types_in_any_order() {
    let (a, b) =
        (record(r#"{"name":"f","type":"x.F"}"#), r#"{"type":"fixed","name":"x.F","size":1}"#);
    for references in [[&a, b], [b, &a]] {
        let schema =
            Schema::parse_with_references(r#"["null","R"]"#, &references, &Limits::DEFAULT)
                .unwrap();
        assert_eq!(schema, "schema R?; record R { x.F f; } fixed x.F(1);".parse().unwrap());
    }
}
