//! One test for each rule under "Matching by field id" in the manual.

use avro_runtime::value::Reader;

use crate::{assert_refused, by_id, read, schema};

/// A record whose one field has the id 1 and the type `ty`.
fn column(ty: &str) -> String {
    format!("{{'type':'record','name':'T','fields':[{{'name':'c','field-id':1,'type':{ty}}}]}}")
}

#[test]
fn the_projection_of_the_specification_selects_by_id() {
    let writer = "record r { int @field-id(1) a; string @field-id(2) b; double @field-id(3) c; }";
    let reader = "record Table { double @field-id(3) measurement; string @field-id(2) name;
                                 int? @field-id(4) a = null; }";
    let found = read(writer, reader, "{'a':1,'b':'x','c':0.5}").unwrap();
    assert_eq!(found, "{'measurement':0.5,'name':'x','a':null}");
}

#[test]
fn schemas_of_one_canonical_form_differ_by_their_ids() {
    let writer = "record R { int @field-id(1) a; int @field-id(2) b; }";
    let reader = "record R { int @field-id(2) a; int @field-id(1) b; }";
    assert_eq!(schema(writer).fingerprint(), schema(reader).fingerprint());
    assert_eq!(read(writer, reader, "{'a':1,'b':2}").unwrap(), "{'a':2,'b':1}");
}

#[test]
fn a_missing_id_needs_a_default_and_no_alias_stands_in() {
    let writer = "record R { int @field-id(1) a; }";
    for reader in ["int @field-id(2) a;", "int @field-id(2) @aliases(['a']) b;"] {
        let outcome = read(writer, &format!("record R {{ {reader} }}"), "{'a':1}");
        assert_refused(outcome, "has no field with the id 2, and the reader has no default");
    }
    let reader = "record Other { int @field-id(2) a = 7; }";
    assert_eq!(read(writer, reader, "{'a':1}").unwrap(), "{'a':7}");
}

#[test]
fn a_field_with_no_id_goes_by_name_among_those_that_are_left() {
    let cases = [
        (
            "int a; int b;",
            "int @field-id(1) b; int @field-id(2) @aliases(['a']) c;",
            "{'b':2,'c':1}",
        ),
        ("int @field-id(1) a; int @field-id(2) b;", "int b;", "{'b':2}"),
        ("int @field-id(1) a; int b;", "int a = 0; int @field-id(1) b;", "{'a':0,'b':1}"),
    ];
    for (writer, reader, expected) in cases {
        let [writer, reader] = [("W", writer), ("R", reader)]
            .map(|(name, fields)| format!("record {name} {{ {fields} }}"));
        assert_eq!(read(&writer, &reader, "{'a':1,'b':2}").unwrap(), expected, "{reader}");
    }
}

#[test]
fn records_with_no_ids_must_share_a_field() {
    let outcome = read("record W { int a; }", "record R { int @field-id(1) b = 0; }", "{'a':1}");
    assert_refused(outcome, "the writer has record `W`, and the reader has record `R`");
}

#[test]
fn an_id_is_an_int_and_is_given_once() {
    let reader = "record R { int @field-id(1) x; }";
    assert_eq!(read("record R { int @field-id('1') a; }", reader, "{'a':5}").unwrap(), "{'x':5}");
    for id in ["'one'", "1.5", "4294967297", "[1]"] {
        let outcome = read(&format!("record R {{ int @field-id({id}) x; }}"), reader, "{'x':5}");
        assert_refused(outcome, "the `field-id` of the field `x` is no `int`");
    }
    let twice = "record R { int @field-id(1) a; int @field-id(1) b; }";
    assert_refused(read(twice, reader, "{'a':1,'b':2}"), "fields `a` and `b` both match");
    assert_refused(read(reader, twice, "{'x':1}"), "fields `a` and `b` both match");
}

#[test]
fn the_names_of_records_and_fixed_types_mean_nothing() {
    let writer =
        "schema t; fixed f2(2); record r1 { f2 @field-id(3) v; } record r2 { int @field-id(4) v; }
                  record t { r1? @field-id(1) a; array<r2> @field-id(2) b; }";
    let reader = "schema T; fixed Two(2); record r2 { Two? @field-id(3) x; } record r1 { long @field-id(4) y; }
                  record T { r2? @field-id(1) a; array<r1> @field-id(2) b; }";
    let json = "{'a':{'v':'hi'},'b':[{'v':4}]}";
    assert_eq!(read(writer, reader, json).unwrap(), "{'a':{'x':'hi'},'b':[{'y':4}]}");
    let pairs = by_id().pairings(&schema(writer), &schema(reader)).unwrap();
    assert_eq!(pairs.len(), 3);
    assert_refused(read(writer, &reader.replace("Two(2)", "Two(3)"), json), "has size 2");
}

#[test]
fn a_union_of_several_records_goes_by_their_names() {
    let types = "record A { int @field-id(2) a = 0; } record B { int @field-id(3) b; }";
    let writer = format!("schema T; {types} record T {{ union {{ A, B }} @field-id(1) u; }}");
    let reader = format!("schema T; {types} record T {{ A @field-id(1) u; }}");
    assert_eq!(read(&writer, &reader, "{'u':{'a':1}}").unwrap(), "{'u':{'a':1}}");
    assert_refused(read(&writer, &reader, "{'u':{'b':1}}"), "the writer has record `B`");
}

#[test]
fn the_ids_of_arrays_and_maps_must_agree() {
    let array = |id| column(&format!("{{'type':'array','items':'int'{id}}}"));
    for reader in [",'element-id':2", ""] {
        assert_eq!(
            read(&array(",'element-id':2"), &array(reader), "{'c':[1]}").unwrap(),
            "{'c':[1]}"
        );
    }
    let outcome = read(&array(",'element-id':2"), &array(",'element-id':3"), "{'c':[1]}");
    assert_refused(outcome, "has the `element-id` 2, and the reader's has 3");

    let map = |key, value| {
        column(&format!("{{'type':'map','values':'int','key-id':{key},'value-id':{value}}}"))
    };
    assert_refused(read(&map(2, 3), &map(4, 3), "{'c':{}}"), "`key-id` 2");
    assert_refused(read(&map(2, 3), &map(2, 4), "{'c':{}}"), "`value-id` 3");
}

#[test]
fn a_map_with_string_keys_reads_from_either_form() {
    let map = |ids: [u8; 2], values: &str| {
        format!("{{'type':'map','key-id':{},'value-id':{},'values':{values}}}", ids[0], ids[1])
    };
    let array = |[key, value]: [u8; 2], values: &str| {
        format!(
            "{{'type':'array','logicalType':'map','items':{{'type':'record','name':'e{key}','fields':[
               {{'name':'key','type':'string','field-id':{key}}},
               {{'name':'value','type':{values},'field-id':{value}}}]}}}}"
        )
    };
    let maps = |leaf| column(&format!("['null',{}]", map([2, 3], &map([4, 5], leaf))));
    let arrays = |leaf| column(&format!("['null',{}]", array([2, 3], &array([4, 5], leaf))));
    let as_maps = "{'c':{'a':{'b':1}}}";
    let as_arrays = "{'c':[{'key':'a','value':[{'key':'b','value':1}]}]}";
    for leaf in ["'int'", "'long'"] {
        assert_eq!(read(&maps("'int'"), &arrays(leaf), as_maps).unwrap(), as_arrays);
        assert_eq!(read(&arrays("'int'"), &maps(leaf), as_arrays).unwrap(), as_maps);
    }
    let other = column(&map([6, 7], "'int'"));
    assert_refused(
        read(&column(&array([2, 3], "'int'")), &other, "{'c':[]}"),
        "the writer has `array",
    );
}

#[test]
fn an_entry_that_holds_itself_is_refused_as_a_map() {
    let writer = column(
        "{'type':'array','logicalType':'map','items':{'type':'record','name':'e','fields':[
           {'name':'key','type':'string','field-id':2},
           {'name':'value','type':{'type':'array','logicalType':'map','items':'e'},'field-id':3}]}}",
    );
    let reader = column("{'type':'map','key-id':2,'value-id':3,'values':'int'}");
    assert_refused(read(&writer, &reader, "{'c':[]}"), "the reader has `int`");
}

#[test]
fn adjust_to_utc_tells_a_local_timestamp_from_an_instant() {
    let (instant, local, unsaid) = (",'adjust-to-utc':true", ",'adjust-to-utc':false", "");
    let ty =
        |name, rest| schema(&column(&format!("{{'type':'long','logicalType':'{name}'{rest}}}")));
    let avro_local = ty("local-timestamp-micros", "");
    let [instant, local, unsaid] =
        [instant, local, unsaid].map(|rest| ty("timestamp-micros", rest));
    let readers = [&instant, &unsaid, &local, &avro_local];
    let cases = [
        (&instant, [true, true, false, false]),
        (&unsaid, [false, true, true, true]),
        (&local, [false, false, true, true]),
        (&avro_local, [false, false, true, true]),
    ];
    for (writer, expected) in cases {
        let matches = readers.map(|reader| Reader::resolving(writer, reader, by_id()).is_ok());
        assert_eq!(matches, expected, "{}", writer.to_json());
    }
    assert_refused(Reader::resolving(&local, &unsaid, by_id()), "going by `adjust-to-utc`");
    assert!(Reader::resolving(&local, &unsaid, by_id().match_field_ids(false)).is_ok());
}

#[test]
fn a_column_of_the_type_unknown_ignores_the_data() {
    let (known, unknown) =
        ("record R { int? @field-id(1) a; }", "record R { null @field-id(1) a = null; }");
    assert_eq!(read(known, unknown, "{'a':1}").unwrap(), "{'a':null}");
    assert_eq!(read(unknown, known, "{'a':null}").unwrap(), "{'a':null}");
}
