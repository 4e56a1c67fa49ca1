//! Hostile schemas. Tests run on threads with 2 MiB of stack.

use avro_idl::{Compiler, Limits, Schema};

use crate::{compile, folder};

fn repeat(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

/// Each level takes four brackets, and is the last of its siblings: the parser's deepest way.
fn nested_records(levels: usize) -> String {
    let open = |i| {
        format!(
            r#"["null",{{"type":"record","name":"R{i}","fields":[{{"name":"a","type":"int"}},{{"name":"b","type":"#
        )
    };
    format!(r#"{}{{"type":"int","x":[1]}}{}"#, repeat(levels, open), "}]}]".repeat(levels))
}

fn nested_idl(levels: usize) -> String {
    let value = format!("{}1{}", "[".repeat(levels - 1), "]".repeat(levels - 1));
    format!(
        "record R {{ {}int{} a = {value}; }}",
        "union { null, array<".repeat(levels - 1),
        "> }".repeat(levels - 1)
    )
}

fn chain(length: usize) -> String {
    repeat(length - 1, |i| format!("record R{i} {{ R{} next; }}", i + 1))
        + &format!("record R{} {{}}", length - 1)
}

#[track_caller]
fn assert_exceeds(text: &str, limit: &str) {
    let error = compile(text).unwrap_err().to_string();
    assert!(error.contains(&format!("raise `Limits::{limit}`")), "{error:.500}");
}

#[test]
fn a_schema_may_nest_right_up_to_the_limit() {
    for shape in [nested_records, nested_idl, chain] {
        let schema: Schema = shape(128).parse().unwrap();
        assert_eq!(schema.to_json_pretty().parse::<Schema>().unwrap(), schema);
        assert_eq!(schema.to_idl().unwrap().parse::<Schema>().unwrap(), schema);
        assert_exceeds(&shape(129), "nesting");

        let mut limits = Limits::DEFAULT;
        limits.nesting = 129;
        Compiler::new().limits(limits).compile_text("raised", shape(129)).unwrap();
    }
}

#[test]
fn nesting_of_any_depth_is_a_quick_error() {
    for depth in [527, 100_000] {
        assert_exceeds(
            &format!(
                r#"{}"int"{}"#,
                r#"{"type":"array","items":"#.repeat(depth),
                "}".repeat(depth)
            ),
            "nesting",
        );
        assert_exceeds(
            &format!("schema {}int{};", "map<".repeat(depth), ">?".repeat(depth)),
            "nesting",
        );
        assert!(compile(&format!("{}{}", "[".repeat(depth), "]".repeat(depth))).is_err());
        assert!(
            compile(&format!("schema {}int{};", "union{int,".repeat(depth), "}".repeat(depth)))
                .is_err()
        );
    }
    assert_exceeds(&chain(20_000), "nesting");
}

#[test]
fn a_long_way_through_named_types_is_linked_and_written_without_recursion() {
    let mut limits = Limits::DEFAULT;
    limits.nesting = usize::MAX;
    let schema = Schema::link(&chain(20_000), &[], &limits).unwrap();
    assert_eq!(schema.to_json().matches("record").count(), 20_000);
}

#[test]
fn a_text_past_the_size_limit_is_not_parsed() {
    let mut limits = Limits::DEFAULT;
    limits.schema_size = 5;
    Schema::parse_lenient(r#""int""#, &limits).unwrap();
    let dir = folder(&[("a.avsc", r#""long""#)]);
    let errors = [
        Schema::parse_lenient(r#""long""#, &limits).unwrap_err(),
        Schema::parse_with_references(r#""int""#, &[r#""long""#], &limits).unwrap_err(),
        Compiler::new().limits(limits).compile([dir.path()]).unwrap_err(),
    ];
    assert!(
        errors
            .iter()
            .all(|error| error.to_string().contains("the limit is 5, raise `Limits::schema_size`"))
    );
}

#[test]
fn text_that_stands_for_far_more_text_is_bounded() {
    let long = "n".repeat(100_000);
    assert_exceeds(
        &format!("namespace {long}; {}", repeat(1_000, |i| format!("fixed F{i}(1);"))),
        "schema_size",
    );
    assert_exceeds(
        &format!("record R {{ /** {long} */ int a{}; }}", repeat(1_000, |i| format!(", a{i}"))),
        "schema_size",
    );
}

#[test]
fn text_that_takes_far_more_memory_than_its_size_is_bounded() {
    let dense = [
        format!(r#"{{"type":"int","p":[{}1]}}"#, "1,".repeat(70_000)),
        format!("record R {{{}}}", "//\n".repeat(70_000)),
        format!("record R {{{}}}", repeat(35_000, |i| format!("int f{i};"))),
    ];
    let mut limits = Limits::DEFAULT;
    for text in &dense {
        limits.schema_size = 500_000;
        let error = Schema::link(text, &[], &limits).unwrap_err().to_string();
        assert!(
            error.contains("more than 65536 values") && error.contains("`Limits::schema_size`")
        );
        limits.schema_size = 600_000;
        Schema::link(text, &[], &limits).unwrap();
    }
}

#[test]
fn the_search_for_near_names_ends_sooner_if_they_are_long() {
    let long = "n".repeat(190);
    let error = compile(&repeat(200, |i| format!("record {long}{i}a {{ {long}{i}b f; }}")));
    let searches = error.unwrap_err().to_string().matches("did you mean").count();
    assert!((1..10).contains(&searches), "{searches}");
}

#[test]
fn types_that_double_at_each_level_stay_small() {
    let text =
        repeat(100, |i| format!("record R{i} {{ R{0} a; R{0} b; }}", i + 1)) + "record R100 {}";
    assert!(text.parse::<Schema>().unwrap().canonical_form().len() < 20_000);
}

#[test]
fn defaults_that_double_or_recurse_are_bounded() {
    let doubling =
        repeat(100, |i| format!("record R{i} {{ R{0} a = {{}}; R{0} b = {{}}; }}", i + 1));
    let doubling = doubling + "record R100 { int last = 1; }";
    assert_exceeds(&doubling, "schema_size");
    assert_exceeds("record R { R? next = {}; }", "nesting");

    let lenient = Compiler::new().lenient(true).compile_text("test", &doubling).unwrap();
    assert!(lenient.table().named[100].fields()[0].default.is_some());
}

#[test]
fn union_defaults_do_not_backtrack_exponentially() {
    let types = "record A { union { null, A, B } x; int tag; } record B { union { null, A, B } x; string tag; }";
    let value = format!("{}null{}", r#"{"tag": "b", "x": "#.repeat(100), "}".repeat(100));
    let compilation =
        compile(&format!("record R {{ union {{ A, B }} a = {value}; }} {types}")).unwrap();
    assert!(compilation.table().named[0].fields()[0].default.is_some());
}

#[test]
fn thousands_of_errors_give_a_short_text() {
    let error =
        compile(&repeat(3_000, |i| format!("record Type{i} {{ Typo{i} a; }}"))).unwrap_err();
    assert_eq!(error.diagnostics().len(), 3_000);
    assert!(error.to_string().ends_with("... and 2900 more"));
}

#[test]
fn a_long_chain_of_imports_takes_no_stack() {
    let file = |i| {
        (
            format!("d/{i}.avdl"),
            format!("import idl \"../d/{}.avdl\"; fixed F{i}(1);", (i + 1) % 3_000),
        )
    };
    let dir = folder(&(0..3_000).map(file).collect::<Vec<_>>());
    assert_eq!(
        Compiler::new().compile([dir.path().join("d/0.avdl")]).unwrap().schemas().len(),
        3_000
    );
}

/// Records that refer to each other through optional fields, as FHIR's resources do.
fn web(count: usize) -> String {
    repeat(count, |i| {
        let [a, b] = [i + 1, i * 7 + 1].map(|next| next % count);
        format!("record R{i} {{ string id; R{a}? a = null; array<R{b}> b = []; }}")
    })
}

#[test]
fn thousands_of_records_that_refer_to_each_other_are_written_and_read_back() {
    let text = web(3_000);
    let compilation = compile(&text).unwrap();
    for name in ["R0", "R1500"] {
        let schema = compilation.schema(name).unwrap();
        let pretty = schema.to_json_pretty();
        assert!(pretty.len() < 4 * text.len(), "{}", pretty.len());
        assert_eq!(pretty.parse::<Schema>().unwrap(), schema);
    }
    for compilation in [compilation, compile(&format!("protocol P {{ {text} }}")).unwrap()] {
        let all = compilation.to_json_pretty();
        assert!(all.len() < 4 * text.len(), "{}", all.len());
        assert_eq!(compile(&all).unwrap().schemas().len(), 3_000);
    }
}

#[test]
fn a_type_nests_as_deep_whichever_type_the_schema_starts_from() {
    let ring = repeat(100, |i| {
        let tail = if i == 0 { "R0? tail;" } else { "" };
        format!("record Ring{i} {{ Ring{}? next; {tail} }}", (i + 1) % 100)
    });
    for schema in compile(&(ring.clone() + &chain(127))).unwrap().schemas().take(3) {
        assert_eq!(schema.to_json().parse::<Schema>().unwrap(), schema);
    }
    assert_exceeds(&(ring + &chain(128)), "nesting");
}

#[test]
fn an_error_deep_in_json_has_its_true_place() {
    let json = compile(&web(300)).unwrap().schema("R0").unwrap().to_json();
    let last = json.rfind(r#""default""#).unwrap();
    let deep = json.find(r#""name":"R250""#).unwrap();
    let deep = deep + json[deep..].find(r#""string""#).unwrap();
    for (at, len, typo) in [(deep, 8, r#""strnig""#), (deep, 8, "'string'"), (last, 1, "?")] {
        let mut text = json.clone();
        text.replace_range(at..at + len, typo);
        let error = text.parse::<Schema>().unwrap_err();
        assert_eq!(error.diagnostics()[0].location().unwrap().column, at + 1, "{error}");
    }
    let error = json[..deep + 8].parse::<Schema>().unwrap_err();
    assert!(error.to_string().contains("found the end of the text"), "{error}");
}

#[test]
fn only_records_may_make_json_deep() {
    let value = r#"{"fields":["#.repeat(20_000) + &"]}".repeat(20_000);
    assert_exceeds(&format!(r#"{{"type":"int","custom":{value}}}"#), "nesting");
    assert!(value.parse::<avro_idl::schema::Json>().is_err());
    assert_exceeds(&nested_records(5_000), "nesting");
}
