use crate::{Project, apply};

const TYPES: &str =
    "namespace shop; enum Status { NEW, PAID } error Failed {} fixed geo.Id(1); fixed `map`(1);";

/// Returns the labels on offer, and the text once `pick` has been chosen.
fn complete(text: &str, pick: &str) -> (Vec<String>, Option<String>) {
    let name = if text.starts_with(['{', '[']) { "a.avsc" } else { "a.avdl" };
    let project = Project::new(&[("sub/types.avdl", TYPES), (name, text)]);
    let all = project.workspace.completions(&project.path, project.offset);
    let picked = all.iter().find(|it| it.label == pick);
    let completed = picked.map(|it| apply(project.text(name), std::slice::from_ref(&it.edit)));
    (all.into_iter().map(|it| it.label).collect(), completed)
}

#[test]
fn what_fits_the_place_is_offered() {
    // The text, something that is offered, and something that is not.
    let cases = [
        ("rec|", "record", "int"),
        ("namespace shop; record A { St|", "Status", "record"),
        ("namespace shop; record A { int a\n  |", "geo.Id", "Id"),
        ("namespace shop; record A { |", "`map`", "NEW"),
        ("record A { @x([1]) union { null, array<|", "shop.Status", "Status"),
        ("record A { array<int a; |", "timestamp_ms", "void"),
        ("protocol P { record A {} |", "void", "namespace"),
        ("protocol P { void f(int a, |", "long", "void"),
        ("protocol P { void f() |", "throws", "long"),
        ("protocol P { void f() throws |", "shop.Failed", "long"),
        ("record A { @|", "logicalType", "int"),
        ("record A { @logicalType(\"|\")", "timestamp-micros", "int"),
        ("record A { int @order(|", "descending", "int"),
        ("record A { shop.Status? a = |", "PAID", "true"),
        ("record A { union { null, boolean } a = |", "true", "PAID"),
        ("enum E { X, Y } = |", "Y", "PAID"),
        ("import |", "idl", "record"),
        ("import idl \"|", "sub/types.avdl", "a.avdl"),
        (r#"{"|"#, "namespace", "order"),
        (r#"{"type": "|"}"#, "record", "shop.Status"),
        (r#"{"type": "long", "logicalType": |"#, "time-micros", "long"),
        (r#"{"type": "record", "name": "shop.A", "fields": [{"name": "a", "|"#, "order", "symbols"),
        (
            r#"{"type": "record", "name": "shop.A", "fields": [{"type": ["null", "|"#,
            "Status",
            "record",
        ),
        (r#"{"type": "array", "items": {"type": "map", "values": |"#, "geo.Id", "timestamp_ms"),
        (r#"{"type": "enum", "name": "E", "symbols": ["X"], "default": "|"}"#, "X", "NEW"),
        (
            r#"{"type": "record", "name": "A", "fields": [{"name": "a", "type": "shop.Status", "default": "|"}]}"#,
            "NEW",
            "int",
        ),
    ];
    for (text, offered, absent) in cases {
        let (labels, completed) = complete(text, offered);
        assert!(completed.is_some() && !labels.iter().any(|it| it == absent), "{text}: {labels:?}");
    }
}

#[test]
fn nothing_is_offered_where_a_new_name_or_free_text_goes() {
    let texts = [
        "record |",
        "record A { int |",
        "record A { // |",
        "record A { /* | */",
        "record A { string a = \"|",
        "enum E { X, |",
        r#"{"type": "record", "name": "|"#,
        r#"{"type": "int", "custom": {"type": "|"#,
    ];
    for text in texts {
        assert_eq!(complete(text, "").0, [""; 0], "{text}");
    }
}

#[test]
fn a_completion_replaces_the_word_and_adds_the_quotes_that_are_missing() {
    let cases = [
        ("record A { sh|op.X a; }", "shop.Status", "record A { shop.Status a; }"),
        (r#"["null", |]"#, "int", r#"["null", "int"]"#),
        (r#"["null", "i|"]"#, "int", r#"["null", "int"]"#),
        (r#"["null", "i|]"#, "int", r#"["null", "int"]"#),
        ("import idl \"sub/t|\";", "sub/types.avdl", "import idl \"sub/types.avdl\";"),
    ];
    for (text, pick, expected) in cases {
        assert_eq!(complete(text, pick).1.as_deref(), Some(expected));
    }
}
