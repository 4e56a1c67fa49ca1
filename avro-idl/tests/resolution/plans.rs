use avro_idl::resolve::plan::{Action, Plan, Step};

use crate::{enumeration, record, schema};

fn plan(writer: &str, reader: &str) -> Result<Plan, String> {
    Plan::new(&schema(writer), &schema(reader), false).map_err(|error| error.to_string())
}

fn outline(step: &Step) -> String {
    match step {
        Step::Fail(_) => "Fail".into(),
        Step::Items { step, are_empty } => format!("Items({}, {are_empty})", outline(step)),
        Step::Branch(index, step) => format!("{index}:{}", outline(step)),
        Step::WriterUnion(steps) => {
            format!("[{}]", steps.iter().map(outline).collect::<Vec<_>>().join(" "))
        }
        Step::Symbols(symbols) => {
            let index =
                |symbol: &Result<usize, _>| symbol.as_ref().map_or("-".into(), usize::to_string);
            format!("Symbols({})", symbols.iter().map(index).collect::<String>())
        }
        other => format!("{other:?}"),
    }
}

/// The steps of the top-level record.
fn fields(writer: &[&str], reader: &[&str]) -> Result<String, String> {
    let plan = plan(&record("R", writer), &record("R", reader))?;
    let steps = plan.records.iter().take(1).flat_map(|record| &record.fields);
    let steps = steps.map(|step| match &step.action {
        Action::Read(read) => format!("{}={}", step.target, outline(read)),
        Action::Default => format!("{}=default", step.target),
        Action::Skip { name, .. } => format!("skip({name})"),
    });
    Ok(steps.collect::<Vec<_>>().join(" "))
}

const MILLIS: &str = "{'type':'long','logicalType':'timestamp-millis'}";
const MICROS: &str = "{'type':'long','logicalType':'timestamp-micros'}";

#[test]
fn steps_are_the_least_that_each_pair_needs() {
    let link = |name: &str, n: &str| record(name, &[&format!("n:{n}"), "next:['null','Link']"]);
    let (a_int, a_text) = (record("A", &["x:'int'"]), record("A", &["x:'string'"]));
    let empties = |fields| format!("{{'type':'array','items':{}}}", record("E", fields));
    let aliased = "{'type':'enum','name':'New','aliases':['a.E'],'symbols':['A']}";
    let fixed = |name, size| format!("{{'type':'fixed','name':'{name}','size':{size}}}");
    let cases: &[(&str, &str, &str)] = &[
        ("'string'", "'bytes'", "Same"),
        ("'long'", MILLIS, "Same"),
        ("'int'", MILLIS, "Promote(Int)"),
        (&link("a.Link", "'int'"), &link("b.Link", "'int'"), "Same"),
        (&link("Link", "'int'"), &link("Link", "'long'"), "Record(0)"),
        ("['null','bytes']", "['null','string']", "Same"),
        ("['null','int']", "['null','int','string']", "[0:Same 1:Same]"),
        ("['null','int']", "['long','null']", "[1:Same 0:Promote(Int)]"),
        ("['null','int']", "'int'", "[Fail Same]"),
        ("'int'", "['long','int']", "1:Same"),
        (&format!("['null',{a_int}]"), &format!("['null',{a_text}]"), "[0:Same Fail]"),
        (&format!("['null',{MILLIS}]"), &format!("['null','double',{MICROS}]"), "[0:Same Fail]"),
        (&enumeration("E", "'A'"), &enumeration("E", "'A','B'"), "Symbols(0)"),
        (&enumeration("E", "'A','B'"), &enumeration("E", "'B'"), "Symbols(-0)"),
        (
            &enumeration("a.E", "'A'"),
            &format!("[{},{aliased}]", enumeration("b.E", "'A'")),
            "1:Same",
        ),
        (&fixed("a.F", 2), &format!("[{},{}]", fixed("b.F", 1), fixed("c.F", 2)), "1:Same"),
        (&empties(&[]), &empties(&["x:'int','default':0"]), "Items(Record(0), true)"),
        ("['int','int']", "['int','int']", "Same"),
        ("['int','int']", "['null','int']", "[1:Same 1:Same]"),
    ];
    for (writer, reader, expected) in cases {
        let root = plan(writer, reader).map(|plan| outline(&plan.root));
        assert_eq!(root.as_deref(), Ok(*expected), "{writer} as {reader}");
    }
}

#[test]
fn a_pair_that_can_never_work_is_refused() {
    let (a_int, a_text) = (record("A", &["x:'int'"]), record("A", &["x:'string'"]));
    let array = |items| format!("{{'type':'array','items':{items}}}");
    let cases: &[(&str, &str, &str)] = &[
        ("['null','int']", "'string'", "the writer has `null`, and the reader has `string`"),
        (
            &enumeration("E", "'A','B'"),
            &enumeration("E", "'C'"),
            "E: the writer has the symbols `A`, `B`",
        ),
        (&format!("[{a_int}]"), &format!("['null',{a_text}]"), "A.x: the writer has `int`"),
        (&array(&a_int), &array(&a_text), "[].x: the writer has `int`"),
        (MILLIS, MICROS, "has `timestamp-millis`, and the reader has `timestamp-micros`"),
    ];
    for (writer, reader, expected) in cases {
        let error = plan(writer, reader).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn the_error_lists_each_blocking_break_and_no_other() {
    let order = |line: &[&str], note| {
        let lines = format!("lines:{{'type':'array','items':{}}}", record("Line", line));
        record("Order", &[&lines, note])
    };
    let writer = order(&["sku:'int'"], "note:['null','string']");
    let reader = order(&["sku:'string'", "count:'int'"], "note:'string'");
    assert_eq!(
        plan(&writer, &reader).unwrap_err(),
        "the reader's schema can't read the writer's:\n  \
         Order.lines[].count: the writer's record `Line` has no field `count`, and the reader has \
         no default for it\n  \
         Order.lines[].sku: the writer has `int`, and the reader has `string`"
    );
}

#[test]
fn names_beat_aliases_and_ambiguity_is_an_error() {
    let (a, b) = ("a:'int'", "b:'int'");
    let cases: &[(&[&str], &[&str], _)] = &[
        (&[a, b], &["b:'int','aliases':['a']"], Ok("skip(a) 0=Same")),
        (&[a], &["z:'int','aliases':['a'],'default':0", a], Ok("1=Same 0=default")),
        (&[a, b], &["z:'int','aliases':['a','b','b']", a], Ok("1=Same 0=Same")),
        (&[a, b], &["z:'int','aliases':['a','b']"], Err("`a` and `b` both match the reader's `z`")),
        (
            &[a],
            &["y:'int','aliases':['a']", "z:'int','aliases':['a']"],
            Err("both match the writer's"),
        ),
    ];
    for (writer, reader, expected) in cases {
        match (fields(writer, reader), expected) {
            (Ok(steps), Ok(expected)) => assert_eq!(&steps, expected),
            (Err(error), Err(expected)) => assert!(error.contains(expected), "{error}"),
            (found, _) => panic!("{reader:?}: {found:?}"),
        }
    }
}

#[test]
fn any_root_name_needs_a_field_in_common() {
    let loose = |writer: &str, reader: &str| Plan::new(&schema(writer), &schema(reader), true);
    let (root, order) = (record("root", &["a:'int'"]), record("Order", &["a:'int'"]));
    let error = plan(&root, &order).unwrap_err();
    assert!(error.contains("aliases") && error.contains("`any_root_name`"), "{error}");

    assert_eq!(outline(&loose(&root, &order).unwrap().root), "Same");
    let nullable = loose(&format!("[{root},'null']"), &format!("['null',{order}]")).unwrap();
    assert_eq!(outline(&nullable.root), "[1:Same 0:Same]");
    assert!(loose(&root, &record("Order", &[])).is_ok());

    let unrelated = loose(&root, &record("Order", &["b:'int','default':0"])).unwrap_err();
    assert!(unrelated.to_string().contains("no field matches"), "{unrelated}");
    let nest = |inner| record("Outer", &[&format!("inner:{inner}")]);
    assert!(loose(&nest(&root), &nest(&order)).is_err());
}

/// Each record holds the one before it twice, and the first holds `bottom`.
fn chain(length: usize, bottom: &str) -> String {
    let mut fields = vec![format!("f0:{}", record("R0", &[&format!("x:{bottom}")]))];
    fields.extend((1..length).map(|n| {
        let (left, right) = (format!("left:'R{}'", n - 1), format!("right:'R{}'", n - 1));
        format!("f{n}:{}", record(&format!("R{n}"), &[&left, &right]))
    }));
    record("Top", &fields.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn a_long_chain_of_records_takes_no_stack_and_linear_work() {
    let (writer, reader) = (chain(5000, "'int'"), chain(5000, "'long'"));
    assert_eq!(plan(&writer, &reader).unwrap().records.len(), 5001);
    assert_eq!(plan(&reader, &writer).unwrap_err().lines().count(), 1);
}

#[test]
fn the_deepest_unnamed_type_fits_a_small_stack() {
    let nest = |bottom| {
        let wrap = |inner, _| format!("['null',{{'type':'array','items':{inner}}}]");
        (0..128).fold(String::from(bottom), wrap)
    };
    let steps = outline(&plan(&nest("'int'"), &nest("'long'")).unwrap().root);
    assert_eq!(steps.matches("Items").count(), 128);
}

#[test]
fn a_plan_that_would_dwarf_its_schemas_is_refused() {
    let symbols = (0..2000).map(|n| format!("'S{n}'")).collect::<Vec<_>>().join(",");
    let writer = format!("[{}{}]", enumeration("E", &symbols), ",'E'".repeat(2000));
    let reader = "{'type':'enum','name':'E','symbols':['S0'],'default':'S0'}";
    assert!(plan(&writer, reader).unwrap_err().contains("steps to match"));
}

#[test]
fn branches_that_share_a_name_are_not_all_tried_on_each_other() {
    let union = |space: &str, size: usize| {
        let fixed = |n| format!("{{'type':'fixed','name':'{space}{n}.F','size':{size}}}");
        format!("[{}]", (0..2000).map(fixed).collect::<Vec<_>>().join(","))
    };
    assert!(plan(&union("a", 1), &union("a", 1).replace('[', "['null',")).is_ok());
    assert!(plan(&union("a", 1), &union("b", 2)).unwrap_err().contains("steps to match"));
}

#[test]
fn a_writers_names_stay_short_and_harmless_in_errors() {
    let name = format!("\\u001b[2J{}", "x".repeat(10_000));
    let error = plan(&record(&name, &[]), &record("R", &[])).unwrap_err();
    assert!(error.len() < 1000 && !error.contains('\u{1b}'), "{error}");
}
