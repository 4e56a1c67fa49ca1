use avro_idl::Compiler;
use avro_lint::Rule::*;
use avro_lint::{Config, Finding, Rule, apply};

use crate::{field, findings, fixed, json, lint};

#[test]
fn a_fix_in_idl_changes_only_what_it_must() {
    for (rule, before, after) in [
        (NullableWithoutDefault, "int? a, b = 1;", "int? a = null, b = 1;"),
        (
            NullableWithoutDefault,
            "union { null, int, string } `a` /* é */;",
            "union { null, int, string } `a` = null /* é */;",
        ),
        (
            NullableWithoutDefault,
            "union { @x(1) int, null } a;",
            "union { null, @x(1) int } a = null;",
        ),
        (
            NullableWithoutDefault,
            "union { int, string, null } a;",
            "union { int, string, null } a;",
        ),
        (
            DefaultNotFirstBranch,
            "union { null, map<int> } a = {};",
            "union { map<int>, null } a = {};",
        ),
        (DefaultNotFirstBranch, "array<int?> a = [null, 1];", "array<int?> a = [null, 1];"),
        (
            LogicalTypeOnField,
            r#"long? @logicalType("time-micros") a;"#,
            r#"@logicalType("time-micros") long? a;"#,
        ),
        (
            LogicalTypeOnField,
            r#"bytes @logicalType("decimal") @x(1) @precision(4) a;"#,
            r#"@logicalType("decimal") @precision(4) bytes @x(1) a;"#,
        ),
        (
            LogicalTypeOnField,
            r#"int @logicalType("date") a = 1, b;"#,
            r#"int @logicalType("date") a = 1, b;"#,
        ),
        (
            LogicalTypeOnField,
            r#"string @logicalType("date") a;"#,
            r#"string @logicalType("date") a;"#,
        ),
        (MisspeltAttribute, r#"int @alias(["b"]) a;"#, r#"int @aliases(["b"]) a;"#),
        (
            MisspeltAttribute,
            r#"array<@logical_type("date") int> a, b;"#,
            r#"array<@logicalType("date") int> a, b;"#,
        ),
        (MisspeltAttribute, "int @defualt(1) a;", "int @defualt(1) a;"),
        (
            MisspeltLogicalType,
            r#"@logicalType("timestamp_ms") long a;"#,
            r#"@logicalType("timestamp-millis") long a;"#,
        ),
    ] {
        let [before, after] = [before, after].map(|fields| format!("record R {{ {fields} }}"));
        assert_eq!(fixed(rule, &before), after);
    }
}

#[test]
fn a_fix_in_json_changes_only_what_it_must() {
    for (rule, before, after) in [
        (
            NullableWithoutDefault,
            "'type': ['null', 'int'], 'doc': '}'",
            "'type': ['null', 'int'], 'default': null, 'doc': '}'",
        ),
        (
            NullableWithoutDefault,
            "\n\t'type': ['int', 'null']\n",
            "\n\t'type': ['null', 'int'],\n\t'default': null\n",
        ),
        (
            DefaultNotFirstBranch,
            "'type': ['int', 'null'], 'default': null",
            "'type': ['null', 'int'], 'default': null",
        ),
        (
            LogicalTypeOnField,
            "'logicalType': 'decimal', 'type': ['null', 'bytes'], 'precision': 4",
            "'type': ['null', {'type': 'bytes', 'logicalType': 'decimal', 'precision': 4}]",
        ),
        (
            LogicalTypeOnField,
            "'type': {'type': 'int'}, 'logicalType': 'date'",
            "'type': {'type': 'int', 'logicalType': 'date'}",
        ),
        (
            MisspeltAttribute,
            "'type': 'int', 'defualt': 1, 'Doc': 'x'",
            "'type': 'int', 'default': 1, 'doc': 'x'",
        ),
        (
            MisspeltAttribute,
            "'type': {'type': 'bytes', 'logicalType': 'decimal', 'precison': 4, 'sacle': 2}",
            "'type': {'type': 'bytes', 'logicalType': 'decimal', 'precision': 4, 'scale': 2}",
        ),
        (
            MisspeltLogicalType,
            "'type': {'type': 'long', 'logicalType': 'timestamp-milis'}",
            "'type': {'type': 'long', 'logicalType': 'timestamp-millis'}",
        ),
    ] {
        assert_eq!(fixed(rule, &field(before)), field(after));
    }
}

#[test]
fn named_and_top_level_types_are_fixed_too() {
    for (rule, before, after) in [
        (EnumWithoutDefault, "enum E { A, unknown }", "enum E { A, unknown } = unknown;"),
        (EnumWithoutDefault, "enum E {A}", "enum E {A, UNKNOWN} = UNKNOWN;"),
        (EnumWithoutDefault, "enum E {}", "enum E {}"),
        (
            EnumWithoutDefault,
            "{'type': 'enum', 'symbols': ['A'], 'name': 'E'}",
            "{'type': 'enum', 'symbols': ['A', 'UNKNOWN'], 'default': 'UNKNOWN', 'name': 'E'}",
        ),
        (MisspeltAttribute, "@namepsace('n') record R {}", "@namespace('n') record R {}"),
        (
            MisspeltLogicalType,
            "@logicalType('UUID') fixed F(16);",
            "@logicalType('uuid') fixed F(16);",
        ),
        (
            MisspeltLogicalType,
            "{'type': 'int', 'logicalType': 'Date'}",
            "{'type': 'int', 'logicalType': 'date'}",
        ),
    ] {
        assert_eq!(fixed(rule, &json(before)), json(after));
    }
}

#[test]
fn what_does_no_harm_is_not_reported() {
    for text in [
        "record R { int? a = 1; int? b = null; null c; union { int, string } d; array<int?> e = [null]; }",
        "enum E { A } = A;",
        "record R { date @logicalType('date') a; @logicalType('mine') int @logicalType('mine') b; }",
        "record R { int @owner(1) @loc(1) @sale(1) @description(1) @orderBy(1) @scales(1) a; }",
        "record R { /** Doc. */ int @docs('url') @defaults([]) @aliases([]) @alias(1) a = 1; }",
        "record R { @logicalType('ulid') string a; @logicalType('time') int b; @logicalType('data') bytes c; }",
        "record R { @logicalType('timestamp-seconds') long a; @logicalType('time-nanos') long b; }",
        "@namespace('a') record X {} @namespace('b') record X {} record R { union { a.X, b.X } x; }",
    ] {
        let found = lint(&json(text), &Config::default());
        assert!(found.is_empty(), "{text}: {}", found[0]);
    }
}

#[test]
fn a_finding_says_what_is_wrong_and_what_to_do() {
    for (rule, text, parts) in [
        (
            DefaultNotFirstBranch,
            "record R { union { null, int } a = 3; }",
            &[
                "warning[default-not-first-branch]",
                "Avro Java 1.11 demands",
                "`#[avro(null_last)]`",
            ][..],
        ),
        (
            DefaultNotFirstBranch,
            "record P { int? x = null; } record R { map<P> a = {'k': {'x': 1}}; P b = {}; }",
            &["a value in the default of `a`", "`null` comes first"],
        ),
        (
            NameCollision,
            "record R { int userId; int user_id; }",
            &["both `user_id`", "`user_id_2`", "schema:1:28"],
        ),
        (
            NameCollision,
            "enum E { ON_HOLD, OnHold }",
            &["both `OnHold`", "`OnHold2`", "schema:1:19"],
        ),
        (NameCollision, "record line_item {} record LineItem {}", &["`LineItem` and `line_item`"]),
        (
            NameCollision,
            "record Order { union { int, string } pay; } @namespace('order') record Pay {}",
            &["`order.Pay` and a type with no name", "`Pay2`"],
        ),
        (MissingDoc, "/** Doc. */ record R { /** */ int a; }", &["the field `a` has no doc"]),
        (
            NamingStyle,
            "record R { int a_b; int c_d; int eF; int _id; }",
            &["`eF` is not in snake_case", "`e_f`"],
        ),
        (
            NamingStyle,
            "record HTTPCall { int userID; int a_b; }",
            &["`a_b` is not in lowerCamelCase"],
        ),
        (NamingStyle, "enum E { red, GREEN, blue }", &["`red` and 1 more", "`RED`"]),
        (NamingStyle, "fixed md5(16);", &["`Md5`"]),
    ] {
        let found = findings(rule, &json(text));
        let [finding] = &found[..] else { panic!("{text}: {found:?}") };
        parts.iter().for_each(|part| assert!(finding.to_string().contains(part), "{finding}"));
    }
}

#[test]
fn only_a_fix_that_changes_no_data_is_safe() {
    let text = "enum A { X } enum B { UNKNOWN } record R { int? a; union { int, null } b; int @alias([]) c; }";
    let found = lint(text, &Config::default());
    assert_eq!(
        apply(text, found.iter().filter_map(Finding::safe_fix)),
        "enum A { X } enum B { UNKNOWN } = UNKNOWN; record R { int? a = null; union { int, null } b; int @alias([]) c; }",
    );
}

#[test]
fn no_safe_fix_buries_a_misspelt_default() {
    for text in ["record R { int? @defualt(3) a; }", "@defualt('B') enum E { B, UNKNOWN }"] {
        let found = lint(&json(text), &Config::default());
        assert_eq!((found.len(), found.iter().filter_map(Finding::safe_fix).count()), (2, 0));
    }
}

#[test]
fn a_single_alias_becomes_a_list() {
    let mended = fixed(MisspeltAttribute, &json("record R { int @alias('b') a; }"));
    assert_eq!(mended, json("record R { int @aliases(['b']) a; }"));
}

#[test]
fn a_fix_keeps_the_byte_order_mark_and_the_line_ends() {
    let saved = |text: &str| format!("\u{feff}{}", field(text).replace('\n', "\r\n"));
    assert_eq!(
        fixed(NullableWithoutDefault, &saved("\n 'doc': 'é',\n 'type': ['null', 'int']\n")),
        saved("\n 'doc': 'é',\n 'type': ['null', 'int'],\n 'default': null\n"),
    );
}

#[test]
fn a_warning_of_the_compiler_is_superseded_only_if_a_rule_repeats_it() {
    for (fields, is_repeated) in [
        ("int @logicalType('date') a;", true),
        ("@logicalType('Date') int a;", true),
        ("@logicalType('date') long a;", false),
    ] {
        let text = json(&format!("record R {{ {fields} }}"));
        let compilation = Compiler::new().compile_text("schema", &text).unwrap();
        assert_eq!(avro_lint::supersedes(&compilation.warnings()[0]), is_repeated, "{text}");
        assert_eq!(lint(&text, &Config::default()).len(), usize::from(is_repeated), "{text}");
    }
}

#[test]
fn the_manual_lists_every_rule() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/tooling.md"));
    let page = page.unwrap();
    for rule in Rule::ALL {
        let state = if rule.is_on_by_default() { "" } else { " (off)" };
        assert!(page.contains(&format!("| `{rule}`{state} |")), "{rule}");
    }
}
