use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::{avroc, expect, write_files};

#[test]
fn flags_and_settings_choose_the_rules() {
    let dir = tempfile::tempdir().unwrap();
    write_files(
        dir.path(),
        &[
            ("user.avdl", "record User { string? email; }"),
            ("uses.avdl", "import idl \"user.avdl\"; record Uses { User user; }"),
            ("doubtful.avdl", "record R { @logicalType(\"date\") long a; }"),
            ("invalid.avdl", "record R { strnig a; }"),
            ("all/a.avdl", "/** A. */ record A {}"),
            ("all/avroc.toml", "lint.enable = ['missing-doc']"),
            ("all/old/b.avdl", "record B { int? b; }"),
            ("all/old/avroc.toml", "lint.allow = ['nullable-without-default']"),
            ("wrong/a.avdl", "record A {}"),
            ("wrong/avroc.toml", "lint.allow = ['missing-docs']"),
        ],
    );
    for (line, status, part) in [
        ("lint user.avdl", 1, "1 nullable-without-default: A nullable field is not optional."),
        ("lint --allow nullable-without-default user.avdl", 0, "no problems"),
        ("lint uses.avdl", 0, "no problems"),
        ("lint --enable missing-doc,naming-style uses.avdl", 1, "2 problems"),
        ("lint doubtful.avdl", 0, "`avroc check` has 1 warning"),
        ("lint invalid.avdl", 1, "did you mean `string`?"),
        ("lint all", 0, "no problems"),
        ("lint --enable nullable-without-default all", 1, "1 problem\n"),
        ("lint wrong", 1, "did you mean `missing-doc`?"),
        ("lint --allow missing-docs user.avdl", 2, "missing-doc"),
        ("lint --fix -", 2, "name at least one"),
    ] {
        expect(dir.path(), line, status, part);
    }
    assert_eq!(avroc(dir.path(), &["lint"], "enum E { A }").status, 1);
}

#[test]
fn fix_mends_what_is_safe_and_reports_the_rest() {
    let dir = tempfile::tempdir().unwrap();
    write_files(
        dir.path(),
        &[("a.avdl", "\u{feff}enum E { A }\r\nrecord R {\r\n  int? a; // é\r\n}\r\n")],
    );
    expect(dir.path(), "lint --fix .", 1, "1 problem\n  1 enum-without-default");
    let text = fs::read_to_string(dir.path().join("a.avdl")).unwrap();
    assert_eq!(text, "\u{feff}enum E { A }\r\nrecord R {\r\n  int? a = null; // é\r\n}\r\n");
}

#[test]
fn the_examples_pass() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples");
    let entries =
        WalkDir::new(&examples).into_iter().filter_entry(|entry| entry.file_name() != "target");
    let files = entries.map(|entry| entry.unwrap().into_path());
    let schemas: Vec<_> = files.filter(|path| avro_idl::has_schema_extension(path)).collect();
    assert!(schemas.len() >= 8);
    // Each is taken alone, since several examples define the same types.
    for schema in schemas {
        let run = avroc(&examples, &["lint", schema.to_str().unwrap()], "");
        assert_eq!((&*String::from_utf8_lossy(&run.stdout), &*run.stderr), ("no problems\n", ""));
    }
}
