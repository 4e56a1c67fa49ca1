use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::avroc;

const V1: &str = "namespace shop;\n\nrecord Order {\n  long id;\n}\n";
const V2: &str = "namespace shop;\n\nrecord Order {\n  long id;\n  string note = \"\";\n}\n";
const V3: &str = "namespace shop;\n\nrecord Order {\n  long id;\n  string note;\n}\n";

fn project() -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (path, text) in [
        ("v1.avdl", V1),
        ("v2.avdl", V2),
        ("v3.avdl", V3),
        ("invalid.avdl", "record Order { strnig id; }"),
        ("pair1.avdl", "protocol P { record A { int x; } record B { int x; } }"),
        ("pair2.avdl", "protocol P { record A { int x; } record B { long x; } }"),
        ("old/order.avdl", V1),
        ("old/user.avsc", r#"{"type": "record", "name": "User", "fields": []}"#),
        ("new/shop/all.avdl", &format!("{V2} @namespace(\"\") record User {{ int age; }}")),
    ] {
        let path = dir.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    dir
}

#[test]
fn the_exit_status_is_the_verdict() {
    let dir = project();
    for (args, status, output) in [
        ("v2.avdl v3.avdl", 0, "backward compatible\n"),
        ("v1.avdl v2.avdl v3.avdl", 1, "not backward compatible: 1 break\n"),
        ("--mode forward v1.avdl v3.avdl", 0, "forward compatible\n"),
        ("--mode forward v3.avdl v1.avdl", 1, "error: forward: Order.note"),
        ("--mode FULL v1.avdl v2.avdl", 0, "fully compatible\n"),
        ("- v3.avdl", 1, "<stdin>:3:8"),
        ("old new", 1, "error: backward: User.age"),
        ("--type shop.Order old new", 0, "backward compatible\n"),
        ("--mode full pair1.avdl pair2.avdl", 1, "error: forward: B.x"),
        ("v1.avdl invalid.avdl", 1, "did you mean `string`?"),
        ("v1.avdl absent.avdl", 1, "absent.avdl"),
        ("v1.avdl", 2, "at least one old schema"),
        ("- -", 2, "only one schema"),
        ("--mode sideways v1.avdl v2.avdl", 2, "possible values"),
    ] {
        let args: Vec<_> = ["compat"].into_iter().chain(args.split(' ')).collect();
        let run = avroc(dir.path(), &args, V1);
        let text = String::from_utf8(run.stdout).unwrap() + &run.stderr;
        assert!(run.status == status && text.contains(output), "{args:?}: {}: {text}", run.status);
    }
}

#[test]
fn the_manual_shows_what_is_printed() {
    let page = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/evolution.md"));
    let page = page.unwrap().replace("\r\n", "\n");
    let dir = project();
    let printed = |format| {
        let run = avroc(dir.path(), &["compat", "--format", format, "v1.avdl", "v3.avdl"], "");
        assert_eq!(run.status, 1);
        String::from_utf8(run.stdout).unwrap()
    };
    let (text, json) = (printed("text"), printed("json"));
    assert!(text.contains("v3.avdl:5:10") && page.contains(&text), "{text}");
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["compatible"], false);
    assert!(page.contains(&json), "{json}");
}

#[test]
fn a_closed_pipe_does_not_hide_a_break() {
    let dir = project();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_avroc"));
    command.current_dir(dir.path()).args(["compat", "v1.avdl", "v3.avdl"]).stdout(writer);
    assert_eq!(command.output().unwrap().status.code(), Some(1));
}

#[test]
fn tojson_notes_the_records_of_other_names_that_compat_refuses() {
    let dir = tempfile::tempdir().unwrap();
    for (file, name) in [("old.avdl", "r1"), ("new.avdl", "Place")] {
        let text = format!("record Site {{ {name}? place; }} record {name} {{ int east; }}");
        fs::write(dir.path().join(file), text).unwrap();
    }
    let run =
        |args: &str, stdin: &[u8]| avroc(dir.path(), &args.split(' ').collect::<Vec<_>>(), stdin);
    let file =
        run("fromjson --plain --schema-file old.avdl -", br#"{"place": {"east": 7}}"#).bytes();
    let read = run("tojson --reader-schema-file new.avdl -", &file);
    assert_eq!(read.text(), "{\"place\":{\"Place\":{\"east\":7}}}\n");
    assert_eq!(read.stderr, "note: Site.place: the writer's record `r1` is read as `Place`\n");
    assert_eq!(run("compat old.avdl new.avdl", b"").status, 1);
}
