use avro_idl::resolve::{Mode, Report};
use avro_idl::{Compilation, Compiler};

/// The paths of the breaks, and then those of the warnings, each with a `?`.
fn outline(mode: Mode, old: Compilation, new: &Compilation) -> String {
    let report = Report::for_folders(mode, &[old], new);
    let breaks = report.breaks().map(|found| found.path().to_owned());
    let warnings = report.warnings().map(|found| format!("{}?", found.path()));
    breaks.chain(warnings).collect::<Vec<_>>().join(" ")
}

#[test]
fn types_are_matched_by_name_alias_or_moved_namespace() {
    let twins = r#"@namespace("p") record A { int x; } @namespace("q") record A { int x; }"#;
    let nested = "record In { int x; } record Out { In? a = null; array<In> b = []; }";
    for (old, new, backward, forward) in [
        ("record A {}", "record B {} record A {}", "", ""),
        (nested, &nested.replace("int x", "long x"), "", "In.x"),
        (nested, "record Out {}", "", ""),
        (nested, "record B {}", "Out", "Out?"),
        ("record A { B? b; } record B { A? a; }", "record C {}", "A", "A?"),
        ("record A { int x; }", r#"@aliases(["A"]) record B { int x; }"#, "", "A"),
        ("record A { int x; }", r#"@aliases(["A"]) record B { string x; }"#, "B.x", "A"),
        ("namespace p; record A { long x; }", "namespace q; record A { int x; }", "A.x", ""),
        (twins, "namespace q; record A { int x; }", "A", "A?"),
        ("record A {}", "enum A { X }", "A", "A"),
    ] {
        let compile = |idl| Compiler::new().compile_text("types.avdl", idl).unwrap();
        let found =
            [Mode::Backward, Mode::Forward].map(|mode| outline(mode, compile(old), &compile(new)));
        assert_eq!(found, [backward, forward], "{old} to {new}");
    }
}

#[test]
fn a_top_level_type_with_no_name_is_matched_by_its_file() {
    let folder = |files: &[(&str, &str)]| {
        let dir = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(dir.path().join(name), text).unwrap());
        Compiler::new().compile([dir.path()]).unwrap()
    };
    let bundle = r#"[{"type": "fixed", "name": "A", "size": 1}]"#;
    let old =
        folder(&[("ids.avsc", r#"{"type": "array", "items": "long"}"#), ("all.avsc", bundle)]);
    let new = folder(&[("ids.avdl", "schema array<int>;"), ("a.avdl", "fixed A(1);")]);
    assert_eq!(outline(Mode::Full, old.clone(), &new), "[]");
    let without = folder(&[("a.avdl", "fixed A(1);")]);
    assert_eq!(Report::for_folders(Mode::Backward, &[old], &without).breaks().count(), 1);
}

#[test]
fn types_that_share_a_name_are_not_all_paired_with_each_other() {
    let [old, new] = ["a", "b"].map(|space| {
        let types: String = (0..2000).map(|n| format!("fixed {space}{n}.F(1);")).collect();
        Compiler::new().compile_text("types.avdl", &types).unwrap()
    });
    let report = Report::for_folders(Mode::Full, &[old], &new).to_string();
    assert!(report.contains("steps to match") && report.ends_with("1 break"), "{report:.500}");
}
