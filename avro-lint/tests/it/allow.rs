use std::fs;

use avro_lint::{Config, Rule};

use crate::{field, findings, json, lint};

/// Returns the first quoted name of each finding.
fn names(text: &str) -> String {
    let found = lint(&json(text), &Config::default());
    let names = found.iter().map(|found| found.diagnostic().message().split('`').nth(1).unwrap());
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_comment_or_a_property_allows_a_rule_in_one_place() {
    for (text, left) in [
        ("record R {\n// ALLOW\nint? a;\nint? b;\n}", "b"),
        ("record R {\n/** Doc. */\n// ALLOW -- old data has it\n@x(1)\nint? a;\nint? b;\n}", "b"),
        ("record R {\nint? a; // ALLOW\nint? b;\n}", "b"),
        ("record R {\nint? a;\n} // ALLOW\nrecord S { int? b; }", "b"),
        ("enum E {\nA\n} // avroc-allow: enum-without-default\nenum F { A }", "F"),
        ("record R {\nint? a\n; // ALLOW\nint? b;\n}", "b"),
        ("record R { int? a; /* ALLOW */ int? b; }", "a"),
        ("// ALLOW\nrecord R { int? a; }\nrecord S { int? b; }", "b"),
        ("// ALLOW, enum-without-default\nenum E { A }\nenum F { A }", "F"),
        ("record R { int? a; }\n// ALLOW", "a"),
        ("record R { int? a; }\n// avroc-allow-file: nullable-without-default", ""),
        ("record R {\n// avroc-allow: unused-import\nint? a; }", "a"),
        ("record R {\n// Don't write ALLOW\nint? a; string b = '// ALLOW'; int? c; }", "a c"),
        ("record R { int? @avroc-allow('nullable-without-default') a; int? b; }", "b"),
        (
            "@avroc-allow(['nullable-without-default']) record R { int? a; S s; } record S { int? b; }",
            "b",
        ),
        ("enum E { A_B,\n// avroc-allow: name-collision\nAb, aB } = A_B;", "A_B"),
        (
            "record R {\n// avroc-allow: nulable-without-default\nint? a; }",
            "nulable-without-default a",
        ),
        ("record R { int @avroc-allow(1) a; int @avroc_allow('x') b; }", "1 avroc_allow"),
    ] {
        let text = text.replace("ALLOW", "avroc-allow: nullable-without-default");
        assert_eq!(names(&text), left, "{text}");
    }
    assert_eq!(
        names(&field("'type': ['null', 'int'], 'avroc-allow': 'nullable-without-default'")),
        ""
    );
}

#[test]
fn the_last_fix_allows_the_finding_whatever_the_layout() {
    for text in [
        "record R {\n  /** Doc. */\n  int? a;\n}".to_owned(),
        "record R { int? a, b; }".to_owned(),
        "record R {\n  /* One\n  two */ int? a;\n}".to_owned(),
        field("'type': ['null', 'int']"),
        field("'type': ['null', 'int'], 'avroc-allow': 'missing-doc'"),
    ] {
        let found = findings(Rule::NullableWithoutDefault, &text);
        assert!(found[0].fixes().last().unwrap().title().starts_with("Allow"), "{text}");
    }
}

#[test]
fn the_nearest_settings_apply() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir_all(dir.path().join("old/v1")).unwrap();
    fs::write(
        dir.path().join("avroc.toml"),
        "\u{feff}[lint]\r\nenable = ['missing-doc'] # Ours.\r\n",
    )
    .unwrap();
    fs::write(dir.path().join("old/avroc.toml"), "lint.allow = ['unused-import']").unwrap();
    let find = |path: &str| Config::find(dir.path().join(path)).unwrap();
    assert_eq!(find("unsaved/a.avdl"), Config::default().enable(Rule::MissingDoc));
    assert_eq!(find("old/../a.avdl"), find("a.avdl"));
    assert_eq!(find("old/v1/a.avdl"), Config::default().allow(Rule::UnusedImport));
}

#[test]
fn a_mistake_in_the_settings_is_named() {
    let dir = tempfile::tempdir().unwrap();
    for (text, part) in [
        ("[lint]\nallow = ['unused-imports']", "did you mean `unused-import`?"),
        ("[lint]\ndeny = []", "line 2"),
        ("[lint", "avroc.toml"),
    ] {
        fs::write(dir.path().join("avroc.toml"), text).unwrap();
        let error = Config::find(dir.path().join("a.avdl")).unwrap_err().to_string();
        assert!(error.contains(part), "{error}");
    }
}
