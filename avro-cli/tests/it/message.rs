//! The commands on framed messages, and against a stand-in for a registry.

use serde_json::json;

use crate::server::{Server, failure};
use crate::{Run, command};

const V1: &str = r#"{"type":"record","name":"R","fields":[{"name":"a","type":"int"}]}"#;
const V2: &str = r#"{"type":"record","name":"R","fields":[{"name":"a","type":"long"},{"name":"b","type":"string","default":"x"}]}"#;
const GUID: &str = "01020304-0506-0708-090a-0b0c0d0e0f10";
/// The int 5 as a single object.
const SINGLE: &[u8] = b"\xC3\x01\x8F\x5C\x39\x3F\x1A\xD5\x75\x72\x0A";

/// `line` is split at spaces. Words of the form `AVROC_X=y` go to the environment.
pub(crate) fn avroc(line: &str, stdin: impl AsRef<[u8]>) -> Run {
    let (variables, args): (Vec<_>, Vec<_>) =
        line.split(' ').partition(|word| word.starts_with("AVROC_"));
    Run::of(command(&args, stdin).envs(variables.iter().filter_map(|word| word.split_once('='))))
}

/// Subject `s` has V1 as id 7 and V2 as id 8. Id 9 is `bytes`.
fn registry() -> Server {
    let v1 = json!({ "id": 7, "version": 1, "schema": V1 });
    let v2 = json!({ "id": 8, "version": 2, "schema": V2 });
    Server::with_routes([
        ("GET /schemas/ids/7", v1.clone()),
        (&format!("GET /schemas/guids/{GUID}"), v1.clone()),
        ("GET /schemas/ids/8", v2.clone()),
        ("GET /schemas/ids/9", json!({ "schema": "\"bytes\"" })),
        ("GET /subjects/s/versions", json!([1, 2])),
        ("GET /subjects/s/versions/1", v1.clone()),
        ("GET /subjects/s/versions/2", v2.clone()),
        ("GET /subjects/s/versions/latest", v2),
        ("POST /subjects/s", v1),
    ])
}

#[test]
fn each_framing_goes_there_and_back_with_a_given_schema() {
    let by_guid: Vec<u8> = [1].into_iter().chain(1..=16).chain([10]).collect();
    let glue: Vec<u8> = [3, 0].into_iter().chain(1..=16).chain([10]).collect();
    let cases = [
        ("single-object", String::new(), SINGLE),
        ("confluent", " --schema-id 258".into(), b"\0\0\0\x01\x02\x0A"),
        ("confluent", format!(" --schema-id {GUID}"), &by_guid),
        ("glue", format!(" --schema-id {GUID}"), &glue),
        ("apicurio-global", " --schema-id 258".into(), b"\0\0\0\0\0\0\0\x01\x02\x0A"),
    ];
    for (framing, id, message) in cases {
        let written = avroc(&format!("jsontofrag --framing {framing}{id} \"int\" -"), "5 5");
        assert_eq!(written.bytes(), message.repeat(2));
        let read = avroc(&format!("fragtojson --framing {framing} \"int\" -"), written.bytes());
        assert_eq!(read.text(), "5\n5\n");
    }
}

#[test]
fn a_message_may_be_only_its_id() {
    let read = avroc("fragtojson --framing confluent \"null\"", b"\0\0\0\0\x01".repeat(2));
    assert_eq!(read.text(), "null\nnull\n");
}

#[test]
fn kcats_output_is_read_whichever_schemas_wrote_it() {
    let server = registry();
    let input = b"\0\0\0\0\x07\x0A\n\n\0\0\0\0\x08\x02\x02\n\n\0\0\0\0\x07\x04\n";
    let line = format!("fragtojson --no-pretty --registry {}", server.url);
    assert_eq!(avroc(&line, input).text(), "{\"a\":5}\n{\"a\":1,\"b\":\"\\n\"}\n{\"a\":2}\n");
    assert_eq!(server.lines(), ["GET /schemas/ids/7", "GET /schemas/ids/8"]);

    let resolved = avroc(&format!("{line} --reader-schema {V2}"), &input[..6]);
    assert_eq!(resolved.text(), "{\"a\":5,\"b\":\"x\"}\n");
}

#[test]
fn a_registry_gives_the_schema_to_write_with_and_nothing_is_registered() {
    let server = registry();
    let cases: [(String, _, &[u8]); 4] = [
        ("--subject s".into(), r#"{"a":1,"b":""}"#, b"\0\0\0\0\x08\x02\0"),
        (format!("--subject s --schema {V1}"), r#"{"a":1}"#, b"\0\0\0\0\x07\x02"),
        ("--schema-id 7".into(), r#"{"a":1}"#, b"\0\0\0\0\x07\x02"),
        ("--schema-id 9".into(), r#""raw""#, b"\0\0\0\0\x09raw"),
    ];
    for (options, json, message) in cases {
        let written = avroc(&format!("jsontofrag --registry {} {options}", server.url), json);
        assert_eq!(written.bytes(), message);
        let read = avroc(&format!("fragtojson --no-pretty --registry {}", server.url), message);
        assert_eq!(read.text().trim_end(), json);
    }
    assert!(!server.lines().contains(&"POST /subjects/s/versions".to_owned()));
}

#[test]
fn a_wrong_message_or_call_is_explained() {
    let server = registry();
    let two_ids = b"\0\0\0\0\x01\x02\0\0\0\0\x02\x02";
    let cases: [(_, &[u8], _, _); 15] = [
        (
            "fragtojson --framing single-object \"long\"",
            SINGLE,
            1,
            "has fingerprint 8f5c393f1ad57572",
        ),
        ("fragtojson --framing confluent \"int\"", SINGLE, 1, "use --framing single-object"),
        (
            "fragtojson --framing confluent \"int\"",
            two_ids,
            1,
            "message 2 at offset 6: the schema changes",
        ),
        ("fragtojson --registry URL", two_ids, 1, "the registry has no schema with id 1"),
        ("fragtojson --registry URL", b"\0\0\0\0\x07", 1, "message 1 at offset 0: R.a"),
        ("fragtojson --registry URL", b"{}", 1, "it may be JSON"),
        ("fragtojson --registry URL --framing single-object", SINGLE, 2, "no fingerprints"),
        ("fragtojson --registry URL --schema \"int\"", SINGLE, 2, "given twice"),
        ("fragtojson --registry localhost", SINGLE, 2, "must start with http://"),
        ("jsontofrag --registry URL", b"1", 2, "give the id"),
        ("jsontofrag --framing confluent \"int\"", b"1", 2, "give the id"),
        ("jsontofrag --schema-id 1 \"int\"", b"1", 2, "goes with --framing confluent"),
        ("jsontofrag --registry URL --subject t", b"1", 1, "/subjects/t/versions/latest: 404"),
        (
            "jsontofrag --registry URL --subject t --schema \"int\"",
            b"1",
            1,
            "no version of the subject",
        ),
        ("jsontofrag --registry URL --schema-id 9", b"\"a\" \"b\"", 1, "only one"),
    ];
    for (line, input, status, words) in cases {
        avroc(&line.replace("URL", &server.url), input).assert_fails(status, words);
    }
}

#[test]
fn explain_labels_the_frame_and_counts_from_its_start() {
    let server = registry();
    let by_id = format!("explain --registry {}", server.url);
    let cases: [(_, &[u8], &[&str]); 3] = [
        (
            "explain --framing single-object --schema \"int\"",
            SINGLE,
            &[
                "0 c3 01 frame: single-object marker",
                "2 8f 5c 39 3f 1a d5 75 72 frame: schema fingerprint 8f5c393f1ad57572",
                "10 0a 5",
            ],
        ),
        (
            &by_id,
            b"\0\0\0\0\x07\x0A",
            &[
                "0 00 frame: Confluent magic byte",
                "1 00 00 00 07 frame: schema id 7",
                "5 0a R.a: 5",
            ],
        ),
        (
            &by_id,
            b"\0\0\0\0\x09hi",
            &[
                "0 00 frame: Confluent magic byte",
                "1 00 00 00 09 frame: schema id 9",
                "5 68 69 bytes, with no length",
            ],
        ),
    ];
    for (line, message, expected) in cases {
        let squeeze = |row: &str| row.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(avroc(line, message).text().lines().map(squeeze).collect::<Vec<_>>(), expected);
    }

    let unknown = avroc(&by_id, b"\0\0\0\0\x01\x0A");
    unknown.assert_fails(1, "no schema with id 1");
    assert!(String::from_utf8(unknown.stdout).unwrap().contains("schema id 1"));
}

#[test]
fn compat_with_a_mode_checks_against_every_registered_version() {
    let server = registry();
    let line = format!("compat --mode backward --registry {} --subject s -", server.url);
    assert_eq!(avroc(&line, V2).text(), "backward compatible\n");

    // This reads version 2, but not version 1.
    let broken = avroc(&line, V2.replace(r#","default":"x""#, ""));
    broken.assert_fails(1, "is a breaking change");
    let report = String::from_utf8(broken.stdout).unwrap();
    assert!(report.contains("<s version 1>") && !report.contains("version 2"), "{report}");

    avroc(&line.replace(" --subject s", ""), V2).assert_fails(2, "--subject");
    avroc("compat --subject s -", V2).assert_fails(2, "--registry");
}

#[test]
fn credentials_come_from_the_environment_or_the_url_and_are_not_shown() {
    let server = Server::start(|_, _| failure(401, 401, "s3cret is wrong"));
    let cases = [
        (format!("{} AVROC_REGISTRY_LOGIN=me:s3cret", server.url), "Basic bWU6czNjcmV0"),
        (format!("{} AVROC_REGISTRY_TOKEN=s3cret", server.url), "Bearer s3cret"),
        (server.url.replace("://", "://me:s3cret@"), "Basic bWU6czNjcmV0"),
    ];
    for (login, header) in cases {
        let run = avroc(&format!("fragtojson --registry {login}"), [0; 6]);
        run.assert_fails(1, "check the credentials");
        assert!(!run.stderr.contains("s3cret"), "{}", run.stderr);
        assert_eq!(server.requests().pop().unwrap().header("authorization"), Some(header));
    }
}

#[test]
fn compressed_glue_messages_lie_end_to_end_with_others() {
    use avro_runtime::message::{Encoder, SchemaId};

    let encoder = Encoder::<str>::new(SchemaId::Glue(GUID.parse().unwrap())).unwrap();
    let plain = encoder.encode_to_vec("a").unwrap();
    let packed = encoder.compressed(true).encode_to_vec("b").unwrap();
    let glue = "--framing glue --schema \"string\"";
    let read = avroc(&format!("fragtojson {glue}"), [&packed[..], &plain, b"\n", &packed].concat());
    assert_eq!(read.text(), "\"b\"\n\"a\"\n\"b\"\n");
    avroc(&format!("fragtojson {glue}"), &packed[..20]).assert_fails(1, "inside its zlib data");

    let explained = avroc(&format!("explain {glue}"), &packed).text();
    for words in [GUID, "compressed with zlib", "+1  62"] {
        assert!(explained.contains(words), "{explained}");
    }
    avroc("fragtojson --framing confluent \"string\"", plain).assert_fails(1, "--framing glue");
}
