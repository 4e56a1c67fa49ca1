//! The commands that convert and check schemas, and the conventions of all commands.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::avroc;

const SHOP: &str = "namespace shop;\nrecord Order { Item item; }\nrecord Item { string sku; }\n";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    dir
}

fn listing(dir: &Path) -> Vec<String> {
    let entries =
        fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    entries.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

fn value(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn avsc_prints_the_main_type_or_the_one_asked_for() {
    let dir = folder(&[("shop.avdl", SHOP)]);
    let order = value(&avroc(dir.path(), &["avsc", "shop.avdl"], "").text());
    assert_eq!(order["fields"][0]["type"]["fields"], json!([{"name": "sku", "type": "string"}]));
    assert_eq!(
        value(&avroc(dir.path(), &["avsc", "--type", "shop.Item"], SHOP).text())["name"],
        "Item"
    );
}

#[test]
fn idl_prints_a_protocol_a_schema_or_an_array() {
    let dir = folder(&[]);
    let idl = |text| value(&avroc(dir.path(), &["idl"], text).text());
    let ping = json!({"request": [], "response": "null", "one-way": true});
    assert_eq!(
        idl("protocol P { void ping() oneway; }"),
        json!({"protocol": "P", "types": [], "messages": {"ping": ping}})
    );
    assert_eq!(idl("schema map<int>;"), json!({"type": "map", "values": "int"}));
    assert_eq!(idl("fixed F(1);"), json!([{"type": "fixed", "name": "F", "size": 1}]));
}

#[test]
fn a_failure_leaves_the_output_file_as_it_was() {
    let dir = folder(&[("out.json", "old")]);
    assert_eq!(avroc(dir.path(), &["idl", "-", "out.json"], "record {").status, 1);
    assert_eq!(fs::read_to_string(dir.path().join("out.json")).unwrap(), "old");
    assert_eq!(avroc(dir.path(), &["idl", "-", "out.json"], "schema int;").text(), "");
    assert_eq!(fs::read_to_string(dir.path().join("out.json")).unwrap(), "\"int\"\n");
    assert_eq!(listing(dir.path()), ["out.json"]);
}

#[test]
fn idl2schemata_gives_full_names_to_types_that_share_a_simple_name() {
    let dir = folder(&[("a.avdl", "fixed a.Id(1); fixed b.Id(2); fixed Id(3); fixed a.Hash(4);")]);
    avroc(dir.path(), &["idl2schemata", "a.avdl", "out/new"], "").text();
    assert_eq!(
        listing(&dir.path().join("out/new")),
        ["Hash.avsc", "Id.avsc", "a.Id.avsc", "b.Id.avsc"]
    );
    assert_eq!(
        value(&fs::read_to_string(dir.path().join("out/new/b.Id.avsc")).unwrap())["size"],
        2
    );
}

#[test]
fn a_name_never_leads_idl2schemata_out_of_its_folder() {
    let dir = folder(&[]);
    let schema = json!({"type": "fixed", "name": "sub/escaped", "size": 1}).to_string();
    let run = avroc(dir.path(), &["idl2schemata", "--lenient", "-", "out"], schema);
    assert_eq!(run.status, 1);
    assert!(run.stderr.contains("cannot be the name of a file"), "{}", run.stderr);
    assert!(listing(dir.path()).is_empty());
}

#[test]
fn avdl_prints_idl() {
    let schema = r#"{"type":"record","name":"a.R","doc":"Hi.","fields":[{"name":"map","type":["null","int"],"default":null}]}"#;
    let expected = "namespace a;\nschema R;\n\n/** Hi. */\nrecord R {\n  int? `map` = null;\n}\n";
    assert_eq!(avroc(Path::new("."), &["avdl"], schema).text(), expected);
}

#[test]
fn canonical_and_fingerprint_print_what_avro_tools_prints() {
    let dir = folder(&[("i.avsc", r#"{"type": "int"}"#)]);
    let cases: [(&[&str], &str); 5] = [
        (&["canonical", "i.avsc", "-"], "\"int\""),
        (&["fingerprint", "i.avsc", "-"], "8f5c393f1ad57572 i.avsc\n8f5c393f1ad57572 -\n"),
        (&["fingerprint"], "8f5c393f1ad57572 -\n"),
        (
            &["fingerprint", "--fingerprint", "MD5", "i.avsc"],
            "ef524ea1b91e73173d938ade36c1db32 i.avsc\n",
        ),
        (
            &["fingerprint", "--fingerprint", "sha-256", "i.avsc"],
            "3f2b87a9fe7cc9b13835598c3981cd45e3e355309e5090aa0933d7becb6fba45 i.avsc\n",
        ),
    ];
    for (args, expected) in cases {
        assert_eq!(avroc(dir.path(), args, "schema int;").text(), expected);
    }
}

#[test]
fn the_exit_status_tells_a_wrong_input_from_a_wrong_call() {
    let dir = folder(&[
        ("shop.avdl", SHOP),
        ("warns.avdl", "record Größe {}"),
        ("odd.avsc", r#"{"type": "fixed", "name": "a-b", "size": 1}"#),
        ("uses.avsc", r#"["null", "x.Id"]"#),
        ("vendor/id.avdl", "fixed x.Id(4);"),
    ]);
    let cases: [(&[&str], i32, &str); 14] = [
        (&["check", "--strict", "shop.avdl", "vendor"], 0, ""),
        (&["check", "warns.avdl"], 0, "warning: the type name `Größe` is not ASCII"),
        (&["check", "--strict", "warns.avdl"], 1, "--strict"),
        (&["check", "odd.avsc"], 1, "odd.avsc:1:27"),
        (&["check", "--lenient", "odd.avsc"], 0, "warning"),
        (&["check", "uses.avsc"], 1, "unknown type `x.Id`"),
        (&["check", "-I", "vendor", "uses.avsc"], 0, ""),
        (&["check", "missing.avsc"], 1, "cannot read `missing.avsc`"),
        (&["check", "shop.avdl", "--max-nesting", "1"], 1, "--max-nesting"),
        (&["--max-schema-size", "9", "check"], 1, "--max-schema-size"),
        (&["avsc", "--type", "shop.Ordr", "shop.avdl"], 1, "did you mean `shop.Order`?"),
        (&["check", "shop.avdl", "-"], 2, "standard input"),
        (&["fingerprint", "--fingerprint", "CRC-32"], 2, "CRC-64-AVRO"),
        (&["frobnicate"], 2, "frobnicate"),
    ];
    for (args, status, message) in cases {
        let run = avroc(dir.path(), args, SHOP);
        assert_eq!((run.status, &run.stdout[..]), (status, &[][..]), "{args:?}: {}", run.stderr);
        assert!(
            run.stderr.contains(message) && run.stderr.is_empty() == message.is_empty(),
            "{args:?}: {}",
            run.stderr
        );
        assert!(!run.stderr.contains('\x1b'));
    }
}

#[test]
fn standard_input_in_another_encoding_is_named_as_such() {
    avroc(Path::new("."), &["check"], b"// caf\xe9").assert_fails(1, "not UTF-8 at <stdin>:1:7");
}

#[test]
fn a_raised_nesting_limit_brings_its_own_stack() {
    let deep = format!("schema {}int{};", "array<".repeat(5_000), ">".repeat(5_000));
    assert_eq!(avroc(Path::new("."), &["check"], &deep).status, 1);
    assert_eq!(avroc(Path::new("."), &["check", "--max-nesting", "5000"], &deep).text(), "");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let dir = folder(&[("big.avdl", &format!("/** {} */ record R {{}}", "x".repeat(1 << 20)))]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_avroc"));
    command
        .current_dir(&dir)
        .args(["avsc", "big.avdl"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}

#[test]
fn every_command_shows_an_example_and_is_completed() {
    let here = Path::new(".");
    let help = avroc(here, &["--help"], "").text();
    let lines = help
        .lines()
        .skip_while(|&line| line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = lines
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .collect();
    assert!(commands.contains(&"idl2schemata"));
    let completions = avroc(here, &["completions", "bash"], "");
    for command in commands {
        assert!(
            avroc(here, &[command, "--help"], "").text().contains(&format!("avroc {command} ")),
            "{command}"
        );
        assert!(avroc(here, &[command, "-h"], "").text().contains("Example"), "{command}");
        assert!(completions.text().contains(command));
    }
}

#[test]
fn a_schema_is_not_written_if_the_same_limits_would_refuse_it() {
    let idl = "record R { int a, b, c, d, e, f, g, h; }";
    for command in ["avsc", "idl"] {
        let run = avroc(Path::new("."), &[command, "--max-schema-size", "300"], idl);
        run.assert_fails(1, "--max-schema-size");
        assert!(run.stdout.is_empty());
    }
}
