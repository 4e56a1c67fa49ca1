//! After a syntax error, the other declarations of IDL are still read and checked.

use avro_idl::Compiler;

use crate::{compile, folder, messages};

#[test]
fn each_damaged_declaration_gets_one_error_and_the_rest_is_checked() {
    let items = "
        record A { int; long = 1; }
        record B { A a; E e; Unrelated c; }
        enum E { X Y } = X;
        record C { array<int c; }";
    let expected = [
        "expected a name, found `;`",
        "unknown type `Unrelated`",
        "expected `,` or `}`, found `Y`",
        "expected `>`, found `c`",
    ];
    for text in [items.to_owned(), format!("protocol P {{ {items} }}")] {
        assert_eq!(messages(&compile(&text)), expected);
    }
}

#[test]
fn one_fault_causes_no_further_errors() {
    let cases = [
        "record A { record B { int b; } int a; }",
        "record A { int a; \n record B { A a; }",
        "protocol P { record A { int} a; } record B {} void f(); }",
        "protocol n.P { record A {} } record B { A a; } }",
        "record A { B b; } namespace n; record B {}",
        "record A { int a; } int b; } record B { A a; }",
        "recrod A { int a; int b; } record B { A a; }",
        "import idl absent; record A { Imported a; }",
        "namespace a b; record A { a.B b; } record B {}",
        "/** Doc. */ record A { /** Doc. */ int 1 2; } record B { A a = {\"a\": 1}; }",
        "record A { string a = \"x;\n} record B { string b = \"y\"; } enum E { \"Z\" }",
        "protocol P { void f(int); void g(); record A {} }",
        "protocol P { record A { int a; } } void f(); record B {} void g(); }",
        "enum E { \"X\" } record A { E e = \"X\"; }",
        "record A { union { null, int a; int b; } record B { A a; }",
    ];
    for text in cases {
        let result = compile(text);
        assert!(result.is_err(), "{text}");
        assert_eq!(messages(&result).len(), 1, "{text}: {:?}", messages(&result));
    }
}

#[test]
fn a_damaged_file_still_lends_its_whole_declarations() {
    let dir = folder(&[
        ("a.avdl", "record A { int; } enum E { X }"),
        ("b.avdl", "import idl \"a.avdl\"; record B { A a; E e = \"Y\"; }"),
    ]);
    assert_eq!(
        messages(&Compiler::new().compile([dir.path().join("b.avdl")])),
        ["expected a name, found `;`", "the default of `e` is not a value of its type"]
    );
}

#[test]
fn a_damaged_file_in_an_import_folder_is_passed_over() {
    let dir = folder(&[("a.avdl", "record A { int; } enum E { X }"), ("b.avdl", "enum E { X }")]);
    let result = Compiler::new().import_dir(dir.path()).compile_text("test", "record B { E e; }");
    assert!(result.is_ok(), "{result:?}");
}

#[test]
fn brackets_that_the_depth_check_misses_do_not_overflow_the_stack() {
    let hidden = format!("\"\n @a({}{}) record A {{}} \"", "[".repeat(9_000), "]".repeat(9_000));
    for text in ["{ > ".repeat(20_000), hidden] {
        assert!(compile(&format!("record ; {text}")).is_err());
    }
}
