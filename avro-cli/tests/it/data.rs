//! The commands that convert and show datums, run as a user would.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::Value as Json;

use crate::{Run, command};

const PAYMENT: &str = r#"{"type": "record", "name": "Payment", "fields": [
    {"name": "id", "type": "long"},
    {"name": "due", "type": ["null", {"type": "int", "logicalType": "date"}], "default": null}
]}"#;

fn avroc(args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    Run::of(&mut command(args, stdin))
}

fn arg(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn json_lines(text: &str) -> Vec<Json> {
    let lines = text.split('\n').filter(|line| !line.is_empty());
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn json_file(path: &Path) -> Json {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn payments(count: usize) -> Vec<u8> {
    let lines: String = (0..count).map(|id| format!("{{\"id\": {id}}}\n")).collect();
    avroc(&["fromjson", "--plain", "--schema", PAYMENT], lines).bytes()
}

#[test]
fn each_case_gives_its_expected_result() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/cases");
    let folders = fs::read_dir(cases).unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<_> = folders.filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let (case, data) = (json_file(&folder.join("case.json")), folder.join("data.avro"));
        let (name, schema) = (folder.display(), folder.join(case["schema"].as_str().unwrap()));
        // The writer's schema must not be found in place of one of the reader's types.
        let imports = tempfile::tempdir().unwrap();
        let mut sources = vec![schema.clone()];
        for file in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
            if file.extension() == Some("avsc".as_ref())
                && !file.ends_with("writer.avsc")
                && file != schema
            {
                fs::copy(&file, imports.path().join(file.file_name().unwrap())).unwrap();
                sources.push(file);
            }
        }
        let sources = sources.iter().map(|path| arg(path));
        let checked = avroc(&["check"].into_iter().chain(sources).collect::<Vec<_>>(), "");
        let is_rejected = case["expect"] == "error" && !data.exists();
        assert_eq!(checked.status, i32::from(is_rejected), "{name}: {}", checked.stderr);
        if !data.exists() {
            continue;
        }

        let imports = arg(imports.path());
        let run =
            avroc(&["tojson", "-I", imports, "--reader-schema-file", arg(&schema), arg(&data)], "");
        assert_eq!(run.status, i32::from(case["expect"] == "error"), "{name}: {}", run.stderr);
        if case["expect"] == "ok" {
            let expected = fs::read_to_string(folder.join("expected.jsonl")).unwrap();
            assert_eq!(json_lines(&run.text()), json_lines(&expected), "{name}");
            let file =
                avroc(&["fromjson", "-I", imports, "--schema-file", arg(&schema)], &expected);
            let again = avroc(&["tojson"], file.bytes());
            assert_eq!(json_lines(&again.text()), json_lines(&expected), "{name}");
        }
    }
}

#[test]
#[ignore = "needs the corpus, in the folder that AVRO_CORPUS names"]
fn each_file_of_the_corpus_goes_to_json_and_back() {
    let corpus = PathBuf::from(std::env::var_os("AVRO_CORPUS").unwrap());
    let (manifest, scratch) =
        (json_file(&corpus.join("manifest.json")), tempfile::tempdir().unwrap());
    let schema = scratch.path().join("schema.avsc");
    for entry in manifest["containers"].as_array().unwrap() {
        let path = corpus.join(entry["path"].as_str().unwrap());
        let (path, run) = (arg(&path), avroc(&["tojson", arg(&path)], ""));
        let has_junk =
            entry["quirks"].as_array().unwrap().contains(&"bytes-after-last-sync".into());
        assert_eq!(run.status, i32::from(has_junk), "{path}: {}", run.stderr);
        let text = String::from_utf8(run.stdout).unwrap();
        assert_eq!(text.matches('\n').count(), entry["records"], "{path}");
        if let Some(jsonl) = entry["jsonl"].as_str() {
            let expected = json_lines(&fs::read_to_string(corpus.join(jsonl)).unwrap());
            assert!(json_lines(&text).starts_with(&expected), "{path}");
        }

        fs::write(&schema, avroc(&["getmeta", "--key", "avro.schema", path], "").bytes()).unwrap();
        let file = avroc(&["fromjson", "--lenient", "--schema-file", arg(&schema)], &text).bytes();
        assert!(avroc(&["tojson"], file).text() == text, "{path}");
    }
}

#[test]
fn head_takes_a_count_or_the_input() {
    let (file, folder) = (payments(12), tempfile::tempdir().unwrap());
    let path = folder.path().join("payments.avro");
    fs::write(&path, &file).unwrap();
    let path = arg(&path);
    for (args, count) in [
        (&["tojson", "-"][..], 12),
        (&["tojson", "--head"], 10),
        (&["tojson", "--head", "-"], 10),
        (&["tojson", "--head", path], 10),
        (&["tojson", "--head", "3", path], 3),
        (&["tojson", path, "--head=0"], 0),
    ] {
        assert_eq!(avroc(args, &file).text().lines().count(), count, "{args:?}");
    }
}

#[test]
fn tojson_has_styles_and_a_readers_schema() {
    let args = ["fromjson", "--plain", "--codec", "xz", "--level", "1", "--schema", PAYMENT, "-"];
    let file = avroc(&args, r#"{"due": "1970-02-01", "id": 1}"#).bytes();
    for (args, expected) in [
        (&["tojson"][..], "{\"id\":1,\"due\":{\"int\":31}}\n"),
        (&["tojson", "--plain", "--pretty"], "{\n  \"id\": 1,\n  \"due\": \"1970-02-01\"\n}\n"),
        (&["tojson", "--reader-schema", "record Other { double id; }"], "{\"id\":1.0}\n"),
    ] {
        assert_eq!(avroc(args, &file).text(), expected);
    }
}

#[test]
fn good_records_come_out_before_an_error() {
    let run =
        avroc(&["fromjson", "--plain", "--schema", PAYMENT], "{\"id\":1}\n\n{\"id\":\"2\"}\n");
    let message = "error: line 3, column 7: Payment.id: expected long, found the string \"2\"\n";
    assert_eq!((run.status, &*run.stderr), (1, message));
    let run = avroc(&["tojson"], [run.stdout, vec![2, 2]].concat());
    assert_eq!((run.status, &*run.stdout), (1, &b"{\"id\":1,\"due\":null}\n"[..]));

    let run = avroc(&["fragtojson", "\"boolean\"", "-"], [1, 0, 7]);
    assert_eq!((run.status, &*run.stdout), (1, &b"true\nfalse\n"[..]));
    let run = avroc(&["jsontofrag", "\"boolean\"", "-"], "true false 7");
    assert_eq!((run.status, &*run.stdout), (1, &[1, 0][..]));
}

#[test]
fn fragments_go_to_json_and_back() {
    let datums =
        avroc(&["jsontofrag", PAYMENT], r#"{"id":1,"due":null} {"id":2,"due":{"int":0}}"#).bytes();
    assert_eq!(datums, [2, 0, 4, 2, 0]);
    let plain = avroc(&["fragtojson", "--no-pretty", "--plain", "--schema", PAYMENT], &datums);
    assert_eq!(plain.text(), "{\"id\":1,\"due\":null}\n{\"id\":2,\"due\":\"1970-01-01\"}\n");
    let pretty = avroc(&["fragtojson", PAYMENT, "-"], &datums).text();
    assert!(pretty.starts_with("{\n  \"id\": 1,\n"), "{pretty}");
    assert_eq!(avroc(&["jsontofrag", PAYMENT, "-"], pretty).bytes(), datums);
    assert_eq!(avroc(&["fragtojson", "\"null\""], "").text(), "null\n");
}

#[test]
fn random_records_follow_their_seed() {
    let records = |seed| {
        let file =
            avroc(&["random", "--schema", PAYMENT, "--count", "20", "--seed", seed, "-"], "")
                .bytes();
        assert_eq!(avroc(&["getmeta", "--key", "avro.codec"], &file).text(), "deflate\n");
        avroc(&["tojson", "--plain"], file).text()
    };
    assert_eq!(records("-1").lines().count(), 20);
    assert!(records("1") == records("1") && records("1") != records("2"));
}

#[test]
fn explain_labels_bytes_up_to_a_fault() {
    let run = avroc(&["explain", "--schema", PAYMENT], [0x80, 1, 4, 9]);
    let expected = [
        "       0  80 01                                            Payment.id: 64",
        "       2  04 09                                            <-- FAULT: Payment.due: invalid branch index 2 (of 2) at byte 2",
    ];
    assert_eq!(String::from_utf8(run.stdout).unwrap().lines().collect::<Vec<_>>(), expected);
    assert_eq!(run.status, 1);
    assert!(avroc(&["explain"], payments(2)).text().contains("block 1: 2 records"));
}

#[test]
fn a_wrong_call_has_status_two() {
    for args in [
        &["tojson", "--head", "-1"][..],
        &["tojson", "--head", "many", "file"],
        &["fromjson"],
        &["fromjson", "--schema-file", "-"],
        &["fromjson", "--schema", "\"int\"", "--codec", "zip"],
        &["random", "--schema", "\"int\""],
        &["fragtojson"],
        &["fragtojson", "--schema", "\"int\"", "\"int\"", "-"],
    ] {
        assert_eq!(avroc(args, "").status, 2, "{args:?}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut command = command(&["tojson"], payments(30_000));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]));
}

#[test]
fn a_datum_is_printed_as_soon_as_it_has_arrived() {
    let mut command = command(&["fragtojson", "\"string\""], "");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    for (piece, expected) in [(&b"\x02a\x04b"[..], "\"a\"\n"), (b"c", "\"bc\"\n")] {
        input.write_all(piece).unwrap();
        let mut line = vec![0; expected.len()];
        output.read_exact(&mut line).unwrap();
        assert_eq!(line, expected.as_bytes());
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn datums_of_any_size_are_read_across_buffers() {
    let lines: String =
        [3, 70_000, 0, 2_500_000, 1].map(|len| format!("\"{}\"\n", "x".repeat(len))).concat();
    let datums = avroc(&["jsontofrag", "\"string\""], &lines).bytes();
    assert!(avroc(&["fragtojson", "\"string\""], &datums).text() == lines);
    let cut = avroc(&["fragtojson", "\"string\""], &datums[..datums.len() - 1]);
    let start = format!("error: datum 5 at offset {}: the input ends early", datums.len() - 2);
    assert!(cut.status == 1 && cut.stderr.starts_with(&start), "{}", cut.stderr);
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_write_names_the_output() {
    let run = avroc(&["recodec", "-", "/dev/full"], payments(30_000));
    assert!(run.status == 1 && run.stderr.contains("cannot write `/dev/full`: "), "{}", run.stderr);
}

#[test]
fn text_that_is_not_utf8_needs_a_flag_that_the_error_names() {
    let mut file = avroc(&["fromjson", "--schema", r#""string""#], r#""ab""#).bytes();
    let last = file.len() - 17;
    file[last] = 0xE9;
    let cases: [(&[&str], &[u8]); 2] =
        [(&["tojson"], &file), (&["fragtojson", r#""string""#], b"\x04a\xe9")];
    for (args, input) in cases {
        avroc(args, input).assert_fails(1, "`--lossy`");
        assert_eq!(avroc(&[args, &["--lossy"]].concat(), input).text(), "\"a\u{fffd}\"\n");
    }
}

#[test]
fn framed_input_with_no_framing_is_named_as_the_cause() {
    let write = |args: &[&str]| {
        avroc(&[&["jsontofrag", "--plain", "--schema", PAYMENT], args].concat(), r#"{"id": 5}"#)
            .bytes()
    };
    let cases = [
        (write(&["--framing", "single-object"]), "--framing single-object"),
        (write(&["--framing", "confluent", "--schema-id", "7"]), "--framing confluent"),
    ];
    for (message, flag) in cases {
        avroc(&["fragtojson", "--schema", PAYMENT], &message).assert_fails(1, flag);
        avroc(&["explain", "--schema", PAYMENT], &message).assert_fails(1, flag);
        avroc(&["tojson"], &message).assert_fails(1, flag);
    }
    avroc(&["fragtojson", "--schema", PAYMENT], payments(1)).assert_fails(1, "`avroc tojson`");

    // Here the frame is five more longs, so nothing fails.
    let longs = avroc(&["fragtojson", r#""long""#], b"\0\0\0\0\x07\x02");
    assert!(longs.text().ends_with("1\n") && longs.stderr.contains("--framing confluent"));
    assert_eq!(avroc(&["fragtojson", r#""long""#], [0; 9]).stderr, "");
}

#[test]
fn unknown_keys_need_a_flag_that_the_error_names() {
    for name in ["fromjson", "jsontofrag"] {
        let args = [name, "--plain", "--schema", PAYMENT];
        avroc(&args, r#"{"x": [1], "id": 5}"#).assert_fails(1, "`--ignore-unknown`");
        let args = [&args[..], &["--ignore-unknown"]].concat();
        let written = avroc(&args, r#"{"x": [1], "id": 5}"#).bytes();
        assert!(written.windows(2).any(|datum| datum == [10, 0]));
        avroc(&args, r#"{"x": 1}"#).assert_fails(1, "id");
    }
}

#[test]
fn the_items_of_a_top_level_array_are_records() {
    let args = ["jsontofrag", "--plain", "--schema", PAYMENT];
    assert_eq!(avroc(&args, r#"[{"id": 1}, {"id": 2}]"#).bytes(), [2, 0, 4, 0]);
    assert_eq!(avroc(&args, r#"[{"id": 1}"#).status, 1);
}

#[test]
fn tojson_prints_only_the_fields_that_are_named() {
    let run = |args: &[&str], stdin: &[u8]| crate::Run::of(&mut crate::command(args, stdin));
    let schema = "record B { int c; int d; } record R { int a; string skipped; B b; }";
    let json = br#"{"a":1,"skipped":"x","b":{"c":2,"d":3}}"#;
    let file = run(&["fromjson", "--schema", schema], json).bytes();
    let printed = run(&["tojson", "--fields", "a, b.d"], &file).text();
    assert_eq!(printed, "{\"a\":1,\"b\":{\"d\":3}}\n");
    run(&["tojson", "--fields", "b.missing"], &file).assert_fails(1, "missing");

    let reader = r#"record R { long a; string added = "new"; }"#;
    let resolved = run(&["tojson", "--reader-schema", reader, "--fields", "added"], &file);
    assert_eq!(resolved.text(), "{\"added\":\"new\"}\n");
}
