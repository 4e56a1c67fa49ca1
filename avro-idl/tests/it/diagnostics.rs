use avro_idl::{Error, Schema};

use crate::{compile, messages};

fn rendered(text: &str) -> String {
    format!("\n{}\n", compile(text).unwrap_err())
}

#[test]
fn syntax_and_type_errors_come_in_one_run() {
    let expected = r#"
error: expected `;`, found `Adress`
 --> test:2:7
  |
2 |     int a
  |          ^ add `;` here

error: unknown type `Adress`
 --> test:3:3
  |
3 |   Adress b;
  |   ^^^^^^
  |
  = help: did you mean `Address`?

error: the default of `c` is not a value of its type
 --> test:4:12
  |
4 |   int? c = "null";
  |            ^^^^^^ expected a value of one of [`int`, `null`], found the string `null`
  |
  = help: the value `null` takes no quotes

error: a comma before `}`
 --> test:6:20
  |
6 | enum Address { A, B, }
  |                    ^
  |
  = help: remove the comma
"#;
    let text = "record A {\n\tint a\n  Adress b;\n  int? c = \"null\";\n}\nenum Address { A, B, }";
    assert_eq!(rendered(text), expected);
}

#[test]
fn a_conflict_shows_both_places() {
    let expected = "
error: `F` has two different definitions
 --> test:2:7
  |
2 | fixed F(2);
  |       ^
  |
 ::: test:1:7
  |
1 | fixed F(1);
  |       - first defined here
  |
  = help: their sizes are 1 and 2
";
    assert_eq!(rendered("fixed F(1);\nfixed F(2);"), expected);
}

#[test]
fn two_places_on_one_line_share_it() {
    let expected = "
error: the union has two branches of type `int`
 --> test:1:21
  |
1 | schema union { int, date };
  |                ---  ^^^^
  |                |
  |                the other one
  |
  = help: a logical type counts as its underlying type
";
    assert_eq!(rendered("schema union { int, date };"), expected);
}

#[test]
fn causes_are_told_in_avros_terms() {
    let cases = [
        ("", "expected a JSON value, found the end of the text"),
        (r#"{"a" 1}"#, "expected `:`, found `1`"),
        ("{a: 1}", "expected a string in double quotes or `}`, found `a`"),
        ("[1 2]", "expected `,` or `]`, found `2`"),
        (r#""int" x"#, "expected the end of the text, found `x`"),
        (r#"{"type": "recrod", "name": "A", "fields": []}"#, "unknown type `recrod`"),
        (r#"{"type": "enum", "name": "E", "symbol": []}"#, "an enum needs the key `symbols`"),
        (r#"{"type": ["null", "int"]}"#, "`type` must be the name of a type, not an array"),
        (r#"{"type": "int", "x": True}"#, "`True` is not a JSON value"),
        (r#"{"type": "int", "x": 010}"#, "`010` is not a JSON value"),
        (
            r#"{"type": "int", "x": "C:\dir"}"#,
            r"unknown escape in a string: a backslash is written `\\`",
        ),
        (
            "recrod A {}",
            "expected `protocol`, `record`, `enum`, `fixed` or `import`, found `recrod`",
        ),
        ("record A { int; }", "expected a name, found `;`"),
        ("record A { array<> a; }", "expected a type, found `>`"),
        ("record A { array<int a; }", "expected `>`, found `a`"),
        ("record A { int a;", "expected a type or `}`, found the end of the text"),
        ("record A { /* x }", "this comment has no closing `*/`"),
        (
            "record A { string a = \"x;\n string b = \"y\"; }",
            "this string has no closing quote on its line",
        ),
        ("record A { int my-name; }", "`my-name` is not a valid field name: it holds `-`"),
        ("record A { int a, a; }", "the field `a` is defined twice"),
        ("record A { @x(1) A? a; }", "a reference to a named type cannot be annotated"),
        ("record A { @aliases([]) int a; }", "`@aliases` is not allowed here"),
        (
            "record A { @logicalType(\"x\") date a; }",
            "this type has its own `logicalType`, which an annotation cannot change",
        ),
        (
            "record A { decimal(2, 3) a; }",
            "a decimal needs a precision of at least 1, and a scale from 0 to the precision",
        ),
        ("record A { union { int, long }? a; }", "a union cannot be a branch of another union"),
        ("@1.5(0) record A {}", "`1.5` is not a valid annotation name: it starts with a digit"),
        ("protocol 1 {}", "`1` is not a valid protocol name: it starts with a digit"),
        ("protocol P { void $(); }", "`$` is not a valid message name: it holds `$`"),
        ("record date {}", "`date` is the name of a built-in type"),
        ("enum E { A } = B;", "the default `B` is not one of the enum's symbols"),
        (
            "protocol P { int f() oneway; }",
            "the one-way message `f` can have no response and no errors",
        ),
        (
            "import idl \"absent.avdl\"; record A { Imported a; }",
            "cannot find the import `absent.avdl`",
        ),
    ];
    for (text, message) in cases {
        let result = compile(text);
        assert!(result.is_err(), "{text}");
        assert_eq!(messages(&result), [message], "{text}");
    }
}

#[test]
fn a_misspelt_type_gets_a_suggestion() {
    let cases = [
        ("record A { strnig a; }", "did you mean `string`?"),
        ("record A { String a; }", "did you mean `string`?"),
        ("record A { bool a; }", "did you mean `boolean`?"),
        ("record A { timestamp_m a; }", "did you mean `timestamp_ms`?"),
        ("fixed x.Id(1); record y.A { Id a; }", "did you mean `x.Id`?"),
        ("fixed x.Hash(1); record A { x.Hsah a; }", "did you mean `x.Hash`?"),
        ("record x.A { Unrelated a; }", "define `x.Unrelated`, or add the file that does"),
    ];
    for (text, help) in cases {
        assert!(rendered(text).contains(help), "{}", rendered(text));
    }
}

#[test]
fn a_long_line_gives_a_short_snippet_with_the_true_column() {
    let filler = "é".repeat(50_000);
    let error =
        compile(&format!(r#"{{"doc":"{filler}","type":"array","items":"nope","x":"{filler}"}}"#))
            .unwrap_err();
    let location = error.diagnostics()[0].location().unwrap();
    assert_eq!((&*location.file, location.line, location.column), ("test", 1, 50_034));
    let text = error.to_string();
    assert!(text.len() < 800 && text.contains(" --> test:1:50034\n"), "{text}");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let text = "{\"type\": \"fixed\", \"size\": 1, /* \x1b[2J \u{9b} \u{202e} \r */ \"name\": \"\\u001b]0;x\\u0007\\n\u{2066}\"}";
    let error = avro_idl::Compiler::new().compile_text("a\x1bb", text).unwrap_err().to_string();
    assert!(
        error.chars().all(|c| c == '\n' || c == '\u{fffd}' || matches!(c, ' '..='~')),
        "{error:?}"
    );
}

#[test]
fn an_error_debugs_as_it_displays_and_crosses_threads() {
    let error: Error = "[".parse::<Schema>().unwrap_err();
    assert_eq!(format!("{error:?}"), error.to_string());
    assert!(error.to_ansi().contains('\x1b'));
    let boxed: Box<dyn std::error::Error + Send + Sync> = Box::new(error.clone());
    assert_eq!(boxed.to_string(), error.to_string());
}

#[test]
fn no_prefix_or_gap_in_a_text_makes_a_diagnostic_panic() {
    let idl = "/** é */ @a({\"b\": [1, \"\\é\"]}) protocol P {\n record R { map<R?> é = {}\n int b; } // c\n void f(int a) throws R; }";
    let json = "{\"type\": \"record\", /* é */ \"name\": \"é\",\n\"fields\": [{\"name\": \"a\\u00e9\", \"type\": [\"é\"],}]}";
    for text in [idl, json] {
        for (at, c) in text.char_indices() {
            for damaged in
                [text[..at].to_owned(), [&text[..at], &text[at + c.len_utf8()..]].concat()]
            {
                if let Err(error) = compile(&damaged) {
                    assert!(error.to_string().starts_with("error: "), "{damaged}");
                }
            }
        }
    }
}

#[test]
fn an_invalid_or_misspelt_logical_type_is_a_warning() {
    let decimal =
        |range| format!("it needs a `precision` {range}, and a `scale` from 0 to that precision");
    let cases = [
        ("timestamp-millis", r#""type": "string""#, "it needs a long"),
        ("date", r#""type": "enum", "name": "E", "symbols": []"#, "it needs an int"),
        (
            "uuid",
            r#""type": "fixed", "name": "F", "size": 8"#,
            "it needs a string, or a fixed of size 16",
        ),
        ("decimal", r#""type": "double", "precision": 4"#, "it needs bytes or a fixed"),
        ("decimal", r#""type": "bytes", "precision": 2, "scale": 5"#, &decimal("above 0")),
        (
            "decimal",
            r#""type": "fixed", "name": "F", "size": 1, "precision": 3"#,
            &decimal("from 1 to 2"),
        ),
        ("Timestamp_Millis", r#""type": "long""#, "it is spelt `timestamp-millis`"),
    ];
    for (name, members, why) in cases {
        let result = compile(&format!(r#"{{"logicalType": "{name}", {members}}}"#));
        assert_eq!(messages(&result), [format!("the logical type `{name}` is ignored: {why}")]);
        let schema = result.unwrap().main_schema().unwrap();
        assert_eq!(schema.table().logical(schema.root_type()), None);
    }
    let own = compile(r#"{"type": "long", "logicalType": "timestamp-seconds"}"#);
    assert!(messages(&own).is_empty());
}
