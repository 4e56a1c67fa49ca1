use std::fs;

use avro_idl::Compiler;
use avro_lint::{Config, Finding, Linter, apply};

/// Lints `main.avdl` among some other files. `use X` is short for an import.
fn lint_main(main: &str) -> (String, Vec<Finding>) {
    let dir = tempfile::tempdir().unwrap();
    let spell = |text: &str| text.replace("use ", "import idl \"").replace("!", ".avdl\";");
    for (name, text) in [
        ("main", main),
        ("a", "record A {}"),
        ("b", "use a! record B { A a; }"),
        ("all", "use a! use b!"),
        ("leans", "record Leans { A a; }"),
        ("calls", "protocol Calls { void ping(); }"),
        ("copy", "record Copy { int? x; }"),
    ] {
        fs::write(dir.path().join(format!("{name}.avdl")), spell(text)).unwrap();
    }
    let compilation = Compiler::new().compile([dir.path().join("main.avdl")]).unwrap();
    let linter = Linter::new(&compilation);
    let [file] = linter.inputs().collect::<Vec<_>>()[..] else { panic!("there is one input") };
    (spell(main), linter.lint(file, &Config::default()))
}

#[test]
fn an_import_is_unused_only_if_nothing_needs_it() {
    for (main, unused) in [
        ("use a! record R {}", &["a"][..]),
        ("use a! use b! record R { A a; }", &["b"]),
        ("use a! use b! record R { B b; }", &["a"]),
        ("use all! record R { A a; }", &[]),
        ("use a! use leans! record R { Leans l; }", &[]),
        ("use a! use b!", &[]),
        ("use a! schema A;", &[]),
        ("protocol P { use a! A get(); }", &[]),
        ("protocol P { use calls! record R {} }", &[]),
        ("use b! // avroc-allow: unused-import\nuse copy! record R {}", &["copy"]),
    ] {
        let main = main.replace("use a! schema A;", "schema A; use a!");
        let messages: Vec<_> = lint_main(&main)
            .1
            .iter()
            .map(|found| found.diagnostic().message().to_owned())
            .collect();
        let expected: Vec<_> =
            unused.iter().map(|name| format!("nothing from `{name}.avdl` is used")).collect();
        assert_eq!(messages, expected, "{main}");
    }
}

#[test]
fn the_fix_removes_the_line() {
    let (text, found) = lint_main("protocol P {\n  use a!\n  record R {}\n}");
    assert_eq!(apply(&text, [&found[0].fixes()[0]]), "protocol P {\n  record R {}\n}");
}

#[test]
fn no_fix_is_safe_in_a_type_that_another_file_repeats() {
    let (_, found) = lint_main("record Copy { int? x; } use copy! // avroc-allow: unused-import");
    assert!(found[0].to_string().contains("`x` has no default") && found[0].safe_fix().is_none());
}
