use avro_idl::resolve::{Direction, Finding, Mode, Report};
use avro_idl::{Compiler, Schema};
use serde_json::{Value, json};

fn file(name: &str, idl: &str) -> Schema {
    Compiler::new().compile_text(name, idl).unwrap().main_schema().unwrap()
}

fn report(mode: Mode, old: &str, new: &str) -> Report {
    Report::for_schemas(mode, &[file("old.avdl", old)], &file("new.avdl", new))
}

#[test]
fn each_row_of_the_table_of_changes_holds() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/evolution.md");
    let page = std::fs::read_to_string(path).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| change | old |")).skip(2);
    let rows: Vec<_> = rows.take_while(|line| line.starts_with('|')).collect();
    assert!(rows.len() > 25);
    for row in rows {
        let cells: Vec<_> = row.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect();
        let ["", _, old, new, backward, forward, ""] = cells[..] else { panic!("{row}") };
        let [old, new] = [old, new].map(|idl| {
            let is_type = ["record ", "enum ", "fixed "].iter().any(|word| idl.contains(word));
            if is_type { idl.to_owned() } else { format!("record R {{ {idl} }}") }
        });
        let verdict = |mode| match report(mode, &old, &new) {
            report if !report.is_compatible() => "no",
            report if report.warnings().count() > 0 => "warning",
            _ => "yes",
        };
        assert_eq!([verdict(Mode::Backward), verdict(Mode::Forward)], [backward, forward], "{row}");
        assert_eq!(verdict(Mode::Full) == "no", backward == "no" || forward == "no", "{row}");
    }
}

#[test]
fn every_break_is_listed_once_with_its_path() {
    let old = "enum Size { S, M, L }
        record Line { int sku; Size size; }
        record Order { array<Line> lines; map<Line> extras; Size size; map<string?> tags; Order? next; }";
    let new = "enum Size { S }
        record Line { string sku; Size size; int count; }
        record Order { array<Line> lines; map<Line> extras; Size size; map<string> tags; Order? next; }";
    let report = report(Mode::Full, old, new);
    let found: Vec<_> = report.breaks().map(|found| (found.direction(), found.path())).collect();
    assert_eq!(
        found,
        [
            (Direction::Backward, "Order.size"),
            (Direction::Backward, "Order.lines[].count"),
            (Direction::Backward, "Order.lines[].sku"),
            (Direction::Backward, "Order.tags{}"),
            (Direction::Forward, "Order.lines[].sku"),
        ]
    );
    assert!(report.to_string().ends_with("\n\nnot fully compatible: 5 breaks"), "{report}");
}

#[test]
fn a_break_says_how_to_fix_the_new_schema() {
    for (mode, old, new, fix) in [
        (Mode::Backward, "record R {}", "record R { int a; }", "add a default to `a`"),
        (Mode::Forward, "record R { int a; }", "record R {}", "keep `a` until"),
        (Mode::Backward, "record A {}", "record B {}", "add the alias `A`"),
        (Mode::Backward, "record A {}", "namespace n; record B {}", "add the alias `.A`"),
        (
            Mode::Backward,
            "record A {}",
            "schema B?; record B {}",
            "add the alias `A` to its branch",
        ),
        (Mode::Backward, "schema int?;", "schema int;", "keep the type nullable"),
        (Mode::Backward, "enum E { A, B }", "enum E { A }", "add a default to the enum"),
    ] {
        let report = report(mode, old, new);
        let fixes: Vec<_> = report.breaks().filter_map(Finding::fix).collect();
        assert!(matches!(fixes[..], [found] if found.contains(fix)), "{report}");
    }
    let fixed = r#"namespace n; @aliases([".A"]) record B {}"#;
    assert!(report(Mode::Backward, "record A {}", fixed).is_compatible());
}

#[test]
fn what_depends_on_the_value_is_a_warning() {
    let twins =
        r#"schema union { p.E, q.E }; @namespace("p") enum E { A } @namespace("q") enum E { A }"#;
    for (old, new, message) in [
        ("schema array<bytes>;", "schema array<string>;", "UTF-8"),
        ("schema union { null, string };", "schema union { null, uuid };", "is read as `uuid`"),
        ("schema int;", "schema timestamp_ms;", "what its values mean"),
        ("enum E { A }", twins, "read as enum `p.E`, though it also matches enum `q.E`"),
    ] {
        let report = report(Mode::Backward, old, new);
        let messages: Vec<_> = report.warnings().map(Finding::message).collect();
        assert!(matches!(messages[..], [found] if found.contains(message)), "{report}");
        assert!(report.is_compatible(), "{report}");
    }
}

#[test]
fn several_old_schemas_are_each_checked() {
    let old = [file("v1.avdl", "record R {}"), file("v2.avdl", "record R { int a = 0; }")];
    let report = Report::for_schemas(Mode::Backward, &old, &file("v3.avdl", "record R { int a; }"));
    let files: Vec<_> = report.breaks().map(|found| &found.old_location().unwrap().file).collect();
    assert_eq!(files, ["v1.avdl"]);
}

#[test]
fn json_has_both_locations_whichever_side_reads() {
    let report = report(Mode::Forward, "record R { int a; }", "record R {\n  long a;\n}");
    let found = report.breaks().next().unwrap();
    let expected = json!({
        "mode": "forward",
        "compatible": false,
        "warnings": [],
        "breaks": [{
            "direction": "forward",
            "path": "R.a",
            "message": "the writer has `long`, and the reader has `int`",
            "fix": found.fix(),
            "old": {"file": "old.avdl", "line": 1, "column": 12},
            "new": {"file": "new.avdl", "line": 2, "column": 3},
        }],
    });
    assert_eq!(serde_json::from_str::<Value>(&report.to_json()).unwrap(), expected);
}
