use crate::Project;

const ADDRESS: &str = r#"{"type": "record", "name": "Address", "namespace": "geo", "doc": "Where.", "fields": [
    {"name": "kind", "type": {"type": "enum", "name": "Kind", "symbols": ["HOME", "WORK"]}},
    {"name": "since", "type": ["null", {"type": "int", "logicalType": "date"}], "default": null}]}"#;

#[test]
fn a_name_leads_to_its_definition() {
    let cases = [
        ("a.avdl", "record A { geo.Addr|ess a; }", Some(r#"geo/address.avsc: "Address""#)),
        (
            "a.avdl",
            "namespace geo; record A { array<Kind|> a; }",
            Some(r#"geo/address.avsc: "Kind""#),
        ),
        ("a.avdl", "import schema \"geo/add|ress.avsc\";", Some("geo/address.avsc: ")),
        ("a.avdl", "record x.A { |`record` a; } record `record` {}", Some("a.avdl: `record`")),
        ("a.avdl", "record A { Addr|ess a; }", None),
        ("a.avdl", "record A { i|nt a; }", None),
        (
            "a.avsc",
            r#"{"type": "map", "values": "geo.K|ind"}"#,
            Some(r#"geo/address.avsc: "Kind""#),
        ),
        // These are half typed.
        ("a.avdl", "record geo.A { Addr|ess \n", Some(r#"geo/address.avsc: "Address""#)),
        ("a.avdl", "record A { int; B| b; \n enum B { X Y", Some("a.avdl: B")),
        (
            "a.avsc",
            r#"{"type": "array", "x" "items": "geo.K|ind", "#,
            Some(r#"geo/address.avsc: "Kind""#),
        ),
    ];
    for (name, text, expected) in cases {
        let project = Project::new(&[("geo/address.avsc", ADDRESS), (name, text)]);
        let found = project.workspace.definition(&project.path, project.offset);
        assert_eq!(found.map(|place| project.show(&place)).as_deref(), expected, "{text}");
    }
}

#[test]
fn of_several_definitions_an_imported_one_wins_and_then_the_nearest() {
    let project = Project::new(&[
        ("v1/id.avdl", "fixed I|d(1);"),
        ("v1/near.avdl", "record A { Id a; map<Id> b; }"),
        ("v2/id.avdl", "fixed Id(2);"),
        ("v2/near.avdl", "record B { Id a; }"),
        (
            "v2/old.avdl",
            "import idl \"../v1/near.avdl\"; import idl \"../v1/id.avdl\"; record C { .Id a; }",
        ),
        ("v1/target/copy.avdl", "record D { Id a; }"),
    ]);
    let uses = project.workspace.references(&project.path, project.offset);
    let uses: Vec<_> = uses.iter().map(|place| project.show(place)).collect();
    assert_eq!(uses, ["v1/near.avdl: Id", "v1/near.avdl: Id", "v2/old.avdl: .Id"]);
}

#[test]
fn a_hover_shows_the_declaration_and_its_doc() {
    let address = "record geo.Address {\n  Kind kind;\n  union { null, date } since = null;\n}";
    let cases = [
        ("record A { geo.Address| a; }", address, Some("Where.")),
        ("record A { geo.Kind| a; }", "enum geo.Kind {\n  HOME,\n  WORK\n}", None),
        ("record A { /** Few. */ array<int> a| = [1]; }", "array<int> a = [1]", Some("Few.")),
        ("record A { time_ms| a; }", "@logicalType(\"time-millis\") int", None),
        ("fixed |F(0x10);", "fixed F(16)", None),
        ("protocol P { int |f(long a, int b = 1); }", "int f(long a, int b = 1)", None),
    ];
    for (text, code, doc) in cases {
        let project = Project::new(&[("address.avsc", ADDRESS), ("a.avdl", text)]);
        let hover = project.workspace.hover(&project.path, project.offset).unwrap();
        assert_eq!((&*hover.code, hover.doc.as_deref()), (code, doc));
    }
}

#[test]
fn an_outline_nests_as_the_text_does_even_if_that_is_half_typed() {
    let cases = [
        ("a.avsc", ADDRESS, "Address Address/kind kind/Kind Kind/HOME Kind/WORK Address/since"),
        (
            "a.avdl",
            "protocol P { record R { int a, b; } enum E { X } void f(int c); }",
            "P P/R R/a R/b P/E E/X P/f f/c",
        ),
        (
            "a.avdl",
            "record A { int a; array< ; int b;\nenum E { X, , Y\nrecord B { int c;",
            "A A/a A/b E E/X E/Y B B/c",
        ),
        (
            "a.avsc",
            "{\"type\": \"record\", \"name\": \"R\", \"doc\": \"open\n\"fields\": [{\"name\": \"a\", \"type\": \"int\",\n\
             {\"name\": \"b\", \"type\": }, {\"name\": \"c\" \"type\": \"int\"",
            "R R/a R/c",
        ),
    ];
    for (name, text, expected) in cases {
        let project = Project::new(&[(name, text)]);
        let outline = project.workspace.outline(&project.path(name));
        let names = outline.iter().map(|symbol| match symbol.parent {
            Some(parent) => format!("{}/{}", outline[parent].name, symbol.name),
            None => symbol.name.clone(),
        });
        assert_eq!(names.collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn a_search_finds_types_by_letters_of_their_full_names() {
    let project = Project::new(&[("address.avsc", ADDRESS)]);
    let names =
        |query| Vec::from_iter(project.workspace.search(query).into_iter().map(|it| it.name));
    assert_eq!(names("geo."), ["Address", "Kind"]);
    assert_eq!(names("KND"), ["Kind"]);
}
