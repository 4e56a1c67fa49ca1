//! The formats that `check`, `lint`, `diff` and `compat` share.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::{Run, avroc, command, expect, write_files};

fn project() -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    write_files(
        dir.path(),
        &[
            ("user.avdl", "record User {\n  long id;\n  string? email;\n}\n"),
            ("v1.avdl", "record Order {\n  int id;\n  string email = \"\";\n}\n"),
            (
                "v2.avdl",
                "record Order {\n  long id;\n  string mail = \"\";\n  boolean paid = false;\n}\n",
            ),
            ("sub/invalid.avdl", "record R { strnig a; }"),
            ("doubtful.avsc", "{\"type\": \"long\",\n \"logicalType\": \"date\"}"),
            ("50%,a.avdl", "record R { int a = \"100%0A\"; }"),
        ],
    );
    dir
}

fn stdout(dir: &TempDir, line: &str) -> String {
    String::from_utf8(avroc(dir.path(), &line.split(' ').collect::<Vec<_>>(), "").stdout).unwrap()
}

#[test]
fn each_command_annotates_for_github() {
    let dir = project();
    for (line, status, annotation) in [
        (
            "check ./sub",
            1,
            "::error file=sub/invalid.avdl,line=1,col=12,endColumn=17,title=avroc::unknown type `strnig`%0Ahelp: did you mean `string`?\n",
        ),
        (
            "check doubtful.avsc",
            0,
            "::warning file=doubtful.avsc,line=1,endLine=2,title=avroc::the logical type",
        ),
        ("check --strict doubtful.avsc", 1, "::warning file=doubtful.avsc"),
        ("check absent%0A.avdl", 1, "::error title=avroc::cannot read `absent%250A.avdl`"),
        ("check 50%,a.avdl", 1, "::error file=50%25%2Ca.avdl,line=1,"),
        (
            "lint user.avdl",
            1,
            "::warning file=user.avdl,line=3,col=11,endColumn=15,title=avroc%3A nullable-without-default::",
        ),
        ("lint sub", 1, "::error file=sub/invalid.avdl"),
        (
            "compat v2.avdl v1.avdl",
            1,
            "::error file=v1.avdl,line=2,col=3,endColumn=5,title=avroc::backward: Order.id",
        ),
        ("compat --allow Order.id v2.avdl v1.avdl", 0, "::warning file=v1.avdl,line=2,"),
        ("compat v1.avdl sub", 1, "::error file=sub/invalid.avdl"),
        (
            "diff v1.avdl v2.avdl",
            0,
            "::notice file=v2.avdl,line=4,col=11,title=avroc%3A added::Order.paid",
        ),
    ] {
        expect(dir.path(), &format!("{line} --format github"), status, annotation);
    }
    let mut in_folder = command(&["check", "--format", "github", "invalid.avdl"], "");
    let run =
        Run::of(in_folder.current_dir(dir.path().join("sub")).env("GITHUB_WORKSPACE", dir.path()));
    assert!(run.stdout.starts_with(b"::error file=sub/invalid.avdl,"), "{run:?}");
}

#[test]
fn json_is_one_object_or_nothing() {
    let dir = project();
    for (line, is_ok, count) in [
        ("check v1.avdl", true, 0),
        ("check doubtful.avsc", true, 1),
        ("check --strict doubtful.avsc", false, 1),
        ("check --type Nothing v1.avdl", false, 1),
        ("lint sub", false, 1),
    ] {
        let json: Value =
            serde_json::from_str(&stdout(&dir, &format!("{line} --format json"))).unwrap();
        assert_eq!(
            (&json["ok"], json["diagnostics"].as_array().unwrap().len()),
            (&is_ok.into(), count)
        );
    }
    assert_eq!(stdout(&dir, "compat --format json v1.avdl sub"), "");
    assert_eq!(stdout(&dir, "check doubtful.avsc"), "");
}

#[test]
fn diff_fails_only_if_it_cannot_compare() {
    let dir = project();
    expect(dir.path(), "diff v1.avdl v1.avdl", 0, "no changes\n");
    expect(dir.path(), "diff v2.avdl v1.avdl", 0, "not backward compatible\n");
    expect(dir.path(), "diff v1.avdl sub", 1, "unknown type");
    expect(dir.path(), "diff v1.avdl", 2, "the old schema and then the new one");
}

#[test]
fn the_manual_shows_what_is_printed() {
    let page = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/tooling.md"));
    let (page, dir) = (page.unwrap().replace("\r\n", "\n"), project());
    let blocks = || page.split("```").skip(1).step_by(2);
    for line in ["lint user.avdl", "diff v1.avdl v2.avdl"] {
        let prompt = format!("text\n$ avroc {line}\n");
        let shown = blocks().find_map(|block| block.strip_prefix(&prompt)).unwrap();
        assert!(stdout(&dir, line).starts_with(shown), "{}", stdout(&dir, line));

        let mut json: Value =
            serde_json::from_str(&stdout(&dir, &format!("{line} --format json"))).unwrap();
        json.get_mut("changes")
            .and_then(Value::as_array_mut)
            .into_iter()
            .for_each(|list| list.truncate(1));
        let mut shown = blocks()
            .filter_map(|block| serde_json::from_str::<Value>(block.strip_prefix("json")?).ok());
        assert!(shown.any(|shown| shown == json), "{json:#}");
    }
}
