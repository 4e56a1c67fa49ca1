//! `avroc fmt`. The style itself is tested in `avro-idl`.

use std::fs;
use std::path::Path;

use crate::avroc;

const UNTIDY: &str = "record A{int a;}\n";
const TIDY: &str = "record A {\n  int a;\n}\n";

#[test]
fn a_folder_is_formatted_in_place_but_for_a_file_with_a_syntax_error() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join("sub")).unwrap();
    let files = [
        ("a.avdl", "record A{int a\n}", "record A{int a\n}"),
        ("sub/b.avdl", UNTIDY, TIDY),
        ("sub/c.avsc", "[\"null\",\r\n\"Unknown\"]", "[\"null\", \"Unknown\"]\r\n"),
        ("notes.txt", UNTIDY, UNTIDY),
    ];
    for (name, before, _) in files {
        fs::write(dir.path().join(name), before).unwrap();
    }
    let run = avroc(dir.path(), &["fmt", "."], "");
    run.assert_fails(1, "a.avdl:1:15");
    run.assert_fails(1, "1 file could not be formatted");
    for (name, _, after) in files {
        assert_eq!(fs::read_to_string(dir.path().join(name)).unwrap(), after, "{name}");
    }
}

#[test]
fn check_prints_a_diff_and_changes_nothing() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("a.avdl"), UNTIDY).unwrap();
    let run = avroc(dir.path(), &["fmt", "--check", "a.avdl"], "");
    run.assert_fails(1, "1 file would be reformatted");
    assert_eq!(
        String::from_utf8(run.stdout).unwrap(),
        "--- a.avdl\n+++ a.avdl\n@@ -1 +1,3 @@\n-record A{int a;}\n+record A {\n+  int a;\n+}\n"
    );
    assert_eq!(fs::read_to_string(dir.path().join("a.avdl")).unwrap(), UNTIDY);
}

#[test]
fn a_dash_is_a_filter() {
    let dir = tempfile::tempdir().unwrap();
    assert_eq!(avroc(dir.path(), &["fmt", "-"], UNTIDY).text(), TIDY);
    assert_eq!(avroc(dir.path(), &["fmt"], TIDY).text(), TIDY);
    assert_eq!(avroc(dir.path(), &["fmt", "--check", "-"], TIDY).text(), "");
    let run = avroc(dir.path(), &["fmt", "-"], "record {");
    run.assert_fails(1, "<stdin>:1:8");
    assert!(run.stdout.is_empty());
}

#[test]
fn a_formatted_file_is_not_written_again() {
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in [("tidy.avdl", TIDY), ("untidy.avdl", UNTIDY)] {
        let path = dir.path().join(name);
        fs::write(&path, text).unwrap();
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
    }
    assert_eq!(avroc(dir.path(), &["fmt", "tidy.avdl"], "").text(), "");
    avroc(dir.path(), &["fmt", "untidy.avdl"], "").assert_fails(1, "it is read-only");
}

#[test]
fn a_path_with_no_schema_is_an_error() {
    let dir = tempfile::tempdir().unwrap();
    avroc(dir.path(), &["fmt", "."], "").assert_fails(1, "there is no .avdl");
    avroc(dir.path(), &["fmt", "absent.avdl"], "").assert_fails(1, "cannot read `absent.avdl`");
}

#[test]
fn the_examples_are_formatted() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let run = avroc(&root, &["fmt", "--check", "examples"], "");
    assert_eq!(String::from_utf8_lossy(&run.stdout), "", "run `avroc fmt examples`");
    assert_eq!(run.status, 0, "{}", run.stderr);
}
