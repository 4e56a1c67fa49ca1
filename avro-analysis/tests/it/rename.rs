use crate::{Project, apply};

/// Renames, checks that no file has an error afterwards, and returns the texts.
fn rename(files: &[(&str, &str)], new_name: &str) -> Result<Vec<String>, String> {
    let mut project = Project::new(files);
    let edits = project.workspace.rename(&project.path, project.offset, new_name);
    for (path, edits) in edits.map_err(|error| error.to_string())? {
        let text = apply(project.workspace.text(&path).unwrap().as_str(), &edits);
        project.workspace.open(&path, &text);
    }
    for (name, _) in files {
        let problems = project.workspace.problems(&project.path(name));
        assert!(problems.iter().all(|it| !it.is_error), "{}: {problems:?}", project.text(name));
    }
    Ok(files.iter().map(|(name, _)| project.text(name).to_owned()).collect())
}

#[test]
fn a_type_is_renamed_in_every_file_and_keeps_its_old_name_as_an_alias() {
    let files = [
        ("a.avdl", "namespace n;\n/** Doc. */\nrecord Old { Old? next; string Old; }"),
        ("b.avsc", r#"{"type": "array", "items": ["n.O|ld"]}"#),
        ("c.avdl", "record m.Old { n.`Old` theirs; Old? own; }"),
    ];
    let expected = [
        "namespace n;\n/** Doc. */\n@aliases([\"Old\"])\nrecord `date` { `date`? next; string Old; }",
        r#"{"type": "array", "items": ["n.date"]}"#,
        "record m.Old { n.`date` theirs; Old? own; }",
    ];
    assert_eq!(rename(&files, "date").unwrap(), expected);
}

#[test]
fn the_alias_joins_those_that_there_are() {
    let cases = [
        ("record R { int a|, c; }", r#"record R { int @aliases(["a"]) b, c; }"#),
        (r#"record R { int @aliases([]) a|; }"#, r#"record R { int @aliases(["a"]) b; }"#),
        (r#"@aliases(["x"]) fixed a|(1);"#, r#"@aliases(["x", "a"]) fixed b(1);"#),
        (r#"@aliases(["b"]) fixed a|(1);"#, r#"@aliases(["a"]) fixed b(1);"#),
        (r#"@aliases(["a"]) fixed a|(1);"#, r#"@aliases(["a"]) fixed b(1);"#),
        (
            r#"{"type": "record", "name": "R", "fields": [{"name": "a|", "type": "int"}]}"#,
            r#"{"type": "record", "name": "R", "fields": [{"name": "b", "aliases": ["a"], "type": "int"}]}"#,
        ),
        (
            "{\"type\": \"fixed\", \"size\": 1,\n  \"name\": \"n.a|\"\n}",
            "{\"type\": \"fixed\", \"size\": 1,\n  \"name\": \"n.b\",\n  \"aliases\": [\"a\"]\n}",
        ),
    ];
    for (text, expected) in cases {
        let name = if text.starts_with('{') { "a.avsc" } else { "a.avdl" };
        assert_eq!(rename(&[(name, text)], "b").unwrap(), [expected]);
    }
}

#[test]
fn a_field_is_renamed_in_the_defaults_of_its_record_and_in_no_others() {
    let user = |key: &str| {
        format!(
            r#"protocol Q {{ record Other {{ int x; P p; }} record U {{
            Other a = {{"x": 1, "p": {{"{key}": 2}}}};
            map<array<P?>> b = {{"x": [null, {{"{key}" : 3}}]}}; }}
            void f(P p = {{"{key}": 4}}); }}"#
        )
    };
    let renamed = rename(&[("p.avdl", "record P { int x| = 0; }"), ("u.avdl", &user("x"))], "y");
    assert_eq!(renamed.unwrap()[1], user("y"));
}

#[test]
fn a_rename_that_could_do_harm_is_refused() {
    let cases = [
        ("record A| {}", "", "1x", "`1x` is not a valid name"),
        ("record A| {}", "", "n.B", "`n.B` is not a valid name"),
        ("record A| {}", "", "int", "the name `int` is taken"),
        ("record A| {}", "record B {}", "B", "the name `B` is taken"),
        ("record A| {}", "record n.B { A a; }", "B", "the name `B` is taken"),
        ("record A { int a|, b; }", "", "b", "the name `b` is taken"),
        ("record A { int a|, @aliases([\"b\"]) c; }", "", "b", "the name `b` is taken"),
        ("record A| {}", "record B { array<A }", "C", "b.avdl` first"),
        (
            "record A { int a| = 0; }",
            "record B { A a = {\"a\": 1}; Unknown u; }",
            "c",
            "b.avdl` first",
        ),
        ("enum E { A| }", "", "B", "a symbol can't have an alias"),
        ("record A { in|t a; }", "", "B", "only a named type or a field"),
    ];
    for (first, second, new_name, reason) in cases {
        let error = rename(&[("a.avdl", first), ("b.avdl", second)], new_name).unwrap_err();
        assert!(error.contains(reason), "{first}: {error}");
    }
}
