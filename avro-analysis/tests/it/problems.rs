use std::fs;

use crate::{Project, apply};

/// Checks all that is stale, and returns the name and the number of problems of each such file.
fn check_all(project: &mut Project) -> Vec<String> {
    let checked = std::iter::from_fn(|| project.workspace.check_next());
    checked
        .map(|(path, found)| format!("{} {}", path.file_name().unwrap().display(), found.len()))
        .collect()
}

#[test]
fn an_unsaved_edit_reaches_the_files_that_depend_on_it_and_no_others() {
    let mut project = Project::new(&[
        ("z.avdl", "|enum E { A, B } = A;"),
        ("imports.avdl", "import idl \"z.avdl\"; record I { E e = \"B\"; }"),
        ("uses.avsc", r#"{"type": "array", "items": "E"}"#),
        ("apart.avdl", "record Apart {}"),
    ]);
    assert_eq!(
        check_all(&mut project),
        ["z.avdl 0", "apart.avdl 0", "imports.avdl 0", "uses.avsc 0"]
    );
    project.workspace.open(&project.path, "record E {}");
    assert_eq!(check_all(&mut project), ["z.avdl 0", "imports.avdl 1", "uses.avsc 0"]);

    project.workspace.open(&project.path, "enum Other { A } = A;");
    assert!(check_all(&mut project).contains(&"uses.avsc 1".to_owned()));
    project.workspace.close(&project.path);
    assert_eq!(
        check_all(&mut project),
        ["apart.avdl 0", "imports.avdl 0", "uses.avsc 0", "z.avdl 0"]
    );
}

#[test]
fn a_refresh_sees_files_come_change_and_go() {
    let mut project = Project::new(&[("a.avdl", "|import idl \"b.avdl\"; record User { B b; }")]);
    assert_eq!(check_all(&mut project), ["a.avdl 1"]);
    for (text, expected) in
        [("record B {}", ["a.avdl 0", "b.avdl 0"]), ("record C { D d; }", ["a.avdl 1", "b.avdl 1"])]
    {
        fs::write(project.path("b.avdl"), text).unwrap();
        project.workspace.refresh();
        assert_eq!(check_all(&mut project), expected);
    }
    fs::remove_file(project.path("b.avdl")).unwrap();
    project.workspace.refresh();
    assert_eq!(check_all(&mut project), ["a.avdl 1", "b.avdl 0"]);
}

#[test]
fn versions_of_a_schema_do_not_conflict_unless_one_file_brings_them_together() {
    let project = Project::new(&[
        ("v1/id.avdl", "fixed Id(1);"),
        ("v2/id.avdl", "fixed Id(2);"),
        ("v2/user.avdl", "record User { Id id = \"ab\"; }"),
        ("both.avdl", "|import idl \"v1/id.avdl\"; import idl \"v2/id.avdl\";"),
    ]);
    assert_eq!(project.messages("v2/user.avdl"), [""; 0]);
    let [conflict] = &project.workspace.problems(&project.path)[..] else { panic!() };
    assert_eq!(conflict.message, "`Id` has two different definitions");
    let related: Vec<_> = conflict.related.iter().map(|(place, _)| project.show(place)).collect();
    assert_eq!(related, ["v2/id.avdl: Id", "v1/id.avdl: Id"]);
}

#[test]
fn open_files_are_linted_by_the_projects_settings() {
    let text = "record A { int? a; }";
    let project = Project::new(&[("open.avdl", &format!("|{text}")), ("closed.avdl", text)]);
    let rules = |name| {
        Vec::from_iter(project.workspace.problems(&project.path(name)).iter().map(|it| it.rule))
    };
    assert_eq!(rules("open.avdl"), [Some("nullable-without-default")]);
    assert_eq!(rules("closed.avdl"), []);
    fs::write(project.path("avroc.toml"), "[lint]\nallow = [\"nullable-without-default\"]")
        .unwrap();
    assert_eq!(rules("open.avdl"), []);
    fs::write(project.path("avroc.toml"), "[lnit]").unwrap();
    assert!(project.messages("open.avdl")[0].contains("avroc.toml"));
}

#[test]
fn the_first_fix_mends_the_problem() {
    let cases = [
        ("a.avdl", "record A { int? a; }", "record A { int? a = null; }"),
        ("a.avdl", "record A { strnig a; }", "record A { string a; }"),
        ("a.avdl", "record A { bool a; }", "record A { boolean a; }"),
        ("a.avdl", "record A { int a\n}", "record A { int a;\n}"),
        ("a.avdl", "recrod A {}", "record A {}"),
        ("a.avdl", "record A {};", "record A {}"),
        ("a.avsc", r#"["int",]"#, r#"["int"]"#),
        ("a.avsc", r#"["strnig"]"#, r#"["string"]"#),
    ];
    for (name, text, mended) in cases {
        let mut project = Project::new(&[(name, &format!("|{text}"))]);
        let problems = project.workspace.problems(&project.path);
        assert_eq!(apply(text, &problems[0].fixes[0].edits), mended);
        project.workspace.open(&project.path, mended);
        assert_eq!(project.messages(name), [""; 0]);
    }
}

#[test]
fn import_folders_and_files_outside_the_folders_are_read() {
    let project = Project::new(&[
        ("own/a.avdl", "import idl \"b.avdl\"; record A { B b; C c; D d; }"),
        ("own/d.avdl", "record D {}"),
        ("vendor/b.avdl", "import idl \"../far/c.avdl\"; record B {}"),
        ("far/c.avdl", "record C {}"),
    ]);
    let path = project.path("own/a.avdl");
    let mut workspace = avro_analysis::Workspace::default().import_dir(project.path("vendor"));
    workspace.open(&path, project.text("own/a.avdl"));
    assert_eq!(workspace.problems(&path), []);
    assert_eq!(workspace.search("").len(), 4);
}

#[test]
fn formatting_edits_only_the_lines_that_change() {
    let project = Project::new(&[("a.avdl", "|record A {\nint a;\n  int b;\n}")]);
    let edits = project.workspace.format(&project.path);
    assert_eq!(apply(project.text("a.avdl"), &edits), "record A {\n  int a;\n  int b;\n}\n");
    assert_eq!(Vec::from_iter(edits.iter().map(|edit| &*edit.text)), ["  int a;\n", "}\n"]);
    let broken = Project::new(&[("a.avdl", "|record A {int}")]);
    assert_eq!(broken.workspace.format(&broken.path), []);
}
