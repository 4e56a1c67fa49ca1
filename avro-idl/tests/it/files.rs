use avro_idl::{Compilation, Compiler, Schema};

use crate::{folder, messages, value};

fn names(compilation: &Compilation) -> Vec<String> {
    compilation.schemas().map(|schema| schema.full_name().unwrap().to_owned()).collect()
}

#[test]
fn files_link_across_formats_in_any_order() {
    let dir = folder(&[
        ("a.avdl", "record A { B? b; }"),
        ("b.avsc", r#"{"type":"record","name":"B","fields":[{"name":"a","type":["A","C"]}]}"#),
        ("deep/c.avpr", r#"{"protocol":"P","types":[{"type":"fixed","name":"C","size":1}]}"#),
        ("deep/u.avsc", r#"["null", "A"]"#),
        ("deep/._c.avpr", "not a schema"),
        ("notes.txt", "not a schema"),
    ]);
    for paths in [&["a.avdl", "b.avsc", "deep"][..], &["deep", "b.avsc", "a.avdl", "b.avsc"], &[""]]
    {
        let compilation =
            Compiler::new().compile(paths.iter().map(|path| dir.path().join(path))).unwrap();
        assert_eq!(names(&compilation), ["A", "B", "C"]);
        assert_eq!((compilation.files().len(), compilation.warnings().len()), (4, 0));
        let roots: Vec<_> = compilation.unnamed_roots().map(|(path, _)| path).collect();
        assert_eq!(roots, [dir.path().join("deep/u.avsc")]);
    }
}

#[test]
fn imports_may_form_diamonds_and_cycles() {
    let dir = folder(&[
        (
            "main.avdl",
            r#"protocol Main { import idl "sub/x.avdl"; import protocol "p.avpr"; import schema "f.avsc"; record M { X x; } }"#,
        ),
        (
            "sub/x.avdl",
            r#"protocol X { import idl "../main.avdl"; import schema "./../f.avsc"; record X { F f; } void x(); }"#,
        ),
        ("p.avpr", r#"{"protocol":"P","messages":{"p":{"request":[],"response":"F"}}}"#),
        ("f.avsc", r#"{"type":"fixed","name":"F","size":1}"#),
    ]);
    let compilation = Compiler::new().compile([dir.path().join("main.avdl")]).unwrap();
    assert_eq!(names(&compilation), ["F", "X", "M"]);
    let json = value(&compilation.to_json_pretty());
    assert_eq!(json["messages"].as_object().unwrap().keys().collect::<Vec<_>>(), ["p", "x"]);
}

#[test]
fn import_folders_serve_imports_and_only_the_types_that_are_needed() {
    let dir = folder(&[
        ("src/main.avdl", r#"import idl "shared.avdl"; record n.Main { Shared s; Found f; }"#),
        ("lib/shared.avdl", "fixed n.Shared(1); fixed Spare(1);"),
        (
            "lib/a/found.avsc",
            r#"{"type":"record","name":"n.Found","fields":[{"name":"d","type":"Deeper"}]}"#,
        ),
        ("lib/deeper.avdl", "fixed n.Deeper(1);"),
        ("lib/unused.avdl", "fixed n.Shared(2);"),
        ("lib/broken.avsc", "{"),
    ]);
    let compilation = Compiler::new()
        .import_dir(dir.path().join("lib"))
        .compile([dir.path().join("src")])
        .unwrap();
    assert_eq!(names(&compilation), ["n.Shared", "Spare", "n.Main", "n.Found", "n.Deeper"]);
    assert_eq!(compilation.main_schema().unwrap(), compilation.schema("Main").unwrap());
}

#[test]
fn a_repeated_definition_may_differ_in_docs_only() {
    let cases: [(&str, bool, &[&str]); 5] = [
        ("/** Other. */ @b(2) @a(1) record R { /** Doc. */ double x = 1.0; }", true, &[]),
        (
            "@a(1) @b(2) @aliases([\"Q\"]) record R { double x = 1; }",
            true,
            &["the definitions of `R` differ in their aliases"],
        ),
        ("@a(1) @b(2) record R { double x = 2; }", false, &["`R` has two different definitions"]),
        ("@a(1) @b(2) record R { float x = 1; }", false, &["`R` has two different definitions"]),
        ("record R { double x = 1; }", false, &["`R` has two different definitions"]),
    ];
    for (again, is_ok, expected) in cases {
        let dir =
            folder(&[("a.avdl", "@a(1) @b(2) record R { double x = 1; }"), ("b.avdl", again)]);
        let result = Compiler::new().compile([dir.path()]);
        assert_eq!((result.is_ok(), &messages(&result)[..]), (is_ok, expected), "{again}");
    }
}

#[test]
fn a_broken_file_is_reported_once_and_still_listed() {
    let dir = folder(&[("a.avdl", "record A { int; }"), ("b.avdl", "record B { A a; Nope n; }")]);
    let result = Compiler::new().compile([dir.path()]);
    assert_eq!(messages(&result), ["expected a name, found `;`", "unknown type `Nope`"]);
    assert_eq!(result.unwrap_err().files().len(), 2);
}

#[test]
fn the_way_a_file_is_saved_makes_no_difference() {
    let idl =
        "// Licence\n/**\n * One.\n * Two.\n */\nrecord R {\n  /** A\n      b */\n  int a;\n}\n";
    let expected: Schema = idl.parse().unwrap();
    let json = format!("// Licence\n{} /* end */", expected.to_json_pretty());
    for (name, text) in [("R.AVDL", idl), ("R.Avsc", &json)] {
        for line_end in ["\r\n", "\r"] {
            let text = format!("\u{feff}{}", text.replace('\n', line_end).replace("  ", "\t"));
            let compilation = Compiler::new().compile([folder(&[(name, text)]).path()]).unwrap();
            assert_eq!(compilation.main_schema().unwrap(), expected);
        }
    }
}

#[test]
fn an_empty_idl_file_is_a_warning() {
    let result = Compiler::new().compile([folder(&[("a.avdl", "// Nothing\n")]).path()]);
    assert!(result.is_ok());
    assert_eq!(messages(&result), ["the file defines nothing"]);
}

#[test]
fn a_file_that_is_no_schema_text_is_named_as_such() {
    let cases: [(&[u8], &str); 3] = [
        (b"// ok\n// caf\xe9", "a.avsc:2:7"),
        (b"\xff\xfe\"\0i\0n\0t\0\"\0", "not UTF-8"),
        (b"Obj\x01\x04", "is a container file"),
    ];
    for (bytes, expected) in cases {
        let error = Compiler::new().compile([folder(&[("a.avsc", bytes)]).path()]).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    let error = Compiler::new().compile([folder(&[("a.txt", "")]).path()]).unwrap_err();
    assert!(error.to_string().contains("there is no .avdl, .avsc or .avpr file"), "{error}");
}
